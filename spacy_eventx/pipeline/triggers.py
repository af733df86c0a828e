"""`eventx_triggers`: finds and types triggers.

Each word gets two independent verdicts: whether an event of any sort starts there, and which
of the schema's types does, if any. So a corpus that marks every event but has no types, and one
that marks only the events of its own types, teach side by side without contradiction.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import minibatch

from ..events import OTHER, Event
from ..gold import Coverage, offsets
from ..models.listener import encoding_of
from ..models.matcher import Match, Matcher, WordVectors
from ..models.query import Query
from ..words import Words
from .learner import Lesson, Survey
from .loss import Floats, Mask, as_score, partial_cross_entropy, softmax
from .task import Task

# Each group of logits is a softmax whose first class is "no".
_GROUPS = slice(0, 2), slice(2, 4), slice(4, 6), slice(6, None)
_STARTS, _CONTINUES, _TYPE_CONTINUES, _TYPE = _GROUPS
# Most words are no trigger. Starting from that saves the first steps of training.
_NO_TYPE_PRIOR = 6.0
# Triggers with several types are taken for noise, unless their share is above this.
_MIN_SHARED_TRIGGERS = 0.02
# Matrix products are slow for one sentence, and many more would not fit the processor's cache.
_SENTENCES_PER_MATCH = 16

Sentence = tuple[Words, range]
Answer = tuple[int, Sentence, Floats]


class TriggerFinder(Task[Sentence, Event]):
    """Events that a Doc already has are kept, and no new trigger overlaps them."""

    finds_triggers = True

    def __init__(
        self,
        *args: Any,
        other_threshold: float,
        added_threshold: float,
        negative_rate: float,
        **kwargs: Any,
    ) -> None:
        super().__init__(*args, **kwargs)
        self.other_threshold = other_threshold
        self.added_threshold = added_threshold
        self.negative_rate = negative_rate
        # The definitions that `add_types` was given.
        self.cfg["added_types"] = {}
        # Whether each type is weighed against "no type" alone, so that a trigger can have several.
        self.cfg["types_overlap"] = False

    @property
    def matcher(self) -> Matcher | None:
        stored = self.model.attrs.get("added_types")
        return Matcher(*stored) if stored else None

    @matcher.setter
    def matcher(self, matcher: Matcher) -> None:
        self.model.attrs["added_types"] = list(matcher)

    def word_vectors(self, answers: Sequence[Answer]) -> WordVectors:
        _, subjects, logits = zip(*answers, strict=True)
        ops, embed = self.model.ops, cache(encoding_of(subjects[0][0].doc).embed)
        in_context = [encoding_of(w.doc).vectors[own.start : own.stop] for w, own in subjects]
        alone = [embed(f" {words.texts[word].lower()}") for words, own in subjects for word in own]
        starts, _, _, types = self._probabilities(np.concatenate(logits))
        return WordVectors(
            ops.to_numpy(ops.xp.concatenate(in_context)),
            ops.to_numpy(ops.xp.concatenate(alone)).reshape(len(alone), -1),
            np.maximum(starts[:, 1], 1 - types[:, 0]),
            np.arange(len(logits)).repeat(list(map(len, logits))),
        )

    @property
    def event_types(self) -> Sequence[str]:
        return [*self.labels, *self.cfg["added_types"]]

    @property
    def types(self) -> list[str]:
        return [label for label in self.labels if label != OTHER]

    @property
    def outputs(self) -> list[str]:
        verdicts = ("starts", "continues", "type continues")
        binary = [f"{verdict} {answer}" for verdict in verdicts for answer in ("no", "yes")]
        return [*binary, "no type", *(f"type={label}" for label in self.types)]

    def overview(self, examples: Sequence[Example]) -> None:
        types: dict[Any, set[str]] = defaultdict(set)
        for index, example in enumerate(examples):
            for event in example.reference._.events:
                if event.type not in ("", OTHER):
                    types[index, offsets(event)].add(event.type)
        shared = sum(len(own) > 1 for own in types.values())
        self.cfg["types_overlap"] = shared > _MIN_SHARED_TRIGGERS * len(types)

    def survey(self, example: Example, survey: Survey) -> None:
        coverage = Coverage.of(example.reference)
        end, types = 0, defaultdict[Any, set[str]](set)
        for event in example.reference._.events:
            if event.type or coverage.covers("triggers", event.anchor.start):
                survey.labels.add(event.type or OTHER)
                own = types[offsets(event)]
                is_further_type = self.cfg["types_overlap"] and own and event.type not in own
                if event.anchor.start < end and not is_further_type:
                    survey.unlearnable["triggers that share a word with another trigger"] += 1
                own.add(event.type)
                end = max(end, event.anchor.end)

    def ask(self, words: Words) -> Iterator[tuple[Query, Sentence]]:
        for sentence in words.sentences if self.finds_triggers else ():
            yield Query(words, sentence), (words, sentence)

    def decode_all(self, n_docs: int, answers: Iterable[Answer]) -> list[list[Event]]:
        findings: list[list[Event]] = [[] for _ in range(n_docs)]
        for batch in minibatch(answers, _SENTENCES_PER_MATCH):
            for (index, subject, logits), matches in zip(batch, self._match(batch), strict=True):
                findings[index] += self._decode(subject, logits, matches)
        return findings

    def _match(self, answers: Sequence[Answer]) -> list[list[Match]]:
        """Each sentence's matches of the added types."""
        matches: list[list[Match]] = [[] for _ in answers]
        if matcher := self.matcher:
            words = self.word_vectors(answers)
            for score, run, label in matcher.find(words):
                if score >= self.added_threshold:
                    sentence = words.sentence[run.start]
                    first = int(words.sentence.searchsorted(sentence))
                    own = range(run.start - first, run.stop - first)
                    matches[sentence].append((score, own, label))
        return matches

    def _decode(self, subject: Sentence, logits: Floats, matches: list[Match]) -> Iterator[Event]:
        words, sentence = subject
        starts, continues, type_continues, types = self._probabilities(logits)
        free = np.ones(len(sentence) + 1, dtype=bool)
        free[-1] = False

        def grow(first: int, goes_on: Floats) -> Span:
            stop = first + 1
            while free[stop] and goes_on[stop, 1] > 0.5:
                stop += 1
            free[first:stop] = False
            return words.span(sentence[first], sentence.start + stop)

        for score, run, label in matches:
            if free[run.start : run.stop].all():
                free[run.start : run.stop] = False
                trigger = words.span(sentence.start + run.start, sentence.start + run.stop)
                yield Event(trigger, label, score=as_score(score))
        typed, other = self.calibration(), self.calibration("other_threshold")
        if labels := self.types:
            scores, lowest = types[:, 1:], typed.invert(self.threshold)
            for word in np.flatnonzero(scores.max(axis=1) >= lowest).tolist():
                if free[word]:
                    trigger, own = grow(word, type_continues), scores[word]
                    several = self.cfg["types_overlap"]
                    for best in np.flatnonzero(own >= lowest) if several else [own.argmax()]:
                        yield Event(trigger, labels[best], score=as_score(typed.apply(own[best])))
        if OTHER in self.labels:
            for word in np.flatnonzero(starts[:, 1] >= other.invert(self.other_threshold)).tolist():
                if free[word]:
                    score = as_score(other.apply(starts[word, 1]))
                    yield Event(grow(word, continues), OTHER, score=score)

    def _probabilities(self, logits: Floats) -> list[Floats]:
        *verdicts, types = _groups(logits)
        if not self.cfg["types_overlap"]:
            return list(map(softmax, (*verdicts, types)))
        each = softmax(_against_no_type(types))[..., 1]
        return [*map(softmax, verdicts), np.column_stack([1 - each.max(axis=1), each])]

    def set_annotations(self, docs: Iterable[Doc], findings: Sequence[list[Event]]) -> None:
        for doc, found in zip(docs, findings, strict=True):
            given = doc._.events
            taken = {token.i for event in given for token in event.trigger}
            new = [e for e in found if taken.isdisjoint(token.i for token in e.trigger)]
            doc._.events = [*given, *new]

    def teach(self, words: Words, gold: Doc) -> Iterator[Lesson]:
        coverage = Coverage.of(gold)
        allowed = np.ones((len(words), len(self.outputs)), dtype=bool)
        for layer, group in (("triggers", _STARTS), ("types", _TYPE)):
            complete = [coverage.covers(layer, start) for start in words.starts]
            allowed[np.flatnonzero(complete), group.start + 1 : group.stop] = False
        types_by_trigger = defaultdict(set)
        for event in gold._.events:
            types_by_trigger[words.locate(event.anchor)].add(event.type)
        for trigger, types in types_by_trigger.items():
            if coverage.covers("triggers", words.starts[trigger.start]):
                _mark(allowed[:, _STARTS], allowed[:, _CONTINUES], trigger, [1])
            if typed := [1 + self.label_index(t, self.types) for t in types - {"", OTHER}]:
                _mark(allowed[:, _TYPE], allowed[:, _TYPE_CONTINUES], trigger, typed)
            elif "" in types:
                allowed[trigger.start : trigger.stop, _TYPE] = True
        eventful = {words.sentence_index(trigger.start) for trigger in types_by_trigger}
        for index, sentence in enumerate(words.sentences):
            if not (mask := allowed[sentence.start : sentence.stop]).all():
                rate = 1 if index in eventful else self.negative_rate
                yield Lesson(Query(words, sentence), mask, rate)

    def compare(self, logits: Floats, allowed: Mask) -> tuple[float, Floats]:
        measures = [partial_cross_entropy] * len(_GROUPS)
        if self.cfg["types_overlap"]:
            measures[-1] = _compare_each_type
        parts = zip(measures, _groups(logits), _GROUPS, strict=True)
        losses, gradients = zip(*(m(own, allowed[:, g]) for m, own, g in parts), strict=True)
        return sum(losses), np.hstack(gradients)


def _compare_each_type(logits: Floats, allowed: Mask) -> tuple[float, Floats]:
    """A word must have every type that it is allowed, unless it is allowed anything."""
    yes = allowed[:, 1:]
    no = ~yes | allowed.all(axis=1, keepdims=True)
    loss, gradient = partial_cross_entropy(_against_no_type(logits), np.stack([no, yes], axis=-1))
    return loss, np.column_stack([gradient[..., 0].sum(axis=1), gradient[..., 1]])


def _against_no_type(logits: Floats) -> Floats:
    return np.stack(np.broadcast_arrays(logits[:, :1], logits[:, 1:]), axis=-1)


def _groups(logits: Floats) -> list[Floats]:
    logits = logits.copy()
    logits[:, _TYPE.start] += _NO_TYPE_PRIOR
    return [logits[:, group] for group in _GROUPS]


def _mark(starts: Mask, continues: Mask, trigger: range, classes: list[int]) -> None:
    """Allow only `classes` on a trigger's first word, and teach where the trigger ends."""
    starts[trigger.start] = False
    starts[trigger.start, classes] = True
    continues[trigger.start + 1 : trigger.stop] = False, True
    continues[trigger.stop : trigger.stop + 1] = True, False
