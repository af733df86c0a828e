"""What earlier releases stored must open whole. Never rewrite the files in `stored/`."""

import json

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_eventx import from_record, to_record
from spacy_eventx.batch.folder import DataSet

from .helpers import ROOT, without_scores

FIRST = ROOT / "tests/stored/0.1.0"


def records_in(folder):
    return list(map(json.loads, (folder / "records.jsonl").read_text("utf-8").splitlines()))


RECORDS = records_in(FIRST)


def test_records(blank):
    assert [to_record(from_record(blank, record)) for record in RECORDS] == RECORDS


def test_docs(blank):
    docs = DocBin(store_user_data=True).from_disk(FIRST / "docs.spacy").get_docs(blank.vocab)
    assert list(map(to_record, docs)) == RECORDS


def test_docs_without_user_data(blank):
    docs = DocBin().from_disk(ROOT / "tests/stored/0.3.0/default.spacy").get_docs(blank.vocab)
    for doc, record in zip(docs, RECORDS, strict=True):
        assert without_scores(doc) == without_scores(from_record(blank, record))


@pytest.mark.parametrize(
    ("release", "answers", "tolerance"),
    [
        ("0.1.0", "0.1.0", 1e-3),
        ("0.3.0", "0.1.0", 1e-3),
        ("0.4.0", "0.4.0", 1e-3),
        # These run in bfloat16 where the processor has it.
        ("0.4.0/prompted", "0.4.0/prompted", 1e-2),
        ("0.4.0/generator", "0.4.0/generator", 1e-2),
    ],
)
def test_a_trained_pipeline(release, answers, tolerance):
    nlp = spacy.load(ROOT / "tests/stored" / release / "pipeline")
    for record in records_in(ROOT / "tests/stored" / answers):
        doc = nlp(record["text"])
        assert without_scores(doc) == without_scores(from_record(nlp, record))
        scores = [event["score"] for event in record["events"] + record["relations"]]
        found = [item.score for item in doc._.events + doc._.event_relations]
        assert found == pytest.approx(scores, abs=tolerance)


def test_a_data_set(blank):
    stored = DataSet(ROOT / "tests/stored/0.2.0/data-set").records()
    for pair in zip(stored, RECORDS, strict=True):
        one, other = (without_scores(from_record(blank, record)) for record in pair)
        assert one == other
