"""What a gold Doc says beyond its events: where it is complete, and which pairs were judged."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from typing import Literal

from spacy.tokens import Doc

from .events import Event
from .storage import FORMAT_VERSION, check_version

Offsets = tuple[int, int]
TriggerPair = tuple[Offsets, Offsets]
Layers = Mapping[str, Literal[True] | Sequence[Offsets]]

_KEY = "eventx_coverage"


def offsets(event: Event) -> Offsets:
    return event.anchor.start, event.anchor.end


def trigger_pair(first: Event, second: Event) -> TriggerPair:
    """Two triggers' offsets, in text order."""
    one, other = offsets(first), offsets(second)
    return (one, other) if one <= other else (other, one)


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
        self.pairs = {
            kind: {((a, b), (c, d)) for (a, b), (c, d) in judged}
            for kind, judged in (pairs or {}).items()
        }

    @classmethod
    def of(cls, doc: Doc) -> "Coverage":
        stored = doc.user_data.get(_KEY)
        if stored is None:
            return cls()
        check_version(stored["version"], FORMAT_VERSION, "This Doc's training data")
        return cls(stored["layers"], stored["pairs"])

    def store(self, doc: Doc) -> None:
        if self.layers is not None or self.pairs:
            pairs = {kind: sorted(judged) for kind, judged in self.pairs.items()}
            doc.user_data[_KEY] = {"version": FORMAT_VERSION, "layers": self.layers, "pairs": pairs}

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


def _merge(ranges: Sequence[Offsets]) -> list[Offsets]:
    merged: list[Offsets] = []
    for start, end in sorted(ranges):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
