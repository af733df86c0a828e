"""Keeping a trained pipeline's factuality and links while its encoder learns another schema.

The original reads the new training texts. Where the data has no such layer, the new pipeline
learns to give the original's probabilities for the original's events.
"""

from collections.abc import Sequence
from functools import lru_cache
from random import Random

import spacy
from spacy.language import Language
from spacy.training import Example
from spacy.util import minibatch

from ..gold import Coverage
from ..pipeline.factuality import FactualityJudge
from ..pipeline.graph import GraphCloser
from ..pipeline.learner import ADVICE, Advice
from ..pipeline.loss import softmax
from ..pipeline.pairs import PairScorer
from ..sentences import set_sentence_starts
from ..words import Words

# There are many more pairs than words. A sample keeps their cost below the encoder's.
_LESSONS_PER_WORD = 0.5
_BATCH = 32

Text = tuple[str, tuple[int, ...]]  # with its sentences' starts


def add_advice(nlp: Language, examples: Sequence[Example], teacher: str) -> None:
    pupils = tuple(
        name
        for name, component in nlp.components
        if isinstance(component, FactualityJudge | PairScorer)
        and not any(
            _labels(example, getattr(component, "kind", "factuality")) for example in examples
        )
    )
    texts = tuple((e.predicted.text, tuple(Words(e.predicted).sentence_starts)) for e in examples)
    for example, advice in zip(examples, _advise(teacher, pupils, texts), strict=True):
        example.reference.user_data[ADVICE] = advice


def _labels(example: Example, layer: str) -> bool:
    gold = example.reference
    occurs = any(link.kind == layer for link in gold._.event_relations) or (
        layer == "factuality" and any(event.factuality for event in gold._.events)
    )
    return occurs and Coverage.of(gold).labels(layer)


# spaCy makes the reader anew for each of initializing, planning and training.
@lru_cache(maxsize=1)
def _advise(
    teacher: str, pupils: tuple[str, ...], texts: tuple[Text, ...]
) -> list[dict[str, Advice]]:
    nlp, random = spacy.load(teacher), Random(0)
    components = {name: nlp.get_pipe(name) for name in pupils if name in nlp.pipe_names}
    later = [name for name, c in nlp.pipeline if name in components or isinstance(c, GraphCloser)]
    advice: list[dict[str, Advice]] = []
    for batch in minibatch(texts, _BATCH):
        docs = [nlp.make_doc(text) for text, _ in batch]
        for doc, (_, starts) in zip(docs, batch, strict=True):
            set_sentence_starts(doc, starts[1:])
        docs = list(nlp.pipe(docs, disable=later)) if components else docs
        found: list[dict[str, Advice]] = [{} for _ in docs]
        for name, component in components.items():
            assert isinstance(component, FactualityJudge | PairScorer)
            for doc, own in zip(docs, found, strict=True):
                queries = (
                    [query for query, _ in component.ask(Words(doc))] if component.labels else []
                )
                queries = random.sample(
                    queries, min(len(queries), int(_LESSONS_PER_WORD * len(doc)))
                )
                queries.sort(key=lambda query: query.context.start)
                answers = component.put((query, query[1:]) for query in queries)
                own[name] = Advice(component.labels, [(q, softmax(z)) for q, z in answers])
        advice += found
    return advice
