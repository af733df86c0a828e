"""Docs to records and back."""

from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from .errors import DataError
from .events import Argument, Event, Relation
from .gold import Coverage, offsets, trigger_pair
from .records import FORMAT_VERSION, Record, SpanRecord, parse_record
from .sentences import set_sentence_starts
from .storage import Graph, read_graph, write_graph

_ID = "eventx_id"
_COLUMNS = "eventx_columns"
_GIVEN_SENTENCES = "eventx_given_sentences"


def to_record(doc: Doc) -> dict[str, Any]:
    """A Doc's text, events and links as data that JSON can hold."""
    graph = read_graph(doc)
    record = {
        "version": FORMAT_VERSION,
        "id": doc_id(doc),
        "date": doc._.reference_date,
        "text": doc.text,
        "events": [_event_fields(event) for event in graph.events],
        "relations": [_relation_fields(link, graph) for link in graph.relations],
    }
    if columns := carried_columns(doc):
        record["columns"] = dict(columns)
    if has_given_sentences(doc):
        record["sentences"] = [[span.start_char, span.end_char] for span in doc.sents]
    return record | _coverage_fields(Coverage.of(doc), graph)


def from_record(nlp: Language, record: dict[str, Any] | Record) -> Doc:
    """Tokenize a record's text and set its annotations. No component runs."""
    record = parse_record(record)
    if len(record.text) > nlp.max_length:
        raise DataError(
            f"the text has {len(record.text):,} characters, and the limit is {nlp.max_length:,}"
        )
    try:
        doc = nlp.make_doc(record.text)
    except UnicodeEncodeError as error:
        raise DataError(f"the text is not valid Unicode: {error.reason}") from None
    spans = {id(span): token_span(doc, place, span) for place, span in record.spans()}
    events = [
        Event(
            spans[id(event)],
            event.type,
            [Argument(spans[id(a)], a.role, score=a.score) for a in event.arguments],
            score=event.score,
            factuality=event.factuality,
            date=event.date,
        )
        for event in record.events
    ]
    relations = [
        Relation(
            events[link.source],
            events[link.target],
            link.label,
            kind=link.kind,
            score=link.score,
            directed=link.directed,
        )
        for link in record.relations
    ]
    write_graph(doc, events, relations)
    pairs = {
        kind: [trigger_pair(events[first], events[second]) for first, second in judged]
        for kind, judged in record.pairs.items()
    }
    Coverage(record.labelled, pairs).store(doc)
    doc._.reference_date = record.date
    if record.id is not None:
        doc.user_data[_ID] = record.id
    if record.columns:
        doc.user_data[_COLUMNS] = record.columns
    if record.sentences:
        set_sentence_starts(doc, [start for start, _ in sorted(record.sentences)[1:]])
        doc.user_data[_GIVEN_SENTENCES] = True
    return doc


def doc_id(doc: Doc) -> str | int | None:
    return doc.user_data.get(_ID)


def carried_columns(doc: Doc) -> dict[str, str | None]:
    return doc.user_data.get(_COLUMNS, {})


def has_given_sentences(doc: Doc) -> bool:
    """Whether the Doc's sentence boundaries came from a record."""
    return _GIVEN_SENTENCES in doc.user_data


def token_span(doc: Doc, place: str, fields: SpanRecord) -> Span:
    span = doc.char_span(fields.start, fields.end)
    if span is None:
        nearest = doc.char_span(fields.start, fields.end, alignment_mode="expand")
        assert nearest is not None
        raise DataError(
            f"{place}: offsets {fields.start}-{fields.end} "
            f"({doc.text[fields.start : fields.end]!r}) start or end inside a token or in white "
            f"space; the nearest whole tokens are {nearest.start_char}-{nearest.end_char} "
            f"({nearest.text!r})"
        )
    return span


def _event_fields(event: Event) -> dict[str, Any]:
    return {
        "type": event.type,
        **event.anchor._asdict(),
        "score": event.score,
        "factuality": event.factuality,
        "date": event.date,
        "arguments": [
            {"role": argument.role, **argument.anchor._asdict(), "score": argument.score}
            for argument in event.arguments
        ],
    }


def _relation_fields(link: Relation, graph: Graph) -> dict[str, Any]:
    fields = {
        "kind": link.kind,
        "label": link.label,
        "source": graph.position(link.source),
        "target": graph.position(link.target),
        "score": link.score,
    }
    return fields if link.directed else fields | {"directed": False}


def _coverage_fields(coverage: Coverage, graph: Graph) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    if coverage.layers is not None:
        layers = {
            layer: ranges if isinstance(ranges, bool) else [list(bounds) for bounds in ranges]
            for layer, ranges in coverage.layers.items()
        }
        whole_text = all(ranges is True for ranges in layers.values())
        fields["labelled"] = list(layers) if whole_text else layers
    if coverage.pairs:
        # Taking the first and the last keeps apart two events on one trigger.
        last = {offsets(event): index for index, event in enumerate(graph.events)}
        first = {offsets(event): index for index, event in list(enumerate(graph.events))[::-1]}
        fields["pairs"] = {
            kind: [[first[a], last[b]] for a, b in sorted(judged) if a in first and b in last]
            for kind, judged in coverage.pairs.items()
        }
    return fields
