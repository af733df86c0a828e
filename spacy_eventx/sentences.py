"""Sentence boundaries for Docs that have none, from punctuation and the layout of lines."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.attrs import IDX, SENT_START
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc, Token

_FULL_STOPS = frozenset(Sentencizer.default_punct_chars)
_LIST_MARKER = re.compile(r"(?:[-*+\u2013\u2022\u2023\u25aa\u25cf\u00b7]|\(?\d{1,2}[.)]|#+)\s")
_LINE = re.compile(r"[^\r\n]+")
_LINE_BREAK = re.compile(r"\r\n|[\r\n]")
# Capitalised, these words begin a sentence rather than a name.
_OPENER = re.compile(r"(?:The|An?|It|He|She|They|We|This|These|There|But|In|On|At|After)\s")
_UNFINISHED = re.compile(r"(?:,|\b(?:an?|the|of|and|or|to|in|at|by|for|with|from|that))$")


def ensure_sentences(doc: Doc) -> None:
    """Mark sentence boundaries, unless the Doc has its own."""
    if not doc.has_annotation("SENT_START"):
        set_sentence_starts(doc, find_sentence_starts(doc))


def set_sentence_starts(doc: Doc, offsets: Sequence[int]) -> None:
    """Start a sentence at the first token, and at the token at or after each offset."""
    starts = np.searchsorted(doc.to_array(IDX).astype(np.int64), [0, *offsets])
    flags: Any = np.full(len(doc), -1, dtype=np.int64)
    flags[starts[starts < len(doc)]] = 1
    # Setting `Token.is_sent_start` scans the whole Doc each time.
    doc.from_array([SENT_START], flags.astype(np.uint64))


def find_sentence_starts(doc: Doc) -> list[int]:
    """The character offsets at which the second and later sentences start."""
    text = doc.text
    return sorted({*_after_line_breaks(text), *_after_full_stops(doc, text)})


def _after_full_stops(doc: Doc, text: str) -> Iterator[int]:
    stop = ""
    for previous, token in pairwise(token for token in doc if not token.is_space):
        if _is_full_stop(previous, text):
            stop = previous.text[-1]
        elif not previous.is_punct:
            stop = ""
        spaced = text[token.idx - 1].isspace()
        if stop:
            # Closing quotes stay with their sentence, and so does the end of '"Why?" he asked'.
            begins = spaced or not (stop.isascii() or token.is_punct)
            if begins and not (previous.text != "." and token.is_lower):
                yield token.idx
                stop = ""
        elif previous.text.endswith(".") and len(previous) > 2 and _OPENER.match(text, token.idx):
            yield token.idx  # an abbreviation ended the sentence


def _is_full_stop(token: Token, text: str) -> bool:
    if not _FULL_STOPS.issuperset(token.text) or token.text.startswith(".."):
        return False
    line_start = _LINE_BREAK.split(text[max(token.idx - 8, 0) : token.idx])[-1].strip()
    return not (line_start.isdigit() and len(line_start) <= 2)  # the number of a list item


def _after_line_breaks(text: str) -> Iterator[int]:
    """The starts of lines, except those that only continue a wrapped sentence."""
    lines = [line for line in _LINE.finditer(text) if not line[0].isspace()]
    wrap_width = None
    if any(_continues(text, line, following) for line, following in pairwise(lines)):
        wrap_width = float(np.percentile([len(line[0].rstrip()) for line in lines], 90))
    for line, following in pairwise(lines):
        continues = _continues(text, line, following)
        if continues is None and wrap_width is not None:
            next_word = following[0].split(maxsplit=1)[0]
            continues = len(line[0].rstrip()) + 1 + len(next_word) > wrap_width
        if not continues:
            yield following.end() - len(following[0].lstrip())


def _continues(text: str, line: re.Match[str], following: re.Match[str]) -> bool | None:
    """Whether a sentence runs on into the following line, or None if the words cannot tell."""
    start = following[0].lstrip()
    blank_between = len(_LINE_BREAK.findall(text, line.end(), following.start())) > 1
    if blank_between or _LIST_MARKER.match(start) or _OPENER.match(start):
        return False
    if start[0].islower() or _UNFINISHED.search(line[0].rstrip()[-8:]):
        return True
    return None
