"""What the prompted architectures share: templates, and a language model that reads prompts."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from string import Formatter
from typing import Any, Protocol

from thinc.api import Model
from thinc.types import Floats2d

from .headed import Source
from .query import Briefing, Query
from .transformer_layer import shim_of, wrap_transformer
from .transformer_shim import TransformerShim
from .wordpieces import Passage

# What a prompter learnt from the training data, as plain data. It is saved with the pipeline.
Fitted = dict[str, Any]


class Template:
    """Text with `{fields}`. Users' texts fill the fields as pieces, so they are never parsed."""

    def __init__(self, text: str, known: Collection[str], required: Iterable[str] = ()) -> None:
        try:
            self.parts = [(literal, field) for literal, field, *_ in Formatter().parse(text)]
        except ValueError as error:
            raise ValueError(f"The template {text!r} is malformed: {error}.") from None
        self.fields = [field for _, field in self.parts if field is not None]
        if unknown := [field for field in self.fields if field not in known]:
            raise ValueError(f"The template {text!r} has the unknown field {{{unknown[0]}}}.")
        for field in required:
            if self.fields.count(field) != 1:
                raise ValueError(f"The template {text!r} needs {{{field}}}, once.")

    def fill(
        self, shim: TransformerShim, values: dict[str, list[int]]
    ) -> tuple[list[int], dict[str, range]]:
        """The pieces, and where each field is among them."""
        pieces: list[int] = []
        places = {}
        for literal, field in self.parts:
            # A value brings its own space.
            if literal.strip(" "):
                pieces += shim.splitter.split_text(literal.rstrip(" "))
            if field is not None:
                places[field] = range(len(pieces), len(pieces) + len(values[field]))
                pieces += values[field]
        return pieces, places


class Prompter(Protocol):
    def fit(self, briefing: Briefing) -> Fitted: ...

    def write(
        self, shim: TransformerShim, fitted: Fitted, queries: Sequence[Query]
    ) -> tuple[list[Passage], list[list[int]]]:
        """The prompts, and rows that tell the head which of the vectors read from them is what."""


def build_prompt_reader(prompter: Prompter, shim: TransformerShim) -> Source:
    return Model(
        "eventx_prompts",
        partial(_forward, prompter),
        init=partial(_init, prompter),
        layers=[wrap_transformer(shim)],
        dims={"nO": None},
        attrs={"fitted": {}},
    )


def _init(prompter: Prompter, model: Source, X: Briefing, Y: Any = None) -> None:
    model.attrs["fitted"] = prompter.fit(X)
    shim = shim_of(model)
    shim.load_pretrained()
    if None in (shim.tokenizer.cls_token_id, shim.tokenizer.sep_token_id):
        raise ValueError(f"{shim.name} is not an encoder such as BERT or RoBERTa.")
    model.set_dim("nO", shim.width)


def _forward(
    prompter: Prompter, model: Source, queries: list[Query], is_train: bool
) -> tuple[tuple[Any, ...], Callable[[Floats2d], Any]]:
    prompts, rows = prompter.write(shim_of(model), model.attrs["fitted"], queries)
    vectors, backprop = model.layers[0](prompts, is_train)
    return (vectors, model.ops.asarray2i(rows, dtype="int64")), backprop
