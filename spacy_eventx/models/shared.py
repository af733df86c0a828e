"""The shared architectures: a listener to `eventx_encoder`, then a torch head."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from thinc.api import ArgsKwargs, Model, PyTorchWrapper_v3, torch2xp, xp2torch
from thinc.types import Floats2d, Ints2d

from .head_modules import ArgumentHead, Head, PairHead, TriggerHead
from .listener import build_listener
from .query import Query, QueryModel
from .weights import dump_weights, read_weights

MakeHead = Callable[[int, int], Head]


def build_triggers(hidden: int = 256, dropout: float = 0.1) -> QueryModel:
    return _build(partial(TriggerHead, hidden=hidden, dropout=dropout))


def build_arguments(hidden: int = 256, depth: int = 2, dropout: float = 0.1) -> QueryModel:
    return _build(partial(ArgumentHead, hidden=hidden, depth=depth, dropout=dropout))


def build_pairs(hidden: int = 192, dropout: float = 0.2) -> QueryModel:
    return _build(partial(PairHead, hidden=hidden, dropout=dropout))


def head_of(model: QueryModel) -> Head:
    return model.get_ref("head").shims[0]._model


def _build(make_head: MakeHead) -> QueryModel:
    # The real head needs the encoder's width and the labels, so a token one stands in until
    # the model is initialized or loaded.
    head = PyTorchWrapper_v3(
        make_head(1, 1),
        convert_inputs=_convert_inputs,
        serialize_model=dump_weights,
        deserialize_model=partial(_load_head, make_head),
    )
    return Model(
        "eventx_shared",
        _forward,
        init=partial(_init, make_head),
        layers=[build_listener(), head],
        refs={"head": head},
        dims={"nI": None, "nO": None},
    )


def _init(make_head: MakeHead, model: QueryModel, X: Any = None, Y: Any = None) -> None:
    shim: Any = model.get_ref("head").shims[0]
    shim._model = make_head(model.get_dim("nI"), model.get_dim("nO")).to(shim.device)


def _load_head(make_head: MakeHead, _: Head, data: bytes, device: torch.device) -> Head:
    weights = read_weights(data)
    head = make_head(weights["project.weight"].shape[1], len(weights["output.weight"]))
    head.load_state_dict(weights)
    return head.to(device)


def _forward(
    model: QueryModel, queries: list[Query], is_train: bool
) -> tuple[Floats2d, Callable[[Floats2d], list[Query]]]:
    listener, head = model.layers
    inputs, backprop_listener = listener(queries, is_train)
    logits, backprop_head = head(inputs, is_train)
    return logits, lambda d_logits: backprop_listener(backprop_head(d_logits))


def _convert_inputs(
    model: Model, inputs: tuple[Floats2d, Ints2d], is_train: bool
) -> tuple[ArgsKwargs, Callable[[ArgsKwargs], Any]]:
    vectors, queries = inputs
    args = xp2torch(vectors, requires_grad=is_train), xp2torch(queries)
    return ArgsKwargs(args=args, kwargs={}), lambda gradients: torch2xp(gradients.args[0])
