"""The runs: the same reports with and without faults, and killing actors of an idle service."""

import asyncio
import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel

from sim.bench.chaos.cluster_rig import ClusterRig, cluster_rig
from sim.bench.chaos.comparison import Differences, Memory, differences, memory_of
from sim.bench.chaos.rig import Recovery, Rig, rig
from sim.bench.chaos.traffic import Traffic
from sim.bench.chaos.workload import Request, requests

Struck = Callable[[str, Recovery], None]
"""Told of each fault, by its target."""

_LONGEST_OUTAGE = 3.0
_LONGEST_LEAD = 0.4
"""Seconds between a burst of reports and the fault, which so meets them at any stage."""
_CATCH_UP_SECONDS = 3600
_STEADY_SECONDS = 1.5


class Outcome(BaseModel):
    reports: int
    faults: int
    seed: int
    hosted: bool
    differences: Differences
    dead_letters: int
    requests_resent: int
    queries: int
    queries_degraded: int
    recovery_seconds: dict[str, list[float]]
    takeover_seconds: dict[str, list[float]]
    """On a cluster, until another gateway supervised."""
    requests_to_spared_gateways: int
    unanswered_by_spared_gateways: int


class Ending(NamedTuple):
    traffic: Traffic
    memories: dict[str, Memory]
    dead_letters: int
    recoveries: dict[str, list[Recovery]]


async def chaos(reports: int, faults: int, seed: int, servers: Path | None, gateways: int, struck: Struck) -> Outcome:
    """The fault-free run is always embedded, so a hosted run also shows whether the two sizes agree."""
    workload = requests(reports, seed)
    async with cluster_rig(servers, gateways) if servers and gateways > 1 else rig(servers) as shaken:
        ending = await play(shaken, workload, faults, seed, struck)
    async with rig(None) as calm:
        reference = await play(calm, workload, 0, seed, struck)
    return Outcome(
        reports=reports,
        faults=faults,
        seed=seed,
        hosted=servers is not None,
        differences=differences(ending.traffic.acknowledged, ending.memories, reference.memories),
        dead_letters=ending.dead_letters,
        requests_resent=ending.traffic.counts["resent"],
        queries=ending.traffic.counts["queries"],
        queries_degraded=ending.traffic.counts["degraded"],
        recovery_seconds={target: [each.seconds for each in all_] for target, all_ in ending.recoveries.items()},
        takeover_seconds={
            target: seconds
            for target, all_ in ending.recoveries.items()
            if (seconds := [each.supervised for each in all_ if each.supervised is not None])
        },
        requests_to_spared_gateways=ending.traffic.counts["to spared"],
        unanswered_by_spared_gateways=ending.traffic.counts["unanswered by spared"],
    )


async def play(setup: Rig | ClusterRig, workload: Sequence[Request], faults: int, seed: int, struck: Struck) -> Ending:
    chance, traffic = random.Random(seed), Traffic(setup.clients, setup.spared, workload)
    targets, client = await setup.targets(), setup.clients[0]
    # Dealt like cards, so that no part is struck twice before every other has been.
    dealt = [target for _ in range(0, faults, len(targets)) for target in chance.sample(targets, len(targets))]
    recoveries = defaultdict(list)
    asking = asyncio.create_task(traffic.ask(seed))
    try:
        for number, target in enumerate(dealt[:faults]):
            async with asyncio.TaskGroup() as tasks:
                traffic.release((number + 0.7) / faults, tasks)
                await asyncio.sleep(chance.uniform(0, _LONGEST_LEAD))
                rest = partial(traffic.release, (number + 1) / faults, tasks)
                recoveries[target].append(await setup.strike(target, chance.uniform(0, _LONGEST_OUTAGE), rest))
            struck(target, recoveries[target][-1])
        async with asyncio.TaskGroup() as tasks:
            traffic.release(1, tasks)
        await asyncio.to_thread(setup.service.catch_up, _CATCH_UP_SECONDS)
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
    finally:
        if not asking.cancel():
            asking.result()
    await setup.whole()
    # A session that loads asks for the index rows that a killed writer still owed.
    for user in traffic.acknowledged:
        await client.episodes(user, limit=1)
    await asyncio.to_thread(setup.service.catch_up, _CATCH_UP_SECONDS)
    memories = {user: await memory_of(client, user) for user in traffic.acknowledged}
    letters = (await client.request("GET", "/v1/dead-letters"))["dead_letters"]
    return Ending(traffic, memories, len(letters), dict(recoveries))


async def restarts(rounds: int, servers: Path | None, struck: Struck) -> dict[str, list[float]]:
    """By actor, the seconds from each SIGKILL until it served again."""
    seconds = defaultdict(list)
    async with rig(servers, with_model=False) as setup:
        await play(setup, requests(200, 0), 0, 0, struck)
        for actor in await setup.actors() * rounds:
            await asyncio.sleep(_STEADY_SECONDS)
            struck(actor, recovery := await setup.strike(actor, 0))
            seconds[actor].append(recovery.seconds)
    return dict(seconds)
