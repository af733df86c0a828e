import typer

from .convert import convert
from .evaluate import evaluate
from .extract import extract

app = typer.Typer(
    help="Events, arguments, causes and order from text.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (extract, convert, evaluate):
    app.command()(command)
