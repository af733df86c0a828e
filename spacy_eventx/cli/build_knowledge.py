from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from ..errors import DataError
from ..knowledge import sources
from ..knowledge.table import KnowledgeTable
from .messages import plain_messages


def build_knowledge(
    output: Annotated[Path, typer.Argument(help="The table to write.", metavar="OUT.json.gz")],
    assertions: Annotated[Path | None, typer.Option(help="ConceptNet's assertions file.")] = None,
    database: Annotated[Path | None, typer.Option(help="A conceptnet-lite database.")] = None,
    wordnet: Annotated[Path | None, typer.Option(help="WordNet's dict folder.")] = None,
) -> None:
    """Build a knowledge table for the causal scorer, from files that you have."""
    with plain_messages():
        if not output.name.endswith(".json.gz"):
            raise DataError(f"{output}: the output's name must end in .json.gz")
        readers = (sources.read_assertions, sources.read_conceptnet_lite, sources.read_wordnet)
        paths = (assertions, database, wordnet)
        edges = [read(path) for read, path in zip(readers, paths, strict=True) if path]
        if not edges:
            raise DataError("name a source: --assertions, --database or --wordnet")
        lemmas = sources.read_irregular_verbs(wordnet) if wordnet else KnowledgeTable.read().lemmas
        table = KnowledgeTable.build(chain(*edges), lemmas)
        if not table.statements:
            raise DataError("the sources have no English edges in the relations that are used")
        table.write(output)
    count = sum(map(len, table.statements.values()))
    typer.echo(f"Wrote {output}: {count:,} statements about {len(table.statements):,} lemmas")
