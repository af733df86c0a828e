"""The shared architectures: a listener to `eventx_encoder`, then a torch head."""

from collections.abc import Callable
from functools import partial

from thinc.api import Model
from torch import nn

from ..knowledge.topic_words import TopicScope, TopicWords
from .head_modules import ArgumentHead, FactualityHead, PairHead, TriggerHead
from .headed import build_headed
from .hints import build_knowledge_hint, build_topic_hint, build_type_hint
from .listener import build_listener
from .query import QueryModel


def build_triggers(
    hidden: int = 256,
    dropout: float = 0.1,
    topic_words: int = 0,
    topic_scope: TopicScope = "sentence",
) -> QueryModel:
    hint = build_topic_hint(TopicWords(topic_words, topic_scope)) if topic_words else None
    return _build(partial(TriggerHead, hidden=hidden, dropout=dropout), hint)


def build_arguments(
    hidden: int = 128,
    depth: int = 2,
    dropout: float = 0.1,
    topic_words: int = 0,
    topic_scope: TopicScope = "sentence",
    event_types: bool = False,
) -> QueryModel:
    hint = build_topic_hint(TopicWords(topic_words, topic_scope)) if topic_words else None
    head = partial(ArgumentHead, hidden=hidden, depth=depth, dropout=dropout, typed=event_types)
    return _build(head, hint, build_type_hint() if event_types else None)


def build_factuality(hidden: int = 128, dropout: float = 0.1) -> QueryModel:
    head = partial(FactualityHead, hidden=hidden, dropout=dropout)
    return build_headed("eventx_shared", build_listener(), head)


def build_pairs(
    hidden: int = 192,
    dropout: float = 0.2,
    likeness: bool = False,
    knowledge: bool = False,
    knowledge_table: str | None = None,
) -> QueryModel:
    hint = build_knowledge_hint(knowledge_table) if knowledge else None
    return _build(partial(PairHead, hidden=hidden, dropout=dropout, likeness=likeness), hint)


def _build(
    make_head: Callable[..., nn.Module], hint: Model | None, last_hint: Model | None = None
) -> QueryModel:
    make_head = partial(make_head, hinted=hint is not None)
    listener = build_listener(*filter(None, (hint, last_hint)))
    return build_headed("eventx_shared", listener, make_head)
