"""spacy-transformers' shim, with half precision and int8 storage."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cached_property, partial
from itertools import takewhile
from typing import Any, Self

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

from .precision import fast_precision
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
        in_float32: bool = False,
    ) -> None:
        empty = HFObjects(None, None, None, {}, {})
        super().__init__(empty, grad_scaler_config={}, model_cls=loader)
        self.name = name
        self.transformer_config = dict(transformer_config or {})
        self.frozen_layers = frozen_layers
        self.in_float32 = in_float32
        self.drops_blanks = True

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

    @cached_property
    def max_pieces(self) -> int:
        return self.tokenizer.model_max_length

    @property
    def unknown_id(self) -> int:
        return self.tokenizer.unk_token_id or 0

    @cached_property
    def splitter(self) -> WordpieceSplitter:
        return WordpieceSplitter(
            self.tokenizer.backend_tokenizer, self.unknown_id, self.drops_blanks
        )

    def embed(self, text: str) -> Floats1d:
        """The mean of a text's word embeddings, which training leaves as they are."""
        pieces, table = self.splitter.split_text(text), self._embeddings
        return table[pieces[0]] if len(pieces) == 1 else table[pieces].mean(axis=0)

    @cached_property
    def _embeddings(self) -> Any:
        return torch2xp(self._model.get_input_embeddings().weight)

    def predict(self, inputs: ArgsKwargs) -> Iterator[Any]:
        """Each of `inputs.args` is a batch: the module's arguments, with the pieces first."""
        # Thinc would turn dropout back on afterwards, under the feet of other threads.
        if self._model.training:
            self._model.eval()
        for batch in inputs.args:
            with torch.no_grad(), self.precision():
                output = self._model(*batch)
            yield output

    def begin_update(self, inputs: ArgsKwargs) -> Any:
        """All of a step's batches go together, so that the weights are cast once each way."""
        self._freeze()
        self._model.train()
        with self.precision():
            in_bfloat16 = torch.is_autocast_enabled("cpu")
        if in_bfloat16:
            # On a CPU, the fused attention's backward pass costs as much as the linear layers'.
            self._model.config._attn_implementation = "eager"
        pieces = sum(ids.numel() for ids, *_ in inputs.args)
        run = self._model
        if pieces * self.width * self._model.config.num_hidden_layers > _MAX_KEPT_STATES:
            run = partial(checkpoint, self._model, use_reentrant=False)
        with _onednn(in_bfloat16), self.precision():
            outputs = [run(*batch) for batch in inputs.args]

        def backprop(gradients: ArgsKwargs) -> None:
            with _onednn(in_bfloat16):
                torch.autograd.backward(*gradients.args, **gradients.kwargs)

        return outputs, backprop

    def finish_update(self, optimizer: Optimizer) -> None:
        """Only new tokens take the `lr_scale` that a component has bound to the optimizer."""
        for name, parameter in self._model.named_parameters():
            scale = {} if _NEW_TOKENS in name else {"lr_scale": 1.0}
            step(optimizer, (self.id, name), parameter, **scale)

    def precision(self) -> AbstractContextManager[Any]:
        return nullcontext() if self.in_float32 else fast_precision(self.device)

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

    def describe(self) -> dict[str, Any]:
        """What is saved."""
        is_built = self._model is not None
        message = srsly.msgpack_loads(super().to_bytes())
        # It names a temporary folder.
        message["config"].pop("_name_or_path", None)
        message["drops_blanks"] = self.drops_blanks
        return message | {"state": dump_weights(self._model)} if is_built else message

    def to_bytes(self) -> bytes:
        return srsly.msgpack_dumps(self.describe())

    def from_bytes(self, bytes_data: bytes) -> Self:
        message = self._unpack(bytes_data)
        if message["state"]:
            message["state"] = safetensors.torch.save(read_weights(message["state"]))
        for cached in ("splitter", "max_pieces", "_embeddings"):
            vars(self).pop(cached, None)
        super().from_bytes(srsly.msgpack_dumps(message))
        return self

    def _unpack(self, bytes_data: bytes) -> dict[str, Any]:
        message = srsly.msgpack_loads(bytes_data)
        # A model goes on reading its words as it learnt to: in format 1, with their blanks.
        self.drops_blanks = message.get("drops_blanks", False)
        return message
