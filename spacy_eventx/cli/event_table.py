"""A record as a table for the terminal."""

from collections import defaultdict
from functools import partial
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

_UNSURE = ("negated", "possible")


def printable(console: Console, text: object) -> str:
    """One line without control characters, in what the terminal can encode."""
    line = " ".join("".join(c if c.isprintable() else " " for c in str(text)).split())
    return line.encode(console.encoding, "backslashreplace").decode(console.encoding)


def print_events(console: Console, record: dict[str, Any]) -> None:
    shown = partial(printable, console)
    console.print(Text(shown(record["id"]), style="bold"), soft_wrap=True)
    if not record["events"]:
        console.print("No events.\n")
        return
    targets: dict[int, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for link in record["relations"]:
        targets[link["source"]][link["label"]].append(str(link["target"] + 1))
    headers = ("#", "Trigger", "Type", "Date", "Score", "Arguments", "Links")
    columns = (Column(header, overflow="fold") for header in headers)
    table = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for position, event in enumerate(record["events"]):
        cells: list[list[Any]] = [
            [position + 1],
            [
                event["text"],
                *([f"({event['factuality']})"] if event["factuality"] in _UNSURE else []),
            ],
            [event["type"]],
            [event["date"] or ""],
            [f"{event['score']:.2f}"],
            [f"{argument['role']}: {argument['text']}" for argument in event["arguments"]],
            [f"{label} {', '.join(ends)}" for label, ends in sorted(targets[position].items())],
        ]
        # Text, unlike str, is never read as markup.
        table.add_row(*(Text("\n".join(map(shown, lines))) for lines in cells))
    console.print(table)
