import json
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from ..conversion import to_record
from ..days import written_day
from ..inputs import find_inputs, read_inputs
from .event_table import print_events
from .messages import plain_messages, show_error
from .pipelines import DEFAULT_MODEL, GpuOption, ModelOption, load_pipeline


def _check_date(date: str | None) -> str | None:
    try:
        return None if date is None else written_day(date)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None


def extract(
    inputs: Annotated[
        list[Path], typer.Argument(help="Text or JSONL files, folders, or - for standard input.")
    ],
    jsonl: Annotated[bool, typer.Option("--jsonl", help="Print a record per document.")] = False,
    date: Annotated[
        str | None, typer.Option(help="The day of publication: 2024-03-06.", callback=_check_date)
    ] = None,
    model: ModelOption = DEFAULT_MODEL,
    gpu: GpuOption = -1,
) -> None:
    """Print the events of texts, as a table or as JSON lines."""
    faults = []

    def report(fault: Exception) -> None:
        faults.append(fault)
        show_error(fault)

    with plain_messages():
        files = find_inputs(inputs)
        nlp = load_pipeline(model, gpu)
        console = Console()
        for doc in nlp.pipe(read_inputs(nlp, files, date, report)):
            if jsonl:
                typer.echo(json.dumps(to_record(doc)))
            else:
                print_events(console, to_record(doc))
    if faults:
        raise typer.Exit(1)
