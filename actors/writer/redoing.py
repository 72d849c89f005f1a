"""Marks turns to be read again: one user's at once, and everyone's in a sweep that goes on after a crash."""

import asyncio
from functools import partial
from typing import NoReturn

from msgspec.structs import replace

from actors.background.notes import Notes
from actors.backoff import persistently
from actors.peers import Peers
from actors.writer.committer import Committer
from actors.writer.learning import Learner
from actors.writer.slices import slices_of
from experience_memory.wire.interactions import RereadRequest
from memory.episodes import Episode
from memory.extraction.findings import LOCAL_READER
from memory.facts.weighing import worth_reading
from memory.ports.records import SERVICE, SWEEP
from memory.values import UserKey, Value, digest


class Sweep(Value, frozen=True, kw_only=True):
    tenant: str | None
    """None for every tenant."""
    use_model: bool
    only_outdated: bool
    after: UserKey = SERVICE
    """The last user whose turns are marked."""


async def mark(committer: Committer, learner: Learner, user: UserKey, request: RereadRequest) -> None:
    """In several commits, so that the user's new turns do not wait for all of it."""
    # Whole, as the request is about every turn.
    contents = await committer.graph.load(user, episodes=True)
    settings = committer.deployment.settings_of(contents.head)
    meant = [each for each in contents.episodes if worth_reading(each, settings) and _is_meant(each, request)]
    ids = [each.id for each in meant]
    for part in slices_of(meant):
        async with committer.holding(user):
            stale = tuple(
                replace(episode, state="stale", model_asked=request.use_model)
                for episode in await committer.graph.episodes(user, ids[part])
                if _is_meant(episode, request)
            )
            if stale:
                learner.start_over(user)
                await committer.commit(await committer.draft(user, episodes=stale))
    if ids:
        learner.schedule.add(user, "again")


def _is_meant(episode: Episode, request: RereadRequest) -> bool:
    if episode.state == "queued" or (episode.state in ("leaning", "stale") and not request.use_model):
        return False
    is_local = episode.read_by.startswith("local/")
    if request.only_outdated:
        return is_local and episode.read_by != LOCAL_READER
    return request.use_model or is_local or not episode.read_by


class Sweeper:
    """The first writer's alone, so that a change in the number of writers strands no sweep."""

    def __init__(self, committer: Committer, peers: Peers) -> None:
        self._graph = committer.graph
        self._peers = peers
        self._sweeps = Notes(committer.graph, SWEEP, Sweep)
        self._readers = Notes(committer.graph, "reader", str)
        self._woken = asyncio.Event()

    async def notice_upgrade(self) -> None:
        if (await self._readers.get(SERVICE))[0] != LOCAL_READER:
            await self.begin(Sweep(tenant=None, use_model=False, only_outdated=True))
            await self._readers.put(SERVICE, LOCAL_READER)

    async def begin(self, sweep: Sweep) -> None:
        await self._sweeps.put(SERVICE, sweep, _key(sweep))
        self._woken.set()

    async def run(self) -> NoReturn:
        while True:
            self._woken.clear()
            for sweep, _ in await persistently("rereading", partial(self._sweeps.all, SERVICE)):
                await persistently("rereading", partial(self._finish, _key(sweep)))
            await self._woken.wait()

    async def _finish(self, key: str) -> None:
        sweep, _ = await self._sweeps.get(SERVICE, key)
        if sweep is None:
            return
        request = RereadRequest(use_model=sweep.use_model, only_outdated=sweep.only_outdated)
        for user in await self._graph.users(sweep.tenant):
            if user > sweep.after:
                await self._peers.writer(user).reread(user, request)
                await self._sweeps.put(SERVICE, replace(sweep, after=user), key)
        await self._sweeps.delete(SERVICE, key)


def _key(sweep: Sweep) -> str:
    return digest(sweep.tenant, sweep.use_model, sweep.only_outdated)
