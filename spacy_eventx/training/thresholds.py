"""Fitting thresholds and calibration on development data."""

from collections.abc import Callable, Sequence
from pathlib import Path

from spacy.language import Language
from spacy.training import Example

from ..pipeline.arguments import ArgumentFinder
from ..pipeline.calibration import Calibration
from ..pipeline.task import Task
from ..scoring import Tally, tally_arguments
from ..storage import read_graph, write_graph
from .corpus import read_examples

# Nearest to no change first, so that a tie changes least.
_MARGINS = sorted((step / 2 for step in range(-6, 9)), key=abs)
# Calibration is fitted on the predictions whose raw score is at least this.
_LOWEST_FITTED = 0.2

Count = Callable[[Sequence[Example]], Tally]


class Sweep:
    """Runs a component's model once, and then decodes under any settings.

    The examples' Docs must be as the component expects them.
    """

    def __init__(self, component: Task, examples: Sequence[Example], count: Count) -> None:
        self.component, self._examples, self._count = component, examples, count
        self._docs = [example.predicted for example in examples]
        self._graphs = list(map(read_graph, self._docs))
        self._answers = list(component.answers(self._docs))

    def annotate(self) -> None:
        for doc, graph in zip(self._docs, self._graphs, strict=True):
            write_graph(doc, graph.events, graph.relations)
        findings = self.component.decode_all(len(self._docs), self._answers)
        self.component.set_annotations(self._docs, findings)

    def tally(self) -> Tally:
        self.annotate()
        return self._count(self._examples)

    def tally_at(self, setting: str, threshold: float) -> Tally:
        usual = getattr(self.component, setting)
        setattr(self.component, setting, threshold)
        try:
            return self.tally()
        finally:
            setattr(self.component, setting, usual)

    def calibrate(self, setting: str = "threshold") -> None:
        """Make the scores that a threshold applies to equal their precision."""
        self.component.cfg["calibration"].pop(setting, None)
        fitted = Calibration.fit(self.tally_at(setting, _LOWEST_FITTED).outcomes)
        self.component.cfg["calibration"][setting] = list(fitted)


def make_threshold_fitter(path: Path | None, enabled: bool = True) -> Callable[..., Language]:
    """`eventx.dynamic_threshold.v1`, for `[training.before_to_disk]`."""

    def fit(nlp: Language) -> Language:
        for _, component in nlp.pipeline:
            if enabled and isinstance(component, ArgumentFinder) and not component.listens:
                fit_margin(component, list(read_examples(nlp, path, gold_triggers=True)))
        return nlp

    return fit


def fit_margin(finder: ArgumentFinder, examples: Sequence[Example]) -> None:
    """Du and Cardie's dynamic threshold: how far below the no-answer score an answer may be.

    The examples must have been given their gold triggers.
    """
    sweep = Sweep(finder, [e for e in examples if e.predicted._.events], tally_arguments)

    def f1(margin: float) -> float:
        finder.cfg["answer_margin"] = margin
        return sweep.tally().total.fscore

    finder.cfg["answer_margin"] = max(_MARGINS, key=f1)
