"""`eventx extract -o`."""

import errno
import json
import os
import random
import subprocess
import sys
import threading
import time

import pandas as pd
import pytest
from filelock import FileLock

from spacy_eventx import Argument, Event, Relation, to_dataframe
from spacy_eventx.batch.folder import DataSet
from spacy_eventx.batch.selection import Selection
from spacy_eventx.tables import Layout

from .helpers import CORPUS, run, write_jsonl

TEXT = CORPUS[0]["text"]


@pytest.fixture(scope="module")
def articles(tmp_path_factory):
    generator = random.Random(0)
    texts = [" ".join(gold["text"] for gold in generator.choices(CORPUS, k=2)) for _ in range(240)]
    rows = [{"id": number, "text": text} for number, text in enumerate(texts)]
    rows[7]["date"] = rows[200]["date"] = "someday"
    return write_jsonl(tmp_path_factory.mktemp("input") / "articles.jsonl", rows)


@pytest.fixture(scope="module")
def command(articles, model):
    return ["extract", articles, *model, "--shard-size", 10, "-o"]


@pytest.fixture(scope="module")
def unbroken(command, tmp_path_factory):
    result = run(*command, output := tmp_path_factory.mktemp("unbroken"))
    assert result.exit_code == 1
    assert "240/240 documents" in result.stderr
    assert "2 bad rows" in result.stderr
    return contents(output)


def contents(folder):
    files = (path for path in folder.rglob("*.*") if ".eventx" not in path.parts)
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def shards(folder):
    return len(list(folder.glob("events/*")))


def test_the_tables(model, tmp_path):
    rows = [{"id": "a", "text": TEXT, "url": "u"}, {"id": "a", "text": "The town is old."}]
    path = write_jsonl(tmp_path / "in.jsonl", rows)
    result = run("extract", path, *model, "--keep", "url", "-o", tmp_path / "out")
    assert result.exit_code == 0
    events, arguments, relations, documents = (
        pd.read_parquet(tmp_path / "out" / name)
        for name in ("events", "arguments", "relations", "documents")
    )
    assert events.drop(columns="score").iloc[1].dropna().to_dict() == {
        "doc_id": "a",
        "event_id": "a:1",
        "type": "Layoff",
        "trigger": "laid off",
        "start": 31,
        "end": 39,
        "cluster_id": "a:1",
        "agent": "The mill",
        "patient": "forty workers",
        "sentence": "The mill laid off forty workers.",
        "url": "u",
    }
    assert list(arguments.event_id) == ["a:0"] * 3 + ["a:1"] * 2
    assert relations[["source", "label", "target"]].values.tolist()[0] == ["a:0", "CAUSES", "a:1"]
    assert list(documents.doc_id) == ["a", "a#2"]


@pytest.mark.parametrize("output_format", ["parquet", "csv", "jsonl"])
def test_a_data_set_reads_back_whole(model, tmp_path, output_format):
    texts = [f"=1+1\r\n{TEXT}", "'@home", "", "-5"]
    path = write_jsonl(tmp_path / "in.jsonl", [{"id": "+" + t, "text": t, "x": t} for t in texts])
    options = [path, *model, "--keep", "x"]
    run("extract", *options, "--format", output_format, "-o", tmp_path / "out")
    printed = map(json.loads, run("extract", *options, "--jsonl").stdout.splitlines())
    for stored, record in zip(DataSet(tmp_path / "out").records(), printed, strict=True):
        assert all(
            stored[field] == record[field] for field in ("id", "text", "columns", "relations")
        )
        assert [event["score"] for event in stored["events"]] == [
            e["score"] for e in record["events"]
        ]


def test_a_csv_cell_never_becomes_a_formula(model, tmp_path):
    texts = ["=A1", "+A1", "-A1", "@A1", "\t=A1", " =A1", "\n-A1", "-2+3"]
    path = write_jsonl(tmp_path / "in.jsonl", [{"text": text, "=x": "-5"} for text in texts])
    run("extract", path, *model, "--keep", "=x", "--format", "csv", "-o", tmp_path / "out")
    table = pd.read_csv(tmp_path / "out/documents/part-000000.csv")
    assert list(table.text) == [f"'{text}" for text in texts]
    assert set(table["'=x"]) == {-5}


def test_standard_input_and_an_output_among_the_inputs(model, tmp_path):
    options = [*model, "--input-format", "csv", "-o", tmp_path / "piped"]
    assert run("extract", "-", *options, input=f"text\n{TEXT}").exit_code == 0
    (tmp_path / "a.txt").write_text(TEXT)
    for _ in range(2):
        result = run("extract", tmp_path, *model, "--jsonl", "-o", tmp_path / "out")
        assert "2 events from 1 documents" in result.stderr


def test_killed_runs_end_like_an_unbroken_one(command, unbroken, tmp_path):
    arguments = [sys.executable, "-m", "spacy_eventx", *map(str, command), tmp_path]
    for written, workers in ((2, "1"), (9, "2")):
        with subprocess.Popen(
            [*arguments, "--workers", workers], stderr=subprocess.PIPE
        ) as process:
            while shards(tmp_path) < written and process.poll() is None:
                time.sleep(0.005)
            process.kill()
            # This returns only once the workers, which share the pipe, have gone too.
            process.communicate(timeout=60)
    assert shards(tmp_path) < 24
    assert "were done before" in run(*command, tmp_path).stderr
    assert contents(tmp_path) == unbroken


@pytest.mark.parametrize("stop", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
def test_a_full_disk_or_ctrl_c_leaves_whole_shards(command, unbroken, tmp_path, monkeypatch, stop):
    calls = iter(range(1000))

    def fsync(descriptor):
        if next(calls) == 13:
            raise stop

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        assert run(*command, tmp_path).exit_code in (1, 130)
    assert len(list(tmp_path.glob("*/*.parquet"))) == 2 * 4
    run(*command, tmp_path)
    assert contents(tmp_path) == unbroken


def test_two_workers_give_the_same_files(command, unbroken, tmp_path):
    run(*command, tmp_path, "--workers", 2)
    assert contents(tmp_path) == unbroken


def test_a_dask_cluster_that_loses_a_worker_gives_the_same_files(command, unbroken, tmp_path):
    from distributed import LocalCluster

    settings = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **settings) as cluster:
        victim = cluster.workers[0].pid

        def kill_midway():
            while shards(tmp_path) < 4:
                time.sleep(0.005)
            os.kill(victim, 9)

        threading.Thread(target=kill_midway, daemon=True).start()
        run(*command, tmp_path, "--scheduler", cluster.scheduler_address)
        assert cluster.workers[0].pid != victim
    assert contents(tmp_path) == unbroken


def test_changes_are_noticed_and_nothing_is_mixed_in(model, tiny, tmp_path):
    path, output = tmp_path / "a.txt", tmp_path / "out"
    path.write_text(TEXT)
    run("extract", path, *model, "-o", output)
    before = contents(output)
    tiny.to_disk(tmp_path / "other")
    (tmp_path / "other/eventx_causal/cfg").write_text('{"labels": []}')
    for options, change in (
        ([*model, "--min-score", 0.5], "other options"),
        ([*model, "--format", "csv"], "another format"),
        (["--model", tmp_path / "other"], "another model"),
    ):
        assert change in run("extract", path, *options, "-o", output).stderr
    with FileLock(output / ".eventx/lock"):
        assert "another run" in run("extract", path, *model, "-o", output).stderr
    path.write_text(TEXT + " ")
    assert "other input" in run("extract", path, *model, "-o", output).stderr
    assert "holds other files" in run("extract", path, *model, "-o", tmp_path).stderr
    assert contents(output) == before


def test_a_filter_that_could_keep_nothing_is_refused(model):
    assert "it has Layoff" in run("extract", "-", *model, "--only-types", "layoffs").stderr
    assert "not judge factuality" in run("extract", "-", *model, "--only-actual").stderr


@pytest.fixture
def mentioned(blank):
    doc = blank("Acme merger : Acme denied it bought Zed , shares fell")
    noun = Event(doc[1:2], "Other", [Argument(doc[:1], "agent")], score=0.6, factuality="actual")
    arguments = [Argument(doc[3:4], "agent"), Argument(doc[7:8], "patient", score=0.4)]
    verb = Event(doc[6:7], "Buy", arguments, factuality="negated")
    fell = Event(doc[10:], "Drop", factuality="actual")
    doc._.events = noun, verb, fell
    causes = [Relation(noun, fell, "CAUSES", score=0.9), Relation(verb, fell, "CAUSES", score=0.5)]
    doc._.event_relations = [Relation(noun, verb, "SAME"), *causes]
    return doc


def test_mentions_share_a_cluster_and_merge_into_one_row(mentioned):
    assert list(to_dataframe(mentioned).cluster_id) == ["0:0", "0:0", "0:2"]
    doc = Selection(merge_mentions=True).apply(mentioned)
    row = to_dataframe(doc).iloc[0]
    assert list(row[["trigger", "factuality", "agent", "patient"]]) == [
        "bought",
        "negated",
        "Acme",
        "Zed",
    ]
    assert [(link.source.type, link.score) for link in doc._.event_relations] == [("Buy", 0.9)]


@pytest.mark.parametrize(
    ("selection", "triggers", "links"),
    [
        (Selection(min_score=0.7), ["bought", "fell"], 0),
        (Selection(only_types=("buy", "Other")), ["merger", "bought"], 1),
        (Selection(only_actual=True), ["merger", "fell"], 1),
        (Selection(only_actual=True, merge_mentions=True), ["fell"], 0),
    ],
)
def test_filters(mentioned, selection, triggers, links):
    doc = selection.apply(mentioned)
    assert [event.trigger.text for event in doc._.events] == triggers
    assert len(doc._.event_relations) == links


def test_a_role_never_takes_another_columns_name():
    assert Layout(["Date", "url"], ["URL"]).role_columns == {"Date": "role_Date", "url": "role_url"}
