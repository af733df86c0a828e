"""`eventx_generator`: a language model writes whole events."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import minibatch

from ..events import OTHER, Argument, Event, revise
from ..gold import Coverage
from ..knowledge.lexicon import entries_of
from ..models.event_script import Request, ScriptArgument, ScriptEvent
from ..models.query import Briefing, Query
from ..words import Words
from .learner import QUERIES_PER_CALL, Learner, Lesson, Survey
from .loss import as_score

_LAYERS = ("triggers", "types")


class EventGenerator(Learner):
    """Events that a Doc already has keep their trigger and type, and are given arguments."""

    finds_triggers = True

    def __init__(self, *args: Any, window_sentences: int, negative_rate: float, **kwargs: Any):
        super().__init__(*args, **kwargs)
        if window_sentences < 1:
            raise ValueError("window_sentences must be at least 1.")
        self.window_sentences = window_sentences
        self.negative_rate = negative_rate

    @property
    def event_types(self) -> Sequence[str]:
        return self.labels

    @property
    def event_roles(self) -> set[str]:
        return {role for roles in self.model.attrs["roles_by_type"].values() for role in roles}

    def survey(self, example: Example, survey: Survey) -> None:
        words = Words(example.predicted)

        def window(place: Event | Argument) -> int:
            return words.sentence_index(words.locate(place.anchor).start) // self.window_sentences

        for event in example.reference._.events:
            survey.labels.add(event.type or OTHER)
            for argument in event.arguments:
                if window(argument) != window(event):
                    survey.unlearnable["arguments beyond window_sentences"] += 1

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: list[str] | None = None,
        lexicon: dict[str, list[str]] | None = None,
    ) -> None:
        """`lexicon` adds `triggers` and `arguments` to those of the training data."""
        examples = self.find_labels(get_examples, labels)
        self.model.init(self.model, X=Briefing(self.labels, (), examples), lexicon=lexicon)

    def predict(self, docs: Iterable[Doc]) -> list[list[Event]]:
        self.require_weights()
        docs = list(docs)
        asked = (
            (index, request, given)
            for index, doc in enumerate(docs if self.labels else ())
            for request, given in self._ask(Words(doc))
        )
        findings: list[list[Event]] = [[] for _ in docs]
        for batch in minibatch(asked, QUERIES_PER_CALL):
            written = self.model.predict([request for _, request, _ in batch])
            for (index, request, given), events in zip(batch, written, strict=True):
                found = [_as_event(request.query, event) for event in events]
                if given:
                    arguments = found[0].arguments if found else ()
                    findings[index].append(revise(given, arguments=arguments))
                else:
                    findings[index] += (e for e in found if not e.trigger._.events)
        return [found or list(doc._.events) for doc, found in zip(docs, findings, strict=True)]

    def set_annotations(self, docs: Iterable[Doc], findings: Sequence[list[Event]]) -> None:
        for doc, found in zip(docs, findings, strict=True):
            doc._.events = found

    def teach(self, words: Words, gold: Doc) -> Iterator[Lesson]:
        coverage, own_entries = Coverage.of(gold), entries_of(gold)
        for query, events in self._windows(words, gold._.events):
            start = words.starts[query.context.start]
            if events or any(coverage.covers(layer, start) for layer in _LAYERS):
                for event in events:
                    self.label_index(event.type or OTHER, self.labels)
                script = [_as_script(query, event) for event in events]
                rate = 1 if events else self.negative_rate
                yield Lesson(query, Request(query, script, own_entries), rate)

    def learn(self, lessons: Sequence[Lesson]) -> float:
        loss, backprop = self.model.begin_update([lesson.answer for lesson in lessons])
        backprop(1.0)
        return loss

    def _ask(self, words: Words) -> Iterator[tuple[Request, Event | None]]:
        for query, events in self._windows(words, words.doc._.events):
            for event in events:
                yield Request(query, [_as_script(query, event)]), event
            if self.finds_triggers:
                yield Request(query), None

    def _windows(
        self, words: Words, events: Sequence[Event]
    ) -> Iterator[tuple[Query, Sequence[Event]]]:
        """Each window, with the events whose trigger starts in it."""
        starts = [words.locate(event.anchor).start for event in events]
        for sentences in minibatch(words.sentences, self.window_sentences):
            for run in self.model.attrs["windows"](self.model, words, sentences):
                own = events[bisect_left(starts, run.start) : bisect_left(starts, run.stop)]
                yield Query(words, run), own


def _as_script(query: Query, event: Event) -> ScriptEvent:
    def within(place: Event | Argument) -> range:
        span = query.words.locate(place.anchor)
        return range(span.start - query.context.start, span.stop - query.context.start)

    size, trigger = len(query.context), within(event)
    arguments = {ScriptArgument(argument.role, within(argument)) for argument in event.arguments}
    inside = [a for a in arguments if a.span.start >= 0 and a.span.stop <= size]
    inside.sort(key=lambda argument: argument.span.stop)
    return ScriptEvent(event.type or OTHER, range(trigger.start, min(trigger.stop, size)), inside)


def _as_event(query: Query, event: ScriptEvent) -> Event:
    def span(words: range) -> Span:
        return query.words.span(query.context.start + words.start, query.context.start + words.stop)

    arguments = [Argument(span(a.span), a.role, score=as_score(a.score)) for a in event.arguments]
    arguments.sort(key=lambda argument: argument.key)
    return Event(span(event.trigger), event.type, arguments, score=as_score(event.score))
