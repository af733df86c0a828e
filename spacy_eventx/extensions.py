"""The `doc._` and `span._` attributes."""

import datetime
from bisect import bisect_left
from collections.abc import Callable, Iterable
from typing import Any

from spacy.tokens import Doc, Span

from .days import iso_day
from .events import Event, Relation
from .graph.timeline import timeline
from .storage import read_graph, write_graph

_REFERENCE_DATE = "eventx_reference_date"


def get_events(doc: Doc) -> tuple[Event, ...]:
    return read_graph(doc).events


def set_events(doc: Doc, events: Iterable[Event]) -> None:
    events = list(events)
    for event in events:
        if not isinstance(event, Event):
            raise TypeError(f"doc._.events takes Event objects, but got {type(event).__name__}.")
    # Events of a copy of this Doc are fine; those of another text would vanish when read.
    foreign = [event for event in events if event.doc is not doc]
    text = doc.text if foreign else ""
    for event in foreign:
        for start, end, words in (event.anchor, *(a.anchor for a in event.arguments)):
            if text[start:end] != words:
                raise ValueError(f"{event!r} belongs to a Doc with another text.")
    write_graph(doc, events, get_relations(doc))


def get_relations(doc: Doc) -> tuple[Relation, ...]:
    return read_graph(doc).relations


def set_relations(doc: Doc, relations: Iterable[Relation]) -> None:
    relations, graph = list(relations), read_graph(doc)
    for link in relations:
        if not isinstance(link, Relation):
            raise TypeError(
                f"doc._.event_relations takes Relation objects, but got {type(link).__name__}."
            )
        for event in (link.source, link.target):
            if graph.position(event) is None:
                raise ValueError(f"{link!r} links {event!r}, which is not in doc._.events.")
    write_graph(doc, graph.events, relations)


def get_span_events(span: Span) -> tuple[Event, ...]:
    events = get_events(span.doc)
    first, last = (
        bisect_left(events, offset, key=lambda event: event.trigger.start_char)
        for offset in (span.start_char, span.end_char)
    )
    return tuple(event for event in events[first:last] if event.trigger.end <= span.end)


def get_timeline(doc: Doc) -> tuple[tuple[Event, ...], ...]:
    return timeline(read_graph(doc))


def get_reference_date(doc: Doc) -> str | None:
    return doc.user_data.get(_REFERENCE_DATE)


def set_reference_date(doc: Doc, value: str | datetime.date | None) -> None:
    if value is None:
        doc.user_data.pop(_REFERENCE_DATE, None)
    else:
        doc.user_data[_REFERENCE_DATE] = iso_day(value)


def register_extensions() -> None:
    _register(Doc, "events", get_events, set_events)
    _register(Doc, "event_relations", get_relations, set_relations)
    _register(Doc, "timeline", get_timeline)
    _register(Doc, "reference_date", get_reference_date, set_reference_date)
    _register(Doc, "eventx_graph", read_graph)
    _register(Span, "events", get_span_events)


def _register(
    owner: type[Doc] | type[Span],
    name: str,
    getter: Callable[..., Any],
    setter: Callable[..., None] | None = None,
) -> None:
    if not owner.has_extension(name):
        owner.set_extension(name, getter=getter, setter=setter)
    elif owner.get_extension(name)[2] is not getter:
        raise RuntimeError(
            f"spacy_eventx needs the extension {owner.__name__}._.{name}, but other code has "
            f"registered it. Rename that one, or call {owner.__name__}.remove_extension({name!r})."
        )
