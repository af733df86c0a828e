"""The mentions of one event."""

from ..storage import Graph


def first_mentions(graph: Graph) -> list[int]:
    """For each event, the position of the first that SAME links join it to."""
    earlier = list(range(len(graph.events)))

    def first(position: int) -> int:
        while earlier[position] != position:
            position = earlier[position]
        return position

    for source, target, link in graph.placed_links:
        if link.label == "SAME":
            one, other = sorted((first(source), first(target)))
            earlier[other] = one
    for position, before in enumerate(earlier):
        earlier[position] = earlier[before]
    return earlier
