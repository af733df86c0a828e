"""The encoder's architecture: a transformer over windows, giving one vector per word."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate, chain, islice, pairwise
from typing import Any, Literal, cast

from spacy.tokens import Doc
from thinc.api import Model
from thinc.types import Floats2d

from ..words import Words
from .encoder_shim import EncoderShim
from .transformer_layer import shim_of, wrap_transformer
from .wordpieces import Passage

EncoderModel = Model[list[Doc], list[Floats2d]]

_MIN_WINDOW = 16


def build_encoder(
    name: str = "intfloat/e5-small-v2",
    window: int = 128,
    frozen_layers: int = 0,
    transformer_config: dict[str, Any] | None = None,
    precision: Literal["auto", "float32"] = "auto",
) -> EncoderModel:
    """`name` is a Hugging Face model or folder. It is read on initializing, never on loading."""
    if window < _MIN_WINDOW:
        raise ValueError(f"The encoder's window must be at least {_MIN_WINDOW} wordpieces.")
    shim = EncoderShim(name, transformer_config, frozen_layers, in_float32=precision == "float32")
    return Model(
        "eventx_encoder",
        partial(_forward, window),
        init=_init,
        layers=[wrap_transformer(shim)],
        dims={"nO": None},
        attrs={"stream": partial(_stream, window)},
    )


def _init(model: EncoderModel, X: Any = None, Y: Any = None) -> None:
    shim_of(model).load_pretrained()
    model.set_dim("nO", shim_of(model).width)


def _forward(
    window: int, model: EncoderModel, docs: list[Doc], is_train: bool
) -> tuple[list[Floats2d], Callable[[list[Floats2d]], list[Doc]]]:
    if is_train:
        return _read_in_torch(model, _windows(window, model, docs), is_train)
    return list(_stream(window, model, docs)), lambda _: []


def _stream(window: int, model: EncoderModel, docs: list[Doc]) -> Iterator[Floats2d]:
    """Each Doc's vectors as soon as they are ready."""
    windows = _windows(window, model, docs)
    runtime = cast(EncoderShim, shim_of(model)).runtime
    if runtime is None:
        yield from _read_in_torch(model, windows, is_train=False)[0]
        return
    parts = runtime.read_all(list(chain(*windows)))
    for own in windows:
        yield model.ops.xp.concatenate([_no_vectors(model), *islice(parts, len(own))])


def _windows(size: int, model: EncoderModel, docs: list[Doc]) -> list[list[Passage]]:
    shim = shim_of(model)
    if not shim.is_loaded:
        raise ValueError("eventx_encoder has no weights yet. Call nlp.initialize() first.")
    return [shim.splitter.windows(Words(doc), min(size, shim.max_pieces)) for doc in docs]


def _read_in_torch(
    model: EncoderModel, windows: list[list[Passage]], is_train: bool
) -> tuple[list[Floats2d], Callable[[list[Floats2d]], list[Doc]]]:
    if not any(windows):
        return [_no_vectors(model) for _ in windows], lambda _: []
    vectors, backprop = model.layers[0](list(chain(*windows)), is_train)

    def backprop_docs(d_outputs: list[Floats2d]) -> list[Doc]:
        backprop(model.ops.xp.concatenate(d_outputs))
        return []

    sizes = (sum(len(window.reads) for window in own) for own in windows)
    bounds = pairwise(accumulate(sizes, initial=0))
    return [vectors[start:stop] for start, stop in bounds], backprop_docs


def _no_vectors(model: EncoderModel) -> Any:
    return model.ops.alloc2f(0, model.get_dim("nO"))
