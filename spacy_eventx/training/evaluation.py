"""A pipeline's scores on annotated data."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training import Example

from ..conversion import doc_id
from ..errors import DataError
from ..events import Anchor
from ..pipeline.dates import DateResolver
from ..pipeline.learner import Learner
from ..scoring import Scores, tally_arguments, tally_relations, tally_triggers
from ..tables import sentence_around
from ..words import Words
from .corpus import labels_triggers, read_examples


def score_pipeline(nlp: Language, data: Path, *, gold_triggers: bool = False) -> Scores:
    """The scores of the eventx components, for the layers that the data labels."""
    return score_annotated(nlp, data, *annotate(nlp, data, gold_triggers=gold_triggers))


def score_annotated(nlp: Language, data: Path, examples: list[Example], given: bool) -> Scores:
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


def list_errors(examples: list[Example], given: bool) -> Iterator[dict[str, Any]]:
    """Each missed or wrong trigger, argument and link, with the sentence that it is in."""
    for number, example in enumerate(examples, start=1):
        gold, words = example.reference, Words(example.predicted)
        kinds = {link.kind for doc in (example.x, gold) for link in doc._.event_relations}
        tallies = [] if given else [tally_triggers([example])[0]]
        tallies += [tally_arguments([example])]
        tallies += [tally_relations([example], kind)[0] for kind in sorted(kinds)]
        text = gold.text
        for tally in tallies:
            for error, (label, *ends) in sorted(tally.errors):
                # A link's ends come as one pair.
                places = [end[:2] for end in (ends[0] if tally.name in kinds else ends)]
                yield {
                    "document": number if doc_id(gold) is None else doc_id(gold),
                    "layer": tally.name,
                    "error": error,
                    "label": label,
                    "spans": [{"start": a, "end": b, "text": text[a:b]} for a, b in places],
                    "sentence": text[
                        slice(*sentence_around(words, Anchor._make((*places[0], ""))))
                    ],
                }


def write_scores(scores: Scores, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(scores, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
