"""The hand-over of word vectors from the encoder to the heads, and of gradients back."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from spacy.tokens import Doc
from thinc.api import Model
from thinc.types import Floats1d, Floats2d

from .query import Query


@dataclass
class Encoding:
    """A vector for each word of a Doc. In training, the heads add their gradients to it."""

    vectors: Floats2d
    n_tokens: int
    embed: Callable[[str], Floats1d]  # any text, by the encoder's word embeddings alone
    close_batch: Callable[[], None] | None = None
    gradient: Floats2d | None = None


# Beside the Doc rather than in it: never saved or copied with it, and freed with it.
ENCODINGS: WeakKeyDictionary[Doc, Encoding] = WeakKeyDictionary()


def build_listener(*hints: Model) -> Model[list[Query], tuple[Any, ...]]:
    """Gives the vectors that the queries cover, a row of positions in them per query, and hints.

    A row is the sentence gap, the start and stop of the context and of each trigger, and whether
    the triggers have the same stem.
    """
    return Model("eventx_listener", _forward, init=_init, layers=hints)


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    for hint in model.layers:
        hint.init(hint, X=X)


def _forward(
    model: Model, queries: list[Query], is_train: bool
) -> tuple[tuple[Any, ...], Callable[[Any], list[Query]]]:
    parts: list[tuple[Encoding, slice, slice]] = []
    tables, size = [], 0
    for words, group in groupby(queries, key=attrgetter("words")):
        table = _positions(list(group))
        start, stop = table[:, 1].min(), table[:, 2].max()
        table[:, 1:-1] += size - start
        tables.append(table)
        parts.append((encoding_of(words.doc), slice(start, stop), slice(size, size + stop - start)))
        size += stop - start
    vectors = model.ops.xp.concatenate([encoding.vectors[words] for encoding, words, _ in parts])

    def backprop(d_vectors: Floats2d) -> list[Query]:
        for encoding, words, place in parts:
            if encoding.gradient is None:
                encoding.gradient = model.ops.alloc2f(*encoding.vectors.shape)
            encoding.gradient[words] += d_vectors[place]
        return []

    hints = [hint(queries, is_train)[0] for hint in model.layers]
    return (vectors, model.ops.xp.asarray(np.concatenate(tables)), *hints), backprop


def _positions(queries: list[Query]) -> Any:
    """By column, which is several times faster than by query."""
    _, contexts, triggers, gaps, _, same_stems = zip(*queries, strict=True)
    ranges = contexts, *zip(*triggers, strict=True)
    bounds = [list(map(attrgetter(end), own)) for own in ranges for end in ("start", "stop")]
    return np.array([gaps, *bounds, same_stems], dtype=np.int64).T


def encoding_of(doc: Doc) -> Encoding:
    encoding = ENCODINGS.get(doc)
    if encoding is None:
        raise ValueError(
            "This component needs the vectors of eventx_encoder, which has not run on this Doc. "
            "Put eventx_encoder before it and eventx_graph after it. To train with a frozen "
            "encoder, list eventx_encoder in [training] annotating_components."
        )
    if encoding.n_tokens != len(doc):
        raise ValueError(
            "The Doc was retokenized after eventx_encoder ran. "
            "Merge or split tokens before eventx_encoder or after eventx_graph."
        )
    return encoding
