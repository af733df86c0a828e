"""What the readers share."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

from conllu.exceptions import ParseException

from ..errors import DataError
from ..records import Record, parse_record
from ..text_files import blame, open_text


class TokenizedText:
    """Sentences of tokens as one text, with a space after each token but the last."""

    def __init__(self, sentences: Iterable[Sequence[str]]) -> None:
        sentences = list(sentences)
        self.tokens = [token for sentence in sentences for token in sentence]
        self.first_tokens = list(accumulate(map(len, sentences), initial=0))
        self._starts = list(accumulate((len(token) + 1 for token in self.tokens), initial=0))

    def bounds(self, start: int, stop: int, sentence: int | None = None) -> tuple[int, int]:
        """The characters of some tokens, counted in the whole text or in one sentence."""
        first, limit = 0, len(self.tokens)
        if sentence is not None:
            first, limit = self.first_tokens[sentence], self.first_tokens[sentence + 1]
        if not 0 <= start < stop <= limit - first:
            raise DataError(f"tokens {start}-{stop} are not among the {limit - first} there are")
        return self._starts[first + start], self._starts[first + stop] - 1

    def span(self, start: int, stop: int, *, sentence: int | None = None) -> dict[str, Any]:
        return dict(zip(("start", "end"), self.bounds(start, stop, sentence), strict=True))

    def sentence_bounds(self, sentence: int) -> tuple[int, int]:
        return self.bounds(self.first_tokens[sentence], self.first_tokens[sentence + 1])

    def record(self, **fields: Any) -> Record:
        sentences = [self.sentence_bounds(index) for index in range(len(self.first_tokens) - 1)]
        return parse_record({"text": " ".join(self.tokens), "sentences": sentences, **fields})


@contextmanager
def reading(place: str | Path) -> Iterator[None]:
    """Report data that is not in the reader's format, with its place."""
    with blame(str(place)):
        try:
            yield
        except DataError:
            raise
        except KeyError as error:
            raise DataError(f"{error} is missing") from None
        except (ParseError, ParseException, csv.Error, ValueError, IndexError, TypeError) as error:
            raise DataError(f"not in the expected format: {error}") from None


def find_files(path: Path, pattern: str) -> list[Path]:
    """The file itself, or the files below a folder."""
    files = [path] if path.is_file() else sorted(path.rglob(pattern))
    if not files:
        raise DataError(f"{path}: found no {pattern} files there")
    return files


def read_table(path: Path) -> Iterator[tuple[str, list[str]]]:
    """The trimmed cells of each row that is not empty, with its place."""
    with open_text(path) as file, reading(path):
        lines = list(file)
        first = next((line for line in lines if line.strip()), "")
        rows = csv.reader(lines, delimiter=max("\t,;", key=first.count), skipinitialspace=True)
        numbered = [(rows.line_num, [cell.strip() for cell in row]) for row in rows]
    for number, cells in numbered:
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield f"{path}, line {number}", cells
