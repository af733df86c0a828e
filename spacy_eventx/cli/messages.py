"""How the commands report faults."""

import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import typer

from ..errors import DataError, DataWarning


@contextmanager
def plain_messages() -> Iterator[None]:
    """Show warnings and bad input as one line on standard error, without a traceback."""
    with warnings.catch_warnings():
        warnings.simplefilter("always", DataWarning)
        warnings.showwarning = _show_warning
        try:
            yield
        except BrokenPipeError:
            # The reader, such as `head`, has had enough. Python would fail again on flushing.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise typer.Exit(1) from None
        except (DataError, OSError) as error:
            show_error(error)
            raise typer.Exit(1) from None


def show_error(error: Exception) -> None:
    names_file = (
        isinstance(error, OSError) and error.filename and f"{error.filename}: {error.strerror}"
    )
    typer.echo(f"Error: {names_file or error}", err=True)


def _show_warning(message: Warning | str, *args: Any, **kwargs: Any) -> None:
    typer.echo(f"Warning: {message}", err=True)
