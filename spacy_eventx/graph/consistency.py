"""The links of a Doc that agree with each other and with the dates. Surer links come first."""

from datetime import date
from itertools import pairwise

from ..dates.periods import Period, parse_period
from ..events import Event, Relation, revise
from ..storage import Graph
from .order import Order

_ORDERING = ("BEFORE", "CAUSES")
# Order is predicted for nearly every pair, and chains of it would outvote the few causes.
_HEAD_START_OF_CAUSES = 0.3

Placed = tuple[int, int, Relation]  # a link, after the positions of its ends


class Agreement:
    """`clusters` gives each event's first mention. `order` has those and days as its nodes."""

    def __init__(self, graph: Graph) -> None:
        self._events = graph.events
        links = sorted(graph.placed_links, key=_precedence)
        self.clusters = list(range(len(graph.events)))
        self._periods = [parse_period(event.date) for event in graph.events]
        self._same_scores: dict[int, float] = {}
        self._merge_mentions([placed for placed in links if placed[2].label == "SAME"])
        self.order = self._order_of_dates()
        self._kept = [placed for placed in links if self._accept(*placed)]

    def events(self) -> list[Event]:
        """Each with the finest date of any of its mentions."""
        periods = (self._periods[first] for first in self.clusters)
        return [
            event
            if period is None or period.value == event.date
            else revise(event, date=period.value)
            for event, period in zip(self._events, periods, strict=True)
        ]

    def relations(self) -> list[Relation]:
        same = [
            Relation(self._events[first], self._events[i], "SAME", score=self._same_scores[i])
            for i, first in enumerate(self.clusters)
            if first != i
        ]
        return same + [link for *_, link in self._kept]

    def guesses(self) -> dict[int, date]:
        """For each first mention, its first day or else that of the last dated event before it."""
        periods = {first: self._periods[first] for first in self.clusters}
        day = next((period.first for period in periods.values() if period), date.min)
        return {first: (day := p.first if p else day) for first, p in periods.items()}

    def _merge_mentions(self, links: list[Placed]) -> None:
        members = {position: [position] for position in self.clusters}
        for source, target, link in links:
            first, second = sorted((self.clusters[source], self.clusters[target]))
            one, other = self._periods[first], self._periods[second]
            if first == second or not _are_nested(one, other):
                continue
            self._periods[first] = other if not one or (other and one.contains(other)) else one
            self._same_scores[second] = link.score
            for position in members[second]:
                self.clusters[position] = first
            members[first] += members.pop(second)

    def _order_of_dates(self) -> Order:
        """A chain of the days on which periods start or stop, with the dated events hung in it."""
        guesses = self.guesses()
        periods = {first: period for first in guesses if (period := self._periods[first])}
        days = sorted({day for period in periods.values() for day in (period.first, period.stop)})
        keys = {day: (day, -1) for day in days} | {n: (day, n) for n, day in guesses.items()}
        order = Order(sorted(keys, key=keys.__getitem__))
        for pair in pairwise(days):
            order.add(*pair)
        for first, period in periods.items():
            order.add(period.first, first)
            order.add(first, period.stop)
        return order

    def _accept(self, source: int, target: int, link: Relation) -> bool:
        ends = self.clusters[source], self.clusters[target]
        if link.label == "SAME" or ends[0] == ends[1]:
            return False
        if link.label == "SIMULTANEOUS":
            return self.order.join(*ends)
        return self.order.add(*ends) if link.label in _ORDERING and link.directed else True


def _precedence(placed: Placed) -> float:
    link = placed[2]
    return -link.score - _HEAD_START_OF_CAUSES * (link.label == "CAUSES")


def _are_nested(one: Period | None, other: Period | None) -> bool:
    return not one or not other or one.contains(other) or other.contains(one)
