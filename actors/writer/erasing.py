"""Deleting, carried through every store: the graph, the index, the queue, and their logs and free space."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from datetime import datetime

from msgspec.structs import replace

from actors.stretches import said_by
from actors.writer.committer import Committer
from actors.writer.indexing import Indexer
from actors.writer.intake import Intake
from actors.writer.learning import Learner
from actors.writer.ordering import ORDERED
from memory.changes import Event
from memory.episodes import Episode
from memory.errors import ConflictError, InvalidError, NotFoundError
from memory.facts.graph import Edge
from memory.forgetting.orders import Change
from memory.forgetting.records import outliving
from memory.forgetting.retention import cutoff_of, past_retention
from memory.forgetting.state import Order
from memory.ports.queue import InboundQueue
from memory.ports.records import SERVICE
from memory.ports.vectors import VectorStore
from memory.records import Record
from memory.values import UserKey

_OWED = "scrub"
"""A record that stands from before a deletion until the stores are scrubbed, so that a crash between loses neither."""
_PAUSED = {"extraction": {"paused": True}}
_MANY = 500
"""After so many changes, a session loads afresh in a thread rather than hold up its shard."""


class Eraser:
    def __init__(
        self,
        committer: Committer,
        queue: InboundQueue,
        vectors: VectorStore,
        intake: Intake,
        indexer: Indexer,
        learner: Learner,
    ) -> None:
        self._committer = committer
        self._queue = queue
        self._vectors = vectors
        self._intake = intake
        self._indexer = indexer
        self._learner = learner
        self._mark = str(committer.fence.partition)
        self._erasing = asyncio.Lock()

    async def users(self, users: Sequence[UserKey], *, stay_paused: bool) -> None:
        async with self.forgetting():
            for user in users:
                async with self._committer.holding(user):
                    is_paused = (await self._committer.head(user)).overrides.get("extraction", {}).get("paused")
                    self._learner.start_over(user)
                    self._indexer.write_off(user)
                    await self.drop_dead_letters(user, lambda _: True)
                    await self._vectors.erase(user)
                    try:
                        await self._committer.graph.erase(
                            self._committer.fence, user, _PAUSED if is_paused and stay_paused else None
                        )
                    finally:
                        self._committer.distrust([user])
                        self._committer.announcer.doubt([user])

    async def apply_retention(self, user: UserKey) -> None:
        """Old turns go and the facts they taught stay; facts go once they have been archived for long enough."""
        committer, now = self._committer, self._committer.clock.now()
        async with committer.holding(user):
            if not any(await self._past_retention(user, now)):
                return
        async with self.forgetting(user):
            facts, turns = await self._past_retention(user, now)
            change = Change(
                (await committer.head(user)).mutes,
                removed_evidence=[key for edge in facts for key in edge.evidence_ids],
                removed_episodes=[turn.id for turn in turns],
                records=outliving(await committer.graph.records(user), {turn.id for turn in turns}),
                events=[Event(type="retention.applied", at=now, detail={"count": len(turns)})],
            )
            if facts or turns:
                await self.commit(user, change)

    async def _past_retention(self, user: UserKey, now: datetime) -> tuple[list[Edge], list[Episode]]:
        """Call it holding the user."""
        ledger, settings = await self._committer.ledger(user), await self._committer.settings(user)
        old = await said_by(self._committer.graph, user, cutoff_of(now, settings))
        return await asyncio.to_thread(past_retention, ledger.edges.values(), old, now, settings)

    async def finish_interrupted(self) -> None:
        async with self._erasing:
            if await self._committer.graph.record(SERVICE, _OWED, self._mark):
                await self._scrub()

    @asynccontextmanager
    async def forgetting(self, *users: UserKey) -> AsyncIterator[None]:
        """Holds the users, and scrubs the stores afterwards."""
        async with self._erasing:
            # What was reported before the request to forget is forgotten too.
            await self._intake.drain(users or None)
            graph = self._committer.graph
            was_owed = await graph.record(SERVICE, _OWED, self._mark)
            await graph.write_records(SERVICE, [Record(kind=_OWED, key=self._mark, body=b"{}")])
            try:
                async with self._committer.holding(*users):
                    yield
            except (NotFoundError, InvalidError, ConflictError):
                await (self._scrub() if was_owed else graph.write_records(SERVICE, delete=[(_OWED, self._mark)]))
                raise
            await self._scrub()

    async def commit(self, user: UserKey, change: Change, order: Order | None = None) -> None:
        """Call it while `forgetting`. The order is the one that this carries out."""
        committer = self._committer
        self._learner.start_over(user)
        ledger, settings = await committer.ledger(user), await committer.settings(user)
        await asyncio.to_thread(ledger.change, settings, change.evidence, change.removed_evidence)
        episodes = change.episodes
        if episodes and not change.revived:  # Retention may have taken some since they were read.
            stored = {turn.id for turn in await committer.graph.episodes(user, [turn.id for turn in episodes])}
            episodes = [turn for turn in episodes if turn.id in stored]
        gone = tuple(change.removed_episodes)
        commit = await committer.draft(
            user,
            ledger,
            episodes=tuple(episodes),
            removed_episodes=gone,
            forgotten=() if change.revived else (*gone, *(turn.id for turn in episodes)),
            records=tuple(change.records),
            revived=tuple(change.revived),
            events=tuple(change.events),
        )
        lifted = {mute.id for mute in commit.head.mutes}.difference(mute.id for mute in change.mutes)
        orders = tuple(each for each in commit.head.orders if each != order)
        commit = replace(
            commit,
            head=replace(commit.head, orders=orders, mutes=change.mutes, notice=change.notice or commit.head.notice),
            # So that neither a redelivery nor an earlier export brings anything back, and no order is taken twice.
            tombstones=(*gone, *commit.removed_evidence, *lifted, *([order.id] if order else ())),
            removed_records=(*change.removed_records, *([] if orders else [(ORDERED.kind, ORDERED.key)])),
        )
        # Rows go first: a crash then leaves rows to rebuild, never rows of what is forgotten.
        await self._vectors.delete(user, {*commit.forgotten, *(edge.id for edge in commit.edges)})
        await committer.commit(commit, reloads=bool(change.revived) or len(commit.forgotten) > _MANY)
        self._indexer.owe(user, episodes)

    async def dead_letters(self, user: UserKey) -> list[Episode]:
        return [letter.episode for letter in await self._queue.dead_letters(user)]

    async def drop_dead_letters(self, user: UserKey, chosen: Callable[[Episode], bool]) -> None:
        if ids := [turn.id for turn in await self.dead_letters(user) if chosen(turn)]:
            await self._queue.drop_dead_letters(user, ids)

    async def _scrub(self) -> None:
        await asyncio.gather(self._committer.graph.scrub(), self._vectors.scrub(), self._queue.scrub())
        await self._committer.graph.write_records(SERVICE, delete=[(_OWED, self._mark)])
