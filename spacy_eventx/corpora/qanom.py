"""QANom's verdicts on whether a noun is an event. Its question-answer pairs are not read."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from ..gold_files import Placed
from ..text_files import open_text
from .reading import TokenizedText, reading


def read_qanom(path: Path) -> Iterator[Placed]:
    """Only the candidate nouns were judged, so only they are labelled."""
    verdicts: dict[tuple[str, str], dict[int, bool]] = defaultdict(dict)
    places: dict[tuple[str, str], str] = {}
    with open_text(path) as file:
        rows = csv.DictReader(file)
        for row in rows:
            place = f"{path}, line {rows.line_num}"
            with reading(place):
                sentence = row["qasrl_id"], row["sentence"]
                is_event = bool(["false", "true"].index(row["is_verbal"].lower()))
                verdicts[sentence][int(row["target_idx"])] = is_event
                places.setdefault(sentence, place)
    for sentence, nouns in verdicts.items():
        with reading(places[sentence]):
            text = TokenizedText([sentence[1].split(" ")])
            record = text.record(
                id=sentence[0],
                events=[text.span(noun, noun + 1) for noun in sorted(nouns) if nouns[noun]],
                labelled={"triggers": [text.bounds(noun, noun + 1) for noun in sorted(nouns)]},
            )
        yield places[sentence], record
