"""The encoder's architecture: a transformer over windows, giving one vector per word."""

from collections.abc import Callable
from functools import partial
from itertools import accumulate, pairwise
from typing import Any

from spacy.tokens import Doc
from thinc.api import Model
from thinc.types import Floats2d

from ..words import Words
from .transformer_layer import read_passages, shim_of, wrap_transformer
from .transformer_shim import TransformerShim

EncoderModel = Model[list[Doc], list[Floats2d]]

_MIN_WINDOW = 16


def build_encoder(
    name: str = "intfloat/e5-small-v2",
    window: int = 128,
    frozen_layers: int = 0,
    transformer_config: dict[str, Any] | None = None,
) -> EncoderModel:
    """`name` is a Hugging Face model or folder. It is read on initializing, never on loading."""
    if window < _MIN_WINDOW:
        raise ValueError(f"The encoder's window must be at least {_MIN_WINDOW} wordpieces.")
    return Model(
        "eventx_encoder",
        partial(_forward, window),
        init=_init,
        layers=[wrap_transformer(TransformerShim(name, transformer_config, frozen_layers))],
        dims={"nO": None},
    )


def _init(model: EncoderModel, X: Any = None, Y: Any = None) -> None:
    shim_of(model).load_pretrained()
    model.set_dim("nO", shim_of(model).width)


def _forward(
    window_size: int, model: EncoderModel, docs: list[Doc], is_train: bool
) -> tuple[list[Floats2d], Callable[[list[Floats2d]], list[Doc]]]:
    shim = shim_of(model)
    if not shim.is_loaded:
        raise ValueError("eventx_encoder has no weights yet. Call nlp.initialize() first.")
    texts = [Words(doc) for doc in docs]
    size = min(window_size, shim.max_pieces)
    windows = [window for words in texts for window in shim.splitter.windows(words, size)]
    vectors, backprop = read_passages(model, windows, is_train)

    def backprop_docs(d_outputs: list[Floats2d]) -> list[Doc]:
        backprop(model.ops.xp.concatenate(d_outputs))
        return []

    bounds = pairwise(accumulate(map(len, texts), initial=0))
    return [vectors[start:stop] for start, stop in bounds], backprop_docs
