"""Weights as safetensors: float32, or int8 with a scale per row."""

import safetensors.torch
import torch
from torch import Tensor, nn

_SCALE = ".int8_scale"
_INT8_FLAG = "_eventx_save_as_int8"


def save_as_int8(module: nn.Module) -> None:
    """Have `dump_weights` store this module's matrices in a quarter of the space."""
    setattr(module, _INT8_FLAG, True)


def quantize(matrix: Tensor) -> tuple[Tensor, Tensor]:
    """The matrix in int8, and a column of its rows' scales."""
    scale = matrix.abs().amax(dim=1, keepdim=True).clamp(min=1e-12) / 127
    return (matrix / scale).round().to(torch.int8), scale


def dump_weights(module: nn.Module) -> bytes:
    stored = {}
    for name, tensor in module.state_dict().items():
        tensor = tensor.cpu().contiguous()
        if getattr(module, _INT8_FLAG, False) and tensor.ndim == 2 and tensor.is_floating_point():
            tensor, stored[name + _SCALE] = quantize(tensor)
        stored[name] = tensor
    return safetensors.torch.save(stored)


def read_weights(data: bytes) -> dict[str, Tensor]:
    """A float32 state dict, however it was stored."""
    stored = safetensors.torch.load(data)
    return {
        name: tensor * stored[name + _SCALE] if name + _SCALE in stored else tensor
        for name, tensor in stored.items()
        if not name.endswith(_SCALE)
    }
