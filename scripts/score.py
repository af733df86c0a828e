"""Score a pipeline on each of en_eventx's test sets, as `eventx evaluate` would."""

from pathlib import Path

import spacy
import typer

from spacy_eventx.training.evaluation import score_pipeline, write_scores


def main(pipeline: Path, test_sets: Path, output: Path, float32: bool = False) -> None:
    """`float32` writes one file of F1 scores, to compare the default arithmetic with."""
    precision = "float32" if float32 else "auto"
    nlp = spacy.load(pipeline, config={"components.eventx_encoder.model.precision": precision})
    summary = {}
    for data in sorted(test_sets.glob("*.spacy")):
        scores = score_pipeline(nlp, data)
        summary[data.stem] = {name: round(f, 4) for name, f in scores.items() if name[-2:] == "_f"}
        print(data.stem, summary[data.stem])
        name, report = ("float32", summary) if float32 else (data.stem, scores)
        write_scores(report, output / f"en_eventx-{name}.json")


if __name__ == "__main__":
    typer.run(main)
