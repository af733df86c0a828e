"""Spans from begin/inside/outside tags."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from .loss import Floats

OUTSIDE, BEGIN, INSIDE = range(3)


def best_spans(probabilities: Floats) -> Iterator[tuple[int, int, int, float]]:
    """The most probable spans that do not overlap, as (label, start, stop, score).

    `probabilities` is (words, labels, 3): each label's own tags. A span is as probable as the
    least sure of its tags, the one that ends it included.
    """
    in_span = probabilities[:, :, BEGIN:]
    outside = 1 - in_span.sum(axis=(1, 2))
    # Column 0 is outside; label k begins in column 2k + 1 and goes on in 2k + 2.
    columns = np.column_stack([outside, in_span.reshape(len(outside), -1)])
    tags = best_tags(np.log(columns.clip(min=1e-6)))
    for start, tag in enumerate(tags):
        if tag % 2:
            stop = start + 1
            while stop < len(tags) and tags[stop] == tag + 1:
                stop += 1
            ends = 1 - columns[stop, tag + 1] if stop < len(tags) else 1
            inside = columns[start + 1 : stop, tag + 1].min(initial=1)
            yield tag // 2, start, stop, float(min(columns[start, tag], inside, ends))


def best_tags(scores: Floats) -> list[int]:
    """Viterbi, under the one rule that a span goes on only after it has begun."""
    tags = scores.argmax(axis=1).tolist()
    if all(tag % 2 or not tag or tag - 1 <= before <= tag for before, tag in pairwise([0, *tags])):
        return tags
    n_tags = scores.shape[1]
    totals = [0.0] + [-np.inf] * (n_tags - 1)
    history = []
    for row in scores.tolist():
        previous = [totals.index(max(totals))] * n_tags
        for inside in range(2, n_tags, 2):
            previous[inside] = inside - (totals[inside - 1] >= totals[inside])
        totals = [totals[before] + score for before, score in zip(previous, row, strict=True)]
        history.append(previous)
    tags = [totals.index(max(totals))]
    for previous in history[:0:-1]:
        tags.append(previous[tags[-1]])
    return tags[::-1]
