"""A user's corrections, as evidence: they are folded with the rest, so they hold whatever arrives later."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from msgspec.structs import replace

from config.schema import Settings
from memory.errors import ConflictError, InvalidError
from memory.facts.claims import USER, Claim, Mention
from memory.facts.confidence import first_confidence
from memory.facts.graph import AFTER_EVERY_TURN, USER_ID, Edge, Entity, Evidence
from memory.facts.ledger import Ledger, mention_of
from memory.facts.names import name_key
from memory.facts.people import mention_key
from memory.facts.relations import SAME_AS, relation_named
from memory.facts.weighing import UNDATED_WISH
from memory.values import digest

_SIDES = ("subject", "object")


class Occasion(NamedTuple):
    """When a correction is made, and which version of the user's memory it makes."""

    now: datetime
    version: int
    settings: Settings

    def evidence(self, place: int, claim: Claim, not_before: datetime | None = None) -> Evidence:
        return Evidence(
            id=f"{digest(self.now, self.version)}-{place}",
            claim=claim,
            source="correction",
            confidence=first_confidence(claim, self.settings),
            temporal_type=claim.temporal_type or relation_named(claim.relation).temporal_type,
            said_at=max(self.now, not_before or self.now),
            recorded_at=self.now,
            order=(AFTER_EVERY_TURN, self.version, place),
        )


def retraction(ledger: Ledger, edge: Edge, occasion: Occasion) -> Evidence:
    claim = replace(restated(ledger, edge), stance="retracted")
    return replace(occasion.evidence(0, claim, edge.last_said_at), targets=edge.evidence_ids)


def revision(ledger: Ledger, edge: Edge, value: str, occasion: Occasion) -> list[Evidence]:
    """The last piece supports the resulting edge. For a relative or a pet, the new value is their name."""
    if edge.status not in ("active", "disputed"):
        raise ConflictError(f"this fact is {edge.status}; only a current one can be revised")
    old = restated(ledger, edge)
    named = old.subject if relation_named(edge.relation).role else old.object if old.object.role else None
    if named is not None:
        renamed = Mention(name=value, type=named.type, pin=digest(occasion.now, occasion.version))
        link = Claim(subject=named, relation=SAME_AS, object=renamed, quote="", replaces=True)
        return [occasion.evidence(place, claim, edge.last_said_at) for place, claim in enumerate((link, old))]
    kind = "thing" if old.object.type == "user" else old.object.type
    new = replace(old, object=Mention(name=value, type=kind), replaces=not edge.negated)
    stated = replace(occasion.evidence(1, new, edge.last_said_at), period=edge.occurred)
    if edge.temporal_type == "wish":
        runs_on = edge.expires_at is not None and edge.expires_at > stated.said_at
        expiry = edge.expires_at if runs_on else stated.said_at + UNDATED_WISH
        stated = replace(stated, expires_at=expiry, period=edge.occurred if runs_on else None)
    if name_key(value) == name_key(edge.object):
        return [replace(stated, claim=replace(new, replaces=False))]
    ending = occasion.evidence(0, replace(old, stance="ended"), edge.last_said_at)
    return [replace(ending, targets=edge.evidence_ids), stated]


def restated(ledger: Ledger, edge: Edge) -> Claim:
    """The edge as a plain statement about exactly the same entities, with none of the user's words quoted."""
    latest = ledger.evidence[edge.evidence_ids[-1]]
    subject, object_ = (
        replace(mention, anchor=mention_key(latest.id, side)) if mention.type in ("person", "pet") else mention
        for side, mention in zip(_SIDES, (latest.claim.subject, latest.claim.object), strict=True)
    )
    return Claim(
        subject=subject,
        relation=edge.relation,
        object=object_,
        quote="",
        stance="denies" if edge.negated else "holds",
        sentiment=edge.sentiment,
        temporal_type=edge.temporal_type,
    )


def merger(ledger: Ledger, gone: Entity, kept: Entity, occasion: Occasion) -> Evidence:
    if gone.id in (kept.id, USER_ID):
        raise InvalidError("an entity cannot be merged into itself, nor the user into anyone")
    subject, object_ = _pointing_at(ledger, gone), _pointing_at(ledger, kept)
    if subject.is_someone != object_.is_someone:
        raise InvalidError("a person or a pet can only be merged with another")
    latest = ledger.cast.latest.said_at if ledger.cast.latest else None
    return occasion.evidence(0, Claim(subject=subject, relation=SAME_AS, object=object_, quote=""), latest)


def _pointing_at(ledger: Ledger, entity: Entity) -> Mention:
    if entity.id == USER_ID:
        return USER
    if person := next((person for person in ledger.cast.people if person.id == entity.id), None):
        return replace(mention_of(person), anchor=person.mentions[0])
    edge = ledger.edges[min(ledger.edges_about[entity.id])]
    claim = ledger.evidence[edge.evidence_ids[0]].claim
    return claim.object if edge.object_id == entity.id else claim.subject


def separation(
    ledger: Ledger, entity: Entity, edge_ids: Collection[str], name: str | None, occasion: Occasion
) -> tuple[list[Evidence], set[str]]:
    """The evidence to rewrite and to remove so that these edges are about another entity."""
    about = ledger.edges_about[entity.id]
    if entity.id == USER_ID:
        raise InvalidError("the user cannot be split; retract the facts that are not theirs")
    if not about.issuperset(edge_ids):
        raise InvalidError("edge_ids must all be facts about this entity")
    if not name and about.issubset(edge_ids):
        raise InvalidError("edge_ids holds every fact about this entity, so nothing would be split; give a name")
    moving = {key for edge_id in edge_ids for key in ledger.edges[edge_id].evidence_ids}
    pin = digest(occasion.now, occasion.version)
    rewritten, links = [], set()
    for item in ledger.evidence.values():
        sides = [side for side in _SIDES if ledger.party(item, side).id == entity.id]
        moves = item.id in moving or not moving.isdisjoint(item.targets)
        if sides and item.claim.relation == SAME_AS and item.source == "correction" and not item.claim.replaces:
            links.add(item.id)
        elif sides and (moves or entity.type in ("person", "pet")):
            mentions = {side: _pinned(getattr(item.claim, side), entity, pin, name, moves=moves) for side in sides}
            rewritten.append(replace(item, claim=replace(item.claim, **mentions)))
    return rewritten, links


def _pinned(mention: Mention, entity: Entity, pin: str, name: str | None, *, moves: bool) -> Mention:
    if not moves:
        return replace(mention, pin=digest(pin), anchor="")
    if name and name_key(name) != name_key(entity.name):
        # A new name is enough to tell a thing apart, and lets later mentions of that name find it.
        return replace(mention, name=name, pin=pin if mention.is_someone else "", anchor="")
    was_merged_in = not mention.is_someone and name_key(mention.name) != name_key(entity.name)
    return mention if was_merged_in else replace(mention, pin=pin, anchor="")
