"""spacy-transformers' shim, with bfloat16 training and int8 storage."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import takewhile
from typing import Any

import safetensors.torch
import srsly
import torch
from spacy_transformers.data_classes import HFObjects
from spacy_transformers.layers.hf_shim import HFShim
from spacy_transformers.layers.transformer_model import huggingface_from_pretrained
from thinc.api import ArgsKwargs, Optimizer, torch2xp
from thinc.types import Floats1d
from torch.utils.checkpoint import checkpoint
from transformers import AutoModel

from .stepping import step
from .weights import dump_weights, read_weights
from .wordpieces import WordpieceSplitter

# A forked child hangs in OpenMP once its parent has run torch on several threads.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=partial(torch.set_num_threads, 1))

ALL_LAYERS = -1
# The name of the parameters that a wrapper adds to a pretrained model.
_NEW_TOKENS = "new_tokens"
# Training keeps about 90 bytes for each piece, layer and unit of width. Past this many of those,
# it trades a third more time for that memory.
_MAX_KEPT_STATES = 48_000_000


def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware computes in bfloat16. Emulating it is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    features = torch.cpu.get_capabilities()
    return device.type == "cpu" and any(
        features.get(name) for name in ("avx512_bf16", "amx_bf16", "bf16")
    )


@contextmanager
def _onednn(needed: bool) -> Iterator[None]:
    """oneDNN keeps a kernel for every shape that it meets. Those lie among the activations and
    fragment the heap, by gigabytes in a long run. Only bfloat16 needs it."""
    usual = torch.backends.mkldnn.enabled
    torch.backends.mkldnn.enabled = usual and needed  # type: ignore[assignment]
    try:
        yield
    finally:
        torch.backends.mkldnn.enabled = usual


class TransformerShim(HFShim):
    """`loader` makes the module, with `from_pretrained` and `from_config` as `AutoModel` has."""

    def __init__(
        self,
        name: str,
        transformer_config: dict[str, Any] | None = None,
        frozen_layers: int = 0,
        loader: Any = AutoModel,
    ) -> None:
        empty = HFObjects(None, None, None, {}, {})
        super().__init__(empty, grad_scaler_config={}, model_cls=loader)
        self.name = name
        self.transformer_config = dict(transformer_config or {})
        self.frozen_layers = frozen_layers
        # Whether to run the forward pass again on the way back, rather than keep its activations.
        self.recompute = False

    @property
    def is_loaded(self) -> bool:
        return self._model is not None

    def load_pretrained(self) -> None:
        if self.is_loaded:
            return
        config = dict(self.transformer_config)
        self._hfmodel = huggingface_from_pretrained(self.name, {}, config, model_cls=self.model_cls)
        # Half-precision checkpoints crash on CPUs.
        self._model = self._hfmodel.transformer.float()
        self._model.config.dtype = torch.float32

    @property
    def module(self) -> Any:
        return self._model

    @property
    def tokenizer(self) -> Any:
        return self._hfmodel.tokenizer

    @property
    def width(self) -> int:
        return self._model.config.hidden_size

    @property
    def max_pieces(self) -> int:
        return self.tokenizer.model_max_length

    @cached_property
    def splitter(self) -> WordpieceSplitter:
        return WordpieceSplitter(self.tokenizer.backend_tokenizer, self.tokenizer.unk_token_id or 0)

    def embed(self, text: str) -> Floats1d:
        """The mean of a text's word embeddings, which training leaves as they are."""
        rows = self._embeddings[self.splitter.split_text(text)]
        return rows[0] if len(rows) == 1 else rows.mean(axis=0)

    @cached_property
    def _embeddings(self) -> Any:
        return torch2xp(self._model.get_input_embeddings().weight)

    def expect_pieces(self, count: int) -> None:
        """Say how many pieces will go forward before the first comes back."""
        layers = self._model.config.num_hidden_layers
        self.recompute = count * self.width * layers > _MAX_KEPT_STATES

    def predict(self, inputs: ArgsKwargs) -> Any:
        # Thinc would turn dropout back on afterwards, under the feet of other threads.
        if self._model.training:
            self._model.eval()
        with torch.no_grad():
            return self._model(*inputs.args, **inputs.kwargs)

    def begin_update(self, inputs: ArgsKwargs) -> Any:
        self._freeze()
        self._model.train()
        run = (
            partial(checkpoint, self._model, use_reentrant=False) if self.recompute else self._model
        )
        in_bfloat16 = has_bfloat16(self.device)
        # Thinc's own mixed precision is float16, for CUDA only, and switches other kinds off.
        with _onednn(in_bfloat16), torch.autocast(self.device.type, torch.bfloat16, in_bfloat16):
            output = run(*inputs.args, **inputs.kwargs)

        def backprop(gradients: ArgsKwargs) -> None:
            with _onednn(in_bfloat16):
                torch.autograd.backward(*gradients.args, **gradients.kwargs)

        return output, backprop

    def finish_update(self, optimizer: Optimizer) -> None:
        """Only new tokens take the `lr_scale` that a component has bound to the optimizer."""
        for name, parameter in self._model.named_parameters():
            scale = {} if _NEW_TOKENS in name else {"lr_scale": 1.0}
            step(optimizer, (self.id, name), parameter, **scale)

    def _freeze(self) -> None:
        """Keep the word embeddings fixed, and with `frozen_layers` all that lies below those."""
        self._model.get_input_embeddings().requires_grad_(False)
        if not self.frozen_layers:
            return
        pretrained = [p for name, p in self._model.named_parameters() if _NEW_TOKENS not in name]
        layers = next(m for m in self._model.modules() if isinstance(m, torch.nn.ModuleList))
        trained = () if self.frozen_layers == ALL_LAYERS else layers[self.frozen_layers :]
        first_trained = next((p for layer in trained for p in layer.parameters()), None)
        for parameter in takewhile(lambda p: p is not first_trained, pretrained):
            parameter.requires_grad_(False)

    def to_bytes(self) -> bytes:
        message = srsly.msgpack_loads(super().to_bytes())
        if self.is_loaded:
            message["state"] = dump_weights(self._model)
        return srsly.msgpack_dumps(message)

    def from_bytes(self, bytes_data: bytes) -> "TransformerShim":
        message = srsly.msgpack_loads(bytes_data)
        if message["state"]:
            message["state"] = safetensors.torch.save(read_weights(message["state"]))
        for cached in ("splitter", "_embeddings"):
            vars(self).pop(cached, None)
        super().from_bytes(srsly.msgpack_dumps(message))
        return self
