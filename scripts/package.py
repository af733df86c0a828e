"""Make a wheel of a trained pipeline, offline."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import typer
from spacy.cli.package import package
from spacy.util import load_meta

from spacy_eventx import __version__

_BUILD_WHEEL = "import sys, setuptools.build_meta as backend; backend.build_wheel(sys.argv[1])"


def main(trained: Path, output: Path, name: str, version: str) -> None:
    if name.lower() in ("eventx", "en_eventx"):
        raise typer.BadParameter("Your pipeline needs en_eventx, so it cannot take that name.")
    meta = load_meta(trained / "meta.json")
    # spaCy would pin this minor version, but later releases open older pipelines.
    meta["requirements"] = [f"en_eventx>={__version__}"]
    with TemporaryDirectory() as scratch:
        folder, meta_path = Path(scratch), Path(scratch) / "meta.json"
        meta_path.write_text(json.dumps(meta), encoding="utf-8")
        package(trained, folder, meta_path, name=name, version=version, create_sdist=False)
        [project] = folder.glob("*/setup.py")
        command = [sys.executable, "-c", _BUILD_WHEEL, str(folder / "dist")]
        subprocess.run(command, cwd=project.parent, check=True, stdout=subprocess.DEVNULL)
        [wheel] = (folder / "dist").iterdir()
        output.mkdir(parents=True, exist_ok=True)
        print(f"Wrote {shutil.move(wheel, output / wheel.name)}")


if __name__ == "__main__":
    typer.run(main)
