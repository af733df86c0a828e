"""MECI's directed causal links, from `.tsvx` files."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..gold_files import Placed
from ..records import parse_record
from ..text_files import read_lines
from .reading import find_files, reading


def read_meci(path: Path) -> Iterator[Placed]:
    """Only the listed pairs count as judged."""
    for file in find_files(path, "*.tsvx"):
        sentences: list[str] = []
        events: list[dict[str, Any]] = []
        positions: dict[str, int] = {}
        causes: set[tuple[int, int]] = set()
        judged = set()
        for place, line in read_lines(file):
            # Not a table: its quotation marks are part of the text.
            kind, *cells = line.rstrip("\t").split("\t")
            with reading(place):
                if kind == "Text":
                    sentences = [cell for cell in cells if cell]
                elif kind == "Event":
                    name, word, _, offset = cells
                    positions[name] = len(events)
                    events.append(_whole_words(" ".join(sentences), word, int(offset)))
                else:
                    first, second = positions[cells[0]], positions[cells[1]]
                    judged.add((min(first, second), max(first, second)))
                    ways = {"CauseEffect": [(first, second)], "EffectCause": [(second, first)]}
                    causes.update((ways | {"NoRel": []})[cells[2]])
        start, bounds = 0, []
        for sentence in sentences:
            bounds.append((start, start + len(sentence)))
            start += len(sentence) + 1
        with reading(file):
            if not sentences:
                raise KeyError("Text")
            record = parse_record(
                {
                    "id": file.name.removesuffix(".ann.tsvx"),
                    "text": " ".join(sentences),
                    "sentences": bounds,
                    "events": events,
                    "relations": [
                        {"source": cause, "target": effect, "label": "CAUSES"}
                        for cause, effect in sorted(causes)
                    ],
                    "labelled": ["causal"],
                    "pairs": {"causal": sorted(judged)},
                }
            )
        yield str(file), record


def _whole_words(text: str, trigger: str, start: int) -> dict[str, Any]:
    """A trigger may stop short of the end of its word."""
    rest = text[start + len(trigger) :].partition(" ")[0]
    return {"start": start, "end": start + len(trigger + rest), "text": trigger + rest}
