import dataclasses
import datetime
import subprocess
import sys

import pytest

from spacy_eventx import Argument, Event, Relation


@pytest.fixture
def doc(blank):
    doc = blank("A quake struck Sumatra. A school collapsed in the tremor.")
    quake, collapse, tremor = Event(doc[1:2], "Disaster"), Event(doc[7:8]), Event(doc[10:11])
    struck = Event(doc[2:3], "Attack", [Argument(doc[3:4], "place", score=0.5)])
    doc._.events = [tremor, collapse, struck, quake]
    doc._.event_relations = [Relation(quake, collapse, "CAUSES"), Relation(quake, tremor, "SAME")]
    return doc


def test_a_new_doc_has_nothing(blank):
    doc = blank("Nothing here.")
    assert (doc._.events, doc._.event_relations, doc._.reference_date) == ((), (), None)


def test_events_are_sorted_and_mirrored_as_spans(doc):
    assert [e.trigger.text for e in doc._.events] == ["quake", "struck", "collapsed", "tremor"]
    assert [(s.text, s.label_) for s in doc.spans["events"]][:2] == [
        ("quake", "Disaster"),
        ("struck", "Attack"),
    ]


def test_fields_and_properties(doc):
    quake, struck, collapse, tremor = doc._.events
    assert struck.get("place") == [doc[3:4]]
    assert struck.get("agent") == []
    assert (quake.effects, quake.causes, collapse.causes) == ([collapse], [], [quake])
    assert tremor.mentions == [quake, tremor]
    assert struck.mentions == [struck]
    assert repr(struck) == "Event('struck', 'Attack', place='Sumatra')"
    assert repr(doc._.event_relations[0]) == "Relation('quake' CAUSES 'collapsed')"


def test_equality_goes_by_trigger_and_type(doc, blank):
    other = blank(doc.text)
    assert {Event(other[2:3], "Attack", score=0.1)} == {doc._.events[1]}
    assert Event(other[2:3], "Other") != doc._.events[1]
    assert Event(blank("A quake shakes")[2:3], "Attack") != doc._.events[1]


def test_results_are_immutable(doc):
    event = doc._.events[1]
    for value, field in [(event, "trigger"), (event.arguments[0], "role")]:
        with pytest.raises(dataclasses.FrozenInstanceError):
            setattr(value, field, None)


def test_assigning_events_drops_links_to_those_that_are_gone(doc):
    doc._.events = [event for event in doc._.events if event.trigger.text != "collapsed"]
    assert [link.label for link in doc._.event_relations] == ["SAME"]


def test_span_events(doc):
    assert [event.trigger.text for event in doc[2:10]._.events] == ["struck", "collapsed"]


def test_a_relation_s_kind(doc):
    first, second, *_ = doc._.events
    assert Relation(first, second, "BEFORE").kind == "temporal"
    assert Relation(first, second, "ENABLES", kind="causal").kind == "causal"
    with pytest.raises(ValueError, match="needs a kind"):
        Relation(first, second, "ENABLES")


def test_mistakes_are_refused(doc, blank):
    with pytest.raises(TypeError, match="Expected a Span"):
        Event(doc[1])
    with pytest.raises(ValueError, match="at least one word"):
        Event(doc[1:1])
    with pytest.raises(ValueError, match="probability"):
        Event(doc[1:2], score=2)
    with pytest.raises(ValueError, match="another text"):
        doc._.events = [Event(blank("Quite other words")[1:2])]
    with pytest.raises(ValueError, match=r"not in doc\._\.events"):
        doc._.event_relations = [Relation(doc._.events[0], Event(doc[0:1]), "CAUSES")]
    assert len(doc._.events) == 4


@pytest.mark.parametrize(
    "value",
    [
        "2024-03-06",
        "20240306",
        "2024-03-06T23:30:00-05:00",
        datetime.date(2024, 3, 6),
        datetime.datetime(2024, 3, 6, 12),
    ],
)
def test_reference_date(doc, value):
    doc._.reference_date = value
    assert doc._.reference_date == "2024-03-06"


@pytest.mark.parametrize("value", ["06/03/2024", "2024-02-30", 20240306])
def test_an_unclear_reference_date_is_refused(doc, value):
    with pytest.raises(ValueError, match="ISO 8601"):
        doc._.reference_date = value


def test_another_library_s_extension_is_not_overwritten():
    code = "from spacy.tokens import Doc; Doc.set_extension('events', default=1)\n"
    result = subprocess.run(
        [sys.executable, "-c", code + "import spacy_eventx"], capture_output=True, text=True
    )
    assert "needs the extension Doc._.events" in result.stderr
