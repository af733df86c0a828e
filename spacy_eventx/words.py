"""A Doc as the models see it: its words, which are the tokens that are not white space."""

from itertools import pairwise

import numpy as np
from spacy.attrs import IDX, IS_SPACE, LENGTH, SENT_START
from spacy.tokens import Doc, Span

from .events import Anchor
from .sentences import find_sentence_starts


class Words:
    """Maps between positions of words, characters and sentences."""

    def __init__(self, doc: Doc) -> None:
        self.doc = doc
        table = doc.to_array([IS_SPACE, IDX, LENGTH, SENT_START]).astype(np.int64).reshape(-1, 4)
        is_space, offsets, lengths, starts_sentence = table.T
        self.tokens = np.flatnonzero(is_space == 0)
        self.starts = offsets[self.tokens]
        self.ends = self.starts + lengths[self.tokens]
        own_sentences = doc.has_annotation("SENT_START")
        breaks = offsets[starts_sentence == 1] if own_sentences else find_sentence_starts(doc)
        self._bounds = np.unique([0, *np.searchsorted(self.starts, breaks), len(self.tokens)])
        self.sentences = [range(start, stop) for start, stop in pairwise(self._bounds.tolist())]

    def __len__(self) -> int:
        return len(self.tokens)

    def locate(self, anchor: Anchor) -> range:
        """The words that overlap a place in the text."""
        first = self.ends.searchsorted(anchor.start, side="right")
        return range(int(first), int(self.starts.searchsorted(anchor.end)))

    def sentence_index(self, word: int) -> int:
        return int(self._bounds.searchsorted(word, side="right")) - 1

    def text(self, word: int) -> str:
        return self.doc[int(self.tokens[word])].text

    def span(self, start: int, stop: int) -> Span:
        return self.doc[int(self.tokens[start]) : int(self.tokens[stop - 1]) + 1]
