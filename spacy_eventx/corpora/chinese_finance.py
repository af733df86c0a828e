"""FewFC and DuEE-Fin, whose offsets and strings go by characters."""

import re
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import DataWarning
from ..gold_files import Placed
from ..records import parse_record
from ..text_files import parse_json, read_lines
from .reading import reading

_LAYERS = ["triggers", "types", "arguments"]
# DuEE-Fin's "stage" takes a value from a list rather than a span of the text.
_STAGE_ROLE = "\u73af\u8282"


def read_fewfc(path: Path) -> Iterator[Placed]:
    """CasEE's layout. Each line counts as one sentence, as its arguments may be anywhere in it."""
    for place, line in read_lines(path):
        with reading(place):
            row = parse_json(line)
            text = row["content"]
            events = [
                {
                    "type": event["type"],
                    **_trimmed(text, *event["trigger"]["span"]),
                    "arguments": [
                        {"role": role, **_trimmed(text, *argument["span"])}
                        for role, arguments in event["args"].items()
                        for argument in arguments
                    ],
                }
                for event in row["events"]
            ]
            fields = {"id": row["id"], "text": text, "events": events, "labelled": _LAYERS}
            record = parse_record(fields | {"sentences": [(0, len(text))]})
        yield place, record


def read_duee_fin(path: Path) -> Iterator[Placed]:
    """The title and the text, on two lines.

    The corpus has no offsets, so each event takes the occurrence of its trigger that is closest
    to its arguments, and each argument the occurrence closest to that.
    """
    left_out: Counter[str] = Counter()
    for place, line in read_lines(path):
        with reading(place):
            row = parse_json(line)
            text = f"{row['title']}\n{row['text']}" if row.get("title") else row["text"]
            located = [_locate(text, event, left_out) for event in row.get("event_list", ())]
            events = [event for event in located if event]
            # Without one of its events, a text no longer shows what is not a trigger.
            labelled = _LAYERS if all(located) else ["arguments"]
            fields = {"id": row["id"], "text": text, "events": events, "labelled": labelled}
            record = parse_record(fields)
        yield place, record
    for what, count in left_out.items():
        message = f"{path}: left out {count} {what} that are not spans of the text."
        warnings.warn(message, DataWarning, stacklevel=2)


def _trimmed(text: str, start: int, end: int) -> dict[str, int]:
    words = text[start:end]
    leading, trailing = len(words) - len(words.lstrip()), len(words) - len(words.rstrip())
    return {"start": start + leading, "end": end - trailing}


def _locate(text: str, event: dict[str, Any], left_out: Counter[str]) -> dict[str, Any] | None:
    triggers = _occurrences(text, event["trigger"])
    if not triggers:
        left_out["triggers"] += 1
        return None
    options = []
    for argument in event["arguments"]:
        spans = _occurrences(text, argument["argument"])
        if spans and argument["role"] != _STAGE_ROLE:
            options.append([span | {"role": argument["role"]} for span in spans])
        else:
            left_out["arguments"] += 1

    def gap(one: dict[str, Any], other: dict[str, Any]) -> int:
        return abs(one["start"] - other["start"])

    trigger = min(triggers, key=lambda t: sum(min(gap(t, s) for s in spans) for spans in options))
    arguments = [min(spans, key=lambda span: gap(trigger, span)) for spans in options]
    return trigger | {"type": event["event_type"], "arguments": arguments}


def _occurrences(text: str, words: str) -> list[dict[str, Any]]:
    matches = re.finditer(re.escape(words.strip()), text) if words.strip() else ()
    return [{"start": match.start(), "end": match.end()} for match in matches]
