"""`eventx_graph`: the last component."""

from collections.abc import Iterable
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example

from ..models.listener import ENCODINGS


class GraphCloser:
    """Frees the encoder's vectors. In training, it tells the encoder that the heads are done."""

    def __call__(self, doc: Doc) -> Doc:
        ENCODINGS.pop(doc, None)
        return doc

    def update(self, examples: Iterable[Example], **kwargs: Any) -> None:
        for example in examples:
            encoding = ENCODINGS.pop(example.predicted, None)
            if encoding and encoding.close_batch:
                encoding.close_batch()
