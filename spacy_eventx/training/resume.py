"""Training that goes on from its last checkpoint."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training.initialize import init_nlp
from spacy.training.loop import DIR_MODEL_LAST, train
from spacy.util import load_config, load_meta, load_model_from_path
from thinc.api import Config

STEPS_DONE = "eventx_steps_done"


def make_step_counter(first_step: int = 0) -> Callable[[Language, dict[str, Any]], None]:
    """`eventx.count_steps.v1`: notes in `nlp.meta`, and so in each checkpoint, how far it is."""

    def count_step(nlp: Language, info: dict[str, Any]) -> None:
        nlp.meta[STEPS_DONE] = first_step + info["step"] + 1

    return count_step


def train_or_resume(config: Config, output: Path, *, gpu: int = -1) -> None:
    """Run `spacy train`, or finish the run that was stopped in `output`.

    The config must use `eventx.count_steps.v1` and `eventx.warmup_decay.v1`. The weights and the
    schedule go on from the checkpoint; Adam's moments and the order of the data start afresh.
    """
    checkpoint = output / DIR_MODEL_LAST
    if not (checkpoint / "meta.json").exists():
        output.mkdir(parents=True, exist_ok=True)
        train(init_nlp(config, use_gpu=gpu), output, use_gpu=gpu)
        return
    done = load_meta(checkpoint / "meta.json")[STEPS_DONE]
    settings = load_config(checkpoint / "config.cfg", interpolate=True)["training"]
    total = settings["optimizer"]["learn_rate"]["total_steps"]
    if done >= total:
        print(f"{checkpoint} has had its {total} steps. Delete {output} to train again.")
        return
    overrides = {
        "training.seed": settings["seed"] + done,
        "training.max_steps": total - done,
        "training.before_update.first_step": done,
        "training.optimizer.learn_rate.first_step": done,
        "training.optimizer.learn_rate.total_steps": total,
    }
    train(load_model_from_path(checkpoint, config=overrides), output, use_gpu=gpu)
