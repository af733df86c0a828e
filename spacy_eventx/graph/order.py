"""A set of "comes before" constraints that refuses any that would make a cycle."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from graphlib import TopologicalSorter
from heapq import heappop, heappush
from typing import Any

Node = Hashable


class Order:
    """Keeps its nodes topologically sorted, after Pearce and Kelly (2006).

    A constraint costs a search only among the nodes that lie between its ends, so the work stays
    local in a long text.
    """

    def __init__(self, nodes: Iterable[Node]) -> None:
        self._rank = {node: rank for rank, node in enumerate(nodes)}
        self._later: dict[Node, set[Node]] = defaultdict(set)
        self._earlier: dict[Node, set[Node]] = defaultdict(set)
        self._joined_to: dict[Node, Node] = {}

    def find(self, node: Node) -> Node:
        """The node that stands for all those that were joined to this one."""
        while node in self._joined_to:
            node = self._joined_to[node]
        return node

    def add(self, first: Node, second: Node) -> bool:
        """Put `first` strictly before `second`, unless that contradicts what is there."""
        first, second = self.find(first), self.find(second)
        if self._rank[first] >= self._rank[second]:
            pushed = self._reach(second, self._later, first)
            if first in pushed:
                return False
            moved = [*self._reach(first, self._earlier, second), *pushed]
            self._rank.update(zip(moved, sorted(map(self._rank.__getitem__, moved)), strict=True))
        self._later[first].add(second)
        self._earlier[second].add(first)
        return True

    def join(self, one: Node, other: Node) -> bool:
        """Make two nodes simultaneous, unless one comes before the other."""
        first, second = sorted((self.find(one), self.find(other)), key=self._rank.__getitem__)
        if first == second:
            return True
        if second in self._reach(first, self._later, second):
            return False
        self._joined_to[second] = first
        earlier, later = self._earlier.pop(second, ()), self._later.pop(second, ())
        for node in earlier:
            self._later[node].remove(second)
        for node in later:
            self._earlier[node].remove(second)
        for pair in [*((node, first) for node in earlier), *((first, node) for node in later)]:
            self.add(*pair)
        return True

    def sorted(self, key: Callable[[Any], Any]) -> Iterator[Node]:
        """The nodes in an order that keeps every constraint, and otherwise follows `key`."""
        nodes = [node for node in self._rank if node not in self._joined_to]
        sorter = TopologicalSorter({node: self._earlier[node] for node in nodes})
        sorter.prepare()
        ready: list[Any] = []
        while sorter.is_active():
            for node in sorter.get_ready():
                heappush(ready, (key(node), self._rank[node], node))
            *_, node = heappop(ready)
            sorter.done(node)
            yield node

    def _reach(self, start: Node, edges: dict[Node, set[Node]], limit: Node) -> list[Node]:
        """The nodes that `start` leads to, up to the rank of `limit`, in their present order."""
        low, high = sorted((self._rank[start], self._rank[limit]))
        found, unvisited = {start}, [start]
        while unvisited:
            for node in edges[unvisited.pop()]:
                if node not in found and low <= self._rank[node] <= high:
                    found.add(node)
                    unvisited.append(node)
        return sorted(found, key=self._rank.__getitem__)
