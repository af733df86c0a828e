"""Reads the model-labelled texts of `assets/training`. Its README gives the notation."""

import re
from collections.abc import Iterator
from itertools import combinations, product
from pathlib import Path

import networkx as nx

from spacy_eventx import DataError
from spacy_eventx.records import Record, parse_record
from spacy_eventx.text_files import blame, read_lines

FOLDER = Path(__file__).parent.parent / "assets/training"
_TYPES = "types.txt"
_MARK = re.compile(
    r"\[(?:(?P<name>[a-z])=)?(?P<words>[^]:?!*]+)(?::(?P<type>\w+))?(?P<flag>[?!*]?)]"
)
_FACTUALITY = {"": "actual", "?": "possible", "!": "negated", "*": None}


def read_marked_texts(folder: Path = FOLDER) -> Iterator[Record]:
    types = dict(line.split() for _, line in read_lines(folder / _TYPES)) | {"Other": "Other"}
    for path in sorted(set(folder.glob("*.txt")) - {folder / _TYPES}):
        for place, line in read_lines(path):
            with blame(place):
                record = _parse(line.replace("\\n", "\n"), types)
            yield record


def _parse(line: str, types: dict[str, str]) -> Record:
    marked, _, links = line.partition(" || ")
    text, end, events, names = "", 0, [], []
    for mark in _MARK.finditer(marked):
        text += marked[end : mark.start()]
        span = {"start": len(text), "end": len(text) + len(mark["words"])}
        label = types[mark["type"]] if mark["type"] else ""
        events.append(span | {"type": label, "factuality": _FACTUALITY[mark["flag"]]})
        names.append(mark["name"] or mark.start())
        text, end = text + mark["words"], mark.end()
    text += marked[end:]
    causes, order, together = _graphs(links, names)
    chains = nx.transitive_closure(causes)
    relations = []
    pairs: dict[str, list[tuple[int, int]]] = {"causal": [], "temporal": []}
    for pair in combinations(range(len(events)), 2):
        a, b = (names[position] for position in pair)
        found = [("SAME", pair)] * (a == b) + [("SIMULTANEOUS", pair)] * together.has_edge(a, b)
        for label, graph in (("CAUSES", causes), ("BEFORE", order)):
            found += [(label, pair)] * graph.has_edge(a, b)
            found += [(label, pair[::-1])] * graph.has_edge(b, a)
        relations += [{"label": label, "source": s, "target": t} for label, (s, t) in found]
        labels = {label for label, _ in found}
        # Whether a cause of a cause is a cause is left open, and so is an order that is not given.
        if "CAUSES" in labels or not (chains.has_edge(a, b) or chains.has_edge(b, a)):
            pairs["causal"].append(pair)
        if labels - {"CAUSES"}:
            pairs["temporal"].append(pair)
    layers = ["triggers", "factuality", "causal", "temporal", "coreference"]
    fields = {"events": events, "relations": relations, "pairs": pairs, "labelled": layers}
    return parse_record({"id": text, "text": text, **fields})


def _graphs(links: str, names: list[str | int]) -> tuple[nx.DiGraph, nx.DiGraph, nx.Graph]:
    graphs = {">": nx.DiGraph(), "<": nx.DiGraph(), "~": nx.Graph()}
    for chain in links.split():
        parts = re.split("([<>~])", chain)
        for left, sign, right in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
            graphs[sign].add_edges_from(product(left.split(","), right.split(",")))
    if unknown := {node for graph in graphs.values() for node in graph} - set(names):
        raise DataError(f"no event is named {min(unknown)}")
    order = nx.compose(graphs[">"], graphs["<"])
    if not nx.is_directed_acyclic_graph(order):
        raise DataError("the links make a cycle")
    return graphs[">"], nx.transitive_closure(order), graphs["~"]
