"""Precision, recall and F1. Predictions count only where the gold data can judge them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial
from statistics import mean
from typing import Any

from spacy.scorer import PRFScore
from spacy.training import Example

from .events import OTHER, SYMMETRIC_LABELS, Event, Relation
from .gold import Coverage, TriggerPair, links_of, offsets, trigger_pair

Scores = dict[str, Any]
Scorer = Callable[..., Scores]


_CALIBRATION_BINS = 10


class Tally:
    """Counts matches between tuples whose first item is a label.

    Predictions that come as a mapping to their scores are also kept in `outcomes`.
    """

    def __init__(self, name: str) -> None:
        self.name = name
        self.by_label: dict[str, PRFScore] = defaultdict(PRFScore)
        self.outcomes: list[tuple[float, bool]] = []
        self.errors: list[tuple[str, Any]] = []

    def add(self, predicted: Collection[Any], gold: Collection[Any]) -> None:
        for item in {*predicted, *gold}:
            score = self.by_label[item[0]]
            score.tp += item in predicted and item in gold
            score.fp += item not in gold
            score.fn += item not in predicted
            if (item in gold) != (item in predicted):
                self.errors.append(("missed" if item in gold else "wrong", item))
        if isinstance(predicted, Mapping):
            self.outcomes += [(chance, item in gold) for item, chance in predicted.items()]

    @property
    def total(self) -> PRFScore:
        return sum(self.by_label.values(), PRFScore())

    def totals(self) -> Scores:
        """None, where there was nothing to score."""
        measures = self.total.to_dict().items()
        totals = {f"{self.name}_{k}": v if self.by_label else None for k, v in measures}
        return totals | ({f"{self.name}_ece": self.calibration_error()} if self.outcomes else {})

    def scores(self) -> Scores:
        per_type = {label: score.to_dict() for label, score in sorted(self.by_label.items())}
        return self.totals() | {f"{self.name}_per_type": per_type or None}

    def calibration_error(self) -> float:
        """The mean gap between score and precision, over bins of equal width."""
        gaps: dict[int, float] = defaultdict(float)
        for chance, is_right in self.outcomes:
            gaps[min(int(chance * _CALIBRATION_BINS), _CALIBRATION_BINS - 1)] += chance - is_right
        return sum(map(abs, gaps.values())) / len(self.outcomes)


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
    typed, spans = tally_triggers(examples)
    return typed.scores() | spans.totals()


def tally_triggers(examples: Iterable[Example]) -> tuple[Tally, Tally]:
    typed, spans = Tally("trigger"), Tally("trigger_span")
    for example in examples:
        judge = _Judge(example)
        sides = example.predicted._.events, judge.gold
        unknown = {offsets(event) for event in judge.gold if not event.type}
        found, gold = (judge.within("triggers", side) for side in sides)
        places = {("", offsets(event)) for event in gold}
        spans.add({("", offsets(event)) for event in found}, places)
        # Only the score of an Other event says whether there is an event at all.
        spans.outcomes += [(e.score, ("", offsets(e)) in places) for e in found if e.type == OTHER]
        typed.add(
            *(
                {
                    (event.type, offsets(event)): event.score
                    for event in judge.within("types", side)
                    if event.type != OTHER and offsets(event) not in unknown
                }
                for side in sides
            )
        )
    return typed, spans


def score_arguments(examples: Iterable[Example], **kwargs: Any) -> Scores:
    """An argument is right if its span, its role and its event's trigger are."""
    return tally_arguments(examples).scores()


def tally_arguments(examples: Iterable[Example]) -> Tally:
    tally = Tally("argument")
    for example in examples:
        judge = _Judge(example)
        tally.add(
            *(
                {
                    (argument.role, argument.anchor, offsets(event)): argument.score
                    for event in judge.within("arguments", side)
                    if judge.knows(event)
                    for argument in event.arguments
                }
                for side in (example.predicted._.events, judge.gold)
            )
        )
    return tally


def score_factuality(examples: Iterable[Example], **kwargs: Any) -> Scores:
    """The mean over the values, on the gold events that have one."""
    tally = _tally_field(examples, "factuality")
    values = [score.to_dict() for score in tally.by_label.values()]
    means = {f"factuality_{m}": mean(value[m] for value in values) for m in "prf" if values}
    return tally.scores() | means


def score_dates(examples: Iterable[Example], **kwargs: Any) -> Scores:
    """On the gold events that have a date. `date_coverage` is the share that were given one."""
    tally = _tally_field(examples, "date")
    total = tally.total
    coverage = (total.tp + total.fp) / (total.tp + total.fn) if tally.by_label else None
    return tally.totals() | {"date_coverage": coverage}


def _tally_field(examples: Iterable[Example], field: str) -> Tally:
    tally = Tally(field)
    for example in examples:
        predicted, gold = (
            {(value, offsets(event)) for event in doc._.events if (value := getattr(event, field))}
            for doc in (example.predicted, example.reference)
        )
        judged = {place for _, place in gold}
        tally.add({item for item in predicted if item[1] in judged}, gold)
    return tally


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
    directed, undirected = tally_relations(examples, kind)
    return directed.scores() | undirected.totals()


def tally_relations(examples: Iterable[Example], kind: str) -> tuple[Tally, Tally]:
    directed, undirected = Tally(kind), Tally(f"{kind}_undirected")
    for example in examples:
        judge = _Judge(example)
        sides = [
            [
                link
                for link in links_of(doc, kind)
                if judge.coverage.judged(kind, _ends(link))
                and judge.knows(link.source)
                and judge.knows(link.target)
            ]
            for doc in (example.predicted, example.reference)
        ]
        either_way = {_ends(link) for link in sides[1] if not link.directed}
        directed.add(
            *({with_direction(link, either_way): link.score for link in side} for side in sides)
        )
        undirected.add(*({(link.label, _ends(link)) for link in side} for side in sides))
    return directed, undirected


def _ends(link: Relation) -> TriggerPair:
    return trigger_pair(link.source, link.target)


def with_direction(link: Relation, either_way: set[TriggerPair]) -> tuple[Any, ...]:
    if link.label in SYMMETRIC_LABELS or _ends(link) in either_way:
        return link.label, _ends(link)
    return link.label, (offsets(link.source), offsets(link.target))


def make_trigger_scorer() -> Scorer:
    return score_triggers


def make_argument_scorer() -> Scorer:
    return score_arguments


def make_factuality_scorer() -> Scorer:
    return score_factuality


def make_event_scorer() -> Scorer:
    return score_events


def make_relation_scorer(kind: str) -> Scorer:
    return partial(score_relations, kind=kind)
