from pathlib import Path
from typing import Annotated

import typer
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..training import inspection
from .convert import Format, FormatOption, LangOption, blank_pipeline, read_annotated
from .event_table import printable
from .messages import plain_messages


def check(
    data: Annotated[Path, typer.Argument(help="Annotated data, or a .spacy file.")],
    dev: Annotated[Path | None, typer.Argument(help="Development data to compare.")] = None,
    source_format: FormatOption = Format["records"],
    lang: LangOption = "en",
) -> None:
    """Count the labels of annotated data, and list what would spoil training."""
    with plain_messages():
        nlp, console = blank_pipeline(lang), Console()
        sets = [read_annotated(nlp, path, source_format) for path in filter(None, (data, dev))]
        counts = list(map(inspection.count_labels, sets))
        table = Table("What", "Label", *("Count", "Dev")[: len(sets)], "", box=box.SIMPLE_HEAD)
        table.add_row("documents", "", *(f"{len(own):,}" for own in sets))
        for layer, first in counts[0].items():
            for label, _ in (first + counts[-1][layer]).most_common():
                note = "rare" if first[label] else "only in dev"
                cells = [layer, label, *(f"{own[layer][label]:,}" for own in counts)]
                cells.append(note if first[label] < inspection.RARE else "")
                table.add_row(*(Text(printable(console, cell)) for cell in cells))
        console.print(table)
        faults = [fault for own in sets for fault in inspection.misaligned_spans(nlp, own)]
        shared = list(inspection.shared_texts(*sets)) if dev else []
        for line in faults + shared:
            typer.echo(printable(console, line))
        also = f", {len(shared):,} texts in both sets" if dev else ""
        typer.echo(f"{len(faults):,} misaligned spans{also}.")
    raise typer.Exit(bool(faults or shared))
