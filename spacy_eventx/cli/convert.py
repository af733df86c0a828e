from collections import Counter
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import spacy
import typer
from spacy.language import Language

from ..annotation_tools.brat import read_brat
from ..annotation_tools.label_studio import read_label_studio
from ..conversion import to_record
from ..corpora import READERS
from ..errors import DataError
from ..gold_files import Placed, read_gold, to_docs, write_docs
from ..records import parse_record
from .messages import plain_messages

_READERS = READERS | {"brat": read_brat, "label-studio": read_label_studio}
Format = StrEnum("Format", {name: name for name in _READERS})  # type: ignore[misc]
FormatOption = Annotated[Format, typer.Option("--from", help="The input's format.")]
LangOption = Annotated[str, typer.Option(help="The language, for its tokenizer.")]


def convert(
    source: Annotated[Path, typer.Argument(help="The annotated file or folder.", metavar="INPUT")],
    output: Annotated[Path, typer.Argument(help="The .spacy file to write.", metavar="OUT.spacy")],
    source_format: FormatOption = Format["records"],
    lang: LangOption = "en",
) -> None:
    """Check annotated data and turn it into training data."""
    with plain_messages():
        if output.suffix != ".spacy":
            raise DataError(f"{output}: the output's name must end in .spacy")
        nlp = blank_pipeline(lang)
        placed = read_annotated(nlp, source, source_format)
        write_docs(to_docs(nlp, placed), output)
    counts = Counter(documents=len(placed))
    for _, record in placed:
        arguments = sum(len(event.arguments) for event in record.events)
        counts.update(events=len(record.events), arguments=arguments, links=len(record.relations))
    typer.echo(f"Wrote {output}: " + ", ".join(f"{n:,} {what}" for what, n in counts.items()))


def blank_pipeline(lang: str) -> Language:
    try:
        return spacy.blank(lang)
    except ImportError:
        raise DataError(f"--lang {lang}: spaCy cannot load this language") from None


def read_annotated(nlp: Language, source: Path, source_format: Format) -> list[Placed]:
    if source.suffix.lower() == ".spacy":
        docs = enumerate(read_gold(nlp, source), start=1)
        placed = [(f"{source}, document {n}", parse_record(to_record(doc))) for n, doc in docs]
    else:
        placed = list(_READERS[source_format](source))
    if not placed:
        raise DataError(f"{source}: holds no records")
    return placed
