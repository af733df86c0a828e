"""Saving, loading and batching, for every trainable component."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Self

from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.util import minibatch
from spacy.vocab import Vocab
from thinc.api import Model

from ..errors import DataError
from ..storage import check_version

FORMAT_VERSION = 2


class SavedPipe(TrainablePipe):
    """A component whose files have a format version, and no copy of the pipeline's vocabulary."""

    def __init__(self, vocab: Vocab, model: Model, name: str) -> None:
        super().__init__(vocab, model, name, version=FORMAT_VERSION)

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for docs in self.batches(stream, batch_size):
            try:
                yield from self.annotate(docs)
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)

    def batches(self, docs: Iterable[Doc], size: int) -> Iterable[list[Doc]]:
        return minibatch(docs, size)

    def annotate(self, docs: list[Doc]) -> Iterable[Doc]:
        self.set_annotations(docs, self.predict(docs))
        return docs

    def to_disk(self, path: str | Path, *, exclude: Any = ()) -> None:
        super().to_disk(path, exclude=[*exclude, "vocab"])

    def from_disk(self, path: str | Path, *, exclude: Any = ()) -> Self:
        try:
            super().from_disk(path, exclude=[*exclude, "vocab", "model"])
            self._check_version()
            return super().from_disk(path, exclude=[*exclude, "vocab"])
        except DataError:
            raise
        except ValueError as error:
            raise DataError(f"{path}: its files are cut off, or do not fit its config") from error

    def from_bytes(self, bytes_data: bytes, *, exclude: Any = ()) -> Self:
        super().from_bytes(bytes_data, exclude=[*exclude, "vocab", "model"])
        self._check_version()
        return super().from_bytes(bytes_data, exclude=exclude)

    def _check_version(self) -> None:
        check_version(self.cfg["version"], FORMAT_VERSION, f"The component {self.name}")
