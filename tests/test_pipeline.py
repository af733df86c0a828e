"""The shipped pipeline, as its users call it."""

import pickle
import textwrap
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import distribution

import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_eventx import Event, to_record
from spacy_eventx.models.listener import ENCODINGS

from .helpers import ARTICLE, ROOT, without_scores

TEXTS = [ARTICLE, "Police arrested two men after a bomb destroyed a car.", "Prices rose."]


def test_an_article_gives_a_whole_graph(shipped):
    doc = shipped(ARTICLE)
    events = {event.trigger.text: event for event in doc._.events}
    assert events["destroyed"].type == "Destroying"
    assert [span.text for span in events["destroyed"].get("patient")] == ["a bridge"]
    assert {"CAUSES", "BEFORE"} <= {link.label for link in doc._.event_relations}
    assert next(doc.sents).text.strip() == "River bursts its banks in Tarnmouth"


def test_the_shipped_schema_and_size(shipped):
    names = "encoder triggers arguments factuality dates causal temporal coref graph"
    assert shipped.pipe_names == [f"eventx_{name}" for name in names.split()]
    assert len(shipped.get_pipe("eventx_triggers").labels) == 169
    roles = "agent amount cause destination manner origin patient place purpose recipient time"
    assert shipped.get_pipe("eventx_arguments").labels == tuple(roles.split())
    assert sum(path.stat().st_size for path in (ROOT / "en_eventx").rglob("*")) < 50e6


def test_what_happened_when_once_and_why(shipped):
    doc = shipped.make_doc(
        "A fire destroyed a warehouse in Leith on Monday. The blaze injured two guards. "
        "The owner did not close the site, and will rebuild it next year."
    )
    doc._.reference_date = "2024-03-06"
    events = {event.trigger.text: event for event in shipped(doc)._.events}
    assert [
        (events[word].factuality, events[word].date) for word in ("blaze", "close", "rebuild")
    ] == [
        ("actual", "2024-03-04"),
        ("negated", None),
        ("possible", "2025"),
    ]
    assert events["blaze"].mentions == [events["fire"], events["blaze"]]
    assert events["blaze"] in events["injured"].causes
    assert doc._.timeline[0] == (events["fire"], events["blaze"])
    assert doc._.timeline[-1] == (events["rebuild"],)


def test_every_entry_point_loads():
    entry_points = distribution("en_eventx").entry_points
    assert len(entry_points) > 15
    assert all(entry_point.load() for entry_point in entry_points)


def test_running_again_changes_nothing(shipped):
    doc = shipped(ARTICLE)
    before = doc.to_bytes()
    assert shipped(doc).to_bytes() == before


def test_no_vectors_are_left_behind(shipped):
    doc = shipped(ARTICLE)
    assert doc not in ENCODINGS
    assert len(doc.to_bytes()) < 40 * len(ARTICLE) + 10_000


def test_blank_texts_leave_their_batch_alone(shipped):
    docs = list(shipped.pipe(["", TEXTS[0], " \n\t ", TEXTS[1], "\u200b"]))
    assert [doc._.events for doc in docs[::2]] == [(), (), ()]
    assert [*map(without_scores, docs[1::2])] == [*map(without_scores, shipped.pipe(TEXTS[:2]))]
    assert shipped("")._.events == ()


def test_processes_and_threads_give_the_serial_result(shipped):
    serial = [without_scores(shipped(text)) for text in TEXTS * 2]
    forked = shipped.pipe(TEXTS * 2, n_process=2, batch_size=2)
    assert [*map(without_scores, forked)] == serial
    with ThreadPoolExecutor(3) as pool:
        assert [*map(without_scores, pool.map(shipped, TEXTS * 2))] == serial


def test_a_pipeline_pickles_for_spawned_workers(tiny):
    text = "A storm hit the town [SEP]."
    assert to_record(pickle.loads(pickle.dumps(tiny))(text)) == to_record(tiny(text))


@pytest.mark.parametrize("disabled", [["eventx_triggers"], []])
def test_a_user_s_triggers_are_kept(shipped, disabled):
    doc = shipped.make_doc("An earthquake struck Sumatra on Monday, and a school collapsed.")
    doc._.events = given_events = [Event(doc[1:2]), Event(doc[10:11], "Mine")]
    with shipped.select_pipes(disable=disabled):
        doc = shipped(doc)
    kept = [event for event in doc._.events if event.trigger.text != "struck"]
    assert kept == given_events
    assert [span.text for span in kept[1].get("patient")] == ["a school"]


def test_arguments_stay_within_the_doc_s_own_sentences(shipped):
    words = ["Rebels", "attacked", "the", "town", "on", "Monday"]
    doc = shipped(Doc(shipped.vocab, words, sent_starts=[True, False, False, False, True, False]))
    assert [argument.span.text for argument in doc._.events[0].arguments] == ["Rebels", "the town"]


def test_a_long_text_is_read_to_its_end(shipped):
    doc = shipped("Rebels attacked the town on Monday. " * 150)
    assert [event.trigger.text for event in doc._.events] == ["attacked"] * 150
    assert doc._.events[-1].get("agent")[0].start == len(doc) - 7


def test_wrapping_and_line_ends_change_nothing(shipped):
    def summary(text):
        doc = shipped(text)
        arguments = [" ".join(a.span.text.split()) for e in doc._.events for a in e.arguments]
        return arguments, [repr(link) for link in doc._.event_relations]

    wrapped = "\n\n".join(textwrap.fill(part, 72) for part in ARTICLE.split("\n\n"))
    for text in (wrapped, wrapped.replace("\n", "\r\n"), ARTICLE.replace(" ", "  ")):
        assert summary(text) == summary(ARTICLE)


def test_a_head_without_the_encoder_says_so(shipped):
    with shipped.select_pipes(disable=["eventx_encoder"]), pytest.raises(ValueError) as error:
        shipped(ARTICLE)
    assert "needs the vectors of eventx_encoder" in str(error.value)


@given(st.lists(st.sampled_from(["A storm hit ", "laid off", ". ", "\n"]) | st.text(max_size=4)))
def test_offsets_slice_any_text(tiny, parts):
    data = to_record(tiny("".join(parts)))
    assert data["text"] == "".join(parts)
    for event in data["events"]:
        for span in (event, *event["arguments"]):
            assert data["text"][span["start"] : span["end"]] == span["text"]
