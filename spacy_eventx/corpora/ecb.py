"""ECB+'s events and coreference, and EventStoryLine's causal links, from CAT XML."""

import warnings
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import Any

from ..errors import DataError, DataWarning
from ..gold_files import Placed
from .cat import CatDocument, Mention
from .reading import find_files, read_table, reading

# Gao et al. (2019) leave mentions of these classes out of the candidate pairs.
_UNSCORED_CLASSES = ("ASPECTUAL", "CAUSATIVE", "PERCEPTION", "REPORTING")


def read_ecbplus(path: Path) -> Iterator[Placed]:
    """The folder `ECB+_LREC2014`. Only the sentences in its list are labelled."""
    listing = find_files(path, "ECBplus_coreference_sentences.csv")[0]
    listed = {",".join(row) for _, row in read_table(listing)}
    for file in find_files(path, "*ecb*.xml"):
        with reading(file):
            document = CatDocument(file)
            prefix = document.name.replace("_", ",")
            numbers = enumerate(document.sentence_numbers)
            labelled = [index for index, number in numbers if f"{prefix},{number}" in listed]
            layers = dict.fromkeys(("triggers", "coreference"), labelled)
            record = document.record(layers, relations=_coreference(document))
        yield str(file), record


def _coreference(document: CatDocument) -> list[dict[str, Any]]:
    """Every pair, so that a cluster survives the cutting of its document."""
    positions = {mention.id: index for index, mention in enumerate(document.mentions)}
    relations = []
    for chain in document.root.iterfind("Relations/*"):
        ids = (source.get("m_id") for source in chain.iter("source"))
        mentions = sorted({positions[name] for name in ids if name in positions})
        if chain.tag.endswith("_COREF"):
            pairs = combinations(mentions, 2)
            relations += [{"source": a, "target": b, "label": "SAME"} for a, b in pairs]
    return relations


def read_eventstoryline(path: Path, *, benchmark_pairs: bool = False) -> Iterator[Placed]:
    """Version 0.9, from the corpus's top folder. Only the sentences with events are labelled.

    `benchmark_pairs` limits the judged pairs to the same-sentence candidates of Gao et al.
    """
    links = path / "evaluation_format/full_corpus/v0.9/event_mentions_extended"
    link_files = {file.stem: file for file in find_files(links, "*.tab")}
    for file in find_files(path / "annotated_data/v0.9", "*.xml"):
        with reading(file):
            document = CatDocument(file)
        relations = _read_links(link_files.get(document.name), document.mentions)
        sentences = sorted({mention.sentence for mention in document.mentions})
        pairs = {"causal": _benchmark_pairs(document.mentions)} if benchmark_pairs else {}
        with reading(file):
            layers = dict.fromkeys(("triggers", "causal"), sentences)
            record = document.record(layers, relations=relations, pairs=pairs)
        yield str(file), record


def _benchmark_pairs(mentions: list[Mention]) -> list[tuple[int, int]]:
    scored = [
        i for i, mention in enumerate(mentions) if not mention.tag.endswith(_UNSCORED_CLASSES)
    ]
    return [
        (a, b) for a, b in combinations(scored, 2) if mentions[a].sentence == mentions[b].sentence
    ]


def _read_links(file: Path | None, mentions: list[Mention]) -> list[dict[str, Any]]:
    positions = {mention.token_ids: index for index, mention in enumerate(mentions)}
    ways: dict[tuple[int, int], set[tuple[int, int]]] = {}
    for place, row in read_table(file) if file else ():
        with reading(place):
            first, second, label = row
            if label not in ("PRECONDITION", "FALLING_ACTION", "null"):
                raise DataError(f"{label!r} is not PRECONDITION, FALLING_ACTION or null")
        if first == second or first not in positions or second not in positions:
            message = f"{place}: left out, as it does not join two event mentions."
            warnings.warn(message, DataWarning, stacklevel=2)
            continue
        a, b = positions[first], positions[second]
        known = ways.setdefault((min(a, b), max(a, b)), set())
        if label != "null":
            known.add((a, b) if label == "PRECONDITION" else (b, a))
    relations = []
    for pair, known in ways.items():
        directed = len(known) == 1
        source, target = min(known) if directed else pair
        relations.append(
            {"source": source, "target": target, "label": "CAUSES", "directed": directed}
        )
    return relations
