"""The encoder on a CPU: ONNX Runtime, in int8, one window to a thread."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import onnxruntime
import torch
from torch import Tensor

from .weights import quantize
from .wordpieces import Passage

PIECES = "pieces"
# What a linear layer has in the graph in place of `weight`.
INT8, SCALE = "int8", "scale"


class Graph(NamedTuple):
    onnx: bytes
    weight_names: list[str]


@dataclass
class _Job:
    passage: Passage
    future: Future[Any]


class Int8Runtime:
    """Each window is read alone, so its vectors do not depend on the batch, to the last bit."""

    def __init__(self, graph: Graph, weights: Mapping[str, Tensor]) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # With no threads of its own, a session survives a fork.
        options.intra_op_num_threads = 1
        if not any(map(torch.cpu.get_capabilities().get, ("avx_vnni", "avx512_vnni"))):
            # Such x86 processors would saturate the sums of signed products. Others ignore this.
            options.add_session_config_entry("session.x64quantprecision", "1")
        arrays = _graph_weights(graph.weight_names, weights)
        values = list(map(onnxruntime.OrtValue.ortvalue_from_numpy, arrays))
        options.add_external_initializers(graph.weight_names, values)
        self._session = onnxruntime.InferenceSession(
            graph.onnx,
            options,
            providers=["CPUExecutionProvider"],
            # The fused kernel takes five times as long as its parts.
            disabled_optimizers=["SkipLayerNormFusion"],
        )

    def read(self, passage: Passage) -> Any:
        (states,) = self._session.run(None, {PIECES: np.array([passage.pieces], dtype=np.int64)})
        return states[passage.reads]

    def read_all(self, passages: list[Passage]) -> Iterator[Any]:
        """Helper threads read ahead while the caller works on what they have read."""
        helpers = min(torch.get_num_threads(), len(passages)) - 1
        if helpers < 1:
            yield from map(self.read, passages)
            return
        pool = ThreadPoolExecutor(helpers)
        try:
            jobs = deque(_Job(passage, pool.submit(self.read, passage)) for passage in passages)
            unclaimed = iter(list(jobs))
            while jobs:
                while not jobs[0].future.done() and self._take_over(unclaimed):
                    pass
                yield jobs.popleft().future.result()
        finally:
            pool.shutdown(cancel_futures=True)

    def _take_over(self, jobs: Iterable[_Job]) -> bool:
        """Rather than wait, do the first job that no helper has begun."""
        for job in jobs:
            if job.future.cancel():
                job.future = Future()
                job.future.set_result(self.read(job.passage))
                return True
        return False


def _graph_weights(names: list[str], weights: Mapping[str, Tensor]) -> list[Any]:
    found = dict(weights)
    for layer, _, part in (name.rpartition(".") for name in names):
        if part == INT8:
            matrix, scale = quantize(weights[f"{layer}.weight"])
            found[f"{layer}.{INT8}"], found[f"{layer}.{SCALE}"] = matrix.T, scale.flatten()
    return [found[name].contiguous().numpy() for name in names]
