import json
from xml.etree import ElementTree

import pytest

from spacy_eventx import DataError, from_record
from spacy_eventx.annotation_tools.brat import read_brat, write_brat
from spacy_eventx.annotation_tools.label_studio import read_label_studio, write_label_studio
from spacy_eventx.errors import DataWarning

from .helpers import CORPUS, record, run, without_scores, write_jsonl

TEXT = "Acme did not buy Zed\nLtd or Yew.\nShares fell after the talks."
ANNOTATIONS = """\
T1\tOrg 0 5\tAcme
T2\tDeal 13 16\tbuy
T3\tOrg 17 20;21 24\tZed Ltd
T4\tOrg 28 31\tYew
E2\tDrop:T5 Cause:E1
E1\tDeal:T2 Buyer:T1 Target:T3 Target2:T4
T5\tDrop 40 44\tfell
T6\tDeal 55 60\ttalks
E3\tDeal:T6
A1\tNegation E1
R1\tAfter Arg1:E2 Arg2:E3
R2\tRival Arg1:T1 Arg2:T4
*\tEquiv E1 E3
#1\tAnnotatorNotes T1\ta note
"""


def as_doc(blank, placed):
    [(_, only)] = placed
    return from_record(blank, only)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_brat(blank, tmp_path, line_end):
    for name, text in (("a.txt", TEXT), ("a.ann", ANNOTATIONS)):
        (tmp_path / name).write_bytes(text.replace("\n", line_end).encode("utf-8-sig"))
    with pytest.warns(DataWarning, match="1 relations that do not join events"):
        doc = as_doc(blank, read_brat(tmp_path))
    assert list(map(repr, doc._.events)) == [
        "Event('buy', 'Deal', Buyer='Acme', Target='Zed\\nLtd', Target='Yew')",
        "Event('fell', 'Drop', Cause='buy')",
        "Event('talks', 'Deal')",
    ]
    assert [event.factuality for event in doc._.events] == ["negated", "actual", "actual"]
    assert without_scores(doc)[1] == [(0, "SAME", 2), (2, "BEFORE", 1)]


@pytest.mark.parametrize(
    ("annotations", "message"),
    [
        ("T1\tDeal 12 15\tbuy", "line 1: the offsets cover ' bu', not 'buy'"),
        ("T1\tDeal 13 16\tbuy", "has no E lines"),
        ("T1 Deal 13 16 buy", "then a tab"),
        ("E1\tDeal:T9", "'T9' is missing"),
    ],
)
def test_bad_brat_is_named(tmp_path, annotations, message):
    (tmp_path / "a.txt").write_text(TEXT)
    (tmp_path / "a.ann").write_text(annotations)
    with pytest.raises(DataError, match=message):
        read_brat(tmp_path)


def test_label_studio_with_one_set_of_labels(blank, tmp_path):
    def region(name, start, end, label):
        value = {"start": start, "end": end, "text": TEXT[start:end], "labels": [label]}
        return {"id": name, "from_name": "label", "type": "labels", "value": value}

    def relation(source, target, way, *labels):
        return {
            "type": "relation",
            "from_id": source,
            "to_id": target,
            "direction": way,
            "labels": labels,
        }

    result = [region("a", 0, 5, "Org"), region("b", 13, 16, "Deal"), region("c", 40, 44, "Drop")]
    result += [relation("b", "a", "right", "buyer"), relation("c", "b", "left", "causes")]
    annotations = [{"result": []}, {"result": result}, {"result": [], "was_cancelled": True}]
    tasks = [{"data": {"article": TEXT}, "annotations": annotations}, {"data": {"text": "x"}}]
    (tmp_path / "export.json").write_text(json.dumps(tasks))
    with pytest.warns(DataWarning, match="1 tasks that nobody|took Deal, Drop as the event types"):
        doc = as_doc(blank, read_label_studio(tmp_path / "export.json"))
    events = [(13, 16, "Deal", [("buyer", "Acme")]), (40, 44, "Drop", [])]
    assert without_scores(doc) == (events, [(0, "CAUSES", 1)])


@pytest.mark.parametrize("tool", ["brat", "label-studio"])
def test_what_is_exported_is_read_back(blank, tmp_path, tool):
    gold = json.loads(json.dumps(CORPUS[0]).replace("the town", "the\\ntown"))
    gold["events"][1]["factuality"] = "possible"
    gold["events"][0]["arguments"][2]["role"] = "agent"
    doc = from_record(blank, gold | {"id": "../a"})
    if tool == "brat":
        write_brat([doc], tmp_path, ["Impact"], ["agent"])
        assert "Impact\tagent*:<ANY>" in (tmp_path / "annotation.conf").read_text()
        again = as_doc(blank, read_brat(tmp_path))
    else:
        write_label_studio([doc], tmp_path, ["<Impact>"], ["agent"])
        assert (
            ElementTree.parse(tmp_path / "config.xml").find("Labels/*").get("value") == "<Impact>"
        )
        tasks = tmp_path / "tasks.json"
        tasks.write_text(tasks.read_text().replace('"predictions"', '"annotations"'))
        again = as_doc(blank, read_label_studio(tasks))
    assert without_scores(again) == without_scores(doc)
    assert [event.factuality for event in again._.events] == [None, "possible"]


def test_export_never_overwrites(model, tmp_path):
    command = ["export", "-", *model, "--to", "brat", "-o", tmp_path]
    assert run(*command, input=CORPUS[0]["text"]).exit_code == 0
    assert "is not empty" in run(*command, input="x").stderr
    assert "2 events" in run("convert", tmp_path, tmp_path / "a.spacy", "--from", "brat").stdout


def test_check_lists_every_fault(tmp_path):
    bad = record("Storms hit.", [("Storm", "Weather", {"agent": "it"})])
    train = write_jsonl(tmp_path / "train.jsonl", [*CORPUS * 5, bad])
    dev = write_jsonl(
        tmp_path / "dev.jsonl", [record(CORPUS[1]["text"].upper(), [("HIT", "New", {})])]
    )
    result = run("check", train, dev)
    lines = [" ".join(line.split()) for line in result.stdout.splitlines()]
    assert {"type Impact 10 0", "type Layoff 5 0 rare", "type New 0 1 only in dev"} < set(lines)
    assert "link CAUSES (causal) 10 0" in lines
    assert "line 16: events[0].arguments[0]: offsets 8-10" in result.stdout
    assert lines[-1] == "2 misaligned spans, 1 texts in both sets."
    assert result.exit_code == 1


def test_evaluate_gives_textees_scores_and_lists_errors(model, tmp_path):
    other = record(
        CORPUS[0]["text"], [("hit", "Impact", {}), ("laid off", "Hire", {})], [(1, "CAUSES", 0)]
    )
    data, errors = write_jsonl(tmp_path / "a.jsonl", [other]), tmp_path / "errors.jsonl"
    result = run("evaluate", data, *model, "--per-label", "--errors", errors)
    lines = {" ".join(line.split()) for line in result.stdout.splitlines()}
    assert {"TI 100.0 100.0 100.0", "TC 50.0 50.0 50.0", "Hire 0.0 0.0 0.0"} < lines
    listed = map(json.loads, errors.read_text().splitlines())
    assert [(e["error"], e["label"], [span["text"] for span in e["spans"]]) for e in listed] == [
        ("missed", "Hire", ["laid off"]),
        ("wrong", "Layoff", ["laid off"]),
        ("missed", "CAUSES", ["laid off", "hit"]),
        ("wrong", "CAUSES", ["hit", "laid off"]),
    ]
