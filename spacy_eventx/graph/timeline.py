"""A Doc's events in the order in which they start."""

from collections import defaultdict
from datetime import date

from ..events import Event
from ..storage import Graph
from .consistency import Agreement


def timeline(graph: Graph) -> tuple[tuple[Event, ...], ...]:
    """A step holds the mentions of one event, and of those that are simultaneous with it.

    Where neither dates nor links decide, the text's order does.
    """
    agreement = Agreement(graph)
    temporal = (link for link in graph.relations if link.kind == "temporal")
    linked = {event for link in temporal for event in (link.source, link.target)}
    steps = defaultdict(list)
    for event, first in zip(graph.events, agreement.clusters, strict=True):
        if event.factuality != "negated" and (event.date or event in linked):
            steps[agreement.order.find(first)].append(event)
    guesses = agreement.guesses()

    def key(node: int | date) -> tuple[date, int]:
        return (node, -1) if isinstance(node, date) else (guesses[node], node)

    return tuple(tuple(steps[node]) for node in agreement.order.sorted(key) if node in steps)
