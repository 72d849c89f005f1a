"""The proactive engine's calls. A crash loses nothing that was answered: limits, queues and schedules are stored."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import timedelta

from actors.actor import Actor
from actors.proactive import probes, reminding, triggers, webhooks
from actors.proactive.delivery import Delivery
from actors.proactive.outbound import Outbound
from actors.proactive.reviews import Reviews
from actors.proactive.states import ProactiveStates
from actors.proactive.wording import Wording
from actors.stretches import said_within
from adapters.stores import graph_store
from experience_memory.wire import proactive as wire
from experience_memory.wire.triggers import StreamEvent, Trigger, TriggerRequest, Triggers
from memory.changes import Event
from memory.episodes import place_after
from memory.errors import ConflictError, NotFoundError
from memory.ports.graph import ALL_TIME, Contents
from memory.proactive.effectiveness import effectiveness
from memory.proactive.probing import MEASURED
from memory.proactive.suggestions import Suggestion
from memory.recall.block import Note
from memory.values import UserKey

_EVENTS_PER_PAGE = 5000


class Engine(Actor):
    async def start(self) -> None:
        self._graph = graph_store(self.deployment.settings.storage, self.deployment.data_dir)
        await self._graph.open()
        self._states = ProactiveStates(self, self._graph)
        self._wording = Wording(self, self._graph)
        self._delivery = Delivery(self, self._states, self._wording)
        self._reviews = Reviews(self, self._graph, self._states, self._delivery)
        self.keep_running(self._reviews.work())
        self.keep_running(self._reviews.keep_time())

    async def changed(self, users: Sequence[UserKey]) -> None:
        for user in users:
            self._reviews.owe(user)
            self._states.stir(user)

    async def caught_up(self) -> bool:
        return await self._reviews.caught_up()

    async def stirred(self, seen: int, seconds: float) -> tuple[int, set[UserKey] | None]:
        return await self._states.stirred(seen, seconds)

    async def offer(self, user: UserKey, suggestion: Suggestion, generation: int | None = None) -> bool:
        """Whether it was queued, durably. Offering it again is harmless.

        With the `generation` that it was made in, it is dropped if the user has been erased since.
        """
        with suppress(ConflictError):
            async with self._states.open(user) as state:
                is_current = generation in (None, state.head.generation)
                queued = is_current and await (await Outbound.of(state)).offer(suggestion)
            if queued:
                self._reviews.owe(user)
            return queued
        return False

    async def withdraw(self, user: UserKey, keys: Collection[str]) -> None:
        """Drops the starters with these keys that still wait, as when an event is cancelled."""
        with suppress(ConflictError):
            async with self._states.open(user) as state:
                (await Outbound.of(state)).withdraw(keys)

    async def check_gaps(self, user: UserKey) -> None:
        """Looks for facts that have faded or conflict, to ask about them."""
        with suppress(ConflictError):
            async with self._states.open(user) as state:
                await (await Outbound.of(state)).offer_doubt()
        self._reviews.owe(user)

    async def probes(
        self, user: UserKey, request: wire.ProbesRequest, deadline: float, *, in_block: bool = False
    ) -> wire.Probes:
        async with self._states.open(user) as state:
            probe = await probes.probe(state, request, self.peers, self._wording, deadline, in_block=in_block)
        return wire.Probes(probes=[probe] if probe else [])

    async def probe_notes(self, user: UserKey, request: wire.ProbesRequest, deadline: float) -> list[Note]:
        return [
            Note(
                "pending_probe", probe.text, {"id": probe.id, "topic": probe.topic, "priority": f"{probe.priority:.2f}"}
            )
            for probe in (await self.probes(user, request, deadline, in_block=True)).probes
        ]

    async def waiting_probes(self, user: UserKey) -> wire.WaitingProbes:
        async with self._states.open(user) as state:
            return wire.WaitingProbes(probes=await probes.waiting(state, self.peers))

    async def probe_outcome(self, user: UserKey, request: wire.OutcomeRequest) -> None:
        async with self._states.open(user) as state:
            if all(item.id != request.id for item in state.agenda.asked):
                raise NotFoundError("this user was asked no probe with that id")
            await probes.report_outcome(state, request.id, request.outcome)

    async def starters(
        self, user: UserKey, request: wire.StartersRequest, deadline: float, via: str = "pull"
    ) -> wire.Starters:
        async with self._states.open(user) as state:
            await self._reviews.level(state)
            return wire.Starters(starters=await self._delivery.pull(state, request, via, deadline))

    async def outbound(self, user: UserKey) -> wire.Outbound:
        async with self._states.open(user) as state:
            await self._reviews.level(state)
            return await (await Outbound.of(state)).view(await self.peers.session(user).activity(user))

    async def starter_outcome(self, user: UserKey, request: wire.OutcomeRequest) -> None:
        async with self._states.open(user) as state:
            if all(item.id != request.id for item in state.agenda.sent):
                raise NotFoundError("this user was sent no starter with that id")
            state.agenda = state.agenda.with_outcome(request.id, request.outcome)
            state.log(f"starter.{request.outcome}", request.id)
            starter = (await Outbound.of(state)).starters.get(request.id)
        if starter and starter.reminder and request.outcome != "ignored":
            with suppress(NotFoundError):
                await self._choose_reminder(
                    user, starter.reminder, "active" if request.outcome == "accepted" else "dismissed"
                )

    async def reminders(self, user: UserKey, *, past: bool) -> wire.Reminders:
        async with self._states.open(user) as state:
            await self._reviews.level(state)
            async with reminding.opened(await Outbound.of(state)) as diary:
                own = [diary.shown(each) for each in diary.reminders.values() if past or not each.is_over]
        _, birthdays, _ = await self.peers.session(user).outlook(user)
        return wire.Reminders(reminders=sorted([*own, *birthdays], key=lambda each: each.due_at))

    async def set_reminder(self, user: UserKey, request: wire.NewReminder) -> wire.Reminder:
        async with self._states.open(user) as state:
            await self._reviews.level(state)
            async with reminding.opened(await Outbound.of(state)) as diary:
                own = diary.add(request)
        self._reviews.owe(user)
        return diary.shown(own)

    async def change_reminder(self, user: UserKey, request: wire.ReminderChange) -> None:
        given = request.model_dump(exclude_none=True).keys()
        async with self._states.open(user) as state:
            await self._reviews.level(state)
            async with reminding.opened(outbound := await Outbound.of(state)) as diary:
                if is_own := request.id in diary.reminders:
                    diary.change(request)
                    if given - {"id", "text"}:
                        outbound.withdraw_reminder(request.id)
        if is_own:
            self._reviews.owe(user)
        elif request.status and given == {"id", "status"}:
            await self._choose_reminder(user, request.id, request.status)
        else:
            raise NotFoundError("this user has no reminder of their own with that id; a birthday's takes only a status")

    async def _choose_reminder(self, user: UserKey, reminder_id: str, status: wire.ReminderStatus) -> None:
        await self.peers.session(user).choose_reminder(user, reminder_id, status)
        self._reviews.owe(user)

    async def triggers(self, user: UserKey) -> Triggers:
        async with self._states.open(user) as state:
            await self._reviews.level(state)
            return await triggers.listed(state)

    async def set_trigger(self, user: UserKey, request: TriggerRequest) -> Trigger:
        async with self._states.open(user) as state:
            trigger = await triggers.set_trigger(state, request)
            await self._reviews.review(state)
        self._reviews.owe(user)
        return trigger

    async def remove_trigger(self, user: UserKey, trigger_id: str) -> None:
        async with self._states.open(user) as state:
            await triggers.remove_trigger(state, trigger_id)

    async def with_words(self, user: UserKey, events: Sequence[Event]) -> list[StreamEvent]:
        """The events for a stream, each with the firing or starter that it delivers, unless that has been forgotten."""
        async with self._states.open(user) as state:
            starters = (await Outbound.of(state)).starters
            firings = {firing.id: firing for firing in await triggers.firings(state)}
        shown = [StreamEvent.model_validate(event, from_attributes=True) for event in events]
        for event in shown:
            if event.ref in firings:
                event.firing = firings[event.ref]
            elif event.detail.get("via") == "stream" and (starter := starters.get(event.ref)) and starter.delivered:
                event.starter = wire.Starter(**starter.delivered)
        return shown

    async def webhooks(self, user: UserKey) -> wire.Webhooks:
        async with self._states.open(user) as state:
            return await webhooks.listed(state)

    async def set_webhook(self, user: UserKey, request: wire.WebhookRequest) -> wire.NewWebhook:
        async with self._states.open(user) as state:
            hook = webhooks.set_hook(state, request, self.deployment)
        self._reviews.owe(user)
        return hook

    async def remove_webhook(self, user: UserKey, channel: str) -> None:
        async with self._states.open(user) as state:
            await webhooks.remove_hook(state, channel)

    async def effectiveness(self, user: UserKey) -> wire.Effectiveness:
        async with self._states.open(user) as state:
            await probes.settle(state)
            edges = list((await state.facts()).edges.values())
        reads: list[Event] = []
        after = 0
        while page := await self._graph.events(user, after, _EVENTS_PER_PAGE):
            reads += [event for event in page if event.detail.get("tokens")]
            after = page[-1].seq
        start = state.now - MEASURED
        closers = {edge.closed_by for edge in edges if edge.closed_by and edge.recorded_at >= start}
        turns = await said_within(self._graph, user, (place_after(start - timedelta(seconds=1)), ALL_TIME[1]))
        contents = Contents(state.head, [], edges, await self._graph.evidence(user, closers), turns)
        return effectiveness(state.agenda, contents, reads, state.now, state.settings)
