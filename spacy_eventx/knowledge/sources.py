"""English edges from ConceptNet's assertions file, a conceptnet-lite database and WordNet."""

import csv
import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from ..errors import DataError
from ..text_files import open_text, read_lines
from .table import RELATIONS, Edge

_ENGLISH = "/c/en/"
_EDGES = """
    SELECT first.text, relation.name, second.text, json_extract(edge.etc, '$.weight')
    FROM edge
    JOIN relation ON relation.id = edge.relation_id
    JOIN concept AS head ON head.id = edge.start_id
    JOIN concept AS tail ON tail.id = edge.end_id
    JOIN label AS first ON first.id = head.label_id
    JOIN label AS second ON second.id = tail.label_id
    JOIN language ON language.id = first.language_id AND language.id = second.language_id
    WHERE language.name = 'en'
"""
# WordNet's pointers as ConceptNet names them.
_POINTERS = {
    "verb": {">": "Causes", "*": "Entails", "@": "MannerOf", ";c": "HasContext"},
    "noun": {"@": "IsA", "#p": "PartOf", ";c": "HasContext"},
}
# Lexicographer files of nouns that can be triggers: act, event, phenomenon, process.
_EVENT_NOUNS = {"04", "11", "19", "22"}
_SENSES = 2


def read_assertions(path: Path) -> Iterator[Edge]:
    """ConceptNet's five tab-separated columns, gzipped or not."""
    for place, line in read_lines(path):
        yield from _assertion(place, line)


def _assertion(place: str, line: str) -> Iterator[Edge]:
    try:
        _, relation, start, end, details = next(csv.reader([line], delimiter="\t"))
        _, name = relation.split("/r/")
        if name in RELATIONS and start.startswith(_ENGLISH) and end.startswith(_ENGLISH):
            first, second = (_spaced(uri.split("/")[3]) for uri in (start, end))
            yield Edge(first, name, second, float(json.loads(details)["weight"]))
    except (csv.Error, ValueError, KeyError, TypeError):
        raise DataError(f"{place}: not five tab-separated columns of ConceptNet") from None


def read_conceptnet_lite(path: Path) -> Iterator[Edge]:
    """Opened read-only with sqlite3: the library would download, or write to, a missing file."""
    names = {name.lower(): name for name in RELATIONS}
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
            for start, relation, end, weight in database.execute(_EDGES):
                if name := names.get(relation.replace("_", "")):
                    yield Edge(_spaced(start), name, _spaced(end), weight)
    except sqlite3.Error as error:
        raise DataError(f"{path}: not a conceptnet-lite database: {error}") from None


def read_wordnet(folder: Path) -> Iterator[Edge]:
    """The commonest senses of the verbs and event nouns in a WordNet `dict` folder."""
    for part in _POINTERS:
        try:
            yield from _wordnet_edges(folder, part)
        except DataError:
            raise
        except (KeyError, IndexError, ValueError):
            raise DataError(f"{folder}: data.{part} and index.{part} are not whole") from None


def _wordnet_edges(folder: Path, part: str) -> Iterator[Edge]:
    relations = _POINTERS[part]
    synsets = {fields[0]: fields for fields in _rows(folder / f"data.{part}")}
    for lemma, _, count, *rest in _rows(folder / f"index.{part}"):
        senses = [synsets[offset] for offset in rest[-int(count) :]]
        senses = [sense for sense in senses if part == "verb" or sense[1] in _EVENT_NOUNS]
        for rank, sense in enumerate(senses[:_SENSES]):
            first = 5 + 2 * int(sense[3], 16)
            for at in range(first, first + 4 * int(sense[first - 1]), 4):
                symbol, target, target_part = sense[at : at + 3]
                if symbol in relations and target_part == part[0]:
                    end = _spaced(synsets[target][4])
                    yield Edge(_spaced(lemma), relations[symbol], end, 1.5 / (rank + 1))


def read_irregular_verbs(folder: Path) -> dict[str, str]:
    rows = list(_rows(folder / "verb.exc"))
    if short := [row[0] for row in rows if len(row) < 2]:
        raise DataError(f"{folder / 'verb.exc'}: {short[0]} has no lemma after a space")
    return {form: _spaced(lemma) for form, lemma, *_ in rows}


def _rows(path: Path) -> Iterator[list[str]]:
    with open_text(path) as file:
        # The licence at the top of a file is indented.
        yield from (line.split() for line in file if not line[0].isspace())


def _spaced(term: str) -> str:
    return term.replace("_", " ").lower()
