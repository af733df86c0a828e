"""Reads the model-written sentences of `assets/arguments`. The assets' README has the notation."""

import re
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

import yaml

from spacy_eventx.records import Record, parse_record
from spacy_eventx.text_files import read_lines, read_text

FOLDER = Path(__file__).parent.parent / "assets/arguments"
_CHOICE = re.compile(r"\(([^()]*)\)")
_RULE = re.compile(r"<(\w+)>")
_MARK = re.compile(r"\[(\*|\w+) ([^]]+)]")


def generate(count: int, random: Random) -> Iterator[Record]:
    grammar = yaml.safe_load(read_text(FOLDER / "grammar.yaml"))

    def expand(name: str) -> str:
        rule = grammar[name]
        text = rule if isinstance(rule, str) else random.choice(rule)
        while _CHOICE.search(text):
            text = _CHOICE.sub(lambda choice: random.choice(choice[1].split("|")), text)
        return _RULE.sub(lambda used: expand(used[1]), text)

    return (_parse(expand("sentence")) for _ in range(count))


def read_dev() -> list[Record]:
    return [_parse(line) for _, line in read_lines(FOLDER / "dev.txt")]


def _parse(marked: str) -> Record:
    text, end, trigger = "", 0, {}
    arguments: list[dict[str, Any]] = []
    for mark in _MARK.finditer(marked):
        text += marked[end : mark.start()]
        span = {"start": len(text), "end": len(text) + len(mark[2])}
        if mark[1] == "*":
            trigger = span
        else:
            arguments.append(span | {"role": mark[1]})
        text, end = text + mark[2], mark.end()
    text += marked[end:]
    events = [trigger | {"arguments": arguments}]
    return parse_record(
        {"text": text[0].upper() + text[1:], "events": events, "labelled": ["arguments"]}
    )
