"""Calling other actors by address, through proxies that are typed as the messages which those accept."""

import asyncio
import pickle
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, cast

import ray
from ray.exceptions import RayError

from actors.deployment import Deployment
from actors.roles import ROLES, Address
from adapters.stores import needs_one_owner, vector_store
from memory.errors import ActorDiedError, UnavailableError
from memory.ports.vectors import VectorStore
from memory.values import UserKey, partition_of

if TYPE_CHECKING:
    # Only for types, so that a process does not load what the other roles' messages carry.
    from actors.messages.actor import ActorMessages
    from actors.messages.background import WorkerMessages
    from actors.messages.extractor import ExtractorMessages
    from actors.messages.habits import KeeperMessages
    from actors.messages.proactive import EngineMessages
    from actors.messages.shard import ShardMessages
    from actors.messages.writer import WriterMessages

_LOOKUP_PAUSE = 0.05


class Peers:
    def __init__(self, deployment: Deployment, patience: float = 0) -> None:
        """A call to an actor that is between two lives waits up to `patience` seconds for the next."""
        self._deployment = deployment
        self._counts = deployment.settings.actors
        self._patience = patience
        self._handles: dict[Address, Any] = {}
        self._failed: dict[Address, Any] = {}
        """Ray goes on listing the actors of a node that is gone until it has noticed."""

    def shard_number(self, user: UserKey) -> int:
        return partition_of(user, self._counts.shards)

    def session(self, user: UserKey) -> "ShardMessages":
        return self.shard(self.shard_number(user))

    def shard(self, number: int) -> "ShardMessages":
        return cast("ShardMessages", _Proxy(self, Address("session", number)))

    def writer(self, user: UserKey) -> "WriterMessages":
        return self.writers()[partition_of(user, self._counts.writers)]

    def writers(self) -> list["WriterMessages"]:
        addresses = (Address("writer", number) for number in range(self._counts.writers))
        return [cast("WriterMessages", _Proxy(self, address)) for address in addresses]

    def extractor(self, number: int) -> "ExtractorMessages":
        return cast("ExtractorMessages", _Proxy(self, Address("extractor", number)))

    def address_for(self, role: str, user: UserKey) -> Address:
        return Address(role, partition_of(user, ROLES[role].count(self._deployment.settings)))

    def at(self, address: Address) -> "ActorMessages":
        return cast("ActorMessages", _Proxy(self, address))

    def proactive(self, user: UserKey) -> "EngineMessages":
        return cast("EngineMessages", self.at(self.address_for("proactive", user)))

    def habits(self, user: UserKey) -> "KeeperMessages":
        return cast("KeeperMessages", self.at(self.address_for("habits", user)))

    def background(self, user: UserKey) -> "WorkerMessages":
        return cast("WorkerMessages", self.at(self.address_for("background", user)))

    def vectors(self) -> VectorStore:
        """This process's way to the vector store, which is through an actor where only one process may open it."""
        deployment = self._deployment
        if needs_one_owner(deployment.settings.storage):
            return cast("VectorStore", _Proxy(self, Address("vectors", 0)))
        return vector_store(deployment.settings.storage, deployment.data_dir, deployment.index_name)

    def forget(self, address: Address) -> None:
        self._handles.pop(address, None)

    async def call(self, address: Address, method: str, *arguments: Any, **options: Any) -> Any:
        handle = self._handles.get(address) or await self._look_up(address)
        had_failed = handle == self._failed.get(address)
        try:
            reply = await handle.call.remote(pickle.dumps((method, arguments, options), pickle.HIGHEST_PROTOCOL))
        except RayError:
            if self._handles.get(address) is handle:
                del self._handles[address]
            self._failed[address] = handle
            # One death is told once, or the work in hand would be taken for what keeps killing the actor.
            failure = UnavailableError if had_failed else ActorDiedError
            raise failure(f"{address.name} stopped and is being restarted") from None
        if had_failed:
            self._failed.pop(address, None)
        if isinstance(result := pickle.loads(reply), Exception):
            raise result
        return result

    async def _look_up(self, address: Address) -> Any:
        deadline = time.monotonic() + self._patience
        while True:
            handle = None
            with suppress(ValueError, RayError):
                handle = await asyncio.to_thread(ray.get_actor, address.name)
            is_late = time.monotonic() >= deadline
            if handle is not None and (is_late or handle != self._failed.get(address)):
                self._handles[address] = handle
                return handle
            if is_late:
                raise UnavailableError(f"{address.name} is being restarted")
            await asyncio.sleep(_LOOKUP_PAUSE)


class _Proxy:
    def __init__(self, peers: Peers, address: Address) -> None:
        self._peers = peers
        self._address = address

    def __getattr__(self, method: str) -> Callable[..., Awaitable[Any]]:
        return partial(self._peers.call, self._address, method)
