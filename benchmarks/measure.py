"""One measurement in a process of its own: measure.py MODEL KIND TEXTS.json

It needs only spaCy, so that it runs in another pipeline's environment too.
"""

import json
import resource
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

Figures = dict[str, float]
STREAM_LENGTH = 20_000


def rate(docs: Iterable[Doc]) -> Figures:
    start = perf_counter()
    tokens = sum(map(len, docs))
    seconds = perf_counter() - start
    return {"tokens": tokens, "seconds": seconds, "tokens_per_second": tokens / seconds}


def peak_megabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def latency(nlp: Language, texts: list[str]) -> Figures:
    return {"milliseconds": 1000 * median(rate(map(nlp, [text]))["seconds"] for text in texts)}


def components(nlp: Language, texts: list[str]) -> Figures:
    """Microseconds per token, with each component run by itself."""
    seconds: Any = Counter()
    docs = list(map(nlp.make_doc, texts))
    for batch in minibatch(docs, 4):
        for name, component in nlp.pipeline:
            pipe = getattr(component, "pipe", None)
            seconds[name] += rate(pipe(batch) if pipe else map(component, batch))["seconds"]
    return {name: 1e6 * own / sum(map(len, docs)) for name, own in seconds.items()}


def stream(nlp: Language, texts: list[str]) -> Figures:
    """Each document has a new word, as in real text."""
    numbered = (f"{text} #{n}x" for n, text in enumerate(islice(cycle(texts), STREAM_LENGTH)))
    with nlp.memory_zone():
        docs = nlp.pipe(numbered)
        rate(islice(docs, STREAM_LENGTH // 2))
        halfway = peak_megabytes()
        return rate(docs) | {"megabytes_halfway": halfway}


def steadiness(nlp: Language, texts: list[str]) -> Figures:
    """How many events differ between reading each text alone, and all together in reverse."""

    def found(docs: Iterable[Doc]) -> set[Any]:
        return {(e, e.arguments, e.factuality, e.date) for doc in docs for e in doc._.events}

    alone, together = found(map(nlp, texts)), found(nlp.pipe(texts[::-1]))
    return {"events": len(alone), "changed": len(alone ^ together)}


KINDS: dict[str, Callable[[Language, list[str]], Figures]] = {
    "first": lambda nlp, texts: {},
    "latency": latency,
    "call": lambda nlp, texts: rate(map(nlp, texts)),
    "pipe": lambda nlp, texts: rate(nlp.pipe(texts)),
    "float32": lambda nlp, texts: rate(nlp.pipe(texts)),
    "processes": lambda nlp, texts: rate(nlp.pipe(texts, n_process=2, batch_size=8)),
    "components": components,
    "stream": stream,
    "steadiness": steadiness,
}


def main(model: str, kind: str, texts: str) -> None:
    settings = {"components.eventx_encoder.model.precision": "float32"} if kind == "float32" else {}
    nlp = spacy.load(model, config=settings)
    nlp("A storm flooded the town on Monday, and hundreds of people left their homes.")
    figures = KINDS[kind](nlp, json.loads(Path(texts).read_text(encoding="utf-8")))
    print(json.dumps(figures | {"megabytes": peak_megabytes()}))


if __name__ == "__main__":
    main(*sys.argv[1:])
