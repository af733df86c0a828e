"""Inputs at and past the stated limits, under a cap on memory and time."""

import gzip
import subprocess
import sys
from datetime import date

import pytest

from spacy_eventx import Event
from spacy_eventx.dates.attachment import _Sentence, date_events

from .helpers import CORPUS

CAPPED = """
import resource, runpy
resource.setrlimit(resource.RLIMIT_DATA, (3 << 30, 3 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (120, 120))
runpy.run_module("spacy_eventx", run_name="__main__")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
def test_what_is_past_a_limit_is_refused_and_the_rest_is_read(model, tmp_path):
    # Gzip members can be chained: these few megabytes expand to ten gigabytes.
    endless = gzip.compress(b"a" * 10_000_000) * 1000
    files = {
        "endless.txt.gz": (endless, "has over 20,000,000 characters"),
        "endless.jsonl.gz": (endless, "has a line of over 20,000,000 characters"),
        "endless.csv.gz": (endless, "has a line of over 20,000,000 characters"),
        "long.txt": (b"word " * 200_001, "1,000,000"),
        "nested.jsonl": (b'{"text": ' + b"[" * 100_000, "nested too deeply"),
    }
    for name, (data, _) in files.items():
        (tmp_path / name).write_bytes(data)
    (tmp_path / "plain.txt").write_text(CORPUS[0]["text"])
    command = [sys.executable, "-c", CAPPED, "extract", tmp_path, "--jsonl", *model]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stdout.count("\n")) == (1, 1)
    assert "Layoff" in result.stdout
    for name, (_, cause) in files.items():
        assert any(name in line and cause in line for line in result.stderr.splitlines())


def test_a_sentence_full_of_events_has_few_links_for_each(shipped):
    doc = shipped.make_doc("rebels attacked towns, " * 400)
    doc._.events = [Event(doc[i : i + 1], "Attack") for i in range(1, len(doc), 4)]
    assert 0 < len(shipped(doc)._.event_relations) <= 2 * 24 * len(doc._.events)


def test_dating_an_endless_sentence_takes_linear_work(blank, monkeypatch):
    calls, between = [], _Sentence._between
    monkeypatch.setattr(_Sentence, "_between", lambda *args: calls.append(1) or between(*args))

    def work(count):
        doc = blank("hit on Monday " + "then after fell " * count)
        events = [Event(doc[i : i + 1]) for i in (0, *range(5, len(doc), 3))]
        calls.clear()
        assert date_events(doc.text, [0], events, date(2024, 3, 6))[0] == "2024-03-04"
        return len(calls)

    assert work(2000) == work(200)
