"""The days that a query names, such as `3 March`, `May 2026`, `2026-03-09` or `yesterday`."""

import calendar
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?\b"
_YEAR = r"(?P<year>(?:19|20)\d\d)\b"
# Alone, `may`, `march` and `2048` are seldom dates.
_LEAD = r"(?:in|of|during|since|last|early|late|mid|between|and|from)[ -]"
_CALENDAR = [
    re.compile(rf"(?<![\w/.-]){pattern}", re.IGNORECASE)
    for pattern in (
        rf"{_YEAR}-(?P<month>\d\d)-(?P<day>\d\d)\b",
        rf"{_DAY} (?:of )?{_MONTH}(?:,? ?{_YEAR})?",
        rf"{_MONTH} {_DAY}(?:,? ?{_YEAR})?",
        rf"{_MONTH},? (?:of )?{_YEAR}",
        rf"{_LEAD}{_MONTH}",
        rf"{_LEAD}{_YEAR}",
    )
]
_RELATIVE = re.compile(
    rf"\b(?:today|yesterday|(?:this|last) (?:week|month)|(?:on|last) (?:{'|'.join(_WEEKDAYS)}))\b",
    re.IGNORECASE,
)
_YEARS_BACK = 10
_MOST_MENTIONS = 4


@dataclass(frozen=True, slots=True)
class Period:
    first: date
    days: int


def find_periods(query: str, today: date) -> tuple[list[Period], str]:
    """The periods that a query names, and the query without those words."""
    periods: list[Period] = []

    def take(match: re.Match[str]) -> str:
        with suppress(ValueError):  # 31 February
            found = _relative(match[0].lower(), today) if match.re is _RELATIVE else None
            periods.extend([found] if found else _calendar(match.groupdict(), today))
            return " "
        return match[0]

    for pattern in (*_CALENDAR, _RELATIVE):
        query = pattern.sub(take, query, count=_MOST_MENTIONS)
    return periods, query


def _calendar(parts: dict[str, str | None], today: date) -> list[Period]:
    year, month, day = parts.get("year"), parts.get("month"), parts.get("day")
    years = [int(year)] if year else [*range(today.year - _YEARS_BACK, today.year + 1)]
    if not month:
        return [Period(date(each, 1, 1), 366) for each in years]
    number = int(month) if month.isdigit() else _MONTHS.split().index(month[:3].lower()) + 1
    if not day:
        return [_month_of(date(each, number, 1)) for each in years]
    if not year and (number, int(day)) == (2, 29):
        years = list(filter(calendar.isleap, years))
    return [Period(date(each, number, int(day)), 1) for each in years]


def _relative(words: str, today: date) -> Period:
    if words in ("today", "yesterday"):
        return Period(today - timedelta(days=words == "yesterday"), 1)
    which, unit = words.split()
    if unit == "week":
        return Period(today - timedelta(days=today.weekday() + 7 * (which == "last")), 7)
    if unit == "month":
        return _month_of(today - timedelta(days=today.day * (which == "last")))
    return Period(today - timedelta(days=(today.weekday() - _WEEKDAYS.index(unit)) % 7 or 7), 1)


def _month_of(day: date) -> Period:
    first = day.replace(day=1)
    return Period(first, ((first + timedelta(days=31)).replace(day=1) - first).days)
