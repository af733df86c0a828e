"""Score a pipeline on each of en_eventx's test sets, as `eventx evaluate` would."""

import json
from pathlib import Path

import spacy
import typer

from spacy_eventx.training.evaluation import score_pipeline


def main(pipeline: Path, test_sets: Path, output: Path) -> None:
    nlp = spacy.load(pipeline)
    output.mkdir(parents=True, exist_ok=True)
    for data in sorted(test_sets.glob("*.spacy")):
        scores = score_pipeline(nlp, data)
        path = output / f"en_eventx-{data.stem}.json"
        path.write_text(json.dumps(scores, indent=2) + "\n", encoding="utf-8")
        print(
            data.stem, {name: round(100 * f, 1) for name, f in scores.items() if name[-2:] == "_f"}
        )


if __name__ == "__main__":
    typer.run(main)
