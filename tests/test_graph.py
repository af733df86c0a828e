import random
from itertools import combinations

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_eventx import Event, Relation, to_record
from spacy_eventx.dates.periods import parse_period
from spacy_eventx.pipeline.calibration import Calibration
from spacy_eventx.pipeline.graph import GraphCloser

from .helpers import examples_of, make_pipeline, record, train

DATES = [None, None, "2024", "2024-Q1", "2024-03", "2024-W09", "2024-03-01", "2024-03-04", "2023"]


def graph_doc(blank, dates, links, negated=()):
    doc = blank(" ".join(f"e{number}" for number in range(len(dates))))
    events = [
        Event(doc[at : at + 1], date=day, factuality="negated" if at in negated else None)
        for at, day in enumerate(dates)
    ]
    doc._.events = events
    doc._.event_relations = [
        Relation(events[source], events[target], label, score=score)
        for source, label, target, score in links
    ]
    return doc


def links_of(doc):
    return [
        (r.source.trigger.start, r.label, r.target.trigger.start) for r in doc._.event_relations
    ]


def steps_of(doc):
    return [[event.trigger.start for event in step] for step in doc._.timeline]


@pytest.mark.parametrize(
    ("dates", "links", "kept"),
    [
        ([None] * 3, [(0, "BEFORE", 1, 0.9), (1, "BEFORE", 2, 0.5), (2, "BEFORE", 0, 0.8)], [0, 2]),
        ([None] * 2, [(0, "CAUSES", 1, 0.5), (1, "CAUSES", 0, 0.6)], [1]),
        ([None] * 2, [(0, "CAUSES", 1, 0.5), (1, "BEFORE", 0, 0.9)], [1]),
        ([None] * 2, [(0, "CAUSES", 1, 0.5), (1, "BEFORE", 0, 0.7)], [0]),
        (["2024-03", "2023"], [(0, "BEFORE", 1, 1.0), (0, "SAME", 1, 1.0)], []),
        (["2024-03", "2024"], [(0, "BEFORE", 1, 0.5)], [0]),
        (["2024", None, "2023"], [(0, "BEFORE", 1, 0.9), (1, "CAUSES", 2, 0.5)], [0]),
        ([None] * 2, [(0, "SAME", 1, 0.5), (0, "CAUSES", 1, 0.9)], [0]),
    ],
)
def test_the_less_sure_link_gives_way(blank, dates, links, kept):
    doc = GraphCloser()(graph_doc(blank, dates, links))
    assert links_of(doc) == [links[index][:3] for index in kept]


def test_mentions_hang_from_the_first_and_share_the_finest_date(blank):
    links = [(2, "SAME", 1, 0.9), (0, "SAME", 2, 0.8)]
    doc = GraphCloser()(graph_doc(blank, ["2024", None, "2024-03-04"], links))
    assert links_of(doc) == [(0, "SAME", 1), (0, "SAME", 2)]
    assert [event.date for event in doc._.events] == ["2024-03-04"] * 3


def test_the_timeline(blank):
    dates = ["2024-03-04", "2023", None, None, None, "2020", None]
    links = [(2, "BEFORE", 0, 1), (3, "SIMULTANEOUS", 0, 1), (1, "SAME", 6, 1)]
    doc = GraphCloser()(graph_doc(blank, dates, links, negated=[5]))
    assert steps_of(doc) == [[1, 6], [2], [0, 3]]
    assert blank("Nothing.")._.timeline == ()


positions = st.integers(0, 7)
labels = st.sampled_from(["BEFORE", "BEFORE", "CAUSES", "SIMULTANEOUS", "SAME"])


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from(DATES), min_size=8, max_size=8),
    st.lists(st.tuples(positions, labels, positions, st.floats(0, 1)), max_size=24),
)
def test_the_graph_is_consistent_for_any_scores(blank, dates, links):
    doc = GraphCloser()(graph_doc(blank, dates, links))
    kept, events = links_of(doc), doc._.events
    first = [event.mentions[0].trigger.start for event in events]
    assert all(event.date == events[at].date for event, at in zip(events, first, strict=True))
    assert all((first[a] == first[b]) == (label == "SAME") for a, label, b in kept)

    together = nx.Graph((a, b) for a, label, b in kept if label in ("SAME", "SIMULTANEOUS"))
    together.add_nodes_from(range(8))
    moment = {at: min(group) for group in nx.connected_components(together) for at in group}
    before = [(a, b) for a, label, b in kept if label in ("BEFORE", "CAUSES")]
    for pair in combinations(range(8), 2):
        for a, b in (pair, pair[::-1]):
            one, other = parse_period(events[a].date), parse_period(events[b].date)
            before += [(a, b)] * bool(one and other and one.stop <= other.first)
    assert nx.is_directed_acyclic_graph(nx.DiGraph((moment[a], moment[b]) for a, b in before))

    step = {at: number for number, own in enumerate(steps_of(doc)) for at in own}
    assert all(step[a] < step[b] for a, b in before if a in step and b in step)
    once = to_record(doc)
    assert to_record(GraphCloser()(doc)) == once


def test_calibration_finds_the_true_chances():
    generator, truth = random.Random(0), Calibration(0.5, -1)
    scores = [generator.uniform(0.05, 0.999) for _ in range(5000)]
    fitted = Calibration.fit([(s, generator.random() < truth.apply(s)) for s in scores])
    assert fitted == pytest.approx(truth, abs=0.08)
    assert fitted.invert(fitted.apply(0.7)) == pytest.approx(0.7)


def test_factuality_and_coreference_overfit(transformer):
    text = "A storm hit the town. No flood rose. The mill is old. The storm may hit."
    gold = record(text, [("storm", "", {}), ("rose", "", {})])
    gold["events"] += [{"start": 58, "end": 63}, {"start": 68, "end": 71}]
    for event, value in zip(
        gold["events"], ["actual", "negated", "actual", "possible"], strict=True
    ):
        event["factuality"] = value
    gold["relations"] = [{"source": 2, "target": 0, "label": "SAME"}]
    nlp = train(make_pipeline(transformer, ["eventx_factuality", "eventx_coref"]), [gold], 40)
    scores = nlp.evaluate(examples_of(nlp, [gold]))
    assert (scores["factuality_f"], scores["coreference_f"]) == (1, 1)
    nlp.get_pipe("eventx_coref").max_sentence_gap = 0
    assert nlp.evaluate(examples_of(nlp, [gold]))["coreference_f"] == 1
