import pytest
from spacy.training import Example

from spacy_eventx import from_record
from spacy_eventx.scoring import score_arguments, score_relations, score_triggers

from .helpers import record

TEXT = "Rain fell, rivers rose, people fled and dogs barked."
FELL, ROSE, FLED, BARKED = ((word, "Go", {}) for word in ("fell", "rose", "fled", "barked"))


@pytest.fixture
def pair(blank):
    return lambda found, gold: [Example(from_record(blank, found), from_record(blank, gold))]


def test_triggers_leave_other_out_of_the_typed_score(pair):
    found = record(TEXT, [FELL, ("rose", "Grow", {}), ("barked", "Other", {})])
    scores = score_triggers(pair(found, record(TEXT, [FELL, ROSE, FLED])))
    assert (scores["trigger_p"], scores["trigger_r"]) == pytest.approx((1 / 2, 1 / 3))
    assert scores["trigger_span_f"] == pytest.approx(2 / 3)
    assert scores["trigger_per_type"]["Go"]["p"] == pytest.approx(1)


def test_unlabelled_text_is_not_scored(pair):
    gold = record(TEXT, [FELL], labelled={"triggers": [[0, 22]]})
    scores = score_triggers(pair(record(TEXT, [FELL, ROSE, FLED]), gold))
    assert scores["trigger_span_p"] == pytest.approx(1 / 2)
    assert scores["trigger_f"] is None


def test_an_argument_needs_its_span_role_and_trigger(pair):
    gold = [("fell", "Go", {"patient": "Rain"}), ("fled", "Go", {"agent": "people"})]
    found = [gold[0], ("rose", "Go", {"agent": "people"}), ("fled", "Go", {"patient": "people"})]
    scores = score_arguments(pair(record(TEXT, found), record(TEXT, gold)))
    assert (scores["argument_p"], scores["argument_r"]) == pytest.approx((1 / 3, 1 / 2))


def test_links_count_only_on_judged_pairs(pair):
    events = [FELL, ROSE, FLED, BARKED]
    gold_links = [(0, "BEFORE", 1), (1, "BEFORE", 2), (0, "SIMULTANEOUS", 3)]
    gold = record(TEXT, events, gold_links, pairs={"temporal": [[0, 1], [1, 2], [0, 3], [2, 3]]})
    links = [(0, "BEFORE", 1), (2, "BEFORE", 1), (3, "SIMULTANEOUS", 0), (2, "BEFORE", 3)]
    found = record(TEXT, events, [*links, (0, "BEFORE", 2)])
    scores = score_relations(pair(found, gold), kind="temporal")
    assert (scores["temporal_p"], scores["temporal_r"]) == pytest.approx((2 / 4, 2 / 3))
    assert scores["temporal_undirected_r"] == pytest.approx(1)


def test_an_undirected_gold_link_accepts_either_direction(pair):
    gold = record(TEXT, [FELL, ROSE], [(0, "CAUSES", 1)])
    gold["relations"][0]["directed"] = False
    found = record(TEXT, [FELL, ROSE], [(1, "CAUSES", 0)])
    assert score_relations(pair(found, gold), kind="causal")["causal_f"] == pytest.approx(1)
