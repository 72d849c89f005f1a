"""What the operations work with: the gateway's stores, its place in the deployment and its limits."""

import asyncio
from collections.abc import AsyncIterator, Coroutine, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any

from actors.backoff import persistently
from actors.deployment import Deployment
from actors.peers import Peers
from adapters.backup.unfinished import ADVICE, is_unfinished
from adapters.coordination import coordination
from adapters.reader.published import require_published
from adapters.stores import graph_store, inbound_queue
from config.schema import Settings
from experience_memory.wire.interactions import Interaction
from gateway.keys import Keyring
from gateway.launch import Launch
from gateway.limits import Backlog, RateLimits
from gateway.membership import Membership
from gateway.secrets import SecretFilter
from memory.episodes import Episode
from memory.errors import ServiceError, SetupError, UnavailableError
from memory.values import UserKey, partition_of
from supervisors.stores import StoreChecks

_RESTART_PATIENCE = 10
_FIRST_OPENING_SECONDS = 20
_WAKE_PAUSE = 0.01
"""Reports that arrive this close together wake a writer once."""


class Service:
    def __init__(self, deployment: Deployment, launch: Launch, restarts: int) -> None:
        self.deployment = deployment
        self.launch = launch
        self.restarts = restarts
        self.is_open = False
        self.has_served = False
        self.clock = deployment.clock()
        self.peers = Peers(deployment, _RESTART_PATIENCE)
        self.coordination = coordination(deployment.settings.storage, shared=deployment.is_shared)
        self.membership = Membership(deployment, launch, restarts, self.coordination, self.peers)
        self.roster = self.membership.roster
        self.graph = graph_store(deployment.settings.storage, deployment.data_dir)
        self.queue = inbound_queue(deployment.settings.storage, deployment.data_dir)
        self.vectors = self.peers.vectors()
        self.checks = StoreChecks(deployment, {"graph": self.graph, "queue": self.queue, "vectors": self.vectors})
        self.keyring = Keyring(
            self.graph,
            launch.operator_hash,
            self.coordination,
            partial(self.roster.tell, "keys") if deployment.is_shared else None,
        )
        self.backlog = Backlog(self.queue, self.graph)
        self.rates = RateLimits()
        self.secrets = SecretFilter(require_published(deployment.settings.extraction.reader_folder))
        self.roster.listeners["keys"] = self.keyring.learn
        self.roster.listeners["requests"] = lambda counts: self.rates.debit(counts, self.settings)
        self.roster.listeners["conversation"] = lambda user, sealed: self.secrets.learn(
            user, deployment.vault().open(user, sealed)
        )
        self._to_wake = [asyncio.Event() for _ in range(deployment.settings.actors.writers)]
        self._tasks: list[asyncio.Task[None]] = []

    @property
    def settings(self) -> Settings:
        return self.deployment.settings

    async def start(self) -> None:
        """A first start gives up on a store that stays away; a restarted gateway waits for it."""
        try:
            await asyncio.wait_for(
                persistently("opening", self._open), None if self.restarts else _FIRST_OPENING_SECONDS
            )
        except TimeoutError:
            try:
                await self._open()
            except UnavailableError as error:
                raise SetupError(str(error)) from error
        self.is_open = True
        self.keep_running(self.backlog.run())
        if self.deployment.is_shared:
            self.keep_running(self.keyring.follow())
            self.keep_running(self.rates.share(partial(self.roster.post, "requests")))
        for partition in range(len(self._to_wake)):
            self.keep_running(self._wake(partition))
        # Only a first start fails for a child that cannot start; later, the fallback matrix says what happens.
        if not self.restarts:
            await self.membership.serving()
        await persistently("opening", self.vectors.open)
        self.keep_running(self.checks.run())
        self.has_served = True

    async def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        await self.membership.leave()

    def keep_running(self, work: Coroutine[Any, Any, None]) -> None:
        self._tasks.append(asyncio.create_task(work))

    def away(self) -> set[str]:
        """The roles and stores that do not work at the moment."""
        return self.membership.away() | (self.checks.down() if self.has_served else set())

    @asynccontextmanager
    async def redacting(self, user: UserKey, turns: Sequence[Interaction]) -> AsyncIterator[None]:
        """If the turns speak of secrets, the other gateways hear of it, since the next turn may go to one of them."""
        before = {turn.session_id: self.secrets.known(user, turn.session_id) for turn in turns} if self.roster else {}
        yield
        for session_id, known in before.items():
            if (now := self.secrets.known(user, session_id)) != known:
                await self.roster.tell("conversation", user, self.deployment.vault().seal(user, now))

    async def enqueue(self, user: UserKey, episodes: Sequence[Episode]) -> None:
        with self.backlog.admitting(user.tenant, len(episodes), self.settings, imported=episodes[0].imported):
            await self.queue.append(user, episodes)
        self._to_wake[partition_of(user, len(self._to_wake))].set()

    async def _open(self) -> None:
        await self.graph.open()
        if await is_unfinished(self.graph):
            raise SetupError(ADVICE)
        await self.queue.open()
        await self.coordination.open()
        await self.keyring.load()

    async def _wake(self, partition: int) -> None:
        while True:
            await self._to_wake[partition].wait()
            self._to_wake[partition].clear()
            with suppress(ServiceError):
                await self.peers.writers()[partition].wake()
            await asyncio.sleep(_WAKE_PAUSE)
