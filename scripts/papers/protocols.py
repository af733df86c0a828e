"""Each benchmark's own measures."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training import Example

from spacy_eventx import Event
from spacy_eventx.gold import Coverage, offsets, trigger_pair
from spacy_eventx.pipeline.arguments import ArgumentFinder
from spacy_eventx.scoring import (
    Scores,
    Tally,
    score_relations,
    score_textee,
    tally_arguments,
    with_direction,
)
from spacy_eventx.training.evaluation import annotate
from spacy_eventx.training.thresholds import Sweep


def score_questions(nlp: Language, data: Path) -> Scores:
    """From raw text and from gold triggers, the second also without the dynamic threshold."""
    finder = nlp.get_pipe("eventx_arguments")
    assert isinstance(finder, ArgumentFinder)
    scores = score_textee(annotate(nlp, data)[0])
    with nlp.select_pipes(disable=[finder.name]):
        examples, _ = annotate(nlp, data, gold_triggers=True)
    sweep, margin = Sweep(finder, examples, tally_arguments), finder.cfg["answer_margin"]
    for name, finder.cfg["answer_margin"] in (("fixed_threshold", 0.0), ("gold_triggers", margin)):
        sweep.annotate()
        scores |= {f"{name}_{k}": v for k, v in score_textee(examples).items() if k[0] == "A"}
    return scores


def score_generated(nlp: Language, data: Path) -> Scores:
    """TextEE's measures, PosEKE-GPT2's looser ones on strings, and triggers that only overlap."""
    examples, _ = annotate(nlp, data)
    loose: dict[str, Callable[[Event], Iterable[Any]]] = {
        "loose_type": lambda event: [(event.type,)],
        "loose_trigger": lambda event: [("", event.anchor.text)],
        "loose_argument": lambda event: [(a.role, a.anchor.text) for a in event.arguments],
    }
    scores = score_textee(examples) | _score_overlap(examples)
    for name, items in loose.items():
        tally = Tally(name)
        for example in examples:
            docs = example.predicted, example.reference
            tally.add(*({item for event in doc._.events for item in items(event)} for doc in docs))
        scores |= tally.totals()
    scores["loose_mean_f"] = sum(scores[f"{name}_f"] or 0 for name in loose) / len(loose)
    return scores


def _score_overlap(examples: list[Example]) -> Scores:
    tally = Tally("TC_overlap")
    for example in examples:
        gold = {(event.type, offsets(event)) for event in example.reference._.events}
        predicted = {(event.type, offsets(event)) for event in example.predicted._.events}
        for label, (start, end) in sorted(predicted - gold):
            near = [
                g for g in gold - predicted if g[0] == label and start < g[1][1] > g[1][0] < end
            ]
            if near:
                predicted = predicted - {(label, (start, end))} | {min(near)}
        tally.add(predicted, gold)
    return tally.totals()


def score_causes(nlp: Language, data: Path) -> Scores:
    return score_relations(annotate(nlp, data)[0], kind="causal")


def score_order(nlp: Language, data: Path) -> Scores:
    """`micro_f` counts vague as a label, so it is accuracy. `temporal_f` counts vague as none."""
    examples, _ = annotate(nlp, data)
    right = total = 0
    for example in examples:
        predicted, gold = (
            {
                trigger_pair(k.source, k.target): with_direction(k, set())
                for k in doc._.event_relations
            }
            for doc in (example.predicted, example.reference)
        )
        pairs = Coverage.of(example.reference).pairs["temporal"]
        right += sum(predicted.get(pair) == gold.get(pair) for pair in pairs)
        total += len(pairs)
    return {"micro_f": right / total, "pairs": total} | score_relations(examples, kind="temporal")


PROTOCOLS = {
    "qa": score_questions,
    "generator": score_generated,
    "causal": score_causes,
    "temporal": score_order,
}
