import json

import pytest
from spacy.tokens import DocBin

from spacy_eventx import DataError, from_record, to_record
from spacy_eventx.errors import DataWarning
from spacy_eventx.gold import Coverage
from spacy_eventx.gold_files import read_gold, write_docs

from .helpers import CORPUS, record, write_jsonl

TEXT = "The river flooded and people left."
EVENTS = [{"start": 10, "end": 17}, {"start": 29, "end": 33}]


def line(**fields):
    return json.dumps({"text": TEXT, "events": EVENTS} | fields)


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ('{"text": "cut off', "not valid JSON"),
        ("[1, 2]", "a record is a JSON object"),
        ("[" * 100_000, "nested too deeply"),
        ("{}", "text: Field required"),
        (line(text="\ud800" + TEXT), "(?i)unicode"),
        (line(events=[{"start": 10, "end": 99}]), r"events\[0\]: offsets 10-99 are outside"),
        (line(events=[{"start": -3, "end": 2}]), "outside the text"),
        (line(events=[{"start": 17, "end": 10}]), "not before the end"),
        (line(events=[{"start": 10, "end": 15}]), r"inside a token.*10-17 \('flooded'\)"),
        (line(events=[{"start": 10, "end": 18}]), "in white space"),
        (line(events=[{"start": 10, "end": 17, "text": "left"}]), "cover 'flooded', not 'left'"),
        (line(events=[{"start": 10}]), r"events\[0\].end: Field required"),
        (
            line(events=[EVENTS[0] | {"arguments": [{"start": 5, "end": 9, "role": "a"}]}]),
            r"events\[0\].arguments\[0\].*inside a token",
        ),
        (line(relations=[{"source": 0, "target": 2, "label": "CAUSES"}]), "event 2, which is miss"),
        (line(relations=[{"source": -1, "target": 0, "label": "CAUSES"}]), "event -1"),
        (line(relations=[{"source": 0, "target": 0, "label": "CAUSES"}]), "to itself"),
        (line(relations=[{"source": 0, "target": 1, "label": "HELPS"}]), "needs a kind"),
        (line(pairs={"causal": [[0, 5]]}), r"pairs.causal\[0\]"),
        (line(labelled=["trigers"]), "unknown layer 'trigers'"),
        (line(labelled={"triggers": [[0, 500]]}), "labelled.triggers"),
        (line(date="6 March"), "ISO 8601"),
        (line(version=2), "format version 2"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_data_names_the_file_line_and_cause(blank, tmp_path, bad, cause):
    path = tmp_path / "data.jsonl"
    path.write_text(f"{line()}\n\n{bad}\n")
    with pytest.raises(DataError, match=cause) as error:
        list(read_gold(blank, path))
    assert str(error.value).startswith(f"{path}, line 3: ")


def test_a_file_saved_on_windows_reads_the_same(blank, tmp_path):
    clean = write_jsonl(tmp_path / "clean.jsonl", CORPUS)
    saved = tmp_path / "saved.jsonl"
    saved.write_bytes(b"\xef\xbb\xbf" + clean.read_bytes().replace(b"\n", b"\r\n\r\n"))
    assert [*map(to_record, read_gold(blank, saved))] == [*map(to_record, read_gold(blank, clean))]


@pytest.mark.parametrize(
    "date",
    ["2024/03/17", "17.03.2024", "3/17/2024", "March 17, 2024", "Sun, 17 Mar 2024 23:00 EST"],
)
def test_a_date_may_be_spelt_in_any_clear_way(blank, date):
    assert from_record(blank, {"text": "", "date": date})._.reference_date == "2024-03-17"


@pytest.mark.parametrize("date", ["03/06/2024", "17/03/24", "March 2024", "Monday", "soon"])
def test_an_unclear_date_is_refused(blank, date):
    with pytest.raises(DataError, match="not clearly one day"):
        from_record(blank, {"text": "", "date": date})


def test_nulls_and_whole_floats_from_a_data_frame(blank):
    event = {"start": 10.0, "end": 17.0, "type": None, "arguments": None}
    doc = from_record(blank, {"text": TEXT, "events": [event], "relations": None})
    assert repr(doc._.events) == "(Event('flooded', ''),)"


def test_a_misspelt_field_is_named(blank, tmp_path):
    path = write_jsonl(tmp_path / "data.jsonl", [{"text": TEXT, "event": EVENTS}])
    with pytest.warns(DataWarning, match="line 1: the field 'event' is not used"):
        list(read_gold(blank, path))


def test_labelled_defaults_to_the_layers_in_the_file(blank, tmp_path):
    records = [record(TEXT), record(TEXT, [("left", "Go", {})]), record(TEXT, labelled=[])]
    docs = read_gold(blank, write_jsonl(tmp_path / "data.jsonl", records))
    assert [to_record(doc)["labelled"] for doc in docs] == [["triggers", "types"]] * 2 + [[]]


def test_partial_labels_survive_a_spacy_file(blank, tmp_path):
    data = json.loads(
        line(
            id=7,
            date="2024-03-06",
            sentences=[[0, 17], [18, 34]],
            relations=[{"source": 0, "target": 1, "label": "CAUSES", "directed": False}],
            labelled={"triggers": [[0, 17]], "causal": True},
            pairs={"causal": [[0, 1]]},
        )
    )
    write_docs([from_record(blank, data)], tmp_path / "data.spacy")
    [doc] = read_gold(blank, tmp_path / "data.spacy")
    restored = to_record(doc)
    for field in ("id", "date", "sentences", "labelled", "pairs"):
        assert restored[field] == data[field]
    assert restored["relations"][0]["directed"] is False
    assert [Coverage.of(doc).covers("triggers", offset) for offset in (16, 17)] == [True, False]


def test_a_spacy_file_without_user_data_is_refused(blank, tmp_path):
    DocBin(docs=[from_record(blank, CORPUS[0])]).to_disk(tmp_path / "data.spacy")
    with pytest.raises(DataError, match="without its user data"):
        list(read_gold(blank, tmp_path / "data.spacy"))
