"""A user's corrections, as evidence: they are folded with the rest, so they hold whatever arrives later."""

from datetime import datetime
from typing import Literal, NamedTuple

from msgspec.structs import replace

from config.schema import Settings
from memory.errors import ConflictError, InvalidError
from memory.facts.claims import Claim, Mention
from memory.facts.confidence import first_confidence
from memory.facts.graph import AFTER_EVERY_TURN, Edge, Evidence
from memory.facts.ledger import Ledger
from memory.facts.names import name_key
from memory.facts.people import mention_key
from memory.facts.relations import SAME_AS, relation_named, tie_for
from memory.facts.roles import is_pet, role_named
from memory.facts.values import checked_value
from memory.facts.weighing import UNDATED_WISH
from memory.values import digest

SIDES = ("subject", "object")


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


def revision(
    ledger: Ledger, edge: Edge, value: str, occasion: Occasion, part: Literal["name", "role"] | None = None
) -> list[Evidence]:
    """The last piece supports the resulting edge. For a relative or a pet, the value is a name or a role."""
    if edge.status not in ("active", "disputed"):
        raise ConflictError(f"this fact is {edge.status}; only a current one can be revised")
    old = restated(ledger, edge)
    named = old.subject if relation_named(edge.relation).role else old.object if old.object.role else None
    if named is None and part:
        raise InvalidError("part: this fact is about no relative or pet")
    if named is not None and (role := _role_meant(named, value, part)):
        return _in_another_role(edge, old, named, role, occasion)
    value = checked_value("personal name" if named else relation_named(edge.relation).form, value)
    if named is not None:
        renamed = Mention(name=value, type=named.type, pin=digest(occasion.now, occasion.version))
        link = Claim(subject=named, relation=SAME_AS, object=renamed, quote="", replaces=True)
        return [occasion.evidence(place, claim, edge.last_said_at) for place, claim in enumerate((link, old))]
    kind = "thing" if old.object.type == "user" else old.object.type
    new = replace(old, object=Mention(name=value, type=kind, kind=old.object.kind), replaces=not edge.negated)
    stated = replace(occasion.evidence(1, new, edge.last_said_at), period=edge.occurred)
    if edge.temporal_type == "wish":
        runs_on = edge.expires_at is not None and edge.expires_at > stated.said_at
        expiry = edge.expires_at if runs_on else stated.said_at + UNDATED_WISH
        stated = replace(stated, expires_at=expiry, period=edge.occurred if runs_on else None)
    if name_key(value) == name_key(edge.object):
        return [replace(stated, claim=replace(new, replaces=False))]
    ending = occasion.evidence(0, replace(old, stance="ended"), edge.last_said_at)
    return [replace(ending, targets=edge.evidence_ids), stated]


def _role_meant(whom: Mention, value: str, part: str | None) -> str | None:
    role = role_named(name_key(value))
    fits = role is not None and is_pet(role) == (whom.type == "pet")
    if part == "role" and not fits:
        example = "a kind of pet, such as cat" if whom.type == "pet" else "a role, such as cousin or colleague"
        raise InvalidError(f"object: it must be {example}")
    return role if fits and (part == "role" or (part is None and role != whom.role)) else None


def _in_another_role(edge: Edge, old: Claim, whom: Mention, role: str, occasion: Occasion) -> list[Evidence]:
    if whom.type == "pet":
        new = replace(old, object=replace(whom, role=role), replaces=True)
    else:
        new = replace(old, subject=replace(whom, role=role), relation=tie_for(role), replaces=not edge.negated)
    stated = occasion.evidence(1, new, edge.last_said_at)
    if new.relation == old.relation:
        return [stated]
    ending = occasion.evidence(0, replace(old, stance="ended"), edge.last_said_at)
    return [replace(ending, targets=edge.evidence_ids), stated]


def restated(ledger: Ledger, edge: Edge) -> Claim:
    """The edge as a plain statement about exactly the same entities, with none of the user's words quoted."""
    latest = ledger.evidence[edge.evidence_ids[-1]]
    subject, object_ = (
        replace(mention, anchor=mention_key(latest.id, side)) if mention.type in ("person", "pet") else mention
        for side, mention in zip(SIDES, (latest.claim.subject, latest.claim.object), strict=True)
    )
    return Claim(
        subject=subject,
        relation=edge.relation,
        object=object_,
        quote="",
        stance="denies" if edge.negated else "holds",
        sentiment=edge.sentiment,
        temporal_type=edge.temporal_type,
        about_work=latest.claim.about_work,
        scope=edge.scope,
        is_single=latest.claim.is_single,
    )
