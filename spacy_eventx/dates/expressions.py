"""Finding time expressions in English text, and working out the periods that they mean."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from ..days import written_day
from .periods import Period


class Viewpoint(NamedTuple):
    """What a relative expression is relative to."""

    today: date | None
    forward: bool  # whether the event is still to come
    last_mentioned: Period | None


Resolver = Callable[[re.Match[str], Viewpoint], Period | None]


class Expression(NamedTuple):
    match: re.Match[str]
    resolver: Resolver
    # A bare "2019" or "March" is a date only in front of an event: "the 2019 merger".
    only_attributive: bool

    @property
    def start(self) -> int:
        return self.match.start()

    @property
    def end(self) -> int:
        return self.match.end()

    def resolve(self, viewpoint: Viewpoint) -> Period | None:
        with suppress(ValueError, OverflowError):  # 31 June, or a year that is out of range
            if (period := self.resolver(self.match, viewpoint)) and period.stop:
                return period
        return None


_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_WEEKDAYS = "mon tue wed thu fri sat sun".split()  # noqa: SIM905
_NUMBERS = (  # noqa: SIM905
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty"
).split()
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "final": 4}
_STEPS = {"last": -1, "past": -1, "previous": -1, "next": 1, "coming": 1, "following": 1}
_DAYS_AWAY = {"yesterday": -1, "last night": -1, "tomorrow": 1}
_UNIT_OF = dict.fromkeys(("morning", "afternoon", "evening", "night"), "day") | {"weekend": "week"}

_CAPITAL = r"(?=(?-i:[A-Z]))"
_MONTH = (
    rf"{_CAPITAL}(?P<month>January|February|March|April|May|June|July|August|September|October"
    r"|November|December|(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)\b(?:\ ?\.)?)"
)
_WEEKDAY = r"(?P<weekday>(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day)"
_DAY = r"(?P<day>[0-3]?[0-9])(?:st|nd|rd|th)?"
_DIGITS = r"(?P<year>1[0-9]{3}|2[01][0-9]{2})"
_YEAR = rf"(?:\ ?,?\ (?:of\ )?(?:{_DIGITS}|(?P<year_step>last|this|next)\ year))"
_STEP = r"(?P<step>last|past|this|next|coming)"
_UNIT = r"(?P<unit>day|week|month|quarter|year)"
_COUNT = rf"(?P<count>[0-9]{{1,3}}|an?|{'|'.join(_NUMBERS)})"
_SEASON = r"(?P<season>spring|summer|autumn|fall)"
_WITHIN = r"(?:in|during|since|until|till|by|early|late|(?:end|start|beginning|middle)\ of)"
_RESCHEDULED = r"(?:scheduled|set|planned|slated|postponed|delayed|moved)\ (?:for|to)"
# Four digits before a plural count things: "in 2000 homes". A verb may follow a year too.
_COUNTED = r"(?!\ (?:people|men|women|children|feet|km|kg|(?!was|has|is|as|its|his|this)[a-z]+s)\b)"
# Part of an address, an id or a longer number.
_GLUED_BEFORE = re.compile(r"(?:[/=#_@$€£\\]\S*|[0-9][.,:]|(?<!mid)(?<=\w)-)$", re.IGNORECASE)
_GLUED_AFTER = re.compile(r"\S*[/=_@\\]|-[0-9]|[.,:][0-9]|%|\.[a-z]{2}")
_NOT_ONE_DATE = re.compile(r"\b(?:every|each|fiscal|FY|black|cyber|good|easter)\s+$", re.IGNORECASE)
_LOOK_AROUND = 80


def _part(match: re.Match[str], name: str) -> str:
    return " ".join((match.groupdict().get(name) or "").lower().split())


def _recurring(
    match: re.Match[str], view: Viewpoint, occurrence: Callable[[int], Period]
) -> Period | None:
    """Something that comes once a year: in the year that is named, or else the nearest."""
    if _part(match, "year"):
        return occurrence(int(match["year"]))
    if view.today is None:
        return None
    if step := _part(match, "year_step"):
        return occurrence(view.today.year + _STEPS.get(step, 0))
    period, step_sign = occurrence(view.today.year), _STEPS.get(_part(match, "step"), 0)
    if step_sign > 0 or (view.forward and not step_sign):
        passed = period.first <= view.today if step_sign else period.stop <= view.today
        return occurrence(view.today.year + passed)
    to_come = period.stop > view.today if step_sign else period.first > view.today
    return occurrence(view.today.year - to_come)


def _calendar_date(match: re.Match[str], view: Viewpoint) -> Period | None:
    month, day = 1 + _MONTHS.index(_part(match, "month")[:3]), _part(match, "day")
    unit = "day" if day else "month"
    return _recurring(match, view, lambda year: Period(date(year, month, int(day or 1)), unit))


def _quarter(match: re.Match[str], view: Viewpoint) -> Period | None:
    name = _part(match, "quarter")
    month = 3 * (_ORDINALS.get(name) or int(name[0])) - 2
    return _recurring(match, view, lambda year: Period(date(year, month, 1), "quarter"))


def _season(match: re.Match[str], view: Viewpoint) -> Period | None:
    """Only the year, as ISO 8601 has no seasons. A winter has two, so it gets none."""
    month = {"spring": 3, "summer": 6}.get(_part(match, "season"), 9)
    season = _recurring(match, view, lambda year: Period(date(year, month, 1), "quarter"))
    return season and Period.around(season.first, "year")


def _year(match: re.Match[str], view: Viewpoint) -> Period | None:
    return Period(date(int(match["year"]), 1, 1), "year")


def _numeric(match: re.Match[str], view: Viewpoint) -> Period | None:
    return Period(date.fromisoformat(written_day(match[0])), "day")


def _weekday(match: re.Match[str], view: Viewpoint) -> Period | None:
    """News names the day of publication by its weekday too."""
    if view.today is None:
        return None
    ahead = _WEEKDAYS.index(_part(match, "weekday")[:3]) - view.today.weekday()
    step = _STEPS.get(_part(match, "step"), 0)
    if week := _part(match, "week"):
        ahead += 7 * _STEPS.get(week, 0)
    else:
        sign = step or (1 if view.forward else -1)
        ahead = sign * (sign * ahead % 7 or 7 * abs(step))
    return Period(view.today + timedelta(ahead), "day")


def _named_day(match: re.Match[str], view: Viewpoint) -> Period | None:
    days = _DAYS_AWAY.get(_part(match, "name"), 0) * (2 if _part(match, "twice") else 1)
    return Period(view.today + timedelta(days), "day") if view.today else None


def _weekend(match: re.Match[str], view: Viewpoint) -> Period | None:
    if view.today is None:
        return None
    step = _STEPS.get(_part(match, "step"), 0)
    is_past = step < 0 or not (step or view.forward or view.today.weekday() >= 5)
    return Period.around(view.today - timedelta(7 * is_past), "week")


def _offset(match: re.Match[str]) -> tuple[int, str]:
    count, unit = _part(match, "count"), _part(match, "unit")
    size = int(count) if count.isdigit() else _NUMBERS.index(count) + 1 if count in _NUMBERS else 1
    backward = _part(match, "way") in ("ago", "earlier", "before", "previously")
    sign = (-1 if backward else 1) if count else _STEPS.get(_part(match, "step"), 0)
    return sign * size, _UNIT_OF.get(unit, unit)


def _from_today(match: re.Match[str], view: Viewpoint) -> Period | None:
    return Period(view.today, "day").moved(*_offset(match)) if view.today else None


def _from_today_if_forward(match: re.Match[str], view: Viewpoint) -> Period | None:
    """In the past tense, "in two days" is how long it took."""
    return _from_today(match, view) if view.forward else None


def _from_last_mentioned(match: re.Match[str], view: Viewpoint) -> Period | None:
    return view.last_mentioned and view.last_mentioned.moved(*_offset(match))


def _rule(
    pattern: str, resolver: Resolver, after: str = "", only_attributive: bool = False
) -> tuple[re.Pattern[str], re.Pattern[str] | None, Resolver, bool]:
    """A space stands for any white space. `after` is what must come just before the expression."""

    def compiled(text: str) -> re.Pattern[str]:
        spaced = text.replace(r"\ ?", r"\s{0,3}").replace(r"\ ", r"\s{1,9}")
        return re.compile(spaced, re.IGNORECASE | re.ASCII)

    before = compiled(rf"\b{after}(?:\ |-)$") if after else None
    return compiled(rf"\b(?:{pattern})(?!\w)"), before, resolver, only_attributive


_PART_OF_DAY = "morning|afternoon|evening"
_ANY_UNIT = rf"(?P<unit>day|week|month|quarter|year|{_PART_OF_DAY}|night)"
_QUARTER = r"(?P<quarter>first|second|third|fourth|final|1st|2nd|3rd|4th)(?:\ |\ ?-\ ?)quarter"
_RULES = [
    _rule(r"[0-9]{4}-[0-9]{2}-[0-9]{2}|[0-9]{1,2}([./])[0-9]{1,2}\1[0-9]{4}", _numeric),
    _rule(
        rf"(?:{_WEEKDAY}\ ?,?\ )?(?:{_STEP}\ )?{_MONTH}\ (?:the\ )?{_DAY}{_YEAR}?", _calendar_date
    ),
    _rule(rf"(?:{_WEEKDAY}\ ?,?\ )?{_DAY}\ (?:of\ )?{_MONTH}{_YEAR}?", _calendar_date),
    _rule(rf"{_MONTH}{_YEAR}", _calendar_date),
    _rule(rf"{_STEP}\ {_MONTH}", _calendar_date),
    _rule(_MONTH, _calendar_date, after=rf"(?:{_WITHIN}|mid|{_RESCHEDULED})"),
    _rule(rf"{_QUARTER}(?!\ of\ the\ (?:game|match)){_YEAR}?", _quarter),
    _rule(rf"Q(?P<quarter>[1-4]){_YEAR}?", _quarter),
    _rule(rf"{_STEP}\ {_SEASON}", _season),
    _rule(rf"{_SEASON}{_YEAR}", _season),
    _rule(rf"(?:{_STEP}\ )?{_WEEKDAY}(?:\ (?:of\ )?(?P<week>last|this|next)\ week)?", _weekday),
    _rule(
        r"(?P<twice>day\ (?:before|after)\ )?"
        rf"(?P<name>today|tonight|yesterday|tomorrow|last\ night|this\ (?:{_PART_OF_DAY}))",
        _named_day,
    ),
    _rule(rf"{_STEP}\ weekend|(?:over|at|during)\ the\ weekend", _weekend),
    _rule(r"(?<!the\s)(?P<step>last|this|next)\ (?P<unit>week|month|quarter|year)", _from_today),
    _rule(rf"{_COUNT}\ {_UNIT}s?\ (?P<way>ago|from\ now)", _from_today),
    _rule(rf"in\ {_COUNT}\ {_UNIT}s?", _from_today_if_forward),
    _rule(
        rf"{_COUNT}\ {_UNIT}s?\ (?P<way>later|earlier|previously|afterwards?|before(?=\ ?[.,;]))",
        _from_last_mentioned,
    ),
    _rule(
        rf"(?:the\ (?P<step>next|following|previous|same)|that(?:\ same)?)\ {_ANY_UNIT}",
        _from_last_mentioned,
    ),
    _rule(_DIGITS + _COUNTED, _year, after=rf"(?:{_WITHIN}|mid|{_RESCHEDULED})"),
    _rule(_DIGITS, _year, only_attributive=True),
    _rule(_MONTH, _calendar_date, only_attributive=True),
]


def find_expressions(text: str) -> list[Expression]:
    """In text order. Where two overlap, the earlier stands, and then the longer."""
    # The rules know only ASCII's spaces.
    text = text.replace("\xa0", " ").replace("\u202f", " ")
    found: list[Expression] = []
    for expression in sorted(_candidates(text), key=lambda e: (e.start, -e.end)):
        if not found or expression.start >= found[-1].end:
            found.append(expression)
    return found


def _candidates(text: str) -> Iterator[Expression]:
    for pattern, after, resolver, only_attributive in _RULES:
        for match in pattern.finditer(text):
            before = text[max(match.start() - _LOOK_AROUND, 0) : match.start()]
            if after and not after.search(before):
                continue
            following = text[match.end() : match.end() + _LOOK_AROUND]
            is_glued = _GLUED_BEFORE.search(before) or _GLUED_AFTER.match(following)
            if not (is_glued or _NOT_ONE_DATE.search(before) or _is_name(match, before, following)):
                yield Expression(match, resolver, only_attributive)


def _is_name(match: re.Match[str], before: str, following: str) -> bool:
    """As in "the Sunday Times", "USA Today" and "by April Jones", outside headlines."""
    previous, word = [*before.split()[-1:], ""][0], match[0]
    if not word.istitle() or " " in word or previous.istitle():
        return False
    in_name = previous in ("the", "by") and re.match(r" [A-Z][a-z]", following)
    return bool(in_name) or (word == "Today" and previous.isalpha())
