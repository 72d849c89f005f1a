"""Keys and who holds them. Only hashes are stored; the operator's key is never stored with the others."""

import asyncio
import hashlib
import secrets
import time
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from adapters.coordination import LocalCoordination
from experience_memory.wire.service import Key, KeyRequest, NewKey
from gateway.passes import Pass, Passes
from memory.errors import ForbiddenError, NotFoundError, UnauthorizedError, UnavailableError
from memory.ports.coordination import Coordination
from memory.ports.records import SERVICE, RecordStore
from memory.records import Record

DEFAULT_TENANT = "default"
KIND = "key"

_ID_LENGTH = 16
_FRESH_SECONDS = 30
_FOLLOW_SECONDS = 1
_REVOCATION = ("revocation", "last")
"""A record that changes whenever a key is revoked or a console is signed out."""
_TICKET_LIFETIME = timedelta(minutes=2)
_CONSOLE_LIFETIME = timedelta(hours=12)
_TICKET_PREFIX = "emt_"
_CONSOLE_PREFIX = "emc_"

Holder = Literal["operator", "tenant", "user", "agent"]
Changes = Mapping[str, Key | None]
"""By hash: a new key, or None for a key or a console that has ended."""


class Principal(NamedTuple):
    holder: Holder
    tenant: str
    user: str | None = None


def new_secret(prefix: str = "em_") -> str:
    return f"{prefix}{secrets.token_urlsafe(32)}"


def hashed(secret: str) -> str:
    """A plain hash is enough: a key has 256 random bits, so there is nothing to guess."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def id_of(secret: str) -> str:
    return hashed(secret)[:_ID_LENGTH]


def is_console_key(authorization: str | None) -> bool:
    return _secret_in(authorization).startswith(_CONSOLE_PREFIX)


def _secret_in(authorization: str | None) -> str:
    scheme, _, secret = (authorization or "").partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else ""


def _revocation() -> Record:
    return Record(kind=_REVOCATION[0], key=_REVOCATION[1], body=b"%d" % secrets.randbits(53))


class Keyring:
    """Holds every key in memory, so that reports are still accepted while the graph store is away."""

    def __init__(
        self,
        records: RecordStore,
        operator_hash: str = "",
        passes: Coordination | None = None,
        tell: Callable[[Changes], Awaitable[None]] | None = None,
    ) -> None:
        """`tell` has the other gateways `learn`, where there may be any."""
        self._records = records
        self._operator_hash = operator_hash
        self._tell = tell
        self._keys: dict[str, Key] = {}
        self._is_loaded = False
        self._loaded_at = 0.0
        self._changing = asyncio.Lock()
        self._learned: list[dict[str, Key | None]] = []
        """For each reading of the store that is under way, the changes that it may have missed."""
        self._refresh: asyncio.Task[None] | None = None
        passes = passes or LocalCoordination()
        self._tickets = Passes(passes, Pass[Principal], "ticket", _TICKET_LIFETIME)
        self._consoles = Passes(passes, Pass[Principal], "console", _CONSOLE_LIFETIME)

    async def load(self) -> None:
        async with self._changing:
            self._loaded_at = time.monotonic()
            with self._reading():
                stored = await self._records.records(SERVICE, KIND)
                self._keys = {record.key: Key.model_validate_json(record.body) for record in stored}
            self._is_loaded = True

    def learn(self, changes: Changes) -> None:
        for learned in self._learned:
            learned.update(changes)
        self._apply(changes)
        self._consoles.doubt(changes)

    async def follow(self) -> None:
        """Finds what ended while this gateway could not be told, or was revoked straight in the store."""
        seen = None
        while True:
            with suppress(UnavailableError):
                if (last := await self._records.record(SERVICE, *_REVOCATION)) != seen:
                    await self.load()
                    await self._consoles.recheck()
                    seen = last
            await asyncio.sleep(_FOLLOW_SECONDS)

    async def principal(self, authorization: str | None) -> Principal:
        if not (secret := _secret_in(authorization)):
            raise UnauthorizedError("send a key in the header Authorization: Bearer KEY")
        if not secret.startswith(_CONSOLE_PREFIX):
            return await self._holder_of(hashed(secret))
        if (console := await self._consoles.get(hashed(secret))) is None:
            raise UnauthorizedError("this console's session has ended; sign in again")
        await self._holder_of(console.issuer)
        return console.rights

    async def ticket(self, authorization: str | None, rights: Principal) -> tuple[str, Pass[Principal]]:
        """The caller has checked that this key has these rights."""
        secret = new_secret(_TICKET_PREFIX)
        ticket, _ = await self._tickets.add(hashed(secret), rights, hashed(_secret_in(authorization)))
        return secret, ticket

    async def open_console(self, authorization: str | None) -> tuple[str, Pass[Principal]]:
        """Trades a ticket or a lasting key for a console's key, which ends when the lasting key is revoked."""
        given = _secret_in(authorization)
        if not given.startswith(_TICKET_PREFIX):
            rights, issuer = await self._holder_of(hashed(given)), hashed(given)
        elif ticket := await self._tickets.take(hashed(given)):
            rights, issuer = ticket.rights, ticket.issuer
            await self._holder_of(issuer)
        else:
            raise UnauthorizedError("this link has expired or was already used; run `em ui` again")
        if rights.holder == "agent":
            raise ForbiddenError("an agent's key reaches only the MCP tools at /mcp")
        secret = new_secret(_CONSOLE_PREFIX)
        console, ended = await self._consoles.add(hashed(secret), rights, issuer)
        await self._announce_ended(ended)
        return secret, console

    async def close_console(self, authorization: str | None) -> None:
        if await self._consoles.take(its_hash := hashed(_secret_in(authorization))):
            await self._announce_ended([its_hash])

    async def create(self, request: KeyRequest, now: datetime) -> NewKey:
        secret = new_secret()
        key = Key(id=id_of(secret), created_at=now, **request.model_dump())
        record = Record(kind=KIND, key=hashed(secret), body=key.model_dump_json().encode())
        await self._records.write_records(SERVICE, [record])
        await self._announce({record.key: key})
        return NewKey(key=secret, **key.model_dump())

    async def keys(self, tenant: str | None = None) -> list[Key]:
        await self.load()
        chosen = (key for key in self._keys.values() if tenant in (None, key.tenant))
        return sorted(chosen, key=lambda key: (key.created_at, key.id))

    async def revoke(self, *ids: str) -> None:
        await self.load()
        hashes = [its_hash for its_hash, key in self._keys.items() if key.id in ids]
        if len(hashes) < len(ids):
            raise NotFoundError("there is no key with that id")
        await self._records.write_records(SERVICE, [_revocation()], [(KIND, its_hash) for its_hash in hashes])
        await self._announce(dict.fromkeys(hashes))

    async def _announce(self, changes: Changes) -> None:
        self.learn(changes)
        if self._tell is not None:
            await self._tell(changes)

    async def _announce_ended(self, consoles: Sequence[str]) -> None:
        if consoles and self._tell is not None:
            await self._tell(dict.fromkeys(consoles))
            await self._records.write_records(SERVICE, [_revocation()])

    def _apply(self, changes: Changes) -> None:
        for its_hash, key in changes.items():
            if key is None:
                self._keys.pop(its_hash, None)
            else:
                self._keys[its_hash] = key

    @contextmanager
    def _reading(self) -> Iterator[None]:
        """What is learned while the store is being read is newer than what it answers."""
        learned: dict[str, Key | None] = {}
        self._learned.append(learned)
        try:
            yield
        finally:
            self._learned = [each for each in self._learned if each is not learned]
            self._apply(learned)

    async def _holder_of(self, its_hash: str) -> Principal:
        if secrets.compare_digest(its_hash, self._operator_hash):
            return Principal("operator", DEFAULT_TENANT)
        if self._is_loaded and time.monotonic() - self._loaded_at > _FRESH_SECONDS:
            self._loaded_at = time.monotonic()
            self._refresh = asyncio.create_task(self._load_if_possible())
        key = self._keys.get(its_hash) or await self._look_up(its_hash)
        return Principal("agent" if key.agent else "tenant" if key.user is None else "user", key.tenant, key.user)

    async def _look_up(self, its_hash: str) -> Key:
        if not self._is_loaded:
            raise UnavailableError("the service is starting")
        with suppress(UnavailableError), self._reading():
            if record := await self._records.record(SERVICE, KIND, its_hash):
                self._keys[its_hash] = Key.model_validate_json(record.body)
        if its_hash in self._keys:
            return self._keys[its_hash]
        raise UnauthorizedError("the key is not known, or was revoked")

    async def _load_if_possible(self) -> None:
        with suppress(UnavailableError):
            await self.load()
