from pathlib import Path
from typing import Annotated, Literal

import typer

from ..annotation_tools.brat import write_brat
from ..annotation_tools.label_studio import write_label_studio
from ..batch.articles import Fault, Reading
from ..batch.inputs import find_inputs, read_inputs
from ..batch.selection import Selection
from ..errors import DataError
from ..loading import PipelineChoice, schema_of
from .extract import Inputs, reported
from .messages import plain_messages
from .options import with_option_groups


@with_option_groups
def export(
    inputs: Inputs,
    tool: Annotated[Literal["brat", "label-studio"], typer.Option("--to", help="The tool.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A new or empty folder.")],
    pipeline: PipelineChoice,
    reading: Reading,
    selection: Selection,
) -> None:
    """Write predictions for people to correct in an annotation tool."""
    faults: list[Fault] = []
    with plain_messages():
        # What is there may have been corrected by now.
        if output.exists() and any(output.iterdir()):
            raise DataError(f"{output}: is not empty")
        rows = read_inputs(find_inputs(inputs, reading), reading)
        nlp = pipeline.load()
        write = write_brat if tool == "brat" else write_label_studio
        docs = reported(rows, nlp, selection, faults)
        write(docs, output, schema_of(nlp, "types"), schema_of(nlp, "roles"))
    typer.echo(f"Wrote {output}", err=True)
    raise typer.Exit(bool(faults))
