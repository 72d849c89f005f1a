"""Probes, starters, reminders, webhooks and effectiveness."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING

from adapters.redaction import redact
from experience_memory.wire import proactive as wire
from gateway.calls import USER_PATH, Call, Nothing, Operation, repeatable
from memory.errors import UnavailableError

if TYPE_CHECKING:
    from actors.messages.proactive import EngineMessages

_PATIENCE = 3
"""In query timeouts: a model may be wording the reply."""


def _engine(call: Call) -> "EngineMessages":
    return call.service.peers.proactive(call.user)


@asynccontextmanager
async def _in_time(call: Call) -> AsyncIterator[float]:
    """Gives the time after which the engine must hand nothing over, since nobody would receive it."""
    seconds = _PATIENCE * call.service.settings.actors.query_timeout_ms / 1000
    async with asyncio.timeout(seconds):
        yield time.time() + 0.8 * seconds


async def probes(call: Call, request: wire.ProbesRequest) -> wire.Probes:
    """A question worth putting to the user now, if any. Ask it at the end of your reply."""
    if request.audience == "private" and "proactive" not in call.service.away():
        request.text = request.text and redact(request.text)
        request.active_topics = list(map(redact, request.active_topics))
        request.entities_in_scope = list(map(redact, request.entities_in_scope))
        with suppress(UnavailableError, TimeoutError):
            async with _in_time(call) as deadline:
                return await repeatable(lambda: _engine(call).probes(call.user, request, deadline))
    return wire.Probes()


async def waiting_probes(call: Call, _: Nothing) -> wire.WaitingProbes:
    """The questions that wait for their moment. Reading them counts nothing."""
    return await repeatable(lambda: _engine(call).waiting_probes(call.user))


async def probe_outcome(call: Call, request: wire.OutcomeRequest) -> None:
    """Say how the user took a probe. Without this, it is read from their next turn."""
    await repeatable(lambda: _engine(call).probe_outcome(call.user, request))


async def starters(call: Call, request: wire.StartersRequest) -> wire.Starters:
    """Take what to tell the user unasked, such as a reminder. Each is given once."""
    if request.audience == "private" and "proactive" not in call.service.away():
        with suppress(UnavailableError, TimeoutError):
            async with _in_time(call) as deadline:
                return await _engine(call).starters(call.user, request, deadline)
    return wire.Starters()


async def outbound(call: Call, _: Nothing) -> wire.Outbound:
    """The starters that wait, with what holds each back, and those that were sent, with why. Reading counts nothing."""
    return await repeatable(lambda: _engine(call).outbound(call.user))


async def starter_outcome(call: Call, request: wire.OutcomeRequest) -> None:
    """Say how the user took a starter. Act on its `proposal` only after their yes."""
    await repeatable(lambda: _engine(call).starter_outcome(call.user, request))


async def reminders(call: Call, request: wire.RemindersRequest) -> wire.Reminders:
    """List the reminders, soonest first."""
    if request.audience == "group":
        return wire.Reminders()
    return await repeatable(lambda: _engine(call).reminders(call.user, past=request.past))


async def set_reminder(call: Call, request: wire.NewReminder) -> wire.Reminder:
    """Set a reminder that the user asks for; `cron` repeats it. It comes as a starter."""
    request.text = redact(request.text)
    return await repeatable(lambda: _engine(call).set_reminder(call.user, request))


async def change_reminder(call: Call, request: wire.ReminderChange) -> None:
    """Move, snooze or dismiss a reminder."""
    request.text = request.text and redact(request.text)
    await _engine(call).change_reminder(call.user, request)


async def webhooks(call: Call, _: Nothing) -> wire.Webhooks:
    """The channels that have a webhook, without their addresses or secrets."""
    return await repeatable(lambda: _engine(call).webhooks(call.user))


async def set_webhook(call: Call, request: wire.WebhookRequest) -> wire.NewWebhook:
    """Have starters pushed to an address for one of the user's channels. The reply holds the signing secret."""
    return await repeatable(lambda: _engine(call).set_webhook(call.user, request))


async def remove_webhook(call: Call, request: wire.ChannelRequest) -> None:
    """Stop pushing on a channel."""
    await _engine(call).remove_webhook(call.user, request.channel)


async def effectiveness(call: Call, _: Nothing) -> wire.Effectiveness:
    """How probes, starters and learning have fared over the last 30 days, with advice on the settings."""
    return await repeatable(lambda: _engine(call).effectiveness(call.user))


_PROBES, _STARTERS = f"{USER_PATH}/probes", f"{USER_PATH}/starters"
_REMINDERS, _WEBHOOKS = f"{USER_PATH}/reminders", f"{USER_PATH}/webhooks"

OPERATIONS = (
    Operation("POST", _PROBES, probes, wire.ProbesRequest, wire.Probes, tool="em_get_probes", effect="adds"),
    Operation("GET", _PROBES, waiting_probes, reply=wire.WaitingProbes),
    Operation(
        "POST", f"{_PROBES}/{{id}}/outcome", probe_outcome, wire.OutcomeRequest, tool="em_probe_outcome", effect="adds"
    ),
    Operation("POST", _STARTERS, starters, wire.StartersRequest, wire.Starters, tool="em_get_starters", effect="adds"),
    Operation("GET", _STARTERS, outbound, reply=wire.Outbound),
    Operation(
        "POST",
        f"{_STARTERS}/{{id}}/outcome",
        starter_outcome,
        wire.OutcomeRequest,
        tool="em_starter_outcome",
        effect="adds",
    ),
    Operation("GET", _REMINDERS, reminders, wire.RemindersRequest, wire.Reminders, tool="em_get_reminders"),
    Operation("POST", _REMINDERS, set_reminder, wire.NewReminder, wire.Reminder, tool="em_set_reminder", effect="adds"),
    Operation(
        "PATCH", f"{_REMINDERS}/{{id}}", change_reminder, wire.ReminderChange, tool="em_change_reminder", effect="adds"
    ),
    Operation("GET", _WEBHOOKS, webhooks, reply=wire.Webhooks),
    Operation("PUT", f"{_WEBHOOKS}/{{channel}}", set_webhook, wire.WebhookRequest, wire.NewWebhook, effect="adds"),
    Operation("DELETE", f"{_WEBHOOKS}/{{channel}}", remove_webhook, wire.ChannelRequest, effect="destroys"),
    Operation("GET", f"{USER_PATH}/effectiveness", effectiveness, reply=wire.Effectiveness),
)
