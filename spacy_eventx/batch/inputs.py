"""The documents that a user points at: texts, JSON lines, tables, folders and standard input."""

import csv
import gzip
import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from ..errors import DataError, DataWarning
from ..text_files import MAX_LINE, STANDARD_INPUT, lines_of, open_text, parse_json
from .articles import Article, Fault, Reading, missing_column, plain_name

Rows = Iterator[Article | Fault]

MANIFEST = "eventx.json"
FORMAT_OF_SUFFIX = {
    **dict.fromkeys((".txt", ".text", ".md"), "text"),
    **dict.fromkeys((".jsonl", ".ndjson"), "jsonl"),
    **dict.fromkeys((".csv", ".tsv"), "csv"),
    ".parquet": "parquet",
}
# Read as prose, these would give nonsense or lose their rows.
_NOT_PROSE = (
    ".json",
    ".zip",
    ".tar",
    ".tgz",
    ".bz2",
    ".xz",
    ".zst",
    ".pdf",
    ".docx",
    ".xlsx",
    ".xls",
)
_SEPARATORS = ",\t;|"
_LINES_ABOVE_HEADER = 20


def find_inputs(paths: Iterable[Path], reading: Reading) -> list[Path]:
    """The files to read, each once, with folders expanded in the order of their names."""
    files: list[Path] = []
    for path in paths:
        if path != STANDARD_INPUT and path.is_dir():
            files += _files_below(path)
        elif _suffix(path) in _NOT_PROSE and not reading.input_format:
            raise DataError(
                f"{path}: cannot read {_suffix(path)} files; "
                "give plain text, JSON lines, CSV, TSV or Parquet"
            )
        elif path != STANDARD_INPUT and not path.exists():
            raise DataError(f"{path}: no such file or folder")
        else:
            files.append(path)
    return list(dict.fromkeys(files))


def read_inputs(
    files: Iterable[Path], reading: Reading, copies: dict[Path, Path] | None = None
) -> Rows:
    """A bad file or row comes as a fault. `copies` are read in place of pipes."""
    for path in files:
        reader = _READERS[reading.input_format or FORMAT_OF_SUFFIX.get(_suffix(path), "text")]
        name = os.fsencode(path).decode(errors="backslashreplace")
        source = (copies or {}).get(path, path)
        try:
            yield from reader(source, name, reading)
        except DataError as error:
            yield Fault(name, str(error).removeprefix(f"{source}: ").removeprefix(f"{name}: "))
        except OSError as error:
            yield Fault(name, error.strerror or str(error))


def _read_prose(path: Path, name: str, reading: Reading) -> Rows:
    with open_text(path, reading.encoding) as file:
        text = file.read(MAX_LINE + 1)
    if len(text) > MAX_LINE:
        raise DataError(f"has over {MAX_LINE:,} characters")
    if text.count("\0") > len(text) / 4:
        raise DataError("is binary or UTF-16; save it as UTF-8, or name its --encoding")
    yield Article(name, name, reading.date, text, dict.fromkeys(reading.keep))


def _read_json_lines(path: Path, name: str, reading: Reading) -> Rows:
    unseen = {plain_name(column): column for column in reading.required[1:]}
    with open_text(path, reading.encoding, "surrogateescape") as file:
        for number, line in enumerate(lines_of(file, name), start=1):
            place = f"{name}, line {number}"
            # Files that were joined end to end keep their byte order marks.
            if not (line := line.lstrip("\ufeff").strip()):
                continue
            try:
                if not isinstance(row := parse_json(line), dict):
                    raise DataError(
                        f'a line must be a JSON object with a "{reading.text_column}" field'
                    )
            except DataError as error:
                yield Fault(place, str(error))
                continue
            for column in row if unseen else ():
                unseen.pop(plain_name(column), None)
            yield reading.article(place, row)
    if unseen:
        raise DataError(f'no line has a "{min(unseen.values())}" field')


def _read_table(path: Path, name: str, reading: Reading) -> Rows:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    with open_text(path, reading.encoding, "surrogateescape") as file:
        lines = lines_of(file, name)
        top = list(islice(lines, _LINES_ABOVE_HEADER))
        above, separator, header = _find_header(top, reading, _suffix(Path(name)) == ".tsv")
        below = chain(top[above + 1 :], lines)
        rows = csv.reader(
            below, delimiter=separator, strict=True, skipinitialspace=separator != "\t"
        )
        while True:
            place = f"{name}, line {above + 2 + rows.line_num}"
            try:
                cells = next(rows, None)
            except csv.Error as error:
                last = above + 1 + rows.line_num
                yield Fault(place, f"the quotes do not pair up, from here to line {last}: {error}")
                continue
            if cells is None:
                return
            if any(map(str.strip, cells[len(header) :])):
                yield Fault(
                    place, f"has more cells than the header; quote a text with {separator!r}"
                )
            elif any(map(str.strip, cells)) and [cell.strip() for cell in cells] != header:
                yield reading.article(place, dict(zip(header, cells, strict=False)))


def _find_header(lines: list[str], reading: Reading, is_tsv: bool) -> tuple[int, str, list[str]]:
    """The first line with the text column, its separator and its names. A title may be above it."""
    for number, line in enumerate(lines):
        for separator in "\t" * is_tsv + _SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            if plain_name(reading.text_column) in map(plain_name, cells):
                header = [cell.strip() for cell in cells]
                _check_columns(header, reading)
                while not header[-1]:
                    header.pop()
                return number, separator, header
    first = next((line.strip() for line in lines if line.strip()), "")
    if "\0" in first:
        raise DataError("is not UTF-8 text; save it as UTF-8, or give --encoding utf-16")
    raise DataError(
        f'has no "{reading.text_column}" column, and begins {first[:120]!r}; '
        "name the column with --text-column"
    )


def _read_parquet(path: Path, name: str, reading: Reading) -> Rows:
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as binary:
            file = ParquetFile(binary)
            _check_columns(names := file.schema_arrow.names, reading)
            columns = [column for column in names if plain_name(column) in reading.wanted]
            batches = file.iter_batches(256, columns=columns)
            for number, row in enumerate(chain.from_iterable(b.to_pylist() for b in batches), 1):
                yield reading.article(f"{name}, row {number}", row)
    except (pa.ArrowException, EOFError, UnicodeError) as error:
        raise DataError(f"not a whole Parquet file: {error}") from None


def _check_columns(names: list[str], reading: Reading) -> None:
    plain = [plain_name(name) for name in names]
    for column in reading.required:
        if plain_name(column) not in plain:
            raise DataError(missing_column(column, names))
    for column in sorted(reading.wanted):
        if plain.count(column) > 1:
            raise DataError(f'has two columns named "{column}"')


_READERS: dict[str, Callable[[Path, str, Reading], Rows]] = {
    "text": _read_prose,
    "jsonl": _read_json_lines,
    "csv": _read_table,
    "parquet": _read_parquet,
}


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _files_below(folder: Path) -> list[Path]:
    visible = []
    for parent, folders, names in os.walk(folder):
        # Our own output is not input, even where it lies among the articles.
        own = (name for name in folders if not Path(parent, name, MANIFEST).exists())
        folders[:] = [name for name in own if not name.startswith(".")]
        visible += [Path(parent, name) for name in names if not name.startswith(".")]
    files = sorted(path for path in visible if _suffix(path) in FORMAT_OF_SUFFIX)
    kinds = ", ".join(FORMAT_OF_SUFFIX)
    if not files:
        raise DataError(f"{folder}: holds no files that end in {kinds}")
    if len(files) < len(visible):
        message = f"{folder}: passed over {len(visible) - len(files)} files not ending in {kinds}."
        warnings.warn(message, DataWarning, stacklevel=2)
    return files
