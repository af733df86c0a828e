"""`spacy train`, going on from the last checkpoint if the run was stopped."""

from pathlib import Path

import typer
from spacy.cli._util import setup_gpu
from spacy.util import load_config

from spacy_eventx.training.resume import train_or_resume


def main(config: Path, train: Path, dev: Path, output: Path, gpu: int = -1) -> None:
    setup_gpu(gpu)
    paths = {"paths.train": str(train), "paths.dev": str(dev)}
    train_or_resume(load_config(config, overrides=paths), output, gpu=gpu)


if __name__ == "__main__":
    typer.run(main)
