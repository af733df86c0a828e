"""Topic words: a text's highest TF-IDF words, after stop-word removal and stemming."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cache, lru_cache
from math import log
from typing import Literal, NamedTuple

import snowballstemmer

from ..words import Words

TopicScope = Literal["sentence", "document"]
# The key of the IDF of stems that the training data lacks.
UNSEEN = ""


class TopicWords(NamedTuple):
    count: int  # type: ignore[assignment]
    scope: TopicScope

    def fit(self, texts: Iterable[Words]) -> dict[str, float]:
        """IDF = log(N / (df + 1)), over the sentences or the documents."""
        frequencies: Counter[str] = Counter()
        total = 0
        for words in texts if self.count else ():
            for part in words.sentences if self.scope == "sentence" else [range(len(words))]:
                frequencies.update(set(_stems(words, part).values()))
                total += 1
        frequencies[UNSEEN] = 0
        return {stem: log(max(total, 1) / (df + 1)) for stem, df in sorted(frequencies.items())}

    def finder(self, idf: Mapping[str, float]) -> Callable[[Words, range], list[int]]:
        """Gives the positions of a context's topic words, best first. It remembers its answers."""

        @cache
        def rank(words: Words, part: range) -> list[int]:
            stems = _stems(words, part)
            counts = Counter(stems.values())
            first = {stem: word for word, stem in reversed(stems.items())}
            # Every count shares TF's denominator.
            best = sorted(counts, key=lambda stem: -counts[stem] * idf.get(stem, idf[UNSEEN]))
            return [first[stem] for stem in best[: self.count]]

        def find(words: Words, context: range) -> list[int]:
            part = context if self.scope == "sentence" else range(len(words))
            return rank(words, part) if self.count else []

        return find


def _stems(words: Words, part: range) -> dict[int, str]:
    tokens = ((word, words.doc[words.tokens[word]]) for word in part)
    return {
        word: stem_of(token.lower_) if token.lang_ == "en" else token.lower_
        for word, token in tokens
        if token.is_alpha and not token.is_stop
    }


@lru_cache(maxsize=50_000)
def stem_of(word: str) -> str:
    # A stemmer keeps state, so threads cannot share one.
    return snowballstemmer.stemmer("english").stemWord(word)
