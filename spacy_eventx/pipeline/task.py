"""What the trigger, argument and pair components share: labels, batching and the update."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar, cast

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.util import minibatch
from spacy.vocab import Vocab
from thinc.api import Optimizer, set_dropout_rate

from ..errors import DataWarning
from ..models.query import Query, QueryModel
from ..scoring import Scorer
from ..words import Words
from .encoder import Encoder
from .loss import Floats, Mask, partial_cross_entropy
from .saved import SavedPipe

Subject = TypeVar("Subject")
Finding = TypeVar("Finding")

# Bounds the heads' memory, however long the text.
_QUERIES_PER_CALL = 512


@dataclass
class Survey:
    """What a pass over the training data found."""

    labels: set[str]
    unlearnable: Counter[str]


class Task(SavedPipe, Generic[Subject, Finding]):
    """A component that puts queries to its model and decodes the logits into findings.

    A subject is what the component needs to remember about one query.
    """

    def __init__(
        self,
        vocab: Vocab,
        model: QueryModel,
        name: str,
        *,
        scorer: Scorer | None,
        threshold: float,
        loss_weight: float,
        lr_scale: float,
    ) -> None:
        super().__init__(vocab, model, name)
        self.cfg["labels"] = []
        self.scorer = scorer
        self.threshold = threshold
        self.loss_weight = loss_weight
        self.lr_scale = lr_scale

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.cfg["labels"])

    @property
    def label_data(self) -> list[str]:
        return list(self.labels)

    @property
    def outputs(self) -> list[str]:
        """A name for each column of the model's logits."""
        raise NotImplementedError

    def survey(self, example: Example, survey: Survey) -> None:
        """Note an example's labels, and the annotations that this component cannot learn."""
        raise NotImplementedError

    def ask(self, words: Words) -> Iterable[tuple[Query, Subject]]:
        """The queries for a Doc that is being annotated."""
        raise NotImplementedError

    def decode(self, subject: Subject, logits: Floats) -> Iterable[Finding]:
        raise NotImplementedError

    def teach(self, words: Words, gold: Doc) -> Iterable[tuple[Query, Mask]]:
        """The queries for a training Doc, each with the logits that the gold data allows."""
        raise NotImplementedError

    def count_rows(self, query: Query) -> int:
        return len(query.context)

    def compare(self, logits: Floats, allowed: Mask) -> tuple[float, Floats]:
        """The loss and its gradient."""
        return partial_cross_entropy(logits, allowed)

    def add_label(self, label: str) -> int:
        if label in self.labels:
            return 0
        if self.model.has_dim("nO"):
            raise ValueError(f"{self.name} is initialized, so its labels are fixed.")
        self.cfg["labels"] = [*self.labels, label]
        return 1

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: list[str] | None = None,
    ) -> None:
        validate_get_examples(get_examples, f"{type(self).__name__}.initialize")
        survey = Survey({*self.labels, *(labels or ())}, Counter())
        for example in get_examples():
            self.survey(example, survey)
        self.cfg["labels"] = sorted(survey.labels)
        notices = [f"cannot learn {count} {what}" for what, count in survey.unlearnable.items()]
        if not self.labels:
            notices.append("found no labels in the training data, and will predict nothing")
        for notice in notices:
            warnings.warn(f"{self.name} {notice}.", DataWarning, stacklevel=2)
        if self.model.has_dim("nI") is not False:
            self.model.set_dim("nI", self._encoder_width(nlp), force=True)
        self.model.set_dim("nO", max(len(self.outputs), 1), force=True)
        self.model.initialize()

    def predict(self, docs: Iterable[Doc]) -> list[list[Finding]]:
        docs = list(docs)
        if not self.model.has_dim("nO"):
            raise ValueError(f"{self.name} has no weights yet. Call nlp.initialize() first.")
        findings: list[list[Finding]] = [[] for _ in docs]
        asked = (
            (query, subject, found)
            for doc, found in zip(docs, findings, strict=True)
            for query, subject in (self.ask(Words(doc)) if self.labels else ())
        )
        for batch in minibatch(asked, _QUERIES_PER_CALL):
            logits = self.model.ops.to_numpy(self.model.predict([query for query, *_ in batch]))
            start = 0
            for query, subject, found in batch:
                stop = start + self.count_rows(query)
                found += self.decode(subject, logits[start:stop])
                start = stop
        return findings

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
        for batch in minibatch(self._lessons(examples), _QUERIES_PER_CALL):
            logits, backprop = self.model.begin_update([query for query, _ in batch])
            allowed = np.concatenate([mask for _, mask in batch])
            loss, gradient = self.compare(self.model.ops.to_numpy(logits), allowed)
            backprop(self.model.ops.asarray2f(gradient * self.loss_weight))
            losses[self.name] += loss
        if sgd:
            self.finish_update(sgd)
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        self.model.finish_update(cast(Optimizer, partial(sgd, lr_scale=self.lr_scale)))

    def _lessons(self, examples: Sequence[Example]) -> Iterator[tuple[Query, Mask]]:
        for example in examples if self.labels else ():
            yield from self.teach(Words(example.predicted), example.reference)

    def label_index(self, label: str, labels: Sequence[str]) -> int:
        if label not in labels:
            raise ValueError(
                f"{self.name} does not have the label {label!r}. Its labels come from the "
                "examples that nlp.initialize() was given."
            )
        return labels.index(label)

    def _encoder_width(self, nlp: Language | None) -> int:
        width: Any = None
        for _, component in nlp.components if nlp else ():
            if component is self:
                break
            if isinstance(component, Encoder):
                width = component.model.get_dim("nO")
        if width is None:
            raise ValueError(f"{self.name} needs eventx_encoder before it in the pipeline.")
        return width
