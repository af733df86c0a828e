"""Words to wordpieces, and wordpieces to the windows that the transformer reads."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, chain
from math import ceil
from typing import NamedTuple, Self

from tokenizers import Tokenizer

from ..words import Words

_MAX_WORD_CHARACTERS = 64
_MAX_WORD_PIECES = 12
_MAX_CACHED_WORDS = 100_000
_PLAIN_PUNCTUATION = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")
_BLANK = "\u2581"
_TREEBANK_QUOTES = ("``", "''")


class Passage(NamedTuple):
    """One input to a transformer."""

    pieces: list[int]
    reads: list[int]  # the positions in `pieces` whose vectors are wanted

    @classmethod
    def of_words(
        cls, words: Sequence[list[int]], prefix: Sequence[int] = (), suffix: Sequence[int] = ()
    ) -> Self:
        """Reads the first piece of each word."""
        firsts = accumulate(map(len, words[:-1]), initial=len(prefix))
        return cls([*prefix, *chain.from_iterable(words), *suffix], list(firsts))


class WordpieceSplitter:
    """Splits each word by itself, so that every word has a piece and line breaks change nothing.

    SentencePiece puts a blank piece before each Chinese character and many rare words. With
    `drops_blanks` it goes, so that the word's first piece, whose vector is read, is its own.
    """

    def __init__(self, tokenizer: Tokenizer, unknown_id: int, drops_blanks: bool) -> None:
        self._tokenizer = Tokenizer.from_str(tokenizer.to_str())
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a text is text
        self._unknown_id = unknown_id
        self._blank_id = tokenizer.token_to_id(_BLANK) if drops_blanks else None
        self._cache: dict[str, list[int]] = {}
        sample = self._tokenizer.encode("a")
        text = [index for index, special in enumerate(sample.special_tokens_mask) if not special]
        self._prefix, self._suffix = sample.ids[: text[0]], sample.ids[text[-1] + 1 :]

    def windows(self, words: Words, size: int) -> list[Passage]:
        """Windows of at most `size` pieces that hold each word once, in order."""
        pieces = self.split(words, range(len(words)))
        room = size - len(self._prefix) - len(self._suffix)
        return [
            Passage.of_words(pieces[run.start : run.stop], self._prefix, self._suffix)
            for run in pack(words.sentences, [len(word) for word in pieces], room)
        ]

    def split(self, words: Words, part: range) -> list[list[int]]:
        """The pieces of each word of a part. The lists are shared, and must not be changed."""
        texts, starts, ends = words.texts, words.starts, words.ends
        return [
            self.split_word(texts[word], word > part.start and ends[word - 1] == starts[word])
            for word in part
        ]

    def split_word(self, word: str, joined: bool = False) -> list[int]:
        word = '"' if word in _TREEBANK_QUOTES else word[:_MAX_WORD_CHARACTERS]
        # Byte-level tokenizers, such as RoBERTa's, make the space part of the word.
        return self.split_text(word if joined else f" {word}")[:_MAX_WORD_PIECES]

    def split_text(self, text: str) -> list[int]:
        pieces = self._cache.get(text)
        if pieces is None:
            plain = text.translate(_PLAIN_PUNCTUATION)
            pieces = self._tokenizer.encode(plain, add_special_tokens=False).ids
            if pieces[:1] == [self._blank_id] and pieces[1:]:
                del pieces[0]
            pieces = pieces or [self._unknown_id]
            if len(self._cache) < _MAX_CACHED_WORDS:
                self._cache[text] = pieces
        return pieces


def pack(sentences: Sequence[range], sizes: Sequence[int], room: int) -> list[range]:
    """Join whole sentences into runs of words that fit the room."""
    runs: list[range] = []
    used = room
    for sentence in sentences:
        for part in divide(sentence, sizes, room):
            size = sum(sizes[part.start : part.stop])
            if used + size <= room:
                runs[-1], used = range(runs[-1].start, part.stop), used + size
            else:
                runs.append(part)
                used = size
    return runs


def divide(sentence: range, sizes: Sequence[int], room: int) -> Iterator[range]:
    """Cut a sentence that does not fit into even parts, so that no word is left without context."""
    total = sum(sizes[sentence.start : sentence.stop])
    share = total / ceil(total / room)
    start, used = sentence.start, 0
    for word in sentence:
        if used and (used >= share or used + sizes[word] > room):
            yield range(start, word)
            start, used = word, 0
        used += sizes[word]
    yield range(start, sentence.stop)
