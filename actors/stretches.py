"""Reads the turns of one stretch of time, at the cost of those alone."""

from datetime import datetime
from typing import get_args

from memory.episodes import Episode, State, place_after
from memory.ports.graph import ALL_TIME, NO_LIMIT, GraphStore, Stretch
from memory.values import UserKey


async def said_within(graph: GraphStore, user: UserKey, between: Stretch) -> list[Episode]:
    """In order of arrival."""
    found = {
        episode.id: episode
        for state in get_args(State)
        for imported in (False, True)
        for episode in await graph.episodes_in_time(user, state, imported=imported, limit=NO_LIMIT, between=between)
    }
    return sorted(found.values(), key=lambda episode: episode.seq)


async def said_by(graph: GraphStore, user: UserKey, moment: datetime | None) -> list[Episode]:
    return [] if moment is None else await said_within(graph, user, (ALL_TIME[0], place_after(moment)))
