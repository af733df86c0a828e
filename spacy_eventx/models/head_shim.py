"""Thinc's torch shim, for small modules."""

from typing import Any

import torch
from thinc.api import ArgsKwargs, Optimizer, PyTorchShim

from .stepping import step


class HeadShim(PyTorchShim):
    def predict(self, inputs: ArgsKwargs) -> Any:
        """On one thread: the encoder has the others, and OpenMP would spin waiting for them."""
        usual = torch.get_num_threads()
        torch.set_num_threads(1)
        try:
            with torch.inference_mode():
                return self._model(*inputs.args, **inputs.kwargs)
        finally:
            torch.set_num_threads(usual)

    def finish_update(self, optimizer: Optimizer) -> None:
        for name, parameter in self._model.named_parameters():
            step(optimizer, (self.id, name), parameter)
