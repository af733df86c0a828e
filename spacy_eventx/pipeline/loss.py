"""One loss for every head, and for every degree of knowing the answer."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]


def softmax(logits: Floats) -> Floats:
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


def partial_cross_entropy(logits: Floats, allowed: Mask) -> tuple[float, Floats]:
    """The summed -log P(one of the allowed classes), over the last axis, and its gradient.

    One allowed class is the usual loss. Allowing two leaves a link's direction open, and
    allowing all teaches nothing.
    """
    among_allowed = softmax(np.where(allowed, logits, np.float32(-np.inf)))
    probabilities = softmax(logits)
    loss = -np.log((probabilities * allowed).sum(axis=-1).clip(min=1e-30)).sum()
    return float(loss), probabilities - among_allowed


def cross_entropy(logits: Floats, answer: Any) -> tuple[float, Floats]:
    """Against a mask of allowed classes, or against a teacher's probabilities."""
    if answer.dtype == bool:
        return partial_cross_entropy(logits, answer)
    probabilities = softmax(logits)
    return float(-(answer * np.log(probabilities.clip(min=1e-30))).sum()), probabilities - answer


def as_score(probability: float | np.floating) -> float:
    """Further digits would only show the rounding noise of the batch."""
    return min(round(float(probability), 4), 1.0)
