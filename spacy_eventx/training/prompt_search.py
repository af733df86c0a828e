"""PETR's Algorithm 1: train each pairing of template and verbalizer, and keep the best."""

import hashlib
import json
import shutil
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import spacy
from spacy.util import load_config
from thinc.api import Config

from ..errors import DataError
from ..gold_files import read_gold
from ..knowledge.label_words import LABEL_WORDS
from ..knowledge.prompt_ideas import Ask, Ideas, gather_ideas
from .evaluation import score_pipeline
from .resume import train_or_resume

FORMAT_VERSION = 1
STATE_FILE, BEST_CONFIG = "search.json", "best.cfg"
_ARCHITECTURE = "eventx.PETR.v1"
_HAND_WRITTEN = "hand-written"
_TEMPLATE = "{{e1}} ({0}) {{mask}} {{e2}} ({1})"

Candidate = dict[str, Any]


def search_prompts(
    config_path: Path,
    overrides: dict[str, Any],
    output: Path,
    models: Mapping[str, Callable[[], Ask]],
    *,
    modifiers: int = 3,
    gpu: int = -1,
) -> list[Candidate]:
    """Give every candidate with its development F1, best first, and write the best's config.

    What is done is noted in `output`, so a stopped search goes on.
    """
    config = load_config(config_path, overrides=overrides)
    name, own = _find_scorer(config_path, config)
    paths = config.interpolate()["paths"]
    state = _open_state(output, config, [Path(paths["train"]), Path(paths["dev"])], modifiers)
    scorer = config["components"][name]
    kind = scorer.get("kind", scorer["factory"].removeprefix("eventx_"))
    keys = _label_keys(config["nlp"]["lang"], Path(paths["train"]), kind)
    for model, connect in models.items():
        if model not in state["ideas"]:
            state["ideas"][model] = gather_ideas(connect(), keys, modifiers)._asdict()
            _save(output, state)
    ideas = {model: Ideas(**state["ideas"][model]) for model in models}
    trials = []
    for source, settings in _candidates(own, ideas):
        if settings["verbalizer"] == "hard" and set(keys) - {
            *LABEL_WORDS,
            *settings["label_words"],
        }:
            continue
        key = hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()[:12]
        if key not in state["trials"]:
            folder = output / f"trial-{key}"
            train_or_resume(_with(config, name, settings), folder, gpu=gpu)
            scores = score_pipeline(spacy.load(folder / "model-last"), Path(paths["dev"]))
            state["trials"][key] = {"source": source, **settings, "f": scores[f"{kind}_f"]}
            _save(output, state)
            shutil.rmtree(folder)
        trials.append((state["trials"][key], settings))
    trials.sort(key=lambda trial: -trial[0]["f"])
    _with(config, name, trials[0][1]).to_disk(output / BEST_CONFIG, interpolate=False)
    return [trial for trial, _ in trials]


def _find_scorer(path: Path, config: Config) -> tuple[str, dict[str, Any]]:
    for name, component in config["components"].items():
        if component.get("model", {}).get("@architectures") == _ARCHITECTURE:
            if config["nlp"]["pipeline"] != [name] or not config["training"].get("before_update"):
                break
            return name, component["model"]
    raise DataError(
        f"{path}: must train one {_ARCHITECTURE} scorer, as configs/papers/temporal.cfg does"
    )


def _label_keys(lang: str, train: Path, kind: str) -> list[str]:
    docs = read_gold(spacy.blank(lang), train)
    labels = {link.label for doc in docs for link in doc._.event_relations if link.kind == kind}
    if not labels:
        raise DataError(f"{train}: has no {kind} links")
    backward = {f"{label} backward" for label in labels - {"SIMULTANEOUS"}}
    return ["no link", *sorted(labels | backward)]


def _candidates(own: dict[str, Any], ideas: Mapping[str, Ideas]) -> Iterator[tuple[str, Candidate]]:
    """The config's own template and the paper's first, then each model's, soft and hard."""
    templates = [own.get("template", _TEMPLATE.format("Trigger", "Trigger"))]
    templates.append(_TEMPLATE.format("Head", "Tail"))
    offers: list[tuple[str, list[str], dict[str, list[str]]]] = [(_HAND_WRITTEN, templates, {})]
    for model, (nouns, words) in ideas.items():
        offers.append((model, [_TEMPLATE.format(noun, noun) for noun in nouns], words))
    seen = []
    for source, own_templates, words in offers:
        for template in own_templates:
            hard = {"verbalizer": "hard", "label_words": (own.get("label_words") or {}) | words}
            for verbalizer in ({"verbalizer": "soft"}, hard):
                if (settings := {"template": template, **verbalizer}) not in seen:
                    seen.append(settings)
                    yield source, settings


def _with(config: Config, name: str, settings: Candidate) -> Config:
    changed = config.copy()
    changed["components"][name]["model"].update(settings)
    return changed


def _open_state(output: Path, config: Config, data: list[Path], modifiers: int) -> dict[str, Any]:
    parts = [config.to_str().encode(), b"%d" % modifiers, *(path.read_bytes() for path in data)]
    fingerprint = hashlib.sha256(b"\0".join(parts)).hexdigest()
    state = {"version": FORMAT_VERSION, "fingerprint": fingerprint, "ideas": {}, "trials": {}}
    if (output / STATE_FILE).exists():
        state = json.loads((output / STATE_FILE).read_text(encoding="utf-8"))
        if state.get("fingerprint") != fingerprint:
            raise DataError(f"{output}: holds a search with other data or settings")
    elif output.exists() and any(output.iterdir()):
        raise DataError(f"{output}: is not empty, and holds no search")
    output.mkdir(parents=True, exist_ok=True)
    _save(output, state)
    return state


def _save(output: Path, state: dict[str, Any]) -> None:
    partial = output / f"{STATE_FILE}.partial"
    partial.write_text(json.dumps(state, indent=2) + "\n", encoding="utf-8")
    partial.replace(output / STATE_FILE)
