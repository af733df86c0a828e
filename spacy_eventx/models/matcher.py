"""Finds the runs of words that are like a type's examples.

A word is its vector in context, its vector alone and its neighbours'. What ordinary events have
in common is taken out first, so that what is left sets the examples apart. The constants were
chosen on the development sets of M2E2, CASIE and SENTiVENT, and on model-labelled business news.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from thinc.api import NumpyOps

Floats = NDArray[np.float32]
Match = tuple[float, range, str]  # a score, a run of words and a type

_ALONE_WEIGHT = _NEIGHBOURS_WEIGHT = 0.35
_NEIGHBOURS, _LEFT_WEIGHT = 3, 0.4
_ORDINARY_EVENT_WEIGHT = 10
_DIRECTIONS, _SHRINKAGE = 128, 1.5
_MAX_WORDS = 3
_NEAREST_WEIGHT, _EVENT_WEIGHT, _LENGTH_WEIGHT = 0.3, 0.15, 0.1
# The likeness that scores a half is a base, plus a share of how alike the type's examples are.
_BASE_BAR, _BAR_SHARE, _LONE_LIKENESS = 0.26, 0.4, 0.6
_STEEPNESS = 12
_LOWEST_MARGIN = -0.2
# On one thread. NumPy's own product starts more, which spin and hold the encoder's back.
_multiply: Any = NumpyOps().gemm


class WordVectors(NamedTuple):
    """A row for each word of some sentences."""

    in_context: Floats
    alone: Floats
    is_event: Floats
    sentence: NDArray[np.int_]  # a number that rises with each


class Example(NamedTuple):
    type: str
    words: WordVectors
    trigger: range
    is_counter: bool


class Space(NamedTuple):
    mean_word: Floats
    mean: Floats
    directions: Floats
    shrinking: Floats

    @classmethod
    def fit(cls, ordinary: WordVectors) -> Self:
        mean_word = _unit(ordinary.alone).mean(axis=0)
        features = _features(ordinary, mean_word)
        weights = 1 + _ORDINARY_EVENT_WEIGHT * ordinary.is_event
        weights /= weights.sum()
        mean = weights @ features
        spread = (features - mean) * np.sqrt(weights)[:, None]
        _, deviations, directions = np.linalg.svd(spread, full_matrices=False)
        floor = _SHRINKAGE * (deviations**2).sum() / ordinary.alone.shape[1]
        shrinking = 1 - np.sqrt(floor / (floor + deviations[:_DIRECTIONS] ** 2))
        return cls(mean_word, mean, directions[:_DIRECTIONS].copy(), shrinking)

    def place(self, words: WordVectors) -> Floats:
        placed = _features(words, self.mean_word)
        placed -= self.mean
        common = _multiply(placed, self.directions, trans2=True) * self.shrinking
        placed -= _multiply(common, self.directions)
        placed /= _lengths(placed)
        return placed


class Matcher(NamedTuple):
    """Plain data, so that it is saved among a model's attributes."""

    space: Sequence[Floats]
    types: Sequence[str]
    centroids: Floats
    bars: Floats
    # The examples in the order of their types, and where each type's begin.
    examples: Floats
    firsts: Any
    counters: Floats
    counter_types: Any
    length_shares: Floats

    @classmethod
    def fit(cls, examples: Sequence[Example], ordinary: WordVectors) -> Self:
        space, types = Space.fit(ordinary), sorted({example.type for example in examples})
        ordered = sorted(examples, key=lambda example: example.type)
        spans = _unit(np.stack([space.place(e.words)[e.trigger].sum(axis=0) for e in ordered]))
        labels = np.array([types.index(example.type) for example in ordered])
        good = np.array([not example.is_counter for example in ordered])
        firsts = np.searchsorted(labels[good], range(len(types)))
        groups = np.split(spans[good], firsts[1:])
        centroids = _unit(np.stack([group.sum(axis=0) for group in groups]))
        bars = _BASE_BAR + _BAR_SHARE * np.array(list(map(_own_likeness, groups)), dtype="f")
        sizes = [min(len(e.trigger), _MAX_WORDS) - 1 for e in examples if not e.is_counter]
        counts = np.bincount(sizes, minlength=_MAX_WORDS).astype("f")
        known = spans[good], firsts, spans[~good], labels[~good]
        return cls(space, types, centroids, bars, *known, counts / counts.max())

    def find(self, words: WordVectors) -> list[Match]:
        """The likeliest type of each short run of words, with its score, the surest first."""
        placed, found = Space(*self.space).place(words), []
        # A run's vector is the sum of its words', so its products are sums of theirs too.
        known = np.vstack([self.examples, self.centroids, self.counters])
        products = _multiply(placed, known, trans2=True)
        parts = np.cumsum([len(self.examples), len(self.centroids)])
        sums, eventful = products, words.is_event
        squares, to_last = np.ones(len(placed), dtype="f"), np.zeros(len(placed), dtype="f")
        for size in range(1, min(_MAX_WORDS, len(placed)) + 1):
            if last := size - 1:
                sums = sums[:-1] + products[last:]
                to_last = to_last[1:] + np.vecdot(placed[:-last], placed[last:])
                squares = squares[:-1] + 2 * to_last + 1
                eventful = np.maximum(eventful[:-1], words.is_event[last:])
            cosines = sums / np.sqrt(squares.clip(min=1e-6))[:, None]
            to_examples, to_centroids, to_counters = np.hsplit(cosines, parts)
            nearest = np.maximum.reduceat(to_examples, self.firsts, axis=1)
            margins = _likeness(nearest, to_centroids) - self.bars
            rows, counters = np.nonzero(to_counters > nearest[:, self.counter_types])
            margins[rows, self.counter_types[counters]] = -1
            best = margins.max(axis=1) + _EVENT_WEIGHT * (eventful - 1)
            best += _LENGTH_WEIGHT * (self.length_shares[last] - 1)
            in_one_sentence = words.sentence[: len(best)] == words.sentence[last:]
            for start in np.flatnonzero((best > _LOWEST_MARGIN) & in_one_sentence).tolist():
                score = float(1 / (1 + np.exp(-_STEEPNESS * best[start])))
                found.append(
                    (score, range(start, start + size), self.types[margins[start].argmax()])
                )
        return sorted(found, key=lambda match: -match[0])


def _likeness(to_nearest: Any, to_centroid: Any) -> Any:
    return _NEAREST_WEIGHT * to_nearest + (1 - _NEAREST_WEIGHT) * to_centroid


def _own_likeness(examples: Floats) -> float:
    """How like each example is to the others of its type, on average."""
    if len(examples) < 2:
        return _LONE_LIKENESS
    nearest = (examples @ examples.T - 2 * np.eye(len(examples))).max(axis=1)
    to_rest = (examples * _unit(examples.sum(axis=0) - examples)).sum(axis=1)
    return float(_likeness(nearest, to_rest).mean())


def _features(words: WordVectors, mean_word: Floats) -> Floats:
    alone = _unit(words.alone)
    # Empty rows around each sentence keep its words' neighbours within it.
    rows = np.arange(len(alone)) + _NEIGHBOURS * (words.sentence - words.sentence[0])
    centred = np.zeros((rows[-1] + 2 * _NEIGHBOURS + 1, len(mean_word)), dtype="f")
    centred[rows + _NEIGHBOURS] = alone - mean_word
    runs: Any = sum(centred[step:][: rows[-1] + _NEIGHBOURS + 2] for step in range(_NEIGHBOURS))
    neighbours = _LEFT_WEIGHT * runs[rows] + runs[rows + _NEIGHBOURS + 1]
    parts = _ALONE_WEIGHT * alone, neighbours * (_NEIGHBOURS_WEIGHT / _lengths(neighbours))
    return np.hstack([_unit(words.in_context), *parts])


def _unit(vectors: Floats) -> Floats:
    return vectors / _lengths(vectors)


def _lengths(vectors: Floats) -> Floats:
    return np.maximum(np.sqrt(np.vecdot(vectors, vectors)), 1e-6)[..., None]
