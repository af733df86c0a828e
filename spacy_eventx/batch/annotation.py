"""Running a pipeline over rows, so that a bad one spoils no other."""

from collections.abc import Iterable, Iterator

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import DataError
from .articles import Article, Fault
from .selection import Selection

_BATCH_CHARACTERS = 100_000
_BATCH_ROWS = 256


def annotate_rows(
    nlp: Language, rows: Iterable[Article | Fault], selection: Selection
) -> Iterator[Doc | Fault]:
    """A Doc or a fault for each row, in order."""
    for batch in in_batches(rows, _BATCH_ROWS, _BATCH_CHARACTERS):
        made = [_to_doc(nlp, row) for row in batch]
        docs = nlp.pipe((doc for doc in made if isinstance(doc, Doc)), batch_size=_BATCH_ROWS)
        for item in made:
            yield selection.apply(next(docs)) if isinstance(item, Doc) else item


def in_batches(
    rows: Iterable[Article | Fault], max_rows: int, max_characters: int
) -> Iterator[list[Article | Fault]]:
    batch, size = [], 0
    for row in rows:
        batch.append(row)
        size += len(row.text) if isinstance(row, Article) else 0
        if len(batch) >= max_rows or size >= max_characters:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _to_doc(nlp: Language, row: Article | Fault) -> Doc | Fault:
    try:
        return row.to_doc(nlp) if isinstance(row, Article) else row
    except DataError as error:
        return Fault(row.place, str(error))
