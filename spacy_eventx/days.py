"""Days of publication, as YYYY-MM-DD. The clock is never read."""

import datetime
import re
from contextlib import suppress

from dateutil import parser

# A part of a date that the text leaves out comes from these, and so shows as a difference.
_DEFAULTS = datetime.datetime(2000, 1, 1), datetime.datetime(2004, 3, 3)


def iso_day(value: str | datetime.date) -> str:
    """The day of a date, datetime or ISO 8601 string, in its own time zone."""
    text = value.isoformat() if isinstance(value, datetime.date) else value
    try:
        return datetime.datetime.fromisoformat(text.strip()).date().isoformat()
    except (AttributeError, ValueError):
        raise ValueError(f"{value!r} is not an ISO 8601 day, such as 2024-03-06") from None


def written_day(text: str) -> str:
    """The day of a date as people write it, if only one day can be meant."""
    with suppress(ValueError):
        return iso_day(text)
    days = set()
    year_first = re.match(r"\s*\d{4}\D", text) is not None
    with suppress(ValueError, OverflowError):
        days = {
            parser.parse(text, default=default, dayfirst=day_first, ignoretz=True).date()
            for default in _DEFAULTS
            for day_first in {False, not year_first}
        }
    # The century of a two-digit year would come from the clock.
    if len(days) != 1 or str(min(days).year) not in text:
        raise ValueError(f"{text!r} is not clearly one day; write it in ISO 8601, as 2024-03-06")
    return min(days).isoformat()
