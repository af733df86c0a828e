"""An optimizer step on torch parameters, in place.

Thinc's own step wraps each parameter's memory anew, and keeps every earlier wrapper alive.
"""

from typing import Any

from thinc.api import Optimizer, torch2xp, xp2torch
from torch import nn


def step(
    optimizer: Optimizer, key: tuple[int, str], parameter: nn.Parameter, **scale: float
) -> None:
    if parameter.grad is not None:
        arrays: Any = torch2xp(parameter.data), torch2xp(parameter.grad)
        weights, _ = optimizer(key, arrays[0], arrays[1], **scale)
        parameter.data.copy_(xp2torch(weights, device=parameter.device))
        parameter.grad = None
