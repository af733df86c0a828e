"""A shard's Docs as the bytes of its files, and those files as records again."""

import codecs
import io
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Literal

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
from spacy.tokens import Doc

from ..conversion import doc_id, to_record
from ..tables import TABLES, TYPE_OF_COLUMN, Layout, Row
from ..text_files import parse_json, read_lines

OutputFormat = Literal["parquet", "csv", "jsonl"]

# What a spreadsheet would compute. An apostrophe in front makes it text, and can be taken off.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@\uff1d\uff0b\uff0d\uff20])(?![\d.]+$)|'*\s*[=@]")


def folders_of(output_format: str) -> tuple[str, ...]:
    return ("records",) if output_format == "jsonl" else TABLES


def encode_shard(
    docs: Iterable[Doc], output_format: OutputFormat, layout: Layout
) -> dict[str, bytes]:
    """The file of each folder."""
    if output_format == "jsonl":
        lines = (json.dumps(to_record(doc)) + "\n" for doc in docs)
        return {"records": "".join(lines).encode()}
    tables: dict[str, list[Row]] = {table: [] for table in TABLES}
    for doc in docs:
        for table, rows in layout.rows(doc, str(doc_id(doc))).items():
            tables[table] += rows
    files = {}
    for table, rows in tables.items():
        schema, file = _schema(layout.columns(table)), io.BytesIO()
        if output_format == "parquet":
            pyarrow.parquet.write_table(pa.Table.from_pylist(rows, schema), file)
        else:
            file.write(codecs.BOM_UTF8)  # or Excel misreads accents
            guarded = [{column: _guard(value) for column, value in row.items()} for row in rows]
            names = list(map(_guard, schema.names))
            pyarrow.csv.write_csv(pa.Table.from_pylist(guarded, schema).rename_columns(names), file)
        files[table] = file.getvalue()
    return files


def decode_shard(paths: dict[str, Path]) -> Iterator[dict[str, Any]]:
    """The records in a shard's files."""
    if "records" in paths:
        yield from (parse_json(line) for _, line in read_lines(paths["records"]))
        return
    tables = {table: _read_rows(path) for table, path in paths.items()}
    records: dict[str, dict[str, Any]] = {}
    for row in tables["documents"]:
        fields = {"id": row.pop("doc_id"), "date": row.pop("date"), "text": row.pop("text") or ""}
        records[fields["id"]] = fields | {"columns": row, "events": [], "relations": []}
    arguments, positions = defaultdict(list), {}
    for row in tables["arguments"]:
        arguments[row["event_id"]].append({k: row[k] for k in ("role", "start", "end", "score")})
    for row in tables["events"]:
        events = records[row["doc_id"]]["events"]
        positions[row["event_id"]] = len(events)
        fields = {k: row[k] for k in ("type", "start", "end", "score", "factuality", "date")}
        events.append(fields | {"arguments": arguments[row["event_id"]]})
    for row in tables["relations"]:
        fields = {k: row[k] for k in ("kind", "label", "score", "directed")}
        ends = {end: positions[row[end]] for end in ("source", "target")}
        records[row["doc_id"]]["relations"].append(fields | ends)
    yield from records.values()


def _schema(columns: list[str]) -> pa.Schema:
    return pa.schema([(column, TYPE_OF_COLUMN.get(column, "string")) for column in columns])


def _read_rows(path: Path) -> list[Row]:
    if path.suffix == ".parquet":
        return pyarrow.parquet.ParquetFile(path).read().to_pylist()
    whole = pyarrow.csv.ReadOptions(block_size=path.stat().st_size + 1)
    parsing = pyarrow.csv.ParseOptions(newlines_in_values=True)
    names = pyarrow.csv.read_csv(path, whole, parsing).column_names
    typed = pyarrow.csv.ConvertOptions(
        column_types=_schema(names),
        null_values=[""],
        strings_can_be_null=True,
        quoted_strings_can_be_null=False,
    )
    rows = pyarrow.csv.read_csv(path, whole, parsing, typed).to_pylist()
    return [{_unguard(column): _unguard(value) for column, value in row.items()} for row in rows]


def _guard(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def _unguard(value: Any) -> Any:
    return value.removeprefix("'") if isinstance(value, str) and _FORMULA.match(value) else value
