"""Starting a new schema's heads from a trained pipeline's."""

from collections.abc import Callable
from functools import partial

import spacy
import torch
from spacy.language import Language

from ..models.headed import head_of
from ..pipeline.task import Task

_DECODING = {"threshold", "max_sentence_gap", "max_neighbours", "max_lookalikes"}


def make_warm_start(pipeline: str) -> Callable[[Language], Language]:
    """`eventx.warm_start.v1`, for `[initialize.after_init]`."""
    return partial(warm_start, pipeline=pipeline)


def warm_start(nlp: Language, pipeline: str) -> Language:
    """Copy each head's inner weights, and its outputs for the labels that both schemas have."""
    trained = spacy.load(pipeline, exclude=["eventx_encoder"])
    for name, component in nlp.pipeline:
        if isinstance(component, Task) and component.listens and name in trained.pipe_names:
            source = trained.get_pipe(name)
            assert isinstance(source, Task)
            _copy_head(source, component)
            if component.is_advised:
                _copy_decoding(source, component, nlp)
    return nlp


def _copy_decoding(source: Task, target: Task, nlp: Language) -> None:
    """A head that only imitates the trained one keeps its calibration and its reach."""
    target.cfg.update(source.cfg)
    settings = nlp.get_pipe_config(target.name)
    for setting in settings.keys() & _DECODING:
        settings[setting] = getattr(source, setting)
        setattr(target, setting, settings[setting])


def _copy_head(source: Task, target: Task) -> None:
    source_rows = {name: row for row, name in enumerate(source.outputs)}
    shared = [(row, source_rows[n]) for row, n in enumerate(target.outputs) if n in source_rows]
    trained = head_of(source.model).state_dict()
    own = head_of(target.model).state_dict()
    for part in ("weight", "bias"):
        # An untyped argument head has no layer for all roles, so each role takes its share.
        if (name := f"any_role.{part}") in trained.keys() - own.keys():
            by_role = trained[f"output.{part}"].unflatten(0, (-1, len(trained[name])))
            trained[f"output.{part}"] = (by_role + trained[name]).flatten(0, 1)
    with torch.no_grad():
        for name, weights in own.items():
            if name.startswith("output."):
                for row, source_row in shared:
                    weights[row] = trained[name][source_row]
            elif name in trained and trained[name].shape == weights.shape:
                weights.copy_(trained[name])
            elif not name.startswith(("hint", "any_role")):
                raise ValueError(
                    f"{target.name} is not the size of the head that it should start from. "
                    "Use the same encoder and model settings, or remove [initialize.after_init]."
                )
