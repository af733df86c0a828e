"""`eventx_dates`: gives each event the date that the text gives it. It has rules, not weights."""

from collections.abc import Iterable
from datetime import date
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example

from ..dates.attachment import date_events
from ..events import revise
from ..scoring import Scores, score_dates
from ..words import Words


class DateResolver:
    """Uses the events' time arguments and factuality where they have them."""

    def __call__(self, doc: Doc) -> Doc:
        if events := doc._.events:
            words, reference = Words(doc), doc._.reference_date
            starts = [int(words.starts[sentence.start]) for sentence in words.sentences]
            dates = date_events(
                doc.text, starts, events, reference and date.fromisoformat(reference)
            )
            if dates != [event.date for event in events]:
                doc._.events = [revise(e, date=d) for e, d in zip(events, dates, strict=True)]
        return doc

    def score(self, examples: Iterable[Example], **kwargs: Any) -> Scores:
        return score_dates(examples)
