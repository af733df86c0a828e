"""KIGP's graph of events and knowledge (Eq. 4 and 5), for the prompted and the shared model."""

import torch
from torch import Tensor, nn


class InteractionGraph(nn.Module):
    """One graph convolution, ReLU(A H W), read at the event nodes.

    The nodes are `mentions` copies of the two events (the text's, then the prompt's), and then
    each event's knowledge. Other words have only their self-loops, so they change no event.
    """

    adjacency: Tensor

    def __init__(self, width: int, units: int, mentions: int) -> None:
        super().__init__()
        self.linear = nn.Linear(width, units, bias=False)
        event_event = torch.eye(mentions).kron(torch.ones(2, 2))  # with the self-loops
        event_knowledge = torch.eye(2).repeat(mentions, 1)
        adjacency = torch.cat([event_event, event_knowledge], dim=1)
        self.register_buffer("adjacency", adjacency, persistent=False)

    def forward(self, nodes: Tensor) -> Tensor:
        """(pairs, 2 * mentions + 2, width) -> (pairs, 2 * mentions, units)"""
        return self.linear(self.adjacency @ nodes).relu()
