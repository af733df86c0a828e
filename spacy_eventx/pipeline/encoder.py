"""`eventx_encoder`: encodes each Doc once, for all the components after it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer
from thinc.types import Floats1d, Floats2d

from ..models.listener import ENCODINGS, Encoding
from ..sentences import ensure_sentences
from .saved import SavedPipe


class _OpenBatch(NamedTuple):
    encodings: dict[Doc, Encoding]
    backprop: Callable[[list[Floats2d]], Any]


class Encoder(SavedPipe):
    """In training, a batch stays open while the heads add their gradients to it.

    It is closed, with one backward pass, by `eventx_graph` or else by the next use of the encoder.
    No head has to come last, so any of them can be frozen or have nothing to score.
    """

    def __init__(self, vocab: Vocab, model: Model, name: str = "eventx_encoder") -> None:
        super().__init__(vocab, model, name)
        self._batch: _OpenBatch | None = None
        self._waiting_optimizer: Optimizer | None = None

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        self.model.initialize()

    def __call__(self, doc: Doc) -> Doc:
        ensure_sentences(doc)  # or the model would find them, and then `set_annotations` again
        return super().__call__(doc)

    def annotate(self, docs: list[Doc]) -> Iterator[Doc]:
        """Hands each Doc on when it is ready, so that the heads work while the rest are read."""
        if self._batch or "stream" not in self.model.attrs:
            yield from super().annotate(docs)
            return
        for doc in docs:
            ensure_sentences(doc)
        for doc, vectors in zip(docs, self.model.attrs["stream"](self.model, docs), strict=True):
            self.set_annotations([doc], [Encoding(vectors, len(doc), self._embed)])
            yield doc

    def predict(self, docs: Iterable[Doc]) -> list[Encoding]:
        docs = list(docs)
        if self._batch and all(doc in self._batch.encodings for doc in docs):
            # The encoder is both trained and annotating: new vectors would get no gradient.
            return [self._batch.encodings[doc] for doc in docs]
        self._close_batch()
        outputs = self.model.predict(docs)
        return [Encoding(v, len(doc), self._embed) for doc, v in zip(docs, outputs, strict=True)]

    def set_annotations(self, docs: Iterable[Doc], encodings: Sequence[Encoding]) -> None:
        for doc, encoding in zip(docs, encodings, strict=True):
            ensure_sentences(doc)
            ENCODINGS[doc] = encoding

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        self._close_batch()
        docs = [example.predicted for example in examples]
        outputs, backprop = self.model.begin_update(docs)
        encodings = {
            doc: Encoding(vectors, len(doc), self._embed, self._close_batch)
            for doc, vectors in zip(docs, outputs, strict=True)
        }
        self.set_annotations(encodings, list(encodings.values()))
        self._batch = _OpenBatch(encodings, backprop)
        if sgd:
            self.finish_update(sgd)
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        # `nlp.update(sgd=...)` calls this before the heads have run; the step then waits for them.
        self._waiting_optimizer = sgd
        if self._batch is None or _has_gradient(self._batch):
            self._close_batch()

    @cached_property
    def _embed(self) -> Callable[[str], Floats1d]:
        shim: Any = next(shim for node in self.model.walk() for shim in node.shims)
        return shim.embed

    def _close_batch(self) -> None:
        batch, self._batch = self._batch, None
        if batch and _has_gradient(batch):
            batch.backprop(
                [
                    self.model.ops.alloc2f(*e.vectors.shape) if e.gradient is None else e.gradient
                    for e in batch.encodings.values()
                ]
            )
        optimizer, self._waiting_optimizer = self._waiting_optimizer, None
        if optimizer:
            self.model.finish_update(optimizer)

    def to_bytes(self, *, exclude: Any = ()) -> bytes:
        self._close_batch()
        return super().to_bytes(exclude=exclude)

    def to_disk(self, path: Any, *, exclude: Any = ()) -> None:
        self._close_batch()
        super().to_disk(path, exclude=exclude)


def _has_gradient(batch: _OpenBatch) -> bool:
    return any(encoding.gradient is not None for encoding in batch.encodings.values())
