"""Write a trained pipeline as the shipped one: int8, with its credits and nothing of its data."""

from pathlib import Path
from typing import cast

import spacy
import typer
from spacy.language import Language

from spacy_eventx import __version__
from spacy_eventx.models.headed import head_of
from spacy_eventx.models.weights import save_as_int8
from spacy_eventx.pipeline.triggers import TriggerFinder

META = {
    "name": "eventx",
    "version": __version__,
    "description": "Events, arguments, causes and order from English text.",
    "license": "CC BY-SA 4.0",
    "notes": "docs/model-card.md credits the training corpora and gives their terms.",
}
_NO_PATHS = dict.fromkeys(("train", "dev", "base"))


def main(trained: Path, base: Path, output: Path) -> None:
    # The vocabulary would carry every word of the corpora, and the paths are local.
    nlp = spacy.load(trained, exclude=["vocab"], config={"paths": _NO_PATHS})
    _restore_types(nlp, spacy.load(base, exclude=["eventx_encoder"]))
    nlp.config["initialize"]["after_init"] = None
    nlp.meta = {"lang": nlp.lang, **META}
    for _, component in nlp.pipeline:
        for node in component.model.walk() if hasattr(component, "model") else ():
            for shim in node.shims:
                save_as_int8(shim._model)
    nlp.to_disk(output)


def _restore_types(nlp: Language, base: Language) -> None:
    """A type too rare to be in the second stage's sample keeps its output from the first."""
    finder, first = (cast(TriggerFinder, own.get_pipe("eventx_triggers")) for own in (nlp, base))
    output, first_output = head_of(finder.model).output, head_of(first.model).output
    rows = [first.outputs.index(name) for name in finder.outputs]
    for name in ("weight", "bias"):
        getattr(first_output, name).data[rows] = getattr(output, name).data
    head_of(finder.model).output = first_output
    finder.cfg["labels"] = list(first.labels)
    finder.model.set_dim("nO", len(finder.outputs), force=True)


if __name__ == "__main__":
    typer.run(main)
