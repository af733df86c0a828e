"""Loading the pipeline that a command names."""

import hashlib
import json
from dataclasses import dataclass

import spacy
from spacy.language import Language

from .about import __version__
from .errors import DataError
from .few_shot.adding import add_types
from .pipeline.learner import Learner

DEFAULT_MODEL = "en_eventx"


@dataclass(frozen=True)
class PipelineChoice:
    model: str = DEFAULT_MODEL
    gpu: int = -1
    # Definitions for `add_types`, as JSON: a worker on another machine has no file of them.
    types: str = ""

    def load(self) -> Language:
        use_gpu(self.gpu)
        nlp = spacy.load(self.model)
        if not any(isinstance(component, Learner) for _, component in nlp.pipeline):
            raise DataError(f"{self.model}: this pipeline has no eventx components")
        return add_types(nlp, json.loads(self.types)) if self.types else nlp

    def fingerprint(self, nlp: Language) -> str:
        """Of everything that decides the loaded pipeline's output."""
        digest = hashlib.sha256(f"{__version__} {self.types}".encode())
        for path in sorted(nlp.path.rglob("*")):
            if path.is_file() and path.suffix != ".pyc":
                with path.open("rb") as file:
                    digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()


def use_gpu(gpu: int) -> None:
    if gpu >= 0:
        try:
            spacy.require_gpu(gpu)
        except ValueError as error:
            raise DataError(f"--gpu {gpu}: {error}") from None


def schema_of(nlp: Language, labels: str) -> list[str]:
    """The `types` or `roles` that a pipeline can give."""
    return sorted({label for _, c in nlp.pipeline for label in getattr(c, f"event_{labels}", ())})
