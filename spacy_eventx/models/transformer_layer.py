"""A transformer as a Thinc layer: passages of any lengths in, the vectors that they ask for out."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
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
    """A layer for one batch. `read_passages` makes the batches."""
    return Model(
        "transformer",
        torch_forward,
        attrs={"convert_inputs": _convert_inputs, "convert_outputs": _convert_outputs},
        shims=[shim],
    )


def shim_of(model: Model) -> TransformerShim:
    """The transformer of a model whose first layer is `wrap_transformer`'s."""
    return cast(TransformerShim, model.layers[0].shims[0])


def read_passages(
    model: Model, passages: Sequence[Passage], is_train: bool
) -> tuple[Floats2d, Callable[[Floats2d], None]]:
    """A row for each of the passages' `reads`, in order."""
    shim = shim_of(model)
    starts = list(accumulate((len(passage.reads) for passage in passages), initial=0))
    vectors = model.ops.alloc2f(starts[-1], shim.width)
    lengths = [len(passage.pieces) for passage in passages]
    if is_train:
        shim.expect_pieces(sum(lengths))
    callbacks = []
    for batch in length_batches(lengths):
        rows: Any = np.concatenate([np.arange(starts[i], starts[i + 1]) for i in batch])
        vectors[rows], backprop = model.layers[0]([passages[i] for i in batch], is_train)
        if is_train:
            callbacks.append((rows, backprop))

    def backprop_all(d_vectors: Floats2d) -> None:
        for rows, backprop in callbacks:
            backprop(d_vectors[rows])

    return vectors, backprop_all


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
    ids, mask = pad_pieces([passage.pieces for passage in passages], device)
    kwargs = {"input_ids": ids, "attention_mask": mask.long()}
    return ArgsKwargs(args=(), kwargs=kwargs), lambda _: None


def _convert_outputs(
    model: Model, passages_and_output: tuple[list[Passage], Any], is_train: bool
) -> tuple[Any, Callable[[Floats2d], ArgsKwargs]]:
    passages, output = passages_and_output
    rows = [row for row, passage in enumerate(passages) for _ in passage.reads]
    columns = [piece for passage in passages for piece in passage.reads]
    vectors = output.last_hidden_state[rows, columns].float()

    def backprop(d_vectors: Floats2d) -> ArgsKwargs:
        gradient = xp2torch(d_vectors, device=vectors.device)
        return ArgsKwargs(args=(vectors,), kwargs={"grad_tensors": gradient})

    return torch2xp(vectors), backprop
