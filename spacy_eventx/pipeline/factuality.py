"""`eventx_factuality`: whether each event happened, did not, or only might."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example

from ..events import revise
from ..models.query import Query, event_query
from ..words import Words
from .learner import Lesson, Survey
from .loss import Floats
from .task import Task

_REACH = 32


class FactualityJudge(Task[int, tuple[int, str]]):
    """A subject is the position of an event."""

    @property
    def outputs(self) -> list[str]:
        return list(self.labels)

    def survey(self, example: Example, survey: Survey) -> None:
        survey.labels.update(filter(None, (e.factuality for e in example.reference._.events)))

    def ask(self, words: Words) -> Iterator[tuple[Query, int]]:
        for position, event in enumerate(words.doc._.events):
            yield event_query(words, event, _REACH), position

    def count_rows(self, query: Query) -> int:
        return 1

    def decode(self, subject: int, logits: Floats) -> Iterator[tuple[int, str]]:
        yield subject, self.cfg["labels"][logits[0].argmax()]

    def set_annotations(
        self, docs: Iterable[Doc], findings: Sequence[list[tuple[int, str]]]
    ) -> None:
        for doc, found in zip(docs, findings, strict=True):
            if found:
                events = doc._.events
                doc._.events = [revise(events[at], factuality=label) for at, label in found]

    def teach(self, words: Words, gold: Doc) -> Iterator[Lesson]:
        answers = np.eye(len(self.labels), dtype=bool)
        for event in gold._.events:
            if event.factuality:
                answer = answers[[self.label_index(event.factuality, self.labels)]]
                yield Lesson(event_query(words, event, _REACH), answer)
