"""Which parts of the public corpora train en_eventx, and which are held out."""

import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from spacy_eventx import DataError
from spacy_eventx.corpora import ecb, maven, meci, propbank, qanom, timeml, uds
from spacy_eventx.gold_files import Placed
from spacy_eventx.records import Record

from .argument_texts import read_dev
from .marked_text import read_marked_texts
from .overlay import with_factuality, with_links

DEV_TOPICS = (12, 18, 35)
TEST_TOPICS = range(36, 46)


class Splits(NamedTuple):
    train: dict[str, list[Record]]
    dev: dict[str, list[Record]]
    test: dict[str, list[Record]]


def read_splits(folder: Path) -> Splits:
    ewt = folder / "propbank-ewt/UD_English-EWT/not-to-release/file-lists"
    typed = _records(maven.read_maven(folder / "maven/train.jsonl"))
    ordered = [
        *_records(timeml.read_matres(folder / "matres/timebank.txt"), expected=182),
        *_records(timeml.read_matres(folder / "matres/aquaint.txt"), expected=73),
    ]
    stories = _records(ecb.read_eventstoryline(folder / "eventstoryline"), expected=258)
    benchmark = _records(ecb.read_eventstoryline(folder / "eventstoryline", benchmark_pairs=True))
    story_names = {record.id for record in stories}
    news = _records(ecb.read_ecbplus(folder / "ecbplus"), expected=982)
    chunks = folder / "meci/meci-v0.1-public/causal-en"
    judged = _records(uds.read_uds(ewt / "files.train"))
    roles = with_factuality(_records(propbank.read_propbank(ewt / "files.train"), 540), judged)
    dense = _records(timeml.read_dense_links(folder / "timebank-dense/TimebankDense.T3.txt"))
    written = list(read_marked_texts())
    train = {
        "maven": [record for record in typed if not _one_in(20, record)],
        "propbank": roles,
        "matres": [record for record in ordered if not _one_in(12, record)],
        "eventstoryline": [record for record in stories if _has_training_topic(record)],
        "ecbplus": [r for r in news if _has_training_topic(r) and r.id not in story_names],
        "maven-causal": _records(maven.read_maven_causal(folder / "maven/causal-undirected.json")),
        "meci": _records([*meci.read_meci(chunks / "train"), *meci.read_meci(chunks / "dev")]),
        "qanom": _records(qanom.read_qanom(folder / "qanom/annot.train.csv"), expected=7114),
        "uds": judged,
        "coreference": [record for record in news if _has_training_topic(record)],
        "written": [record for record in written if not _one_in(8, record)],
    }
    train["order"] = with_links(train["matres"], dense)
    dev = _benchmarks(
        typed=[record for record in typed if _one_in(20, record)],
        roles=_records(propbank.read_propbank(ewt / "files.dev"))[::2],
        ordered=[record for record in ordered if _one_in(12, record)],
        stories=[record for record in benchmark if _topic(record) in DEV_TOPICS],
        judged=_records(uds.read_uds(ewt / "files.dev"))[::2],
        news=[record for record in news if _topic(record) in DEV_TOPICS],
    )
    dev["written"] = [record for record in written if _one_in(8, record)]
    dev["news-arguments"] = read_dev()
    platinum = _records(timeml.read_matres(folder / "matres/platinum.txt"), expected=20)
    test = _benchmarks(
        typed=_records(maven.read_maven(folder / "maven/valid.jsonl")),
        roles=_records(propbank.read_propbank(ewt / "files.test")),
        ordered=platinum,
        stories=[record for record in benchmark if _topic(record) in TEST_TOPICS],
        judged=_records(uds.read_uds(ewt / "files.test")),
        news=[record for record in news if _topic(record) in TEST_TOPICS],
    )
    test["matres-raw"] = platinum
    test["eventstoryline-raw"] = [record for record in benchmark if _topic(record) in TEST_TOPICS]
    return Splits(train, dev, test)


def _benchmarks(
    typed: list[Record],
    roles: list[Record],
    ordered: list[Record],
    stories: list[Record],
    judged: list[Record],
    news: list[Record],
) -> dict[str, list[Record]]:
    """Each set keeps the one layer that it measures. Those without triggers get the gold ones."""
    return {
        "maven": typed,
        "tempeval3": _only("triggers", ordered),
        "propbank": _only("arguments", roles),
        "matres": _only("temporal", ordered),
        "eventstoryline": _only("causal", stories),
        "uds": judged,
        "ecbplus": _only("coreference", news),
    }


def _only(layer: str, records: list[Record]) -> list[Record]:
    return [
        record.model_copy(
            update={
                "labelled": {layer: (record.labelled or {})[layer]},
                "pairs": {kind: pairs for kind, pairs in record.pairs.items() if kind == layer},
            }
        )
        for record in records
    ]


def _records(placed: Iterable[Placed], expected: int | None = None) -> list[Record]:
    """`spacy project assets` does not fail when a download does, hence the counts."""
    places, records = zip(*placed, strict=True)
    if expected not in (None, len(records)):
        raise DataError(f"{places[0]}: its corpus has {len(records)} texts, not {expected}")
    return list(records)


def _one_in(count: int, record: Record) -> bool:
    return zlib.crc32(str(record.id).encode()) % count == 0


def _topic(record: Record) -> int:
    return int(str(record.id).partition("_")[0])


def _has_training_topic(record: Record) -> bool:
    return _topic(record) not in (*DEV_TOPICS, *TEST_TOPICS)
