"""Days, weeks, months, quarters and years, and their ISO 8601 values."""

import re
from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple, Self

from dateutil.relativedelta import relativedelta

# From the finest to the coarsest.
UNITS = {
    "day": relativedelta(days=1),
    "week": relativedelta(weeks=1),
    "month": relativedelta(months=1),
    "quarter": relativedelta(months=3),
    "year": relativedelta(years=1),
}
_VALUE = re.compile(r"(\d{4})(?:-W(\d\d)|-Q([1-4])|-(\d\d)(?:-(\d\d))?)?")


class Period(NamedTuple):
    first: date
    unit: str

    @classmethod
    def around(cls, day: date, unit: str) -> Self:
        firsts = {
            "day": day,
            "week": day - timedelta(day.weekday()),
            "month": day.replace(day=1),
            "quarter": date(day.year, day.month - (day.month - 1) % 3, 1),
            "year": date(day.year, 1, 1),
        }
        return cls(firsts[unit], unit)

    @property
    def stop(self) -> date:
        """The first day after it."""
        return self.first + UNITS[self.unit]

    @property
    def value(self) -> str:
        year, week, _ = self.first.isocalendar()
        if self.unit == "week":
            return f"{year:04}-W{week:02}"
        if self.unit == "quarter":
            return f"{self.first.year:04}-Q{(self.first.month + 2) // 3}"
        return self.first.isoformat()[: {"day": 10, "month": 7, "year": 4}[self.unit]]

    def moved(self, count: int, unit: str) -> "Period | None":
        """The `unit` that is `count` of them on, or None if this period is too coarse to tell."""
        if list(UNITS).index(unit) < list(UNITS).index(self.unit):
            return None
        return Period.around(self.first + UNITS[unit] * count, unit)

    def contains(self, other: "Period") -> bool:
        return self.first <= other.first and other.stop <= self.stop


@lru_cache(maxsize=4096)
def parse_period(value: str | None) -> Period | None:
    """The period of an event's `date`, or None for a value in no known form."""
    match = _VALUE.fullmatch(value or "")
    if not match or match[1] == "9999":
        return None
    year, week, quarter, month, day = (int(part or 0) for part in match.groups())
    try:
        if match[2]:
            return Period(date.fromisocalendar(year, week, 1), "week")
        if match[3]:
            return Period(date(year, 3 * quarter - 2, 1), "quarter")
        first = date(year, month if match[4] else 1, day if match[5] else 1)
    except ValueError:
        return None
    return Period(first, "day" if match[5] else "month" if match[4] else "year")
