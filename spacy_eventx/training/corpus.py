"""Gold Docs as training and evaluation examples."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..conversion import has_given_sentences
from ..events import Event
from ..gold import Coverage, want_pairs
from ..gold_files import read_gold
from ..pipeline.graph import GraphCloser
from ..sentences import set_sentence_starts
from .distillation import add_advice


def make_corpus(
    path: Path | None, limit: int = 0, teacher: str | None = None
) -> Callable[[Language], Iterable[Example]]:
    """`eventx.Corpus.v1`: reads a `.spacy` file from `eventx convert`, or a file of records.

    `teacher` is a pipeline whose factuality and links stand in where the data has none.
    """

    # Every component asks for the examples when it is initialized, and so does every evaluation.
    @lru_cache(maxsize=1)
    def read(nlp: Language) -> tuple[Example, ...]:
        examples = tuple(islice(read_examples(nlp, path), limit or None))
        if teacher:
            add_advice(nlp, examples, teacher)
        return examples

    return read


def read_examples(
    nlp: Language, path: Path | None, *, gold_triggers: bool = False
) -> Iterator[Example]:
    if path is None:
        raise ValueError("No data was named. Set --paths.train and --paths.dev.")
    for gold in read_gold(nlp, Path(path)):
        yield make_example(nlp, gold, gold_triggers=gold_triggers)


def make_example(nlp: Language, gold: Doc, *, gold_triggers: bool = False) -> Example:
    """Pair a gold Doc with its raw text.

    A text that labels no triggers or types is given its gold triggers, since its arguments and
    links could not be scored otherwise. So is any text, if the pipeline finds no triggers.
    """
    doc = nlp.make_doc(gold.text)
    doc._.reference_date = gold._.reference_date
    if has_given_sentences(gold):
        set_sentence_starts(doc, [sentence.start_char for sentence in gold.sents])
    components = [component for _, component in nlp.pipeline]
    finds_triggers = any(getattr(component, "finds_triggers", False) for component in components)
    if gold_triggers or not (finds_triggers and labels_triggers(gold)):
        doc._.events = [Event(event.trigger, event.type) for event in gold._.events]
    # Pairs that were not judged count only through the consistency of the graph.
    if not any(isinstance(component, GraphCloser) for component in components):
        want_pairs(doc, Coverage.of(gold).pairs)
    return Example(doc, gold)


def labels_triggers(gold: Doc) -> bool:
    return any(map(Coverage.of(gold).labels, ("triggers", "types")))
