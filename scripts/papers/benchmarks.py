"""Each benchmark's splits, and the settings that its protocol dictates."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import combinations
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from spacy_eventx.corpora import READERS, ecb
from spacy_eventx.gold_files import Placed
from spacy_eventx.records import Record

_DENSE_DEV = (
    "APW19980227.0487 CNN19980223.1130.0960 NYT19980212.0019 PRI19980216.2000.0170 "
    "ed980111.1130.0089"
)
_DENSE_TEST = (
    "APW19980227.0489 APW19980227.0494 APW19980308.0201 APW19980418.0210 CNN19980126.1600.1104 "
    "CNN19980213.2130.0155 NYT19980402.0453 PRI19980115.2000.0186 PRI19980306.2000.1675"
)
_STORY_DEV_TOPICS = (37, 41)


class Split(NamedTuple):
    train: list[Record]
    dev: list[Record]
    test: list[Record]


class Benchmark(NamedTuple):
    methods: tuple[str, ...]
    read_folds: Callable[[Path], list[Split]]
    settings: dict[str, Any]


def _records(placed: Iterable[Placed]) -> list[Record]:
    return [record for _, record in placed]


def three_files(
    reader: str, pattern: str, folder: Path, names: Iterable[str] = Split._fields
) -> list[Split]:
    paths = (folder / pattern.format(name, name.title()) for name in names)
    return [Split(*(_records(READERS[reader](path)) for path in paths))]


def _timebank_dense(folder: Path) -> list[Split]:
    records = _records(READERS["timebank-dense"](folder / "timebank-dense/TimebankDense.T3.txt"))
    dev, test = ([r for r in records if r.id in ids.split()] for ids in (_DENSE_DEV, _DENSE_TEST))
    return [Split([record for record in records if record not in dev + test], dev, test)]


def _eventstoryline(folder: Path) -> list[Split]:
    """Five folds of the sorted topics, on Gao et al.'s same-sentence pairs."""
    topics: dict[int, list[Record]] = {}
    for record in _records(
        ecb.read_eventstoryline(folder / "eventstoryline", benchmark_pairs=True)
    ):
        topics.setdefault(int(str(record.id).partition("_")[0]), []).append(_judged_only(record))
    dev = [record for topic in _STORY_DEV_TOPICS for record in topics.pop(topic)]
    ordered = [topics[topic] for topic in sorted(topics)]
    size = len(ordered) // 5
    parts = [[r for topic in ordered[n * size : (n + 1) * size] for r in topic] for n in range(5)]
    return [Split(_others(parts, fold), dev, part) for fold, part in enumerate(parts)]


def _causal_timebank(folder: Path) -> list[Split]:
    """Ten folds of shuffled documents, on same-sentence pairs. There is no development set."""
    path = folder / "causal-timebank/Causal-TimeBank-CAT"
    records = [_same_sentence(record) for record in _records(READERS["causal-timebank"](path))]
    Random(0).shuffle(records)
    parts = [records[fold::10] for fold in range(10)]
    return [Split(_others(parts, fold), [], part) for fold, part in enumerate(parts)]


def _others(parts: list[list[Record]], fold: int) -> list[Record]:
    return [record for part in parts[:fold] + parts[fold + 1 :] for record in part]


def _same_sentence(record: Record) -> Record:
    pairs = [
        pair
        for start, end in record.sentences or ()
        for pair in combinations(
            (index for index, event in enumerate(record.events) if start <= event.start < end), 2
        )
    ]
    return record.model_copy(update={"pairs": {"causal": pairs}})


def _judged_only(record: Record) -> Record:
    judged = {frozenset(pair) for pair in record.pairs["causal"]}
    links = [link for link in record.relations if frozenset((link.source, link.target)) in judged]
    return record.model_copy(update={"relations": links})


def _events(reader: str, name: str, **settings: Any) -> Benchmark:
    read = partial(three_files, reader, name + "/{0}.json")
    return Benchmark(("qa", "generator"), read, settings)


_LISTED_PAIRS = {
    "components.eventx_temporal.max_sentence_gap": 10_000,
    "components.eventx_temporal.max_neighbours": 10_000,
}
# TDDiscourse has no vague pairs.
_ALWAYS_LINKED = _LISTED_PAIRS | {"components.eventx_temporal.threshold": 0.0}
_SAME_SENTENCE = {"components.eventx_causal.max_neighbours": 10_000}
BENCHMARKS = {
    **{name: _events("oneie", name) for name in ("m2e2", "phee", "sentivent", "casie", "ace05")},
    "fewfc": _events("fewfc", "fewfc", **{"nlp.lang": "zh"}),
    "eventstoryline": Benchmark(("causal",), _eventstoryline, _SAME_SENTENCE),
    "causal-timebank": Benchmark(("causal",), _causal_timebank, _SAME_SENTENCE),
    "timebank-dense": Benchmark(("temporal",), _timebank_dense, _LISTED_PAIRS),
    **{
        f"tdd-{name.lower()}": Benchmark(
            ("temporal",),
            partial(three_files, "tddiscourse", f"tddiscourse/TDD{name}/TDD{name}{{1}}.tsv"),
            _ALWAYS_LINKED,
        )
        for name in ("Man", "Auto")
    },
}
