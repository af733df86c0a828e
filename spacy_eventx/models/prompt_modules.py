"""The heads of the prompted models. Their prompters say what a row of `rows` holds."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .head_modules import NO_ROLE
from .interaction_graph import InteractionGraph


class TagHead(nn.Module):
    def __init__(self, width: int, outputs: int) -> None:
        super().__init__()
        self.output = nn.Linear(width, outputs)

    def forward(self, vectors: Tensor, rows: Tensor) -> Tensor:
        return self.output(vectors[rows[:, 0]])


class AnswerHead(nn.Module):
    """Scores each word as the start or the rest of an answer, against [CLS] as no answer.

    One layer serves all roles: only the question tells them apart.
    """

    def __init__(self, width: int, outputs: int) -> None:
        super().__init__()
        self.roles = outputs // 3
        self.no_answer = nn.Linear(width, 1)
        self.answer = nn.Linear(width, 2)

    def forward(self, vectors: Tensor, rows: Tensor) -> Tensor:
        word, start_of_prompt, row, role = rows.T
        logits = vectors.new_tensor(NO_ROLE).repeat(int(row.max()) + 1, self.roles, 1)
        scores = [self.no_answer(vectors[start_of_prompt]), self.answer(vectors[word])]
        logits[row, role] = torch.cat(scores, dim=-1)
        return logits.flatten(1)


class ClozeHead(nn.Module):
    """Compares [MASK] with a vector per label: the last layer of a masked-LM head.

    With a graph, its event vectors are joined with the prompt's and added to [MASK] first. With
    `read_triggers`, the two triggers in the text add logits of their own.
    """

    def __init__(
        self,
        width: int,
        outputs: int,
        *,
        graph_units: int = 0,
        hard: bool = False,
        read_triggers: bool = False,
    ) -> None:
        super().__init__()
        self.hard = hard
        self.output = nn.Linear(width, outputs, bias=not hard).requires_grad_(not hard)
        self.triggers = nn.Linear(2 * width, outputs, bias=False) if read_triggers else None
        self.graph = InteractionGraph(width, graph_units, mentions=2) if graph_units else None
        if self.graph:
            self.join = nn.Linear(2 * (width + graph_units), width)

    def forward(self, vectors: Tensor, rows: Tensor) -> Tensor:
        everything = torch.arange(len(vectors), device=vectors.device)
        means = F.embedding_bag(everything, vectors, rows[:, :-1].flatten(), mode="mean")
        places = means.view(len(rows), -1, vectors.shape[1])
        mask, nodes = places[:, 0], places[:, 1:]
        if self.graph:
            in_text, in_prompt = self.graph(nodes).chunk(2, dim=1)
            joined = torch.cat([nodes[:, 2:4], in_text + in_prompt], dim=-1).flatten(1)
            # Thousands of units learn fast. The scale keeps them from drowning the prompt.
            mask = mask + self.join(joined) / 10
        logits = self.output(mask)
        return logits + self.triggers(nodes[:, :2].flatten(1)) if self.triggers else logits
