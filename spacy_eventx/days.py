"""Days of publication, as YYYY-MM-DD. The clock is never read."""

import datetime
import re
from contextlib import suppress
from typing import Literal

from dateutil import parser

# A part of a date that the text leaves out comes from these, and so shows as a difference.
_DEFAULTS = datetime.datetime(2000, 1, 1), datetime.datetime(2004, 3, 3)
_SHORT_YEAR = re.compile(r"(\s*\d\d?[-/. ](?:\d\d?|[A-Za-z]{3,9})[-/. ])(\d\d)(?![\d:])")
_EXCEL_EPOCH = datetime.datetime(1899, 12, 30)

DateOrder = Literal["dmy", "mdy"]


class AmbiguousDay(ValueError):
    """Knowing the order of day and month would settle it."""


def iso_day(value: str | datetime.date) -> str:
    """The day of a date, datetime or ISO 8601 string, in its own time zone."""
    text = value.isoformat() if isinstance(value, datetime.date) else value
    try:
        return datetime.datetime.fromisoformat(text.strip()).date().isoformat()
    except (AttributeError, ValueError):
        raise ValueError(f"{value!r} is not an ISO 8601 day, such as 2024-03-06") from None


def written_day(text: str, order: DateOrder | None = None) -> str:
    """The day of a date as people write it, if only one day can be meant."""
    with suppress(ValueError):
        return iso_day(text)
    written = text
    if short := _SHORT_YEAR.match(text):
        if not order:
            raise AmbiguousDay(
                f"{text!r} is not clearly one day; write it in ISO 8601, as 2024-03-06"
            )
        written = (
            f"{short[1]}{datetime.datetime.strptime(short[2], '%y').year}{text[short.end() :]}"
        )
    year_first = re.match(r"\s*\d{4}\D", text) is not None
    orders = [False] if year_first else [order == "dmy"] if order else [False, True]
    readings: list[set[datetime.date]] = []
    with suppress(ValueError, OverflowError):
        readings = [
            {
                parser.parse(written, default=d, dayfirst=first, ignoretz=True).date()
                for d in _DEFAULTS
            }
            for first in orders
        ]
    days = set().union(*readings)
    # The century of a two-digit year would come from the clock.
    if len(days) != 1 or str(min(days).year) not in written:
        error = AmbiguousDay if len(days) == len(readings) == 2 > len(readings[0]) else ValueError
        raise error(f"{text!r} is not clearly one day; write it in ISO 8601, as 2024-03-06")
    return min(days).isoformat()


def spreadsheet_day(text: str, order: DateOrder | None = None) -> str:
    """Also takes Excel's serial numbers, and Unix times in seconds or milliseconds, as UTC."""
    if re.fullmatch(r"[2-6][0-9]{4}(\.[0-9]+)?", text):
        return iso_day(_EXCEL_EPOCH + datetime.timedelta(days=float(text)))
    if re.fullmatch(r"([89][0-9]{8}|1[0-9]{9})(\.[0-9]+|[0-9]{3})?", text):
        seconds = float(text) / (1000 if float(text) > 1e11 else 1)
        return iso_day(datetime.datetime.fromtimestamp(seconds, datetime.UTC))
    return written_day(text, order)
