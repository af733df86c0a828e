"""`project.yml`, run as users run it, offline."""

import json
import os
import shutil
import subprocess
import sys

import spacy

from spacy_eventx import __version__

from .helpers import ROOT, shell_commands


def test_the_training_guide(tmp_path):
    project, site = tmp_path / "my project", tmp_path / "site"
    for folder in ("configs", "scripts", "assets/guide", "assets/examples"):
        shutil.copytree(ROOT / folder, project / folder)
    shutil.copy(ROOT / "project.yml", project)
    # Offline, and installing into a folder rather than into the environment under test.
    settings = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "empty"), "PYTHONPATH": str(site)}
    settings |= {"PIP_TARGET": str(site), "PIP_NO_DEPS": "1", "PIP_NO_INDEX": "1"}
    for program, *arguments in shell_commands(ROOT / "docs/training.md")[:5]:
        command = [sys.executable, "-m", program.replace("eventx", "spacy_eventx"), *arguments]
        output = subprocess.check_output(command, cwd=project, env=os.environ | settings, text=True)
    assert "Layoff" in output

    metadata = (site / "en_acme_events-1.0.0.dist-info/METADATA").read_text()
    assert f"Requires-Dist: en_eventx>={__version__}\n" in metadata
    assert metadata.count("Requires-Dist: en_eventx") == 1
    assert json.loads((project / "training/dev-scores.json").read_text())["argument_f"] > 0.3

    nlp = spacy.load(project / "training/model-best")
    assert nlp.get_pipe("eventx_triggers").labels == ("Layoff", "Recall")
    doc = nlp.make_doc("Kaizo recalled its vans on Monday, but it has not laid off anyone.")
    doc._.reference_date = "2024-03-06"
    # The data has neither factuality nor dates.
    assert [(event.type, event.factuality, event.date) for event in nlp(doc)._.events] == [
        ("Recall", "actual", "2024-03-04"),
        ("Layoff", "negated", None),
    ]
