"""`eventx_arguments`: finds each event's arguments.

Every role has its own begin/inside/outside tags, so spans of different roles may overlap.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc
from spacy.training import Example

from ..events import Argument, Event, Place
from ..gold import Coverage
from ..models.query import Query
from ..words import Words
from .loss import Floats, Mask, as_score, partial_cross_entropy, softmax
from .task import Survey, Task

_OUTSIDE, _BEGIN, _INSIDE = range(3)
# Most words play no role. Starting from that saves the first steps of training.
_PRIOR = np.array([4, 0, 0], dtype=np.float32)

EventContext = tuple[Words, range, int]
EventArgument = tuple[int, Argument]  # with the position of its event


class ArgumentFinder(Task[EventContext, EventArgument]):
    """Looks in the trigger's sentence, at most `reach` words to either side."""

    def __init__(self, *args: Any, reach: int, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.reach = reach

    @property
    def outputs(self) -> list[str]:
        return [f"{tag}-{role}" for role in self.labels for tag in "OBI"]

    def survey(self, example: Example, survey: Survey) -> None:
        words = Words(example.predicted)
        for event in example.reference._.events:
            context = self._query(words, event).context
            ends: dict[str, int] = {}
            for argument in sorted(event.arguments, key=lambda argument: argument.anchor):
                survey.labels.add(argument.role)
                if not _contains(context, words.locate(argument.anchor)):
                    survey.unlearnable["arguments outside the trigger's sentence or reach"] += 1
                elif argument.anchor.start < ends.get(argument.role, 0):
                    survey.unlearnable["arguments that overlap another of their role"] += 1
                ends[argument.role] = argument.anchor.end

    def ask(self, words: Words) -> Iterator[tuple[Query, EventContext]]:
        for position, event in enumerate(words.doc._.events):
            query = self._query(words, event)
            yield query, (words, query.context, position)

    def decode(self, subject: EventContext, logits: Floats) -> Iterator[EventArgument]:
        words, context, position = subject
        probabilities = softmax(_by_role(logits))
        labels = self.labels
        # Where "outside" wins every word, it also wins the path.
        for role in np.flatnonzero(probabilities.argmax(axis=2).any(axis=0)).tolist():
            for start, stop, score in _best_spans(probabilities[:, role]):
                if score >= self.threshold:
                    span = words.span(context[start], context.start + stop)
                    yield position, Argument(span, labels[role], score=as_score(score))

    def set_annotations(self, docs: Iterable[Doc], findings: Sequence[list[EventArgument]]) -> None:
        for doc, found in zip(docs, findings, strict=True):
            arguments = defaultdict(list)
            for position, argument in sorted(found, key=lambda item: item[1].key):
                arguments[position].append(argument)
            doc._.events = [
                replace(event, trigger=Place(doc, event.anchor), arguments=arguments[position])
                for position, event in enumerate(doc._.events)
            ]

    def teach(self, words: Words, gold: Doc) -> Iterator[tuple[Query, Mask]]:
        coverage, tags = Coverage.of(gold), np.eye(3, dtype=bool)
        for event in gold._.events:
            complete = coverage.covers("arguments", event.anchor.start)
            if not (complete or event.arguments):
                continue
            query = self._query(words, event)
            allowed = np.ones((len(query.context), len(self.labels), 3), dtype=bool)
            if complete:
                allowed[:] = tags[_OUTSIDE]
            for argument in event.arguments:
                role = self.label_index(argument.role, self.labels)
                span = words.locate(argument.anchor)
                start, stop = (max(end - query.context.start, 0) for end in (span.start, span.stop))
                if _contains(query.context, span):
                    allowed[start:stop, role] = tags[_INSIDE]
                    allowed[start, role] = tags[_BEGIN]
                else:
                    allowed[start:stop, role] = True
            yield query, allowed

    def compare(self, logits: Floats, allowed: Mask) -> tuple[float, Floats]:
        loss, gradient = partial_cross_entropy(_by_role(logits), allowed)
        return loss, gradient.reshape(logits.shape)

    def _query(self, words: Words, event: Event) -> Query:
        trigger = words.locate(event.anchor)
        first, last = (words.sentences[words.sentence_index(trigger[i])] for i in (0, -1))
        start = max(first.start, trigger.start - self.reach)
        stop = min(last.stop, trigger.stop + self.reach)
        return Query(words.doc, range(start, stop), (trigger,))


def _by_role(logits: Floats) -> Floats:
    return logits.reshape(len(logits), -1, 3) + _PRIOR


def _contains(outer: range, inner: range) -> bool:
    return outer.start <= inner.start and inner.stop <= outer.stop


def _best_spans(probabilities: Floats) -> Iterator[tuple[int, int, float]]:
    """The spans of one role's best tags. Each is as probable as the least sure of its tags."""
    tags = _best_tags(np.log(probabilities.clip(min=1e-30)))
    for start in np.flatnonzero(tags == _BEGIN).tolist():
        stop = start + 1
        while stop < len(tags) and tags[stop] == _INSIDE:
            stop += 1
        ends = 1 - probabilities[stop, _INSIDE] if stop < len(tags) else 1
        inside = probabilities[start + 1 : stop, _INSIDE].min(initial=1)
        yield start, stop, float(min(probabilities[start, _BEGIN], inside, ends))


def _best_tags(log_probabilities: Floats) -> NDArray[np.int64]:
    """Viterbi, under the one rule that "inside" follows "begin" or "inside"."""
    totals = [0.0, -np.inf, -np.inf]
    previous = []
    for outside, begin, inside in log_probabilities.tolist():
        best = totals.index(max(totals))
        best_open = _BEGIN if totals[_BEGIN] >= totals[_INSIDE] else _INSIDE
        previous.append((best, best, best_open))
        totals = [totals[best] + outside, totals[best] + begin, totals[best_open] + inside]
    tags = [totals.index(max(totals))]
    for step in previous[:0:-1]:
        tags.append(step[tags[-1]])
    return np.array(tags[::-1])
