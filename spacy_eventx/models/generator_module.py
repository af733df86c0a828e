"""PosEKE-GPT2 (*Position Extension and Knowledge Enhancement on GPT2*), in torch."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from transformers import AutoModelForCausalLM

from .event_script import Reading
from .language_modules import LanguageModel


def extend_positions(table: Tensor) -> Tensor:
    """Eq. 11 and 12: L position vectors become 2L - 1, with the mean of each two between them."""
    extended = table.repeat_interleave(2, dim=0)[:-1]
    extended[1::2] = (table[:-1] + table[1:]) / 2
    return extended


def fuse(tokens: Tensor, prompt: Tensor, prompt_mask: Tensor) -> Tensor:
    """Eq. 3 to 8: add to each token (batch, s, e) its attention over the prompt (batch, p, e)."""
    is_real = prompt_mask.unsqueeze(1)
    scores = (tokens @ prompt.mT).masked_fill(~is_real, -1e9)
    return tokens + (scores.softmax(dim=-1) * is_real) @ prompt


class EventWriter(LanguageModel):
    auto_model = AutoModelForCausalLM

    @property
    def positions(self) -> int:
        return self.config.max_position_embeddings

    def extend_positions(self) -> None:
        body = self.model.base_model
        if not hasattr(body, "wpe"):
            raise ValueError("position_extension needs a model with GPT-2's learnt positions.")
        table = extend_positions(body.wpe.weight.detach())
        body.wpe = nn.Embedding.from_pretrained(table, freeze=False)
        self.config.max_position_embeddings = len(table)

    def forward(
        self, ids: Tensor, is_target: Tensor, prompt: Tensor, prompt_mask: Tensor
    ) -> Tensor:
        """Eq. 17: the summed cross-entropy of the target pieces. Rows are padded on the right."""
        inputs = fuse(self.embed(ids), self.embed(prompt), prompt_mask)
        states = self.model.base_model(inputs_embeds=inputs, use_cache=False).last_hidden_state
        states = states[:, :-1][is_target[:, 1:]]
        known = self.get_input_embeddings().weight
        logits = torch.cat([states @ known.T, states @ self.new_tokens.T], dim=-1)
        return F.cross_entropy(logits.float(), ids[is_target], reduction="sum")

    def write(
        self,
        ids: Tensor,
        mask: Tensor,
        prompt: Tensor,
        prompt_mask: Tensor,
        readings: Sequence[Reading[None]],
        max_steps: int,
    ) -> None:
        """Continue each left-padded row, greedily, with what its reading allows."""
        prompt, cache = self.embed(prompt), None
        allowed = [next(reading) for reading in readings]
        for _ in range(min(max_steps, self.positions - ids.shape[1])):
            output: Any = self.model.base_model(
                inputs_embeds=fuse(self.embed(ids), prompt, prompt_mask),
                attention_mask=mask,
                position_ids=(mask.cumsum(dim=1) - 1).clamp(min=0)[:, -ids.shape[1] :],
                cache=cache,
                use_cache=True,
            )
            chosen = self._choose(output.last_hidden_state[:, -1], allowed)
            following = [_send(*sent) for sent in zip(readings, chosen, strict=True)]
            rows = [row for row, pieces in enumerate(following) if pieces]
            if not rows:
                return
            cache = output.cache
            if len(rows) < len(readings):
                kept = ids.new_tensor(rows)
                cache.batch_select_indices(kept)
                mask, prompt, prompt_mask = mask[kept], prompt[kept], prompt_mask[kept]
            readings, allowed = [readings[row] for row in rows], [following[row] for row in rows]
            ids = ids.new_tensor([[chosen[row][0]] for row in rows])
            mask = F.pad(mask, (0, 1), value=True)

    def _choose(self, states: Tensor, allowed: Sequence[list[int]]) -> list[tuple[int, float]]:
        """The best of each row's pieces. No other piece's logit is computed."""
        sizes = [len(pieces) for pieces in allowed]
        flat = torch.tensor([piece for pieces in allowed for piece in pieces], device=states.device)
        logits = (self.embed(flat) * states.repeat_interleave(flat.new_tensor(sizes), 0)).sum(-1)
        best = [own.softmax(dim=0).max(dim=0) for own in logits.cpu().split(sizes)]
        return [(pieces[int(i)], float(p)) for pieces, (p, i) in zip(allowed, best, strict=True)]


def _send(reading: Reading[None], choice: tuple[int, float]) -> list[int]:
    try:
        return reading.send(choice)
    except StopIteration:
        return []
