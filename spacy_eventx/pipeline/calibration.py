"""Platt scaling: a straight line between the log odds of a raw score and of being right."""

from collections.abc import Sequence
from math import exp, log
from typing import NamedTuple, Self

import numpy as np

_EDGE = 1e-4
_NEWTON_STEPS = 25
# A pull towards no change, worth a few examples. It keeps a small sample from giving extremes.
_PRIOR = 1.0
_MIN_SLOPE = 0.05


class Calibration(NamedTuple):
    slope: float = 1.0
    intercept: float = 0.0

    @classmethod
    def fit(cls, outcomes: Sequence[tuple[float, bool]]) -> Self:
        """From raw scores, each with whether it was right."""
        inputs = np.array([[_log_odds(score), 1] for score, _ in outcomes]).reshape(-1, 2)
        right = np.array([is_right for _, is_right in outcomes])
        weights = np.zeros(2)
        for _ in range(_NEWTON_STEPS):
            fitted = 1 / (1 + np.exp(-inputs @ weights))
            gradient = inputs.T @ (fitted - right) + _PRIOR * (weights - cls())
            curvature = (inputs.T * fitted * (1 - fitted)) @ inputs + _PRIOR * np.eye(2)
            weights -= np.linalg.solve(curvature, gradient)
        slope, intercept = weights.round(4).tolist()
        return cls(max(slope, _MIN_SLOPE), intercept)

    def apply(self, raw: float) -> float:
        return raw if self == _NONE else _chance(self.slope * _log_odds(raw) + self.intercept)

    def invert(self, score: float) -> float:
        """The raw score that gives this one."""
        if self == _NONE or not 0 < score < 1:
            return score
        return _chance((_log_odds(score) - self.intercept) / self.slope)


_NONE = Calibration()


def _log_odds(probability: float) -> float:
    probability = min(max(probability, _EDGE), 1 - _EDGE)
    return log(probability / (1 - probability))


def _chance(log_odds: float) -> float:
    return 1 / (1 + exp(-log_odds))
