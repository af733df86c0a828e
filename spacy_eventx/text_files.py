"""Reading text and JSON lines from files and standard input."""

import gzip
import io
import json
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, TextIO

from .errors import DataError

STANDARD_INPUT = Path("-")
MAX_LINE = 20_000_000  # characters


@contextmanager
def open_text(path: Path, encoding: str = "utf-8", errors: str = "strict") -> Iterator[TextIO]:
    """Open a file, a `.gz` file, or standard input for `-`. Line ends stay as they are."""
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    codec = "utf-8-sig" if encoding == "utf-8" else encoding
    with nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else opener(path, "rb") as binary:
        file = io.TextIOWrapper(binary, encoding=codec, errors=errors, newline="")
        try:
            yield file
        except UnicodeError:
            raise DataError(f"{path}: not {encoding.upper()} text; save it as UTF-8") from None
        except (gzip.BadGzipFile, zlib.error, EOFError):
            raise DataError(f"{path}: not a whole gzip file") from None
        finally:
            file.detach()


def read_text(path: Path) -> str:
    with open_text(path) as file:
        return file.read()


@contextmanager
def blame(place: str) -> Iterator[None]:
    """Put the place before the cause of any `DataError`."""
    try:
        yield
    except DataError as error:
        raise DataError(f"{place}: {error}") from None


def lines_of(file: TextIO, name: object) -> Iterator[str]:
    while line := file.readline(MAX_LINE + 1):
        if len(line) > MAX_LINE:
            raise DataError(f"{name}: has a line of over {MAX_LINE:,} characters")
        yield line


def read_lines(path: Path) -> Iterator[tuple[str, str]]:
    """Each line that is not blank, with its place."""
    with open_text(path) as file:
        for number, line in enumerate(lines_of(file, path), start=1):
            if line.strip():
                yield f"{path}, line {number}", line.rstrip("\r\n")


def parse_json(line: str) -> Any:
    try:
        return json.loads(line)
    except json.JSONDecodeError as error:
        raise DataError(
            f"not valid JSON ({error.msg}: column {error.colno}); "
            "each line must be one whole JSON object"
        ) from None
    except ValueError:
        raise DataError("a number in the JSON is too long") from None
    except RecursionError:
        raise DataError("the JSON is nested too deeply") from None
