"""Reads from the stores what one request needs of a long history, while that history is not in memory."""

import asyncio
from collections.abc import Awaitable
from datetime import datetime
from itertools import chain

from config.schema import Settings
from experience_memory.wire.recall import Query
from memory.changes import Head
from memory.ports.graph import Contents, GraphStore
from memory.ports.vectors import NO_ROWS, Vectors, VectorStore
from memory.recall.bearing import FITTED_TO
from memory.recall.library import Library
from memory.recall.passages import clipped
from memory.recall.question import read_question
from memory.recall.shortlist import LATEST, NEIGHBOURS, Shortlist, can_shortlist, seeds_among, wanted_for
from memory.recall.visibility import Visibility
from memory.recall.words import words_of
from memory.values import UserKey


class Shortlister:
    def __init__(self, graph: GraphStore, vectors: VectorStore) -> None:
        self._graph = graph
        self._vectors = vectors

    async def for_profile(self, user: UserKey, head: Head) -> Shortlist | None:
        """None while something is being forgotten."""
        latest = await self._graph.episodes_after(user, head.last_seq - LATEST)
        if (shortlist := await self._with_facts(user, Contents(head, [], [], [], latest))) is not None:
            shortlist.take_rows(NO_ROWS)
        return shortlist

    async def for_query(
        self,
        user: UserKey,
        head: Head,
        settings: Settings,
        *,
        query: Query,
        embedding: Awaitable[Vectors | None],
        now: datetime,
    ) -> Shortlist | None:
        """None as well where only the whole history can answer."""
        graph, text = self._graph, query.text or ""
        latest = Contents(head, [], [], [], await graph.episodes_after(user, head.last_seq - LATEST))
        # The last turn says which day it is for the user.
        last_turn = Library(latest._replace(episodes=latest.episodes[-1:]), NO_ROWS)
        question = read_question(text, Visibility(last_turn, settings, now, query.audience))
        if not can_shortlist(query, question) or (vector := await embedding) is None:
            return None
        wanted = wanted_for(question, vector, with_needs=settings.storage.vector_store.embedding_model == FITTED_TO)
        shortlist, found = await asyncio.gather(self._with_facts(user, latest), self._vectors.search(user, wanted))
        # With no entries, the index is being made anew, and the whole history is searched by keywords meanwhile.
        if shortlist is None or not found[0]:
            return None
        ids = set(chain(*found))
        sources = {key for id_ in ids & shortlist.edges.keys() for key in shortlist.edges[id_].episode_ids[-1:]}
        turns = await graph.episodes(user, ids.difference(shortlist.edges) | sources)
        seeds = seeds_among(found, turns)
        shortlist.take_turns(turns, seeds, await graph.neighbours(user, seeds, NEIGHBOURS))
        chosen = shortlist.choose_facts(ids, shortlist.directory.mentioned(words_of(clipped(text))), query.scope)
        shortlist.take_rows(await self._vectors.fetch(user, chosen))
        return shortlist

    async def _with_facts(self, user: UserKey, latest: Contents) -> Shortlist | None:
        # Any fact may retire what a turn says, so all are read. They are a small part of a history.
        facts = await self._graph.load(user)
        if facts.head.orders or facts.head.generation != latest.head.generation:
            return None
        return await asyncio.to_thread(Shortlist, facts._replace(episodes=latest.episodes))
