import json

import pytest

from spacy_eventx import to_record

from .helpers import CORPUS, record, run, write_jsonl

TEXT = CORPUS[0]["text"]


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_extract_prints_a_table(model):
    result = run("extract", "-", *model, input=TEXT)
    assert result.exit_code == 0
    for cell in ("laid off", "Layoff", "patient: forty workers", "CAUSES 2", "BEFORE 2"):
        assert cell in result.stdout


def test_the_table_shows_markup_and_escapes_as_text(model, tmp_path):
    path = write_jsonl(tmp_path / "a.jsonl", [{"id": "[/bold]\x1b[2J", "text": TEXT}])
    output = run("extract", path, *model).stdout
    assert "[/bold]" in output
    assert "\x1b" not in output


def test_extract_reads_folders_and_json_lines(model, tiny, tmp_path):
    (tmp_path / "a.TXT").write_bytes(b"\xef\xbb\xbf" + TEXT.encode() + b"\r\n")
    rows = [{"id": 0, "date": "2020-01-02", "text": TEXT, "source": "wire"}, {"Text": ""}]
    write_jsonl(tmp_path / "b.jsonl", rows)
    (tmp_path / "photo.png").write_bytes(b"\x89PNG")
    result = run("extract", tmp_path, "--jsonl", "--date", "2024-03-06", *model)
    first, second, third = records(result)
    assert (first["id"], first["text"]) == (str(tmp_path / "a.TXT"), TEXT + "\r\n")
    assert first["date"] == "2024-03-06"
    assert (second["id"], second["date"]) == (0, "2020-01-02")
    assert [e["text"] for e in second["events"]] == [
        e["text"] for e in to_record(tiny(TEXT))["events"]
    ]
    assert third["events"] == []
    assert "passed over 1 files" in result.stderr


def test_a_bad_document_is_reported_and_the_rest_are_read(model, tmp_path):
    (tmp_path / "a.txt").write_bytes(TEXT.encode("utf-16"))
    (tmp_path / "b.txt").write_text("x " * 500_001)
    (tmp_path / "c.jsonl").write_text('{"body": "x"}\n{oops\n' + json.dumps({"text": TEXT}))
    result = run("extract", tmp_path, "--jsonl", *model)
    assert result.exit_code == 1
    assert [data["text"] for data in records(result)] == [TEXT]
    for message in ("a.txt: not UTF-8", "b.txt: the text has 1,000,002", "line 1: there", "line 2"):
        assert message in result.stderr


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["extract", "missing.txt"], "missing.txt: no such file"),
        (["extract", "articles.xlsx"], "cannot read .xlsx files"),
        (["extract", "-", "--date", "3/6/24"], "is not clearly one"),
        (["extract", "-", "--model", "missing"], "Can't find model 'missing'"),
        (["extract", "-", "--model", "blank:en"], "no eventx components"),
        (["convert", "missing.jsonl", "out.spacy"], "missing.jsonl: No such file"),
        (["convert", "in.jsonl", "in.jsonl"], "must end in .spacy"),
    ],
)
def test_mistakes_get_a_message(args, message):
    result = run(*args)
    assert result.exit_code != 0
    assert message in result.stderr


def test_convert_then_evaluate(model, tmp_path):
    data, output = tmp_path / "data.spacy", tmp_path / "scores.json"
    result = run("convert", write_jsonl(tmp_path / "data.jsonl", CORPUS), data)
    assert "3 documents, 5 events, 9 arguments, 5 links" in result.stdout
    assert "100.0" in run("evaluate", data, "-o", output, *model).stdout
    scores = json.loads(output.read_text())
    for measure in ("trigger_f", "argument_f", "causal_f", "temporal_f"):
        assert scores[measure] == pytest.approx(1)
    assert "trigger" not in run("evaluate", data, "--gold-triggers", *model).stdout


def test_a_failed_conversion_leaves_the_old_output(tmp_path):
    bad = record(TEXT, [("stor", "Bad", {})])
    output = tmp_path / "data.spacy"
    output.write_text("old")
    result = run("convert", write_jsonl(tmp_path / "data.jsonl", [*CORPUS, bad]), output)
    assert result.exit_code == 1
    assert "data.jsonl, line 4: events[0]: offsets 2-6" in result.stderr
    assert output.read_text() == "old"
