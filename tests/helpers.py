"""Small corpora and pipelines for the tests."""

import json
import re
import shlex
from pathlib import Path

import spacy
from spacy.util import fix_random_seed
from typer.testing import CliRunner

from spacy_eventx import from_record, to_record
from spacy_eventx.cli.main import app
from spacy_eventx.training.corpus import make_example
from spacy_eventx.training.optimizer import make_adamw

ROOT = Path(__file__).parent.parent
HEADS = ["eventx_triggers", "eventx_arguments", "eventx_causal", "eventx_temporal"]
ARTICLE = (ROOT / "assets/examples/flood.txt").read_text(encoding="utf-8")


def span(text, words, **fields):
    start = text.index(words)
    return {"start": start, "end": start + len(words), **fields}


def record(text, events=(), links=(), **fields):
    """Events are (trigger, type, {role: words}), and links are (source, label, target)."""
    return {
        "text": text,
        "events": [
            span(
                text,
                trigger,
                type=label,
                arguments=[span(text, words, role=role) for role, words in roles.items()],
            )
            for trigger, label, roles in events
        ],
        "relations": [{"source": s, "label": label, "target": t} for s, label, t in links],
        **fields,
    }


CORPUS = [
    record(
        "A storm hit the town. The mill laid off forty workers.",
        [
            ("hit", "Impact", {"agent": "A storm", "patient": "the town", "place": "town"}),
            ("laid off", "Layoff", {"agent": "The mill", "patient": "forty workers"}),
        ],
        [(0, "CAUSES", 1), (0, "BEFORE", 1)],
    ),
    record(
        "Prices rose after a flood hit the farms, and people sang.",
        [
            ("rose", "Increase", {"patient": "Prices"}),
            ("hit", "Impact", {"agent": "a flood", "patient": "the farms"}),
            ("sang", "Other", {"agent": "people"}),
        ],
        [(1, "CAUSES", 0), (1, "BEFORE", 0), (0, "SIMULTANEOUS", 2)],
    ),
    record("The town is old."),
]


def run(*args, **options):
    return CliRunner().invoke(app, list(map(str, args)), catch_exceptions=False, **options)


def shell_commands(page):
    """The commands in a page of the manual, each as its words."""
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    return [shlex.split(line) for block in blocks for line in block.splitlines()]


def write_jsonl(path, records):
    path.write_text("".join(json.dumps(r) + "\n" for r in records), encoding="utf-8")
    return path


def make_pipeline(transformer, heads=HEADS, graph=True, window=32):
    fix_random_seed(0)
    nlp = spacy.blank("en")
    nlp.add_pipe("eventx_encoder", config={"model": {"name": str(transformer), "window": window}})
    for name in heads:
        nlp.add_pipe(name, config={"model": {"hidden": 32, "dropout": 0.0}})
    if graph:
        nlp.add_pipe("eventx_graph")
    return nlp


PROMPTED = {
    "eventx_triggers": {"@architectures": "eventx.TriggerQuestions.v1"},
    "eventx_arguments": {"@architectures": "eventx.ArgumentQuestions.v1"},
    "eventx_causal": {"@architectures": "eventx.KIGP.v1", "graph_units": 16},
    "eventx_temporal": {"@architectures": "eventx.PETR.v1"},
}


def make_prompted(transformer, heads=HEADS, lang="en", **settings):
    fix_random_seed(0)
    nlp = spacy.blank(lang)
    for name in heads:
        model = PROMPTED[name] | {"name": str(transformer), **settings}
        nlp.add_pipe(name, config={"model": model, "lr_scale": 3.0, "loss_weight": 1.0})
    return nlp


def examples_of(nlp, records=CORPUS, **options):
    return [make_example(nlp, from_record(nlp, r), **options) for r in records]


def train(nlp, records=CORPUS, steps=60, rate=0.002):
    examples = examples_of(nlp, records)
    optimizer = nlp.initialize(lambda: examples, sgd=make_adamw(rate))
    for _ in range(steps):
        nlp.update(examples, sgd=optimizer)
    return nlp


def without_scores(doc):
    """A Doc's events and links, in a form that small differences in arithmetic leave alone."""
    data = to_record(doc)
    events = [
        (e["start"], e["end"], e["type"], sorted((a["role"], a["text"]) for a in e["arguments"]))
        for e in data["events"]
    ]
    return events, [(r["source"], r["label"], r["target"]) for r in data["relations"]]
