"""The inbound queue in one JetStream stream.

JetStream has no transactions, so an append is one message, a batch, under `waiting.TENANT.OWNER.ID.COUNT`. When only
some of its reports are acknowledged, the rest is published under the same id and the earlier message erased: the last
message of an id is the batch. A dead letter is a batch of one, under `dead.OWNER.ID`.

No consumer is used: it would hold back what an earlier writer took, and its acknowledgement does not erase.
"""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeVar
from urllib.parse import unquote
from uuid import uuid4

import msgspec
from msgspec.structs import replace

from adapters.nats.safety import check_safety
from adapters.nats.stream import Stream, token
from config.sections.storage import Queue
from memory.episodes import Episode
from memory.errors import SetupError, StorageFullError, TooLargeError
from memory.formats.upgrading import FORMAT, require_current, upgraded_json
from memory.ports.queue import DeadLetter, Delivery
from memory.values import UserKey, digest

T = TypeVar("T")
R = TypeVar("R")

_MARK = "experience-memory queue, format "
_AT_ONCE = 8
"""Few enough that answers of the largest size stay under what a server holds for one client."""
_ENVELOPE_BYTES = 16_384


class Batch(msgspec.Struct, frozen=True):
    format: int
    user: UserKey
    reports: dict[int, msgspec.Raw]
    """By their position in the append."""
    place: int = 0
    """The number of the batch's first message, which that one cannot know."""
    reason: str = ""

    def episodes(self) -> Iterator[tuple[int, Episode]]:
        for position, body in self.reports.items():
            current = body if self.format == FORMAT else upgraded_json("Episode", bytes(body), self.format)
            yield position, msgspec.json.decode(current, type=Episode)


class Listed(NamedTuple):
    name: str
    """The subject without its count."""
    tenant: str
    owner: int
    size: int


class NatsQueue:
    def __init__(self, settings: Queue) -> None:
        self._stream = Stream(settings.uri, settings.inbound_queue, f"{_MARK}{FORMAT}")
        self._monitoring_uri = settings.monitoring_uri
        self._places: dict[str, int] = {}
        self._unsettled: defaultdict[str, set[int]] = defaultdict(set)
        """What was acknowledged of a batch while a full stream had no room for the rest of it."""

    async def open(self) -> None:
        try:
            require_current(self._stream.server, await self._format())
            await check_safety(self._stream, await self._stream.settings(), self._monitoring_uri)
        except BaseException:
            await self.close()
            raise

    async def upgrade(self) -> None:
        """Each batch names its own format, and is upgraded as it is read."""
        try:
            require_current(self._stream.server, stored_as := await self._format(), upgrading=True)
            if stored_as < FORMAT:
                await self._stream.mark()
        finally:
            await self.close()

    async def _format(self) -> int:
        _, mark, number = (await self._stream.settings()).get("description", "").partition(_MARK)
        if not (mark and number.isdecimal()):
            raise SetupError(
                f"{self._stream.server} uses {self._stream.name} for something else; set storage.queue.inbound_queue"
            )
        return int(number)

    async def ping(self) -> None:
        await self._stream.ping()

    async def scrub(self) -> None:
        """Erasing overwrites at once, so there are only the earlier messages that an interrupted call left."""
        for name in list(self._unsettled):
            await self._settle(name)
        for name, messages in Counter(batch.name for batch in await self._listed()).items():
            if messages > 1 and (last := await self._stream.last(f"{name}.*")):
                await self._stream.erase_before(f"{name}.*", last.seq)

    async def close(self) -> None:
        await self._stream.close()

    async def append(self, user: UserKey, episodes: Sequence[Episode]) -> None:
        bodies = [msgspec.Raw(msgspec.json.encode(episode)) for episode in episodes]
        room = await self._stream.max_payload() - _ENVELOPE_BYTES
        if any(len(body) > room for body in bodies):
            raise TooLargeError(f"a report is larger than the max_payload of {self._stream.server}")
        for part in _fitting(bodies, room):
            subject = f"waiting.{token(user.tenant)}.{digest(*user)}.{uuid4().hex}.{len(part)}"
            await self._stream.publish(subject, msgspec.json.encode(Batch(FORMAT, user, dict(enumerate(part)))))

    async def take(self, partition: int, partitions: int, limit: int) -> list[Delivery]:
        sizes = {batch.name: batch.size for batch in await self._listed() if batch.owner % partitions == partition}
        places = {name: self._places[name] for name in sizes if name in self._places}
        unseen = [name for name in sizes if name not in places]
        places |= {name: place for name, place in zip(unseen, await _each(self._place, unseen), strict=True) if place}
        self._places = places
        waiting, taken = sorted(places, key=places.__getitem__), list[Delivery]()
        while waiting and len(taken) < limit:
            names, waiting = waiting[:_AT_ONCE], waiting[_AT_ONCE:]
            for deliveries in await _each(self._deliveries, names):
                taken += deliveries
        return taken[:limit]

    async def acknowledge(self, deliveries: Sequence[Delivery]) -> None:
        async def settle(name: str) -> None:
            with suppress(StorageFullError):  # Or a full queue could never drain.
                await self._settle(name)

        receipts = [_parsed(delivery.receipt) for delivery in deliveries]
        for name, position in receipts:
            self._unsettled[name].add(position)
        await _each(settle, {name for name, _ in receipts})

    async def depths(self) -> dict[str, int]:
        depths: Counter[str] = Counter()
        smallest_last = sorted(await self._listed(), key=lambda batch: -batch.size)
        for batch in {batch.name: batch for batch in smallest_last}.values():
            depths[batch.tenant] += batch.size
        return dict(depths)

    async def bury(self, delivery: Delivery, reason: str) -> None:
        name, position = _parsed(delivery.receipt)
        if (found := await self._read(f"{name}.*")) and position in (batch := found[1]).reports:
            subject = _dead(delivery.user, delivery.episode.id)
            letter = replace(batch, reports={position: batch.reports[position]}, reason=reason)
            await self._stream.erase_before(subject, await self._stream.publish(subject, msgspec.json.encode(letter)))
            await self.acknowledge([delivery])

    async def dead_letters(self, user: UserKey | None = None) -> list[DeadLetter]:
        subjects = await self._stream.subjects("dead.>" if user is None else f"dead.{digest(*user)}.*")
        batches = [found[1] for found in await _each(self._read, subjects) if found]
        batches.sort(key=lambda batch: (batch.place, *batch.reports))
        return [DeadLetter(batch.user, episode, batch.reason) for batch in batches for _, episode in batch.episodes()]

    async def drop_dead_letters(self, user: UserKey, episode_ids: Sequence[str]) -> None:
        for subject in (_dead(user, id_) for id_ in episode_ids):
            if last := await self._stream.last(subject):
                await self._stream.erase_before(subject, last.seq + 1)

    async def _listed(self) -> list[Listed]:
        listed = []
        for subject in await self._stream.subjects("waiting.>"):
            name, _, size = subject.rpartition(".")
            _, tenant, owner, _ = name.split(".")
            listed.append(Listed(name, unquote(tenant), int(owner, 16), int(size)))
        return listed

    async def _read(self, pattern: str) -> tuple[int, Batch] | None:
        if (message := await self._stream.last(pattern)) is None:
            return None
        batch = msgspec.json.decode(message.body, type=Batch)
        return message.seq, replace(batch, place=batch.place or message.seq)

    async def _place(self, name: str) -> int | None:
        found = await self._read(f"{name}.*")
        return found[1].place if found else None

    async def _deliveries(self, name: str) -> list[Delivery]:
        if (found := await self._read(f"{name}.*")) is None:
            return []
        batch, done = found[1], self._unsettled.get(name, ())
        return [Delivery(f"{name}.{at}", batch.user, episode) for at, episode in batch.episodes() if at not in done]

    async def _settle(self, name: str) -> None:
        done, pattern = set(self._unsettled.get(name, ())), f"{name}.*"
        if found := await self._read(pattern):
            seq, batch = found
            rest = {position: body for position, body in batch.reports.items() if position not in done}
            if rest and len(rest) < len(batch.reports):
                body = msgspec.json.encode(replace(batch, reports=rest))
                await self._stream.erase_before(pattern, await self._stream.publish(f"{name}.{len(rest)}", body))
            elif seq != batch.place:
                await self._stream.erase_before(pattern, seq if rest else seq + 1)
            elif not rest:
                await self._stream.erase(seq)
        if self._unsettled.get(name) == done:
            del self._unsettled[name]


def _parsed(receipt: str) -> tuple[str, int]:
    name, _, position = receipt.rpartition(".")
    return name, int(position)


def _dead(user: UserKey, episode_id: str) -> str:
    return f"dead.{digest(*user)}.{digest(episode_id)}"


def _fitting(bodies: Sequence[msgspec.Raw], room: int) -> list[list[msgspec.Raw]]:
    """One part, unless the server takes no message so large."""
    parts: list[list[msgspec.Raw]] = []
    left = 0
    for body in bodies:
        size = len(body) + len(f'"{len(bodies)}":,')
        if size > left:
            parts.append([])
            left = room
        parts[-1].append(body)
        left -= size
    return parts


async def _each(call: Callable[[T], Awaitable[R]], items: Iterable[T]) -> list[R]:
    results, items = list[R](), list(items)
    for first in range(0, len(items), _AT_ONCE):
        results += await asyncio.gather(*map(call, items[first : first + _AT_ONCE]))
    return results
