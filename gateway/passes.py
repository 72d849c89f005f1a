"""Secrets that stand in for a key for a while: the console's tickets and keys."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import Generic, TypeVar

import msgspec
from cachetools import LRUCache

from memory.ports.coordination import Coordination

T = TypeVar("T")

MOST_PER_KEY = 50
_CACHED = 10_000


class Pass(msgspec.Struct, Generic[T], frozen=True):
    rights: T
    issuer: str
    """The hash of the lasting key that it stands in for."""
    expires_at: datetime


class Passes(Generic[T]):
    """By the hash of their secret. Like every lease they go by real time, not by the service's clock."""

    def __init__(self, store: Coordination, kind: type[Pass[T]], name: str, lifetime: timedelta) -> None:
        self._store = store
        self._decode = msgspec.json.Decoder(kind).decode
        self._prefix = f"{name} "
        self._lifetime = lifetime
        self._cached: LRUCache[str, Pass[T]] = LRUCache(_CACHED)
        self._changes = 0

    async def add(self, its_hash: str, rights: T, issuer: str) -> tuple[Pass[T], list[str]]:
        """Also returns those that it ended: a key that has too many loses its oldest, and so crowds out no other's."""
        added, group = Pass(rights, issuer, datetime.now(UTC) + self._lifetime), self._prefix + issuer
        body = msgspec.json.encode(added).decode()
        await self._store.put(self._prefix + its_hash, body, self._lifetime.total_seconds(), group)
        ended = [key.removeprefix(self._prefix) for key in (await self._store.keys(group))[:-MOST_PER_KEY]]
        for each in ended:
            await self.take(each)
        return added, ended

    async def get(self, its_hash: str) -> Pass[T] | None:
        """Only the first use asks the store."""
        if (found := self._cached.get(its_hash)) is None:
            changes, found = self._changes, self._read(await self._store.get(self._prefix + its_hash))
            if found and changes == self._changes:
                self._cached[its_hash] = found
        return _if_running(found)

    async def take(self, its_hash: str) -> Pass[T] | None:
        found = self._read(await self._store.take(self._prefix + its_hash))
        self.doubt([its_hash])
        return _if_running(found)

    def doubt(self, hashes: Iterable[str]) -> None:
        """Another gateway may have ended these."""
        self._changes += 1
        for its_hash in hashes:
            self._cached.pop(its_hash, None)

    async def recheck(self) -> None:
        for its_hash in list(self._cached):
            if await self._store.get(self._prefix + its_hash) is None:
                self.doubt([its_hash])

    def _read(self, body: str | None) -> Pass[T] | None:
        return None if body is None else self._decode(body)


def _if_running(found: Pass[T] | None) -> Pass[T] | None:
    return found if found and found.expires_at > datetime.now(UTC) else None
