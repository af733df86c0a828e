"""The documents that a user points at: text files, JSON lines, folders and standard input."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from .conversion import from_record
from .errors import DataError, DataWarning
from .text_files import STANDARD_INPUT, blame, parse_json, read_lines, read_text

_JSON_LINES = (".jsonl", ".ndjson")
_IN_FOLDERS = (".txt", ".text", ".md", *_JSON_LINES)
# Read as prose, these would give nonsense or lose their rows.
_NOT_PROSE = (".csv", ".tsv", ".json", ".parquet", ".gz", ".zip", ".pdf", ".docx", ".xlsx")


def find_inputs(paths: Iterable[Path]) -> list[Path]:
    """The files to read, with folders expanded in the order of their names."""
    files = []
    for path in paths:
        if path != STANDARD_INPUT and path.is_dir():
            files += _files_below(path)
        elif path.suffix.lower() in _NOT_PROSE:
            raise DataError(f"{path}: cannot read {path.suffix} files; give plain text or .jsonl")
        elif path != STANDARD_INPUT and not path.exists():
            raise DataError(f"{path}: no such file or folder")
        else:
            files.append(path)
    return files


def read_inputs(
    nlp: Language, files: Iterable[Path], date: str | None, on_fault: Callable[[Exception], None]
) -> Iterator[Doc]:
    """Tokenized Docs with their id and date. A bad file or line is reported, and passed over."""
    for path in files:
        try:
            if path.suffix.lower() not in _JSON_LINES:
                record = {"id": str(path), "date": date, "text": read_text(path)}
                with blame(str(path)):
                    doc = from_record(nlp, record)
                yield doc
                continue
            for place, line in read_lines(path):
                try:
                    with blame(place):
                        doc = from_record(nlp, _row_record(parse_json(line), place, date))
                except DataError as fault:
                    on_fault(fault)
                else:
                    yield doc
        except (DataError, OSError) as fault:
            on_fault(fault)


def _row_record(row: object, place: str, date: str | None) -> dict[str, object]:
    if not isinstance(row, dict):
        raise DataError('a line must be a JSON object with a "text" field')
    fields = {name.strip().lower(): value for name, value in row.items()} | row
    if "text" not in fields:
        raise DataError(f'there is no "text" field, only {", ".join(map(repr, row)) or "none"}')
    name = place if fields.get("id") in (None, "") else fields["id"]
    return {"id": name, "date": fields.get("date") or date, "text": fields["text"]}


def _files_below(folder: Path) -> list[Path]:
    visible = sorted(
        path
        for path in folder.rglob("*")
        if path.is_file() and not any(p.startswith(".") for p in path.relative_to(folder).parts)
    )
    files = [path for path in visible if path.suffix.lower() in _IN_FOLDERS]
    kinds = ", ".join(_IN_FOLDERS)
    if not files:
        raise DataError(f"{folder}: holds no files that end in {kinds}")
    if len(files) < len(visible):
        message = f"{folder}: passed over {len(visible) - len(files)} files not ending in {kinds}."
        warnings.warn(message, DataWarning, stacklevel=2)
    return files
