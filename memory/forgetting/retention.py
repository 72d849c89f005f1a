"""What has been kept for longer than the user's settings allow."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from config.schema import Settings
from memory.episodes import Episode
from memory.facts.graph import Edge
from memory.facts.views import standing


def cutoff_of(now: datetime, settings: Settings) -> datetime | None:
    days = settings.privacy.episode_retention_days
    return None if days is None else now - timedelta(days=days)


def long_archived(edges: Iterable[Edge], now: datetime, settings: Settings) -> list[Edge]:
    """The facts that faded, and were learned, longer ago than archived facts are kept."""
    then = now - timedelta(days=settings.privacy.archive_retention_days)
    return [edge for edge in edges if edge.recorded_at < then and standing(edge, then, settings)[0] == "archived"]


def past_retention(
    edges: Iterable[Edge], episodes: Iterable[Episode], now: datetime, settings: Settings
) -> tuple[list[Edge], list[Episode]]:
    cutoff = cutoff_of(now, settings)
    old = (turn for turn in episodes if cutoff and turn.timestamp < cutoff)
    turns = [turn for turn in old if turn.state != "queued" and turn.document is None]
    return long_archived(edges, now, settings), turns
