"""What is in annotated data, and what is wrong with it."""

from collections import Counter
from collections.abc import Iterator, Sequence

from spacy.language import Language

from ..conversion import token_span
from ..errors import DataError
from ..gold_files import Placed

RARE = 10
# Shorter texts, such as "Read more", repeat by chance.
_SHORTEST_SHARED = 30


def count_labels(placed: Sequence[Placed]) -> dict[str, Counter[str]]:
    events = [event for _, record in placed for event in record.events]
    links = [link for _, record in placed for link in record.relations]
    return {
        "type": Counter(event.type or "(none)" for event in events),
        "role": Counter(argument.role for event in events for argument in event.arguments),
        "factuality": Counter(event.factuality for event in events if event.factuality),
        "link": Counter(f"{link.label} ({link.kind})" for link in links),
    }


def misaligned_spans(nlp: Language, placed: Sequence[Placed]) -> Iterator[str]:
    for place, record in placed:
        doc = nlp.tokenizer(record.text)
        for field, span in record.spans():
            try:
                token_span(doc, field, span)
            except DataError as error:
                yield f"{place}: {error}"


def shared_texts(train: Sequence[Placed], dev: Sequence[Placed]) -> Iterator[str]:
    """Texts that are the same but for case, spaces and punctuation."""
    places = {_essence(record.text): place for place, record in reversed(train)}
    for place, record in dev:
        if len(record.text) >= _SHORTEST_SHARED and (other := places.get(_essence(record.text))):
            yield f"{place}: has the text of {other}"


def _essence(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
