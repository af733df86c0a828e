"""The knowledge table: a few common-sense statements for each English lemma."""

import gzip
import json
import zlib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import chain, zip_longest
from pathlib import Path
from typing import NamedTuple, Self

import simplemma

from ..errors import DataError
from ..storage import check_version

FORMAT_VERSION = 1
BUNDLED = Path(__file__).with_name("conceptnet-wordnet.json.gz")
MAX_EDGES = 5
# KIGP's 16 relations in plain words, with those that say most about causes first.
RELATIONS = {
    "Causes": "causes",
    "HasSubevent": "has subevent",
    "HasPrerequisite": "requires",
    "Entails": "entails",
    "MannerOf": "is a way to",
    "IsA": "is a",
    "CausesDesire": "makes you want",
    "UsedFor": "is used for",
    "CapableOf": "can",
    "CreatedBy": "is created by",
    "PartOf": "is part of",
    "HasProperty": "is",
    "ReceivesAction": "can be",
    "HasA": "has",
    "Desires": "wants",
    "HasContext": "is used in",
}
_MAX_LEMMA_WORDS = 2
_MAX_END_WORDS = 4


class Edge(NamedTuple):
    start: str
    relation: str
    end: str
    weight: float = 1.0


class KnowledgeTable(NamedTuple):
    statements: dict[str, list[str]]
    # Irregular verbs, whose forms may be words of their own: "shot", "rose".
    lemmas: dict[str, str]

    @classmethod
    def build(cls, edges: Iterable[Edge], lemmas: Mapping[str, str]) -> Self:
        """Keep each lemma's heaviest edges, taking the relations in turn so that they vary."""
        found: dict[str, dict[str, dict[str, float]]] = defaultdict(lambda: defaultdict(dict))
        for start, relation, end, weight in edges:
            fits = len(start.split()) <= _MAX_LEMMA_WORDS and len(end.split()) <= _MAX_END_WORDS
            if fits and relation in RELATIONS and start != end:
                weights = found[start][relation]
                weights[end] = weights.get(end, 0) + weight
        statements = {}
        for lemma, by_relation in sorted(found.items()):
            ranked = (
                [f"{words} {end}" for end in sorted(ends, key=lambda end: (-ends[end], len(end)))]
                for relation, words in RELATIONS.items()
                if (ends := by_relation.get(relation))
            )
            statements[lemma] = list(filter(None, chain(*zip_longest(*ranked))))[:MAX_EDGES]
        return cls(statements, dict(sorted(lemmas.items())))

    @classmethod
    def read(cls, path: str | Path | None = None) -> Self:
        """The table in a file from `eventx build-knowledge`, or else the bundled one."""
        try:
            stored = json.loads(gzip.decompress(Path(path or BUNDLED).read_bytes()))
            version, table = stored["version"], cls(stored["statements"], stored["lemmas"])
        except (gzip.BadGzipFile, zlib.error, EOFError, ValueError, KeyError, TypeError):
            raise DataError(f"{path}: not a whole table from eventx build-knowledge") from None
        check_version(version, FORMAT_VERSION, f"The knowledge table {path}")
        return table

    def write(self, path: Path) -> None:
        text = json.dumps({"version": FORMAT_VERSION, **self._asdict()}, separators=(",", ":"))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(text.encode(), mtime=0))

    def lemma(self, trigger: str) -> str | None:
        """The table's entry for a trigger: the whole of it, else its first word, else its last."""
        words = trigger.lower().split()
        lemmas = [self.lemmas.get(word) or simplemma.lemmatize(word, "en") for word in words]
        options = [" ".join(lemmas[:1] + words[1:]), lemmas[0], lemmas[-1], words[0]]
        return next((option for option in options if option in self.statements), None)

    def describe(self, trigger: str, max_edges: int = MAX_EDGES) -> str:
        """Such as "kill causes death, entails die". Empty if nothing is known."""
        lemma = self.lemma(trigger)
        return f"{lemma} {', '.join(self.statements[lemma][:max_edges])}" if lemma else ""
