"""Train on a public corpus as a user would on their own, and score what is learnt and kept."""

import time
from pathlib import Path
from typing import Any, NamedTuple

import spacy
import torch
import typer
from spacy.util import load_config

from spacy_eventx import from_record
from spacy_eventx.cli.messages import plain_messages
from spacy_eventx.gold_files import write_docs
from spacy_eventx.scoring import score_textee
from spacy_eventx.training.evaluation import annotate, score_pipeline, write_scores
from spacy_eventx.training.resume import train_or_resume

from .papers.benchmarks import Split, three_files


class Job(NamedTuple):
    reader: str
    files: str
    epochs: float
    config: str = "finetune"
    lang: str = "en"
    names: tuple[str, ...] = Split._fields


JOBS = {
    "phee": Job("oneie", "phee/{0}.json", 3),
    "casie": Job("oneie", "casie/{0}.json", 3),
    "geneva": Job("geneva", "geneva/data/{0}.json", 12, names=("train", "val", "test")),
    "fewfc": Job("fewfc", "fewfc/{0}.json", 3, "multilingual", "zh"),
}
# en_eventx's test sets for the layers that fine-tuning should keep, and their measures.
KEPT = {"matres": "temporal_f", "uds": "factuality_f"}


def main(corpus: str, corpora: Path, test_sets: Path, output: Path = Path("training")) -> None:
    job, folder = JOBS[corpus], output / "fine-tuning" / corpus
    blank, paths = spacy.blank(job.lang), {n: folder / f"{n}.spacy" for n in Split._fields}
    with plain_messages():
        (split,) = three_files(job.reader, job.files, corpora, job.names)
    for path, records in zip(paths.values(), split, strict=True):
        write_docs((from_record(blank, record) for record in records), path)
    settings = {
        "paths.train": str(paths["train"]),
        "paths.dev": str(paths["dev"]),
        "nlp.lang": job.lang,
        "corpora.dev.limit": 100,
        "initialize.before_init.epochs": job.epochs,
        "initialize.before_init.evaluations": 4,
    }
    start, is_resumed = time.process_time(), (folder / "model-last").exists()
    train_or_resume(load_config(f"configs/{job.config}.cfg", overrides=settings), folder)
    minutes = None if is_resumed else round((time.process_time() - start) / 60, 1)
    report: dict[str, Any] = {"processor_minutes": minutes, "threads": torch.get_num_threads()}
    nlp = spacy.load(folder / "model-last")
    with nlp.select_pipes(enable=["eventx_encoder", "eventx_triggers", "eventx_arguments"]):
        for name, given in (("raw_text", False), ("gold_triggers", True)):
            scores = score_textee(annotate(nlp, paths["test"], gold_triggers=given)[0])
            report[name] = {k: f and round(f, 4) for k, f in scores.items() if k.endswith("_f")}
    if job.config == "finetune":
        report["kept"] = {
            name: round(score_pipeline(nlp, test_sets / f"{name}.spacy")[measure], 4)
            for name, measure in KEPT.items()
        }
    write_scores(report, output / "scores" / f"fine-tuning-{corpus}.json")
    print(report)


if __name__ == "__main__":
    typer.run(main)
