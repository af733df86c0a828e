"""Lay out the archives of `spacy project assets` as the readers expect the corpora."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from spacy_eventx import DataError
from spacy_eventx.cli.messages import plain_messages
from spacy_eventx.corpora.uds import JOIN_TABLE

from .join_uds import join_uds

# Each corpus's folder, its archive, and the path in the archive to that folder or a file in it.
SOURCES = {
    "propbank-ewt/propbank-release": ("propbank-release.tar.gz", "*"),
    "propbank-ewt/propbank-frames": ("propbank-frames.tar.gz", "*"),
    "propbank-ewt/UD_English-EWT": ("ewt.tar.gz", "*"),
    "eventstoryline": ("eventstoryline.tar.gz", "*"),
    "ecbplus/ECB+_LREC2014": ("eventstoryline.tar.gz", "*/ECB+_LREC2014"),
    "tempeval3": ("tempeval3.tar.gz", "*/data/TempEval3"),
    "matres": ("matres.tar.gz", "*"),
    "meci": ("meci.tar.gz", "*"),
    "qanom": ("qanom.zip", "**/annot.train.csv"),
}
BY_HAND = (
    "maven/train.jsonl",
    "maven/valid.jsonl",
    "maven/causal-undirected.json",
    "timebank-dense/TimebankDense.T3.txt",
    "uds",
)


def main(corpora: Path) -> None:
    with plain_messages():
        for folder, (archive, inside) in SOURCES.items():
            if not (corpora / folder).exists():
                _unpack(corpora / "downloads" / archive, inside, corpora / folder)
        if missing := [str(corpora / name) for name in BY_HAND if not (corpora / name).exists()]:
            raise DataError(f"Missing: {', '.join(missing)}. docs/corpora.md says how to get them.")
        if not (corpora / "uds" / JOIN_TABLE).exists():
            join_uds(corpora)


def _unpack(archive: Path, inside: str, destination: Path) -> None:
    if not archive.exists():
        raise DataError(
            f"Found neither {destination} nor {archive}. Run `spacy project assets`, "
            "or name the folder that has the corpora with --vars.corpora."
        )
    with TemporaryDirectory(dir=archive.parent) as scratch:
        safely = {} if archive.suffix == ".zip" else {"filter": "data"}
        shutil.unpack_archive(archive, scratch, **safely)  # type: ignore[arg-type]
        found = next(Path(scratch).glob(inside), None)
        if found is None:
            raise DataError(f"{archive}: has no {inside}")
        destination.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(found if found.is_dir() else found.parent, destination)


if __name__ == "__main__":
    typer.run(main)
