"""Convert a benchmark, train a published method on it, and score it by its own protocol.

A stopped run goes on from its last checkpoint, and finished seeds and folds are not run again.
"""

import json
import shlex
import shutil
from functools import lru_cache
from math import ceil
from pathlib import Path
from statistics import mean, stdev
from typing import Any

import spacy
import typer
from spacy.cli._util import parse_config_overrides, setup_gpu
from spacy.util import load_config

from spacy_eventx import DataError, from_record
from spacy_eventx.cli.messages import plain_messages
from spacy_eventx.gold_files import write_docs
from spacy_eventx.records import Record
from spacy_eventx.scoring import Scores
from spacy_eventx.training.evaluation import write_scores
from spacy_eventx.training.resume import STEPS_DONE, train_or_resume
from spacy_eventx.training.thresholds import make_threshold_fitter

from .benchmarks import BENCHMARKS, Split
from .protocols import PROTOCOLS

DEFAULT_CORPORA = {
    "qa": "m2e2",
    "generator": "phee",
    "causal": "eventstoryline",
    "temporal": "timebank-dense",
}
# Scoring all the development data at each checkpoint would take a good part of the run.
_PROGRESS_DOCUMENTS = {"qa": 60, "generator": 20, "causal": 2, "temporal": 1}


def main(
    method: str,
    corpora: Path,
    corpus: str = "",
    language_model: str = "",
    settings: str = "",
    variant: str = "",
    seeds: int = 1,
    folds: int = 0,
    split: str = "test",
    limit: int = 0,
    gpu: int = -1,
    output: Path = Path("training"),
) -> None:
    """`settings` overrides the config, as "name=value ...". `folds` of 0 runs them all.

    `split` is the data to score, test or dev, and `limit` takes an even sample of its documents.
    """
    with plain_messages():
        corpus = corpus or DEFAULT_CORPORA[method]
        if corpus not in (fitting := [n for n, b in BENCHMARKS.items() if method in b.methods]):
            raise DataError(f"{corpus}: the corpora for {method} are {', '.join(fitting)}")
        if split not in ("dev", "test"):
            raise DataError(f"{split}: the split to score is dev or test")
        setup_gpu(gpu)
        chosen = _parse_settings(settings)
        chosen |= {"vars.language_model": language_model} if language_model else {}
        parts = ["paper", method, corpus, variant, split != "test" and split, limit]
        name = "-".join(str(part) for part in parts if part)
        report_path, folder = output / "scores" / f"{name}.json", output / "papers" / name
        report = _open_report(report_path, folder, chosen)
        overrides = BENCHMARKS[corpus].settings | chosen
        for fold, data in enumerate(_read_folds(corpus, corpora)[: folds or None]):
            if not (scored := _sample(getattr(data, split), limit)):
                raise DataError(f"{corpus}: has no {split} data")
            for seed in range(seeds):
                if (run := f"fold{fold}-seed{seed}") not in report["runs"]:
                    seeded = overrides | {"system.seed": seed}
                    scores, steps = _run(method, data, scored, seeded, folder / run, gpu)
                    report["runs"][run] = {split: scores, "steps": steps}
                    report[split] = _summary([own[split] for own in report["runs"].values()])
                    write_scores(report, report_path)
        print(name, json.dumps(report[split]))


def _parse_settings(settings: str) -> dict[str, Any]:
    """They have no dashes, because `spacy project run` would take those for its own options."""
    pairs = shlex.split(settings)
    if wrong := [pair for pair in pairs if "=" not in pair]:
        raise DataError(f"{wrong[0]}: write each setting as name=value, such as vars.epochs=3")
    return parse_config_overrides([f"--{pair}" for pair in pairs], env_var=None)


@lru_cache(maxsize=1)
def _read_folds(corpus: str, corpora: Path) -> list[Split]:
    return BENCHMARKS[corpus].read_folds(corpora)


def _sample(records: list[Record], limit: int) -> list[Record]:
    return records[:: ceil(len(records) / limit)] if 0 < limit < len(records) else records


def _open_report(path: Path, folder: Path, settings: dict[str, Any]) -> dict[str, Any]:
    """The scores so far. Those of other settings are never mixed in or overwritten."""
    begun = folder / "settings.json"
    report = {"settings": settings, "runs": {}}
    for earlier in filter(Path.exists, (begun, path)):
        report = json.loads(earlier.read_text(encoding="utf-8"))
        if report["settings"] != settings:
            raise DataError(f"{earlier} has other settings. Name another variant, or delete it.")
    write_scores(report | {"runs": {}}, begun)
    return report


def _run(
    method: str,
    split: Split,
    scored: list[Record],
    overrides: dict[str, Any],
    folder: Path,
    gpu: int,
) -> tuple[Scores, int]:
    """The last weights are scored, so development data chooses only the dynamic threshold."""
    progress = _sample(split.dev or split.train, _PROGRESS_DOCUMENTS[method])
    data = {"train": split.train, "dev": split.dev, "scored": scored, "progress": progress}
    paths = {name: folder / f"{name}.spacy" for name in data}
    overrides = overrides | {
        "paths.train": str(paths["train"]),
        "paths.dev": str(paths["progress"]),
    }
    config = load_config(f"configs/papers/{method}.cfg", overrides=overrides)
    fitter = config["training"].pop("before_to_disk", {})
    blank = spacy.blank(config["nlp"]["lang"])
    for name, records in data.items():
        write_docs((from_record(blank, record) for record in records), paths[name])
    train_or_resume(config, folder, gpu=gpu)
    nlp = spacy.load(folder / "model-last")
    if fitter:
        make_threshold_fitter(paths["dev"], fitter["enabled"])(nlp).to_disk(folder / "model-last")
    shutil.rmtree(folder / "model-best", ignore_errors=True)
    return _rounded(PROTOCOLS[method](nlp, paths["scored"])), nlp.meta[STEPS_DONE]


def _rounded(scores: Scores) -> Scores:
    return {k: round(v, 4) for k, v in scores.items() if isinstance(v, int | float)}


def _summary(runs: list[Scores]) -> Scores:
    """The mean of each F1 over folds and seeds, and its standard deviation."""
    summary = {}
    for name in (name for name in runs[0] if name.endswith("_f")):
        values = [run.get(name, 0) for run in runs]
        summary[name] = round(mean(values), 4)
        summary |= {f"{name}_sd": round(stdev(values), 4)} if len(runs) > 1 else {}
    return summary


if __name__ == "__main__":
    typer.run(main)
