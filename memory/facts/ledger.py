"""A user's evidence, and the entities and edges that follow from it, kept in step at the cost of what changed."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import islice
from operator import attrgetter

from msgspec.structs import replace

from config.schema import Settings
from memory.facts.claims import WHATEVER, Mention
from memory.facts.edges import edge_of
from memory.facts.graph import USER_ID, Edge, Entity, Evidence, Position
from memory.facts.kindred import may_end_others
from memory.facts.names import thing_key
from memory.facts.people import Cast, Person, mention_key
from memory.facts.relations import SAME_AS, relations_where
from memory.facts.sameness import Party, Slot, Testimony
from memory.facts.things import Things, thing_id
from memory.facts.timeline import AFFIRMING, Thread, fold
from memory.values import digest

_KNOWN_PEOPLE = 50

_NAMING = relations_where(lambda relation: relation.form == "personal name")


@dataclass
class Delta:
    """What each touched id held before a change; None for what is new. The ledger holds what it is now."""

    evidence: dict[str, Evidence | None] = field(default_factory=dict)
    entities: dict[str, Entity | None] = field(default_factory=dict)
    edges: dict[str, Edge | None] = field(default_factory=dict)


class Ledger:
    def __init__(
        self, evidence: Iterable[Evidence], entities: Iterable[Entity], edges: Iterable[Edge], settings: Settings
    ) -> None:
        """Recomputes the stored entities and edges, keeping their ids; any difference is part of the next delta."""
        self.evidence = {item.id: item for item in evidence}
        self.entities = {entity.id: entity for entity in entities}
        self.edges = {edge.id: edge for edge in edges}
        self.testimony: dict[str, Testimony] = {}
        self.edge_of: dict[str, str] = {key: edge.id for edge in self.edges.values() for key in edge.evidence_ids}
        """The edge that each piece of evidence supports."""
        self.slots: defaultdict[Slot, set[str]] = defaultdict(set)
        self.by_occasion: defaultdict[str, set[str]] = defaultdict(set)
        self.edges_about: defaultdict[str, set[str]] = defaultdict(set)
        self._edges_in: dict[Slot, set[str]] = {("", "", ""): set(self.edges)}
        self._narrower: defaultdict[Slot, set[Slot]] = defaultdict(set)
        self.corrections: set[str] = set()
        self.changes: set[str] = set()
        """The evidence that may end a fact which it names only loosely."""
        self.latest_change = datetime.min.replace(tzinfo=UTC)
        self._inferences: set[str] = set()
        self._past = Cast((), {})
        self.cast: Cast
        self._delta = Delta()
        self._stale_slots: set[Slot] = set(self._edges_in)
        self._stale_entities: set[str] = set(self.entities)
        for item in self.evidence.values():
            self._list(item)
        self._recast(
            {
                mention_key(key, side): entity_id
                for edge in self.edges.values()
                for side, entity_id in (("subject", edge.subject_id), ("object", edge.object_id))
                for key in edge.evidence_ids
                if entity_id
            }
        )
        self._recompute(settings)

    def known_people(self, before: Position | None = None) -> tuple[Mention, ...]:
        """As they were known then. Asking in time order follows the evidence only once."""
        cast, heard = self.cast, self.cast.heard
        if before is not None and (count := bisect_left(heard, before, key=attrgetter("position"))) < len(heard):
            if self._past.heard != heard[: min(count, len(self._past.heard))]:
                self._past = Cast((), {})
            cast = self._past
            for item in heard[len(cast.heard) : count]:
                cast.hear(item)
        return tuple(map(mention_of, islice((p for p in cast.people if not p.vague), _KNOWN_PEOPLE)))

    def mark_unearthed(self, edge_ids: Iterable[str], now: datetime) -> None:
        for edge_id in edge_ids:
            self._set_edge(edge_id, replace(self.edges[edge_id], unearthed_at=now))

    def take_delta(self) -> Delta:
        delta, self._delta = self._delta, Delta()
        return delta

    def change(self, settings: Settings, put: Sequence[Evidence] = (), remove: Collection[str] = ()) -> None:
        """Add or replace some evidence and remove other evidence, with whatever was inferred from facts that go."""
        rewritten = [self.evidence[key] for key in {*remove, *(item.id for item in put)} if key in self.evidence]
        for item in rewritten:
            self._drop(item)
        for item in put:
            self._delta.evidence.setdefault(item.id, None)
            self.evidence[item.id] = item
            self._list(item)
        social = sorted(filter(_involves_others, put), key=lambda item: item.position)
        in_order = not social or self.cast.latest is None or self.cast.latest.position < social[0].position
        links_things = any(map(_links_things, (*put, *rewritten)))
        if links_things:
            self._recast({key: person.id for key, person in self.cast.of.items()})
        elif in_order and not any(map(_involves_others, rewritten)):
            self._follow(put, social)
        else:
            self._recast_people(put, social)
        self._recompute(settings)
        if baseless := [key for key in self._inferences if not all(map(self._holds, self.evidence[key].premises))]:
            self.change(settings, remove=baseless)
        if any(item.claim.stance == "retracted" for item in put):
            self._undo_retracted_revisions(settings)

    def party(self, evidence: Evidence, side: str) -> Party:
        mention: Mention = getattr(evidence.claim, side)
        if mention.is_someone:
            person = self.cast.user if mention.type == "user" else self.cast.of[mention_key(evidence.id, side)]
            return Party(person.id, person.label)
        if mention.type == "value" and side == "object":
            return Party(None, mention.name)
        thing = self._things.canonical(mention)
        return Party(thing_id(thing.name, thing.pin), thing.name)

    def _holds(self, edge_id: str) -> bool:
        return edge_id in self.edges and self.edges[edge_id].status == "active"

    def _undo_retracted_revisions(self, settings: Settings) -> None:
        """If the new value was never true, the old one was never replaced. Of a chain, the latest goes first."""
        corrections = [self.evidence[key] for key in self.corrections]
        endings = [item for item in corrections if item.claim.stance == "ended"]
        revised = {key for ending in endings for key in ending.targets}
        for item in corrections:
            edge = self.edges.get(self.edge_of.get(item.id, ""))
            if item.id not in revised and not item.targets and edge and edge.status == "retracted":
                undone = [ending.id for ending in endings if ending.occasion == item.occasion]
                if undone or item.claim.replaces:
                    self.change(settings, [replace(item, claim=replace(item.claim, replaces=False))], undone)
                    self._undo_retracted_revisions(settings)
                    return

    def _list(self, item: Evidence) -> None:
        self.by_occasion[item.occasion].add(item.id)
        if item.premises:
            self._inferences.add(item.id)
        elif item.source == "correction":
            self.corrections.add(item.id)
        elif may_end_others(item.claim):
            self.changes.add(item.id)
            self.latest_change = max(self.latest_change, item.said_at)

    def _drop(self, item: Evidence) -> None:
        self._delta.evidence.setdefault(item.id, item)
        del self.evidence[item.id]
        self.by_occasion[item.occasion].discard(item.id)
        for listed in (self._inferences, self.corrections, self.changes):
            listed.discard(item.id)
        if testimony := self.testimony.pop(item.id, None):
            self.slots[testimony.slot].discard(item.id)
            self._stale_slots.add(testimony.slot)

    def _follow(self, put: Sequence[Evidence], social: Sequence[Evidence]) -> None:
        relabelled = {person for item in social for person in self.cast.hear(item)}
        affected = {key.partition(":")[0] for person in relabelled for key in person.mentions}
        for item in (*put, *(self.evidence[key] for key in affected)):
            self._place(item)
        if social:
            self._stale_entities |= {person.id for person in self.cast.people}

    def _recast_people(self, put: Sequence[Evidence], social: Sequence[Evidence]) -> None:
        """Who is who is worked out again, but only evidence whose people have changed is placed again."""
        before = self.cast
        heard = {item.id: self.evidence.get(item.id) for item in (*before.heard, *social)}
        involved = (item for item in heard.values() if item and _involves_others(item))
        self.cast = Cast(involved, {key: person.id for key, person in before.of.items()})
        moved = (
            key.partition(":")[0]
            for key, person in self.cast.of.items()
            if (old := before.of.get(key)) is None or (person.id, person.label) != (old.id, old.label)
        )
        for item in (*put, *map(self.evidence.__getitem__, dict.fromkeys(moved))):
            self._place(item)
        self._stale_entities |= {USER_ID, *(person.id for person in (*before.people, *self.cast.people))}

    def _recast(self, inherited: dict[str, str]) -> None:
        self.cast = Cast(filter(_involves_others, self.evidence.values()), inherited)
        self._things = Things(filter(_links_things, self.evidence.values()))
        for item in self.evidence.values():
            self._place(item)
        self._stale_entities |= self.entities.keys()

    def _place(self, item: Evidence) -> None:
        if item.claim.relation == SAME_AS or item.claim.object == WHATEVER:
            return
        subject = self.party(item, "subject")
        testimony = Testimony(item, subject.id or USER_ID, subject.label, self.party(item, "object"))
        before = self.testimony.get(item.id)
        if testimony == before:
            return
        if before is not None:
            self.slots[before.slot].discard(item.id)
            self._stale_slots.add(before.slot)
        self.testimony[item.id] = testimony
        self.slots[testimony.slot].add(item.id)
        self._stale_slots.add(testimony.slot)
        for broader in _broader_slots(testimony):
            self._narrower[broader].add(testimony.slot)

    def _recompute(self, settings: Settings) -> None:
        slots = sorted(self._stale_slots.union(*(self._narrower.get(slot, ()) for slot in self._stale_slots)))
        self._stale_slots = set()
        old_ids = {edge_id for slot in slots for edge_id in self._edges_in.pop(slot, ())}
        ids: dict[Thread, str] = {}
        unclaimed = set(old_ids)
        for slot in slots:
            threads = fold([self.testimony[key] for key in self.slots[slot]])
            ids |= {thread: self._id_for(thread, unclaimed) for thread in threads}
            self._edges_in[slot] = {ids[thread] for thread in threads}
        for edge_id in old_ids:
            for key in self.edges[edge_id].evidence_ids:
                self.edge_of.pop(key, None)
        self.edge_of |= {testimony.evidence.id: ids[thread] for thread in ids for testimony in thread.support}
        for edge_id in unclaimed:
            self._set_edge(edge_id, None)
        fresh = {edge_id: edge_of(thread, edge_id, settings) for thread, edge_id in ids.items()}
        for thread, edge_id in ids.items():
            successor = ids[thread.successor] if thread.successor else self._replacement(thread)
            status = "superseded" if successor and thread.status == "ended" else thread.status
            refines = self._broader_edge(thread, fresh)
            unearthed_at = self.edges[edge_id].unearthed_at if edge_id in self.edges else None
            edge = replace(fresh[edge_id], superseded_by=successor, refines=refines, unearthed_at=unearthed_at)
            self._set_edge(edge_id, replace(edge, status=status))
        self._recompute_entities()

    def _id_for(self, thread: Thread, unclaimed: set[str]) -> str:
        for testimony in thread.support:
            if (edge_id := self.edge_of.get(testimony.evidence.id, "")) in unclaimed:
                unclaimed.remove(edge_id)
                return edge_id
        edge_id = digest("edge", thread.first.evidence.id)
        while edge_id in self.edges:
            edge_id = digest(edge_id)
        return edge_id

    def _replacement(self, thread: Thread) -> str | None:
        """The fact that was given in this one's place, in the same breath as its end."""
        if thread.closed_by is None:
            return None
        for key in sorted(self.by_occasion[thread.closed_by.occasion] & self.edge_of.keys()):
            other = self.testimony[key]
            claim = other.evidence.claim
            follows = claim.stance == "started" or (claim.replaces and claim.stance in AFFIRMING)
            is_like = claim.relation == thread.closed_by.claim.relation or other.evidence.source == "correction"
            same_kind = is_like and other.subject_id == thread.first.subject_id
            if follows and same_kind and other not in thread.support:
                return self.edge_of[key]
        return None

    def _broader_edge(self, thread: Thread, fresh: dict[str, Edge]) -> str | None:
        for slot in _broader_slots(thread.first):
            for edge_id in sorted(self._edges_in.get(slot, ())):
                edge = fresh.get(edge_id) or self.edges[edge_id]
                opposed = edge.relation in thread.first.relation.opposites
                if edge.status == "active" and edge.negated == thread.negated and not opposed:
                    return edge_id
        return None

    def _set_edge(self, edge_id: str, edge: Edge | None) -> None:
        before = self.edges.get(edge_id)
        for entity_id in _ends(before):
            self.edges_about[entity_id].discard(edge_id)
        for entity_id in _ends(edge):
            self.edges_about[entity_id].add(edge_id)
        if edge == before:
            return
        self._delta.edges.setdefault(edge_id, before)
        self._stale_entities |= {*_ends(before), *_ends(edge)}
        if edge is None:
            del self.edges[edge_id]
        else:
            self.edges[edge_id] = edge

    def _recompute_entities(self) -> None:
        stale, self._stale_entities = self._stale_entities, set()
        people = {person.id: person for person in self.cast.people}
        for entity_id in stale:
            before = self.entities.get(entity_id)
            entity = self._entity(entity_id, people) if self.edges_about.get(entity_id) else None
            if entity == before:
                continue
            self._delta.entities.setdefault(entity_id, before)
            if entity is None:
                del self.entities[entity_id]
            else:
                self.entities[entity_id] = entity

    def _entity(self, entity_id: str, people: dict[str, Person]) -> Entity:
        if entity_id == USER_ID:
            named = (self.edges[key] for name in _NAMING for key in self._edges_in.get((USER_ID, name, ""), ()))
            names = {edge.object for edge in named if edge.status == "active" and not edge.negated}
            return replace(self.cast.user.entity(), aliases=tuple(sorted({*names, *self.cast.user.aliases})))
        if entity_id in people:
            person = people[entity_id].entity()
            return (
                person
                if person.owner_id == USER_ID or self.edges_about.get(person.owner_id)
                else replace(person, owner_id="")
            )
        firsts = (self.testimony[self.edges[edge_id].evidence_ids[0]] for edge_id in self.edges_about[entity_id])
        mentions = [
            self._things.canonical(t.evidence.claim.object if t.object.id == entity_id else t.evidence.claim.subject)
            for t in sorted(firsts, key=lambda testimony: testimony.evidence.position)
        ]
        specific = [mention.type for mention in mentions if mention.type not in ("thing", "value")]
        kind = specific[0] if specific else "thing"
        own = next((mention.kind for mention in mentions if mention.kind), "")
        return Entity(id=entity_id, name=mentions[0].name, type=kind, aliases=self._things.aliases(entity_id), kind=own)


def mention_of(person: Person) -> Mention:
    owner = mention_of(person.owner) if person.owner and person.owner.id != USER_ID else None
    role = "" if person.former and person.name else person.role
    return Mention(name=person.name, type="pet" if person.pet else "person", role=role, owner=owner if role else None)


def _involves_others(evidence: Evidence) -> bool:
    return any(mention.type in ("person", "pet") for mention in (evidence.claim.subject, evidence.claim.object))


def _links_things(evidence: Evidence) -> bool:
    claim = evidence.claim
    return claim.relation == SAME_AS and not (claim.subject.is_someone or claim.object.is_someone)


def _ends(edge: Edge | None) -> list[str]:
    return [entity_id for entity_id in (edge.subject_id, edge.object_id) if entity_id] if edge else []


def _broader_slots(testimony: Testimony) -> list[Slot]:
    """Where the more general preference would be: the one the speaker named, or 'wine' for 'red wine'."""
    if not testimony.relation.preference:
        return []
    subject_id, family, _ = testimony.slot
    words = thing_key(testimony.object.label).split()
    names = [testimony.evidence.claim.broader, words[1] if len(words) == 2 else ""]
    return [slot for name in names if name and (slot := (subject_id, family, thing_id(name))) != testimony.slot]
