"""The manual's Python examples run, and print what the manual says."""

import json
import re
import shutil

import pytest

from spacy_eventx import from_record

from .helpers import ROOT, run, shell_commands

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize(
    "page", [p for p in PAGES if "```python" in p.read_text("utf-8")], ids=lambda page: page.name
)
def test_examples(page, capsys, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "assets/guide", tmp_path / "assets/guide")
    monkeypatch.chdir(tmp_path)
    if page.name == "extracting.md":
        for command in shell_commands(page):
            assert run(*command[1:]).exit_code == 0
    blocks = r"```python\n(.*?)```\s+```text\n(.*?)```"
    examples = re.findall(blocks, page.read_text("utf-8"), re.DOTALL)
    assert len(examples) == page.read_text("utf-8").count("```python")
    names = {}
    for code, output in examples:
        exec(code, names)
        assert capsys.readouterr().out == output


def test_the_record_examples_are_valid(blank):
    blocks = re.findall(
        r"```json\n(.*?)```", (ROOT / "docs/formats.md").read_text("utf-8"), re.DOTALL
    )
    assert [len(from_record(blank, json.loads(block))._.events) for block in blocks] == [2, 2]
