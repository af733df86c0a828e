"""What a gold Doc says beyond its events: where it is complete, and which pairs were judged."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any, Literal

from spacy.tokens import Doc

from .events import Event, Relation
from .graph.clusters import first_mentions
from .storage import FORMAT_VERSION, check_version, read_graph, span_entries, span_key

Offsets = tuple[int, int]
TriggerPair = tuple[Offsets, Offsets]
Layers = Mapping[str, Literal[True] | Sequence[Offsets]]

_WANTED = "eventx_wanted_pairs"
_KEY = "eventx_coverage"


def offsets(event: Event) -> Offsets:
    return event.anchor.start, event.anchor.end


def trigger_pair(first: Event, second: Event) -> TriggerPair:
    """Two triggers' offsets, in text order."""
    one, other = offsets(first), offsets(second)
    return (one, other) if one <= other else (other, one)


def links_of(doc: Doc, kind: str) -> list[Relation]:
    """The links of a kind, with a SAME link between every two mentions of an event."""
    graph = read_graph(doc)
    links = [link for link in graph.relations if link.kind == kind]
    scores = {link.target: link.score for link in links if link.label == "SAME"}
    links = [link for link in links if link.label != "SAME"]
    mentions = defaultdict(list)
    for event, first in zip(graph.events, first_mentions(graph), strict=True) if scores else ():
        mentions[first].append(event)
    for pair in (pair for own in mentions.values() for pair in combinations(own, 2)):
        score = min(scores.get(mention, 1.0) for mention in pair)
        links.append(Relation(*pair, "SAME", kind=kind, score=score))
    return links


def want_pairs(doc: Doc, pairs: Mapping[str, set[TriggerPair]]) -> None:
    """Have only these pairs scored on a Doc that is being evaluated: no others would count."""
    if pairs:
        doc.user_data[_WANTED] = dict(pairs)


def wanted_pairs(doc: Doc) -> Mapping[str, set[TriggerPair]]:
    return doc.user_data.get(_WANTED, {})


class Coverage:
    """Where the absence of an annotation is a negative. By default, everywhere."""

    def __init__(
        self,
        layers: Layers | None = None,
        pairs: Mapping[str, Sequence[TriggerPair]] | None = None,
    ) -> None:
        self.layers = layers and {
            layer: True if ranges is True else _merge(ranges) for layer, ranges in layers.items()
        }
        self.pairs = {kind: set(judged) for kind, judged in (pairs or {}).items()}

    @classmethod
    def of(cls, doc: Doc) -> "Coverage":
        """Like events, coverage is stored under a Span key, and moves with a slice or a join."""
        entries = span_entries(doc, _KEY)
        length = _length(doc)
        layers: dict[str, Any] = defaultdict(list)
        pairs: dict[str, list[TriggerPair]] = defaultdict(list)
        for (_, _, start, end), stored in entries.items():
            check_version(stored["version"], FORMAT_VERSION, "This Doc's training data")
            for layer, ranges in (stored["layers"] or {}).items():
                if ranges is True and len(entries) == 1 and start <= 0 and end >= length:
                    layers[layer] = True
                    continue
                own = [(0, end - start)] if ranges is True else ranges
                moved = ((max(start + a, 0), min(start + b, length)) for a, b in own)
                layers[layer] += [(a, b) for a, b in moved if a < b]
            for kind, judged in stored["pairs"].items():
                pairs[kind] += [
                    ((a + start, b + start), (c + start, d + start)) for (a, b), (c, d) in judged
                ]
        everywhere = all(stored["layers"] is None for stored in entries.values())
        return cls(None if everywhere else dict(layers), pairs)

    def store(self, doc: Doc) -> None:
        if self.layers is not None or self.pairs:
            pairs = {kind: sorted(judged) for kind, judged in self.pairs.items()}
            entry = {"version": FORMAT_VERSION, "layers": self.layers, "pairs": pairs}
            user_data: dict[Any, Any] = doc.user_data
            user_data[span_key(_KEY, 0, _length(doc))] = entry

    def labels(self, layer: str) -> bool:
        """Whether any of the text is complete for `layer`."""
        return self.layers is None or bool(self.layers.get(layer)) or layer in self.pairs

    def covers(self, layer: str, offset: int) -> bool:
        """Whether the character at `offset` is in a part that is complete for `layer`."""
        ranges = True if self.layers is None else self.layers.get(layer, [])
        if isinstance(ranges, bool):
            return True
        index = bisect_right(ranges, offset, key=lambda bounds: bounds[0])
        return index > 0 and offset < ranges[index - 1][1]

    def judged(self, kind: str, pair: TriggerPair) -> bool:
        """Whether the absence of a link of this kind between two triggers is a negative."""
        if kind in self.pairs:
            return pair in self.pairs[kind]
        return all(self.covers(kind, start) for start, _ in pair)


def _length(doc: Doc) -> int:
    return doc[-1].idx + len(doc[-1].text_with_ws) if len(doc) else 0


def _merge(ranges: Sequence[Offsets]) -> list[Offsets]:
    merged: list[Offsets] = []
    for start, end in sorted(ranges):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
