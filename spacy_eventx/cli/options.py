"""The options that several commands have."""

import codecs
import json
from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import Annotated, Any, Literal

import typer

from ..batch.articles import Reading
from ..batch.selection import Selection
from ..days import DateOrder, written_day
from ..few_shot.definitions import read_definitions
from ..loading import DEFAULT_MODEL, PipelineChoice
from .messages import plain_messages

GpuOption = Annotated[int, typer.Option(help="The number of a GPU, or -1 for the CPU.")]


def _input(text: str, **settings: Any) -> Any:
    return typer.Option(help=text, rich_help_panel="Input", **settings)


def _filter(text: str, *names: str, **settings: Any) -> Any:
    return typer.Option(*names, help=text, rich_help_panel="Filters", **settings)


def _pipeline(
    model: Annotated[
        str, typer.Option(help="A pipeline's package name or folder.")
    ] = DEFAULT_MODEL,
    types: Annotated[
        list[str] | None, typer.Option(help="Types to add: a YAML or JSON file, or finance.")
    ] = None,
    gpu: GpuOption = -1,
) -> PipelineChoice:
    with plain_messages():
        added = {k: v.model_dump() for own in types or () for k, v in read_definitions(own).items()}
    return PipelineChoice(model, gpu, json.dumps(added) if added else "")


def _reading(
    text_column: Annotated[str, _input("The column with the texts.")] = "text",
    id_column: Annotated[str | None, _input("The column of ids.", show_default="id")] = None,
    date_column: Annotated[str | None, _input("The column of dates.", show_default="date")] = None,
    keep: Annotated[list[str] | None, _input("Columns to carry along: source,url.")] = None,
    date: Annotated[str | None, _input("The day of publication, where a row has none.")] = None,
    date_order: Annotated[DateOrder | None, _input("How to read 03/04/2024.")] = None,
    encoding: Annotated[str, _input("Such as cp1252 or utf-16.")] = "utf-8",
    input_format: Annotated[
        Literal["text", "jsonl", "csv", "parquet"] | None,
        _input("For standard input, or where a file's name does not tell."),
    ] = None,
) -> Reading:
    try:
        day = None if date is None else written_day(date, date_order)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--date") from None
    try:
        "".encode(encoding)
    except LookupError as error:
        raise typer.BadParameter(str(error), param_hint="--encoding") from None
    columns = text_column, id_column, date_column, _names(keep)
    return Reading(*columns, day, date_order, codecs.lookup(encoding).name, input_format)


def _selection(
    min_score: Annotated[
        float, _filter("Leave out less sure events, arguments and links.", min=0, max=1)
    ] = 0.0,
    only_types: Annotated[list[str] | None, _filter("Types to keep: Attack,Arrest.")] = None,
    only_actual: Annotated[bool, _filter("Keep only what happened.", "--only-actual")] = False,
    merge_mentions: Annotated[
        bool, _filter("Give each event once, however often it is mentioned.", "--merge-mentions")
    ] = False,
) -> Selection:
    return Selection(min_score, _names(only_types), only_actual, merge_mentions)


def _names(values: list[str] | None) -> tuple[str, ...]:
    names = (name.strip() for value in values or () for name in value.split(","))
    return tuple(dict.fromkeys(filter(None, names)))


_GROUPS: dict[type, Callable[..., Any]] = {
    PipelineChoice: _pipeline,
    Reading: _reading,
    Selection: _selection,
}


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer the options that make up each parameter that has one of the groups' types."""
    own = signature(command).parameters
    groups = {name: _GROUPS[p.annotation] for name, p in own.items() if p.annotation in _GROUPS}
    parameters = [parameter for name, parameter in own.items() if name not in groups]
    parameters += [p for make in groups.values() for p in signature(make).parameters.values()]

    @wraps(command)
    def run(**values: Any) -> None:
        made = {
            name: make(**{option: values.pop(option) for option in signature(make).parameters})
            for name, make in groups.items()
        }
        command(**values, **made)

    run.__signature__ = signature(command).replace(parameters=parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
