"""The lease and the expiring entries in Neo4j, beside the graph and on connections of their own."""

import re
import time
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar, cast

from neo4j import AsyncTransaction

from adapters.neo4j.schema import SETUP_SECONDS
from adapters.neo4j.server import Server, Transaction
from config.sections.storage import Neo4j
from memory.errors import ServiceError, SetupError, UnavailableError
from memory.ports.coordination import Lease

T = TypeVar("T")

_SCHEMA = {
    "em_lease": "CREATE CONSTRAINT em_lease IF NOT EXISTS FOR (n:Lease) REQUIRE n.name IS UNIQUE",
    "em_entry": "CREATE CONSTRAINT em_entry IF NOT EXISTS FOR (n:Entry) REQUIRE n.key IS UNIQUE",
    "em_entries_by_group": "CREATE INDEX em_entries_by_group IF NOT EXISTS FOR (n:Entry) ON (n.group)",
    "em_entries_by_end": "CREATE INDEX em_entries_by_end IF NOT EXISTS FOR (n:Entry) ON (n.until)",
}
_NOW = "datetime.realtime().epochMillis / 1000.0"
_THE_LEASE = "(n:Lease {name: 'supervisor'})"
_LOCKED = "SET n.lock = true REMOVE n.lock"
_CLAIM = f"""
MERGE {_THE_LEASE} ON CREATE SET n.holder = '', n.epoch = 0, n.until = 0 {_LOCKED}
WITH n, {_NOW} AS now
FOREACH (_ IN CASE WHEN n.holder <> $holder AND n.until <= now THEN [1] ELSE [] END |
  SET n.holder = $holder, n.epoch = n.epoch + 1)
WITH n, now FOREACH (_ IN CASE WHEN n.holder = $holder THEN [1] ELSE [] END | SET n.until = now + $seconds)
RETURN n.holder, n.epoch"""
_LEASE = f"MATCH {_THE_LEASE} WHERE n.until > {_NOW} RETURN n.holder, n.epoch"
_RELEASE = f"MATCH {_THE_LEASE} {_LOCKED} WITH n WHERE n.holder = $holder SET n.until = 0"
_PUT = f"MERGE (n:Entry {{key: $key}}) SET n.body = $body, n.group = $group, n.until = {_NOW} + $seconds"
_DROP_EXPIRED = f"WITH {_NOW} AS now MATCH (n:Entry) WHERE n.until <= now WITH n LIMIT 100 DELETE n"
_GET = f"MATCH (n:Entry {{key: $key}}) WHERE n.until > {_NOW} RETURN n.body"
# It is only made to expire: a node that two transactions delete may seem to be there for both.
_TAKE = f"MATCH (n:Entry {{key: $key}}) {_LOCKED} WITH n WHERE n.until > {_NOW} SET n.until = 0 RETURN n.body"
_KEYS = f"MATCH (n:Entry {{group: $group}}) WHERE n.until > {_NOW} RETURN n.key ORDER BY n.until"
_TRANSACTIONS = "SHOW TRANSACTIONS YIELD transactionId, status, currentQuery, pageHits"
_BLOCKED = re.compile(r"Blocked by: \[(.*)\]")


class _Autocommit(Server):
    """Each query is its own transaction, which the server ends by itself: one who is cut off keeps no lock."""

    async def _attempt(self, work: Callable[[Transaction], Awaitable[T]], seconds: float) -> T:
        if self._driver is None:
            raise UnavailableError(f"{self.name} is not open")
        session = self._driver.session(database=self._settings.database)
        try:
            result = await work(Transaction(cast("AsyncTransaction", session), seconds))
            await session.close()
        except BaseException:
            session.cancel()
            raise
        return result


class Neo4jCoordination:
    def __init__(self, settings: Neo4j, password: str | None) -> None:
        self._server = _Autocommit(settings, password)
        self._is_open = False
        self._silent: dict[tuple[str, int], float] = {}
        """Since when each transaction has been between two queries, having read this many pages."""

    async def open(self) -> None:
        if self._is_open:
            return
        self._server.connect()
        present = {name for (name,) in await self._rows("SHOW INDEXES YIELD name")}
        for name in _SCHEMA.keys() - present:
            await self._declare(_SCHEMA[name])
        self._is_open = True

    async def close(self) -> None:
        self._is_open = False
        await self._server.close()

    async def claim(self, holder: str, seconds: float) -> Lease:
        return Lease(*(await self._rows(_CLAIM, holder=holder, seconds=seconds))[0])

    async def lease(self) -> Lease | None:
        return next((Lease(*row) for row in await self._rows(_LEASE)), None)

    async def release(self, holder: str) -> None:
        await self._rows(_RELEASE, holder=holder)

    async def put(self, key: str, body: str, seconds: float, group: str = "") -> None:
        await self._rows(_DROP_EXPIRED)
        await self._rows(_PUT, key=key, body=body, seconds=seconds, group=group)

    async def get(self, key: str) -> str | None:
        return next((body for (body,) in await self._rows(_GET, key=key)), None)

    async def take(self, key: str) -> str | None:
        return next((body for (body,) in await self._rows(_TAKE, key=key)), None)

    async def keys(self, group: str) -> list[str]:
        return [key for (key,) in await self._rows(_KEYS, group=group)]

    async def break_locks(self, idle_seconds: float) -> int:
        """Neo4j does not say when a transaction last spoke, so silence counts from the call that first saw it."""
        rows, now = await self._rows(_TRANSACTIONS), time.monotonic()
        idle = [(its_id, pages) for its_id, _, query, pages in rows if not query]
        self._silent = {each: self._silent.get(each, now) for each in idle}
        waits = (_BLOCKED.match(status) for _, status, query, _ in rows if ".lock = true" in (query or ""))
        blockers = {its_id for wait in waits if wait for its_id in wait[1].split(", ")}
        silent = {its_id for (its_id, _), since in self._silent.items() if now - since >= idle_seconds}
        if ids := sorted(blockers & silent):
            await self._rows("TERMINATE TRANSACTIONS $ids", ids=ids)
        return len(ids)

    async def _declare(self, statement: str) -> None:
        try:
            await self._server.transact(lambda tx: tx.rows(statement), SETUP_SECONDS)
        except SetupError:
            raise
        except ServiceError as error:  # Gateways that start together collide here.
            raise UnavailableError(str(error)) from None

    async def _rows(self, query: str, **parameters: object) -> list[list[Any]]:
        return await self._server.transact(lambda tx: tx.rows(query, **parameters))
