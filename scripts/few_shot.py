"""Score `add_types` with five examples a type, against matching the examples' lemmas."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import mean

import simplemma
import spacy
import typer
from spacy.tokens import Doc

from spacy_eventx import add_types, from_record
from spacy_eventx.corpora import READERS
from spacy_eventx.gold import offsets
from spacy_eventx.pipeline.triggers import TriggerFinder
from spacy_eventx.scoring import Tally
from spacy_eventx.training.corpus import make_example
from spacy_eventx.training.evaluation import write_scores

CORPORA = ("m2e2", "casie", "sentivent")
EXAMPLES, DRAWS = 5, 5
# MAVEN has some of the same names.
_NEW = "new:"
_NO_BRACKETS = str.maketrans("[]", "()")


def main(corpora: Path, output: Path, split: str = "test", model: str = "en_eventx") -> None:
    nlp = spacy.load(model, enable=["eventx_encoder", "eventx_triggers"])
    finder, report = nlp.get_pipe("eventx_triggers"), {}
    assert isinstance(finder, TriggerFinder)
    for corpus in CORPORA:
        records = (record for _, record in READERS["oneie"](corpora / corpus / f"{split}.json"))
        examples = [make_example(nlp, from_record(nlp, record)) for record in records]
        docs = list(nlp.pipe((example.x for example in examples), disable=["eventx_triggers"]))
        answers, pool = (
            list(finder.answers(docs)),
            _marked_sentences(corpora / corpus / "train.json"),
        )
        runs = defaultdict(list)
        for random in map(Random, range(DRAWS)):
            types = {k: random.sample(pool[k], min(EXAMPLES, len(pool[k]))) for k in sorted(pool)}
            finder.cfg["added_types"] = {}
            add_types(nlp, types)
            ours, baseline = Tally("add_types"), Tally("lemmas")
            for example, found in zip(examples, finder.decode_all(len(docs), answers), strict=True):
                gold = {(_NEW + event.type, offsets(event)) for event in example.y._.events}
                ours.add({(e.type, offsets(e)) for e in found if e.type.startswith(_NEW)}, gold)
                baseline.add(set(_lemma_matches(example.x, types)), gold)
            for tally in (ours, baseline):
                runs[tally.name].append(round(tally.total.fscore, 4))
        report[corpus] = {
            name: {"f": round(mean(own), 4), "draws": own} for name, own in runs.items()
        }
        print(corpus, report[corpus])
    write_scores(report, output)


def _marked_sentences(train: Path) -> dict[str, list[str]]:
    pool = defaultdict(list)
    for _, record in READERS["oneie"](train):
        text = record.text.translate(_NO_BRACKETS)
        for event in record.events:
            start, end = next(s for s in record.sentences or () if s[0] <= event.start < s[1])
            trigger = text[event.start : event.end]
            if any(map(str.isalnum, trigger)):
                before, after = text[start : event.start][-500:], text[event.end : end][:500]
                pool[_NEW + event.type].append(f"{before}[{trigger}]{after}")
    return pool


def _lemma_matches(doc: Doc, types: dict[str, list[str]]) -> Iterator[tuple[str, tuple[int, int]]]:
    """The longest match at each place, from left to right."""
    known = {
        _lemmas(example.partition("[")[2].partition("]")[0].split()): label
        for label, examples in types.items()
        for example in examples
    }
    lemmas, start = _lemmas([token.text for token in doc]), 0
    sizes = sorted(set(map(len, known)), reverse=True)
    while start < len(doc):
        size = next((size for size in sizes if lemmas[start : start + size] in known), 0)
        if size:
            span = doc[start : start + size]
            yield known[lemmas[start : start + size]], (span.start_char, span.end_char)
        start += size or 1


def _lemmas(words: list[str]) -> tuple[str, ...]:
    return tuple(simplemma.lemmatize(word.lower(), "en").lower() for word in words)


if __name__ == "__main__":
    typer.run(main)
