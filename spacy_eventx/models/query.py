"""What a component tells and asks its model, whatever the architecture."""

from collections.abc import Sequence
from typing import NamedTuple

from spacy.training import Example
from thinc.api import Model
from thinc.types import Floats2d

from ..events import Event
from ..words import Words


class Query(NamedTuple):
    """A stretch of a Doc and the triggers in it, as positions in `words`."""

    words: Words
    context: range
    triggers: tuple[range, ...] = ()
    sentence_gap: int = 0
    event_type: str = ""
    same_stem: bool = False  # of a pair's triggers


def event_query(words: Words, event: Event, reach: int) -> Query:
    """About one event: its trigger's sentence, at most `reach` words to either side."""
    trigger = words.locate(event.anchor)
    first, last = (words.sentences[words.sentence_index(trigger[i])] for i in (0, -1))
    start = max(first.start, trigger.start - reach)
    stop = min(last.stop, trigger.stop + reach)
    return Query(words, range(start, stop), (trigger,), event_type=event.type)


class Briefing(NamedTuple):
    """What a model is initialized with. It is the only time that a model sees gold data."""

    labels: Sequence[str]
    outputs: Sequence[str]
    examples: Sequence[Example]

    def roles_by_type(self, untyped: str = "") -> dict[str, list[str]]:
        roles: dict[str, set[str]] = {}
        for example in self.examples:
            for event in example.reference._.events:
                own = roles.setdefault(event.type or untyped, set())
                own.update(argument.role for argument in event.arguments)
        return {label: sorted(own) for label, own in roles.items()}


# Gives logits: a row per query for pairs, and a row per word of each context otherwise.
QueryModel = Model[list[Query], Floats2d]
