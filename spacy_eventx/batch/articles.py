"""One row of a user's input, as a text with its id, date and other columns."""

import datetime
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from ..conversion import from_record
from ..days import AmbiguousDay, DateOrder, spreadsheet_day
from ..errors import DataError

# Bytes that could not be decoded are read as these, so that they spoil only their own row.
_SURROGATE = re.compile("[\ud800-\udfff]")


class Article(NamedTuple):
    place: str
    id: str | int
    date: str | None
    text: str
    columns: dict[str, str | None]

    def to_doc(self, nlp: Language) -> Doc:
        fields = {"id": self.id, "date": self.date, "text": self.text, "columns": self.columns}
        return from_record(nlp, fields)


class Fault(NamedTuple):
    place: str
    cause: str

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"


@dataclass(frozen=True)
class Reading:
    """How to read the input. A column that is not named may be absent."""

    text_column: str = "text"
    id_column: str | None = None
    date_column: str | None = None
    keep: tuple[str, ...] = ()
    date: str | None = None
    date_order: DateOrder | None = None
    encoding: str = "utf-8"
    input_format: str | None = None

    @property
    def required(self) -> list[str]:
        return [*filter(None, (self.text_column, self.id_column, self.date_column)), *self.keep]

    @property
    def wanted(self) -> set[str]:
        return {plain_name(name) for name in (*self.required, "id", "date")}

    def article(self, place: str, row: Mapping[str, Any]) -> Article | Fault:
        fields = {plain_name(name): value for name, value in row.items()} | dict(row)

        def cell(name: str) -> Any:
            value = fields.get(name, fields.get(plain_name(name)))
            return None if value != value else value  # NaN is how pandas leaves a cell empty

        try:
            if plain_name(self.text_column) not in fields:
                raise DataError(missing_column(self.text_column, row))
            if not isinstance(text := cell(self.text_column), str):
                raise DataError("the text is empty" if text is None else "the text is not a string")
            name = cell(self.id_column or "id")
            name = name if type(name) is int else (_as_text(name) or "").strip() or place
            columns = {column: _as_text(cell(column)) for column in self.keep}
            if any(_SURROGATE.search(str(value)) for value in (text, name, *columns.values())):
                raise DataError(
                    f"not valid Unicode in {self.encoding.upper()}; "
                    "save the file as UTF-8, or name its --encoding"
                )
            return Article(place, name, self._day(cell(self.date_column or "date")), text, columns)
        except DataError as error:
            return Fault(place, str(error))

    def _day(self, value: Any) -> str | None:
        if not (written := (_as_text(value) or "").strip()):
            return self.date
        try:
            return spreadsheet_day(written, self.date_order)
        except AmbiguousDay as error:
            raise DataError(f"date: {error}, or give --date-order dmy or mdy") from None
        except ValueError as error:
            raise DataError(f"date: {error}") from None


def plain_name(column: str) -> str:
    return column.strip().lower()


def missing_column(name: str, present: Any) -> str:
    return f'there is no "{name}" field, only {", ".join(map(repr, present))[:200] or "none"}'


def _as_text(value: Any) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, list | dict | bool):
        return json.dumps(value, ensure_ascii=False, default=str)
    return value.isoformat() if isinstance(value, datetime.date) else str(value)
