"""Odd texts, and living with other pipelines."""

import os
import pickle
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from spacy_eventx import add_to, to_record

from .helpers import ARTICLE, CORPUS, without_scores

SENTENCE = "Rebels attacked the town on Monday."


@pytest.mark.parametrize(
    "odd",
    [
        "\\" * 600,
        "\r\n" * 1000,
        "x" * 50_000,
        "甲收购了乙" * 400,
        "word " * 5000,
        "\U0001f30a e\u0301 \xa0\u200b \u201cso\u201d \x00\x07 [SEP] [MASK] [10]",
    ],
    ids=lambda text: ascii(text[:4]),
)
def test_the_sentence_after_an_odd_one_keeps_its_event(shipped, odd):
    doc = shipped(f"{odd}\n\n{SENTENCE}")
    event = doc._.events[-1]
    assert (event.trigger.text, event.type) == ("attacked", "Attack")
    assert doc.text[event.anchor.start :] == "attacked the town on Monday."


@pytest.mark.parametrize("shift", range(7))
def test_events_at_the_edges_of_windows_are_found_once(shipped, shift):
    """One endless sentence, moved along so that each word of a clause meets a window's edge."""
    doc = shipped("so " * shift + "rebels attacked the town on Monday, " * 60 + "rebels attacked")
    found = [event.trigger.start for event in doc._.events if event.trigger.text == "attacked"]
    assert found == [token.i for token in doc if token.text == "attacked"]


def test_a_lone_surrogate_is_named(shipped):
    with pytest.raises(UnicodeError, match="surrogates not allowed"):
        shipped("Rebels attacked \ud83c the town.")


def test_add_to_leaves_en_core_web_sm_alone():
    nlp = pytest.importorskip("en_core_web_sm").load()
    before = nlp(ARTICLE).to_json()
    doc = add_to(nlp)(ARTICLE)
    assert {field: value for field, value in doc.to_json().items() if field != "spans"} == before
    assert before["ents"] and len(doc._.events) > 3


def test_add_to_leaves_the_hosts_annotations_alone(shipped):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "GPE", "pattern": "Tarnmouth"}])
    before = nlp(ARTICLE).to_json()
    doc = add_to(add_to(nlp))(ARTICLE)
    assert {field: value for field, value in doc.to_json().items() if field != "spans"} == before
    assert nlp.pipe_names[2:] == shipped.pipe_names
    assert without_scores(nlp(SENTENCE)) == without_scores(shipped(SENTENCE))
    with pytest.raises(ValueError, match="not for 'de'"):
        add_to(spacy.blank("de"))


def test_add_to_leaves_a_hosts_transformer_alone(transformer):
    nlp = spacy.blank("en")
    nlp.add_pipe("transformer", config={"model": {"name": str(transformer)}})
    nlp.initialize()
    before = nlp(SENTENCE)._.trf_data.tensors[0]
    doc = add_to(nlp)(SENTENCE)
    assert (doc._.trf_data.tensors[0] == before).all()
    assert [event.type for event in doc._.events] == ["Attack"]


def test_two_schemas_in_eight_threads_give_the_serial_result(shipped, tiny):
    calls = [(nlp, gold["text"]) for nlp in (shipped, tiny) for gold in CORPUS] * 4

    def read(call):
        return to_record(call[0](call[1]))

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(read, calls)) == list(map(read, calls))


def test_spawned_workers_give_the_serial_result(shipped, tmp_path):
    code = f"""
import multiprocessing, spacy
if __name__ == "__main__":
    multiprocessing.set_start_method("spawn")
    docs = spacy.load("en_eventx").pipe([{SENTENCE!r}] * 2, n_process=2, batch_size=1)
    print([doc._.events for doc in docs])
"""
    (tmp_path / "main.py").write_text(code)
    output = subprocess.check_output([sys.executable, tmp_path / "main.py"], text=True)
    assert output.strip() == str([shipped(SENTENCE)._.events] * 2)


def test_a_default_docbin_keeps_the_graph(shipped):
    doc = shipped(ARTICLE)
    (copy,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(spacy.blank("en").vocab)
    for layer in ("events", "relations"):
        assert to_record(copy)[layer] == to_record(doc)[layer] != []
    copy._.events = []
    assert copy.copy()._.events == ()


@pytest.mark.parametrize(
    "name", ["triggers", "arguments", "factuality", "dates", "causal", "temporal", "coref", "graph"]
)
def test_any_later_component_can_be_left_out(shipped, name):
    with shipped.select_pipes(disable=f"eventx_{name}"):
        assert len(shipped(SENTENCE)._.events) == (name != "triggers")


def test_a_doc_of_given_words(shipped):
    doc = shipped(Doc(shipped.vocab, ["Rebels", "attacked", "New York"]))
    assert doc.to_json()["spans"]["events"][0]["label"] == "Attack"


def test_loading_unpickles_nothing_and_opens_no_socket(monkeypatch):
    for owner, name in (
        (pickle, "load"),
        (pickle, "loads"),
        (pickle, "Unpickler"),
        (socket.socket, "connect"),
    ):
        monkeypatch.setattr(owner, name, None)
    assert spacy.load("en_eventx")(SENTENCE)._.events


@pytest.mark.parametrize(
    "file", ["eventx_encoder/model", "eventx_causal/model", "eventx_causal/cfg"]
)
def test_a_cut_off_file_is_named(tiny, tmp_path, file):
    tiny.to_disk(tmp_path)
    data = (tmp_path / file).read_bytes()
    (tmp_path / file).write_bytes(data[: len(data) // 2])
    with pytest.raises(ValueError, match=f"{file.partition('/')[0]}: .* cut off"):
        spacy.load(tmp_path)


def test_the_command_line_in_an_ascii_locale_and_a_folder_with_accents(model, tmp_path):
    folder = tmp_path / "mes données"
    folder.mkdir()
    (folder / "été.txt").write_text(CORPUS[0]["text"], encoding="utf-8")
    plain = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-m", "spacy_eventx", "extract", folder, *model]
    output = subprocess.run(command, env=os.environ | plain, check=True, capture_output=True).stdout
    assert b"\\xe9t\\xe9.txt" in output
    assert b"Layoff" in output


def test_the_help_does_not_import_our_models():
    code = "import sys, spacy, spacy_eventx.cli.main; spacy.blank('en'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"spacy_eventx.models.encoder", "pandas", "networkx"} & set(modules)
