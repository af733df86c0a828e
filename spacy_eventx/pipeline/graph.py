"""`eventx_graph`: the last component."""

from collections.abc import Iterable
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example

from ..graph.consistency import Agreement
from ..models.listener import ENCODINGS
from ..storage import read_graph, write_graph


class GraphCloser:
    """Makes the links consistent, shares dates among mentions and frees the encoder's vectors.

    In training, it tells the encoder that the heads are done.
    """

    def __call__(self, doc: Doc) -> Doc:
        ENCODINGS.pop(doc, None)
        if (graph := read_graph(doc)).relations:
            agreement = Agreement(graph)
            write_graph(doc, agreement.events(), agreement.relations())
        return doc

    def update(self, examples: Iterable[Example], **kwargs: Any) -> None:
        for example in examples:
            encoding = ENCODINGS.pop(example.predicted, None)
            if encoding and encoding.close_batch:
                encoding.close_batch()
