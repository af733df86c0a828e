import json
from pathlib import Path
from typing import Annotated

import typer
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..loading import PipelineChoice
from ..scoring import score_textee
from ..training.evaluation import annotate, list_errors, score_annotated, write_scores
from .event_table import printable
from .messages import plain_messages
from .options import with_option_groups


@with_option_groups
def evaluate(
    data: Annotated[Path, typer.Argument(help="A .spacy file, or a file of records.")],
    pipeline: PipelineChoice,
    gold_triggers: Annotated[
        bool, typer.Option("--gold-triggers", help="Start from the annotated triggers.")
    ] = False,
    per_label: Annotated[bool, typer.Option("--per-label", help="Show each label too.")] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Also write the scores here, as JSON.")
    ] = None,
    errors: Annotated[
        Path | None, typer.Option(help="Write each missed or wrong item here, as JSON lines.")
    ] = None,
) -> None:
    """Score a pipeline on annotated data."""
    with plain_messages():
        nlp, console = pipeline.load(), Console()
        examples, given = annotate(nlp, data, gold_triggers=gold_triggers)
        scores = score_annotated(nlp, data, examples, given)
        textee = score_textee(examples).items()
        scores |= {k: v for k, v in textee if v is not None and not (given and k[0] == "T")}
        table = Table("Measure", "Precision", "Recall", "F1", box=box.SIMPLE_HEAD)
        for measure in (name.removesuffix("_f") for name in scores if name.endswith("_f")):
            table.add_row(measure, *(f"{100 * scores[f'{measure}_{m}']:.1f}" for m in "prf"))
            for label, own in scores.get(f"{measure}_per_type", {}).items():
                if per_label and label:
                    name = Text(f"  {printable(console, label)}")
                    table.add_row(name, *(f"{100 * own[m]:.1f}" for m in "prf"))
        console.print(table)
        if output:
            write_scores(scores, output)
        if errors:
            errors.parent.mkdir(parents=True, exist_ok=True)
            lines = (json.dumps(error) + "\n" for error in list_errors(examples, given))
            errors.write_text("".join(lines), encoding="utf-8")
