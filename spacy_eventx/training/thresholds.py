"""The dynamic threshold of Du and Cardie (2020), fitted on development data."""

from collections.abc import Callable, Sequence
from pathlib import Path

from spacy.language import Language
from spacy.training import Example

from ..pipeline.arguments import ArgumentFinder
from ..scoring import score_arguments
from .corpus import read_examples

# Nearest to no change first, so that a tie changes least.
_MARGINS = sorted((step / 2 for step in range(-6, 9)), key=abs)


def make_threshold_fitter(path: Path | None, enabled: bool = True) -> Callable[..., Language]:
    """`eventx.dynamic_threshold.v1`, for `[training.before_to_disk]`."""

    def fit(nlp: Language) -> Language:
        for _, component in nlp.pipeline:
            if enabled and isinstance(component, ArgumentFinder) and not component.listens:
                fit_margin(component, list(read_examples(nlp, path, gold_triggers=True)))
        return nlp

    return fit


def fit_margin(finder: ArgumentFinder, examples: Sequence[Example]) -> None:
    """Find how far below the no-answer score an answer may be, for the best F1.

    The examples must have been given their gold triggers.
    """
    examples = [example for example in examples if example.predicted._.events]
    docs = [example.predicted for example in examples]
    answers = list(finder.answers(docs))

    def f1(margin: float) -> float:
        finder.cfg["answer_margin"] = margin
        finder.set_annotations(docs, finder.decode_all(len(docs), answers))
        return score_arguments(examples)["argument_f"] or 0.0

    finder.cfg["answer_margin"] = max(_MARGINS, key=f1)
