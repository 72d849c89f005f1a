"""Calendar arithmetic on the speaker's own clock."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import Literal, NamedTuple

from dateutil.relativedelta import relativedelta

from memory.facts.graph import Period

Direction = Literal["past", "future"]

TICK = timedelta(microseconds=1)
DAY = timedelta(days=1)

_MINUTES = {"minute": 1, "hour": 60}
_DAYS = {"day": 1, "week": 7, "fortnight": 14}
_MONTHS = {"month": 1, "quarter": 3, "year": 12, "decade": 120}
UNITS = (*_MINUTES, *_DAYS, *_MONTHS)


class Span(NamedTuple):
    """From `start` up to, but without, `stop`. Both are in the speaker's zone, so adding days keeps the hour."""

    start: datetime
    stop: datetime
    counted_in: str = "day"
    """The unit of 'two years ago', which is all that is known of the day that it comes to."""

    def period(self) -> Period:
        return Period(self.start.astimezone(UTC), self.stop.astimezone(UTC) - TICK, self._told())

    def _told(self) -> str:
        first, last = self.start, self.stop - TICK
        if self.counted_in in _MONTHS:
            length = 4 if _MONTHS[self.counted_in] >= 12 else 7
        elif (self.start.day, self.stop.day) == (1, 1) and self.stop - self.start > DAY:
            length = 4 if (self.start.month, self.stop.month) == (1, 1) else 7
        elif self.counted_in in ("week", "fortnight"):
            length, first, last = 10, first - 3 * DAY, last + 3 * DAY
        else:
            length, last = 10, first if self.stop - self.start <= DAY else last  # A night belongs to its evening.
        return "/".join(dict.fromkeys(moment.date().isoformat()[:length] for moment in (first, last)))


def midnight(moment: datetime) -> datetime:
    return moment.replace(hour=0, minute=0, second=0, microsecond=0, fold=0)


def day_of(moment: datetime) -> Span:
    return Span(midnight(moment), midnight(moment) + DAY)


def shifted(moment: datetime, count: float, unit: str) -> datetime:
    """So many units later. A month after January 31 is the last day of February."""
    if unit in _MINUTES:
        return (moment.astimezone(UTC) + timedelta(minutes=count * _MINUTES[unit])).astimezone(moment.tzinfo)
    if unit in _DAYS:
        return moment + timedelta(days=int(count * _DAYS[unit]))
    months = count * _MONTHS[unit]
    return moment + relativedelta(months=int(months), days=int((months - int(months)) * 30))


def point(moment: datetime, count: float, unit: str) -> Span:
    """The day so many units away, or the very moment for hours and minutes."""
    then = shifted(moment, count, unit)
    if unit in _MINUTES:
        return Span(then, (then.astimezone(UTC) + TICK).astimezone(then.tzinfo))
    return day_of(then)


def roughly(moment: datetime, count: float, unit: str) -> Span:
    """The same, for a count that the speaker has rounded."""
    return point(moment, count, unit)._replace(counted_in=unit)


def whole(moment: datetime, unit: str, offset: int = 0) -> Span:
    """The calendar week (from Monday), month, quarter, year or decade of this moment, or one so many away."""
    start = midnight(moment)
    if unit == "week":
        start -= start.weekday() * DAY
    else:
        start += relativedelta(day=1, months=-((start.year * 12 + start.month - 1) % _MONTHS[unit]))
    return Span(shifted(start, offset, unit), shifted(start, offset + 1, unit))


def months_from(moment: datetime, year: int, month: int, count: int = 1) -> Span:
    start = midnight(moment).replace(year=year, month=month, day=1)
    return Span(start, shifted(start, count, "month"))


def days_numbered(day: int, months: Iterable[Span]) -> list[Span]:
    """That day of each month that has one."""
    return [day_of(month.start + (day - 1) * DAY) for month in months if 1 <= day <= (month.stop - month.start).days]


def chosen(occurrences: list[Span], now: datetime, which: str | None, direction: Direction | None) -> Span | None:
    """The occurrence of something that comes round (a Tuesday, a March) that 'last', 'next' or the tense points to."""
    over = [span for span in occurrences if span.stop <= now][-1:]
    ahead = [span for span in occurrences if span.start > now][:1]
    current = [span for span in occurrences if span.start <= now < span.stop]
    if which == "last":
        candidates = over
    elif which == "next":
        candidates = ahead
    elif current:
        candidates = current
    else:
        candidates = {"past": over, "future": ahead, None: over + ahead}[direction]
    return min(candidates, key=lambda span: max(span.start - now, now - span.stop), default=None)
