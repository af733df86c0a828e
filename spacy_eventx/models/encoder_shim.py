"""The shared encoder's transformer: torch for training and GPUs, and int8 for CPUs."""

import warnings
from threading import RLock
from typing import Any, Self

import torch
from thinc.api import Optimizer, get_torch_default_device
from tokenizers import Tokenizer

from .int8_runtime import Graph, Int8Runtime
from .transformer_shim import TransformerShim
from .weights import read_weights
from .wordpieces import WordpieceSplitter

_BUILDING = RLock()


class EncoderShim(TransformerShim):
    """A loaded pipeline that only predicts never builds the torch module, which takes seconds."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self._unbuilt: bytes | None = None
        self._graph: Graph | None = None
        self._runtime: Int8Runtime | None = None
        super().__init__(*args, **kwargs)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_runtime": None}

    @property
    def _model(self) -> Any:
        with _BUILDING:
            if (data := self._unbuilt) is not None:
                self._unbuilt = None
                super().from_bytes(data)
        return self._module

    @_model.setter
    def _model(self, module: Any) -> None:
        self._module = module

    @property
    def is_loaded(self) -> bool:
        return self._unbuilt is not None or self._module is not None

    @property
    def device(self) -> torch.device:
        return super().device if self._unbuilt is None else torch.device("cpu")

    @property
    def runtime(self) -> Int8Runtime | None:
        """Made from the present weights. None where torch predicts."""
        if self.in_float32 or self.device.type != "cpu":
            return None
        with _BUILDING:
            if self._runtime is None and (graph := self._traced()):
                self._runtime = Int8Runtime(graph, self._model.state_dict())
            return self._runtime

    def finish_update(self, optimizer: Optimizer) -> None:
        super().finish_update(optimizer)
        self._runtime = None

    def describe(self) -> dict[str, Any]:
        message = super().describe()
        if self.is_loaded and not self.in_float32 and (graph := self._traced()):
            embeddings = self._model.get_input_embeddings().weight
            message["int8"] = {
                "graph": graph,
                "embeddings": next(n for n, p in self._model.named_parameters() if p is embeddings),
                "max_pieces": min(self.max_pieces, 2**31),
                "unknown_id": self.unknown_id,
            }
        return message

    def from_bytes(self, bytes_data: bytes) -> Self:
        message = self._unpack(bytes_data)
        stored = message.get("int8", {})
        self._unbuilt, self._runtime = None, None
        self._graph = Graph(*stored["graph"]) if stored else None
        if not self._graph or self.in_float32 or get_torch_default_device().type != "cpu":
            return super().from_bytes(bytes_data)
        weights = read_weights(message["state"])
        self._unbuilt, self._runtime = bytes_data, Int8Runtime(self._graph, weights)
        tokenizer = Tokenizer.from_buffer(message["tokenizer"]["tokenizer.json"])
        self.splitter = WordpieceSplitter(tokenizer, stored["unknown_id"], self.drops_blanks)
        self.max_pieces = stored["max_pieces"]
        self._embeddings = weights[stored["embeddings"]].numpy()
        return self

    def _traced(self) -> Graph | None:
        if self._graph is None:
            # Only tracing needs these slow imports.
            from .onnx_graph import trace

            try:
                self._graph = trace(self._model)
            except torch.onnx.OnnxExporterError:
                warnings.warn(f"{self.name} has no int8 form, and runs in float32.", stacklevel=2)
                self.in_float32 = True
        return self._graph
