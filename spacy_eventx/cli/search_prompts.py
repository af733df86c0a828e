from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text
from spacy.cli._util import parse_config_overrides

from ..knowledge.prompt_ideas import API_KEY_VARIABLE, endpoint_model, local_model
from ..loading import use_gpu
from ..training import prompt_search
from .messages import plain_messages
from .options import GpuOption

DEFAULT_LANGUAGE_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def search_prompts(
    context: typer.Context,
    config: Annotated[
        Path, typer.Argument(help="Such as configs/papers/temporal.cfg.", exists=True)
    ],
    train: Annotated[Path, typer.Option(help="The training data.", exists=True)],
    dev: Annotated[Path, typer.Option(help="The data that picks the best.", exists=True)],
    output: Annotated[Path, typer.Option("--output", "-o", help="A folder for the search.")],
    ask: Annotated[
        list[str] | None,
        typer.Option(
            help="A language model to ask for words. Repeat it for several.",
            show_default=DEFAULT_LANGUAGE_MODEL,
        ),
    ] = None,
    endpoint: Annotated[
        str | None,
        typer.Option(help=f"Ask through this OpenAI-compatible URL, with ${API_KEY_VARIABLE}."),
    ] = None,
    modifiers: Annotated[int, typer.Option(help="Modifier words from each model.", min=1)] = 3,
    gpu: GpuOption = -1,
) -> None:
    """Pick the template and verbalizer of a relation scorer. Other options override the config."""
    if endpoint and not ask:
        raise typer.BadParameter("--endpoint needs --ask, with the name of one of its models.")
    with plain_messages():
        use_gpu(gpu)
        overrides = parse_config_overrides(context.args)
        overrides |= {"paths.train": str(train), "paths.dev": str(dev)}
        connect = partial(endpoint_model, endpoint=endpoint) if endpoint else None
        models = {
            name: partial(connect or partial(local_model, gpu=gpu), name)
            for name in ask or [DEFAULT_LANGUAGE_MODEL]
        }
        trials = prompt_search.search_prompts(
            config, overrides, output, models, modifiers=modifiers, gpu=gpu
        )
    table = Table("F1", "Template", "Verbalizer", "From", box=box.SIMPLE_HEAD)
    for trial in trials:
        cells = (trial[column] for column in ("template", "verbalizer", "source"))
        table.add_row(f"{100 * trial['f']:.1f}", *map(Text, cells))
    Console().print(table)
    typer.echo(f"Wrote {output / prompt_search.BEST_CONFIG}")
