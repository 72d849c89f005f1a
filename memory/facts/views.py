"""Stored values as a reader sees them at some time: facts fade, wishes expire and ages move."""

from collections.abc import Iterable
from datetime import UTC, datetime

from config.schema import Settings
from experience_memory.wire import graph as wire
from experience_memory.wire import interactions
from experience_memory.wire.fields import EdgeStatus
from memory.episodes import Episode
from memory.facts.confidence import decayed
from memory.facts.graph import Edge, Entity
from memory.facts.relations import BIRTHDAYS, relation_named
from memory.facts.roles import role_words
from memory.time.birthdays import birthdays_between, parse_birthday
from memory.time.telling import day_told, on_their_clock

_DAYS_IN_YEAR = 365.25


def standing(edge: Edge, at: datetime, settings: Settings) -> tuple[EdgeStatus, float]:
    """The status and confidence at a time."""
    confidence = decayed(edge, at, settings)
    if edge.status != "active":
        return edge.status, confidence
    if edge.expires_at is not None and at > edge.expires_at:
        return "expired", confidence
    return "archived" if confidence < settings.confidence.archive_threshold else "active", confidence


def held_at(edge: Edge, at: datetime) -> bool:
    """Whether, by all that is known now, the fact was true then. One whose start was never told held until its end."""
    if edge.status in ("retracted", "disputed") or at < (edge.valid_from or at):
        return False
    return (edge.valid_to is None or at < edge.valid_to) and (edge.expires_at is None or at <= edge.expires_at)


def birthday_among(edges: Iterable[Edge], subject_id: str) -> str | None:
    current = (edge for edge in edges if edge.relation in BIRTHDAYS and edge.status == "active" and not edge.negated)
    return next((edge.object for edge in current if edge.subject_id == subject_id), None)


def view_edge(edge: Edge, at: datetime, settings: Settings, birthday: str | None = None) -> wire.Edge:
    """`birthday` is the subject's, which an age needs in order to move on the right day."""
    status, confidence = standing(edge, at, settings)
    value, statement, zone = edge.object, edge.statement, settings.profile.timezone
    relation = relation_named(edge.relation)
    if relation.form == "years" and (age := _age_at(edge, at, birthday, zone)) is not None:
        value = str(age)
        statement = f"{edge.subject} {relation.wording.format(age)}"
    elif relation.role and edge.subject.endswith(words := role_words(relation.role)):
        article = "no" if edge.negated else "an" if words[0] in "aeiou" else "a"
        statement = f"{edge.object} has {article} {words}"
    return wire.Edge(
        id=edge.id,
        subject=edge.subject,
        relation=edge.relation,
        object=value,
        subject_id=edge.subject_id,
        object_id=edge.object_id,
        statement=statement,
        negated=edge.negated,
        confidence=round(confidence, 4),
        temporal_type=edge.temporal_type,
        status=status,
        mechanism=edge.mechanism,
        sentiment=edge.sentiment,
        privacy_level=edge.level,
        valid_from=edge.valid_from and edge.valid_from.astimezone(UTC),
        valid_to=edge.valid_to and edge.valid_to.astimezone(UTC),
        occurred_at=edge.occurred.start if edge.occurred else None,
        expires_at=edge.expires_at and edge.expires_at.astimezone(UTC),
        true_from=_told(edge.valid_from, edge.since, zone),
        true_until=_told(edge.valid_to, edge.until, zone),
        occurred=edge.occurred and _told(edge.occurred.start, edge.occurred.told, zone),
        expires_on=edge.expires_at and day_told(edge.expires_at.astimezone(edge.last_said_at.tzinfo), zone),
        last_said_on=day_told(edge.last_said_at, zone),
        recorded_at=edge.recorded_at,
        retired_at=edge.retired_at,
        last_reinforced=edge.last_said_at.astimezone(UTC),
        evidence_count=len(edge.evidence_ids),
        superseded_by=edge.superseded_by,
        refines=edge.refines,
        scope=edge.scope or None,
    )


def _told(moment: datetime | None, told: str, zone: str | None) -> str | None:
    return (told or day_told(moment, zone)) if moment else None


def _age_at(edge: Edge, at: datetime, birthday: str | None, zone: str | None) -> int | None:
    """The age after the birthdays that have passed since it was stated; None while there have been none."""
    if edge.negated or edge.status == "retracted" or not edge.object.isdecimal():
        return None
    until = min(at, edge.valid_to or at)
    born = parse_birthday(birthday) if birthday else None
    if born is not None and born.month is not None:
        said_at = on_their_clock(edge.last_said_at, zone)
        passed = birthdays_between(born, said_at.date(), until.astimezone(said_at.tzinfo).date())
    else:
        passed = int((until - edge.last_said_at).days / _DAYS_IN_YEAR)
    return int(edge.object) + passed - edge.upcoming if passed > 0 else None


def view_entity(entity: Entity) -> wire.Entity:
    role = role_words(entity.role) if entity.role else None
    return wire.Entity(
        id=entity.id,
        name=entity.name,
        type=entity.type,
        aliases=list(entity.aliases),
        role=role,
        kind=entity.kind or None,
    )


def view_episode(episode: Episode, outdated: bool, zone: str | None) -> interactions.Episode:
    began = episode.conversation_start
    return interactions.Episode(
        id=episode.id,
        text=episode.text,
        role=episode.role,
        speaker=episode.speaker,
        session_id=episode.session_id,
        turn_number=episode.turn_number,
        timestamp=episode.timestamp.astimezone(UTC),
        local_time=on_their_clock(episode.timestamp, zone),
        conversation_seconds=max((episode.timestamp - began).total_seconds(), 0) if began else None,
        channel=episode.channel,
        outdated=outdated,
        read_by=episode.read_by or None,
        scope=episode.scope,
        metadata=episode.metadata,
        document=episode.document,
    )
