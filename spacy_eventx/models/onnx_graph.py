"""A transformer's computation as an ONNX graph with int8 linear layers, and without its weights.

The graph is traced from the torch module, so the model is defined once. It depends only on the
architecture, so it is saved with a pipeline and survives fine-tuning.
"""

import logging
import warnings
from copy import deepcopy
from typing import Any

import onnx
import torch
from cachetools import cached
from torch import Tensor, nn

from .int8_runtime import INT8, PIECES, SCALE, Graph


class _Int8Linear(nn.Module):
    """Only its shapes are real. ONNX Runtime computes it."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.register_buffer(INT8, torch.zeros(linear.weight.T.shape, dtype=torch.int8))
        self.register_buffer(SCALE, torch.ones(linear.out_features))
        self.bias = linear.bias
        self.is_feed_forward = linear.in_features != linear.out_features

    def forward(self, states: Tensor) -> Tensor:
        if not self.is_feed_forward:
            return self._multiply(states, self.bias)
        # Here a few pieces have values ten times the others'. Sharing one int8 scale with them
        # would double the error.
        size = states.abs().amax(dim=-1, keepdim=True) + 1e-6
        product = self._multiply(states / size, None) * size
        return product if self.bias is None else product + self.bias

    def _multiply(self, states: Tensor, bias: Tensor | None) -> Tensor:
        weights, scale = self.get_buffer(INT8), self.get_buffer(SCALE)
        return torch.onnx.ops.symbolic(
            "com.microsoft::DynamicQuantizeMatMul",
            (states, weights, scale, None, bias),
            dtype=states.dtype,
            shape=(*states.shape[:-1], len(scale)),
            version=1,
        )


class _WeightsAsInputs(nn.Module):
    """The exporter would fold and merge weights that it took for constants."""

    def __init__(self, module: Any) -> None:
        super().__init__()
        self.module = module

    def forward(self, pieces: Tensor, weights: dict[str, Tensor]) -> Tensor:
        return torch.func.functional_call(self.module, weights, (pieces,)).last_hidden_state[0]


@cached({}, key=lambda module: module.config.to_json_string())
def trace(module: Any) -> Graph:
    """Takes some seconds. The graph reads one window, with no padding."""
    twin = deepcopy(module).cpu()
    twin.set_attn_implementation("sdpa" if twin._supports_sdpa else "eager")
    for name, layer in module.named_modules():
        if isinstance(layer, nn.Linear):
            twin.set_submodule(name, _Int8Linear(layer))
    weights = {name: tensor.cpu() for name, tensor in twin.state_dict().items()}
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program: Any = torch.onnx.export(
            _WeightsAsInputs(twin).eval(),
            kwargs={"pieces": torch.ones(1, 9, dtype=torch.int64), "weights": weights},
            input_names=[PIECES, *weights],
            dynamic_shapes={"pieces": {1: "length"}, "weights": dict.fromkeys(weights)},
            opset_version=23,
            optimize=False,
            verbose=False,
        )
    model = program.model_proto
    used = _leave_weights_out(model.graph)
    # These hold the tracing machine's paths.
    for part in (model.graph, *model.graph.node):
        del part.metadata_props[:]
    del model.graph.value_info[:]
    return Graph(model.SerializeToString(), used)


def _leave_weights_out(graph: onnx.GraphProto) -> list[str]:
    """Make the weights external constants, which the runtime packs once, and give their names."""
    read = {name for node in graph.node for name in node.input}
    used = [value for value in graph.input[1:] if value.name in read]
    for value in used:
        tensor = value.type.tensor_type
        graph.initializer.add(
            name=value.name,
            data_type=tensor.elem_type,
            dims=[dimension.dim_value for dimension in tensor.shape.dim],
            data_location=onnx.TensorProto.EXTERNAL,
            external_data=[{"key": "location", "value": "weights"}],
        )
    names = [value.name for value in used]
    del graph.input[1:]
    return names
