"""`add_to`."""

import spacy
from spacy.language import Language

from .loading import DEFAULT_MODEL


def add_to(nlp: Language, model: str = DEFAULT_MODEL) -> Language:
    """Append a trained pipeline's components, unless they are there already."""
    present = [name for name in nlp.component_names if name.startswith("eventx_")]
    trained = spacy.load(model)
    if present == trained.pipe_names:
        return nlp
    if present:
        raise ValueError(f"This pipeline has {present[0]} already. Remove it first.")
    if nlp.lang != trained.lang:
        raise ValueError(f"{model} is for the language {trained.lang!r}, not for {nlp.lang!r}.")
    # No eventx component reads the vocabulary's vectors, which spaCy would warn of.
    trained.vocab.vectors = nlp.vocab.vectors
    for name in trained.pipe_names:
        nlp.add_pipe(name, source=trained)
    return nlp
