"""Probes, starters, reminders and webhooks, and how well they are received."""

from datetime import date, datetime
from typing import Annotated, Literal

from pydantic import Field

from experience_memory.wire.fields import Audience, Name, Reply, Request, Text, TurnNumber

StarterType = Literal["alert", "opportunity", "revision", "insight", "anticipation", "news"]
Outcome = Literal["accepted", "ignored", "deflected"]
Response = Literal["auto_execute", "suggest", "casual_mention", "defer"]
ReminderStatus = Literal["active", "suggested", "dismissed", "delivered"]
Cron = Annotated[str, Field(max_length=100)]
ReminderText = Annotated[Text, Field(min_length=1, max_length=1000)]


class ProbesRequest(Request):
    session_id: Name
    turn_number: TurnNumber
    """The user's turn that is being replied to."""
    active_topics: list[Name] = Field(default_factory=list, max_length=100)
    """What the conversation is about now, such as 'wine'."""
    entities_in_scope: list[Name] = Field(default_factory=list, max_length=100)
    """Who or what is being spoken of, such as 'Lena' or 'my wife'."""
    text: Text | None = None
    """The user's message. With none of these three, the session's last reported turn stands for them."""
    channel: Name | None = None
    """It sets the tone; by default, that of the session's last reported turn."""
    audience: Audience = "private"


class Probe(Reply):
    id: str
    text: str
    """The question, ready to be asked at the end of the reply."""
    topic: str
    kind: str
    """What sort of thing it asks for, such as 'birthday' or 'taste'."""
    priority: float
    context_fit: float
    language: str
    why: str


class Probes(Reply):
    probes: list[Probe] = Field(default_factory=list)


class WaitingProbe(Reply):
    question: str
    topic: str
    context_tags: list[str]
    priority: float
    earliest_delivery: datetime | None
    """When quiet hours and cooldowns are over; None if they are."""


class WaitingProbes(Reply):
    probes: list[WaitingProbe]


class OutcomeRequest(Request):
    id: Name
    outcome: Outcome
    """accepted: the user took it up. ignored: they passed over it. deflected: they did not want it."""


class StartersRequest(Request):
    channel: Name | None = None
    """Where they would be sent. One that the user has not listed in profile.starter_channels gets none."""
    activity: Name | None = None
    """What the user is doing, such as 'driving'; by default, what a turn of the last half hour reported."""
    audience: Audience = "private"


class Proposal(Reply):
    """Something that the agent could do about a starter. The service never does it."""

    action: str
    question: str
    """What to ask the user."""
    details: dict[str, str]
    needs_yes: bool
    """Do it only if the user agrees, and report their answer as the starter's outcome."""


class Starter(Reply):
    id: str
    type: StarterType
    text: str
    why: str
    relevance: float
    action: str | None = None
    response: Response | None = None
    """What the risk model allows for the action."""
    proposal: Proposal | None = None
    reminder_id: str | None = None
    """Set if this is a reminder that the user asked for."""
    language: str = "en"
    delivered_at: datetime | None = None
    outcome: Outcome | None = None


class Starters(Reply):
    starters: list[Starter] = Field(default_factory=list)


class WaitingStarter(Starter):
    held_by: str | None
    """The setting that keeps it back; None if the next pull gets it."""
    earliest_delivery: datetime | None
    """When quiet hours end, if they hold it."""
    expires_at: datetime


class Outbound(Reply):
    queue: str
    waiting: list[WaitingStarter]
    delivered: list[Starter]
    """Those of the last 30 days, the latest first."""


class RemindersRequest(Request):
    audience: Audience = "private"
    past: bool = False
    """Also the user's own that were delivered or dismissed in the last week."""


class Reminder(Reply):
    id: str
    text: str
    subject: str
    fires_on: date
    """The day from which it is brought up, which may have passed."""
    date: date
    """The next birthday, or the day of `due_at`."""
    due_at: datetime
    """For a birthday, the start of that day."""
    cron: str | None = None
    status: ReminderStatus
    """suggested: it comes only once the user has made it active."""
    edge_id: str
    """The birthday's; empty for a reminder of the user's own."""


class Reminders(Reply):
    reminders: list[Reminder] = Field(default_factory=list)


class NewReminder(Request):
    text: ReminderText
    due_at: datetime | None = None
    """Without an offset, it is on the user's clock. With `cron`, it may be left out."""
    cron: Cron | None = None
    """Five fields, on the user's clock."""


class ReminderChange(Request):
    id: Name
    status: Literal["active", "dismissed"] | None = None
    due_at: datetime | None = None
    snooze_minutes: int | None = Field(None, ge=1, le=527_040)
    """From now, or from its time if that is still ahead."""
    cron: Cron | None = None
    """Empty ends the repeating."""
    text: ReminderText | None = None


class ChannelRequest(Request):
    channel: Name


class WebhookRequest(ChannelRequest):
    url: str = Field(max_length=2048)


class Webhook(Reply):
    channel: str
    host: str
    """The rest of the address may hold a token, and is never shown again."""
    last_error: str | None = None


class NewWebhook(Webhook):
    secret: str
    """What deliveries are signed with. It is shown this once."""


class Webhooks(Reply):
    webhooks: list[Webhook]


class Measure(Reply):
    value: float | None
    """None while there is nothing to measure."""
    samples: int
    healthy: str
    advice: str | None
    """What to change, once there are enough samples and the value is out of its healthy range."""


class Effectiveness(Reply):
    days: int
    probe_acceptance_rate: Measure
    starter_engagement_rate: Measure
    probe_annoyance: Measure
    graph_growth_per_week: Measure
    correction_rate: Measure
    false_positive_rate: Measure
    facts_per_thousand_tokens: Measure
    probes_per_week: int
    """The limit in force, which annoyance lowers."""
