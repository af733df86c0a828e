"""TimeML's events, and the temporal links that three corpora add to them."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

from ..errors import DataError, DataWarning
from ..gold_files import Placed
from ..records import parse_record
from .reading import find_files, read_table, reading
from .timeml_details import read_details

# The tokenizer can be relied on to split a trigger from these neighbours.
_CLEAN_START = re.compile(r"(?:^|\s)[\"(]?$")
_CLEAN_END = re.compile(r"[,.;:!?\")]*(?:\s|$)")
# Each label's name here, and whether it points from the second event to the first.
_LABELS = {
    **dict.fromkeys(("before", "b"), ("BEFORE", False)),
    **dict.fromkeys(("after", "a"), ("BEFORE", True)),
    **dict.fromkeys(("equal", "s"), ("SIMULTANEOUS", False)),
    **dict.fromkeys(("vague", "v"), (None, False)),
    "i": ("INCLUDES", False),
    "ii": ("INCLUDES", True),
}


class _Link(NamedTuple):
    place: str
    document: str
    first: str  # the id of an event, or of an event instance
    second: str
    verdict: str


def read_timeml(path: Path) -> Iterator[Placed]:
    """The events of a `.tml` file, or of a folder of them, but not the links between them."""
    for file in find_files(path, "*.tml"):
        with reading(file):
            record = parse_record(_read_document(file)[0] | {"labelled": ["triggers"]})
        yield str(file), record


def read_matres(path: Path) -> Iterator[Placed]:
    """A link file of MATRES, which names event instances."""
    links = []
    for place, row in read_table(path):
        with reading(place):
            document, _, _, first, second, verdict = row
            links.append(_Link(place, document, f"ei{int(first)}", f"ei{int(second)}", verdict))
    return _join_texts(path, links)


def read_dense_links(path: Path) -> Iterator[Placed]:
    """A link file of TimeBank-Dense or TDDiscourse. Links to time expressions are not read."""
    links = []
    for place, row in read_table(path):
        with reading(place):
            document, first, second, verdict = row
        if not (first.startswith("t") or second.startswith("t")):
            links.append(_Link(place, document, first, second, verdict))
    return _join_texts(path, links)


def _join_texts(path: Path, links: list[_Link]) -> Iterator[Placed]:
    """Put the links on their texts. A vague pair is one that was judged and has no link."""
    folders = (parent / "tempeval3" for parent in path.resolve().parents)
    folder = next(filter(Path.is_dir, folders), None)
    if folder is None:
        raise DataError(f"{path}: its texts must be in a folder tempeval3, beside or above it")
    files = {file.stem: file for file in find_files(folder, "*.tml")}
    by_document = defaultdict(list)
    for link in links:
        if link.document not in files:
            raise DataError(f"{link.place}: {link.document}.tml is not in {folder}")
        if link.verdict.lower() not in _LABELS:
            raise DataError(f"{link.place}: {link.verdict!r} is not a temporal label")
        by_document[link.document].append(link)
    for name, own_links in by_document.items():
        with reading(files[name]):
            fields, positions = _read_document(files[name])
        judged, relations = [], []
        for link in own_links:
            ends = [positions.get(link.first), positions.get(link.second)]
            if None in ends:
                message = f"{link.place}: left out, as {name}.tml lacks one of its events."
                warnings.warn(message, DataWarning, stacklevel=2)
                continue
            judged.append(ends)
            label, backward = _LABELS[link.verdict.lower()]
            if label:
                source, target = reversed(ends) if backward else ends
                relations.append(
                    {"source": source, "target": target, "label": label, "kind": "temporal"}
                )
        layers = {"labelled": ["triggers", "temporal"], "pairs": {"temporal": judged}}
        with reading(files[name]):
            record = parse_record(fields | layers | {"relations": relations})
        yield str(files[name]), record


def _read_document(file: Path) -> tuple[dict[str, Any], dict[str, int]]:
    """A record's fields, and the position among its events of each event and instance id."""
    root = ElementTree.parse(file).getroot()
    body = root.find("TEXT")
    if body is None:
        raise KeyError("TEXT")
    text, positions = body.text or "", {}
    events: list[dict[str, Any]] = []
    for element in body:
        words, tail = "".join(element.itertext()), element.tail or ""
        if element.tag == "EVENT":
            # A tag may cut a token in two, as in "buy/sell"; a space makes the cut real.
            text += "" if _CLEAN_START.search(text[-2:].rjust(2)) else " "
            tail = tail if _CLEAN_END.match(tail) and tail else " " + tail
            start = len(text) + len(words) - len(words.lstrip())
            positions[element.attrib["eid"]] = len(events)
            events.append({"start": start, "end": start + len(words.strip())})
        text += words + tail
    instances = {
        instance.attrib["eiid"]: positions[instance.attrib["eventID"]]
        for instance in root.iter("MAKEINSTANCE")
        if instance.attrib["eventID"] in positions
    }
    for instance, fields in read_details(root).items():
        if instance in instances:
            events[instances[instance]] |= fields
    created = root.find("DCT/TIMEX3")
    date = None if created is None else created.attrib["value"][:10]
    return {"id": file.stem, "date": date, "text": text, "events": events}, positions | instances
