"""Hosts the sessions of a share of the users and answers every read. A crash loses nothing: sessions reload."""

import asyncio
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial

from actors.actor import Actor
from actors.backoff import persistently
from actors.proactive.attention import Attention
from actors.session import Session, passivate
from actors.shortlisting import Shortlister
from adapters.stores import graph_store
from config.schema import Settings
from experience_memory.wire.documents import Documents, Scopes
from experience_memory.wire.graph import Provenance, Snapshot, SnapshotRequest
from experience_memory.wire.interactions import EpisodePage, EpisodesRequest
from experience_memory.wire.proactive import Reminder, ReminderStatus
from experience_memory.wire.recall import Profile, ProfileRequest, Query
from memory import browsing, documents
from memory.changes import Commit, Head
from memory.errors import ServiceError, UnavailableError
from memory.facts.provenance import explained, revisions_of
from memory.ports.graph import Contents
from memory.ports.vectors import IndexRows, Vectors
from memory.proactive.bygones import Bygones
from memory.proactive.fit import Opening, Talk, standing_gaps
from memory.proactive.gaps import Gap, circle_of
from memory.proactive.starters import activity_in
from memory.recall.block import Note
from memory.recall.library import Library
from memory.recall.profile import profile
from memory.recall.query import Search, text_to_embed
from memory.values import UserKey, partition_of

_HEAD_START_SECONDS = 0.05
"""For the answer to leave before a load takes the interpreter."""
_LONG_EMBEDDED, _LONG_HOSTED = 5000, 1000
"""Up to so many turns, loading them all is about as quick as searching the stores."""


class Shard(Actor):
    async def start(self) -> None:
        self._graph = graph_store(self.deployment.settings.storage, self.deployment.data_dir)
        self._vectors = self.peers.vectors()
        await self._graph.open()
        await self._vectors.open()
        self._shortlister = Shortlister(self._graph, self._vectors)
        self._embedder = self.deployment.embedder()
        self._sessions: OrderedDict[UserKey, Session] = OrderedDict()
        """The least recently used first."""
        self._activated_items = 0
        self._attention = Attention(self._graph, self._embedder)
        self.keep_running(self._passivate_idle())
        if self.deployment.settings.storage.vector_store.embedding_base_url is None:
            self.keep_running(self._warm_up())

    async def query(self, user: UserKey, query: Query, notes: Sequence[Note] = (), *, degraded: bool = False) -> bytes:
        """The `Recall` as JSON, which crosses processes faster than its objects."""
        session, text = self._session(user), text_to_embed(query)
        embedding = asyncio.create_task(self._embedded(text))
        await asyncio.sleep(0)  # Hands the text to the embedder's thread.
        shortlist = partial(self._shortlister.for_query, query=query, embedding=embedding, now=self.clock.now())
        library = await self._at_once(user, shortlist)
        now, settings = self.clock.now(), self.deployment.settings_of(library.head)
        notes = [*notes, *await self._attention.notes(user, library, query, now, settings)]
        head, search = library.head, Search(library, query, now, settings)
        vector = await embedding
        if library.head is not head:
            search = Search(library, query, now, settings)
        answer = search.answer(vector, notes)
        answer.degraded = degraded or (text is not None and (vector is None or session.lacks_vectors))
        return answer.model_dump_json().encode()

    async def profile(self, user: UserKey, request: ProfileRequest, notes: Sequence[Note] = ()) -> Profile:
        library = await self._at_once(user, lambda user, head, _: self._shortlister.for_profile(user, head))
        now, settings = self.clock.now(), self.deployment.settings_of(library.head)
        notes = [*notes, *await self._attention.notes(user, library, request, now, settings)]
        return Profile(context=profile(library, request, now, settings, notes))

    async def openings(self, user: UserKey, talk: Talk, *, waits: bool) -> list[Opening]:
        """The user's gaps, each with how well it fits the conversation. Unless it `waits`, none before a long load."""
        if not waits and await self._long_and_cold(user):
            return []
        library = await self._library(user)
        settings = self.deployment.settings_of(library.head)
        openings = await self._attention.openings(library, talk, self.clock.now(), settings)
        return [opening for opening in openings if self._attention.may_ask(opening.gap, library)]

    async def gaps(self, user: UserKey) -> list[Gap]:
        library = await self._library(user)
        gaps = standing_gaps(library, circle_of(library), self.clock.now(), self.deployment.settings_of(library.head))
        return [gap for gap in gaps if self._attention.may_ask(gap, library)]

    async def outlook(self, user: UserKey) -> tuple[int, list[Reminder], Bygones]:
        """The birthday reminders and what is over, with the version of the memory that they follow from."""
        library = await self._library(user)
        settings = self.deployment.settings_of(library.head)
        reminders = await self._attention.reminders(user, library, self.clock.now(), settings)
        return library.head.version, reminders, self._attention.bygones(library)

    async def choose_reminder(self, user: UserKey, reminder_id: str, status: ReminderStatus) -> None:
        await self._attention.choose(user, await self._library(user), reminder_id, status)

    async def activity(self, user: UserKey) -> str | None:
        return activity_in(await self._library(user), self.clock.now())

    async def snapshot(self, user: UserKey, request: SnapshotRequest) -> Snapshot:
        library = await self._library(user)
        return browsing.snapshot(library, request, self.clock.now(), self.deployment.settings_of(library.head))

    async def episodes(self, user: UserKey, request: EpisodesRequest) -> EpisodePage:
        library = await self._library(user)
        return browsing.episodes(library, request, self.deployment.settings_of(library.head).profile.timezone)

    async def documents(self, user: UserKey) -> Documents:
        return Documents(documents=documents.listed((await self._library(user)).episodes.values()))

    async def scopes(self, user: UserKey) -> Scopes:
        library = await self._library(user)
        scopes = {*(turn.scope for turn in library.episodes.values()), *(edge.scope for edge in library.edges.values())}
        return Scopes(scopes=sorted(filter(None, scopes)))

    async def provenance(self, user: UserKey, edge_id: str, *, to_model: bool) -> Provenance:
        library = await self._library(user)
        edge = browsing.edge_by_id(library.edges, edge_id)
        now, settings = self.clock.now(), self.deployment.settings_of(library.head)
        shown = [browsing.viewed(library, item, now, settings) for item in (edge, *revisions_of(edge, library.edges))]
        evidence = await self._graph.evidence(user, {*edge.evidence_ids, *filter(None, [edge.closed_by])})
        return explained(shown[0], evidence, shown[1:], settings, to_model=to_model)

    async def head(self, user: UserKey) -> Head:
        """That of what queries and listings see, which the store's may be ahead of."""
        return (await self._library(user)).head

    async def facts(self, user: UserKey) -> Contents:
        """The user's head, entities and edges, from memory."""
        library = await self._library(user)
        return Contents(library.head, list(library.entities.values()), list(library.edges.values()), [], [])

    async def embed(self, texts: Sequence[str]) -> Vectors:
        """For a few short texts that someone is waiting on, so that no other actor has to hold the model."""
        return await self._embedder.embed(texts)

    async def follow(self, changes: Sequence[tuple[UserKey, Commit | IndexRows | None]]) -> None:
        for user, change in changes:
            if session := self._sessions.get(user):
                if isinstance(change, Commit):
                    self._attention.expect(user, change)
                await session.follow(change)

    async def resync(self, partition: int, partitions: int) -> None:
        """A new writer cannot know what its predecessor committed and did not get to announce."""
        await self.follow([(user, None) for user in self._sessions if partition_of(user, partitions) == partition])

    async def passivate_all(self) -> None:
        self._sessions.clear()
        self._activated_items = 0

    def _session(self, user: UserKey) -> Session:
        if user not in self._sessions:
            self._sessions[user] = Session(user, self._graph, self._vectors)
        self._sessions.move_to_end(user)
        return self._sessions[user]

    async def _library(self, user: UserKey) -> Library:
        return await self._session(user).library(self._activated)

    async def _at_once(
        self, user: UserKey, shortlist: Callable[[UserKey, Head, Settings], Awaitable[Library | None]]
    ) -> Library:
        """Where the history is long and not in memory, a stand-in for it, and the session loads afterwards."""
        with suppress(UnavailableError):
            head = await self._long_and_cold(user)
            if head and (found := await shortlist(user, head, self.deployment.settings_of(head))) is not None:
                self.keep_running(self._load_soon(user))
                return found
        return await self._library(user)

    async def _long_and_cold(self, user: UserKey) -> Head | None:
        if self._session(user).is_loaded:
            return None
        head = await self._graph.head(user)
        is_embedded = self.deployment.settings.storage.vector_store.provider == "sqlite"
        return head if head.last_seq > (_LONG_EMBEDDED if is_embedded else _LONG_HOSTED) else None

    async def _load_soon(self, user: UserKey) -> None:
        await asyncio.sleep(_HEAD_START_SECONDS)
        with suppress(ServiceError):
            await self._library(user)

    async def _warm_up(self) -> None:
        """Loading the model for other languages takes longer than a query may."""
        await self._embedder.embed(["Привет"])

    async def _embedded(self, text: str | None) -> Vectors | None:
        if text is None:
            return None
        with suppress(UnavailableError, TimeoutError):
            async with asyncio.timeout(self.deployment.settings.actors.query_timeout_ms / 2000):
                vector: Vectors = (await self._embedder.embed([text]))[0]
                return vector
        return None

    def _activated(self, user: UserKey, library: Library) -> None:
        if missing := library.unindexed():
            self.keep_running(persistently("reindexing", lambda: self.peers.writer(user).reindex(user, missing)))
        self._activated_items += self._sessions[user].size if user in self._sessions else 0
        if self._activated_items > self.deployment.settings.actors.resident_items:
            self._passivate()

    async def _passivate_idle(self) -> None:
        while True:
            await asyncio.sleep(min(60, self.deployment.settings.actors.idle_seconds / 2))
            self._passivate()

    def _passivate(self) -> None:
        self._activated_items = passivate(self._sessions, self.deployment.settings.actors)
