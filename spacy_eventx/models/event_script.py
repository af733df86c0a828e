"""The language that the generator writes, and the constraints on writing it.

An event is `[1] type [2] trigger [3] role: text [9] role: text [9] [10]`. Where a trigger's or
argument's words occur more than once in the text, an ordinal token after them says which: counted
from the start for a trigger, and from the nearest to the trigger for an argument.
"""

from collections.abc import Generator, Mapping, Sequence
from enum import IntEnum
from itertools import accumulate, chain
from typing import NamedTuple, TypeVar

from ..knowledge.lexicon import Entry
from .query import Query


class Marker(IntEnum):
    EVENT = 0  # [1]
    TRIGGER = 1  # [2]
    ARGUMENTS = 2  # [3]
    ARGUMENT_END = 3  # [9]
    EVENT_END = 4  # [10]
    COLON = 5
    TEXT_END = 6
    SCRIPT_END = 7
    FIRST_ORDINAL = 8


ORDINALS = 32
N_MARKERS = Marker.FIRST_ORDINAL + ORDINALS


class ScriptArgument(NamedTuple):
    role: str
    span: range
    score: float = 1.0


class ScriptEvent(NamedTuple):
    """Its places are positions among the words of a window."""

    type: str
    trigger: range
    arguments: list[ScriptArgument]
    score: float = 1.0


class Request(NamedTuple):
    """A window, with the events to learn or else the one whose arguments are wanted, if any."""

    query: Query
    events: Sequence[ScriptEvent] = ()
    own_entries: frozenset[Entry] = frozenset()


class Schema(NamedTuple):
    """Labels and markers as pieces."""

    types: Mapping[str, Sequence[int]]
    roles: Mapping[str, Sequence[int]]
    roles_by_type: Mapping[str, Sequence[str]]
    markers: Sequence[int]


Result = TypeVar("Result")
# Yields the pieces that may come next, and is sent the chosen one with its probability.
Reading = Generator[list[int], tuple[int, float], Result]


class Script:
    """Writes and reads the events of one window. `events` holds what has been read so far."""

    def __init__(self, words: Sequence[Sequence[int]], schema: Schema) -> None:
        self.schema = schema
        self.text = list(chain.from_iterable(words))
        self.events: list[ScriptEvent] = []
        self._bounds = list(accumulate(map(len, words), initial=0))
        self._word_at = {bound: word for word, bound in enumerate(self._bounds)}
        self._score = 1.0

    def opening(self) -> list[int]:
        return [*self.text, self._marker(Marker.TEXT_END)]

    def write(self, events: Sequence[ScriptEvent]) -> list[int]:
        pieces = []
        for event in sorted(events, key=lambda event: (event.trigger.start, event.type)):
            pieces += [self._marker(Marker.EVENT), *self._type_pieces(event.type)]
            pieces += self._span_pieces(event.trigger, None, Marker.ARGUMENTS)
            for role, span, _ in sorted(event.arguments, key=lambda a: (a.span.start, a.role)):
                pieces += self._role_pieces(role)
                pieces += self._span_pieces(span, event.trigger, Marker.ARGUMENT_END)
            pieces.append(self._marker(Marker.EVENT_END))
        return [*pieces, self._marker(Marker.SCRIPT_END)]

    def read(self) -> Reading[None]:
        more = {True: [self._marker(Marker.EVENT)], False: [self._marker(Marker.SCRIPT_END)]}
        while True:
            self._score = 1.0
            if not (yield from self._choose(more)):
                return
            label = yield from self._choose({t: self._type_pieces(t) for t in self.schema.types})
            trigger = yield from self._read_span(None, Marker.ARGUMENTS)
            yield from self._read_arguments(ScriptEvent(label, trigger, [], self._score))
            if _identity(self.events[-1]) in map(_identity, self.events[:-1]):
                self.events.pop()  # the model has begun to go in circles
                return

    def read_given(self, event: ScriptEvent) -> Reading[None]:
        """Only the arguments of one trigger, and its type if the schema lacks the given one."""
        yield [self._marker(Marker.EVENT)]
        types = [event.type] if event.type in self.schema.types else self.schema.types
        label = yield from self._choose({t: self._type_pieces(t) for t in types})
        for piece in self._span_pieces(event.trigger, None, Marker.ARGUMENTS):
            yield [piece]
        yield from self._read_arguments(ScriptEvent(label, event.trigger, []))

    def _read_arguments(self, event: ScriptEvent) -> Reading[None]:
        self.events.append(event)
        end = [self._marker(Marker.EVENT_END)]
        roles = {role: self._role_pieces(role) for role in self.schema.roles_by_type[event.type]}
        while True:
            self._score = 1.0
            if not (role := (yield from self._choose(roles | {"": end}))):
                return
            span = yield from self._read_span(event.trigger, Marker.ARGUMENT_END)
            if (role, span) in (argument[:2] for argument in event.arguments):
                roles = {}
            else:
                event.arguments.append(ScriptArgument(role, span, self._score))

    def _choose(self, options: Mapping[Result, Sequence[int]]) -> Reading[Result]:
        """One of some sequences, none of which begins another."""
        position = 0
        while True:
            piece = yield from self._next({pieces[position] for pieces in options.values()})
            options = {key: pieces for key, pieces in options.items() if pieces[position] == piece}
            position += 1
            for key, pieces in options.items():
                if len(pieces) == position:
                    return key

    def _read_span(self, trigger: range | None, closer: Marker) -> Reading[range]:
        starts, length = self._bounds[:-1], 0
        while True:
            whole = self._whole_words(starts, length, trigger) if length else []
            endings = {self._ending(rank, whole, closer)[0]: rank for rank in range(len(whole))}
            starts = [start for start in starts if start + length < len(self.text)]
            piece = yield from self._next({self.text[s + length] for s in starts} | set(endings))
            if piece in endings:
                for rest in self._ending(endings[piece], whole, closer)[1:]:
                    yield [rest]
                return whole[endings[piece]]
            starts = [start for start in starts if self.text[start + length] == piece]
            length += 1

    def _next(self, allowed: set[int]) -> Reading[int]:
        piece, probability = yield sorted(allowed)
        self._score *= probability
        return piece

    def _span_pieces(self, span: range, trigger: range | None, closer: Marker) -> list[int]:
        pieces = self.text[self._bounds[span.start] : self._bounds[span.stop]]
        starts = [at for at in self._bounds if self.text[at : at + len(pieces)] == pieces]
        whole = self._whole_words(starts, len(pieces), trigger)
        return pieces + self._ending(whole.index(span) if span in whole else 0, whole, closer)

    def _whole_words(self, starts: list[int], length: int, trigger: range | None) -> list[range]:
        """The occurrences that end with a word, in the order of the ordinals."""
        at = self._word_at
        spans = [range(at[start], at[start + length]) for start in starts if start + length in at]
        if trigger:
            spans.sort(key=lambda span: max(span.start - trigger.stop, trigger.start - span.stop))
        return spans[:ORDINALS]

    def _ending(self, rank: int, occurrences: list[range], closer: Marker) -> list[int]:
        ordinal = [self._marker(Marker.FIRST_ORDINAL + rank)] if len(occurrences) > 1 else []
        return [*ordinal, self._marker(closer)]

    def _type_pieces(self, label: str) -> list[int]:
        return [*self.schema.types[label], self._marker(Marker.TRIGGER)]

    def _role_pieces(self, role: str) -> list[int]:
        return [*self.schema.roles[role], self._marker(Marker.COLON)]

    def _marker(self, marker: int) -> int:
        return self.schema.markers[marker]


def _identity(event: ScriptEvent) -> tuple[object, ...]:
    return event.type, event.trigger, {argument[:2] for argument in event.arguments}
