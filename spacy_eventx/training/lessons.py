"""Training on batches of prompts, drawn from all the documents, as the papers do."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..pipeline.learner import Learner, LessonDoc
from .corpus import make_corpus


def make_lesson_corpus(path: Path | None) -> Callable[[Language], Iterable[Example]]:
    """`eventx.Lessons.v1`: an example for each sentence, event or pair that there is to learn.

    Until the components are initialized, it gives the whole documents, for them to survey.
    """
    read_documents = make_corpus(path)

    def read(nlp: Language) -> Iterable[Example]:
        frozen = nlp.config["training"]["frozen_components"]
        learners = {
            name: component
            for name, component in nlp.pipeline
            if isinstance(component, Learner) and name not in frozen
        }
        if shared := [name for name, learner in learners.items() if learner.listens]:
            raise ValueError(
                f"eventx.Lessons.v1 trains prompted models, but {shared[0]} is a shared one. "
                "Freeze it, or read the training data with eventx.Corpus.v1."
            )
        if not all(learner.is_initialized for learner in learners.values()):
            return read_documents(nlp)
        return list(_lessons(nlp, learners, read_documents(nlp)))

    return read


def _lessons(
    nlp: Language, learners: dict[str, Learner], examples: Iterable[Example]
) -> Iterator[Example]:
    empty = Doc(nlp.vocab)
    for example in examples:
        for name, learner in learners.items():
            for lesson in learner.lessons(example):
                carrier = LessonDoc(nlp.vocab)
                carrier.component, carrier.lesson = name, lesson
                yield Example(empty, carrier)


def make_lesson_batcher(sizes: dict[str, int]) -> Callable[[Iterable[Example]], Iterator[list]]:
    """`eventx.batch_by_lessons.v1`: each batch has one component's lessons, as many as it names."""
    return partial(_batches, sizes)


def _batches(sizes: dict[str, int], examples: Iterable[Example]) -> Iterator[list[Example]]:
    waiting = defaultdict(list)
    for example in examples:
        carrier = example.reference
        if not isinstance(carrier, LessonDoc):
            raise ValueError("eventx.batch_by_lessons.v1 needs the reader eventx.Lessons.v1.")
        if carrier.component not in sizes:
            raise ValueError(f"[training.batcher.sizes] has no size for {carrier.component}.")
        if carrier.lesson.is_drawn():
            waiting[carrier.component].append(example)
            if len(waiting[carrier.component]) >= sizes[carrier.component]:
                yield waiting.pop(carrier.component)
    yield from waiting.values()
