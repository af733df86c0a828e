"""Calibrate a trained pipeline's scores, and choose its thresholds, on development data."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import spacy
import typer
from spacy.scorer import PRFScore
from spacy.training import Example

from spacy_eventx.pipeline.task import Task
from spacy_eventx.scoring import Tally, tally_arguments, tally_relations, tally_triggers
from spacy_eventx.training.corpus import read_examples
from spacy_eventx.training.evaluation import write_scores
from spacy_eventx.training.thresholds import Sweep

THRESHOLDS = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
# Each component and setting, and the development sets that judge it.
SETTINGS = {
    ("eventx_triggers", "threshold"): ["maven"],
    ("eventx_triggers", "other_threshold"): ["tempeval3", "written"],
    ("eventx_arguments", "threshold"): ["propbank"],
    ("eventx_causal", "threshold"): ["eventstoryline", "written"],
    ("eventx_temporal", "threshold"): ["matres", "written"],
    ("eventx_coref", "threshold"): ["ecbplus", "written"],
}
# A wrong merge hides an event and spreads a date, so precision counts double there. A missing
# argument leaves a row empty, so recall does.
_BETAS = {"eventx_coref": 0.5, "eventx_arguments": 2}
# Mentions further apart are found as lookalikes. On the development data this loses nothing.
_REACH = {"components.eventx_coref.max_neighbours": 8}


def main(trained: Path, dev_sets: Path, output: Path, report: Path) -> None:
    nlp, tables, chosen = spacy.load(trained, config=_REACH), {}, {}
    for (name, setting), sets in SETTINGS.items():
        component = nlp.get_pipe(name)
        assert isinstance(component, Task)
        with nlp.select_pipes(enable=["eventx_encoder", name]):
            paths = (dev_sets / f"{own}.spacy" for own in sets)
            examples = [example for path in paths for example in read_examples(nlp, path)]
        list(nlp.get_pipe("eventx_encoder").pipe(e.predicted for e in examples))  # type: ignore[attr-defined]
        sweep = Sweep(component, examples, _counter(component, setting))
        sweep.calibrate(setting)
        table = {threshold: sweep.tally_at(setting, threshold).total for threshold in THRESHOLDS}
        best = max(table, key=lambda threshold: _f_beta(table[threshold], _BETAS.get(name, 1)))
        setattr(component, setting, best)
        nlp.get_pipe_config(name)[setting] = chosen[f"{name}.{setting}"] = best
        tables[f"{name}.{setting}"] = {str(at): score.to_dict() for at, score in table.items()}
    nlp.to_disk(output)
    write_scores({"chosen": chosen, **tables}, report)


def _f_beta(score: PRFScore, beta: float) -> float:
    weighted = (1 + beta**2) * score.tp
    return weighted / max(weighted + beta**2 * score.fn + score.fp, 1)


def _counter(component: Any, setting: str) -> Any:
    def count(examples: Sequence[Example]) -> Tally:
        if component.name == "eventx_triggers":
            return tally_triggers(examples)[setting == "other_threshold"]
        if component.name == "eventx_arguments":
            return tally_arguments(examples)
        return tally_relations(examples, component.kind)[0]

    return count


if __name__ == "__main__":
    typer.run(main)
