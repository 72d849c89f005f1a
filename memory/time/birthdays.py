"""Birthdays, which people give in pieces: a month now, the day later, the year perhaps never."""

import re
from calendar import monthrange
from datetime import date
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from memory.time.words import MONTHS, full_year, numeric_date, respelled

_LEAP_YEAR = 2000
_MONTH = "|".join(MONTHS)
_FIGURES = re.compile(r"(?<![^ ])\d+(?:[-/.]\d+)+(?![^ ])")
_YEAR = re.compile(r"(?<![^ ])(?:(?:1[89]|20)\d\d|'\d\d)(?![^ ])")
_DAYS = (
    re.compile(rf"(?<![^ ])(\d\d?)(?:th)? (?:of )?(?:{_MONTH})\b"),
    re.compile(rf"\b(?:{_MONTH}) (?:on )?(?:the )?(\d\d?)(?:th)?(?![^ ])(?! year)"),
    re.compile(r"(?:^|\bthe )(\d\d?)th(?=$| (?:of|in|\d{4}|[.!?;]))"),
)


class Birthday(NamedTuple):
    month: int | None = None
    day: int | None = None
    year: int | None = None


def _exists(birthday: Birthday) -> bool:
    month, day, year = birthday
    if (month is not None and not 1 <= month <= 12) or (year is not None and not 1800 <= year <= 2099):
        return False
    return day is None or 1 <= day <= monthrange(year or _LEAP_YEAR, month or 1)[1]


def parse_birthday(text: str) -> Birthday | None:
    """What the text says of a birthday. None if it says nothing, or something impossible or ambiguous (02/12/1979)."""
    words = respelled(text)
    months = {number for number, name in enumerate(MONTHS, 1) if name in words.split()}
    years = {full_year(digits) for digits in _YEAR.findall(words)}
    if figures := _FIGURES.search(words):
        if months or (parts := numeric_date(figures[0])) is None:
            return None
        birthday = Birthday(parts[1], parts[2], parts[0] or min(years, default=None))
    else:
        day = next((int(match[1]) for pattern in _DAYS if (match := pattern.search(words))), None)
        birthday = Birthday(min(months, default=None), day, min(years, default=None))
    if len(months) > 1 or len(years) > 1 or birthday == Birthday() or re.search(r"\d(?:th)? or (?:the )?\d", words):
        return None
    return birthday if _exists(birthday) else None


def birthday_words(birthday: Birthday) -> str:
    """As a person writes it, and as `parse_birthday` reads it back: 'December 2, 1979', 'December', 'the 2nd'."""
    month, day, year = birthday
    name = MONTHS[month - 1].capitalize() if month else None
    if day is None:
        return " ".join(str(part) for part in (name, year) if part)
    ending = "th" if 11 <= day <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(day % 10, "th")
    return (f"{name} {day}" if name else f"the {day}{ending}") + (f", {year}" if year else "")


def combined(a: Birthday, b: Birthday) -> Birthday:
    """All that two accounts of one birthday say. Where they differ, `b` wins."""
    return Birthday(b.month or a.month, b.day or a.day, b.year or a.year)


def agrees(a: Birthday, b: Birthday) -> bool:
    """Whether both can describe the same date."""
    return combined(a, b) == combined(b, a) and _exists(combined(a, b))


def _in_year(year: int, month: int, day: int | None) -> date:
    """February 29 falls on the 28th in other years."""
    return date(year, month, 1) + relativedelta(day=day or 31)


def next_birthday(birthday: Birthday, today: date) -> date | None:
    """The first one on or after today. None unless both the month and the day are known."""
    if birthday.month is None or birthday.day is None:
        return None
    this_year = _in_year(today.year, birthday.month, birthday.day)
    return this_year if this_year >= today else _in_year(today.year + 1, birthday.month, birthday.day)


def birthdays_between(birthday: Birthday, start: date, end: date) -> int:
    """How many fall after `start`, up to and including `end`.

    A month alone counts at its end. Without a month, each whole year from `start` is sure to hold one.
    """
    month, day = (birthday.month, birthday.day) if birthday.month else (start.month, start.day)
    first = start.year + (_in_year(start.year, month, day) <= start)
    last = end.year - (_in_year(end.year, month, day) > end)
    return max(0, last - max(first, (birthday.year or 0) + 1) + 1)
