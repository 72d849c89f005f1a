"""Finds the moves in a stream of prices."""

from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from re import fullmatch

from memory.outside.concerns import Concern
from memory.outside.events import OutsideEvent, price_move
from memory.values import digest

Marks = dict[str, tuple[float, datetime]]

_MEASURED_OVER = timedelta(days=1)


def tickers_among(concerns: Iterable[Concern]) -> dict[str, str]:
    """What the user holds or tracks and calls by its ticker."""
    names = (name for each in concerns if each.relation.tickers for name in each.names)
    return {name: name for name in names if fullmatch(r"[A-Z]{1,5}(?:\.[A-Z])?", name)}


def moves(
    names: Mapping[str, str], prices: Mapping[str, float], marks: Marks, threshold: float, now: datetime
) -> tuple[list[OutsideEvent], Marks]:
    """A price is compared with its mark, which is renewed daily and by each move, so that a move is told once."""
    events, renewed = [], {key: marks[key] for key in map(digest, names) if key in marks}
    for ticker in sorted(names.keys() & prices.keys()):
        key, price = digest(ticker), prices[ticker]
        mark, marked_at = renewed.setdefault(key, (price, now))
        change = (price / mark - 1) * 100
        if abs(change) >= threshold:
            events.append(price_move(ticker, names[ticker], price, change, digest("market", ticker, marked_at)))
        if abs(change) >= threshold or now - marked_at >= _MEASURED_OVER:
            renewed[key] = price, now
    return events, renewed
