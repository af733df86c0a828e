"""What needs annotated text: training, and the prompted pipeline. en_eventx annotates it."""

from collections.abc import Iterator, Sequence
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.training.batchers import minibatch_by_words
from spacy.util import load_config, load_model_from_config

from spacy_eventx import Event
from spacy_eventx.training.corpus import make_example
from spacy_eventx.training.optimizer import make_adamw

from .measure import Figures, rate

WORDS_PER_STEP = 1000


def train_shared(golds: Sequence[Doc]) -> Figures:
    config = load_config("configs/en_eventx.cfg", interpolate=True)
    config["initialize"] = {}
    nlp = load_model_from_config(config, auto_fill=True)
    return _train(nlp, [make_example(nlp, gold) for gold in golds], make_adamw(1e-4))


def train_stock(golds: Sequence[Doc]) -> Figures:
    """spacy-transformers' defaults and the same encoder, under the lightest head: a tagger."""
    encoder = load_config("configs/en_eventx.cfg")["components"]["eventx_encoder"]["model"]
    nlp = spacy.blank("en")
    nlp.add_pipe("transformer", config={"model": {"name": encoder["name"]}})
    listener = {
        "@architectures": "spacy-transformers.TransformerListener.v1",
        "pooling": {"@layers": "reduce_mean.v1"},
    }
    nlp.add_pipe(
        "tagger", config={"model": {"@architectures": "spacy.Tagger.v2", "tok2vec": listener}}
    )
    examples = [
        Example.from_dict(nlp.make_doc(gold.text), {"tags": [str(token.is_stop) for token in gold]})
        for gold in golds
    ]
    return _train(nlp, examples, None)


def _train(nlp: Language, examples: list[Example], optimizer: Any) -> Figures:
    optimizer = nlp.initialize(lambda: examples, sgd=optimizer)
    first, *batches = minibatch_by_words(examples, WORDS_PER_STEP)
    nlp.update(first, sgd=optimizer)

    def steps() -> Iterator[Doc]:
        for batch in batches:
            nlp.update(batch, sgd=optimizer)
            yield from (example.predicted for example in batch)

    return rate(steps())


def run_prompted(golds: Sequence[Doc]) -> Figures:
    """Its weights are untrained, so it is given en_eventx's triggers and finds no others."""
    nothing_new = {f"components.eventx_triggers.{own}threshold": 2.0 for own in ("", "other_")}
    config = load_config("configs/papers/pipeline.cfg", nothing_new, interpolate=True)
    config["initialize"] = {}
    nlp = load_model_from_config(config, auto_fill=True)
    nlp.initialize(lambda: [make_example(nlp, gold) for gold in golds])
    doc = nlp.make_doc(golds[0].text)
    doc._.events = [Event(event.trigger, event.type) for event in golds[0]._.events]
    return rate(map(nlp, [doc]))
