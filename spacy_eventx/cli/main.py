import typer

from .build_knowledge import build_knowledge
from .check import check
from .convert import convert
from .evaluate import evaluate
from .export import export
from .extract import extract
from .search_prompts import search_prompts
from .view import view

app = typer.Typer(
    help="Events, arguments, causes and order from text.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (extract, view, export, convert, check, evaluate, build_knowledge):
    app.command()(command)
app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(
    search_prompts
)
