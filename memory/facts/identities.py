"""Merging two entities, and splitting one: the user's word on who is who."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from memory.errors import InvalidError
from memory.facts.claims import USER, Claim, Mention
from memory.facts.corrections import SIDES, Occasion
from memory.facts.graph import USER_ID, Entity, Evidence
from memory.facts.ledger import Ledger, mention_of
from memory.facts.names import name_key, thing_key
from memory.facts.people import Cast, Person, mention_key
from memory.facts.relations import SAME_AS, relation_named
from memory.values import digest


class Separation(NamedTuple):
    put: list[Evidence]
    remove: set[str]
    witness: tuple[str, str]
    """Evidence, and the side of it, that is now about the entity that the facts went to."""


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
) -> Separation:
    """Makes these facts another entity's. If they came with a merge, it is undone, and the rest go back with them."""
    about = ledger.edges_about[entity.id]
    if entity.id == USER_ID:
        raise InvalidError("the user cannot be split; retract the facts that are not theirs")
    if not about.issuperset(edge_ids):
        raise InvalidError("edge_ids must all be facts about this entity")
    split = (_PersonSplit if entity.type in ("person", "pet") else _ThingSplit)(
        ledger, entity, edge_ids, name, occasion
    )
    separated = split.separated()
    if not name and about.issubset(edge_ids) and not split.undoes_merge:
        raise InvalidError("edge_ids holds every fact about this entity, so nothing would be split; give a name")
    return separated


class _Split:
    def __init__(
        self, ledger: Ledger, entity: Entity, edge_ids: Collection[str], name: str | None, occasion: Occasion
    ) -> None:
        self.undoes_merge = False
        self._ledger, self._entity, self._name, self._occasion = ledger, entity, name, occasion
        self._pin = digest(occasion.now, occasion.version)
        self._places = [
            (item, side)
            for item in sorted(ledger.evidence.values(), key=lambda item: item.position)
            for side in SIDES
            if ledger.party(item, side).id == entity.id
        ]
        self._links = [item for item, side in self._places if side == "subject" and _is_link(item)]
        self._places = [(item, side) for item, side in self._places if not _is_link(item)]
        self._facts = [set(ledger.edges[edge_id].evidence_ids) for edge_id in edge_ids]

    def _with_their_endings(self, keys: set[str]) -> set[str]:
        closers = (self._ledger.edges[self._ledger.edge_of[key]] for key in keys if key in self._ledger.edge_of)
        ended = {edge.closed_by for edge in closers if edge.closed_by and edge.closed_by not in self._ledger.edge_of}
        return keys | ended | {item.id for item, _ in self._places if not keys.isdisjoint(item.targets)}

    def _rewritten(self, mentions: dict[tuple[str, str], Mention]) -> list[Evidence]:
        changed: dict[str, Evidence] = {}
        for (key, side), mention in mentions.items():
            item = changed.get(key, self._ledger.evidence[key])
            changed[key] = replace(item, claim=replace(item.claim, **{side: mention}), kept=True)
        return list(changed.values())


class _ThingSplit(_Split):
    def separated(self) -> Separation:
        moving, own = self._with_their_endings(set().union(*self._facts)), thing_key(self._entity.name)
        places = {(item.id, side): getattr(item.claim, side) for item, side in self._places if item.id in moving}
        merged_in = {place: mention for place, mention in places.items() if thing_key(mention.name) != own}
        names = {thing_key(mention.name) for mention in merged_in.values()}
        links = {link.id for link in self._links if thing_key(link.claim.subject.name) in names}
        self.undoes_merge = bool(links)
        # A fact that both had stays with both.
        shared = {key for fact in self._facts if any(key in fact for key, _ in merged_in) for key in fact}
        places = {place: each for place, each in places.items() if place in merged_in or place[0] not in shared}
        if self._name and name_key(self._name) != name_key(self._entity.name):
            # A new name is enough to tell a thing apart, and lets later mentions of that name find it.
            moved = {place: replace(each, name=self._name, pin="") for place, each in places.items()}
        elif links:
            moved = {place: next(iter(merged_in.values())) for place in places.keys() - merged_in.keys()}
        else:
            moved = {place: replace(each, name=self._entity.name, pin=self._pin) for place, each in places.items()}
        return Separation(self._rewritten(moved), links, next(iter(places)))


class _PersonSplit(_Split):
    def separated(self) -> Separation:
        whole = next(person for person in self._ledger.cast.people if person.id == self._entity.id)
        chosen = set().union(*self._facts)
        for link, leaver, stayer in self._merges():
            theirs, others = (self._evidence_of(person, link) for person in (leaver, stayer))
            if chosen.isdisjoint(theirs):
                if self._name or not self._supporting(others) <= chosen:
                    continue
                leaver, stayer, theirs = stayer, leaver, others
            self.undoes_merge = True
            crossing = {key for fact in self._facts if fact.isdisjoint(theirs) for key in fact}
            moving = theirs | self._with_their_endings(crossing)
            witness = next((item.id, side) for item, side in self._places if item.id in moving)
            if not self._name and moving == self._evidence_of(leaver):
                return Separation([], {link.id}, witness)
            return self._pinned(moving, leaver, stayer)
        return self._pinned(self._with_their_endings(chosen), None, whole)

    def _merges(self) -> Iterator[tuple[Evidence, Person, Person]]:
        """Each with the two people that there would be without it."""
        for link in (link for link in self._links if not link.claim.replaces):
            cast = Cast((item for item in self._ledger.cast.heard if item.id != link.id), {})
            gone, kept = (cast.of.get(getattr(link.claim, side).anchor) for side in SIDES)
            if gone and kept and gone is not kept:
                yield link, gone, kept

    def _evidence_of(self, person: Person, before: Evidence | None = None) -> set[str]:
        mentions = set(person.mentions)
        places = (item for item, side in self._places if mention_key(item.id, side) in mentions)
        return {item.id for item in places if before is None or item.position < before.position}

    def _supporting(self, keys: set[str]) -> set[str]:
        return keys & self._ledger.edge_of.keys()

    def _pinned(self, moving: set[str], leaver: Person | None, stayer: Person) -> Separation:
        """Every mention is tied to one side, so that no link is needed to keep either side together."""
        sides = {moves: [each for each in self._places if (each[0].id in moving) == moves] for moves in (True, False)}
        mentions = self._side(sides[True], self._pin, self._name, leaver) | self._side(
            sides[False], digest(self._pin), None, stayer
        )
        put = self._rewritten(mentions)
        first = next((each for each in mentions.values() if each.pin != self._pin and each.name), None)
        if first and stayer.name and name_key(first.name) != name_key(stayer.name):
            called = Mention(name=stayer.name, type=first.type, pin=digest(self._pin, "name"))
            link = Claim(subject=first, relation=SAME_AS, object=called, quote="")
            put.append(self._occasion.evidence(0, link, max(item.said_at for item, _ in self._places)))
        return Separation(put, {link.id for link in self._links}, next(iter(mentions)))

    def _side(
        self, places: list[tuple[Evidence, str]], pin: str, name: str | None, person: Person | None
    ) -> dict[tuple[str, str], Mention]:
        """A role goes with the fact that gives it, and a name that the other side took along is not used here."""
        roles = {getattr(item.claim, side).role for item, side in places if _gives_role(item, side)}
        mentions = {}
        for item, side in places:
            mention: Mention = getattr(item.claim, side)
            is_own = person is None or name_key(mention.name) in person.keys
            called = name or (mention.name if is_own and mention.name else (person or self._entity).name)
            if not (name or mention.name or self._entity.named):
                called = ""
            role = mention.role if mention.role in roles or not called else ""
            owner = mention.owner if role else None
            mentions[item.id, side] = replace(mention, name=called, role=role, owner=owner, pin=pin, anchor="")
        return mentions


def _is_link(item: Evidence) -> bool:
    return item.claim.relation == SAME_AS and item.source == "correction"


def _gives_role(item: Evidence, side: str) -> bool:
    relation = relation_named(item.claim.relation)
    return bool(relation.role) if side == "subject" else relation.ownership
