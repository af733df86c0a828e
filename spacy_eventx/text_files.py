"""Reading text and JSON lines from files and standard input."""

import io
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from .errors import DataError

STANDARD_INPUT = Path("-")


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """Open a UTF-8 file, or standard input for `-`. Line ends stay as they are, for offsets."""
    try:
        binary = io.BytesIO(sys.stdin.buffer.read()) if path == STANDARD_INPUT else path.open("rb")
        with io.TextIOWrapper(binary, encoding="utf-8-sig", newline="") as file:
            yield file
    except UnicodeDecodeError:
        raise DataError(f"{path}: not UTF-8 text; save it as UTF-8") from None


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


def read_lines(path: Path) -> Iterator[tuple[str, str]]:
    """Each line that is not blank, with its place."""
    with open_text(path) as file:
        for number, line in enumerate(file, start=1):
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
    except RecursionError:
        raise DataError("the JSON is nested too deeply") from None
