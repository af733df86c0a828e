"""Precision, recall and F1. Predictions count only where the gold data can judge them."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from spacy.scorer import PRFScore
from spacy.training import Example

from .events import OTHER, SYMMETRIC_LABELS, Event, Relation
from .gold import Coverage, TriggerPair, offsets, trigger_pair

Scores = dict[str, Any]
Scorer = Callable[..., Scores]


class Tally:
    """Counts matches between sets of tuples whose first item is a label."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.by_label: dict[str, PRFScore] = defaultdict(PRFScore)

    def add(self, predicted: set[Any], gold: set[Any]) -> None:
        for item in predicted | gold:
            score = self.by_label[item[0]]
            score.tp += item in predicted and item in gold
            score.fp += item not in gold
            score.fn += item not in predicted

    def totals(self) -> Scores:
        """None, where there was nothing to score."""
        total = sum(self.by_label.values(), PRFScore()).to_dict()
        return {f"{self.name}_{k}": v if self.by_label else None for k, v in total.items()}

    def scores(self) -> Scores:
        per_type = {label: score.to_dict() for label, score in sorted(self.by_label.items())}
        return self.totals() | {f"{self.name}_per_type": per_type or None}


class _Judge:
    """Knows which predictions one gold Doc has an opinion on."""

    def __init__(self, example: Example) -> None:
        self.coverage = Coverage.of(example.reference)
        self.gold: tuple[Event, ...] = example.reference._.events
        self._triggers = {offsets(event) for event in self.gold}

    def within(self, layer: str, events: Iterable[Event]) -> list[Event]:
        return [event for event in events if self.coverage.covers(layer, event.anchor.start)]

    def knows(self, event: Event) -> bool:
        """Whether the event is either a gold trigger or certainly none."""
        start = event.anchor.start
        return offsets(event) in self._triggers or self.coverage.covers("triggers", start)


def score_triggers(examples: Iterable[Example], **kwargs: Any) -> Scores:
    """`trigger`: span and type, leaving out Other. `trigger_span`: the span of any event."""
    typed, spans = Tally("trigger"), Tally("trigger_span")
    for example in examples:
        judge = _Judge(example)
        sides = example.predicted._.events, judge.gold
        unknown = {offsets(event) for event in judge.gold if not event.type}
        spans.add(*({("", offsets(e)) for e in judge.within("triggers", side)} for side in sides))
        typed.add(
            *(
                {
                    (event.type, offsets(event))
                    for event in judge.within("types", side)
                    if event.type != OTHER and offsets(event) not in unknown
                }
                for side in sides
            )
        )
    return typed.scores() | spans.totals()


def score_arguments(examples: Iterable[Example], **kwargs: Any) -> Scores:
    """An argument is right if its span, its role and its event's trigger are."""
    tally = Tally("argument")
    for example in examples:
        judge = _Judge(example)
        tally.add(
            *(
                {
                    (argument.role, argument.anchor, offsets(event))
                    for event in judge.within("arguments", side)
                    if judge.knows(event)
                    for argument in event.arguments
                }
                for side in (example.predicted._.events, judge.gold)
            )
        )
    return tally.scores()


def score_textee(examples: Iterable[Example]) -> Scores:
    """TextEE's six measures (Huang et al. 2024). CasEE's four are the first of them.

    I and C are identification and classification. A + asks for the right trigger as well.
    """
    tallies = [Tally(name) for name in ("TI", "TC", "AI", "AC", "AI+", "AC+")]
    for example in examples:
        judge = _Judge(example)
        predicted, gold = (_textee_items(judge, doc._.events) for doc in (example.x, example.y))
        for tally, *sides in zip(tallies, predicted, gold, strict=True):
            tally.add(*sides)
    return {name: value for tally in tallies for name, value in tally.scores().items()}


def _textee_items(judge: _Judge, events: Iterable[Event]) -> list[set[Any]]:
    events = [event for event in events if event.type != OTHER]
    triggers = [(event.type, offsets(event)) for event in judge.within("types", events)]
    arguments = [
        (argument.role, argument.anchor, event.type, offsets(event))
        for event in judge.within("arguments", events)
        if judge.knows(event)
        for argument in event.arguments
    ]
    return [
        {("", place) for _, place in triggers},
        set(triggers),
        {("", *argument[1:3]) for argument in arguments},
        {argument[:3] for argument in arguments},
        {("", *argument[1:]) for argument in arguments},
        set(arguments),
    ]


def score_events(examples: Iterable[Example], **kwargs: Any) -> Scores:
    examples = list(examples)
    return score_triggers(examples) | score_arguments(examples)


def score_relations(examples: Iterable[Example], *, kind: str, **kwargs: Any) -> Scores:
    """A link is right if its triggers, label and direction are; `_undirected` ignores the last."""
    directed, undirected = Tally(kind), Tally(f"{kind}_undirected")
    for example in examples:
        judge = _Judge(example)
        sides = [
            [
                link
                for link in doc._.event_relations
                if link.kind == kind
                and judge.coverage.judged(kind, _ends(link))
                and judge.knows(link.source)
                and judge.knows(link.target)
            ]
            for doc in (example.predicted, example.reference)
        ]
        either_way = {_ends(link) for link in sides[1] if not link.directed}
        directed.add(*({_with_direction(link, either_way) for link in side} for side in sides))
        undirected.add(*({(link.label, _ends(link)) for link in side} for side in sides))
    return directed.scores() | undirected.totals()


def _ends(link: Relation) -> TriggerPair:
    return trigger_pair(link.source, link.target)


def _with_direction(link: Relation, either_way: set[TriggerPair]) -> tuple[Any, ...]:
    if link.label in SYMMETRIC_LABELS or _ends(link) in either_way:
        return link.label, _ends(link)
    return link.label, (offsets(link.source), offsets(link.target))


def make_trigger_scorer() -> Scorer:
    return score_triggers


def make_argument_scorer() -> Scorer:
    return score_arguments


def make_event_scorer() -> Scorer:
    return score_events


def make_relation_scorer(kind: str) -> Scorer:
    return partial(score_relations, kind=kind)
