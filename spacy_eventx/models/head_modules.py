"""The small torch modules that read the encoder's word vectors.

Each takes `vectors` (words, width) and the listener's rows, `queries` (queries, columns).
A `hinted` head also takes a vector per query for its topic words, or per trigger for knowledge.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .interaction_graph import InteractionGraph

# The outside, begin and inside logits of a role that an event cannot have.
NO_ROLE = (0.0, -30.0, -30.0)
_EXACT_DISTANCES = 8
_FARTHEST_BUCKET = 15
_MAX_BETWEEN = 256
_ATTENTION_HEADS = 4


class Head(nn.Module):
    def __init__(self, width: int, projected: int, hidden: int, outputs: int, dropout: float):
        super().__init__()
        self.project = nn.Linear(width, projected)
        self.output = nn.Linear(hidden, outputs)
        self.dropout = dropout

    def drop(self, values: Tensor) -> Tensor:
        # Not `self.training`: threads would share that.
        return F.dropout(values, self.dropout, training=torch.is_grad_enabled())


class TriggerHead(Head):
    """Scores each word of each context by itself."""

    def __init__(self, width: int, outputs: int, *, hidden: int, dropout: float, hinted: bool):
        super().__init__(width, hidden, width + hidden, outputs, dropout)
        if hinted:
            self.hint = _silent(width, hidden)

    def forward(self, vectors: Tensor, queries: Tensor, topics: Tensor | None = None) -> Tensor:
        positions, inside = _pad_ranges(queries[:, 1], queries[:, 2])
        words = self.drop(_rows(vectors, positions[inside]))
        state = self.project(words)
        if topics is not None:
            state = state + self.hint(topics).repeat_interleave(inside.sum(dim=1), dim=0)
        return self.output(torch.cat([words, F.gelu(state)], dim=-1))


class ArgumentHead(Head):
    """Reads each context once per event, with BiLSTMs that are told where the trigger is.

    A `typed` head takes the type hint last, and scores only the roles of the event's type.
    """

    def __init__(
        self,
        width: int,
        outputs: int,
        *,
        hidden: int,
        depth: int,
        dropout: float,
        hinted: bool,
        typed: bool,
    ):
        super().__init__(width, hidden, hidden, outputs, dropout)
        self.project_trigger = nn.Linear(width, 2 * hidden)
        self.distance = nn.Embedding(2 * _FARTHEST_BUCKET + 1, hidden)
        nn.init.normal_(self.distance.weight, std=0.3)
        self.layers = nn.ModuleList(_BiLSTM(hidden) for _ in range(depth))
        self.hint = _silent(width, 2 * hidden) if hinted else None
        self.hint_type = _silent(width, 2 * hidden) if typed else None
        # Where spans begin and end is learnt once, for all roles. Most roles are rare.
        self.any_role = _silent(hidden, 3) if typed else None

    def forward(self, vectors: Tensor, queries: Tensor, *hints: Tensor) -> Tensor:
        vectors = self.drop(vectors)
        words = self.project(vectors)
        triggers = self.project_trigger(vectors[queries[:, 3]])
        if self.hint:
            triggers = triggers + self.hint(hints[0])
        if not (self.hint_type and self.any_role):
            return self.output(self._read(words, triggers, queries))
        names, lacking = hints[-1].tensor_split([vectors.shape[1]], dim=1)
        triggers = triggers + self.hint_type(F.layer_norm(names, names.shape[1:]))
        states = self._read(words, triggers, queries)
        logits = self.output(states).unflatten(1, (-1, 3)) + self.any_role(states)[:, None]
        lacking = lacking.repeat_interleave(queries[:, 2] - queries[:, 1], dim=0)
        return (logits + lacking[..., None] * logits.new_tensor(NO_ROLE)).flatten(1)

    def _read(self, words: Tensor, triggers: Tensor, queries: Tensor) -> Tensor:
        lengths = queries[:, 2] - queries[:, 1]
        first_rows = lengths.cumsum(0) - lengths
        states, rows = [], []
        # Contexts of like length go together, to spend little on padding.
        for group in lengths.argsort(stable=True).split(24):
            positions, inside, bucket = _around_trigger(queries[group])
            shift, gate = triggers[group, None].chunk(2, dim=-1)
            state = _rows(words, positions) * (1 + gate.tanh()) + shift
            state = state + self.distance(bucket)
            for layer in self.layers:
                state = layer(state, lengths[group])
            states.append(_rows(state, inside.flatten().nonzero()[:, 0]))
            rows.append((positions - positions[:, :1] + first_rows[group, None])[inside])
        return self.drop(_rows(torch.cat(states), torch.cat(rows).argsort()))


class FactualityHead(Head):
    """The trigger attends over its sentence, for the words that deny it or leave it open."""

    def __init__(self, width: int, outputs: int, *, hidden: int, dropout: float):
        super().__init__(width, 2 * hidden, hidden, outputs, dropout)
        self.project_trigger = nn.Linear(width, 2 * hidden)
        self.distance = nn.Embedding(2 * _FARTHEST_BUCKET + 1, _ATTENTION_HEADS)
        self.combine = nn.Linear(hidden, hidden)
        # Such words are mostly a little to the left. Each head starts with another reach.
        away = (torch.arange(2 * _FARTHEST_BUCKET + 1) - _FARTHEST_BUCKET + 1).abs()
        self.distance.weight.data = -away[:, None] / 2.0 ** torch.arange(_ATTENTION_HEADS)

    def forward(self, vectors: Tensor, queries: Tensor) -> Tensor:
        vectors = self.drop(vectors)
        positions, inside, bucket = _around_trigger(queries)
        question, state = self.project_trigger(vectors[queries[:, 3]]).chunk(2, dim=-1)
        words = _rows(self.project(vectors), positions)
        keys, values = words.unflatten(-1, (2, _ATTENTION_HEADS, -1)).unbind(2)
        scores = (keys * question.unflatten(-1, (_ATTENTION_HEADS, -1))[:, None]).sum(dim=-1)
        scores = scores / keys.shape[-1] ** 0.5 + self.distance(bucket)
        weights = scores.masked_fill(~inside[..., None], -1e9).softmax(dim=1)
        seen = (weights[..., None] * F.gelu(values)).sum(dim=1).flatten(1)
        return self.output(self.drop(F.gelu(state + self.combine(seen))))


class PairHead(Head):
    """Scores a pair from its two triggers, the words between them and their distance.

    With `likeness`, also from how alike the triggers are.
    """

    def __init__(
        self, width: int, outputs: int, *, hidden: int, dropout: float, hinted: bool, likeness: bool
    ):
        super().__init__(width, hidden, hidden, outputs, dropout)
        self.project_triggers = nn.Linear(width, 4 * hidden)
        self.combine = nn.Linear(2 * hidden, hidden)
        self.distance = nn.Embedding(_FARTHEST_BUCKET + 1, hidden)
        self.sentence_gap = nn.Embedding(_FARTHEST_BUCKET + 1, hidden)
        for embedding in (self.distance, self.sentence_gap):
            nn.init.normal_(embedding.weight, std=0.1)
        self.likeness = nn.Linear(width + 2, hidden) if likeness else None
        if hinted:
            self.hint_graph = InteractionGraph(width, hidden, mentions=1)
            self.hint = _silent(2 * hidden, hidden)

    def forward(self, vectors: Tensor, queries: Tensor, knowledge: Tensor | None = None) -> Tensor:
        vectors = self.drop(vectors)
        gap, first, second = queries[:, 0], queries[:, 3], queries[:, 5]
        # An event is in many pairs, so it is projected once.
        events, which = torch.stack([first, second]).unique(return_inverse=True)
        triggers = _rows(vectors, events)
        projected = self.project_triggers(triggers).unflatten(-1, (2, -1))
        first_term, first_factor = _rows(projected, 2 * which[0]).chunk(2, dim=-1)
        second_term, second_factor = _rows(projected, 2 * which[1] + 1).chunk(2, dim=-1)
        lengths = (second + 1 - first).clamp(max=_MAX_BETWEEN)
        between = _range_maxima(F.gelu(self.project(vectors)), first, lengths)
        state = self.combine(torch.cat([first_factor * second_factor, between], dim=-1))
        state = state + first_term + second_term
        state = state + self.distance(_bucket(second - first)) + self.sentence_gap(_bucket(gap))
        if self.likeness:
            # Scaled so that these few numbers count as much as the many others.
            one, other = _rows(10 * F.normalize(triggers, dim=-1), which)
            product = one * other
            overall = 8 * torch.stack([product.sum(dim=-1) / 100, queries[:, -1]], dim=-1)
            state = state + self.likeness(torch.cat([product, overall], dim=-1))
        if knowledge is not None:
            nodes = torch.cat([vectors[queries[:, [3, 5]]], knowledge], dim=1)
            nodes = F.layer_norm(nodes, nodes.shape[-1:])
            state = state + self.hint(self.hint_graph(nodes).flatten(1))
        return self.output(self.drop(F.gelu(state)))


class _BiLSTM(nn.Module):
    """A residual BiLSTM. Two one-way LSTMs ignore padding, and outrun packed sequences on CPUs."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.rightward = nn.LSTM(width, width // 2, batch_first=True)
        self.leftward = nn.LSTM(width, width - width // 2, batch_first=True)
        self.mix = nn.Linear(width, width)
        self.norm = nn.LayerNorm(width)

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        steps = torch.arange(states.shape[1], device=states.device)
        rows = torch.arange(len(states), device=states.device)[:, None]
        mirrored = rows * len(steps) + (lengths[:, None] - 1 - steps) % len(steps)
        rightward = self.rightward(states)[0]
        leftward = _rows(self.leftward(_rows(states, mirrored))[0], mirrored)
        return self.norm(states + self.mix(torch.cat([rightward, leftward], dim=-1)))


def _rows(table: Tensor, positions: Tensor) -> Tensor:
    """Several times faster than indexing. The rows are numbered through all but the last axis."""
    return F.embedding(positions, table.flatten(0, -2))


def _silent(inputs: int, outputs: int) -> nn.Linear:
    """A layer that starts with no effect, so that it can join a trained head."""
    layer = nn.Linear(inputs, outputs, bias=False)
    nn.init.zeros_(layer.weight)
    return layer


def _range_maxima(rows: Tensor, starts: Tensor, lengths: Tensor) -> Tensor:
    """The maximum over each range of rows, as that of two ranges whose length is a power of two."""
    levels = lengths.float().log2().long()
    tables = [rows]
    for level in range(int(levels.max())):
        tables.append(tables[-1].maximum(tables[-1].roll(-(2**level), 0)))
    table, starts = torch.cat(tables), starts + levels * len(rows)
    return _rows(table, starts).maximum(_rows(table, starts + lengths - 2**levels))


def _around_trigger(queries: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The contexts as `_pad_ranges` gives them, and each word's bucket of signed distance."""
    _, start, stop, trigger_start, trigger_stop, _ = queries.T
    positions, inside = _pad_ranges(start, stop)
    distance = positions - positions.clamp(trigger_start[:, None], trigger_stop[:, None] - 1)
    return positions, inside, distance.sign() * _bucket(distance.abs()) + _FARTHEST_BUCKET


def _pad_ranges(starts: Tensor, stops: Tensor) -> tuple[Tensor, Tensor]:
    """Ranges as padded rows of positions, and a mask of the real ones."""
    positions = starts[:, None] + torch.arange(int((stops - starts).max()), device=starts.device)
    return positions.minimum(stops[:, None] - 1), positions < stops[:, None]


def _bucket(distance: Tensor) -> Tensor:
    """Near distances as they are, far ones on a logarithmic scale."""
    far = _EXACT_DISTANCES + 2 * (distance.clamp(min=1) / _EXACT_DISTANCES).log2()
    return distance.where(distance < _EXACT_DISTANCES, far.long()).clamp(max=_FARTHEST_BUCKET)
