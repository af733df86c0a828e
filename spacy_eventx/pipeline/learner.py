"""What every component that learns labels shares: its survey of the data, and its update."""

import random
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, cast

from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.util import minibatch
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate

from ..errors import DataWarning
from ..models.query import Query
from ..scoring import Scorer
from ..words import Words
from .saved import SavedPipe

# Bounds a model's memory, however long the text.
QUERIES_PER_CALL = 512
# In a gold Doc's user data while it is trained on: each component's `Advice`.
ADVICE = "eventx_advice"


@dataclass
class Survey:
    """What a pass over the training data found."""

    labels: set[str]
    unlearnable: Counter[str]


class Lesson(NamedTuple):
    query: Query
    answer: Any
    # The share of epochs that it is taught in.
    rate: float = 1.0

    def is_drawn(self) -> bool:
        return self.rate >= 1 or random.random() < self.rate


class Advice(NamedTuple):
    """A teacher's labels, and its probabilities for queries on one text, less their words."""

    labels: Sequence[str]
    answers: list[tuple[tuple[Any, ...], Any]]


class LessonDoc(Doc):
    """An empty Doc that carries one lesson through spaCy's training loop, as a reference."""

    component: str
    lesson: Lesson


class Learner(SavedPipe):
    def __init__(
        self, vocab: Vocab, model: Model, name: str, *, scorer: Scorer | None, lr_scale: float
    ) -> None:
        super().__init__(vocab, model, name)
        self.cfg["labels"] = []
        self.scorer = scorer
        self.lr_scale = lr_scale
        self.is_advised = False
        self._has_gradient = False

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.cfg["labels"])

    @property
    def label_data(self) -> list[str]:
        return list(self.labels)

    @property
    def is_initialized(self) -> bool:
        return bool(self.model.has_dim("nO"))

    @property
    def listens(self) -> bool:
        """Whether the model reads the vectors of `eventx_encoder`, rather than prompts."""
        return any(node.name == "eventx_listener" for node in self.model.walk())

    def overview(self, examples: Sequence[Example]) -> None:
        """Settle whatever depends on all the training data, before the survey."""

    def survey(self, example: Example, survey: Survey) -> None:
        """Note an example's labels, and the annotations that this component cannot learn."""
        raise NotImplementedError

    def teach(self, words: Words, gold: Doc) -> Iterable[Lesson]:
        """The queries for a training Doc, each with what the gold data says."""
        raise NotImplementedError

    def learn(self, lessons: Sequence[Lesson]) -> float:
        """Backpropagate, and give the loss."""
        raise NotImplementedError

    def add_label(self, label: str) -> int:
        if label in self.labels:
            return 0
        if self.is_initialized:
            raise ValueError(f"{self.name} is initialized, so its labels are fixed.")
        self.cfg["labels"] = [*self.labels, label]
        return 1

    def find_labels(
        self, get_examples: Callable[[], Iterable[Example]], given: Iterable[str] | None
    ) -> list[Example]:
        """Survey the training data, and give it for the model to be initialized with."""
        validate_get_examples(get_examples, f"{type(self).__name__}.initialize")
        survey = Survey({*self.labels, *(given or ())}, Counter())
        examples = list(get_examples())
        self.overview(examples)
        for example in examples:
            if advice := self._advice(example):
                survey.labels.update(advice.labels)
                self.is_advised = True
            else:
                self.survey(example, survey)
        self.cfg["labels"] = sorted(survey.labels)
        notices = [f"cannot learn {count} {what}" for what, count in survey.unlearnable.items()]
        if not self.labels:
            notices.append("found no labels in the training data, and will predict nothing")
        for notice in notices:
            warnings.warn(f"{self.name} {notice}.", DataWarning, stacklevel=3)
        return examples

    def require_weights(self) -> None:
        if not self.is_initialized:
            raise ValueError(f"{self.name} has no weights yet. Call nlp.initialize() first.")

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        examples = list(examples)
        validate_examples(examples, f"{type(self).__name__}.update")
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        set_dropout_rate(self.model, drop)
        for batch in minibatch(self._drawn_lessons(examples), QUERIES_PER_CALL):
            losses[self.name] += self.learn(batch)
            self._has_gradient = True
        if sgd:
            self.finish_update(sgd)
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        if self._has_gradient:
            self.model.finish_update(cast(Optimizer, partial(sgd, lr_scale=self.lr_scale)))
        self._has_gradient = False

    def lessons(self, example: Example) -> Iterable[Lesson]:
        if not self.labels:
            return ()
        words = Words(example.predicted)
        if advice := self._advice(example):
            return [Lesson(Query(words, *query), chances) for query, chances in advice.answers]
        return self.teach(words, example.reference)

    def _advice(self, example: Example) -> Advice | None:
        return example.reference.user_data.get(ADVICE, {}).get(self.name)

    def _drawn_lessons(self, examples: Sequence[Example]) -> Iterator[Lesson]:
        for example in examples:
            if not isinstance(example.reference, LessonDoc):
                yield from filter(Lesson.is_drawn, self.lessons(example))
            elif example.reference.component == self.name:
                yield example.reference.lesson

    def label_index(self, label: str, labels: Sequence[str]) -> int:
        if label not in labels:
            raise ValueError(
                f"{self.name} does not have the label {label!r}. Its labels come from the "
                "examples that nlp.initialize() was given."
            )
        return labels.index(label)
