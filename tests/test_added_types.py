import json

import pytest
import spacy

from spacy_eventx import DataError, Event, add_types, to_record
from spacy_eventx.few_shot.definitions import read_definitions

from .helpers import ARTICLE, run

DISMISSAL = {
    "examples": [
        "The board [fired] the CEO.",
        "Acme [dismissed] its manager.",
        "She was [sacked] for lying.",
        "The club [fired] its coach.",
        "The bank [ousted] its chairman.",
    ],
    "counter_examples": ["The court [dismissed] the appeal."],
    "roles": {"agent": "employer"},
}


@pytest.fixture(scope="module")
def taught():
    return add_types(spacy.load("en_eventx"), {"Dismissal": DISMISSAL})


def dismissals(nlp, text):
    return [event.trigger.text for event in nlp(text)._.events if event.type == "Dismissal"]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("The firm fired its treasurer.", ["fired"]),
        ("The owner terminated the director.", ["terminated"]),
        ("The army fired a missile.", []),
        ("The judge dismissed the case.", []),
    ],
)
def test_a_type_goes_by_meaning(taught, text, found):
    assert dismissals(taught, text) == found


def test_the_rest_of_the_graph_works_on_a_new_type(taught):
    doc = taught.make_doc("Acme did not sack its director on Monday.")
    doc._.reference_date = "2024-03-06"
    [event] = taught(doc)._.events
    assert (event.type, event.factuality, event.date) == ("Dismissal", "negated", "2024-03-04")
    assert [span.text for span in event.get("employer")] == ["Acme"]


def test_other_events_and_given_ones_stay_as_they_were(taught, shipped):
    assert to_record(taught(ARTICLE)) == to_record(shipped(ARTICLE))
    doc = taught.make_doc("The firm fired its treasurer.")
    doc._.events = [Event(doc[2:3], "Mine")]
    assert [event.type for event in taught(doc)._.events] == ["Mine"]


def test_types_are_saved_and_more_can_be_added(taught, tmp_path):
    taught.to_disk(tmp_path)
    nlp, text = spacy.load(tmp_path), "The firm fired its treasurer and recalled 900 cars."
    assert to_record(nlp(text)) == to_record(taught(text))
    add_types(nlp, {"Recall": ["Kaizo [recalled] its vans."]})
    assert [event.type for event in nlp(text)._.events] == ["Dismissal", "Recall"]


def test_the_command_line_takes_the_bundled_set(tmp_path):
    options = ["--types", "finance", "--only-types", "Layoff", "--format", "csv", "-o", tmp_path]
    assert run("extract", "-", *options, input="Boeing laid off 900 engineers.").exit_code == 0
    header, row = (tmp_path / "events/part-000000.csv").read_text("utf-8-sig").splitlines()
    assert dict(zip(header.split(","), row.split(","), strict=True))['"employer"'] == '"Boeing"'
    assert len(read_definitions("finance")) == 17


def test_yaml_and_json_say_the_same(tmp_path):
    (tmp_path / "a.yml").write_bytes("No:\r\n  - It [ended].\r\n".encode("utf-8-sig"))
    (tmp_path / "a.json").write_text(json.dumps({"No": {"examples": ["It [ended]."]}}))
    assert read_definitions(tmp_path / "a.yml") == read_definitions(str(tmp_path / "a.json"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A: [no brackets]", r"A.examples\[0\]: 'no brackets' needs one trigger"),
        ("A:\n- [Fired] today.", "put each sentence in quotes"),
        ("A: ['[a]']\nA: ['[b]']", "'A' is given twice"),
        ("A: {example: ['[a]']}", "A.examples: Field required"),
        ("A: {examples: ['[a]'], roles: {hero: b}}", "'hero' is not among agent"),
        ("", "expected each type's name"),
    ],
)
def test_a_bad_definition_is_named(tiny, tmp_path, text, message):
    (tmp_path / "a.yaml").write_text(text)
    with pytest.raises(DataError, match=message):
        add_types(tiny, tmp_path / "a.yaml")


def test_a_sentence_s_matches_do_not_depend_on_the_others(taught):
    texts = ["They fired", "the CEO was sacked.", "Fired", "The owner terminated the director."]
    finder = taught.get_pipe("eventx_triggers")
    answers = list(
        finder.answers(list(taught.get_pipe("eventx_encoder").pipe(map(taught.make_doc, texts))))
    )
    together = finder._match(answers)
    assert sum(map(len, together)) > 2
    for answer, matches in zip(answers, together, strict=True):
        assert finder._match([answer])[0] == [(pytest.approx(s, abs=1e-4), *m) for s, *m in matches]
