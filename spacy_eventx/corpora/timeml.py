"""TimeML's events, and MATRES's order of their starts."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from ..errors import DataError, DataWarning
from ..gold_files import Placed
from ..records import parse_record
from .reading import find_files, read_rows, reading

# The tokenizer can be relied on to split a trigger from these neighbours.
_CLEAN_START = re.compile(r"(?:^|\s)[\"(]?$")
_CLEAN_END = re.compile(r"[,.;:!?\")]*(?:\s|$)")
# Each label's name here, and whether it points from the second event to the first.
_MATRES_LABELS = {
    "BEFORE": ("BEFORE", False),
    "AFTER": ("BEFORE", True),
    "EQUAL": ("SIMULTANEOUS", False),
    "VAGUE": (None, False),
}


def read_timeml(path: Path) -> Iterator[Placed]:
    """The events of a `.tml` file, or of a folder of them. TLINKs are not read."""
    for file in find_files(path, "*.tml"):
        with reading(file):
            record = parse_record(_read_document(file)[0] | {"labelled": ["triggers"]})
        yield str(file), record


def read_matres(path: Path) -> Iterator[Placed]:
    """A link file of MATRES. The TempEval-3 texts are in `tempeval3`, beside its folder."""
    folder = path.resolve().parent.parent / "tempeval3"
    files = {file.stem: file for file in find_files(folder, "*.tml")}
    rows_by_document = defaultdict(list)
    for place, (name, *cells) in read_rows(path):
        if name not in files:
            raise DataError(f"{place}: {name}.tml is not in {folder}")
        rows_by_document[name].append((place, cells))
    for name, rows in rows_by_document.items():
        with reading(files[name]):
            fields, positions = _read_document(files[name])
        judged, relations = [], []
        for place, cells in rows:
            with reading(place):
                _, _, first, second, verdict = cells
                label, backward = _MATRES_LABELS[verdict.strip().upper()]
            ends = [positions.get(f"ei{number}") for number in (first, second)]
            if None in ends:
                message = f"{place}: left out, as {name}.tml lacks one of its events."
                warnings.warn(message, DataWarning, stacklevel=2)
                continue
            judged.append(ends)
            if label:
                source, target = reversed(ends) if backward else ends
                relations.append({"source": source, "target": target, "label": label})
        layers = {"labelled": ["triggers", "temporal"], "pairs": {"temporal": judged}}
        with reading(files[name]):
            record = parse_record(fields | layers | {"relations": relations})
        yield str(files[name]), record


def _read_document(file: Path) -> tuple[dict[str, Any], dict[str, int]]:
    """A record's fields, and the position among its events of each event instance."""
    root = ElementTree.parse(file).getroot()
    body = root.find("TEXT")
    if body is None:
        raise KeyError("TEXT")
    text, positions = body.text or "", {}
    events: list[dict[str, int]] = []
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
    created = root.find("DCT/TIMEX3")
    date = None if created is None else created.attrib["value"][:10]
    return {"id": file.stem, "date": date, "text": text, "events": events}, instances
