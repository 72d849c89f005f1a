"""Writes a thread of evidence down as an edge: its wording, confidence and privacy level."""

from config.schema import Settings
from experience_memory.wire.fields import PrivacyLevel
from memory.facts.claims import Claim
from memory.facts.confidence import reinforced
from memory.facts.graph import Edge
from memory.facts.kindred import DIETS
from memory.facts.relations import relation_named
from memory.facts.roles import role_words
from memory.facts.sensitivity import is_health, level_of_text
from memory.facts.timeline import Thread


def edge_of(thread: Thread, edge_id: str, settings: Settings) -> Edge:
    support = [testimony.evidence for testimony in thread.support]
    first, last = thread.first, max(support, key=lambda evidence: evidence.position)
    best = next((evidence for evidence in reversed(support) if not evidence.weak), last)
    confidence = support[0].confidence
    for evidence in support[1:]:
        confidence = reinforced(confidence, evidence.confidence, weak=evidence.weak, settings=settings)
    dated = thread.dated
    is_occasion = best.temporal_type in ("episode", "wish")
    is_attribute = relation_named(best.claim.relation).attribute
    return Edge(
        id=edge_id,
        subject_id=first.subject_id,
        subject=first.subject,
        relation=first.evidence.claim.relation,
        object_id=first.object.id,
        object=thread.value,
        predicate=_predicate(first.evidence.claim.relation, best.claim, thread),
        confidence=round(confidence, 6),
        temporal_type=best.temporal_type,
        quote=last.claim.quote,
        evidence_ids=tuple(evidence.id for evidence in support),
        episode_ids=tuple(evidence.episode_id for evidence in support if evidence.episode_id),
        recorded_at=min(evidence.recorded_at for evidence in support),
        last_said_at=last.said_at,
        level=_level(thread, settings),
        status=thread.status,
        negated=thread.negated,
        mechanism=best.claim.mechanism,
        hedge=best.claim.hedge,
        sentiment=best.claim.sentiment,
        upcoming=last.claim.stance == "upcoming",
        valid_from=thread.valid_from,
        valid_to=thread.valid_to,
        since=thread.since,
        until=thread.until,
        occurred=dated.period if dated and is_occasion else None,
        expires_at=thread.expires_at if best.temporal_type == "wish" else None,
        retired_at=thread.closed_by.recorded_at if thread.closed_by else None,
        closed_by=thread.closed_by.id if thread.closed_by else None,
        scope=first.evidence.claim.scope,
        is_diet=best.claim.broader == "diet" or (is_attribute and thread.value.lower() in DIETS),
    )


def _predicate(name: str, claim: Claim, thread: Thread) -> str:
    relation, value = relation_named(name), thread.value
    if relation.ownership and claim.object.role:
        species = role_words(claim.object.role)
        value = f"a {species}" if value.endswith(species) else f"a {species} named {value}"
    if thread.negated:
        return relation.denial.format(value)
    if relation.soon and thread.support[-1].evidence.claim.stance == "upcoming":
        return relation.soon.format(value)
    if claim.hedge in ("moderate", "strong"):
        wording = relation.wording
        doubted = f"may be {wording[3:]}" if wording.startswith("is ") else f"possibly {wording}"
        return (relation.perhaps or doubted).format(value)
    return ((claim.sentiment == "strong" and relation.strongly) or relation.wording).format(value)


def _level(thread: Thread, settings: Settings) -> PrivacyLevel:
    if any(testimony.evidence.claim.sensitive for testimony in thread.support):
        return "L3"
    if not settings.privacy.auto_pii_detection:
        return "L3" if is_health(thread.value) else thread.first.relation.level
    claim = thread.first.evidence.claim
    names_someone = any(mention.type == "person" and mention.name for mention in (claim.subject, claim.object))
    return "L3" if names_someone else max(thread.first.relation.level, level_of_text(thread.value))
