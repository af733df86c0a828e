"""A pipeline's scores on annotated data."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training import Example

from ..errors import DataError
from ..pipeline.dates import DateResolver
from ..pipeline.learner import Learner
from ..scoring import Scores
from .corpus import labels_triggers, read_examples


def score_pipeline(nlp: Language, data: Path, *, gold_triggers: bool = False) -> Scores:
    """The scores of the eventx components, for the layers that the data labels."""
    examples, given = annotate(nlp, data, gold_triggers=gold_triggers)
    scores = {
        measure: value
        for _, component in nlp.pipeline
        if isinstance(component, Learner | DateResolver)
        for measure, value in component.score(examples).items()
        if value is not None and not (given and measure.startswith("trigger"))
    }
    if not scores:
        raise DataError(f"{data}: labels nothing that this pipeline predicts")
    return scores


def annotate(
    nlp: Language, data: Path, *, gold_triggers: bool = False
) -> tuple[list[Example], bool]:
    """The data with the pipeline's predictions, and whether all its triggers were given."""
    examples = list(read_examples(nlp, data, gold_triggers=gold_triggers))
    given = gold_triggers or not any(labels_triggers(example.reference) for example in examples)
    finders = [c for _, c in nlp.pipeline if given and getattr(c, "finds_triggers", False)]
    with _finding_no_triggers(finders):
        docs = nlp.pipe(example.predicted for example in examples)
        return [Example(doc, e.reference) for doc, e in zip(docs, examples, strict=True)], given


@contextmanager
def _finding_no_triggers(finders: list[Any]) -> Iterator[None]:
    for finder in finders:
        finder.finds_triggers = False
    try:
        yield
    finally:
        for finder in finders:
            finder.finds_triggers = True


def write_scores(scores: Scores, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(scores, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
