"""spacy-transformers' shim, with bfloat16 training and int8 storage."""

import os
from functools import cached_property, partial
from typing import Any

import safetensors.torch
import srsly
import torch
from spacy_transformers.data_classes import HFObjects
from spacy_transformers.layers.hf_shim import HFShim
from spacy_transformers.layers.transformer_model import huggingface_from_pretrained
from thinc.api import ArgsKwargs
from torch.utils.checkpoint import checkpoint

from .weights import dump_weights, read_weights
from .wordpieces import WordpieceSplitter

# A forked child hangs in OpenMP once its parent has run torch on several threads.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=partial(torch.set_num_threads, 1))


def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware computes in bfloat16. Emulating it is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    features = torch.cpu.get_capabilities()
    return device.type == "cpu" and any(
        features.get(name) for name in ("avx512_bf16", "amx_bf16", "bf16")
    )


class TransformerShim(HFShim):
    def __init__(self, frozen_layers: int) -> None:
        super().__init__(HFObjects(None, None, None, {}, {}), grad_scaler_config={})
        self.frozen_layers = frozen_layers
        # Whether to run the forward pass again on the way back, rather than keep its activations.
        self.recompute = False

    @property
    def is_loaded(self) -> bool:
        return self._model is not None

    def load_pretrained(self, name: str, transformer_config: dict[str, Any]) -> None:
        self._hfmodel = huggingface_from_pretrained(name, {}, dict(transformer_config))
        # Half-precision checkpoints crash on CPUs.
        self._model = self._hfmodel.transformer.float()
        self._model.config.dtype = torch.float32

    @property
    def width(self) -> int:
        return self._model.config.hidden_size

    @property
    def max_pieces(self) -> int:
        return self._hfmodel.tokenizer.model_max_length

    @cached_property
    def splitter(self) -> WordpieceSplitter:
        tokenizer = self._hfmodel.tokenizer
        return WordpieceSplitter(tokenizer.backend_tokenizer, tokenizer.unk_token_id or 0)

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
        # Thinc's own mixed precision is float16, for CUDA only, and switches other kinds off.
        with torch.autocast(self.device.type, torch.bfloat16, enabled=has_bfloat16(self.device)):
            output = run(*inputs.args, **inputs.kwargs)
        return output, lambda grads: torch.autograd.backward(*grads.args, **grads.kwargs)

    def _freeze(self) -> None:
        """Keep the word embeddings fixed, and with `frozen_layers` all that lies below those."""
        self._model.get_input_embeddings().requires_grad_(False)
        if self.frozen_layers:
            layers = next(m for m in self._model.modules() if isinstance(m, torch.nn.ModuleList))
            self._model.embeddings.requires_grad_(False)
            layers[: self.frozen_layers].requires_grad_(False)

    def to_bytes(self) -> bytes:
        message = srsly.msgpack_loads(super().to_bytes())
        if self.is_loaded:
            message["state"] = dump_weights(self._model)
        return srsly.msgpack_dumps(message)

    def from_bytes(self, bytes_data: bytes) -> "TransformerShim":
        message = srsly.msgpack_loads(bytes_data)
        if message["state"]:
            message["state"] = safetensors.torch.save(read_weights(message["state"]))
        vars(self).pop("splitter", None)
        super().from_bytes(srsly.msgpack_dumps(message))
        return self
