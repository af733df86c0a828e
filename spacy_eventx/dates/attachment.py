"""Which events a time expression dates, and whether it looks back or ahead."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from datetime import date

from ..events import Event
from .expressions import Expression, Viewpoint, find_expressions
from .periods import Period


def _ending(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{pattern})$", re.IGNORECASE)


_HEDGE = r"(?: (?:the|on|in|early|late|mid|about|around|end of|start of|same period))*"
# These give a bound or a comparison, not the time of the event.
_NOT_WHEN = _ending(
    rf"\b(?:since|until|till|before|after|ahead of|prior to|than|through|of|to|for){_HEDGE}"
    r"|\b(?:compared (?:with|to)|versus|vs\.?|against [$€£]?\d|(?:from|than) [$€£]?\d).{0,30}"
)
_PART_OF = _ending(
    r"\b(?:end|start|beginning|middle|morning|evening|night|winter|half) of(?: the)?"
)
_ONLY_AHEAD = _ending(rf"\b(?:by|from){_HEDGE}")
_OPENS_CLAUSE = _ending(rf"(?:\b(?:and|but|while|that)|;){_HEDGE}")
_RESCHEDULED = _ending(
    r"\b(?P<verb>(?:re)?scheduled|set|planned|slated|postponed|delayed|moved|put off|pushed back)"
    rf" (?:for|until|to){_HEDGE}"
)
_FUTURE = _ending(
    r"(?:\b(?:will|wo|won't|shall|would|may|might|could|should|must|to|upcoming|planned)|'ll)"
    r"(?: (?!have\b)[\w']+){0,3}"
)
_PERFECT_MODAL = _ending(r"\b(?:may|might|could|would|should|must|to) (?:not )?have(?: \w+){0,2}")
_POSSESSIVE = re.compile(r"(?:['\u2019]s)(?: [\w-]+){0,2}", re.IGNORECASE)
_DETERMINER = _ending(r"\b(?:the|an?|its|their|his|her)|['\u2019]s")
_MODIFIERS = re.compile(r"(?:[a-z-]+)?")
# What stands between two events that happen on one date.
_COORDINATED = _ending(r"(?:\band|,)(?: \w+ly| also)?")
_SAME_SCENE = _ending(
    r"\b(?:when|as|while)(?: [\w'-]+){0,6}|\b(?:at|during|in|on) an?(?: [\w'-]+){0,2}"
)
_RELATIVE = re.compile(r"that|, which", re.IGNORECASE)
_NEXT_CLAUSE = re.compile(r"\b(?:and|while)\b", re.IGNORECASE)
_OTHER_TIME = re.compile(
    r"\b(?:after|before|later|earlier|since|until|had|that|which|who|because|following)\b",
    re.IGNORECASE,
)
# Their subject happens when they do: "the quake struck on Monday".
_OCCURS = re.compile(
    r"occur|happen|str(?:ike|uck)|hit|erupt|br(?:eak|oke)|t(?:ake|ook)|beg[aiu]n|start|c[ao]me"
    r"|h[eo]ld|rock|sh(?:ake|ook)|rip|tore|swe(?:ep|pt)|kill|injur|wound|destroy",
    re.IGNORECASE,
)
_REACH = 200  # characters
# Looking no further keeps the time linear in an endless sentence.
_NEAR = 64  # events


def date_events(
    text: str, sentence_starts: Sequence[int], events: Sequence[Event], today: date | None
) -> list[str | None]:
    """The date of each event. `events` are in text order."""
    starts = [event.anchor.start for event in events]
    dates: list[Period | None] = [None] * len(events)
    bounds = [*sentence_starts, len(text)]
    last_mentioned = None
    fronted = set()
    touched: dict[int, _Sentence] = {}
    for expression in find_expressions(text) if events else ():
        number = max(bisect_right(sentence_starts, expression.start) - 1, 0)
        if number not in touched:
            own = range(*(bisect_left(starts, bound) for bound in bounds[number : number + 2]))
            touched[number] = _Sentence(text, bounds[number], {i: events[i] for i in own})
        owners = list(touched[number].owners(expression))
        periods = [expression.resolve(Viewpoint(today, way, last_mentioned)) for _, way in owners]
        for (index, _), period in zip(owners, periods, strict=True):
            known = dates[index]
            if period and (known is None or known.contains(period)):
                dates[index] = period
                if expression.end <= touched[number].starts[0]:
                    fronted.add(index)
        last_mentioned = next(filter(None, periods), last_mentioned)
    for sentence in touched.values():
        sentence.spread(dates, fronted)
    return [period.value if period else None for period in dates]


class _Sentence:
    def __init__(self, text: str, start: int, events: dict[int, Event]) -> None:
        self.text = text
        self.start = start
        self.events = events
        self.order = list(events)
        self.starts = [event.anchor.start for event in events.values()]

    def owners(self, expression: Expression) -> Iterator[tuple[int, bool]]:
        """The events that an expression dates, each with whether it looks ahead."""
        before = self._before(expression.start)
        middle = bisect_left(self.starts, expression.start)
        near = {i: self.events[i] for i in self.order[max(middle - _NEAR, 0) : middle + _NEAR]}
        earlier = [i for i, event in near.items() if event.anchor.end <= expression.start]
        later = [i for i, event in near.items() if event.anchor.start >= expression.end]
        gap = self._between(expression.end, self.events[later[0]].anchor.start) if later else None
        is_possessive = self.text[expression.end : expression.end + 3].strip()[:1] in "'\u2019"
        if gap is not None and (
            _POSSESSIVE.fullmatch(gap) or (_DETERMINER.search(before) and _MODIFIERS.fullmatch(gap))
        ):
            yield later[0], self._is_ahead(later[0])
        elif expression.only_attributive or (is_possessive and expression.end < len(self.text)):
            return
        elif moved := _RESCHEDULED.search(before):
            subjects = [i for i in earlier if self.events[i].anchor.text != moved["verb"]]
            yield from ((index, True) for index in subjects[-1:])
        elif _PART_OF.search(before) or not _NOT_WHEN.search(before):
            leads = gap == "" or not earlier or (later and _OPENS_CLAUSE.search(before))
            nearest = later[:1] if leads else earlier[-1:]
            for index in _by_time_argument(near, expression) or nearest:
                if (ahead := self._is_ahead(index)) or not _ONLY_AHEAD.search(before):
                    yield index, ahead

    def spread(self, dates: list[Period | None], fronted: set[int]) -> None:
        """Give a date to the events that are told as part of the same happening."""
        for index in self.order:
            if dates[index] is None:
                continue
            for step, stop in ((1, self.order[-1] + 1), (-1, self.order[0] - 1)):
                source = index
                for other in range(index + step, stop, step):
                    if dates[other] is not None or abs(other - source) > _NEAR:
                        break
                    if self._share_date(source, other, index in fronted):
                        dates[other], source = dates[index], other

    def _share_date(self, dated: int, other: int, is_fronted: bool) -> bool:
        source, target = self.events[dated], self.events[other]
        first, second = sorted((source.anchor, target.anchor))
        if (source.factuality == "possible") != (target.factuality == "possible"):
            return False
        between = self._between(first.end, second.start)
        if other > dated and _RELATIVE.fullmatch(between):  # "the 1996 bombing that killed"
            return bool(_OCCURS.match(second.text))
        if second.start - first.end > _REACH or _OTHER_TIME.search(between):
            return False
        is_participle = second.text.lower().endswith("ing")
        joint = _COORDINATED.search(between)
        is_coordinated = joint and (is_participle or joint[0].lower().startswith("and"))
        if other < dated:
            is_subject = any(a.anchor.start <= first.start < a.anchor.end for a in source.arguments)
            occurs = is_subject and other == dated - 1 and _OCCURS.match(source.anchor.text)
            return bool(occurs or (is_coordinated and _is_past(first.text, second.text)))
        next_clause = is_fronted and other == dated + 1 and _NEXT_CLAUSE.search(between)
        return bool(is_coordinated or next_clause or _SAME_SCENE.search(between))

    def _is_ahead(self, index: int) -> bool:
        event = self.events[index]
        before = self._before(event.anchor.start)
        if event.factuality == "actual" or _PERFECT_MODAL.search(before):
            return False
        is_open = event.factuality == "possible" and not event.anchor.text.lower().endswith("ed")
        return is_open or bool(_FUTURE.search(before))

    def _before(self, offset: int) -> str:
        return self._between(max(self.start, offset - _REACH), offset)

    def _between(self, start: int, end: int) -> str:
        return " ".join(self.text[start : min(end, start + _REACH)].replace("\u2019", "'").split())


def _by_time_argument(events: dict[int, Event], expression: Expression) -> list[int]:
    """A time argument with an event in it, "after it closed on Monday", does not count."""
    triggers = [event.anchor.start for event in events.values()]
    return [
        index
        for index, event in events.items()
        for (start, end, _), role in (argument.key for argument in event.arguments)
        if "time" in role.lower()
        and start < expression.end
        and expression.start < end
        and not any(start <= trigger < expression.start for trigger in triggers)
    ]


def _is_past(*words: str) -> bool:
    return any(word.lower().endswith("ed") for word in words) and not words[0].endswith("ing")
