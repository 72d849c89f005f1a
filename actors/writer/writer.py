"""The graph writer's calls. A crash loses nothing: the queue redelivers, and episodes say how far reading has come."""

import asyncio
import time
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any, get_args

from actors.actor import Actor
from actors.backoff import persistently
from actors.messages.writer import ReadingState
from actors.partition import Partition
from actors.writer import editing, previews
from actors.writer.committer import Committer
from actors.writer.documents import add_document
from actors.writer.erasing import Eraser
from actors.writer.followers import Followers
from actors.writer.forgetting import Forgetter
from actors.writer.indexing import Indexer
from actors.writer.intake import Intake
from actors.writer.learning import Learner
from actors.writer.redoing import Sweep, Sweeper, mark
from actors.writer.restoring import restore
from actors.writer.schedule import Lane
from adapters.stores import graph_store, inbound_queue
from experience_memory.wire import graph as wire
from experience_memory.wire.console import ExceptionChange
from experience_memory.wire.documents import DocumentRequest
from experience_memory.wire.forgetting import Preview
from experience_memory.wire.interactions import InteractionStatus, RereadRequest
from memory.documents import session_of
from memory.episodes import State
from memory.errors import NotFoundError, UnavailableError
from memory.facts.graph import Evidence
from memory.forgetting.state import Order
from memory.ports.graph import NO_LIMIT
from memory.ports.records import SERVICE, SWEEP
from memory.restoring import Restoration
from memory.values import UserKey

_JOBS_PER_EXTRACTOR = {"local": 4, "model": 8}
_RETENTION_EVERY = timedelta(hours=6)
_UNREAD: tuple[State, ...] = ("queued", "leaning", "stale")
_QUEUED = InteractionStatus(status="queued")


class Writer(Actor):
    async def start(self) -> None:
        settings, data_dir = self.deployment.settings, self.deployment.data_dir
        graph, vectors = graph_store(settings.storage, data_dir), self.peers.vectors()
        self._queue = inbound_queue(settings.storage, data_dir)
        for store in (graph, self._queue, vectors):
            await store.open()
        fence = await graph.fence(self.number)
        waiting = {state: await graph.waiting(state) for state in _UNREAD}

        self._partition = Partition.of(self, "writer")
        self._retained_at: datetime | None = None
        self._committer = Committer(self, graph, fence)
        self._followers = Followers(self)
        self._committer.after_commit.append(lambda commit: self._followers.tell(commit.user))
        self._indexer = Indexer(self._committer, vectors)
        self._learner = Learner(self._committer, self._indexer, lambda user: self._forgetter.begin(user))
        self._intake = Intake(self._committer, self._queue, self._learner.schedule.add)
        self._eraser = Eraser(self._committer, self._queue, vectors, self._intake, self._indexer, self._learner)
        self._forgetter: Forgetter = Forgetter(self, self._committer, vectors, self._intake, self._eraser, self._resume)
        self._sweeper = Sweeper(self._committer, self.peers)
        if self.number == 0:
            await self._sweeper.notice_upgrade()
            self.keep_running(self._sweeper.run())
        self._learner.leaning = {user for user, _, _ in waiting["leaning"] if self._partition.holds(user)}
        for state, users in waiting.items():
            for user, live, imported in users:
                lanes: dict[Lane, int] = {"again": 1} if state == "stale" else {"live": live, "imported": imported}
                for lane in (lane for lane, count in lanes.items() if count and self._partition.holds(user)):
                    self._learner.schedule.add(user, lane)
        jobs = _JOBS_PER_EXTRACTOR["local" if settings.llm.small.provider == "none" else "model"]
        for number in range(settings.actors.extractors):
            for job in range(jobs):
                # Imports never take every job, so a live turn does not wait for one to end.
                self.keep_running(self._learner.work(self.peers.extractor(number), live_only=job % 2 == 1))
        await self._forgetter.take_up_orders()
        self.keep_running(self._intake.run())
        self.keep_running(self._keep_house())

    async def wake(self) -> None:
        self._intake.woken.set()

    async def drain(self) -> None:
        """Returns once every report that was acknowledged before the call has been taken in."""
        await self._intake.drain()

    async def watch(self, user: UserKey) -> None:
        """The user has turned habit capture on, or has a draft or a list to answer."""
        await self._intake.watch(user)

    async def caught_up(self) -> bool:
        await self._intake.drain()
        retention_is_due = self._retained_at is None or self.clock.now() - self._retained_at >= _RETENTION_EVERY
        graph = self._committer.graph
        await self._forgetter.take_up_due()
        if self._forgetter.working or await graph.records(SERVICE, SWEEP):
            return False
        waiting = [
            user for state in _UNREAD for user, _, _ in await graph.waiting(state) if self._partition.holds(user)
        ]
        return not (waiting or retention_is_due or self._learner.unannounced or self._followers.untold)

    async def conclude(
        self, user: UserKey, generation: int, evidence: Sequence[Evidence], withdrawn: Collection[str] = ()
    ) -> None:
        """Commits what a worker concluded. Evidence whose episode or premises have gone meanwhile is left out."""
        await editing.conclude(self._committer, user, generation, evidence, withdrawn)
        await self._settled(user)

    async def status(self, user: UserKey, episode_id: str, wait: float) -> InteractionStatus:
        deadline = time.monotonic() + wait
        while True:
            progress = self._learner.progress(user)
            status = await self._status(user, episode_id)
            if status != _QUEUED and (forgetting := self._forgetter.working.get(user)):
                await asyncio.wait([forgetting], timeout=max(deadline - time.monotonic(), 0))
                status = status if forgetting.done() else _QUEUED
            left = deadline - time.monotonic()
            if status != _QUEUED or left <= 0:
                return status
            with suppress(TimeoutError):
                await asyncio.wait_for(progress.wait(), min(left, 1))

    async def reading_state(self) -> ReadingState:
        reader = self._learner.reader
        spent = await reader.spending.today()
        budgets = [await reader.spending.exhausted(tenant) for tenant in spent]
        fallback = reader.refusal.reason or next(filter(None, budgets), None)
        return ReadingState(fallback, reader.outage.reason, spent.total())

    async def reindex(self, user: UserKey, ids: Collection[str]) -> None:
        async with self._committer.holding(user):
            episodes = await self._committer.graph.episodes(user, ids)
            edges = (await self._committer.ledger(user)).edges if len(episodes) < len(ids) else {}
            self._indexer.owe(user, [*(edges[key] for key in ids if key in edges), *episodes])
        self._learner.schedule.add(user, "live")

    async def reread(self, user: UserKey, request: RereadRequest) -> None:
        await self._intake.drain()
        await mark(self._committer, self._learner, user, request)

    async def reread_everyone(self, tenant: str | None, request: RereadRequest) -> None:
        """For the first writer. It returns at once, and marks one user after another."""
        await self._sweeper.begin(Sweep(tenant=tenant, **request.model_dump()))

    async def correct(self, user: UserKey, request: wire.Correction) -> wire.Edge:
        edge = await editing.correct(self._committer, user, request)
        await self._settled(user, [edge.id])
        return edge

    async def merge(self, user: UserKey, request: wire.MergeRequest) -> wire.Entity:
        entity = await editing.merge(self._committer, user, request)
        await self._settled(user)
        return entity

    async def split(self, user: UserKey, request: wire.SplitRequest) -> wire.Entity:
        entity = await editing.split(self._committer, user, request)
        await self._settled(user)
        return entity

    async def configure(self, user: UserKey, patch: dict[str, Any], *, by_model: bool) -> dict[str, Any]:
        """Turns that were reported before the change are taken in under the old settings."""
        await self._intake.drain()
        settings = await editing.configure(self._committer, user, patch, by_model=by_model)
        if "privacy" in patch:
            await self._eraser.apply_retention(user)
        await self._settled(user)
        return settings

    async def change_exceptions(self, user: UserKey, change: ExceptionChange) -> None:
        await self._intake.drain()
        await editing.change_exceptions(self._committer, user, change)
        await self._settled(user)

    async def apply_retention(self, user: UserKey) -> None:
        """The background worker calls it when the user is due."""
        await self._eraser.apply_retention(user)

    async def restore(self, user: UserKey, parts: Restoration) -> None:
        await self.finish_forgetting(user)
        await restore(self._committer, user, parts)
        await self.reindex(user, [episode.id for episode in parts.episodes])
        self._learner.schedule.add(user, "imported")
        await self._settled(user)

    async def add_document(self, user: UserKey, request: DocumentRequest) -> str:
        document_id = await add_document(self._committer, self._eraser, self._indexer, user, request)
        self._learner.schedule.add(user, "imported")
        await self._committer.announcer.level(user)
        return document_id

    async def forget(self, user: UserKey, order: Order) -> None:
        await self._forgetter.forget(user, order)
        await self._settled(user)

    async def preview(self, user: UserKey, order: Order) -> Preview:
        return await self._forgetter.preview(user, order)

    async def decide(self, user: UserKey, request_id: str, *, undo: bool) -> None:
        await self._forgetter.decide(user, request_id, undo=undo)
        await self._settled(user)

    async def finish_forgetting(self, user: UserKey) -> None:
        """Returns once the user's reports are taken in, and their orders carried out."""
        await self._intake.drain()
        if (await self._committer.graph.head(user)).orders:
            await self._forgetter.finish(user)

    async def preview_erasure(self, user: UserKey) -> Preview:
        await self.finish_forgetting(user)
        return await previews.of_erasure(self._committer, user, await self._eraser.dead_letters(user))

    async def preview_settings(self, user: UserKey, patch: dict[str, Any], *, by_model: bool) -> Preview:
        await self.finish_forgetting(user)
        return await previews.of_settings(self._committer, user, patch, by_model=by_model)

    async def erase(self, users: Sequence[UserKey], *, stay_paused: bool = True) -> None:
        await self._eraser.users(users, stay_paused=stay_paused)
        for user in users:
            self._followers.tell(user)
            await self._committer.announcer.level(user)

    async def erase_tenant(self, tenant: str) -> None:
        await self._intake.drain()
        buried = (letter.user for letter in await self._queue.dead_letters() if letter.user.tenant == tenant)
        owners = [owner for owner in await self._committer.graph.owners() if owner.tenant == tenant]
        known = {*await self._committer.graph.users(tenant), *buried, *owners}
        await self.erase([user for user in known if self._partition.holds(user)], stay_paused=False)

    async def replay(self, user: UserKey, ids: Collection[str] | None) -> int:
        letters = await self._queue.dead_letters(user)
        buried = [letter.episode for letter in letters if ids is None or letter.episode.id in ids]
        if buried:
            await self._queue.append(user, buried)
            await self._queue.drop_dead_letters(user, [episode.id for episode in buried])
            await self.wake()
        failed = await editing.requeue_failed(self._committer, user, ids)
        self._learner.schedule.add(user, "live")
        self._learner.schedule.add(user, "imported")
        return len(buried) + failed

    def _resume(self, user: UserKey) -> None:
        for lane in get_args(Lane):
            self._learner.schedule.add(user, lane)

    async def _settled(self, user: UserKey, edge_ids: Collection[str] = ()) -> None:
        self._learner.schedule.add(user, "live")
        with suppress(UnavailableError):  # Until the job gets to them, they are found by keyword.
            await self._indexer.settle(user, self.peers.extractor(0), edge_ids)
        await self._committer.announcer.level(user)

    async def _status(self, user: UserKey, episode_id: str) -> InteractionStatus:
        graph = self._committer.graph
        try:
            found = await graph.episodes(user, [episode_id])
            found = found or await graph.turns_before(user, session_of(episode_id), NO_LIMIT, 1)
            if not found:
                await self._intake.drain()
                found = await graph.episodes(user, [episode_id])
            if not found:
                return await self._status_of_no_episode(user, episode_id)
            episode = found[0]
            if episode.state in _UNREAD or episode.id in self._learner.unannounced.get(user, ()):
                return _QUEUED
            # Turns are read as they were said, but waiting for the last to arrive must be waiting for them all.
            first = await graph.episodes_in_state(user, "queued", imported=episode.imported, limit=1)
            if user in self._learner.leaning or (first and first[0].seq < episode.seq):
                return _QUEUED
            await self._committer.announcer.level(user)
        except UnavailableError:
            return _QUEUED
        return InteractionStatus(status="failed" if episode.state == "failed" else "done", error=episode.error)

    async def _status_of_no_episode(self, user: UserKey, episode_id: str) -> InteractionStatus:
        if await self._committer.graph.tombstones(user, [episode_id]):
            return InteractionStatus(status="done")
        for letter in await self._queue.dead_letters(user):
            if letter.episode.id == episode_id:
                return InteractionStatus(status="failed", error=letter.reason)
        raise NotFoundError("this user has no interaction with that id")

    async def _keep_house(self) -> None:
        while True:
            now = self.clock.now()
            await persistently("scrubbing", self._eraser.finish_interrupted)
            await persistently("forgetting", self._forgetter.take_up_due)
            if self._retained_at is None or now - self._retained_at >= _RETENTION_EVERY:
                await persistently("retention", self._drop_old_events)
                self._retained_at = now
            await self.pause(60, now)

    async def _drop_old_events(self) -> None:
        graph = self._committer.graph
        days = self.deployment.settings.observability.audit_log.retention_days
        if self.number == 0:
            await graph.drop_events(self.clock.now() - timedelta(days=days))
