import warnings
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated

import spacy
import typer
from spacy.tokens import Doc

from ..batch.articles import Fault, Reading
from ..batch.inputs import MANIFEST, find_inputs, read_inputs
from ..batch.selection import Selection
from ..conversion import from_record
from ..errors import DataError, DataWarning
from ..loading import PipelineChoice
from ..tables import write_graphml
from ..view.page import render
from .extract import reported
from .messages import plain_messages
from .options import with_option_groups

_PAGES, _GRAPH = (".html", ".htm"), ".graphml"


@with_option_groups
def view(
    inputs: Annotated[
        list[Path], typer.Argument(help="What extract reads, or folders that it has written.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="An .html or .graphml file.")],
    pipeline: PipelineChoice,
    reading: Reading,
    selection: Selection,
    limit: Annotated[int, typer.Option(help="The most documents to show.", min=1)] = 1000,
) -> None:
    """Write one page with the texts, their events, a timeline and a cause graph."""
    faults: list[Fault] = []

    def annotated() -> Iterator[Doc]:
        data_sets = [path for path in inputs if (path / MANIFEST).is_file()]
        files = find_inputs((path for path in inputs if path not in data_sets), reading)
        for path in data_sets:
            yield from map(selection.apply, _stored_docs(path))
        if files:
            yield from reported(read_inputs(files, reading), pipeline.load(), selection, faults)

    with plain_messages():
        if output.suffix.lower() not in (*_PAGES, _GRAPH):
            raise DataError(f"{output}: the output's name must end in .html or .graphml")
        if output.resolve() in map(Path.resolve, inputs):
            raise DataError(f"{output}: is also an input")
        docs = list(islice(annotated(), limit + 1))
        if not docs:
            raise DataError("there are no documents to show")
        if docs[limit:]:
            message = f"only the first {limit:,} documents are shown; --limit sets how many."
            warnings.warn(message, DataWarning, stacklevel=1)
        output.parent.mkdir(parents=True, exist_ok=True)
        if output.suffix.lower() == _GRAPH:
            write_graphml(docs[:limit], output)
        else:
            output.write_text(render(docs[:limit]), encoding="utf-8")
    typer.echo(f"Wrote {output}", err=True)
    raise typer.Exit(bool(faults))


def _stored_docs(path: Path) -> Iterator[Doc]:
    from ..batch.folder import DataSet  # imports pyarrow, which is slow

    data_set = DataSet(path)
    nlp = spacy.blank(data_set.manifest["lang"])
    for record in data_set.records():
        yield from_record(nlp, record)
