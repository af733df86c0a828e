"""MAVEN's typed triggers, and MAVEN-ERE's causal links in the form that PPAT published."""

import json
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from ..gold_files import Placed
from ..text_files import parse_json, read_lines, read_text
from .reading import TokenizedText, reading


def read_maven(path: Path) -> Iterator[Placed]:
    """MAVEN marks only the events of its own types, so it labels `types` but not `triggers`."""
    for place, line in read_lines(path):
        with reading(place):
            document = parse_json(line)
            text = TokenizedText(sentence["tokens"] for sentence in document["content"])
            events = [
                {
                    "type": event["type"],
                    **text.span(*mention["offset"], sentence=mention["sent_id"]),
                }
                for event in document["events"]
                for mention in event["mention"]
            ]
            record = text.record(id=document["id"], events=events, labelled=["types"])
        yield place, record


def read_maven_causal(path: Path) -> Iterator[Placed]:
    """One JSON array of documents. The order within a pair does not tell its direction."""
    content = read_text(path)
    with reading(path):
        documents = json.loads(content)
    for number, document in enumerate(documents, start=1):
        place = f"{path}, document {number}"
        with reading(place):
            numbered = zip(document["sentence"], document["tokens"], strict=True)
            sentences = groupby(numbered, key=lambda item: item[0])
            text = TokenizedText([token for _, token in group] for _, group in sentences)
            triggers = sorted({tuple(tokens) for tokens in document["events"]})
            pairs = {
                tuple(sorted(triggers.index(tuple(end)) for end in pair))
                for pair in document["causal"]
            }
            record = text.record(
                id=document["id"],
                events=[text.span(tokens[0], tokens[-1] + 1) for tokens in triggers],
                relations=[
                    {"source": first, "target": second, "label": "CAUSES", "directed": False}
                    for first, second in sorted(pairs)
                ],
                labelled=["causal"],
            )
        yield place, record
