"""Running the service: its status, keys, dead letters and the stream of changes."""

from datetime import datetime
from typing import Any, Literal

from pydantic import ConfigDict, Field, model_validator
from typing_extensions import Self

from experience_memory.wire.fields import Name, Reply, Request
from experience_memory.wire.graph import DryRun

ActorState = Literal["starting", "running", "restarting", "failing"]


class Health(Reply):
    status: Literal["ok"] = "ok"


class ActorStatus(Reply):
    name: str
    role: str
    pid: int | None
    state: ActorState
    restarts: int
    node: str | None = None


class Queues(Reply):
    inbound: int
    """Acknowledged, and not yet stored as episodes."""
    extraction: int
    """Stored, and not yet read for facts."""
    dead_letters: int


class StoreStatus(Reply):
    provider: str
    state: Literal["up", "down"]


class ExtractorStatus(Reply):
    name: str
    """The one in use now: `local`, or the provider and model."""
    configured: str
    text_leaves_machine: bool
    fallback_reason: str | None = None
    """Why the local reader stands in for the configured model."""
    waiting_reason: str | None = None
    """The outage that extraction is waiting out."""
    tokens_today: int = 0


class Status(Reply):
    version: str
    pid: int
    """The `em serve` process."""
    actors: list[ActorStatus]
    """The gateway that answers comes first."""
    supervisor: str | None = None
    """The gateway that holds the lease, if one does."""
    queues: Queues
    stores: dict[str, StoreStatus]
    extractor: ExtractorStatus
    embedder: str
    fallbacks: list[str]
    """What callers get while some part is away."""
    warnings: list[str]


class Progress(Reply):
    caught_up: bool


class KeyRequest(Request):
    tenant: Name
    user: Name | None = None
    agent: bool = False
    """For a model: it reaches only the user's MCP tools."""

    @model_validator(mode="after")
    def _an_agent_has_a_user(self) -> Self:
        if self.agent and self.user is None:
            raise ValueError("an agent's key needs a user")
        return self


class Key(Reply):
    id: str
    tenant: str
    user: str | None
    agent: bool
    created_at: datetime


class NewKey(Key):
    key: str
    """Shown this once: only its hash is kept."""


class KeysRequest(Request):
    tenant: Name | None = None


class Keys(Reply):
    keys: list[Key]


class TenantRequest(DryRun):
    tenant: Name


class UsersRequest(Request):
    cursor: Name | None = None
    limit: int = Field(default=1000, ge=1, le=10_000)


class Users(Reply):
    users: list[str]
    next_cursor: str | None


class DeadLetter(Reply):
    id: str
    """The interaction's."""
    tenant: str
    user: str
    reason: str


class DeadLetters(Reply):
    dead_letters: list[DeadLetter]


class ReplayRequest(Request):
    ids: list[Name] | None = Field(default=None, max_length=10_000)
    """By default, all."""


class Replayed(Reply):
    replayed: int


class EventsRequest(Request):
    after: int = Field(default=0, ge=0, le=2**53)
    """The `seq` of the last event already seen."""
    limit: int = Field(default=1000, ge=1, le=10_000)


class Event(Reply):
    seq: int
    type: str
    at: datetime
    ref: str
    detail: dict[str, str | int | float]


class Events(Reply):
    events: list[Event]


class SettingsPatch(DryRun):
    """Any part of the settings, nested as in the configuration file. Null resets a key."""

    model_config = ConfigDict(extra="allow")


class UserSettings(Reply):
    """The settings in force, by section."""

    model_config = ConfigDict(extra="allow")

    profile: dict[str, Any]
