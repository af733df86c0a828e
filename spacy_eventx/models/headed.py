"""The shape of every task's model: a source of vectors, then a small torch head.

The source is a listener to `eventx_encoder`, or a language model that reads prompts. It gives
the head's arguments: the vectors, an array that says where each query's are, and any hints.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from thinc.api import ArgsKwargs, Model, PyTorchWrapper_v3, torch2xp, xp2torch
from thinc.types import Floats2d
from torch import nn

from .head_shim import HeadShim
from .query import Briefing, Query, QueryModel
from .weights import dump_weights, read_weights

Source = Model[list[Query], tuple[Any, ...]]
# From the width of the vectors and the number of outputs.
MakeHead = Callable[[int, int], nn.Module]


def build_headed(
    name: str,
    source: Source,
    make_head: MakeHead,
    after_init: Callable[[QueryModel, Briefing], None] | None = None,
) -> QueryModel:
    model: QueryModel = Model(
        name, _forward, init=partial(_init, make_head, after_init), dims={"nI": None, "nO": None}
    )
    # The real head needs the width and the labels, so a token one stands in until the model is
    # initialized or loaded.
    stand_in, load = make_head(1, 1), partial(_load_head, make_head, model)
    head = PyTorchWrapper_v3(stand_in, convert_inputs=_convert_inputs)
    head.shims[0] = HeadShim(stand_in, serialize_model=dump_weights, deserialize_model=load)
    model.layers.extend([source, head])
    model.set_ref("head", head)
    return model


def head_of(model: QueryModel) -> Any:
    return model.get_ref("head").shims[0]._model


def _init(
    make_head: MakeHead,
    after_init: Callable[[QueryModel, Briefing], None] | None,
    model: QueryModel,
    X: Briefing,
    Y: Any = None,
) -> None:
    source: Any = model.layers[0]
    source.init(source, X=X)
    if source.has_dim("nO"):
        model.set_dim("nI", source.get_dim("nO"), force=True)
    shim: Any = model.get_ref("head").shims[0]
    shim._model = make_head(model.get_dim("nI"), model.get_dim("nO")).to(shim.device)
    if after_init:
        after_init(model, X)


def _load_head(
    make_head: MakeHead, model: QueryModel, stand_in: nn.Module, data: bytes, device: torch.device
) -> nn.Module:
    # Thinc has read the dimensions by now. A model that was saved uninitialized has none.
    if not model.has_dim("nO"):
        return stand_in
    head = make_head(model.get_dim("nI"), model.get_dim("nO"))
    head.load_state_dict(read_weights(data))
    return head.to(device)


def _forward(
    model: QueryModel, queries: list[Query], is_train: bool
) -> tuple[Floats2d, Callable[[Floats2d], list[Query]]]:
    source, head = model.layers
    inputs, backprop_source = source(queries, is_train)
    logits, backprop_head = head(inputs, is_train)
    return logits, lambda d_logits: backprop_source(backprop_head(d_logits))


def _convert_inputs(
    model: Model, inputs: tuple[Any, ...], is_train: bool
) -> tuple[ArgsKwargs, Callable[[ArgsKwargs], Any]]:
    vectors, *others = inputs
    args = xp2torch(vectors, requires_grad=is_train), *map(xp2torch, others)
    return ArgsKwargs(args=args, kwargs={}), lambda gradients: torch2xp(gradients.args[0])
