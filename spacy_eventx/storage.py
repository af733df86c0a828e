"""How events live in `Doc.user_data`.

Each trigger has one entry, under the key that spaCy gives a Span extension, because
`Doc.from_docs` and `Span.as_doc` move such keys with the text. An entry is plain data, with
offsets relative to its trigger. Every stored place has its text, so that what `as_doc` copies
from outside its span is recognised and left out. The trigger's is part of the key, so that such
leftovers do not overwrite another text's entries when Docs are joined.

A default `DocBin` drops user data but keeps span groups, so the triggers' group holds the entries
too. That copy is read only if the user data has none.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from threading import Lock
from typing import Any

from cachetools import LRUCache
from spacy.tokens import Doc

from .errors import DataError
from .events import Anchor, Argument, Event, Place, Relation

FORMAT_VERSION = 1
SPAN_GROUP = "events"
_TRIGGER = "eventx_trigger:"
_SPARE = "eventx_entries"
_OWN_SPAN = "eventx"

# A cache on the Doc would be saved with it, and a weak one would be kept alive by its events.
# So the graphs of the latest Docs are kept, up to about this many tokens.
_CACHED_TOKENS = 12_000
_graphs: LRUCache[Doc, tuple[int, tuple[int, int], "Graph"]] = LRUCache(
    _CACHED_TOKENS, getsizeof=lambda entry: min(entry[0] + 30, _CACHED_TOKENS // 3)
)
_graphs_lock = Lock()

SpanKey = tuple[str, str, int, int]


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
    def _positions(self) -> dict[Any, list[int]]:
        positions = defaultdict(list)
        for position, event in enumerate(self.events):
            positions[event.key].append(position)
        return positions

    @cached_property
    def _own_positions(self) -> dict[int, int]:
        return {id(event): position for position, event in enumerate(self.events)}

    @cached_property
    def placed_links(self) -> list[tuple[int, int, Relation]]:
        """Each link whose ends are among the events, after their positions."""
        return [
            (source, target, link)
            for link in self.relations
            if (source := self.position(link.source)) is not None
            and (target := self.position(link.target)) is not None
        ]

    def position(self, event: Event) -> int | None:
        """Where `event` is in `events`. Its arguments tell equal events apart."""
        if (own := self._own_positions.get(id(event))) is not None:
            return own
        positions = self._positions.get(event.key, [])
        if len(positions) > 1:
            alike = [p for p in positions if self.events[p].arguments == event.arguments]
            positions = alike or positions
        return positions[0] if positions else None


def read_graph(doc: Doc) -> Graph:
    with _graphs_lock:
        _, stamp, graph = _graphs.get(doc, (0, None, None))
    if graph is None or stamp != _stamp(doc):
        graph = _decode(doc)
        _check_whole(doc, graph)
        _remember(doc, graph)
    return graph


def write_graph(doc: Doc, events: Iterable[Event], relations: Iterable[Relation]) -> None:
    """Replace what the Doc holds. Links to events that are not among `events` are dropped."""
    graph = _tidy(events, relations)
    entries = _encode(graph)
    user_data: dict[Any, Any] = doc.user_data
    for key in span_entries(doc, _TRIGGER):
        del user_data[key]
    user_data.update(entries)
    if any(event.doc is not doc for event in graph.events):
        graph = _decode(doc)
    _remember(doc, graph)
    triggers: list[Any] = [
        doc.char_span(*event.anchor[:2], event.type, alignment_mode="expand", span_id=_OWN_SPAN)
        for event in graph.events
    ]
    doc.spans[SPAN_GROUP] = triggers
    doc.spans[SPAN_GROUP].attrs[_SPARE] = list(entries.items())


def _check_whole(doc: Doc, graph: Graph) -> None:
    """Joining Docs keeps the triggers' spans, but not the spare copy."""
    own = doc.vocab.strings[_OWN_SPAN]
    if sum(span.id == own for span in doc.spans.get(SPAN_GROUP, ())) > len(graph.events):
        raise DataError(
            "This Doc lost events when it was joined from Docs without their user data, such as "
            "a default DocBin's. Set doc._.events = doc._.events on each before joining. "
            f"To do without them, delete doc.spans[{SPAN_GROUP!r}]."
        )


def _stamp(doc: Doc) -> tuple[int, int]:
    """Changes when other code replaces the user data, or adds to it."""
    return id(doc.user_data), len(doc.user_data)


def _remember(doc: Doc, graph: Graph) -> None:
    with _graphs_lock:
        _graphs[doc] = len(doc), _stamp(doc), graph


def _tidy(events: Iterable[Event], relations: Iterable[Relation]) -> Graph:
    """The graph as it is read back: in order, with each link once and between its own events."""
    graph = Graph(sorted(events, key=lambda event: event.key), relations)
    links = {(s, t, link.kind, link.label): link for s, t, link in graph.placed_links}
    graph.placed_links = []
    for key in sorted(links):
        link, source, target = links[key], graph.events[key[0]], graph.events[key[1]]
        if link.source is not source or link.target is not target:
            link = replace(link, source=source, target=target)
        graph.placed_links.append((key[0], key[1], link))
    graph.relations = tuple(link for _, _, link in graph.placed_links)
    return graph


def check_version(version: int, supported: int, what: str) -> None:
    if version > supported:
        raise DataError(
            f"{what} has format version {version}, but this release reads up to {supported}. "
            "Upgrade en_eventx."
        )


def span_key(name: str, start: int, end: int) -> SpanKey:
    return "._.", name, start, end


def span_entries(doc: Doc, prefix: str) -> dict[SpanKey, Any]:
    """The entries under Span keys whose name starts with `prefix`, in text order."""
    user_data: dict[Any, Any] = doc.user_data
    keys = [
        key
        for key in user_data
        if isinstance(key, tuple) and len(key) == 4 and str(key[1]).startswith(prefix)
    ]
    return {key: user_data[key] for key in sorted(keys, key=lambda key: key[2:])}


def _encode(graph: Graph) -> dict[Any, Any]:
    entries: dict[Any, Any] = {}
    stored, ranks = [], []
    for event in graph.events:
        start, end, text = event.anchor
        entry = entries.setdefault(
            span_key(_TRIGGER + text, start, end), {"version": FORMAT_VERSION, "events": []}
        )
        fields: dict[str, Any] = {
            "type": event.type,
            "score": event.score,
            "factuality": event.factuality,
            "date": event.date,
            "arguments": [
                (a.anchor.start - start, a.anchor.text, a.role, a.score) for a in event.arguments
            ],
            "links": [],
        }
        stored.append(fields)
        ranks.append(len(entry["events"]))
        entry["events"].append(fields)
    for source, target, link in graph.placed_links:
        start, _, text = link.target.anchor
        offset = start - link.source.anchor.start
        stored[source]["links"].append(
            (offset, text, ranks[target], link.kind, link.label, link.score, link.directed)
        )
    return entries


def _decode(doc: Doc) -> Graph:
    entries = span_entries(doc, _TRIGGER)
    if not entries and (group := doc.spans.get(SPAN_GROUP)):
        entries = {tuple(key): entry for key, entry in group.attrs.get(_SPARE, ())}
    doc_text = doc.text if entries else ""

    def find(start: int, text: str) -> Place | None:
        is_there = start >= 0 and doc_text.startswith(text, start)
        return Place(doc, Anchor(start, start + len(text), text)) if is_there else None

    events: dict[tuple[int, str, int], Event] = {}
    links: list[Any] = []
    for (_, name, start, _), entry in entries.items():
        check_version(entry["version"], FORMAT_VERSION, "This Doc's event data")
        if (trigger := find(start, name.removeprefix(_TRIGGER))) is None:
            continue
        for rank, fields in enumerate(entry["events"]):
            arguments = [
                Argument(span, role, score=score)
                for offset, text, role, score in fields["arguments"]
                if (span := find(start + offset, text)) is not None
            ]
            details = {field: fields[field] for field in ("score", "factuality", "date")}
            event = Event(trigger, fields["type"], arguments, **details)
            events[start, trigger.anchor.text, rank] = event
            links += [(event, start + offset, *rest) for offset, *rest in fields["links"]]
    relations = [
        Relation(source, target, label, kind=kind, score=score, directed=directed)
        for source, start, text, rank, kind, label, score, directed in links
        if (target := events.get((start, text, rank))) is not None
    ]
    return Graph(events.values(), relations)
