"""The fallback matrix: what callers get while a part is away, and how the service recovers."""

from collections.abc import Collection
from typing import NamedTuple


class Fallback(NamedTuple):
    meanwhile: str
    recovery: str
    degrades_queries: bool = False
    stops_service: bool = False
    """Without it either queries or reports do not work, so the health check fails."""


MATRIX = {
    "session": Fallback(
        "queries answer empty and degraded", "it is restarted and sessions reload", True, stops_service=True
    ),
    "extractor": Fallback("turns are stored and found by keyword, but not yet read", "it is restarted and catches up"),
    "writer": Fallback("reports wait in the queue; corrections answer 503", "it is restarted and catches up"),
    "proactive": Fallback("no probes or starters are given", "they are durable, and are given once it is back"),
    "habits": Fallback("no habit steers, and none can be changed", "it is restarted"),
    "background": Fallback("nothing is revised or inferred, and no feed is read", "a missed window runs once"),
    "large model": Fallback("inference and wording by the model wait", "they are tried in the next window"),
    "vectors": Fallback("users not in memory are searched by keyword only", "missing rows are rebuilt"),
    "graph": Fallback(
        "users in memory get answers marked degraded; reports wait in the queue", "the queue is drained", True
    ),
    "queue": Fallback("reports answer 503 and wait in the client's buffer", "clients drain in order", False, True),
    "small model": Fallback("turns are searchable but wait to be read", "they are read in order"),
    "supervisor": Fallback(
        "an actor that dies stays away", "a gateway that reaches Ray's head and the graph takes over"
    ),
    "cluster": Fallback(
        "this gateway is cut off from Ray; use another", "its node rejoins or is restarted", True, True
    ),
}
"""By actor role, store or other part."""


def in_force(away: Collection[str]) -> list[str]:
    return [f"{part} is away: {row.meanwhile} ({row.recovery})" for part, row in MATRIX.items() if part in away]


def degrades_queries(away: Collection[str]) -> bool:
    return any(MATRIX[part].degrades_queries for part in away)


def stops_service(away: Collection[str]) -> bool:
    return any(MATRIX[part].stops_service for part in away)
