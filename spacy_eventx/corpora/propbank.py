"""PropBank on the English Web Treebank: predicates as events, with general roles."""

import warnings
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import conllu

from ..errors import DataWarning
from ..gold_files import Placed
from ..records import Record
from ..text_files import read_lines, read_text
from .propbank_roles import RoleMap
from .reading import TokenizedText, reading

_TAG, _ROLESET, _FIRST_ARGUMENT = 4, 7, 8
# Auxiliaries, the copula and modal uses of "go" and "get".
_NOT_EVENTS = ("be.", "have.01", "have.02", "have.03", "do.01", "get.24", "get.03", "go.13")

Row = list[str]


def read_propbank(path: Path) -> Iterator[Placed]:
    """`path` is a split, such as `UD_English-EWT/not-to-release/file-lists/files.train`.

    `propbank-release` and `propbank-frames` must be beside `UD_English-EWT`.
    """
    sources = path.resolve().parent.parent / "sources"
    root = sources.parent.parent.parent
    roles = RoleMap(root / "propbank-frames/frames")
    unlabelled = unmatched = 0
    for _, name in read_lines(path):
        source = sources / name.strip()
        folder = root / "propbank-release/data/google/ewt" / source.parent.name / "00"
        skeleton = folder / source.with_suffix(".gold_skel").name
        if not skeleton.exists():
            unlabelled += 1
            continue
        with reading(skeleton):
            both = list(zip(_read_words(source), _read_tables(skeleton), strict=False))
            sentences = [(words, table) for words, table in both if len(words) == len(table)]
            unmatched += len(both) - len(sentences)
            record = _to_record(source.name.removesuffix(".xml.conllu"), sentences, roles)
        if sentences:
            yield str(skeleton), record
    if unlabelled or unmatched:
        warnings.warn(
            f"{path}: left out {unlabelled} documents that PropBank does not label, and "
            f"{unmatched} sentences that it tokenizes differently.",
            DataWarning,
            stacklevel=2,
        )


def _read_words(source: Path) -> list[list[str]]:
    sentences = conllu.parse(read_text(source), fields=("id", "form"))
    return [[t["form"] for t in sentence if isinstance(t["id"], int)] for sentence in sentences]


def _read_tables(skeleton: Path) -> list[list[Row]]:
    rows = (line.split() for line in read_text(skeleton).splitlines())
    return [list(group) for filled, group in groupby(rows, key=bool) if filled]


def _to_record(name: str, sentences: list[tuple[list[str], list[Row]]], roles: RoleMap) -> Record:
    text = TokenizedText(words for words, _ in sentences)
    events, judged = [], []
    for sentence, (words, table) in enumerate(sentences):
        predicates = [word for word, row in enumerate(table) if row[_ROLESET] != "-"]
        for column, word in enumerate(predicates, start=_FIRST_ARGUMENT):
            if _is_event(table[word]):
                arguments: list[dict[str, Any]] = [
                    {"role": role, **text.span(start, stop, sentence=sentence)}
                    for label, start, stop in _brackets([row[column] for row in table])
                    if (role := roles.role(table[word][_ROLESET], label, words[start]))
                ]
                events.append(
                    {**text.span(word, word + 1, sentence=sentence), "arguments": arguments}
                )
        # A noun is a predicate whether or not it is an event ("price"), so nouns stay unjudged.
        judged += [
            text.bounds(word, word + 1, sentence)
            for word, row in enumerate(table)
            if not _is_noun(row)
        ]
    return text.record(id=name, events=events, labelled={"triggers": judged, "arguments": True})


def _is_noun(row: Row) -> bool:
    return row[_TAG] in ("NN", "NNS")


def _is_event(row: Row) -> bool:
    roleset = row[_ROLESET]
    is_light = roleset.startswith(_NOT_EVENTS) or roleset.endswith(".LV")
    return (row[_TAG].startswith("VB") or _is_noun(row)) and not is_light


def _brackets(cells: list[str]) -> Iterator[tuple[str, int, int]]:
    """The labelled spans of a column such as `(ARG0*`, `*)`, `(V*)`."""
    label, start = "", 0
    for position, cell in enumerate(cells):
        if cell.startswith("("):
            label, start = cell.strip("(*)"), position
        if cell.endswith(")"):
            yield label, start, position + 1
