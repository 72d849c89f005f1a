"""The agents: they report and ask without pause, and resend a report only if it was never acknowledged.

Each request goes to the next gateway in turn, as through a load balancer that checks nothing.
"""

import asyncio
import random
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import cycle
from typing import Any

from experience_memory import AsyncClient, ServiceUnavailableError
from sim.bench.chaos.workload import QUESTIONS, Request

_AT_ONCE = 8
_RESEND_SECONDS = 0.25
_QUERY_SECONDS = 0.2


class Traffic:
    def __init__(
        self, clients: Sequence[AsyncClient], spared: Collection[AsyncClient], requests: Sequence[Request]
    ) -> None:
        """What the `spared` leave unanswered is counted apart. Their owner keeps them up to date."""
        self.acknowledged: defaultdict[str, list[str]] = defaultdict(list)
        """Each user's interactions, in order."""
        self.counts: Counter[str] = Counter()
        self._clients = clients
        self._next = cycle(clients)
        self._spared = spared
        self._requests = requests
        self._released = 0
        self._in_order: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._connections = asyncio.Semaphore(_AT_ONCE)

    def release(self, share: float, tasks: asyncio.TaskGroup) -> None:
        """Starts sending the requests up to this share of them all."""
        first, self._released = self._released, round(share * len(self._requests))
        for request in self._requests[first : self._released]:
            tasks.create_task(self._report(request))

    async def ask(self, seed: int) -> None:
        chance = random.Random(seed)
        await asyncio.gather(*(self._ask(client, chance) for client in self._clients))

    async def _ask(self, client: AsyncClient, chance: random.Random) -> None:
        while True:
            path = f"/v1/users/{chance.choice(self._requests).user}/query"
            recall = await self._post(client, path, text=chance.choice(QUESTIONS))
            self.counts["queries"] += 1
            self.counts["degraded"] += recall is None or recall["degraded"]
            await asyncio.sleep(_QUERY_SECONDS * len(self._clients))

    async def _report(self, request: Request) -> None:
        path, fields = f"/v1/users/{request.user}/interactions", request.turns[0]
        if not request.by_model:
            path, fields = f"{path}/batch", {"interactions": request.turns, "local_only": True}
        async with self._in_order[request.user], self._connections:
            while (reply := await self._post(next(self._next), path, **fields)) is None:
                self.counts["resent"] += 1
                await asyncio.sleep(_RESEND_SECONDS)
            self.acknowledged[request.user] += [reply["id"]] if request.by_model else reply["ids"]

    async def _post(self, client: AsyncClient, path: str, **fields: Any) -> Any:
        was_spared, reply = client in self._spared, None
        with suppress(ServiceUnavailableError):
            reply = await client.request("POST", path, **fields)
        if was_spared and client in self._spared:
            self.counts["to spared"] += 1
            self.counts["unanswered by spared"] += reply is None
        return reply
