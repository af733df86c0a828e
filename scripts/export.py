"""Write a trained pipeline as the shipped one: int8, with its credits and nothing of its data."""

from pathlib import Path

import spacy
import typer

from spacy_eventx import __version__
from spacy_eventx.models.weights import save_as_int8

META = {
    "name": "eventx",
    "version": __version__,
    "description": "Events, arguments, causes and order from English text.",
    "license": "CC BY-SA 4.0",
    "notes": "docs/model-card.md credits the training corpora and gives their terms.",
}
_NO_PATHS = dict.fromkeys(("train", "dev", "base"))


def main(trained: Path, output: Path) -> None:
    # The vocabulary would carry every word of the corpora, and the paths are local.
    nlp = spacy.load(trained, exclude=["vocab"], config={"paths": _NO_PATHS})
    nlp.config["initialize"]["after_init"] = None
    nlp.meta = {"lang": nlp.lang, **META}
    for _, component in nlp.pipeline:
        for node in component.model.walk() if hasattr(component, "model") else ():
            for shim in node.shims:
                save_as_int8(shim._model)
    nlp.to_disk(output)


if __name__ == "__main__":
    typer.run(main)
