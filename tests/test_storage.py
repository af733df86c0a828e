import gc
import pickle
import weakref

import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin

from spacy_eventx import Argument, DataError, Event, Relation, from_record, to_record

from .helpers import CORPUS, record, without_scores


def through_docbin(doc):
    packed = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    return next(DocBin(store_user_data=True).from_bytes(packed).get_docs(doc.vocab))


COPIES = [
    lambda doc: Doc(doc.vocab).from_bytes(doc.to_bytes()),
    through_docbin,
    lambda doc: pickle.loads(pickle.dumps(doc)),
    Doc.copy,
    lambda doc: Doc.from_docs([doc]),
    lambda doc: doc[:].as_doc(copy_user_data=True),
]


@pytest.fixture
def doc(blank):
    return from_record(blank, CORPUS[0])


@pytest.mark.parametrize("copy", COPIES)
def test_a_copy_has_the_same_graph(doc, copy):
    copied = copy(doc)
    assert to_record(copied) == to_record(doc)
    assert all(event.trigger.doc is copied for event in copied._.events)
    copied._.events = []
    assert len(doc._.events) == 2


@given(st.data())
def test_any_graph_survives_bytes_and_records(blank, data):
    doc = blank("one two  three\nfour five, six")
    words = [token.i for token in doc if not token.is_space]
    spans = st.lists(st.sampled_from(words), min_size=1).map(lambda i: doc[min(i) : max(i) + 1])
    scores, labels = st.floats(0, 1), st.sampled_from("AB")
    arguments = st.lists(st.builds(Argument, spans, labels, score=scores), max_size=2)
    events = st.builds(Event, spans, labels, arguments, score=scores)
    doc._.events = data.draw(st.lists(events, min_size=2, max_size=5, unique=True))
    ends = data.draw(st.lists(st.permutations(doc._.events), max_size=4))
    links = {Relation(source, target, "CAUSES") for source, target, *_ in ends}
    doc._.event_relations = links
    assert set(doc._.event_relations) == links
    assert to_record(COPIES[0](doc)) == to_record(doc)
    assert to_record(from_record(blank, to_record(doc))) == to_record(doc)


def test_equal_events_keep_their_own_arguments_and_links(blank):
    doc = blank("Ann and Bo left, so we wept")
    ann, bo = (Event(doc[3:4], "Go", [Argument(doc[i : i + 1], "agent")]) for i in (0, 2))
    doc._.events = [ann, bo, Event(doc[7:8])]
    doc._.event_relations = [Relation(bo, doc._.events[2], "CAUSES")]
    [link] = through_docbin(doc)._.event_relations
    assert link.source.get("agent")[0].text == "Bo"


def test_joined_docs_keep_both_graphs(blank, doc):
    second = from_record(blank, CORPUS[1])
    joined = Doc.from_docs([doc, second])
    assert [repr(e) for e in joined._.events] == [repr(e) for e in doc._.events + second._.events]
    assert len(joined._.event_relations) == 5
    assert joined._.events[-1].trigger.start_char == joined.text.index("sang")


def test_a_slice_keeps_what_lies_inside_it(blank, doc):
    part = doc[8:].as_doc(copy_user_data=True)
    assert without_scores(part) == ([(0, 8, "Layoff", [("patient", "forty workers")])], [])


def test_what_a_slice_left_out_does_not_return_in_another_text(blank, doc):
    part = doc[:6].as_doc(copy_user_data=True)
    joined = Doc.from_docs([part, blank("Some other words stand here now, and go on.")])
    assert [event.trigger.text for event in joined._.events] == ["hit"]
    assert joined._.event_relations == ()


def test_retokenizing_moves_nothing(doc):
    before, held = to_record(doc), doc._.events[1]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:2])
        retokenizer.split(doc[11], ["work", "ers"], heads=[(doc[11], 1), doc[10]])
    assert to_record(doc) == before
    assert (held.trigger.text, held.trigger.start) == ("laid off", 7)
    assert [span.text for span in held.get("patient")] == ["forty workers"]


def test_a_trigger_merged_into_a_longer_token_grows_to_it(doc):
    before = to_record(doc)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[1:3])
    assert doc._.events[0].trigger.text == "storm hit"
    assert to_record(through_docbin(doc)) == before


def test_what_a_slice_left_out_overwrites_nothing(blank, doc):
    first = from_record(blank, record("A crowd met the mayor.", [("met", "Meet", {})]))
    joined = Doc.from_docs([first, doc[6:].as_doc(copy_user_data=True)], ensure_whitespace=False)
    assert [event.trigger.text for event in joined._.events] == ["met", "laid off"]


def test_partial_labels_move_with_the_text(blank):
    doc = from_record(blank, CORPUS[0] | {"labelled": {"triggers": [[2, 30]], "types": True}})
    part = doc[6:].as_doc(copy_user_data=True)
    assert to_record(part)["labelled"] == {"triggers": [[0, 8]], "types": True}
    joined = Doc.from_docs([blank("Hi. "), doc])
    assert to_record(joined)["labelled"] == {"triggers": [[6, 34]], "types": [[4, 58]]}


def test_reading_events_keeps_few_docs_alive(blank):
    references = []
    for _ in range(30):
        doc = from_record(blank, CORPUS[0] | {"text": CORPUS[0]["text"] + " So." * 1500})
        assert doc._.events
        references.append(weakref.ref(doc))
    gc.collect()
    assert sum(reference() is not None for reference in references) <= 4


def test_data_from_a_newer_release_is_refused(doc):
    next(iter(doc.user_data.values()))["version"] = 99
    with pytest.raises(DataError, match="format version 99"):
        _ = doc.copy()._.events


def test_a_join_of_docs_without_user_data_never_drops_events_silently(blank):
    whole = from_record(blank, CORPUS[0])
    [bare] = DocBin().from_bytes(DocBin(docs=[whole]).to_bytes()).get_docs(blank.vocab)
    joined = Doc.from_docs([whole, bare])
    with pytest.raises(DataError, match="lost events when it was joined"):
        to_record(joined)
    del joined.spans["events"]
    assert len(joined._.events) == 2
    bare._.events = bare._.events
    assert len(Doc.from_docs([whole, bare])._.event_relations) == 4
