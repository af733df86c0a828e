"""Filtering a Doc's events, and merging the mentions of each."""

from collections import Counter
from dataclasses import dataclass, replace
from difflib import get_close_matches

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import DataError
from ..events import OTHER, Event, Relation, revise
from ..graph.clusters import first_mentions
from ..loading import schema_of
from ..pipeline.factuality import FactualityJudge
from ..storage import Graph, read_graph, write_graph

# Where mentions disagree evenly, the earlier of these stands.
_CAUTION = ("negated", "possible", "actual", None)


@dataclass(frozen=True)
class Selection:
    min_score: float = 0.0
    only_types: tuple[str, ...] = ()
    only_actual: bool = False
    merge_mentions: bool = False

    def check(self, nlp: Language) -> None:
        """Refuse a filter that this pipeline could never satisfy."""
        types = {label.lower(): label for label in schema_of(nlp, "types")}
        for label in self.only_types:
            if label.lower() not in types:
                near = [types[name] for name in get_close_matches(label.lower(), types, cutoff=0.5)]
                hint = f"; it has {', '.join(near)}" if near else ""
                raise DataError(f"--only-types: the pipeline has no type {label!r}{hint}")
        judges = (c for _, c in nlp.pipeline if isinstance(c, FactualityJudge) and c.labels)
        if self.only_actual and not any(judges):
            raise DataError("--only-actual: the pipeline does not judge factuality")

    def apply(self, doc: Doc) -> Doc:
        if self == Selection():
            return doc
        graph = read_graph(doc)
        graph = Graph(graph.events, (r for r in graph.relations if r.score >= self.min_score))
        clusters: dict[int, list[int]] = {}
        for position, first in enumerate(first_mentions(graph)):
            clusters.setdefault(first, []).append(position)
        same_scores = {link.target: link.score for link in graph.relations if link.label == "SAME"}
        standing: dict[int, Event] = {}
        links = []
        for cluster in clusters.values():
            if self.merge_mentions:
                merged = self._merged([graph.events[position] for position in cluster])
                standing |= dict.fromkeys(cluster, merged) if self._keeps(merged) else {}
                continue
            kept = [position for position in cluster if self._keeps(graph.events[position])]
            standing |= {at: self._with_sure_arguments(graph.events[at]) for at in kept}
            for mention in (standing[at] for at in kept[1:]):
                score = same_scores.get(mention, 1.0)
                links.append(Relation(standing[kept[0]], mention, "SAME", score=score))
        # Of two links that merging makes one, the later is stored.
        for source, target, link in sorted(graph.placed_links, key=lambda placed: placed[2].score):
            one, other = standing.get(source), standing.get(target)
            if one and other and one is not other and link.label != "SAME":
                links.append(replace(link, source=one, target=other))
        write_graph(doc, {id(event): event for event in standing.values()}.values(), links)
        return doc

    def _keeps(self, event: Event) -> bool:
        return (
            event.score >= self.min_score
            and self._has_type(event)
            and (not self.only_actual or event.factuality == "actual")
        )

    def _has_type(self, event: Event) -> bool:
        return not self.only_types or event.type.lower() in map(str.lower, self.only_types)

    def _with_sure_arguments(self, event: Event) -> Event:
        return revise(event, arguments=[a for a in event.arguments if a.score >= self.min_score])

    def _merged(self, mentions: list[Event]) -> Event:
        """The first mention that passes the filters and has a type, with everyone's arguments."""
        main = min(
            mentions,
            key=lambda e: (not self._has_type(e), e.score < self.min_score, e.type in ("", OTHER)),
        )
        votes = Counter(mention.factuality for mention in mentions)
        pooled = sorted((a for e in mentions for a in e.arguments), key=lambda a: a.score)
        distinct = {(a.role, a.anchor.text.casefold()): a for a in pooled}.values()
        arguments = sorted(distinct, key=lambda argument: argument.key)
        factuality = max(_CAUTION, key=votes.__getitem__)
        return self._with_sure_arguments(revise(main, arguments=arguments, factuality=factuality))
