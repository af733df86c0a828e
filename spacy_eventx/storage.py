"""How events live in `Doc.user_data`.

Each trigger has one entry, under the key that spaCy gives a Span extension, because
`Doc.from_docs` and `Span.as_doc` move such keys with the text. An entry is plain data, with
offsets relative to its trigger. Every stored place has its text, so that what `as_doc` copies
from outside its span is recognised and left out.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Any

from spacy.tokens import Doc, Span

from .errors import DataError
from .events import Argument, Event, Relation

FORMAT_VERSION = 1
SPAN_GROUP = "events"
_KEY_PREFIX = ("._.", "eventx")


class Graph:
    """The events and links of one Doc."""

    def __init__(self, events: Iterable[Event], relations: Iterable[Relation]) -> None:
        self.events = tuple(events)
        self.relations = tuple(relations)

    @cached_property
    def links_by_event(self) -> dict[Event, list[Relation]]:
        links = defaultdict(list)
        for link in self.relations:
            for event in {link.source, link.target}:
                links[event].append(link)
        return dict(links)

    @cached_property
    def _positions(self) -> dict[Any, int]:
        positions: dict[Any, int] = {}
        for position, event in enumerate(self.events):
            positions.setdefault(event, position)
            positions.setdefault((event, event.arguments), position)
        return positions

    def position(self, event: Event) -> int | None:
        """Where `event` is in `events`. Its arguments tell equal events apart."""
        return self._positions.get((event, event.arguments), self._positions.get(event))


def read_graph(doc: Doc) -> Graph:
    return _decode(doc, id(doc.user_data), len(doc.user_data))


def write_graph(doc: Doc, events: Iterable[Event], relations: Iterable[Relation]) -> None:
    """Replace what the Doc holds. Links to events that are not among `events` are dropped."""
    graph = Graph(sorted(events, key=lambda event: event.key), relations)
    entries = _encode(graph)
    for key in _entry_keys(doc):
        del doc.user_data[key]
    doc.user_data.update(entries)
    _decode.cache_clear()
    triggers = [(event.trigger, event.type) for event in graph.events]
    doc.spans[SPAN_GROUP] = [Span(doc, span.start, span.end, label) for span, label in triggers]


def check_version(version: int, supported: int, what: str) -> None:
    if version > supported:
        raise DataError(
            f"{what} has format version {version}, but this release reads up to {supported}. "
            "Upgrade en_eventx."
        )


def _entry_keys(doc: Doc) -> list[tuple[Any, ...]]:
    keys: Iterable[Any] = doc.user_data
    return sorted(key for key in keys if isinstance(key, tuple) and key[:2] == _KEY_PREFIX)


def _encode(graph: Graph) -> dict[Any, Any]:
    entries: dict[Any, Any] = {}
    stored, ranks = [], []
    for event in graph.events:
        start, end, text = event.anchor
        entry = entries.setdefault(
            (*_KEY_PREFIX, start, end), {"version": FORMAT_VERSION, "text": text, "events": []}
        )
        fields: dict[str, Any] = {
            "type": event.type,
            "score": event.score,
            "factuality": event.factuality,
            "date": event.date,
            "arguments": [
                [a.anchor.start - start, a.anchor.text, a.role, a.score] for a in event.arguments
            ],
            "links": [],
        }
        stored.append(fields)
        ranks.append(len(entry["events"]))
        entry["events"].append(fields)
    links = {}
    for link in graph.relations:
        source, target = graph.position(link.source), graph.position(link.target)
        if source is not None and target is not None:
            links[source, target, link.kind, link.label] = link
    for (source, target, kind, label), link in sorted(links.items()):
        offset = link.target.anchor.start - link.source.anchor.start
        stored[source]["links"].append(
            [offset, link.target.anchor.text, ranks[target], kind, label, link.score, link.directed]
        )
    return entries


# A cache on the Doc would be saved with it, and a weak one would be kept alive by its events.
@lru_cache(maxsize=4)
def _decode(doc: Doc, *user_data_stamp: int) -> Graph:
    keys = _entry_keys(doc)
    doc_text = doc.text if keys else ""

    def find(start: int, text: str) -> Span | None:
        if start < 0 or not doc_text.startswith(text, start):
            return None
        return doc.char_span(start, start + len(text), alignment_mode="expand")

    events: dict[tuple[int, str, int], Event] = {}
    links = []
    for key in keys:
        entry, start = doc.user_data[key], key[2]  # type: ignore[index]
        check_version(entry["version"], FORMAT_VERSION, "This Doc's event data")
        if (trigger := find(start, entry["text"])) is None:
            continue
        for rank, fields in enumerate(entry["events"]):
            arguments = [
                Argument(span, role, score=score)
                for offset, text, role, score in fields["arguments"]
                if (span := find(start + offset, text)) is not None
            ]
            details = {name: fields[name] for name in ("score", "factuality", "date")}
            event = Event(trigger, fields["type"], arguments, **details)
            events[start, entry["text"], rank] = event
            links += [(event, start + offset, *rest) for offset, *rest in fields["links"]]
    relations = [
        Relation(source, target, label, kind=kind, score=score, directed=directed)
        for source, start, text, rank, kind, label, score, directed in links
        if (target := events.get((start, text, rank))) is not None
    ]
    return Graph(events.values(), relations)
