"""What a component asks of its model, whatever the architecture."""

from typing import NamedTuple

from spacy.tokens import Doc
from thinc.api import Model
from thinc.types import Floats2d


class Query(NamedTuple):
    """A stretch of a Doc and the triggers in it, as positions in `Words`."""

    doc: Doc
    context: range
    triggers: tuple[range, ...] = ()
    sentence_gap: int = 0


# Gives logits: a row per query for pairs, and a row per word of each context otherwise.
QueryModel = Model[list[Query], Floats2d]
