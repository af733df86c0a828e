"""The record format: one annotated text as plain data, checked without a tokenizer."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from .days import written_day
from .errors import DataError
from .events import KIND_OF_LABEL, relation_kind
from .storage import check_version

FORMAT_VERSION = 1
EVENT_LAYERS = ("triggers", "types", "arguments", "factuality")

Range = tuple[int, int]
Label = Annotated[str, Field(min_length=1)]
Score = Annotated[float, Field(ge=0, le=1)]


class _Fields(BaseModel):
    # Unknown fields are kept, so that the reader can name them.
    model_config = ConfigDict(extra="allow")

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, data: Any) -> Any:
        if isinstance(data, dict):
            return {name: value for name, value in data.items() if value is not None}
        return data


class SpanRecord(_Fields):
    start: int
    end: int
    text: str | None = None
    score: Score = 1.0


class ArgumentRecord(SpanRecord):
    role: Label


class EventRecord(SpanRecord):
    type: str = ""
    factuality: Literal["actual", "negated", "possible"] | None = None
    date: str | None = None
    arguments: list[ArgumentRecord] = []


class RelationRecord(_Fields):
    source: int
    target: int
    label: Label
    kind: str = ""
    score: Score = 1.0
    directed: bool = True

    @model_validator(mode="after")
    def _fill_kind(self) -> Self:
        self.kind = relation_kind(self.label, self.kind)
        return self


class Record(_Fields):
    version: int = FORMAT_VERSION
    id: str | int | None = None
    date: str | None = None
    text: str
    columns: dict[str, str | None] = {}
    events: list[EventRecord] = []
    relations: list[RelationRecord] = []
    sentences: list[Range] | None = None
    labelled: dict[str, Literal[True] | list[Range]] | None = None
    pairs: dict[str, list[Range]] = {}

    @field_validator("version")
    @classmethod
    def _check_version(cls, version: int) -> int:
        check_version(version, FORMAT_VERSION, "this record")
        return version

    @field_validator("date")
    @classmethod
    def _normalize_date(cls, date: str | None) -> str | None:
        return written_day(date) if date else None

    @field_validator("labelled", mode="before")
    @classmethod
    def _expand_layer_names(cls, labelled: Any) -> Any:
        if isinstance(labelled, list) and all(isinstance(layer, str) for layer in labelled):
            return dict.fromkeys(labelled, True)
        return labelled

    @model_validator(mode="after")
    def _check_offsets(self) -> Self:
        for place, span in self.spans():
            self._check_range(place, span.start, span.end)
            found = self.text[span.start : span.end]
            if not found.strip():
                raise ValueError(f"{place}: offsets {span.start}-{span.end} cover only white space")
            if span.text not in (None, found):
                raise ValueError(
                    f"{place}: offsets {span.start}-{span.end} cover {found!r}, not {span.text!r}"
                )
        for index, (start, end) in enumerate(self.sentences or ()):
            self._check_range(f"sentences[{index}]", start, end)
        for layer, ranges in (self.labelled or {}).items():
            for start, end in () if ranges is True else ranges:
                self._check_range(f"labelled.{layer}", start, end)
        return self

    @model_validator(mode="after")
    def _check_links(self) -> Self:
        for index, link in enumerate(self.relations):
            self._check_pair(f"relations[{index}]", link.source, link.target)
        for kind, pairs in self.pairs.items():
            for index, pair in enumerate(pairs):
                self._check_pair(f"pairs.{kind}[{index}]", *pair)
        return self

    def _check_range(self, place: str, start: int, end: int) -> None:
        if start < 0 or end > len(self.text):
            raise ValueError(
                f"{place}: offsets {start}-{end} are outside the text, "
                f"which has {len(self.text)} characters"
            )
        if start >= end:
            raise ValueError(f"{place}: the start, {start}, is not before the end, {end}")

    def _check_pair(self, place: str, source: int, target: int) -> None:
        for index in (source, target):
            if not 0 <= index < len(self.events):
                raise ValueError(
                    f"{place}: links to event {index}, which is missing; "
                    f"the record has {len(self.events)}, counted from 0"
                )
        if source == target:
            raise ValueError(f"{place}: links event {source} to itself")

    def spans(self) -> Iterator[tuple[str, SpanRecord]]:
        """Every trigger and argument, with its place in the record."""
        for index, event in enumerate(self.events):
            yield f"events[{index}]", event
            for position, argument in enumerate(event.arguments):
                yield f"events[{index}].arguments[{position}]", argument

    def layers(self) -> set[str]:
        """The layers that occur in this record."""
        occurs = {
            "triggers": bool(self.events),
            "types": any(event.type for event in self.events),
            "arguments": any(event.arguments for event in self.events),
            "factuality": any(event.factuality for event in self.events),
        }
        kinds = {link.kind for link in self.relations} | set(self.pairs)
        return {layer for layer in EVENT_LAYERS if occurs[layer]} | kinds

    def unknown_layers(self, kinds: set[str]) -> set[str]:
        """The names in `labelled` that are neither built in nor among these relation kinds."""
        return set(self.labelled or ()) - {*EVENT_LAYERS, *KIND_OF_LABEL.values(), *kinds}

    def unknown_fields(self) -> set[str]:
        parts = [self, *self.relations, *(span for _, span in self.spans())]
        return {name for part in parts for name in part.model_extra or ()}


def parse_record(data: Any) -> Record:
    """Check plain data against the format, and name the first fault."""
    if not isinstance(data, dict | Record):
        raise DataError(f"a record is a JSON object, but this is a {type(data).__name__}")
    try:
        return Record.model_validate(data)
    except ValidationError as error:
        raise DataError(describe_fault(error)) from None


def describe_fault(error: ValidationError) -> str:
    fault = error.errors()[0]
    place = "".join(f"[{p}]" if isinstance(p, int) else f".{p}" for p in fault["loc"])
    cause = fault["msg"].removeprefix("Value error, ")
    return f"{place[1:]}: {cause}" if place else cause
