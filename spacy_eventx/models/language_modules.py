"""Pretrained language models with tokens of our own, which no text can spell."""

from functools import partial
from types import SimpleNamespace
from typing import Any, ClassVar, Self

import torch
from torch import Tensor, nn
from transformers import AutoModelForMaskedLM


class LanguageModel(nn.Module):
    """Ids past the vocabulary are learnable tokens. The model's own output layer is left out."""

    auto_model: ClassVar[Any]

    def __init__(self, model: Any, new_tokens: int) -> None:
        super().__init__()
        self.model = model
        output = model.get_output_embeddings()
        name = next(name for name, module in model.named_modules() if module is output)
        model.set_submodule(name, nn.Identity())
        known = self.get_input_embeddings().weight.detach()
        self.new_ids = range(len(known), len(known) + new_tokens)
        noise = torch.randn(new_tokens, known.shape[1])
        self.new_tokens = nn.Parameter(known.mean(dim=0) + noise * known.std(dim=0))

    @classmethod
    def loader(cls, **settings: Any) -> SimpleNamespace:
        """Makes the module as `AutoModel` makes its own."""
        return SimpleNamespace(
            from_pretrained=partial(cls._from_pretrained, settings),
            from_config=partial(cls._from_config, settings),
        )

    @classmethod
    def _from_pretrained(cls, settings: dict[str, Any], name: str, config: Any) -> Self:
        return cls(cls.auto_model.from_pretrained(name, config=config).float(), **settings)

    @classmethod
    def _from_config(cls, settings: dict[str, Any], config: Any) -> Self:
        return cls(cls.auto_model.from_config(config), **settings)

    @property
    def config(self) -> Any:
        return self.model.config

    def get_input_embeddings(self) -> nn.Embedding:
        return self.model.get_input_embeddings()

    def embed(self, ids: Tensor) -> Tensor:
        is_new = ids >= self.new_ids.start
        vectors = self.get_input_embeddings()(ids.masked_fill(is_new, 0))
        if self.new_ids:
            vectors[is_new] = self.new_tokens[ids[is_new] - self.new_ids.start]
        return vectors


class MaskedLanguageModel(LanguageModel):
    """Gives a vector per piece. [MASK]'s has been through the masked-LM head, up to its words."""

    auto_model = AutoModelForMaskedLM
    mask_id: Tensor

    def __init__(self, model: Any, new_tokens: int) -> None:
        super().__init__(model, new_tokens)
        # The tokenizer knows it. It is set on initializing.
        self.register_buffer("mask_id", torch.tensor(-1))

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> SimpleNamespace:
        output = self.model(
            inputs_embeds=self.embed(input_ids),
            attention_mask=attention_mask,
            output_hidden_states=True,
        )
        is_mask = (input_ids == self.mask_id).unsqueeze(-1)
        return SimpleNamespace(
            last_hidden_state=output.logits.where(is_mask, output.hidden_states[-1])
        )
