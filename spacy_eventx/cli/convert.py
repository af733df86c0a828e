from collections import Counter
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import spacy
import typer

from ..corpora import READERS
from ..errors import DataError
from ..gold_files import to_docs, write_docs
from .messages import plain_messages

Format = StrEnum("Format", {name: name for name in READERS})  # type: ignore[misc]


def convert(
    source: Annotated[Path, typer.Argument(help="The annotated file or folder.", metavar="INPUT")],
    output: Annotated[Path, typer.Argument(help="The .spacy file to write.", metavar="OUT.spacy")],
    source_format: Annotated[Format, typer.Option("--from", help="The input's format.")] = Format[
        "records"
    ],
    lang: Annotated[str, typer.Option(help="The language, for its tokenizer.")] = "en",
) -> None:
    """Check annotated data and turn it into training data."""
    with plain_messages():
        if output.suffix != ".spacy":
            raise DataError(f"{output}: the output's name must end in .spacy")
        try:
            nlp = spacy.blank(lang)
        except ImportError:
            raise DataError(f"--lang {lang}: spaCy cannot load this language") from None
        placed = list(READERS[source_format](source))
        if not placed:
            raise DataError(f"{source}: holds no records")
        write_docs(to_docs(nlp, placed), output)
    counts = Counter(documents=len(placed))
    for _, record in placed:
        arguments = sum(len(event.arguments) for event in record.events)
        counts.update(events=len(record.events), arguments=arguments, links=len(record.relations))
    typer.echo(f"Wrote {output}: " + ", ".join(f"{n:,} {what}" for what, n in counts.items()))
