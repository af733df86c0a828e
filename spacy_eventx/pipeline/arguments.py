"""`eventx_arguments`: finds each event's arguments.

Every role has its own begin/inside/outside tags. Spans of different roles may overlap only if
some do in the training data; otherwise the roles compete for each word.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example

from ..events import Argument, revise
from ..gold import Coverage
from ..models.query import Query, event_query
from ..words import Words
from .learner import Lesson, Survey
from .loss import Floats, as_score, cross_entropy, softmax
from .span_tags import BEGIN, INSIDE, OUTSIDE, best_spans
from .task import Task

# Most words play no role. Starting from that saves the first steps of training.
_PRIOR = np.array([4, 0, 0], dtype=np.float32)
# A role that is this unlikely on every word is not worth decoding.
_SURELY_OUTSIDE = 0.9

EventContext = tuple[Query, int]
EventArgument = tuple[int, Argument]  # with the position of its event


class ArgumentFinder(Task[EventContext, EventArgument]):
    """Looks in the trigger's sentence, at most `reach` words to either side."""

    def __init__(self, *args: Any, reach: int, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.reach = reach
        self.cfg["roles_overlap"] = False
        # The dynamic threshold: how far below the no-answer score an answer may be.
        self.cfg["answer_margin"] = 0.0
        # For each type from `add_types`, its own names for roles.
        self.cfg["role_names"] = {}

    @property
    def event_roles(self) -> Sequence[str]:
        return [*self.labels, *(n for own in self.cfg["role_names"].values() for n in own.values())]

    @property
    def outputs(self) -> list[str]:
        return [f"{tag}-{role}" for role in self.labels for tag in "OBI"]

    def survey(self, example: Example, survey: Survey) -> None:
        words = Words(example.predicted)
        for event in example.reference._.events:
            context = event_query(words, event, self.reach).context
            ends: dict[str, int] = {}
            for argument in sorted(event.arguments, key=lambda argument: argument.anchor):
                survey.labels.add(argument.role)
                if not _contains(context, words.locate(argument.anchor)):
                    survey.unlearnable["arguments outside the trigger's sentence or reach"] += 1
                elif argument.anchor.start < ends.get(argument.role, 0):
                    survey.unlearnable["arguments that overlap another of their role"] += 1
                elif argument.anchor.start < max(ends.values(), default=0):
                    self.cfg["roles_overlap"] = True
                ends[argument.role] = argument.anchor.end

    def ask(self, words: Words) -> Iterator[tuple[Query, EventContext]]:
        for position, event in enumerate(words.doc._.events):
            query = event_query(words, event, self.reach)
            yield query, (query, position)

    def decode(self, subject: EventContext, logits: Floats) -> Iterator[EventArgument]:
        (words, context, *_), position = subject
        scores = by_role(logits)
        scores[:, :, OUTSIDE] -= self.cfg["answer_margin"]
        probabilities = softmax(scores)
        own_names = self.cfg["role_names"].get(subject[0].event_type, {})
        labels = [own_names.get(role, role) for role in self.labels]
        likely = np.flatnonzero(probabilities[:, :, OUTSIDE].min(axis=0) < _SURELY_OUTSIDE)
        for roles in likely[:, None] if self.cfg["roles_overlap"] else [likely]:
            for role, start, stop, raw in best_spans(probabilities[:, roles]):
                if (score := self.calibration().apply(raw)) >= self.threshold:
                    span = words.span(context[start], context.start + stop)
                    yield position, Argument(span, labels[roles[role]], score=as_score(score))

    def set_annotations(self, docs: Iterable[Doc], findings: Sequence[list[EventArgument]]) -> None:
        for doc, found in zip(docs, findings, strict=True):
            arguments = defaultdict(list)
            for position, argument in sorted(found, key=lambda item: item[1].key):
                arguments[position].append(argument)
            doc._.events = [
                revise(event, arguments=arguments[position])
                for position, event in enumerate(doc._.events)
            ]

    def teach(self, words: Words, gold: Doc) -> Iterator[Lesson]:
        coverage, tags = Coverage.of(gold), np.eye(3, dtype=bool)
        # Events of one trigger and type are one query, which must not get two answers.
        asked: dict[Query, list[Argument]] = defaultdict(list)
        for event in gold._.events:
            asked[event_query(words, event, self.reach)] += event.arguments
        for query, arguments in asked.items():
            complete = coverage.covers("arguments", words.starts[query.triggers[0].start])
            if not (complete or arguments):
                continue
            allowed = np.ones((len(query.context), len(self.labels), 3), dtype=bool)
            if complete:
                allowed[:] = tags[OUTSIDE]
            for argument in arguments:
                role = self.label_index(argument.role, self.labels)
                span = words.locate(argument.anchor)
                start, stop = (max(end - query.context.start, 0) for end in (span.start, span.stop))
                if _contains(query.context, span):
                    allowed[start:stop, role] = tags[INSIDE]
                    allowed[start, role] = tags[BEGIN]
                else:
                    allowed[start:stop, role] = True
            yield Lesson(query, allowed)

    def compare(self, logits: Floats, answer: Any) -> tuple[float, Floats]:
        loss, gradient = cross_entropy(by_role(logits), answer)
        return loss, gradient.reshape(logits.shape)


def by_role(logits: Floats) -> Floats:
    return logits.reshape(len(logits), -1, 3) + _PRIOR


def _contains(outer: range, inner: range) -> bool:
    return outer.start <= inner.start and inner.stop <= outer.stop
