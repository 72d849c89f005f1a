"""An episode: a reported turn, kept until it is erased."""

from datetime import datetime
from typing import Any

from experience_memory.wire.fields import Role
from experience_memory.wire.interactions import InteractionState
from memory.values import Value


class Episode(Value, frozen=True, kw_only=True):
    id: str
    text: str
    timestamp: datetime
    seq: int = 0
    """Its place among the user's episodes in order of arrival, from 1. The writer sets it."""
    role: Role = "user"
    speaker: str | None = None
    session_id: str | None = None
    turn_number: int | None = None
    state: InteractionState = "queued"
    """How far extraction has come. The failed episodes are extraction's dead-letter list."""
    error: str | None = None
    imported: bool = False
    local_only: bool = False
    """Never sent to a language model."""
    via_model: bool = False
    """Reported over MCP, so a model wrote it and it cannot stand for the person's consent."""
    facts: tuple[dict[str, Any], ...] = ()
    """The calling agent's `Fact`s, kept until extraction has used them."""
    is_note: bool = False
    channel: str | None = None
    entities_mentioned: tuple[str, ...] = ()
    conversation_topic: str | None = None
    conversation_start: datetime | None = None
    user_timezone: str | None = None
    user_locale: str | None = None
    language: str | None = None
    stt_confidence: float | None = None
    speaking_rate: str | None = None
    noise_level: str | None = None
    activity: str | None = None
