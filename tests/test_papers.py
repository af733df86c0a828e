"""The papers' configs, their benchmarks' measures, and the search for prompts."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import spacy
from spacy.cli._util import parse_config_overrides
from spacy.cli.train import train as spacy_train
from spacy.training import Example
from spacy.util import dot_to_object, load_config
from typer.testing import CliRunner

from scripts.papers import run
from scripts.papers.ablations import STUDIES
from scripts.papers.benchmarks import BENCHMARKS, Benchmark, Split
from spacy_eventx import from_record
from spacy_eventx.cli.main import app
from spacy_eventx.gold_files import read_records
from spacy_eventx.scoring import score_textee
from spacy_eventx.training import prompt_search
from spacy_eventx.training.lessons import make_lesson_batcher, make_lesson_corpus

from .helpers import CORPUS, ROOT, make_pipeline, make_prompted, record, write_jsonl

CONFIGS = ROOT / "configs/papers"


@pytest.fixture
def data(tmp_path):
    return write_jsonl(tmp_path / "data.jsonl", CORPUS)


@pytest.mark.parametrize("name", ["pipeline", "generator"])
def test_spacy_train_gives_a_pipeline_that_runs_on_raw_text(name, transformer, gpt, data, tmp_path):
    overrides = {
        "paths.train": str(data),
        "paths.dev": str(data),
        "vars.language_model": str(gpt if name == "generator" else transformer),
        "vars.learn_rate": 0.003,
        "training.max_steps": 120,
        "initialize.after_init.evaluations": 1,
    }
    spacy_train(CONFIGS / f"{name}.cfg", tmp_path / "out", overrides=overrides)
    doc = spacy.load(tmp_path / "out/model-last")(CORPUS[0]["text"])
    assert "hit" in [event.trigger.text for event in doc._.events]


def test_batches_hold_one_components_lessons_and_sample_the_negatives(transformer, data):
    nlp = make_prompted(transformer, ["eventx_triggers", "eventx_causal"])
    corpus = make_lesson_corpus(data)
    nlp.initialize(lambda: corpus(nlp))
    batcher = make_lesson_batcher({"eventx_triggers": 3, "eventx_causal": 9})

    def sizes():
        return sorted((b[0].reference.component[7:], len(b)) for b in batcher(corpus(nlp)))

    assert sizes() == [("causal", 4), ("triggers", 1), ("triggers", 3)]
    for _, component in nlp.pipeline:
        component.negative_rate = 0
    assert sizes() == [("causal", 2), ("triggers", 3)]
    with pytest.raises(ValueError, match="eventx_triggers is a shared one"):
        corpus(make_pipeline(transformer))


def test_textees_six_measures_by_hand(blank):
    text = "a b c d e f"
    gold = record(text, [("a", "X", {"r": "c", "s": "d"}), ("b", "Y", {"r": "e"})])
    found = record(text, [("f", "X", {"r": "c"}), ("b", "X", {"t": "d"})])
    scores = score_textee([Example(from_record(blank, found), from_record(blank, gold))])
    measures = ("TI", "TC", "AI", "AC", "AI+", "AC+")
    assert [scores[f"{measure}_p"] for measure in measures] == [0.5, 0, 1, 0.5, 0, 0]


@pytest.mark.parametrize(
    ("method", "measure"),
    [
        ("qa", "gold_triggers_AC_f"),
        ("generator", "loose_mean_f"),
        ("causal", "causal_undirected_f"),
        ("temporal", "micro_f"),
    ],
)
def test_a_benchmark_run_writes_its_scores_once(
    method, measure, transformer, gpt, data, tmp_path, monkeypatch
):
    records = [own for _, own in read_records(data)][:2]
    records[0].pairs = records[1].pairs = {"temporal": [(0, 1)]}
    benchmark = Benchmark((method,), lambda _: [Split(records, records, records)], {})
    monkeypatch.setitem(BENCHMARKS, "tiny", benchmark)
    monkeypatch.chdir(ROOT)
    model = str(gpt if method == "generator" else transformer)
    settings = "vars.learn_rate=0.003 training.max_steps=80 initialize.after_init.evaluations=1"
    for _ in range(2):
        run.main(method, tmp_path, "tiny", model, settings, output=tmp_path)
        monkeypatch.setattr(run, "_run", None)
    report = json.loads((tmp_path / f"scores/paper-{method}-tiny.json").read_text())
    assert report["test"][measure] > 0.3
    with pytest.raises(run.typer.Exit):
        run.main(method, tmp_path, "tiny", model, "", output=tmp_path)


def test_settings_pass_through_spacy_project():
    passed = parse_config_overrides(["--vars.settings", "vars.epochs=3 nlp.lang=zh"])
    assert run._parse_settings(passed["vars.settings"]) == {"vars.epochs": 3, "nlp.lang": "zh"}


@pytest.mark.parametrize("method", STUDIES)
def test_each_ablation_changes_a_setting_that_its_config_has(method):
    study, path = STUDIES[method], CONFIGS / f"{method}.cfg"
    whole = load_config(path, overrides=study.settings)
    for changes in study.variants.values():
        for name, value in changes.items():
            assert dot_to_object(whole, name) != value


@pytest.fixture
def endpoint():
    """An OpenAI-compatible server on loopback, and the requests that it has had."""
    seen = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            seen.append((self.path, self.headers["Authorization"], body["model"]))
            answer = {"content": "Here are some:\n1. **Storm** - a wind\n2. two words\n3. old"}
            self.send_response(200 if body["model"] == "chat" else 404)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": answer}]}).encode())

        def log_message(self, *args):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1", seen
        server.shutdown()


def test_the_search_asks_an_endpoint_resumes_and_writes_a_config(
    endpoint, transformer, data, tmp_path, monkeypatch
):
    url, seen = endpoint
    monkeypatch.setenv("OPENAI_API_KEY", "very-secret")
    output = tmp_path / "search"
    arguments = ["search-prompts", CONFIGS / "temporal.cfg", "--train", data, "--dev", data]
    arguments += ["-o", output, "--endpoint", url, "--modifiers", 1]
    arguments += ["--vars.language_model", transformer, "--training.max_steps", 1]

    def search(*more):
        return CliRunner().invoke(app, list(map(str, [*arguments, *more])))

    assert "answered 404" in search("--ask", "missing").output
    marks = iter([0.1, 0.2, 0.3, KeyboardInterrupt, 0.4, 0.5, 0.9])

    def score(nlp, path):
        if (mark := next(marks)) is KeyboardInterrupt:
            raise mark
        return {"temporal_f": mark}

    monkeypatch.setattr(prompt_search, "score_pipeline", score)
    assert search("--ask", "chat").exit_code != 0
    asked = len(seen)
    result = search("--ask", "chat")
    assert result.exit_code == 0, result.output
    assert len(seen) == asked
    assert seen[-1] == ("/v1/chat/completions", "Bearer very-secret", "chat")
    best = load_config(output / "best.cfg")["components"]["eventx_temporal"]["model"]
    assert (best["template"], best["verbalizer"]) == ("{e1} (Storm) {mask} {e2} (Storm)", "hard")
    assert best["label_words"]["BEFORE backward"] == ["storm", "old"]
    assert all(b"very-secret" not in path.read_bytes() for path in output.iterdir())
    spacy_train(output / "best.cfg", tmp_path / "final")
    assert spacy.load(tmp_path / "final/model-last").pipe_names == ["eventx_temporal"]
    assert "other data or settings" in search("--ask", "chat", "--system.seed", 1).output
