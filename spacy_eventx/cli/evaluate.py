from pathlib import Path
from typing import Annotated

import typer
from rich import box
from rich.console import Console
from rich.table import Table

from ..loading import PipelineChoice
from ..training.evaluation import score_pipeline, write_scores
from .messages import plain_messages
from .options import with_option_groups


@with_option_groups
def evaluate(
    data: Annotated[Path, typer.Argument(help="A .spacy file, or a file of records.")],
    pipeline: PipelineChoice,
    gold_triggers: Annotated[
        bool, typer.Option("--gold-triggers", help="Start from the annotated triggers.")
    ] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Also write the scores here, as JSON.")
    ] = None,
) -> None:
    """Score a pipeline on annotated data."""
    with plain_messages():
        scores = score_pipeline(pipeline.load(), data, gold_triggers=gold_triggers)
        table = Table("Measure", "Precision", "Recall", "F1", box=box.SIMPLE_HEAD)
        for measure in (name.removesuffix("_f") for name in scores if name.endswith("_f")):
            table.add_row(measure, *(f"{100 * scores[f'{measure}_{m}']:.1f}" for m in "prf"))
        Console().print(table)
        if output:
            write_scores(scores, output)
