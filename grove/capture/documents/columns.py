"""Gives a column the one type that all its cells fit, and never guesses between two readings."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, tzinfo
from decimal import Decimal
from functools import partial
from typing import Any

from dateutil import parser as dates

_MISSING = frozenset({"", "-", "–", "—", "na", "n/a", "#n/a", "null", "none", "nan", "\\n"})
_DATE_DOUBT = "its dates could be day/month or month/day. Write them as YYYY-MM-DD"
_NUMBER_DOUBT = "a mark in its numbers could set off decimals or thousands. Save it as XLSX"
_SHEET_ERRORS = frozenset({"#div/0!", "#value!", "#ref!", "#name?", "#num!"})
_NO_VALUE = _MISSING | _SHEET_ERRORS
_TRUTHS = {"true": True, "false": False}
_NUMBERS = {
    point: re.compile(
        rf"[-+]?(?:(?:0|[1-9]\d{{0,17}}|[1-9]\d{{0,2}}(?:[{group} '’]\d{{2,3}}){{0,4}}"
        rf"[{group} '’]\d{{3}})(?:[{point}]\d+)?|[{point}]\d+)(?:(?<=[{point}]\d)\d*[eE][-+]?\d\d?"
        r"|[eE][-+]\d\d?)?",
        re.ASCII,
    )
    for point, group in ((".", ","), (",", "."))
}
_NUMBER_SIGNS = str.maketrans("\u2212\u00a0\u202f\u2009", "-   ")
_WIDE_DIGIT = re.compile("[０-９]")
_ACCOUNTING_NEGATIVE = re.compile(r"^(?:\((.+)\)|(.+)-)$")
_DIGITS_ONLY_DATE = r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d"
_WORDED_DATE = (
    r"(?:[a-z]{3,9},? )?(?:\d\d?(?:st|nd|rd|th|\.)?[ -][a-z]{3,9}\.?,?[ -](?:\d\d){1,2}"
    r"|[a-z]{3,9}\.? \d\d?(?:st|nd|rd|th)?,? \d{4})"
)
_DATE = re.compile(
    rf"(?:{_DIGITS_ONLY_DATE}|{_WORDED_DATE}|\d\d\.\d\d\.\d\d)"
    r"(?P<clock>,?[T ]\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?"
    r"(?: ?(?:Z|UTC|GMT|[-+][\d:]+))?)?",
    re.IGNORECASE | re.ASCII,
)


@dataclass(frozen=True, slots=True)
class Column:
    values: list[Any]  # all str, bool, Decimal, date or datetime; None where a cell is empty
    doubt: str = ""  # why it was left as text


def typed(cells: Sequence[str], zone: tzinfo, decimal_marks: str) -> Column:
    """`decimal_marks` has the one mark that the table is known to use, or both."""
    distinct = {cell for cell in cells if cell.lower() not in _NO_VALUE}
    as_text = [cell or None for cell in cells]
    kinds: list[tuple[list[Callable[[str], Any]], str]] = [
        ([_truth], ""),
        ([partial(_number, point=mark) for mark in decimal_marks], _NUMBER_DOUBT),
        ([partial(_number, point=mark) for mark in _NUMBERS], _NUMBER_DOUBT),
        ([partial(_date, day_first=first, zone=zone) for first in (True, False)], _DATE_DOUBT),
    ]
    for readings, doubt in kinds:
        if fits := [found for read in readings if (found := _read_all(distinct, read))]:
            if fits[0] != fits[-1]:
                return Column(as_text, doubt)
            values = _one_kind(fits[0], zone)
            return Column([values.get(cell) for cell in cells])
    return Column(as_text)


def is_value(cell: str) -> bool:
    """Whether a cell holds a number or a date, and so is not a column's name."""
    return bool(_DATE.fullmatch(cell) or _fitting_marks(cell))


def decimal_marks_in(cells: Iterable[str]) -> str:
    """The marks that some cell cannot be read without, as `1,5` needs the comma."""
    return "".join(sorted({marks for marks in map(_fitting_marks, cells) if len(marks) == 1}))


def _fitting_marks(cell: str) -> str:
    cell = _plainly_signed(cell)
    return "".join(mark for mark, form in _NUMBERS.items() if form.fullmatch(cell))


def _read_all(cells: set[str], read: Callable[[str], Any]) -> dict[str, Any] | None:
    try:
        return {cell: read(cell) for cell in cells}
    except (ValueError, KeyError, ArithmeticError):
        return None


def _one_kind(values: dict[str, Any], zone: tzinfo) -> dict[str, Any]:
    """Days among times become their first moment; times that are all midnight become days."""
    if not isinstance(next(iter(values.values())), datetime):
        return values
    if all(at.tzinfo is zone and at.time() == at.time().min for at in values.values()):
        return {cell: at.date() for cell, at in values.items()}
    return {cell: at.astimezone(UTC) for cell, at in values.items()}


def _truth(cell: str) -> bool:
    return _TRUTHS[cell.lower()]


def _plainly_signed(cell: str) -> str:
    cell = unicodedata.normalize("NFKC", cell) if _WIDE_DIGIT.search(cell) else cell
    return _ACCOUNTING_NEGATIVE.sub(r"-\1\2", cell.translate(_NUMBER_SIGNS))


def _number(cell: str, point: str) -> Decimal:
    cell = _plainly_signed(cell)
    if not _NUMBERS[point].fullmatch(cell):
        raise ValueError
    return Decimal(re.sub(rf"[^-+\deE{point}]", "", cell).replace(",", "."))


def _date(cell: str, day_first: bool, zone: tzinfo) -> date:
    if not _DATE.fullmatch(cell):
        raise ValueError
    year_first = cell[:4].isdecimal()
    at: datetime = dates.parse(cell, dayfirst=day_first and not year_first, yearfirst=year_first)
    # dateutil swaps day and month when they do not fit, which would mix two orders in a column.
    leading = re.match(r"(\d\d?)[-/.]\d", cell)
    if leading and int(leading[1]) != (at.day if day_first else at.month):
        raise ValueError
    if not 1 < at.year < 9999 or abs(at.utcoffset() or at - at).days:
        raise ValueError
    return at if at.tzinfo else at.replace(tzinfo=zone)
