"""Each published method with one switch changed at a time: a small model, one fold, two seeds."""

import json
import shlex
from pathlib import Path
from typing import NamedTuple

import typer

from . import run

SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
# It takes a fifth of the time on a CPU, and so short a run does not overfit.
_NO_DROPOUT = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}


class Study(NamedTuple):
    corpus: str
    language_model: str
    settings: dict[str, object]
    variants: dict[str, dict[str, object]]
    split: str = "test"
    limit: int = 0


def _model(component: str, **settings: object) -> dict[str, object]:
    return {f"components.eventx_{component}.model.{key}": value for key, value in settings.items()}


STUDIES = {
    # Its protocol scores every run with and without the dynamic threshold.
    "qa": Study(
        "m2e2",
        SMALL_ENCODER,
        {
            "vars.epochs": 2,
            "vars.learn_rate": 0.0002,
            "components.eventx_triggers.negative_rate": 0.3,
            "training.batcher.sizes.eventx_triggers": 16,
            "training.batcher.sizes.eventx_arguments": 4,
            **_model("triggers", transformer_config=_NO_DROPOUT),
            **_model("arguments", transformer_config=_NO_DROPOUT),
        },
        {"no-topic-words": {"vars.topic_words": 0}},
    ),
    "generator": Study(
        "phee",
        "distilbert/distilgpt2",
        {
            "vars.epochs": 0.4,
            "vars.learn_rate": 0.0005,
            "training.batcher.sizes.eventx_generator": 6,
        },
        {
            "no-position-extension": _model("generator", position_extension=False),
            "no-knowledge-fusion": _model("generator", knowledge_fusion=False),
        },
        limit=250,
    ),
    "causal": Study(
        "eventstoryline",
        SMALL_ENCODER,
        {
            "vars.epochs": 1,
            "vars.learn_rate": 0.0001,
            "components.eventx_causal.negative_rate": 0.3,
            **_model("causal", max_edges=2, transformer_config=_NO_DROPOUT),
        },
        {
            f"no-{switch.replace('_', '-')}": _model("causal", **{switch: False})
            for switch in ("graph", "knowledge", "learnable_tokens", "prompt")
        }
        | {"read-triggers": _model("causal", read_triggers=True)},
        # On the first fold's test topics, the small model finds hardly any link.
        split="dev",
    ),
    "temporal": Study(
        "timebank-dense",
        # Label words mean something only to a model with a pretrained masked-LM head.
        "distilbert/distilbert-base-uncased",
        {
            "vars.epochs": 1.5,
            "vars.learn_rate": 0.0001,
            **_model("temporal", transformer_config={"dropout": 0.0, "attention_dropout": 0.0}),
        },
        {
            "hard-verbalizer": _model("temporal", verbalizer="hard"),
            "prompt-only": _model("temporal", tuning="prompt", prompt_tokens=8),
        },
    ),
}


def main(corpora: Path, method: str = "", seeds: int = 2, gpu: int = -1) -> None:
    for name in [method] if method else STUDIES:
        _run_study(name, corpora, seeds, gpu)


def _run_study(method: str, corpora: Path, seeds: int, gpu: int) -> None:
    study = STUDIES[method]
    for variant, changes in {"whole": {}, **study.variants}.items():
        settings = study.settings | changes | {"initialize.after_init.evaluations": 1}
        run.main(
            method,
            corpora,
            study.corpus,
            study.language_model,
            shlex.join(f"{name}={json.dumps(value)}" for name, value in settings.items()),
            f"small-{variant}",
            seeds=seeds,
            folds=1,
            split=study.split,
            limit=study.limit,
            gpu=gpu,
        )


if __name__ == "__main__":
    typer.run(main)
