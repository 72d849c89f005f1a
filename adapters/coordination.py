"""Chooses where a deployment coordinates: in Neo4j if it may have several gateways, and otherwise in its only one."""

import time
from typing import NamedTuple

from adapters.stores import neo4j_access
from config.sections.storage import Storage
from memory.ports.coordination import Coordination, Lease


def coordination(storage: Storage, *, shared: bool) -> Coordination:
    if not shared or storage.graph_provider != "neo4j":
        return LocalCoordination()
    from adapters.neo4j.coordination import Neo4jCoordination

    return Neo4jCoordination(*neo4j_access(storage))


class _Entry(NamedTuple):
    until: float
    group: str
    body: str


class LocalCoordination:
    """It ends with its process."""

    def __init__(self) -> None:
        self._lease, self._until = Lease("", 0), 0.0
        self._entries: dict[str, _Entry] = {}

    async def open(self) -> None:
        pass

    async def close(self) -> None:
        pass

    async def claim(self, holder: str, seconds: float) -> Lease:
        if self._lease.holder != holder and await self.lease() is None:
            self._lease = Lease(holder, self._lease.epoch + 1)
        if self._lease.holder == holder:
            self._until = time.time() + seconds
        return self._lease

    async def lease(self) -> Lease | None:
        return self._lease if self._until > time.time() else None

    async def release(self, holder: str) -> None:
        if self._lease.holder == holder:
            self._until = 0

    async def put(self, key: str, body: str, seconds: float, group: str = "") -> None:
        self._entries = self._running() | {key: _Entry(time.time() + seconds, group, body)}

    async def get(self, key: str) -> str | None:
        entry = self._entries.get(key)
        return entry.body if entry and entry.until > time.time() else None

    async def take(self, key: str) -> str | None:
        body = await self.get(key)
        self._entries.pop(key, None)
        return body

    async def keys(self, group: str) -> list[str]:
        found = {key: entry.until for key, entry in self._running().items() if entry.group == group}
        return sorted(found, key=found.__getitem__)

    async def break_locks(self, idle_seconds: float) -> int:
        """SQLite's locks end with the process that holds them."""
        return 0

    def _running(self) -> dict[str, _Entry]:
        now = time.time()
        return {key: entry for key, entry in self._entries.items() if entry.until > now}
