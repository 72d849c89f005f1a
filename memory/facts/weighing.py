"""From a turn's claims to evidence: whose facts they are, how sure, and when."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from msgspec.structs import replace

from config.layers import for_entity
from config.schema import Settings
from experience_memory.wire.fields import TemporalType
from memory.episodes import Episode
from memory.facts.claims import USER, Claim, Mention
from memory.facts.confidence import first_confidence
from memory.facts.graph import Evidence, Period, Source
from memory.facts.names import name_key, thing_key
from memory.facts.relations import SAME_AS, relation_named
from memory.facts.scopes import is_of_the_work
from memory.facts.sensitivity import is_health
from memory.language import is_english
from memory.time.birthdays import Birthday, birthday_words, parse_birthday
from memory.time.languages import in_english
from memory.time.phrases import is_lasting, resolve
from memory.time.spans import Direction
from memory.values import digest

UNDATED_WISH = timedelta(days=365)
"""How long a wish with no date lasts after it was last mentioned."""

_WAS = re.compile(r"\bwas\b", re.IGNORECASE)
_FAST_SPEECH, _IN_NOISE = 0.9, 0.85


def worth_reading(episode: Episode, settings: Settings) -> bool:
    heard_well = episode.stt_confidence is None or episode.stt_confidence >= settings.extraction.stt_confidence_floor
    return episode.role == "user" and heard_well


def weigh(
    claims: Sequence[tuple[Claim, Source]], episode: Episode, now: datetime, settings: Settings
) -> list[Evidence]:
    """Where two sources claim the same, the first counts."""
    zone = episode.user_timezone or settings.profile.timezone
    weighed = []
    for place, (claim, source) in enumerate(_within_limits(claims, settings)):
        claim = _as_spoken(claim, episode, settings)
        own = _settings_for(claim, settings)
        confidence = min(first_confidence(claim, own), claim.certainty) * _clarity(episode, own)
        inferred = claim.mechanism == "inferential"
        if confidence < own.extraction.min_storage_confidence or (
            inferred and not own.extraction.enable_indirect_inference
        ):
            continue
        dated = _dated(claim, episode.timestamp, zone)
        if dated is None:
            continue
        claim, temporal_type, period = dated
        wish_ends = period.end if period else episode.timestamp + UNDATED_WISH
        weighed.append(
            Evidence(
                id=digest(episode.id, place),
                claim=claim,
                source=source,
                confidence=confidence,
                temporal_type=temporal_type,
                said_at=episode.timestamp,
                recorded_at=now,
                order=(episode.turn_number or 0, episode.seq, place),
                period=period,
                expires_at=wish_ends if temporal_type == "wish" else None,
                episode_id=episode.id,
                session_id=episode.session_id,
            )
        )
    return weighed


def _within_limits(claims: Sequence[tuple[Claim, Source]], settings: Settings) -> Iterator[tuple[Claim, Source]]:
    said_by: dict[tuple[str, str, str], Source] = {}
    entities: set[str] = set()
    kept = 0
    for claim, source in claims:
        subject, object_ = (thing_key(mention.name) or mention.role for mention in (claim.subject, claim.object))
        if said_by.setdefault((subject, claim.relation, object_), source) != source:
            continue
        named = {
            key
            for key, mention in ((subject, claim.subject), (object_, claim.object))
            if mention.type not in ("user", "value")
        }
        if len(entities | named) > settings.extraction.max_entities_per_message:
            continue
        if kept == settings.extraction.max_relations_per_message:
            return
        entities |= named
        kept += 1
        yield claim, source


def _as_spoken(claim: Claim, episode: Episode, settings: Settings) -> Claim:
    if episode.speaker and name_key(episode.speaker) != name_key(USER.name):
        speaker = Mention(name=episode.speaker, type="person")
        claim = replace(claim, subject=_said_by(claim.subject, speaker), object=_said_by(claim.object, speaker))
    if episode.scope and is_of_the_work(claim):
        claim = replace(claim, scope=episode.scope)
    if episode.speaking_rate == "fast" and claim.hedge == "moderate":
        claim = replace(claim, hedge="strong")
    return claim if settings.extraction.enable_sentiment else replace(claim, sentiment="neutral")


def _said_by(mention: Mention, speaker: Mention) -> Mention:
    if mention.type == "user":
        return speaker
    return replace(mention, owner=_said_by(mention.owner or USER, speaker)) if mention.role else mention


def _clarity(episode: Episode, settings: Settings) -> float:
    """The recogniser's own confidence already counts the noise."""
    guessed = _IN_NOISE if episode.noise_level == "high" else 1.0
    heard = guessed if episode.stt_confidence is None else episode.stt_confidence
    return (heard if settings.extraction.stt_confidence_scale else 1.0) * (
        _FAST_SPEECH if episode.speaking_rate == "fast" else 1.0
    )


def _settings_for(claim: Claim, settings: Settings) -> Settings:
    if not settings.entity_overrides:
        return settings
    for mention in (claim.subject, claim.object):
        settings = for_entity(settings, [name for name in (mention.name, mention.role) if name], mention.type)
    if relation_named(claim.relation).health or claim.sensitive or is_health(claim.object.name):
        settings = for_entity(settings, ["health"], "concept")
    return settings


def _dated(claim: Claim, said_at: datetime, zone: str | None) -> tuple[Claim, TemporalType, Period | None] | None:
    """None for a change that is only announced: until it happens, the present fact stands."""
    relation = relation_named(claim.relation)
    temporal_type = claim.temporal_type or relation.temporal_type
    english = is_english(claim.quote)
    if relation.form == "birth date":
        return _with_its_day(claim, said_at, zone, english=english), temporal_type, None
    if not claim.when or claim.relation == SAME_AS:
        return claim, temporal_type, None
    if is_lasting(claim.when):
        return claim, "trait" if temporal_type == "episode" else temporal_type, None
    ahead = temporal_type == "wish" or claim.stance == "upcoming"
    period = resolve(claim.when, said_at, zone, "future" if ahead else "past", english=english)
    if period is None or ahead or period.start <= said_at:
        return claim, temporal_type, period
    if claim.stance == "ended":
        return None
    if relation.as_a_plan and claim.stance != "denies":
        planned, wording = relation.as_a_plan
        plan = Mention(name=wording.format(claim.object.name), type="event")
        return replace(claim, relation=planned, object=plan, stance="holds", replaces=False), "wish", period
    return claim, temporal_type, period


def _with_its_day(claim: Claim, said_at: datetime, zone: str | None, *, english: bool) -> Claim:
    """A birthday that is 'tomorrow' is on that day of every year."""
    words = claim.object.name
    born = parse_birthday(words if english else in_english(words)) or parse_birthday(in_english(words))
    if born is None:
        direction: Direction = "past" if claim.stance == "past" or _WAS.search(claim.quote) else "future"
        period = resolve(words, said_at, zone, direction, english=english)
        if told := period and re.fullmatch(r"\d{4}-(\d\d)(?:-(\d\d))?", period.told):
            born = Birthday(int(told[1]), int(told[2]) if told[2] else None)
    return replace(claim, object=replace(claim.object, name=birthday_words(born))) if born else claim
