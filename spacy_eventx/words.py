"""A Doc as the models see it: its words, which are the tokens that are not white space."""

from bisect import bisect_left, bisect_right
from functools import cached_property
from itertools import pairwise

import numpy as np
from spacy.attrs import IDX, IS_SPACE, LENGTH, ORTH, SENT_START
from spacy.tokens import Doc, Span

from .events import Anchor
from .sentences import find_sentence_starts


class Words:
    """Maps between positions of words, characters and sentences."""

    def __init__(self, doc: Doc) -> None:
        self.doc = doc
        table = doc.to_array([IS_SPACE, IDX, LENGTH, SENT_START]).view(np.int64).reshape(-1, 4)
        is_space, offsets, lengths, starts_sentence = table.T
        is_word = is_space == 0
        self.tokens: list[int] = is_word.nonzero()[0].tolist()
        self.starts: list[int] = offsets[is_word].tolist()
        self.ends: list[int] = (offsets + lengths)[is_word].tolist()
        if doc.has_annotation("SENT_START"):
            breaks = offsets[starts_sentence == 1].tolist()
        else:
            breaks = find_sentence_starts(doc)
        self._bounds = sorted({0, *(bisect_left(self.starts, at) for at in breaks), len(self)})
        self.sentences = [range(start, stop) for start, stop in pairwise(self._bounds)]

    def __len__(self) -> int:
        return len(self.tokens)

    @cached_property
    def texts(self) -> list[str]:
        orths, strings = self.doc.to_array(ORTH).tolist(), self.doc.vocab.strings
        return [strings[orths[token]] for token in self.tokens]

    @property
    def sentence_starts(self) -> list[int]:
        """As character offsets."""
        return [self.starts[sentence.start] for sentence in self.sentences]

    def locate(self, anchor: Anchor) -> range:
        """The words that overlap a place in the text."""
        return range(bisect_right(self.ends, anchor.start), bisect_left(self.starts, anchor.end))

    def sentence_index(self, word: int) -> int:
        return bisect_right(self._bounds, word) - 1

    def span(self, start: int, stop: int) -> Span:
        return self.doc[self.tokens[start] : self.tokens[stop - 1] + 1]
