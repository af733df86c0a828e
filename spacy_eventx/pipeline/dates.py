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
            today = doc._.reference_date and date.fromisoformat(doc._.reference_date)
            dates = date_events(doc.text, Words(doc).sentence_starts, events, today)
            if dates != [event.date for event in events]:
                dated = zip(events, dates, strict=True)
                doc._.events = [e if e.date == day else revise(e, date=day) for e, day in dated]
        return doc

    def score(self, examples: Iterable[Example], **kwargs: Any) -> Scores:
        return score_dates(examples)
