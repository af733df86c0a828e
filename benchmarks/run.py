"""Time en_eventx and its rivals on the same news, on a machine that is otherwise idle."""

import json
import re
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Annotated, Any

import spacy
import srsly
import torch
import typer

from spacy_eventx.batch.articles import Article, Reading
from spacy_eventx.batch.inputs import find_inputs, read_inputs
from spacy_eventx.training.evaluation import write_scores

from . import learners
from .measure import Figures

OURS, TRF, SM = "en_eventx", "en_core_web_trf", "en_core_web_sm"
# Each case's kind of measurement, its texts, and whether the rivals run it.
CASES = {
    "first result": ("first", "sentences", True),
    "one sentence, nlp(text)": ("latency", "sentences", True),
    "tweets, nlp.pipe": ("pipe", "tweets", True),
    "articles, nlp(text)": ("call", "articles", True),
    "articles, nlp.pipe": ("pipe", "articles", True),
    "articles, float32": ("float32", "articles", False),
    "many articles, nlp.pipe": ("pipe", "many", False),
    "many articles, n_process=2": ("processes", "many", False),
    "100,000 characters": ("call", "chapter", False),
    "1,000,000 characters": ("call", "book", False),
    "20,000 tweets": ("stream", "tweets", False),
    "other batches": ("steadiness", "articles", False),
    "components": ("components", "articles", False),
}
ARTICLES, MANY = 30, 400


def main(
    news: Annotated[Path, typer.Argument(help="Articles, in any form that `extract` reads.")],
    rivals: Annotated[Path | None, typer.Option(help="The Python that has trf and sm.")] = None,
    only: Annotated[str, typer.Option(help="A regular expression for the cases to run.")] = "",
    output: Path = Path("training/scores/speed.json"),
) -> None:
    rows = read_inputs(find_inputs([news], Reading()), Reading())
    texts = _workloads([row.text for row in rows if isinstance(row, Article)])
    report: dict[str, Any] = json.loads(output.read_bytes()) if only and output.exists() else {}
    report["processor"] = torch.cpu.get_capabilities()["cpu_name"]
    with TemporaryDirectory() as folder:
        for case, runs in _cases(texts, Path(folder), rivals).items():
            if re.search(only, case):
                report[case] = {
                    name: {key: round(value, 2) for key, value in run().items()}
                    for name, run in runs.items()
                }
                _show(case, report[case])
                write_scores(report, output)


def _workloads(articles: list[str]) -> dict[str, list[str]]:
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    sentences = [span.text.strip() for doc in nlp.pipe(articles[:100]) for span in doc.sents]
    many = list(islice(cycle(articles), MANY))
    whole = "\n\n".join(many)
    book = (whole * (1 + 1_000_000 // len(whole)))[:1_000_000]
    return {
        "sentences": sentences[:100],
        "tweets": [sentence for sentence in sentences if len(sentence) <= 140][:300],
        "articles": articles[:ARTICLES],
        "many": many,
        "chapter": [book[:100_000]],
        "book": [book],
    }


def _cases(
    texts: dict[str, list[str]], folder: Path, rivals: Path | None
) -> dict[str, dict[str, Callable[[], Figures]]]:
    for name, own in texts.items():
        srsly.write_json(folder / name, own)
    pythons = {OURS: Path(sys.executable)} | (dict.fromkeys((TRF, SM), rivals) if rivals else {})
    cases: dict[str, dict[str, Callable[[], Figures]]] = {
        case: {
            model: partial(_measure, python, model, kind, folder / workload)
            for model, python in pythons.items()
            if has_rivals or model == OURS
        }
        for case, (kind, workload, has_rivals) in CASES.items()
    }
    cases["many articles, eventx extract"] = {OURS: partial(_extract, texts["many"], folder)}
    articles = texts["articles"]
    cases["one article, prompted"] = {
        "prompted": lambda: learners.run_prompted(_annotated(articles[:10]))
    }
    cases["training"] = {
        OURS: lambda: learners.train_shared(_annotated(articles[:20])),
        "spacy-transformers": lambda: learners.train_stock(_annotated(articles[:20])),
    }
    return cases


def _annotated(texts: list[str]) -> list[Any]:
    return list(spacy.load(OURS).pipe(texts))


def _measure(python: Path, model: str, kind: str, texts: Path) -> Figures:
    output, seconds = _run(python, Path(__file__).with_name("measure.py"), model, kind, texts)
    return json.loads(output) | {"process_seconds": seconds}


def _extract(texts: list[str], folder: Path) -> Figures:
    srsly.write_jsonl(folder / "news.jsonl", ({"text": text} for text in texts))
    command = "-m", "spacy_eventx", "extract", folder / "news.jsonl", "-o", folder / "tables"
    return {"process_seconds": _run(sys.executable, *command)[1]}


def _run(*command: str | Path) -> tuple[bytes, float]:
    start = perf_counter()
    output = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    return output, perf_counter() - start


def _show(case: str, results: dict[str, Figures]) -> None:
    print(case)
    for name, figures in results.items():
        line = ", ".join(f"{key} {value:,.1f}" for key, value in figures.items())
        if name != OURS and OURS in results:
            line += f": {OURS} is {_speed(results[OURS]) / _speed(figures):.2f} times as fast"
        print(f"  {name}: {line}", flush=True)


def _speed(figures: Figures) -> float:
    time = figures.get("milliseconds") or figures.get("process_seconds", 0)
    return figures.get("tokens_per_second") or 1 / time


if __name__ == "__main__":
    typer.run(main)
