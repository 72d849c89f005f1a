"""Searches a long text a stretch at a time: while `re` searches, no other thread of the process runs."""

import re
from collections.abc import Iterator

_STRETCH = 1500
_REACH = 500


def matches(pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """As `finditer`, for a pattern whose matches are not empty and show within 500 characters of their start."""
    at = 0
    while len(text) - at > _STRETCH + _REACH:
        found = pattern.search(text, at, at + _STRETCH + _REACH)
        if found is None or found.start() >= at + _STRETCH:
            at += _STRETCH
        elif whole := pattern.match(text, found.start()):
            yield whole
            at = whole.end()
        else:
            at = found.start() + 1
    yield from pattern.finditer(text, at)


def holds_match(pattern: re.Pattern[str], text: str) -> bool:
    return next(matches(pattern, text), None) is not None
