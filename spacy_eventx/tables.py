"""Docs as rows of tables, as a pandas DataFrame and as a networkx graph."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy.tokens import Doc

from .conversion import carried_columns, doc_id
from .errors import DataError
from .events import Anchor
from .graph.clusters import first_mentions
from .storage import read_graph
from .words import Words

if TYPE_CHECKING:
    import networkx
    import pandas

Row = dict[str, Any]

_EVENT = "doc_id event_id type trigger start end score factuality date cluster_id"
_COLUMNS = {
    "documents": "doc_id date text",
    "arguments": "doc_id event_id role text start end score",
    "relations": "doc_id source target kind label score directed source_trigger target_trigger",
}
TABLES = ("events", *_COLUMNS)
TYPE_OF_COLUMN = {"start": "int64", "end": "int64", "score": "float64", "directed": "bool"}
_SENTENCE_REACH = 1000  # characters to either side of a trigger
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Layout:
    """The columns of the four tables, for some roles and some columns that are carried along."""

    def __init__(self, roles: Iterable[str], carried: Sequence[str] = ()) -> None:
        self.carried = list(carried)
        # DuckDB and Excel do not tell names apart by their case.
        taken = {*_EVENT.split(), "sentence", "text"}
        for column in self.carried:
            if column.lower() in taken:
                raise DataError(f'cannot keep the column "{column}": the output has one so named')
            taken.add(column.lower())
        self.role_columns = {}
        for role in sorted(roles):
            column = role
            while column.lower() in taken:
                column = f"role_{column}"
            taken.add(column.lower())
            self.role_columns[role] = column

    def columns(self, table: str) -> list[str]:
        if table == "events":
            return [*_EVENT.split(), *self.role_columns.values(), "sentence", *self.carried]
        return _COLUMNS[table].split() + (self.carried if table == "documents" else [])

    def rows(self, doc: Doc, name: str) -> dict[str, list[Row]]:
        """Ids begin with the document's, so they are unique in the whole data set."""
        graph, text, words = read_graph(doc), doc.text, Words(doc)
        ids = [f"{name}:{position}" for position in range(len(graph.events))]
        tables: dict[str, list[Row]] = {table: [] for table in TABLES}

        def add(table: str, *values: Any) -> None:
            carried = carried_columns(doc) if table in ("events", "documents") else {}
            cells = (name, *values, *map(carried.get, self.carried))
            tables[table].append(dict(zip(self.columns(table), cells, strict=False)))

        add("documents", doc._.reference_date, text)
        for event_id, event, first in zip(ids, graph.events, first_mentions(graph), strict=True):
            start, end, trigger = event.anchor
            by_role = (
                "; ".join(_one_line(a.anchor.text) for a in event.arguments if a.role == role)
                or None
                for role in self.role_columns
            )
            details = event.score, event.factuality, event.date, ids[first]
            sentence = _one_line(text[slice(*sentence_around(words, event.anchor))])
            add("events", event_id, event.type, trigger, start, end, *details, *by_role, sentence)
            for argument in event.arguments:
                start, end, said = argument.anchor
                add("arguments", event_id, argument.role, said, start, end, argument.score)
        for source, target, link in graph.placed_links:
            fields = link.kind, link.label, link.score, link.directed
            triggers = link.source.anchor.text, link.target.anchor.text
            add("relations", ids[source], ids[target], *fields, *triggers)
        return tables


def sentence_around(words: Words, anchor: Anchor) -> tuple[int, int]:
    sentence = words.sentences[words.sentence_index(words.locate(anchor).start)]
    start, end = words.starts[sentence.start], words.ends[sentence[-1]]
    start, end = max(start, anchor.start - _SENTENCE_REACH), min(end, anchor.end + _SENTENCE_REACH)
    return start, max(end, anchor.end)


def named_docs(doc_or_docs: Doc | Iterable[Doc]) -> Iterator[tuple[str, Doc]]:
    """Each Doc with its id, or else its position. An id that repeats is numbered."""
    namer = Namer()
    for position, doc in enumerate([doc_or_docs] if isinstance(doc_or_docs, Doc) else doc_or_docs):
        if not isinstance(doc, Doc):
            raise TypeError(f"Expected a Doc, as nlp(text) gives, but got {type(doc).__name__}.")
        yield namer.unique(str(position if doc_id(doc) is None else doc_id(doc))), doc


class Namer:
    def __init__(self) -> None:
        self._uses: dict[str, int] = {}

    def unique(self, name: str) -> str:
        """`a`, then `a#2`, `a#3`."""
        own = name
        while own in self._uses:
            self._uses[name] += 1
            own = f"{name}#{self._uses[name]}"
        self._uses[own] = 1
        return own


def to_dataframe(doc_or_docs: Doc | Iterable[Doc], table: str = "events") -> "pandas.DataFrame":
    """One of the tables of `eventx extract -o`: events, arguments, relations or documents."""
    try:
        import pandas
    except ImportError:
        raise ImportError("to_dataframe needs pandas: pip install pandas") from None
    if table not in TABLES:
        raise ValueError(f"The tables are {', '.join(TABLES)}, but got {table!r}.")
    layout, tables = _tabulate(doc_or_docs)
    return pandas.DataFrame(tables[table], columns=layout.columns(table))


def to_networkx(doc_or_docs: Doc | Iterable[Doc]) -> "networkx.MultiDiGraph":
    """A node per event and an edge per link, with their rows' filled cells as attributes."""
    import networkx

    graph, (_, tables) = networkx.MultiDiGraph(), _tabulate(doc_or_docs)
    for row in tables["events"]:
        cells = {column: value for column, value in row.items() if value is not None}
        graph.add_nodes_from([(cells.pop("event_id"), {"label": row["trigger"]} | cells)])
    for number, row in enumerate(tables["relations"]):
        cells = {column: row[column] for column in ("kind", "label", "score")}
        graph.add_edge(row["source"], row["target"], number, **cells)
    return graph


def write_graphml(doc_or_docs: Doc | Iterable[Doc], path: str | Path) -> None:
    """The graph of `to_networkx`, for Gephi or yEd. Characters that XML forbids become spaces."""
    import networkx

    graph = networkx.relabel_nodes(to_networkx(doc_or_docs), lambda n: _NOT_IN_XML.sub(" ", n))
    for _, cells in graph.nodes(data=True):
        cells.update({k: _NOT_IN_XML.sub(" ", v) for k, v in cells.items() if isinstance(v, str)})
    networkx.write_graphml(graph, path)


def _tabulate(doc_or_docs: Doc | Iterable[Doc]) -> tuple[Layout, dict[str, list[Row]]]:
    docs = list(named_docs(doc_or_docs))
    roles = {a.role for _, doc in docs for event in doc._.events for a in event.arguments}
    layout = Layout(roles, list({name: 0 for _, doc in docs for name in carried_columns(doc)}))
    parts = [layout.rows(doc, name) for name, doc in docs]
    return layout, {table: [row for part in parts for row in part[table]] for table in TABLES}


def _one_line(text: str) -> str:
    return " ".join(text.split())
