import math

import pytest
import spacy
import torch
from hypothesis import given
from hypothesis import strategies as st
from spacy.util import fix_random_seed

from spacy_eventx import Event, from_record
from spacy_eventx.models.event_script import (
    N_MARKERS,
    Schema,
    Script,
    ScriptArgument,
    ScriptEvent,
)
from spacy_eventx.models.generator_module import extend_positions, fuse

from .helpers import ARTICLE, CORPUS, examples_of, record, train, without_scores

SCHEMA = Schema(
    types={"A": [10], "AB": [10, 11]},
    roles={"who": [12], "whom": [12, 13]},
    roles_by_type={"A": ["who", "whom"], "AB": ["who", "whom"]},
    markers=range(100, 100 + N_MARKERS),
)
TWICE = record("We hit it and they hit us.", [("hit", "Impact", {"agent": "they"})])
TWICE["events"][0] |= {"start": 19, "end": 22}
RECORDS = [gold | {"relations": []} for gold in (*CORPUS, TWICE)]


def make_generator(gpt, lang="en", **settings):
    fix_random_seed(0)
    nlp = spacy.blank(lang)
    nlp.add_pipe("eventx_generator", config={"model": {"name": str(gpt), **settings}})
    return nlp


@pytest.fixture(scope="module")
def generator(gpt):
    """Its lexicon is given, so that it is trained on the very prompts that it is tested with."""
    nlp = make_generator(gpt)
    events = [event for gold in RECORDS for event in from_record(nlp, gold)._.events]
    lexicon = {
        "triggers": [event.trigger.text for event in events],
        "arguments": [argument.span.text for event in events for argument in event.arguments],
    }
    nlp.config["initialize"]["components"]["eventx_generator"] = {"lexicon": lexicon}
    return train(nlp, RECORDS, 60, 0.005)


def follow(reading, choose):
    """Drive a reading to its end, or for 300 pieces."""
    allowed = next(reading)
    try:
        for _ in range(300):
            allowed = reading.send((choose(allowed), 1.0))
    except StopIteration:
        pass


def test_position_extension_by_hand():
    table = torch.tensor([[0.0, 4], [2, 0], [8, 2]])
    assert extend_positions(table).tolist() == [[0, 4], [1, 2], [2, 0], [5, 1], [8, 2]]


def test_knowledge_fusion_by_hand():
    token = torch.tensor([[[math.log(3), 0]]])
    prompt = torch.tensor([[[1.0, 0], [0, 4], [9, 9]]])
    # The scores are log 3 and 0, so the weights are 3/4 and 1/4. The third is padding.
    fused = fuse(token, prompt, torch.tensor([[True, True, False]]))
    assert fused.flatten().tolist() == pytest.approx([math.log(3) + 0.75, 1])
    assert fuse(token, prompt, torch.zeros(1, 3, dtype=torch.bool)).equal(token)


def test_the_script_by_hand():
    script = Script([[1], [2, 3], [1]], SCHEMA)
    event = ScriptEvent("A", range(1, 2), [ScriptArgument("whom", range(2, 3))])
    #       [1]  A  [2] trigger [3]  whom    :   text 2nd  [9]  [10]  end
    pieces = [100, 10, 101, 2, 3, 102, 12, 13, 105, 1, 109, 103, 104, 107]
    assert script.write([event]) == pieces


words = st.lists(st.lists(st.integers(1, 3), min_size=1, max_size=2), min_size=1, max_size=8)


@given(words, st.data())
def test_what_is_written_is_read_back_at_the_right_occurrence(text, data):
    bounds = st.sets(st.integers(0, len(text)), min_size=2, max_size=2)
    spans = bounds.map(lambda ends: range(*sorted(ends)))
    arguments = st.builds(ScriptArgument, st.sampled_from(["who", "whom"]), spans, st.just(1.0))
    event = st.builds(
        ScriptEvent,
        st.sampled_from(["A", "AB"]),
        spans,
        st.lists(arguments, max_size=3, unique=True),
        st.just(1.0),
    )
    events = data.draw(st.lists(event, max_size=3, unique_by=lambda event: event[:2]))
    script = Script(text, SCHEMA)
    pieces = iter(script.write(events))
    follow(script.read(), lambda allowed: allowed[allowed.index(next(pieces))])
    read, written = ({(*e[:2], frozenset(e[2])) for e in side} for side in (script.events, events))
    assert read == written


@given(words, st.randoms())
def test_any_choices_give_labels_of_the_schema_and_spans_of_the_text(text, random):
    script = Script(text, SCHEMA)
    follow(script.read(), random.choice)
    for event in script.events:
        assert event.type in SCHEMA.types
        for span in (event.trigger, *(argument.span for argument in event.arguments)):
            assert 0 <= span.start < span.stop <= len(text)


def test_the_generator_overfits_saves_and_reloads(generator, tmp_path):
    generator.to_disk(tmp_path)
    for nlp in (generator, spacy.load(tmp_path)):
        assert nlp.get_pipe("eventx_generator").model.shims[0].module.positions == 255
        for doc, gold in zip(nlp.pipe(gold["text"] for gold in RECORDS), RECORDS, strict=True):
            assert without_scores(doc) == without_scores(from_record(nlp, gold))
            assert without_scores(doc) == without_scores(nlp(gold["text"]))


def test_given_events_keep_their_trigger_and_type(generator):
    doc = generator.make_doc("A storm hit the town.")
    doc._.events = [Event(doc[2:3], "Mine")]
    [event] = generator(doc)._.events
    assert (event.type, [span.text for span in event.get("agent")]) == ("Mine", ["A storm"])


def test_a_text_longer_than_the_model_is_windowed(generator):
    doc = generator(ARTICLE + " " + "x" * 500 + ". A storm hit the town.")
    assert doc._.events[-1].trigger == doc[-4:-3]


def test_the_labels_that_are_scored_against_change_no_prediction(generator):
    other = record(TWICE["text"], [("and", "Layoff", {"patient": "us"})])
    seen = []
    for example in examples_of(generator, [TWICE, other]):
        generator.evaluate([example])
        seen.append([(event, event.score) for event in generator(example.predicted)._.events])
    assert seen[0]
    assert seen[0] == seen[1]


@pytest.mark.parametrize("settings", [{"position_extension": False}, {"knowledge_fusion": False}])
def test_chinese_trains_without_each_part(gpt, settings):
    gold = record("甲收购了乙。", [("收购", "收购", {"sub": "甲", "obj": "乙"})])
    nlp = train(make_generator(gpt, "zh", **settings), [gold], steps=60)
    assert without_scores(nlp(gold["text"])) == without_scores(from_record(nlp, gold))
