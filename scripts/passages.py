"""Cutting and joining records at sentence boundaries."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from random import Random
from typing import Any, NamedTuple

from spacy_eventx.records import Range, Record, SpanRecord, parse_record


class Sentence(NamedTuple):
    record: Record
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.record.text[self.start : self.end]

    @property
    def is_labelled(self) -> bool:
        return any(self.labelled(layer) for layer in self.record.labelled or ())

    def labelled(self, layer: str) -> list[tuple[int, int]]:
        """The parts of the sentence that are complete for a layer."""
        ranges = (self.record.labelled or {})[layer]
        whole = [(self.start, self.end)] if ranges is True else ranges
        clipped = ((max(start, self.start), min(end, self.end)) for start, end in whole)
        return [(start, end) for start, end in clipped if start < end]


def sentences_of(record: Record) -> list[Sentence]:
    return [Sentence(record, start, end) for start, end in record.sentences or ()]


def cut(sentences: Iterable[Sentence], sizes: range, random: Random) -> Iterator[Record]:
    """Consecutive passages, each up to a number of words that is drawn from `sizes`."""
    passage: list[Sentence] = []
    room = random.choice(sizes)
    for sentence in sentences:
        size = len(sentence.text.split())
        if passage and size > room:
            yield join(passage)
            passage, room = [], random.choice(sizes)
        passage.append(sentence)
        room -= size
    if passage:
        yield join(passage)


def join(sentences: Sequence[Sentence]) -> Record:
    """One record of these sentences, with the annotations that lie wholly within them."""
    text, bounds, relations = "", [], []
    events: list[dict[str, Any]] = []
    labelled: dict[str, list[Range]] = defaultdict(list)
    pairs: dict[str, list[Range]] = defaultdict(list)
    for _, group in groupby(sentences, key=lambda sentence: id(sentence.record)):
        positions = {}
        for sentence in group:
            record, shift = sentence.record, len(text) - sentence.start
            text += sentence.text + " "
            bounds.append((sentence.start + shift, sentence.end + shift))
            for layer in record.labelled or ():
                labelled[layer] += [(a + shift, b + shift) for a, b in sentence.labelled(layer)]
            for index, event in enumerate(record.events):
                if sentence.start <= event.start and event.end <= sentence.end:
                    positions[index] = len(events)
                    arguments = [_shifted(argument, shift) for argument in event.arguments]
                    events.append(_shifted(event, shift) | {"arguments": arguments})
        for link in record.relations:
            if link.source in positions and link.target in positions:
                ends = {"source": positions[link.source], "target": positions[link.target]}
                relations.append(link.model_dump() | ends)
        for kind, judged in record.pairs.items():
            pairs[kind] += [
                (positions[a], positions[b]) for a, b in judged if a in positions and b in positions
            ]
    layers = {"sentences": bounds, "labelled": labelled, "pairs": pairs}
    return parse_record({"text": text[:-1], "events": events, "relations": relations, **layers})


def _shifted(span: SpanRecord, shift: int) -> dict[str, Any]:
    return span.model_dump() | {"start": span.start + shift, "end": span.end + shift}
