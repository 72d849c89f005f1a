"""Brings a user's starters, triggers and probes level with their graph and the clock, when either has moved."""

import asyncio
import time
from contextlib import suppress
from datetime import timedelta

from cachetools import LRUCache
from msgspec.structs import replace

from actors.actor import Actor
from actors.backoff import LONGEST_DELAY, persistently
from actors.logs import log
from actors.partition import Partition
from actors.proactive import probes, reminding, triggers
from actors.proactive.delivery import Delivery
from actors.proactive.outbound import OFFERED, Outbound
from actors.proactive.state import AGENDA, ProactiveState
from actors.proactive.states import ProactiveStates
from actors.proactive.webhooks import Hook
from config.schema import Settings
from experience_memory.wire.proactive import Reminder, Starter
from memory.errors import ConflictError, ServiceError, UnavailableError
from memory.facts.graph import USER_ID
from memory.facts.relations import BIRTHDAYS
from memory.ports.graph import GraphStore
from memory.proactive import own_reminders
from memory.proactive.asks import ASKED
from memory.records import Record
from memory.values import UserKey

_ROUND_SECONDS = 5
_GATHER_SECONDS = 0.5
_DUE_AT_ONCE = 1000
_REMEMBERED_USERS = 10_000
_AFTER_A_FAULT = timedelta(hours=1)


class Reviews:
    def __init__(self, actor: Actor, graph: GraphStore, states: ProactiveStates, delivery: Delivery) -> None:
        self._actor = actor
        self._graph = graph
        self._states = states
        self._delivery = delivery
        self._owed: dict[UserKey, None] = {}
        self._is_working = False
        self._woken = asyncio.Event()
        self._level: LRUCache[UserKey, tuple[int, Settings]] = LRUCache(_REMEMBERED_USERS)
        """The version and the settings at each user's last review."""

    def owe(self, user: UserKey) -> None:
        self._owed[user] = None
        self._level.pop(user, None)
        self._woken.set()

    async def caught_up(self) -> bool:
        await self._find_due()
        return not (self._owed or self._is_working or self._delivery.pushing)

    async def level(self, state: ProactiveState) -> None:
        """For a caller who is about to read: does now what the next review would."""
        is_due = state.agenda.due_at is not None and state.agenda.due_at <= state.now
        if is_due or self._level.get(state.user) != (state.head.version, state.settings):
            await self.review(state)
            # Whatever it queued may be for a webhook.
            self._owed[state.user] = None
            self._woken.set()

    async def review(self, state: ProactiveState) -> Outbound:
        user, facts = state.user, await state.facts()
        state.agenda = replace(state.agenda, due_at=None)
        birthdays = {edge.id for edge in facts.among(BIRTHDAYS) if edge.subject_id != USER_ID}
        outbound = await Outbound.of(state)
        reminders: list[Reminder] = []
        if birthdays or outbound.starters or facts.has_prospects or await self._graph.records(user, own_reminders.KIND):
            version, reminders, facts.bygones = await self._actor.peers.session(user).outlook(user)
            if version < state.head.version:
                self.owe(user)
        await probes.settle(state)
        await outbound.prune()
        await reminding.follow(outbound)
        await outbound.follow_dates(reminders)
        await triggers.fire(state, birthdays - {reminder.edge_id for reminder in reminders})
        if user not in self._owed:
            self._level[user] = state.head.version, state.settings
        return outbound

    async def keep_time(self) -> None:
        while True:
            now = self._actor.clock.now()
            await persistently("scheduling", self._find_due)
            await persistently("scheduling", self._drop_old_keys)
            await self._actor.pause(_ROUND_SECONDS, now)

    async def work(self) -> None:
        """In real time it gathers changes and rests as long as it works, so that an import costs few reviews."""
        is_real = self._actor.deployment.clock_file is None
        while True:
            await self._woken.wait()
            await asyncio.sleep(_GATHER_SECONDS * is_real)
            self._woken.clear()
            for user in list(self._owed):
                began = time.monotonic()
                await self._attend(user)
                await asyncio.sleep(min(1, time.monotonic() - began) * is_real)

    async def _attend(self, user: UserKey) -> None:
        del self._owed[user]
        self._is_working = True
        try:
            async with self._states.open(user) as state:
                pushes = await self._delivery.due_pushes(await self.review(state))
            for hook, reply in pushes:
                self._delivery.pushing.add(reply.id)
                self._actor.keep_running(self._push(user, hook, reply))
        except (UnavailableError, ConflictError):
            self.owe(user)
            await asyncio.sleep(LONGEST_DELAY / 4)
        except Exception:
            log.exception("a review failed")
            with suppress(ServiceError):
                async with self._states.open(user) as state:
                    state.agenda = replace(state.agenda, due_at=state.now + _AFTER_A_FAULT)
        finally:
            self._is_working = False

    async def _push(self, user: UserKey, hook: Hook, reply: Starter) -> None:
        # Where the result cannot be stored, the retry that was set beforehand stands.
        with suppress(UnavailableError, ConflictError):
            await self._delivery.push(user, hook, reply)
        self._delivery.pushing.discard(reply.id)
        self.owe(user)

    async def _find_due(self) -> None:
        for kind in (AGENDA, ASKED):
            for user, _ in await self._due(kind):
                self.owe(user)

    async def _drop_old_keys(self) -> None:
        for user, record in await self._due(OFFERED):
            await self._graph.write_records(user, delete=[(OFFERED, record.key)])

    async def _due(self, kind: str) -> list[tuple[UserKey, Record]]:
        return await Partition.of(self._actor, "proactive").due(
            self._graph, kind, self._actor.clock.now(), _DUE_AT_ONCE
        )
