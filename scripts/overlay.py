"""Putting one corpus's labels on another's copy of the same text, to encode it only once."""

from spacy_eventx.records import Record

from .passages import sentences_of


def with_factuality(records: list[Record], judged: list[Record]) -> list[Record]:
    verdicts = {
        (sentence.text, event.start - sentence.start): event.factuality
        for record in judged
        for sentence in sentences_of(record)
        for event in record.events
        if sentence.start <= event.start < sentence.end
    }
    for record in records:
        for sentence in sentences_of(record):
            for event in record.events:
                if sentence.start <= event.start < sentence.end:
                    event.factuality = verdicts.get((sentence.text, event.start - sentence.start))
    return records


def with_links(records: list[Record], dense: list[Record]) -> list[Record]:
    """Add TimeBank-Dense's order to the pairs that MATRES did not judge, such as those of nouns.

    What includes an event starts before it. Vague pairs are left out: MATRES has far fewer.
    """
    links = {record.id: record.relations for record in dense}
    joined = []
    for record in records:
        judged = {frozenset(pair) for pair in record.pairs["temporal"]}
        new = [
            link.model_copy(update={"label": link.label.replace("INCLUDES", "BEFORE")})
            for link in links.get(record.id, ())
            if frozenset((link.source, link.target)) not in judged
        ]
        pairs = record.pairs["temporal"] + [(link.source, link.target) for link in new]
        update = {"relations": record.relations + new, "pairs": {"temporal": pairs}}
        joined.append(record.model_copy(update=update))
    return joined
