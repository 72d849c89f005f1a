"""Keeps a user's own reminders in their state, and queues each when it falls due, in the same transaction."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from msgspec.structs import replace

from actors.proactive.outbound import Outbound
from memory.proactive.asks import ASKED, Ask
from memory.proactive.own_reminders import KEPT, KIND, Diary, Own


@asynccontextmanager
async def opened(outbound: Outbound) -> AsyncIterator[Diary]:
    """One that is changed takes back its starter, if that still waits."""
    state = outbound.state
    before = await state.all(KIND, Own)
    diary = Diary(before, state.now, state.settings.profile.timezone)
    yield diary
    for key in before.keys() - diary.reminders.keys():
        state.delete(KIND, key)
    for own in diary.reminders.values():
        state.wake_at(own.touched_at + KEPT if own.is_over else own.due_at)
        if (former := before.get(own.id)) != own:
            state.put(KIND, own.id, own, filter(None, [own.turn_id]))
            if former is None or former.asked_at != own.asked_at or former.status != own.status != "delivered":
                state.log("reminder.changed" if former else "reminder.set", own.id, status=own.status)


async def follow(outbound: Outbound) -> None:
    """One that was set before the user lost whom it names waits until they make it active again."""
    state = outbound.state
    facts = await state.facts()
    async with opened(outbound) as diary:
        for ask in sorted((await state.all(ASKED, Ask)).values(), key=lambda each: (each.said_at, each.seq, each.id)):
            state.delete(ASKED, ask.id)
            if (own := diary.heed(ask)) and own.asked_at == ask.said_at:
                outbound.withdraw_reminder(own.id)
            await asyncio.sleep(0)  # There may be thousands, and other users' calls are waiting.
        for own in list(diary.reminders.values()):
            if own.status == "active" and facts.is_out_of_place(own.text, own.asked_at):
                diary.reminders[own.id] = replace(own, status="suggested")
        for own in diary.fall_due():
            outbound.remind(own, diary.announcement(own))
