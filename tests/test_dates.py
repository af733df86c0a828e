import re
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_eventx import Argument, Event
from spacy_eventx.dates.expressions import Viewpoint, find_expressions
from spacy_eventx.dates.periods import UNITS, Period, parse_period
from spacy_eventx.pipeline.dates import DateResolver

WEDNESDAY = "2024-03-06"


def dates_of(blank, marked, reference=WEDNESDAY):
    """Triggers are in brackets. A ? after one makes it possible rather than unjudged."""
    doc = blank(re.sub(r"\[|\??]", "", marked))
    doc._.reference_date = reference
    events, removed = [], 0
    for mark in re.finditer(r"\[(.*?)(\??)]", marked):
        start = mark.start() - removed
        trigger = doc.char_span(start, start + len(mark[1]))
        events.append(Event(trigger, factuality="possible" if mark[2] else None))
        removed += 2 + len(mark[2])
    doc._.events = events
    return [event.date for event in DateResolver()(doc)._.events]


@pytest.mark.parametrize(
    ("phrase", "back", "ahead"),
    [
        ("on Monday", "2024-03-04", "2024-03-11"),
        ("Friday", "2024-03-01", "2024-03-08"),
        ("on Wednesday", "2024-03-06", "2024-03-06"),
        ("last Wednesday", "2024-02-28", "2024-02-28"),
        ("next Friday", "2024-03-08", "2024-03-08"),
        ("on Monday of last week", "2024-02-26", "2024-02-26"),
        ("late on Tuesday night", "2024-03-05", "2024-03-12"),
        ("yesterday", "2024-03-05", "2024-03-05"),
        ("the day after tomorrow", "2024-03-08", "2024-03-08"),
        ("this morning", "2024-03-06", "2024-03-06"),
        ("last week", "2024-W09", "2024-W09"),
        ("over the weekend", "2024-W09", "2024-W10"),
        ("last month", "2024-02", "2024-02"),
        ("next year", "2025", "2025"),
        ("last summer", "2023", "2023"),
        ("in March", "2024-03", "2024-03"),
        ("in May", "2023-05", "2024-05"),
        ("in mid-January", "2024-01", "2025-01"),
        ("at the end of April", "2023-04", "2024-04"),
        ("last March", "2023-03", "2023-03"),
        ("in June last year", "2023-06", "2023-06"),
        ("on Feb. 2", "2024-02-02", "2025-02-02"),
        ("on 4th July", "2023-07-04", "2024-07-04"),
        ("on Tuesday, March 12, 2019", "2019-03-12", "2019-03-12"),
        ("on March\xa012,\n2019", "2019-03-12", "2019-03-12"),
        ("on 2021-11-30", "2021-11-30", "2021-11-30"),
        ("on 17/03/2020", "2020-03-17", "2020-03-17"),
        ("in Q3", "2023-Q3", "2024-Q3"),
        ("in the fourth quarter of 2022", "2022-Q4", "2022-Q4"),
        ("in 1998", "1998", "1998"),
        ("three days ago", "2024-03-03", "2024-03-03"),
        ("two years ago", "2022", "2022"),
        ("in two weeks", None, "2024-W12"),
        ("by 2030", None, "2030"),
        ("ON MONDAY", "2024-03-04", "2024-03-11"),
    ],
)
def test_a_phrase_is_resolved_by_the_tense(blank, phrase, back, ahead):
    assert dates_of(blank, f"The plant [closed] {phrase}.") == [back]
    assert dates_of(blank, f"The plant will [close] {phrase}.") == [ahead]


@pytest.mark.parametrize(
    "phrase",
    [
        "at https://example.com/2023/05/14/story",
        "at example.com/?day=2023-05-14",
        "under case 2023-05-14-881",
        "with order #2019",
        "in 2000 homes",
        "for $2019",
        "on 31 June",
        "on 03/04/2020",
        "every Monday",
        "in the last year",
        "before Monday",
        "more than last year",
        "from 40 last year",
        "the Sunday Times",
        "as it may",
        "two days later",
    ],
)
def test_what_is_not_the_events_date(blank, phrase):
    assert dates_of(blank, f"It [closed] {phrase}.") == [None]


def test_a_relative_date_needs_a_reference_date(blank):
    text = "It [closed] on Monday. It [opened] in May 2020, and two years later it [burned]."
    assert dates_of(blank, text, None) == [None, "2020-05", "2022"]


@pytest.mark.parametrize(
    ("marked", "days"),
    [
        ("On Monday, police [raided] a flat and [arrested] a man.", [4, 4]),
        ("Police [raided] a flat and [arrested] a man on Monday.", [4, 4]),
        ("A bus [crashed] on Monday, [killing] two and [injuring] six.", [4, 4, 4]),
        ("Two [died] on Monday when a bus [crashed].", [4, 4]),
        ("Two [died] on Monday after a bus [crashed].", [4, None]),
        ("It [said] on Monday that it will [close?] on Friday.", [4, 8]),
        ("It [said] on Monday that it had [closed].", [4, None]),
        ("It [opened] on Friday and [closed] on Monday.", [1, 4]),
        ("It [opened] on Friday. Two days later it [closed].", [1, 3]),
        ("It [opened] on Friday. It [closed].", [1, None]),
        ("They [condemned] Monday's [attack].", [None, 4]),
        ("The [vote?] was [postponed] until Friday.", [8, None]),
        ("Acme on Monday [named] a chief.", [4]),
        ("He may have [died?] on Monday.", [4]),
    ],
)
def test_which_events_a_phrase_dates(blank, marked, days):
    assert dates_of(blank, marked) == [day and f"2024-03-{day:02}" for day in days]


def test_a_time_argument_outweighs_nearness(blank):
    doc = blank("A quake struck the rebuilt town on Monday.")
    doc._.reference_date = WEDNESDAY
    arguments = [Argument(doc[:2], "agent"), Argument(doc[6:8], "time")]
    doc._.events = [Event(doc[1:2]), Event(doc[2:3], "", arguments), Event(doc[4:5])]
    assert [e.date for e in DateResolver()(doc)._.events] == ["2024-03-04", "2024-03-04", None]


@given(st.dates(max_value=date(9998, 1, 1)), st.sampled_from(list(UNITS)))
def test_a_period_is_read_back_from_its_value(day, unit):
    period = Period.around(day, unit)
    assert period.first <= day < period.stop
    assert parse_period(period.value) == period


_WORDS = "in on last next May 31 Feb. 2019 Q3 Monday 999 years ago later , weekend ١٩٩٩ ſept"  # noqa: RUF001


@given(st.lists(st.sampled_from(_WORDS.split())), st.dates(), st.booleans())
def test_any_words_give_a_valid_date_or_none(words, today, forward):
    for expression in find_expressions(" ".join(words)):
        period = expression.resolve(Viewpoint(today, forward, Period(today, "day")))
        assert period is None or period.first < period.stop
