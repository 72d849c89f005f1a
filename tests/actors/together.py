"""The real actors and stores in one process, where a test can count what they do and hold one of them up."""

import asyncio
import pickle
import pkgutil
from contextlib import asynccontextmanager
from datetime import timedelta
from unittest.mock import patch
from uuid import uuid4

from actors.deployment import Deployment
from actors.peers import Peers
from actors.roles import ROLES, addresses
from adapters.clocks import WarpClock
from adapters.stores import graph_store, inbound_queue
from config.layers import Configuration
from memory.episodes import Episode


class Together:
    def __init__(self, folder, now):
        self.clock = WarpClock.starting_at(folder / "clock", now)
        self.deployment = Deployment(Configuration({}), folder, folder / "clock")
        storage = self.deployment.settings.storage
        self.graph, self.queue = graph_store(storage, folder), inbound_queue(storage, folder)
        self.peers = Peers(self.deployment)
        self.actors = {
            address: pkgutil.resolve_name(ROLES[address.role].implementation)(self.deployment, address.number)
            for address in addresses(self.deployment.settings)
        }
        self.writer = self.actors["writer", 0]

    async def call(self, address, method, *arguments, **options):
        arguments, options = pickle.loads(pickle.dumps((arguments, options)))
        return pickle.loads(pickle.dumps(await getattr(self.actors[address], method)(*arguments, **options)))

    async def report(self, user, *texts, **fields):
        self.clock.set(self.clock.now() + timedelta(seconds=1))
        turns = [Episode(id=uuid4().hex, text=text, timestamp=self.clock.now(), **fields) for text in texts]
        await self.queue.append(user, turns)
        await self.writer.wake()
        return [turn.id for turn in turns]

    async def says(self, user, text, **fields):
        (turn,) = await self.report(user, text, **fields)
        assert (await self.writer.status(user, turn, 120)).status == "done"


@asynccontextmanager
async def together(folder, now):
    running = Together(folder, now)
    with patch.object(Peers, "call", running.call):
        for store in (running.graph, running.queue):
            await store.open()
        for actor in running.actors.values():
            await actor.start()
        try:
            yield running
        finally:
            tasks = [task for actor in running.actors.values() for task in actor._tasks]
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
