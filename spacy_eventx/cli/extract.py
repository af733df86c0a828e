import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Literal

import typer
from rich.console import Console
from spacy.language import Language
from spacy.tokens import Doc

from ..batch.annotation import annotate_rows
from ..batch.articles import Article, Fault, Reading
from ..batch.inputs import find_inputs, read_inputs
from ..batch.selection import Selection
from ..conversion import to_record
from ..errors import DataError
from ..loading import PipelineChoice
from .event_table import print_events
from .messages import plain_messages, show_error
from .meter import ProgressMeter
from .options import with_option_groups

Inputs = Annotated[
    list[Path],
    typer.Argument(
        help="Text, JSONL, CSV, TSV or Parquet files, folders, or - for standard input."
    ),
]
_PANEL = "Data set"


@with_option_groups
def extract(
    inputs: Inputs,
    pipeline: PipelineChoice,
    reading: Reading,
    selection: Selection,
    jsonl: Annotated[bool, typer.Option("--jsonl", help="Give a record per document.")] = False,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", help="A folder to write, or to go on in.", rich_help_panel=_PANEL
        ),
    ] = None,
    output_format: Annotated[
        Literal["parquet", "csv", "jsonl"] | None,
        typer.Option("--format", show_default="parquet", rich_help_panel=_PANEL),
    ] = None,
    workers: Annotated[int, typer.Option(help="Processes.", min=1, rich_help_panel=_PANEL)] = 1,
    scheduler: Annotated[
        str | None, typer.Option(help="The address of a Dask scheduler.", rich_help_panel=_PANEL)
    ] = None,
    shard_size: Annotated[
        int, typer.Option(help="The most documents in a file.", min=1, rich_help_panel=_PANEL)
    ] = 250,
) -> None:
    """Print the events of texts, or with -o write them as tables."""
    if output is None and (output_format or scheduler or workers > 1):
        raise typer.BadParameter("--format, --workers and --scheduler need a folder: -o DIR")
    if (jsonl and output_format not in (None, "jsonl")) or (scheduler and workers > 1):
        raise typer.BadParameter("give --jsonl or --format, and --workers or --scheduler")
    with plain_messages():
        files = find_inputs(inputs, reading)
        if output is None:
            console = Console()
            faults: list[Fault] = []
            for doc in reported(read_inputs(files, reading), pipeline.load(), selection, faults):
                if jsonl:
                    typer.echo(json.dumps(to_record(doc)))
                else:
                    print_events(console, to_record(doc))
            raise typer.Exit(bool(faults))

        # These import pyarrow, which is slow.
        from ..batch.executors import open_pool
        from ..batch.folder import ERRORS, DataSet
        from ..batch.run import Extraction

        chosen = output_format or ("jsonl" if jsonl else "parquet")
        extraction = Extraction(files, reading, pipeline, selection, chosen, shard_size)
        try:
            with open_pool(workers, scheduler) as pool, ProgressMeter() as meter:
                totals = extraction.write(DataSet(output), pool, meter)
        except KeyboardInterrupt:
            typer.echo("Stopped. The same command goes on from here.", err=True)
            raise typer.Exit(130) from None
        counts = f"{totals['events']:,} events from {totals['documents']:,} documents"
        typer.echo(f"Wrote {counts} to {output}", err=True)
        if totals["faults"]:
            raise DataError(f"{totals['faults']:,} bad rows were left out: see {output / ERRORS}")


def reported(
    rows: Iterable[Article | Fault],
    nlp: Language,
    selection: Selection,
    faults: list[Fault],
) -> Iterator[Doc]:
    """The Docs of the good rows. The others are shown as errors, and added to `faults`."""
    selection.check(nlp)
    for item in annotate_rows(nlp, rows, selection):
        if isinstance(item, Fault):
            faults.append(item)
            show_error(DataError(item))
        else:
            yield item
