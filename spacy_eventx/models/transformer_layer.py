"""A transformer as a Thinc layer: passages of any lengths in, the vectors that they ask for out."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import Any, cast

import numpy as np
import torch
from thinc.api import ArgsKwargs, Model, torch2xp, xp2torch
from thinc.layers.pytorchwrapper import forward as torch_forward
from thinc.types import Floats2d

from .transformer_shim import TransformerShim
from .wordpieces import Passage

_MAX_BATCH_PIECES = 2048
# Below this size a batch wastes more in overhead than in padding.
_MIN_BATCH_PIECES = 256
_MAX_PADDING = 0.15


def wrap_transformer(shim: TransformerShim) -> Model[list[Passage], Floats2d]:
    """Gives a row for each of the passages' `reads`, in order. There must be a passage."""
    return Model(
        "transformer",
        torch_forward,
        attrs={"convert_inputs": _convert_inputs, "convert_outputs": _convert_outputs},
        shims=[shim],
    )


def shim_of(model: Model) -> TransformerShim:
    """The transformer of a model whose first layer is `wrap_transformer`'s."""
    return cast(TransformerShim, model.layers[0].shims[0])


def length_batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Group the positions of like lengths, within a budget of pieces."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
        if batch:
            longest = lengths[batch[0]]
            size = longest * len(batch)
            wasteful = lengths[index] < longest * (1 - _MAX_PADDING)
            if size + longest > _MAX_BATCH_PIECES or (wasteful and size >= _MIN_BATCH_PIECES):
                yield batch
                batch = []
        batch.append(index)
    if batch:
        yield batch


def pad_pieces(rows: Sequence[Sequence[int]], device: torch.device) -> tuple[Any, Any]:
    """The rows as one tensor, padded on the right, and the mask of the real pieces."""
    lengths = np.array([len(row) for row in rows])
    mask = np.arange(max(lengths.max(), 1)) < lengths[:, None]
    ids = np.zeros(mask.shape, dtype=np.int64)
    ids[mask] = np.concatenate(rows)
    return torch.from_numpy(ids).to(device), torch.from_numpy(mask).to(device)


def _convert_inputs(
    model: Model, passages: list[Passage], is_train: bool
) -> tuple[ArgsKwargs, Callable[[Any], None]]:
    device = cast(TransformerShim, model.shims[0]).device
    batches = (pad_pieces([passages[i].pieces for i in own], device) for own in _batches(passages))
    return ArgsKwargs(args=tuple(batches), kwargs={}), lambda _: None


def _convert_outputs(
    model: Model, passages_and_outputs: tuple[list[Passage], Any], is_train: bool
) -> tuple[Any, Callable[[Floats2d], ArgsKwargs]]:
    passages, outputs = passages_and_outputs
    parts: dict[int, torch.Tensor] = {}
    for batch, output in zip(_batches(passages), outputs, strict=True):
        reads = [passages[index].reads for index in batch]
        rows = [row for row, own in enumerate(reads) for _ in own]
        read = output.last_hidden_state[rows, list(chain(*reads))].float()
        parts.update(zip(batch, read.split(list(map(len, reads))), strict=True))
    vectors = torch.cat([parts[index] for index in range(len(passages))])

    def backprop(d_vectors: Floats2d) -> ArgsKwargs:
        gradient = xp2torch(d_vectors, device=vectors.device)
        return ArgsKwargs(args=(vectors,), kwargs={"grad_tensors": gradient})

    return torch2xp(vectors), backprop


def _batches(passages: list[Passage]) -> Iterator[list[int]]:
    return length_batches([len(passage.pieces) for passage in passages])
