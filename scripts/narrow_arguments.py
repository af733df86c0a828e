"""Train the shipped argument head, of the default width. The encoder stays as it is.

The head reads each sentence once per event, so a wide one costs more than all the other heads.
PropBank has little news, so the head also learns from generated sentences, and from a teacher's
probabilities on the other corpora's texts.
"""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import Any

import spacy
import typer
from spacy.language import Language
from spacy.training import Example
from spacy.util import fix_random_seed, minibatch

from spacy_eventx import DataError, from_record
from spacy_eventx.gold import Coverage
from spacy_eventx.pipeline.arguments import by_role
from spacy_eventx.pipeline.learner import Lesson
from spacy_eventx.pipeline.loss import softmax
from spacy_eventx.training.corpus import make_example, read_examples
from spacy_eventx.training.optimizer import make_adamw, warmup_decay

from .argument_texts import generate

NAME = "eventx_arguments"
EVENTS_PER_STEP = 96
LEARN_RATE = 0.003
GENERATED = 7000


def main(trained: Path, teacher: Path, data: Path, output: Path, epochs: int = 6) -> None:
    fix_random_seed(0)
    nlp, random = spacy.load(trained), Random(0)
    gold = [e for e in read_examples(nlp, data / "train-base.spacy") if _has_arguments(e)]
    gold += _generated(nlp, random)
    others = read_examples(nlp, data / "train-graph.spacy")
    texts = dict.fromkeys(example.text for example in others if not _has_arguments(example))
    advice = list(_advice(spacy.load(teacher), list(texts)))
    labels = list(nlp.get_pipe(NAME).labels)  # type: ignore[attr-defined]
    pupil: Any = nlp.replace_pipe(NAME, NAME)
    pupil.initialize(lambda: gold, nlp=nlp, labels=labels)
    with nlp.select_pipes(enable="eventx_encoder"):
        advised = dict.fromkeys(lesson.query.words.doc for lesson in advice)
        list(nlp.pipe([*advised, *(example.predicted for example in gold)]))
    lessons = [lesson for example in gold for lesson in pupil.lessons(example)]
    # Each epoch has as much advice as gold data.
    steps = 2 * epochs * -(-len(lessons) // EVENTS_PER_STEP)
    optimizer = make_adamw(warmup_decay(LEARN_RATE, steps))
    for epoch in range(epochs):
        drawn = (random.sample(own, len(lessons)) for own in (lessons, advice))
        loss = 0.0
        for batches in zip(*(minibatch(own, EVENTS_PER_STEP) for own in drawn), strict=True):
            for batch in batches:
                loss += pupil.learn(batch)
                pupil.model.finish_update(optimizer)
                optimizer.step_schedules()
        print(f"epoch {epoch + 1}: loss {loss:,.0f}")
    nlp.to_disk(output)


def _has_arguments(example: Example) -> bool:
    return Coverage.of(example.reference).labels("arguments")


def _generated(nlp: Language, random: Random) -> Iterator[Example]:
    for record in generate(GENERATED, random):
        # A span cannot end inside a token such as "Corp."
        with suppress(DataError):
            yield make_example(nlp, from_record(nlp, record))


def _advice(nlp: Language, texts: list[str]) -> Iterator[Lesson]:
    teacher: Any = nlp.get_pipe(NAME)
    with nlp.select_pipes(enable=["eventx_encoder", "eventx_triggers"]):
        for docs in minibatch(nlp.pipe(texts), 32):
            for _, (query, _), logits in teacher.answers(docs):
                yield Lesson(query, softmax(by_role(logits)))


if __name__ == "__main__":
    typer.run(main)
