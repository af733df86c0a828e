"""`add_types`."""

from collections.abc import Mapping
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from spacy.language import Language

from ..errors import DataError
from ..events import Anchor
from ..models.matcher import Example, Matcher
from ..pipeline.arguments import ArgumentFinder
from ..pipeline.encoder import Encoder
from ..pipeline.triggers import TriggerFinder
from ..text_files import read_text
from ..words import Words
from .definitions import Definition, Definitions, read_definitions, unmark

_ORDINARY_TEXT = Path(__file__).with_name("ordinary.txt")


def add_types(nlp: Language, types: Mapping[str, Any] | str | Path) -> Language:
    """Teach a pipeline new event types, from a mapping, a file or a bundled set's name.

    Types that were added before stay, unless they are defined again.
    """
    new = read_definitions(types)
    encoder, finder = _component(nlp, Encoder), _component(nlp, TriggerFinder)
    if encoder is None or finder is None or not (finder.listens and finder.labels):
        raise DataError("adding types needs eventx_encoder and a trained, shared eventx_triggers")
    arguments = _component(nlp, ArgumentFinder)
    roles = arguments.labels if arguments else ()
    for name, definition in new.items():
        if unknown := sorted(set(definition.roles) - set(roles)):
            raise DataError(
                f"{name}.roles: {unknown[0]!r} is not among {', '.join(roles) or 'none'}"
            )
    earlier = {name: Definition(**own) for name, own in finder.cfg["added_types"].items()}
    definitions = earlier | new
    finder.matcher = _fit(nlp, encoder, finder, definitions)
    finder.cfg["added_types"] = {name: own.model_dump() for name, own in definitions.items()}
    if arguments:
        arguments.cfg["role_names"] = {name: own.roles for name, own in definitions.items()}
    return nlp


def _fit(nlp: Language, encoder: Encoder, finder: TriggerFinder, types: Definitions) -> Matcher:
    marked = [
        (name, is_counter, *unmark(text))
        for name, own in types.items()
        for is_counter, texts in ((False, own.examples), (True, own.counter_examples))
        for text in texts
    ]
    sentences = [sentence for _, _, sentence, *_ in marked]
    docs = [nlp.make_doc(text) for text in (*sentences, read_text(_ORDINARY_TEXT))]
    encoder.set_annotations(docs, encoder.predict(docs))
    by_doc = groupby(finder.answers(docs), key=itemgetter(0))
    read = [finder.word_vectors(list(own)) for _, own in by_doc]
    examples = [
        Example(name, vectors, Words(doc).locate(Anchor(start, end, "")), is_counter)
        for (name, is_counter, _, start, end), doc, vectors in zip(marked, docs, read, strict=False)
    ]
    return Matcher.fit(examples, read[-1])


def _component(nlp: Language, kind: type) -> Any:
    return next((component for _, component in nlp.components if isinstance(component, kind)), None)
