"""Score a pipeline on each of en_eventx's test sets, as `eventx evaluate` would."""

from pathlib import Path

import spacy
import typer

from spacy_eventx.training.evaluation import score_pipeline, write_scores


def main(pipeline: Path, test_sets: Path, output: Path) -> None:
    nlp = spacy.load(pipeline)
    for data in sorted(test_sets.glob("*.spacy")):
        scores = score_pipeline(nlp, data)
        write_scores(scores, output / f"en_eventx-{data.stem}.json")
        print(
            data.stem, {name: round(100 * f, 1) for name, f in scores.items() if name[-2:] == "_f"}
        )


if __name__ == "__main__":
    typer.run(main)
