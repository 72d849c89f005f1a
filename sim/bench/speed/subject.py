"""The service under measurement: what is asked of it over HTTP, and what its processes cost."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any

import aiohttp
import msgspec
import psutil

from actors.deployment import Deployment
from config.files import load_configuration
from experience_memory.wire.interactions import Interaction
from gateway.keys import DEFAULT_TENANT
from memory.errors import UnavailableError
from memory.values import UserKey
from sim.bench.speed.copies import multiply
from sim.service import LocalService

_BATCH = 200
_LEARNING_SECONDS = 4 * 3600


class Family:
    """A process and all that it has started."""

    def __init__(self, pid: int | None) -> None:
        self._root = psutil.Process(pid)

    def megabytes(self) -> float:
        """A page that processes share counts once, where the system can tell."""
        sizes = (process.memory_full_info() for process in self._processes())
        return float(sum(getattr(size, "pss", size.rss) for size in sizes)) / 1e6

    def processor_seconds(self) -> float:
        return sum(sum(process.cpu_times()[:2]) for process in self._processes())

    def _processes(self) -> list[psutil.Process]:
        return [self._root, *self._root.children(recursive=True)]


class Subject(Family):
    def __init__(self, service: LocalService, session: aiohttp.ClientSession) -> None:
        super().__init__(service.process.pid if service.process else None)
        self.service = service
        self._session = session

    async def send(self, method: str, path: str, body: Any = None) -> bytes:
        """Waits while the backlog is full."""
        data = None if body is None else msgspec.json.encode(body, enc_hook=_as_sent)
        while True:
            async with self._session.request(method, path, data=data) as response:
                if response.status != 429:
                    response.raise_for_status()
                    return await response.read()
            await asyncio.sleep(0.5)

    async def query(self, user: str, text: str) -> bytes:
        answer = await self.send("POST", f"/v1/users/{user}/query", {"text": text, "limit": 10})
        if answer.endswith(b'"degraded":true}'):
            raise UnavailableError("the service answered as degraded, so the figures would not be its own")
        return answer

    async def report(self, user: str, turn: Interaction) -> bytes:
        return await self.send("POST", f"/v1/users/{user}/interactions", turn)

    async def learn(self, user: str, turn: Interaction) -> None:
        await self._learned(user, msgspec.json.decode(await self.report(user, turn))["id"])

    async def import_history(self, user: str, turns: Sequence[Interaction]) -> None:
        """Returns once the last turn is learned."""
        last = ""
        for first in range(0, len(turns), _BATCH):
            body = {"interactions": turns[first : first + _BATCH], "imported": True}
            last = msgspec.json.decode(await self.send("POST", f"/v1/users/{user}/interactions/batch", body))["ids"][-1]
        await self._learned(user, last)

    async def knows(self, user: str) -> bool:
        return bool(msgspec.json.decode(await self.send("GET", f"/v1/users/{user}/episodes?limit=1"))["episodes"])

    async def multiply(self, source: str, target: str, times: int) -> None:
        deployment = Deployment(load_configuration(self.service.config_file), self.service.folder.path)
        await multiply(deployment, UserKey(DEFAULT_TENANT, source), UserKey(DEFAULT_TENANT, target), times)
        await self.send("POST", "/v1/passivate")

    def seconds_by_role(self) -> dict[str, float]:
        """Of a processor, since they started."""
        seconds: defaultdict[str, float] = defaultdict(float)
        for actor in self.service.status().actors:
            seconds[actor.role] += sum(psutil.Process(actor.pid).cpu_times()[:2])
        return seconds

    async def catch_up(self) -> None:
        await asyncio.to_thread(self.service.catch_up, _LEARNING_SECONDS)

    async def _learned(self, user: str, episode_id: str) -> None:
        while b"queued" in await self.send("GET", f"/v1/users/{user}/interactions/{episode_id}?wait=500"):
            pass


@asynccontextmanager
async def connected(service: LocalService) -> AsyncIterator[Subject]:
    headers = {"Authorization": f"Bearer {service.key}"}
    async with aiohttp.ClientSession(service.url, headers=headers, timeout=aiohttp.ClientTimeout(600)) as session:
        yield Subject(service, session)


def _as_sent(turn: Interaction) -> dict[str, Any]:
    return turn.model_dump(exclude_defaults=True)
