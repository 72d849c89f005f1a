"""From a report to the episode that is queued: secrets out, the time checked, and the id that makes it idempotent."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Any

from adapters.redaction import Redaction, redact
from adapters.stated_secrets import MARKER, is_label
from experience_memory.wire.fields import MAX_ID, MAX_TEXT, Metadata
from experience_memory.wire.interactions import Fact, Interaction
from memory.episodes import Episode
from memory.errors import InvalidError
from memory.values import UserKey, digest

_CLOCK_SKEW = timedelta(days=1)
_IN_WORDS = ("speaker", "channel", "conversation_topic", "user_locale", "language", "noise_level", "activity")
_AS_GIVEN = (
    *("role", "session_id", "turn_number", "is_note", "conversation_start", "user_timezone", "stt_confidence"),
    *("speaking_rate", "scope"),
)


def episode_of(
    user: UserKey, report: Interaction, now: datetime, redaction: Redaction | None = None, **marks: Any
) -> Episode:
    """`redaction` is that of the report's text; by default, patterns alone make it."""
    if report.timestamp is not None and report.timestamp > now + _CLOCK_SKEW:
        raise InvalidError("timestamp: it is more than a day ahead of the service's clock")
    if redaction is None:
        redaction = Redaction(report.text)
        redaction.remove_patterns()
    text, secrets = redaction.text, redaction.secrets
    known = [*secrets, *(word for word in dict.fromkeys(" ".join(secrets).split()) if word not in text)]

    def clean(detail: str) -> str:
        cleaned = Redaction(detail)
        cleaned.remove_known(known)
        cleaned.remove_patterns()
        return cleaned.text

    facts = tuple(_cleaned(fact, clean) for fact in report.facts)
    details = {name: getattr(report, name) for name in (*_AS_GIVEN, *_IN_WORDS)}
    details |= {name: clean(details[name])[:MAX_ID] for name in _IN_WORDS if details[name]}
    return Episode(
        id=digest(*user, report.idempotency_key or _identity(report, text, facts, now)),
        text=text,
        timestamp=report.timestamp or now,
        facts=tuple(fact.model_dump() | given for fact, given in zip(report.facts, facts, strict=True)),
        entities_mentioned=tuple(clean(name)[:MAX_ID] for name in report.entities_mentioned),
        metadata=clean_metadata(report.metadata, clean),
        **details,
        **marks,
    )


def clean_metadata(metadata: Metadata, clean: Callable[[str], str] = redact) -> dict[str, Any]:
    """A key may be all that gives a secret away."""
    texts = {key: value for key, value in metadata.items() if isinstance(value, str)}
    return metadata | {key: MARKER if is_label(key) else clean(value) for key, value in texts.items()}


def _identity(report: Interaction, text: str, facts: object, now: datetime) -> tuple[object, ...]:
    """A turn with no place in a session is told from a repetition of its words by its time, or else by the day."""
    placed = report.session_id is not None and report.turn_number is not None
    when = None if placed else report.timestamp.astimezone(UTC) if report.timestamp else now.date()
    where = (report.scope,) if report.scope and not placed else ()
    return report.session_id, report.turn_number, report.role, report.speaker, text, facts, when, *where


def _cleaned(fact: Fact, clean: Callable[[str], str]) -> dict[str, object]:
    longest = {"subject": MAX_ID, "relation": MAX_ID, "object": MAX_ID, "when": MAX_ID, "evidence": MAX_TEXT}
    given = fact.model_dump(exclude_defaults=True)
    # A model may restate a secret as a triple, where only the three parts together show what it is.
    phrase = f"{fact.relation.replace('_', ' ')} is {fact.object}"
    if redact(phrase) != phrase:
        given["object"] = MARKER
    return {name: clean(value)[: longest[name]] if name in longest else value for name, value in given.items()}
