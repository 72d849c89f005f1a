"""Paging through a user's facts and episodes. A cursor stays good when items are added or forgotten."""

import heapq
from collections.abc import Collection, Iterable, Mapping
from datetime import UTC, datetime
from itertools import islice

from config.schema import Settings
from experience_memory.wire import graph as wire
from experience_memory.wire.interactions import EpisodePage, EpisodesRequest
from memory.episodes import Episode
from memory.errors import InvalidError, NotFoundError
from memory.facts.graph import Edge, Entity
from memory.facts.relations import relation_named
from memory.facts.views import birthday_among, standing, view_edge, view_entity, view_episode
from memory.forgetting.words import FORGOTTEN
from memory.recall.library import Library
from memory.recall.sieve import Sieve
from memory.searching import holding

_TITLE_LENGTH = 60
_EARLIEST_MS = int(datetime(1899, 1, 1, tzinfo=UTC).timestamp() * 1000)
_MOST_TURNS = 10**12


def edge_by_id(edges: Mapping[str, Edge], edge_id: str) -> Edge:
    if edge_id not in edges:
        raise NotFoundError("this user has no fact with that id")
    return edges[edge_id]


def entity_by_id(entities: Mapping[str, Entity], entity_id: str) -> Entity:
    if entity_id not in entities:
        raise NotFoundError("this user has no entity with that id")
    return entities[entity_id]


def viewed(library: Library, edge: Edge, now: datetime, settings: Settings) -> wire.Edge:
    is_an_age = relation_named(edge.relation).form == "years"
    birthday = birthday_among(library.edges_of(edge.subject_id), edge.subject_id) if is_an_age else None
    return view_edge(edge, now, settings, birthday)


def snapshot(library: Library, request: wire.SnapshotRequest, now: datetime, settings: Settings) -> wire.Snapshot:
    """In the order of learning, with the entities of the page's edges."""
    seconds, _, edge_id = (request.cursor or "0.").partition(".")
    after = (_number(seconds), edge_id)
    sieve = Sieve(request.scope, request.filters, only_its_own=True)
    wanted = (
        edge
        for edge in library.edges.values()
        if _place(edge) > after and (request.history or standing(edge, now, settings)[0] == "active")
        if sieve.passes(edge, library.episodes)
    )
    found = heapq.nsmallest(request.limit + 1, wanted, key=_place)
    page = found[: request.limit]
    ends = dict.fromkeys(key for edge in page for key in (edge.subject_id, edge.object_id) if key)
    return wire.Snapshot(
        entities=[view_entity(library.entities[key]) for key in ends],
        edges=[viewed(library, edge, now, settings) for edge in page],
        next_cursor=".".join(map(str, _place(page[-1]))) if len(found) > len(page) else None,
    )


def episodes(library: Library, request: EpisodesRequest, zone: str | None) -> EpisodePage:
    """In the order of arrival or of date, or its reverse."""
    rank, matches = _by_date if request.by_date else _by_arrival, holding(request.search or "")
    direction, last = -1 if request.newest_first else 1, _number(request.cursor) if request.cursor else None
    sieve = Sieve(request.scope, request.filters, only_its_own=True)
    stored = library.episodes.values()
    ordered = sorted(stored, key=rank) if request.by_date else stored
    wanted = (
        episode
        for episode in (reversed(ordered) if request.newest_first else ordered)
        if (last is None or direction * (rank(episode) - last) > 0)
        and request.session_id in (None, episode.session_id)
        and sieve.passes_turn(episode)
        and matches(episode.text)
    )
    found = list(islice(wanted, request.limit + 1))
    page = found[: request.limit]
    return EpisodePage(
        episodes=[view_episode(episode, library.outdated(episode.id), zone) for episode in page],
        next_cursor=str(rank(page[-1])) if len(found) > len(page) else None,
        titles=_titles({episode.session_id for episode in page}, ordered) if request.titles else {},
    )


def _titles(sessions: Collection[str | None], turns: Iterable[Episode]) -> dict[str, str]:
    """They come from the turns that are still stored, so forgetting a turn takes its words out of the title."""
    openings: dict[str, Episode] = {}
    for turn in turns:
        if turn.session_id is not None and turn.session_id in sessions:
            first = openings.setdefault(turn.session_id, turn)
            if not _can_open(first) and _can_open(turn):
                openings[turn.session_id] = turn
    return {
        session: _shortened(turn.document or turn.conversation_topic or turn.text) for session, turn in openings.items()
    }


def _can_open(turn: Episode) -> bool:
    return turn.role == "user" and not turn.text.startswith(FORGOTTEN)


def _shortened(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _TITLE_LENGTH else f"{line[:_TITLE_LENGTH].rsplit(' ', 1)[0]}…"


def _by_arrival(episode: Episode) -> int:
    return episode.seq


def _by_date(episode: Episode) -> int:
    """One number, never negative, so that it serves as a cursor. Turns of the same moment keep their arrival."""
    return (round(episode.timestamp.timestamp() * 1000) - _EARLIEST_MS) * _MOST_TURNS + episode.seq


def _place(edge: Edge) -> tuple[int, str]:
    return int(edge.recorded_at.timestamp() * 1000), edge.id


def _number(text: str) -> int:
    if not text.isdecimal():
        raise InvalidError("cursor: give the next_cursor of the page before")
    return int(text)
