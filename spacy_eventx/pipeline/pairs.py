"""`eventx_causal`, `eventx_temporal` and `eventx_coref`: one scorer of pairs of events."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch

from ..events import OTHER, SYMMETRIC_LABELS, Event, Relation
from ..gold import Coverage, TriggerPair, links_of, trigger_pair, wanted_pairs
from ..knowledge.topic_words import stem_of
from ..models.query import Query
from ..storage import read_graph, write_graph
from ..words import Words
from .learner import QUERIES_PER_CALL, Lesson, Survey
from .loss import Floats, as_score, softmax
from .task import Task

Pair = tuple[Event, Event]  # in text order

_FARTHEST_LOOKALIKE = 200  # events


class PairScorer(Task[Pair, Relation]):
    """Gives each nearby pair no link, or one label in one direction.

    An event is paired with at most `max_neighbours` later ones, at most `max_sentence_gap`
    sentences on, and with the next `max_lookalikes` beyond those that have its stem or type. So
    the number of pairs grows linearly with the text.
    """

    def __init__(
        self,
        *args: Any,
        kind: str,
        max_sentence_gap: int,
        max_neighbours: int,
        max_lookalikes: int,
        negative_rate: float,
        **kwargs: Any,
    ) -> None:
        super().__init__(*args, **kwargs)
        self.kind = kind
        self.max_sentence_gap = max_sentence_gap
        self.max_neighbours = max_neighbours
        self.max_lookalikes = max_lookalikes
        self.negative_rate = negative_rate
        # The labels whose direction the training data shows.
        self.cfg["directed"] = []

    @property
    def outputs(self) -> list[str]:
        ways = ("forward", "backward")
        return ["no link", *(f"{label} {way}" for label in self.labels for way in ways)]

    def survey(self, example: Example, survey: Survey) -> None:
        links = links_of(example.reference, self.kind)
        if not links:
            return
        survey.labels.update(link.label for link in links)
        directed = {link.label for link in links if link.directed} - SYMMETRIC_LABELS
        self.cfg["directed"] = sorted(directed.union(self.cfg["directed"]))
        candidates = self._candidates(Words(example.predicted), example.reference._.events)
        reached = {trigger_pair(*pair) for _, pair in candidates}
        for link in links:
            if trigger_pair(link.source, link.target) not in reached:
                survey.unlearnable["links beyond max_sentence_gap or max_neighbours"] += 1

    def ask(self, words: Words) -> Iterator[tuple[Query, Pair]]:
        candidates = self._candidates(words, words.doc._.events)
        wanted = wanted_pairs(words.doc).get(self.kind)
        if wanted is None:
            return candidates
        return (candidate for candidate in candidates if trigger_pair(*candidate[1]) in wanted)

    def count_rows(self, query: Query) -> int:
        return 1

    def decode_all(
        self, n_docs: int, answers: Iterable[tuple[int, Pair, Floats]]
    ) -> list[list[Relation]]:
        """Pairs outnumber words, and most have no link, so they are decoded many at a time."""
        findings: list[list[Relation]] = [[] for _ in range(n_docs)]
        labels, calibration = self.labels, self.calibration()
        has_ways = [label in self.cfg["directed"] for label in labels]
        for batch in minibatch(answers, QUERIES_PER_CALL):
            indices, pairs, logits = zip(*batch, strict=True)
            chances = softmax(np.concatenate(logits))
            forward, backward = chances[:, 1::2], chances[:, 2::2]
            by_label = np.where(has_ways, np.maximum(forward, backward), forward + backward)
            raw, best = by_label.max(axis=1), by_label.argmax(axis=1)
            least = chances[:, 0] if self.threshold is None else calibration.invert(self.threshold)
            is_backward = (has_ways & (backward > forward))[np.arange(len(raw)), best]
            kept = np.flatnonzero(raw >= least)
            rows = zip(*(a.tolist() for a in (kept, best[kept], is_backward[kept])), strict=True)
            for row, label, turned in rows:
                link = Relation(
                    pairs[row][turned],
                    pairs[row][not turned],
                    labels[label],
                    kind=self.kind,
                    score=as_score(calibration.apply(float(raw[row]))),
                    directed=has_ways[label] or labels[label] in SYMMETRIC_LABELS,
                )
                findings[indices[row]].append(link)
        return findings

    def set_annotations(self, docs: Iterable[Doc], findings: Sequence[list[Relation]]) -> None:
        for doc, found in zip(docs, findings, strict=True):
            graph = read_graph(doc)
            others = [link for link in graph.relations if link.kind != self.kind]
            if found or len(others) < len(graph.relations):
                write_graph(doc, graph.events, others + found)

    def teach(self, words: Words, gold: Doc) -> Iterator[Lesson]:
        coverage, links = Coverage.of(gold), links_of(gold, self.kind)
        if not (links or coverage.labels(self.kind)):
            return
        columns: dict[TriggerPair, list[int]] = defaultdict(list)
        for link in links:
            forward = 1 + 2 * self.label_index(link.label, self.labels)
            if not link.directed or link.label in SYMMETRIC_LABELS:
                answers = [forward, forward + 1]
            else:
                answers = [forward + (link.source.anchor > link.target.anchor)]
            columns[trigger_pair(link.source, link.target)] += answers
        for query, pair in self._candidates(words, gold._.events):
            triggers = trigger_pair(*pair)
            if triggers in columns or coverage.judged(self.kind, triggers):
                allowed = np.zeros((1, 1 + 2 * len(self.labels)), dtype=bool)
                allowed[0, columns.get(triggers, 0)] = True
                yield Lesson(query, allowed, 1 if triggers in columns else self.negative_rate)

    def _candidates(self, words: Words, events: Sequence[Event]) -> Iterator[tuple[Query, Pair]]:
        triggers = [words.locate(event.anchor) for event in events]
        sentences = [words.sentence_index(trigger.start) for trigger in triggers]
        stems = [stem_of(event.anchor.text.split()[0].lower()) for event in events]
        lookalikes = _Lookalikes(stems, [event.type for event in events], self.max_lookalikes)
        for first, trigger in enumerate(triggers):
            in_reach = bisect_right(sentences, sentences[first] + self.max_sentence_gap)
            stop = min(first + 1 + self.max_neighbours, in_reach)
            for second in (*range(first + 1, stop), *lookalikes.of(first, stop)):
                gap, other = sentences[second] - sentences[first], triggers[second]
                if other != trigger:
                    context = range(trigger.start, max(trigger.stop, other.stop))
                    same_stem = stems[first] == stems[second]
                    query = Query(words, context, (trigger, other), gap, "", same_stem)
                    yield query, (events[first], events[second])


class _Lookalikes:
    """Finds the later events that have an event's stem or type, within an article's length."""

    def __init__(self, stems: Sequence[str], types: Sequence[str], count: int) -> None:
        self.count = count
        self.keys = [
            [(stem,), label] if label not in ("", OTHER) else [(stem,)]
            for stem, label in zip(stems, types, strict=True)
        ]
        self.positions = defaultdict(list)
        for position, keys in enumerate(self.keys):
            for key in keys:
                self.positions[key].append(position)

    def of(self, event: int, start: int) -> list[int]:
        if not self.count:
            return []
        found: set[int] = set()
        for positions in map(self.positions.__getitem__, self.keys[event]):
            first = bisect_left(positions, start)
            found.update(positions[first : first + self.count])
        return sorted(p for p in found if p - event <= _FARTHEST_LOOKALIKE)[: self.count]
