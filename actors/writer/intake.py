"""The first step of learning: reports leave the queue and become episodes, each exactly once.

Many users' reports share a commit. Those of a user who sends much, or is busy, are stored aside, and others pass them.
"""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress

from msgspec.structs import replace

from actors.backoff import persistently
from actors.habits.watcher import Watcher
from actors.logs import cause_of, log
from actors.writer.committer import Committer
from actors.writer.ordering import without_replies
from actors.writer.schedule import Lane
from actors.writer.slices import is_light, slices_of, weight_of
from memory.changes import Commit
from memory.episodes import Episode
from memory.errors import UnavailableError
from memory.ports.queue import Delivery, InboundQueue
from memory.values import UserKey

_BATCH = 256
_MOST_ASIDE = 16_000_000
"""By weight. Beyond it, taking waits."""
_POLL_SECONDS = 2.0
"""The gateway says when there is something to take; this only covers a gateway that died before it could."""


class Intake:
    def __init__(self, committer: Committer, queue: InboundQueue, taken: Callable[[UserKey, Lane], None]) -> None:
        """`taken` hears of each user, and of the lane, once they have episodes to read."""
        self.woken = asyncio.Event()
        self.watcher = Watcher(committer.graph, committer.clock)
        self._committer = committer
        self._queue = queue
        self._taken = taken
        self._busy = asyncio.Lock()
        self._aside: dict[UserKey, asyncio.Task[Exception | None]] = {}
        """Each user's last task, which follows their earlier ones and ends with its failure, if any."""
        self._in_hand: dict[str, int] = {}
        """The weight of each delivery that those tasks have, by its receipt."""
        self._just_stored: set[str] = set()
        """A take that was under way may still give these."""
        self._failure: Exception | None = None

    async def run(self) -> None:
        while True:
            self.woken.clear()
            await persistently("intake", self._attend)
            with suppress(TimeoutError):
                await asyncio.wait_for(self.woken.wait(), _POLL_SECONDS)

    async def drain(self, users: Collection[UserKey] | None = None) -> None:
        """Returns once all that was acknowledged before the call is an episode: of these users, or of everyone."""
        tasks = await self._take_all()
        for task in [task for user, task in tasks.items() if users is None or user in users]:
            if failure := await asyncio.shield(task):
                raise failure

    async def watch(self, user: UserKey) -> None:
        async with self._committer.holding(user):
            self.watcher.look_again(user)

    async def _attend(self) -> None:
        failure, self._failure = self._failure, None
        if failure:
            raise failure
        await self._take_all()

    async def _take_all(self) -> dict[UserKey, asyncio.Task[Exception | None]]:
        """Returns the tasks that have what is not stored yet."""
        partition, partitions = self._committer.fence.partition, self._committer.deployment.settings.actors.writers
        tasks: dict[UserKey, asyncio.Task[Exception | None]] = {}
        while True:
            async with self._busy:
                while sum(self._in_hand.values()) > _MOST_ASIDE:
                    await asyncio.wait(self._aside.values(), return_when=asyncio.FIRST_COMPLETED)
                self._just_stored.clear()
                limit = _BATCH + 4 * len(self._in_hand)
                taken = await self._queue.take(partition, partitions, limit)
                light = self._set_heavy_aside(taken)
                tasks |= self._aside
                if light:
                    await self._store_or_bury(light)
            if len(taken) < limit:
                return tasks

    def _set_heavy_aside(self, taken: Sequence[Delivery]) -> list[Delivery]:
        """Returns the rest of what is new."""
        by_user: defaultdict[UserKey, list[Delivery]] = defaultdict(list)
        for delivery in taken:
            if delivery.receipt not in self._in_hand and delivery.receipt not in self._just_stored:
                by_user[delivery.user].append(delivery)
        light = []
        for user, theirs in by_user.items():
            if user in self._aside or self._committer.is_held(user) or not is_light([each.episode for each in theirs]):
                self._in_hand |= {each.receipt: weight_of(each.episode) for each in theirs}
                self._aside[user] = asyncio.create_task(self._store_aside(user, theirs, self._aside.get(user)))
            else:
                light += theirs
        return light

    async def _store_aside(
        self, user: UserKey, deliveries: Sequence[Delivery], earlier: asyncio.Task[Exception | None] | None
    ) -> Exception | None:
        """After a failure the rest stay in the queue, in their order."""
        try:
            if earlier and (failure := await earlier):
                return failure
            for part in slices_of([each.episode for each in deliveries]):
                await self._store_or_bury(deliveries[part])
                for delivery in deliveries[part]:
                    self._just_stored.add(delivery.receipt)
                    del self._in_hand[delivery.receipt]
        except Exception as error:
            self._failure = error
            self.woken.set()
            return error
        finally:
            for delivery in deliveries:
                self._in_hand.pop(delivery.receipt, None)
            if self._aside[user] is asyncio.current_task():
                del self._aside[user]
        return None

    async def _store_or_bury(self, deliveries: Sequence[Delivery]) -> None:
        try:
            await self._store(deliveries)
        except UnavailableError:
            raise
        except Exception as error:
            if len(deliveries) > 1:
                for delivery in deliveries:
                    await self._store_or_bury([delivery])
                return
            log.exception("could not store interaction %s", deliveries[0].episode.id)
            await self._queue.bury(deliveries[0], f"storing it failed with {cause_of(error)}")

    async def _store(self, deliveries: Sequence[Delivery]) -> None:
        reported: defaultdict[UserKey, list[Episode]] = defaultdict(list)
        for delivery in deliveries:
            reported[delivery.user].append(delivery.episode)
        async with self._committer.holding(*reported):
            drafted = [await self._draft(user, episodes) for user, episodes in reported.items()]
            if news := [draft for draft, _ in drafted if draft.episodes or draft.tombstones]:
                await self._committer.commit(*news)
        for user, imported in {(delivery.user, delivery.episode.imported) for delivery in deliveries}:
            self._taken(user, "imported" if imported else "live")
        await self._queue.acknowledge(deliveries)
        if any(discards_words for _, discards_words in drafted):
            await self._queue.scrub()

    async def _draft(self, user: UserKey, reported: Sequence[Episode]) -> tuple[Commit, bool]:
        """The commit, and whether any report holds words that the memory must not keep."""
        graph, ids = self._committer.graph, {episode.id for episode in reported}
        stored = {episode.id: episode for episode in await graph.episodes(user, ids)}
        buried = await graph.tombstones(user, ids)
        new, heard = [], []
        for episode in (episode for episode in reported if episode.id not in buried):
            first = stored.get(episode.id)
            if first is None:
                stored[episode.id] = episode
                new.append(episode)
            # A model and its host may both report a turn, and only the host's report can be consent.
            if first is None or (first.via_model and not episode.via_model):
                heard.append(episode)
        draft, arrived = await self._committer.draft(user), {episode.id for episode in new}
        head = draft.head
        is_paused = self._committer.deployment.settings_of(head).extraction.paused
        new, unanswered = without_replies([] if is_paused else new, head.unanswered)
        discarded = tuple(sorted(arrived.difference(episode.id for episode in new)))
        # Before the commit: after it, a redelivery would no longer count as new.
        await self.watcher.see(user, new, heard)
        zone = next((episode.user_timezone for episode in reversed(new) if episode.user_timezone), head.zone)
        commit = replace(
            draft,
            head=replace(head, last_seq=head.last_seq + len(new), zone=zone, unanswered=unanswered),
            tombstones=discarded,
            episodes=tuple(replace(episode, seq=seq) for seq, episode in enumerate(new, head.last_seq + 1)),
        )
        return commit, bool(buried or discarded) or any(stored[episode.id].text != episode.text for episode in reported)
