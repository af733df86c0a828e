"""The scripts that rebuild en_eventx."""

import shutil
from random import Random

import pytest
import typer

from scripts import unpack
from scripts.argument_texts import generate, read_dev
from scripts.marked_text import read_marked_texts
from scripts.passages import cut, join, sentences_of
from scripts.prepare import word_runs
from spacy_eventx import from_record
from spacy_eventx.records import parse_record

from .helpers import record

TEXT = "Rain fell. Dogs sat. People fled."
RECORD = parse_record(
    record(
        TEXT,
        [("fell", "", {}), ("sat", "", {}), ("fled", "", {"agent": "People"})],
        [(0, "CAUSES", 1), (0, "CAUSES", 2)],
        sentences=[[0, 10], [11, 20], [21, 33]],
        labelled={"causal": True, "triggers": [[5, 27]]},
        pairs={"causal": [[0, 1], [0, 2]]},
    )
)


def test_leaving_a_sentence_out_moves_the_rest(blank):
    joined = join(sentences_of(RECORD)[::2])
    doc = from_record(blank, joined)
    assert doc.text == "Rain fell. People fled."
    assert [repr(link) for link in doc._.event_relations] == ["Relation('fell' CAUSES 'fled')"]
    assert doc._.events[1].get("agent")[0].text == "People"
    assert joined.pairs == {"causal": [(0, 1)]}
    assert joined.labelled["triggers"] == [(5, 10), (11, 17)]


def test_passages_hold_every_sentence_once():
    passages = cut(sentences_of(RECORD), range(4, 5), Random(0))
    assert [passage.text for passage in passages] == ["Rain fell. Dogs sat.", "People fled."]


def test_a_held_out_sentence_is_recognised_in_another_corpus():
    held_out = set(word_runs("The king's army crossed the river (at night) in 1066."))
    assert held_out == set(word_runs("the king 's army crossed the river ( at night ) in 1066 ."))
    assert held_out.isdisjoint(word_runs("The king's army crossed the hills at night in 1066."))


def test_the_model_labelled_texts_are_valid(blank):
    docs = {doc.text: doc for doc in (from_record(blank, own) for own in read_marked_texts())}
    doc = docs["A spark ignited the dust, and the silo blew up."]
    assert [
        (r.source.trigger.text, r.label)
        for r in doc._.event_relations
        if r.target.trigger.text == "blew up"
    ] == [
        ("spark", "BEFORE"),
        ("ignited", "CAUSES"),
        ("ignited", "BEFORE"),
    ]
    assert not any("[" in text for text in docs)


def test_the_argument_grammar_gives_whole_sentences():
    for sentence in [*generate(200, Random(0)), *read_dev()]:
        (event,) = sentence.events
        assert event.arguments
        assert not set(sentence.text) & set("<>()[]|")


def test_unpacking_lays_out_the_corpora(tmp_path, capsys):
    for file in ("ECB+_LREC2014/a.xml", "data/TempEval3/a.tml", "annot.train.csv"):
        (tmp_path / "source/top" / file).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "source/top" / file).touch()
    for archive, _ in unpack.SOURCES.values():
        name, _, suffix = archive.partition(".")
        kind = "zip" if suffix == "zip" else "gztar"
        shutil.make_archive(tmp_path / "corpora/downloads" / name, kind, tmp_path / "source")
    with pytest.raises(typer.Exit):
        unpack.main(tmp_path / "corpora")
    assert "maven/train.jsonl" in capsys.readouterr().err
    for file in ("ecbplus/ECB+_LREC2014/a.xml", "tempeval3/a.tml", "qanom/annot.train.csv"):
        assert (tmp_path / "corpora" / file).exists()
