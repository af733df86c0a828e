"""Extra inputs as vectors, for the shared heads. They cost no pass of the encoder."""

import random
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from thinc.api import Model
from thinc.types import Floats1d, Floats2d

from ..knowledge.table import KnowledgeTable
from ..knowledge.topic_words import TopicWords
from ..words import Words
from .listener import encoding_of
from .query import Briefing, Query

Hint = Model[list[Query], Any]

# The share of lessons whose type is withheld, so that a head can also read events of unknown types.
_UNTYPED_RATE = 0.1


def build_topic_hint(topic_words: TopicWords) -> Hint:
    """For each query, the mean of its topic words' vectors."""
    return Model(
        "topic_hint", partial(_topics, topic_words), init=partial(_fit_topics, topic_words)
    )


def build_knowledge_hint(path: str | None) -> Hint:
    """For each query and trigger, the mean word embedding of what the table says about it."""
    return Model("knowledge_hint", _knowledge, init=partial(_read_table, path))


def build_type_hint() -> Hint:
    """For each query, the mean word embedding of its type's name, and a 1 for each role it lacks.

    A type that had no arguments in the training data is all zeros.
    """
    return Model("type_hint", _types, init=_fit_types)


def _fit_types(model: Hint, X: Briefing, Y: Any = None) -> None:
    model.attrs["roles"] = list(X.labels)
    model.attrs["roles_by_type"] = {t: own for t, own in X.roles_by_type().items() if t and own}


def _types(
    model: Hint, queries: list[Query], is_train: bool
) -> tuple[Floats2d, Callable[[Any], list[Query]]]:
    encoding, roles = encoding_of(queries[0].words.doc), model.attrs["roles"]
    width = encoding.vectors.shape[1]

    @cache
    def describe(event_type: str) -> Floats1d:
        hint = model.ops.alloc1f(width + len(roles))
        if own := model.attrs["roles_by_type"].get(event_type):
            hint[:width] = encoding.embed(f" {event_type}")
            hint[width:] = model.ops.asarray1f([role not in own for role in roles])
        return hint

    types = ("" if is_train and random.random() < _UNTYPED_RATE else q.event_type for q in queries)
    return model.ops.xp.stack(list(map(describe, types))), lambda _: []


def _fit_topics(topic_words: TopicWords, model: Hint, X: Briefing, Y: Any = None) -> None:
    model.attrs["idf"] = topic_words.fit(Words(example.predicted) for example in X.examples)


def _topics(
    topic_words: TopicWords, model: Hint, queries: list[Query], is_train: bool
) -> tuple[Floats2d, Callable[[Any], list[Query]]]:
    find = topic_words.finder(model.attrs["idf"])
    hints = []
    for query in queries:
        chosen: Any = encoding_of(query.words.doc).vectors[find(query.words, query.context)]
        hints.append(chosen.sum(axis=0) / max(len(chosen), 1))
    return model.ops.xp.stack(hints), lambda _: []


def _read_table(path: str | None, model: Hint, X: Any = None, Y: Any = None) -> None:
    model.attrs["knowledge"] = KnowledgeTable.read(path)._asdict()


def _knowledge(
    model: Hint, queries: list[Query], is_train: bool
) -> tuple[Any, Callable[[Any], list[Query]]]:
    table = KnowledgeTable(**model.attrs["knowledge"])
    encoding = encoding_of(queries[0].words.doc)

    @cache
    def embed(words: Words, trigger: range) -> Floats1d:
        known = table.describe(words.span(trigger.start, trigger.stop).text)
        return encoding.embed(known) if known else model.ops.alloc1f(encoding.vectors.shape[1])

    hints = [embed(query.words, trigger) for query in queries for trigger in query.triggers]
    return model.ops.xp.stack(hints).reshape(len(queries), 2, -1), lambda _: []
