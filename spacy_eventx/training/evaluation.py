"""A pipeline's scores on annotated data."""

from pathlib import Path

from spacy.language import Language

from ..errors import DataError
from ..pipeline.task import Task
from ..pipeline.triggers import TriggerFinder
from ..scoring import Scores
from .corpus import labels_triggers, read_examples


def score_pipeline(nlp: Language, data: Path, *, gold_triggers: bool = False) -> Scores:
    """The scores of the eventx components, for the layers that the data labels."""
    examples = list(read_examples(nlp, data, gold_triggers=gold_triggers))
    finders = [name for name, component in nlp.pipeline if isinstance(component, TriggerFinder)]
    given = gold_triggers or not any(labels_triggers(example.reference) for example in examples)
    with nlp.select_pipes(disable=finders if given else []):
        by_component = nlp.evaluate(examples, per_component=True)
        scores = {
            measure: value
            for name, component in nlp.pipeline
            if isinstance(component, Task)
            for measure, value in by_component[name].items()
            if value is not None
        }
    if not scores:
        raise DataError(f"{data}: labels nothing that this pipeline predicts")
    return scores
