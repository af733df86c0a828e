"""What a component tells and asks its model, whatever the architecture."""

from collections.abc import Sequence
from typing import NamedTuple

from spacy.training import Example
from thinc.api import Model
from thinc.types import Floats2d

from ..words import Words


class Query(NamedTuple):
    """A stretch of a Doc and the triggers in it, as positions in `words`."""

    words: Words
    context: range
    triggers: tuple[range, ...] = ()
    sentence_gap: int = 0
    event_type: str = ""


class Briefing(NamedTuple):
    """What a model is initialized with. It is the only time that a model sees gold data."""

    labels: Sequence[str]
    outputs: Sequence[str]
    examples: Sequence[Example]


# Gives logits: a row per query for pairs, and a row per word of each context otherwise.
QueryModel = Model[list[Query], Floats2d]
