"""The JSON lines of OneIE and TextEE: ACE 2005, M2E2, PHEE, CASIE, SENTiVENT and GENEVA."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from ..gold_files import Placed
from ..text_files import parse_json, read_lines
from .reading import TokenizedText, reading


def read_oneie(
    path: Path, labelled: Sequence[str] = ("triggers", "types", "arguments")
) -> Iterator[Placed]:
    """A record per line. Entity mentions serve only to find the arguments."""
    for place, line in read_lines(path):
        with reading(place):
            window = parse_json(line)
            tokens = window["tokens"]
            bounds = sorted({0, *window.get("sentence_starts", ()), len(tokens)})
            text = TokenizedText(tokens[start:stop] for start, stop in pairwise(bounds))
            entities = {e["id"]: (e["start"], e["end"]) for e in window["entity_mentions"]}
            events = [
                {
                    "type": event["event_type"],
                    **text.span(event["trigger"]["start"], event["trigger"]["end"]),
                    "arguments": [
                        {"role": argument["role"], **text.span(*entities[argument["entity_id"]])}
                        for argument in event["arguments"]
                    ],
                }
                for event in window["event_mentions"]
            ]
            name = window.get("wnd_id") or window["sent_id"]
            record = text.record(id=name, events=events, labelled=list(labelled))
        yield place, record


def read_geneva(path: Path) -> Iterator[Placed]:
    """GENEVA does not mark every trigger, so it is complete only for arguments."""
    return read_oneie(path, labelled=["arguments"])
