"""QANom's verdicts on whether a noun is an event. Its question-answer pairs are not read."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from ..gold_files import Placed
from .reading import TokenizedText, read_table, reading

_VERDICTS = {"true": True, "false": False}


def read_qanom(path: Path) -> Iterator[Placed]:
    """Only the candidate nouns were judged, so only they are labelled."""
    verdicts: dict[tuple[str, str], dict[int, bool]] = defaultdict(dict)
    places: dict[tuple[str, str], str] = {}
    rows = list(read_table(path))
    for place, cells in rows[1:]:
        with reading(place):
            row = dict(zip(map(str.lower, rows[0][1]), cells, strict=False))
            sentence = row["qasrl_id"], row["sentence"]
            verdicts[sentence][int(row["target_idx"])] = _VERDICTS[row["is_verbal"].lower()]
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
