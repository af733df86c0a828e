"""Causal-TimeBank's events and explicitly signalled causal links, from its CAT XML."""

from collections.abc import Iterator
from pathlib import Path

from ..gold_files import Placed
from .cat import CatDocument
from .reading import find_files, reading


def read_causal_timebank(path: Path) -> Iterator[Placed]:
    for file in find_files(path, "*.xml"):
        with reading(file):
            document = CatDocument(file)
            positions = {mention.id: index for index, mention in enumerate(document.mentions)}
            relations = [
                {"label": "CAUSES", **{end.tag: positions[end.attrib["id"]] for end in link}}
                for link in document.root.iter("CLINK")
            ]
            sentences = list(range(len(document.sentence_numbers)))
            layers = dict.fromkeys(("triggers", "causal"), sentences)
            record = document.record(layers, relations=relations)
        yield str(file), record
