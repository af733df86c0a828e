"""A length of training that suits the amount of data."""

from collections.abc import Callable
from math import ceil

from spacy.language import Language
from spacy.util import registry, resolve_dot_names


def make_step_planner(
    epochs: float, min_steps: int = 100, evaluations: int = 10
) -> Callable[[Language], Language]:
    """`eventx.plan_steps.v1`, for `[initialize.after_init]`, or before it with whole documents.

    A decaying learning rate needs the number of steps in advance, so `max_epochs` cannot serve.
    This sets `max_steps`, unless it is given, and an `eval_frequency` that divides it.
    """

    def plan_steps(nlp: Language) -> Language:
        config = nlp.config.interpolate()
        steps = config["training"]["max_steps"]
        if not steps:
            (corpus,) = resolve_dot_names(config, [config["training"]["train_corpus"]])
            batcher = registry.resolve({"batcher": config["training"]["batcher"]})["batcher"]
            steps = max(ceil(epochs * sum(1 for _ in batcher(corpus(nlp)))), min_steps)
        interval = ceil(steps / evaluations)
        nlp.config["training"]["eval_frequency"] = interval
        nlp.config["training"]["max_steps"] = interval * ceil(steps / interval)
        return nlp

    return plan_steps
