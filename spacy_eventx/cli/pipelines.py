"""The options that pick a pipeline, and its loading."""

from typing import Annotated

import spacy
import typer
from spacy.language import Language

from ..errors import DataError
from ..pipeline.learner import Learner

DEFAULT_MODEL = "en_eventx"
ModelOption = Annotated[str, typer.Option(help="A pipeline's package name or folder.")]
GpuOption = Annotated[int, typer.Option(help="The number of a GPU, or -1 for the CPU.")]


def use_gpu(gpu: int) -> None:
    if gpu >= 0:
        try:
            spacy.require_gpu(gpu)
        except ValueError as error:
            raise DataError(f"--gpu {gpu}: {error}") from None


def load_pipeline(model: str, gpu: int) -> Language:
    use_gpu(gpu)
    nlp = spacy.load(model)
    if not any(isinstance(component, Learner) for _, component in nlp.pipeline):
        raise DataError(f"{model}: this pipeline has no eventx components")
    return nlp
