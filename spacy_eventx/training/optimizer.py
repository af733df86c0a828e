"""A fast optimizer and its schedule."""

from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any

import torch
from thinc.api import Optimizer, xp2torch
from torch.optim.adamw import adamw


class FusedAdamW(Optimizer):
    """Thinc's Adam with weight decay, computed by torch's fused kernel on the same memory."""

    def __call__(
        self, key: tuple[int, str], weights: Any, gradient: Any, *, lr_scale: float = 1.0
    ) -> tuple[Any, Any]:
        parameter, grad = xp2torch(weights), xp2torch(gradient)
        moments: Any = self.mom1, self.mom2
        for moment in moments:
            if key not in moment:
                moment[key] = torch.zeros_like(parameter)
        flat = grad.flatten()
        excess = (flat.dot(flat).sqrt() / self.grad_clip).clamp(min=1) if self.grad_clip else None
        steps = torch.tensor(float(self.nr_update[key]), device=parameter.device)
        adamw(
            [parameter],
            [grad],
            [moments[0][key]],
            [moments[1][key]],
            [],
            [steps],
            fused=True,
            grad_scale=excess,
            amsgrad=False,
            beta1=self.b1,
            beta2=self.b2,
            lr=self.learn_rate * lr_scale,
            weight_decay=self.L2,
            eps=self.eps,
            maximize=False,
        )
        self.nr_update[key] += 1
        grad.zero_()
        return weights, gradient


def make_adamw(
    learn_rate: float | Iterable[float],
    weight_decay: float = 0.01,
    beta1: float = 0.9,
    beta2: float = 0.99,
    grad_clip: float = 100.0,
) -> Optimizer:
    """`grad_clip` limits each tensor's norm. Losses are sums over a batch, hence its size."""
    rate: Any = learn_rate
    return FusedAdamW(
        rate, L2=weight_decay, beta1=beta1, beta2=beta2, grad_clip=grad_clip, use_averages=False
    )


def warmup_decay(
    peak: float, total_steps: int, warmup: float = 0.06, first_step: int = 0
) -> Iterator[float]:
    """Rise to `peak` over the `warmup` share of the steps, then fall evenly to zero."""
    warmup_steps = max(total_steps * warmup, 1)
    for step in count(first_step):
        remaining = (total_steps - step) / max(total_steps - warmup_steps, 1)
        yield peak * max(min((step + 1) / warmup_steps, remaining, 1), 0)
