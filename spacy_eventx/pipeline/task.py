"""What the trigger, argument and pair components share: queries go in and logits come out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from math import inf
from typing import Any, Generic, TypeVar

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch

from ..models.query import Briefing, Query
from ..words import Words
from .calibration import Calibration
from .encoder import Encoder
from .learner import QUERIES_PER_CALL, Learner, Lesson
from .loss import Floats, cross_entropy

Subject = TypeVar("Subject")
Finding = TypeVar("Finding")

_TOKENS_PER_BATCH = 1500


class Task(Learner, Generic[Subject, Finding]):
    """A component that puts queries to its model and decodes the logits into findings.

    A subject is what the component needs to remember about one query. A lesson's answer is a
    mask of the logits that the gold data allows, or a teacher's probabilities.
    """

    def __init__(
        self, *args: Any, loss_weight: float, threshold: Any = None, **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        self.threshold = threshold
        self.loss_weight = loss_weight
        self.cfg["calibration"] = {}

    def calibration(self, setting: str = "threshold") -> Calibration:
        """That of the scores which a threshold setting applies to."""
        return Calibration(*self.cfg["calibration"].get(setting, ()))

    @property
    def outputs(self) -> list[str]:
        """A name for each column of the model's logits."""
        raise NotImplementedError

    def ask(self, words: Words) -> Iterable[tuple[Query, Subject]]:
        """The queries for a Doc that is being annotated."""
        raise NotImplementedError

    def decode(self, subject: Subject, logits: Floats) -> Iterable[Finding]:
        raise NotImplementedError

    def count_rows(self, query: Query) -> int:
        return len(query.context)

    def compare(self, logits: Floats, answer: Any) -> tuple[float, Floats]:
        """The loss and its gradient."""
        return cross_entropy(logits, answer)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: list[str] | None = None,
    ) -> None:
        examples = self.find_labels(get_examples, labels)
        if self.listens:
            self.model.set_dim("nI", self._encoder_width(nlp), force=True)
        self.model.set_dim("nO", max(len(self.outputs), 1), force=True)
        self.model.init(self.model, X=Briefing(self.labels, self.outputs, examples))

    def batches(self, docs: Iterable[Doc], size: int) -> Iterator[list[Doc]]:
        """Shared heads take a few thousand tokens at a time, and so keep up with the encoder."""
        batch: list[Doc] = []
        budget = room = _TOKENS_PER_BATCH if self.listens else inf
        for doc in docs:
            batch.append(doc)
            room -= len(doc)
            if len(batch) >= size or room <= 0:
                yield batch
                batch, room = [], budget
        if batch:
            yield batch

    def predict(self, docs: Iterable[Doc]) -> list[list[Finding]]:
        docs = list(docs)
        return self.decode_all(len(docs), self.answers(docs))

    def decode_all(
        self, n_docs: int, answers: Iterable[tuple[int, Subject, Floats]]
    ) -> list[list[Finding]]:
        findings: list[list[Finding]] = [[] for _ in range(n_docs)]
        for index, subject, logits in answers:
            findings[index] += self.decode(subject, logits)
        return findings

    def answers(self, docs: Sequence[Doc]) -> Iterator[tuple[int, Subject, Floats]]:
        """The logits of each query, with its Doc's position and its subject."""
        self.require_weights()
        asked = (
            (query, (index, subject))
            for index, doc in enumerate(docs)
            for query, subject in (self.ask(Words(doc)) if self.labels else ())
        )
        return ((index, subject, logits) for (index, subject), logits in self.put(asked))

    def put(self, asked: Iterable[tuple[Query, Any]]) -> Iterator[tuple[Any, Floats]]:
        """Each query's logits, after whatever came with it."""
        for batch in minibatch(asked, QUERIES_PER_CALL):
            logits = self.model.ops.to_numpy(self.model.predict([query for query, _ in batch]))
            start = 0
            for query, note in batch:
                stop = start + self.count_rows(query)
                yield note, logits[start:stop]
                start = stop

    def learn(self, lessons: Sequence[Lesson]) -> float:
        logits, backprop = self.model.begin_update([lesson.query for lesson in lessons])
        answers = np.concatenate([lesson.answer for lesson in lessons])
        loss, gradient = self.compare(self.model.ops.to_numpy(logits), answers)
        backprop(self.model.ops.asarray2f(gradient * self.loss_weight))
        return loss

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
