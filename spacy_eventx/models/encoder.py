"""The encoder's architecture: a transformer over windows, giving one vector per word."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, cast

import numpy as np
import torch
from spacy.tokens import Doc
from thinc.api import ArgsKwargs, Model, torch2xp, xp2torch
from thinc.layers.pytorchwrapper import forward as torch_forward
from thinc.types import Floats2d

from ..words import Words
from .transformer_shim import TransformerShim
from .wordpieces import Window

EncoderModel = Model[list[Doc], list[Floats2d]]

_MIN_WINDOW = 16
_MAX_BATCH_PIECES = 2048
# Below this size a batch wastes more in overhead than in padding.
_MIN_BATCH_PIECES = 256
_MAX_PADDING = 0.15
# Training keeps about 0.4 MB a piece. Past this many, it trades a third more time for that memory.
_MAX_KEPT_PIECES = 8192


def build_encoder(
    name: str = "intfloat/e5-small-v2",
    window: int = 128,
    frozen_layers: int = 0,
    transformer_config: dict[str, Any] | None = None,
) -> EncoderModel:
    """`name` is a Hugging Face model or folder. It is read on initializing, never on loading."""
    if window < _MIN_WINDOW:
        raise ValueError(f"The encoder's window must be at least {_MIN_WINDOW} wordpieces.")
    transformer: Model = Model(
        "transformer",
        torch_forward,
        attrs={"convert_inputs": _convert_inputs, "convert_outputs": _convert_outputs},
        shims=[TransformerShim(frozen_layers)],
    )
    return Model(
        "eventx_encoder",
        partial(_forward, window),
        init=partial(_init, name, transformer_config or {}),
        layers=[transformer],
        dims={"nO": None},
    )


def shim_of(model: EncoderModel) -> TransformerShim:
    return cast(TransformerShim, model.layers[0].shims[0])


def _init(
    name: str, config: dict[str, Any], model: EncoderModel, X: Any = None, Y: Any = None
) -> None:
    shim = shim_of(model)
    if not shim.is_loaded:
        shim.load_pretrained(name, config)
    model.set_dim("nO", shim.width)


def _forward(
    window_size: int, model: EncoderModel, docs: list[Doc], is_train: bool
) -> tuple[list[Floats2d], Callable[[list[Floats2d]], list[Doc]]]:
    shim = shim_of(model)
    if not shim.is_loaded:
        raise ValueError("eventx_encoder has no weights yet. Call nlp.initialize() first.")
    outputs, placed = [], []
    for index, words in enumerate(map(Words, docs)):
        outputs.append(model.ops.alloc2f(len(words), shim.width))
        windows = shim.splitter.windows(words, min(window_size, shim.max_pieces))
        placed += [(index, window) for window in windows]
    if is_train:
        shim.recompute = sum(len(window.pieces) for _, window in placed) > _MAX_KEPT_PIECES

    callbacks = []
    for batch in _batches(placed):
        vectors, backprop = model.layers[0]([window for _, window in batch], is_train)
        places = [(index, slice(w.words.start, w.words.stop)) for index, w in batch]
        start = 0
        for index, rows in places:
            stop = start + rows.stop - rows.start
            outputs[index][rows], start = vectors[start:stop], stop
        if is_train:
            callbacks.append((places, backprop))

    def backprop_all(d_outputs: list[Floats2d]) -> list[Doc]:
        for places, backprop in callbacks:
            backprop(model.ops.xp.concatenate([d_outputs[index][rows] for index, rows in places]))
        return []

    return outputs, backprop_all


def _batches(placed: Sequence[tuple[int, Window]]) -> Iterator[list[tuple[int, Window]]]:
    """Group windows of like length, within a budget of pieces."""
    batch: list[tuple[int, Window]] = []
    for item in sorted(placed, key=lambda item: -len(item[1].pieces)):
        if batch:
            longest = len(batch[0][1].pieces)
            size = longest * len(batch)
            wasteful = len(item[1].pieces) < longest * (1 - _MAX_PADDING)
            if size + longest > _MAX_BATCH_PIECES or (wasteful and size >= _MIN_BATCH_PIECES):
                yield batch
                batch = []
        batch.append(item)
    if batch:
        yield batch


def _convert_inputs(
    model: Model, windows: list[Window], is_train: bool
) -> tuple[ArgsKwargs, Callable[[Any], None]]:
    lengths = np.array([len(window.pieces) for window in windows])
    mask = np.arange(lengths.max()) < lengths[:, None]
    ids = np.zeros(mask.shape, dtype=np.int64)
    ids[mask] = np.concatenate([window.pieces for window in windows])
    device = cast(TransformerShim, model.shims[0]).device
    arrays = {"input_ids": ids, "attention_mask": mask.astype(np.int64)}
    kwargs = {name: torch.from_numpy(array).to(device) for name, array in arrays.items()}
    return ArgsKwargs(args=(), kwargs=kwargs), lambda _: None


def _convert_outputs(
    model: Model, windows_and_output: tuple[list[Window], Any], is_train: bool
) -> tuple[Any, Callable[[Floats2d], ArgsKwargs]]:
    windows, output = windows_and_output
    rows = [row for row, window in enumerate(windows) for _ in window.first_pieces]
    columns = [piece for window in windows for piece in window.first_pieces]
    vectors = output.last_hidden_state[rows, columns].float()

    def backprop(d_vectors: Floats2d) -> ArgsKwargs:
        gradient = xp2torch(d_vectors, device=vectors.device)
        return ArgsKwargs(args=(vectors,), kwargs={"grad_tensors": gradient})

    return torch2xp(vectors), backprop
