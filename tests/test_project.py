"""`project.yml`, run as users run it, offline."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import spacy

from .helpers import ROOT


def test_train_then_package(tmp_path):
    project = tmp_path / "my project"
    for folder in ("configs", "scripts", "assets/sample"):
        shutil.copytree(ROOT / folder, project / folder)
    shutil.copy(ROOT / "project.yml", project)
    (project / "assets/sample/dev.jsonl").rename(project / "my dev.jsonl")
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "empty")}

    def run(*args):
        subprocess.run([sys.executable, *args], cwd=project, env=offline, check=True)

    project_run = "-m", "spacy", "project", "run"
    run(*project_run, "train", ".", "--vars.steps", "2", "--vars.dev", "my dev.jsonl")
    nlp = spacy.load(project / "training/model-best")
    assert "Layoff" in nlp.get_pipe("eventx_triggers").labels
    assert "Attack" not in nlp.get_pipe("eventx_triggers").labels
    # Two steps teach little, so this comes from the warm start.
    assert json.loads((project / "training/dev-scores.json").read_text())["argument_f"] > 0.3

    run(*project_run, "package", ".", "--vars.name", "acme_news")
    with zipfile.ZipFile(project / "packages/en_acme_news-1.0.0-py3-none-any.whl") as wheel:
        wheel.extractall(project)
    metadata = (project / "en_acme_news-1.0.0.dist-info/METADATA").read_text()
    assert "Requires-Dist: en_eventx>=0.1.0\n" in metadata
    assert metadata.count("Requires-Dist: en_eventx") == 1
    run("-c", "import spacy; assert spacy.load('en_acme_news')('Police arrested him.')._.events")
