"""Annotated data on disk: files of records, and the `.spacy` files made from them."""

import warnings
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin

from .conversion import from_record
from .errors import DataError, DataWarning
from .records import EVENT_LAYERS, Record, parse_record
from .storage import SPAN_GROUP
from .text_files import blame, parse_json, read_lines

# A record, and where it came from.
Placed = tuple[str, Record]


def read_records(path: Path) -> list[Placed]:
    """Check a file of records."""
    placed = []
    unknown_fields: dict[str, str] = {}
    for place, line in read_lines(path):
        with blame(place):
            record = parse_record(parse_json(line))
        placed.append((place, record))
        for name in sorted(record.unknown_fields()):
            unknown_fields.setdefault(name, place)
    if not placed:
        raise DataError(f"{path}: holds no records")
    for name, place in unknown_fields.items():
        warnings.warn(f"{place}: the field {name!r} is not used.", DataWarning, stacklevel=2)
    return with_default_layers(placed)


def with_default_layers(placed: list[Placed]) -> list[Placed]:
    """Records without `labelled` get the layers that occur in any of them."""
    layers = {layer for _, record in placed for layer in record.layers()}
    for place, record in placed:
        if unknown := record.unknown_layers(layers):
            raise DataError(
                f"{place}: labelled names the unknown layer {min(unknown)!r}; "
                f"the layers are {', '.join(EVENT_LAYERS)} and the kinds of relation"
            )
        if record.labelled is None:
            record.labelled = dict.fromkeys(sorted(layers), True)
    return placed


def to_docs(nlp: Language, placed: Iterable[Placed]) -> Iterator[Doc]:
    for place, record in placed:
        with blame(place):
            doc = from_record(nlp, record)
        yield doc


def write_docs(docs: Iterable[Doc], path: Path) -> None:
    """Write a `.spacy` file, but only once every Doc has been made."""
    packed = DocBin(attrs=["ORTH", "SENT_START"], store_user_data=True, docs=docs)
    path.parent.mkdir(parents=True, exist_ok=True)
    packed.to_disk(path)


def read_gold(nlp: Language, path: Path) -> Iterator[Doc]:
    """The Docs of a `.spacy` file, or of a file of records."""
    if path.suffix.lower() != ".spacy":
        yield from to_docs(nlp, read_records(path))
        return
    try:
        packed = DocBin(store_user_data=True).from_bytes(path.read_bytes())
    except (ValueError, zlib.error):
        raise DataError(f"{path}: not a whole .spacy file; make it with eventx convert") from None
    for number, doc in enumerate(packed.get_docs(nlp.vocab), start=1):
        if doc.spans.get(SPAN_GROUP) and not (doc.user_data and doc._.events):
            raise DataError(
                f"{path}, document {number}: it was saved without its user data, which says "
                "what is labelled. "
                "Use eventx convert, or DocBin(store_user_data=True)."
            )
        yield doc
