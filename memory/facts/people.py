"""Who is who. Mentions of people and pets are read in time order, the way a listener would follow them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import timedelta

from memory.facts.claims import USER, Mention
from memory.facts.graph import USER_ID, Entity, Evidence
from memory.facts.names import name_key, same_person_name
from memory.facts.relations import SAME_AS, relation_named
from memory.facts.roles import ROLES, could_be_called, could_be_one_person, role_words
from memory.values import digest

ONE_SITTING = timedelta(hours=1)
"""Turns that carry no session id belong together when they are this close."""


def mention_key(evidence_id: str, side: str) -> str:
    return f"{evidence_id}:{side}"


@dataclass(eq=False)
class Person:
    id: str
    name: str = ""
    pet: bool = False
    keys: set[str] = field(default_factory=set)
    aliases: list[str] = field(default_factory=list)
    role: str = ""
    owner: "Person | None" = None
    former: bool = False
    """No longer, or never really, in that role."""
    pin: str = ""
    vague: bool = False
    """Stands for whichever of several people was meant, so that nothing is told of the wrong one."""
    mentions: list[str] = field(default_factory=list)
    last: Evidence | None = None

    @property
    def label(self) -> str:
        if self.name or self.owner is None:
            return self.name
        return role_words(self.role) if self.owner.id == USER_ID else f"{self.owner.label}'s {role_words(self.role)}"

    def entity(self) -> Entity:
        return Entity(
            id=self.id,
            name=self.label,
            type="user" if self.id == USER_ID else "pet" if self.pet else "person",
            aliases=tuple(alias for alias in self.aliases if alias != self.name),
            role="" if self.former else self.role,
            owner_id=self.owner.id if self.owner else USER_ID,
            named=bool(self.name),
        )

    def was_just_mentioned(self, evidence: Evidence) -> bool:
        if self.last is None or self.last.session_id != evidence.session_id:
            return False
        return evidence.session_id is not None or evidence.said_at - self.last.said_at <= ONE_SITTING


class Cast:
    """The people in some evidence. `inherited` maps mention keys to the ids that their people had before."""

    def __init__(self, evidence: Iterable[Evidence], inherited: Mapping[str, str]) -> None:
        self.user = Person(USER_ID, USER.name)
        self.of: dict[str, Person] = {}
        """By mention key."""
        self.heard: list[Evidence] = []
        """In time order."""
        self._recent: dict[Person, None] = {}
        self._by_first_name: defaultdict[str, set[Person]] = defaultdict(set)
        self._by_family: defaultdict[str, set[Person]] = defaultdict(set)
        self._by_pin: dict[str, Person] = {}
        self._relabelled: set[Person] = set()
        for item in sorted(evidence, key=lambda item: item.position):
            self.hear(item)
        self._inherit(inherited)

    @property
    def latest(self) -> Evidence | None:
        return self.heard[-1] if self.heard else None

    @property
    def people(self) -> Iterator[Person]:
        """The most recently mentioned first."""
        return reversed(self._recent)

    def hear(self, evidence: Evidence) -> set[Person]:
        """Take in evidence that is later than all before. Returns the people whose name or id changed."""
        claim = evidence.claim
        self.heard.append(evidence)
        self._relabelled = set()
        subject, object_ = (
            self._bind(mention, evidence, mention_key(evidence.id, side)) if mention.is_someone else None
            for side, mention in (("subject", claim.subject), ("object", claim.object))
        )
        if claim.relation == SAME_AS and subject and object_ and subject not in (object_, self.user):
            self._merge(subject, object_, keep_name=not claim.replaces)
        elif not evidence.weak:
            if subject and relation_named(claim.relation).role:
                self._settle_role(subject, evidence)
            elif object_ and object_.pet and relation_named(claim.relation).ownership:
                self._settle_role(object_, evidence)
        if not self._relabelled:
            return set()
        return self._relabelled | {person for person in self._recent if person.owner in self._relabelled}

    def _bind(self, mention: Mention, evidence: Evidence, key: str) -> Person:
        if mention.type == "user":
            self.of[key] = self.user
            return self.user
        owner = self._bind(mention.owner, evidence, f"{key}.owner") if mention.owner else self.user
        person = self.of.get(mention.anchor)
        if person is None:
            person = self._identify(mention, owner, evidence, Person(digest(key), pin=mention.pin))
            if person is not self.user:
                self._describe(person, mention, owner)
        elif _changes_role(evidence, mention) and person is not self.user:
            self._describe(person, Mention(type=mention.type, role=mention.role), owner, outright=True)
        person.mentions.append(key)
        self.of[key] = person
        if person is not self.user:
            person.last = evidence
            self._recent.pop(person, None)
            self._recent[person] = None
        return person

    def _identify(self, mention: Mention, owner: Person, evidence: Evidence, stranger: Person) -> Person:
        if mention.pin:
            return self._by_pin.setdefault(mention.pin, stranger)
        if not mention.name:
            holders = self._holders(mention.role, owner, evidence)
            return _the_one(holders, evidence, stranger)
        namesakes = self._namesakes(mention, owner, evidence)
        if not mention.role:
            return _the_one(namesakes, evidence, stranger)
        in_role = [person for person in namesakes if person.role]
        if in_role:
            return _the_one(in_role, evidence, stranger)
        nameless = [
            person
            for person in self._holders(mention.role, owner, evidence)
            if not person.name and (not person.vague or person.was_just_mentioned(evidence))
        ]
        holder = _latest(nameless) if nameless else stranger
        namesakes = [person for person in namesakes if not person.vague]
        if len(namesakes) == 1 and holder is stranger:
            return namesakes[0]
        if len(namesakes) == 1 and not (holder.pin or namesakes[0].pin):
            self._merge(namesakes[0], holder, keep_name=True)
        return holder

    def _namesakes(self, mention: Mention, owner: Person, evidence: Evidence) -> list[Person]:
        key = name_key(mention.name)
        found = [
            person
            for person in self._by_first_name[key.partition(" ")[0]]
            if key in person.keys or (same_person_name(key, name_key(person.name)) and person is not self.user)
        ]
        if not mention.role:
            return found
        fitting = [
            person
            for person in found
            if not person.role or (person.owner is owner and could_be_one_person(person.role, mention.role))
        ]
        corrects_role = evidence.claim.replaces and relation_named(evidence.claim.relation).role
        return fitting or (found if corrects_role else [])

    def _holders(self, role: str, owner: Person, evidence: Evidence) -> list[Person]:
        """Whom 'my <role>' can mean."""
        if not role:
            return []
        holders = [
            person
            for person in self._by_family[ROLES[role].family]
            if person.owner is owner
            and could_be_called(person.role, role)
            and (not person.former or person.was_just_mentioned(evidence))
        ]
        if ROLES[role].cardinality == "many":
            return [person for person in holders if person.was_just_mentioned(evidence)]
        return [person for person in holders if not person.former] or holders

    def _describe(self, person: Person, mention: Mention, owner: Person, *, outright: bool = False) -> None:
        label = person.label
        person.pet |= mention.type == "pet"
        if mention.name:
            self._call(person, mention.name)
            fuller = name_key(mention.name).startswith(f"{name_key(person.name)} ")
            if not person.name or fuller or (person.name.islower() and mention.name.lower() == person.name):
                person.name = mention.name
        if (
            mention.role
            and not _belongs_to(owner, person)
            and (outright or not _only_vaguer(mention.role, person.role))
        ):
            person.role, person.owner = mention.role, owner
            self._by_family[ROLES[mention.role].family].add(person)
        if label != person.label:
            self._relabelled.add(person)

    def _call(self, person: Person, name: str) -> None:
        key = name_key(name)
        if key not in person.keys:
            person.keys.add(key)
            person.aliases.append(name)
            self._by_first_name[key.partition(" ")[0]].add(person)

    def _settle_role(self, person: Person, evidence: Evidence) -> None:
        claim = evidence.claim
        if claim.stance in ("denies", "ended", "retracted"):
            person.former |= relation_named(claim.relation).role in ("", person.role)
        elif claim.stance != "past" and person.role:
            person.former = False
            if ROLES[person.role].cardinality == "one":
                for other in self._by_family[ROLES[person.role].family] - {person}:
                    other.former |= other.owner is person.owner and could_be_called(other.role, person.role)

    def _merge(self, gone: Person, kept: Person, *, keep_name: bool) -> None:
        for index in (*self._by_first_name.values(), *self._by_family.values()):
            index.discard(gone)
        self._recent.pop(gone, None)
        self._by_pin.update({pin: kept for pin, person in self._by_pin.items() if person is gone})
        for alias in gone.aliases if keep_name else ():
            self._call(kept, alias)
        kept.name, kept.pet, kept.vague = kept.name or gone.name, kept.pet or gone.pet, False
        if gone.role and not kept.role and kept is not self.user and not _belongs_to(gone.owner, kept):
            kept.role, kept.owner, kept.former = gone.role, gone.owner, gone.former
            self._by_family[ROLES[gone.role].family].add(kept)
        for person in self._recent:
            if person.owner is gone:
                person.owner = self.user if _belongs_to(kept, person) else kept
        kept.mentions += gone.mentions
        self.of.update(dict.fromkeys(gone.mentions, kept))
        self._relabelled.add(kept)

    def _inherit(self, inherited: Mapping[str, str]) -> None:
        free = set(inherited.values()) - {USER_ID}
        used = set(free)
        for person in self._recent:
            heir_to = next((inherited[key] for key in person.mentions if inherited.get(key) in free), None)
            if heir_to is not None:
                free.remove(heir_to)
                person.id = heir_to
            while heir_to is None and person.id in used:
                person.id = digest(person.id)


def _changes_role(evidence: Evidence, mention: Mention) -> bool:
    claim, relation = evidence.claim, relation_named(evidence.claim.relation)
    holder = claim.subject if relation.role else claim.object if relation.ownership else None
    return evidence.source == "correction" and claim.replaces and mention is holder


def _the_one(candidates: list[Person], evidence: Evidence, stranger: Person) -> Person:
    certain = [person for person in candidates if not person.vague]
    if len(certain) == 1:
        return certain[0]
    at_hand = [person for person in candidates if person.was_just_mentioned(evidence)]
    choices = at_hand or [person for person in candidates if person.vague]
    if choices:
        return _latest(choices)
    stranger.vague = bool(certain)
    return stranger


def _latest(people: list[Person]) -> Person:
    return max(people, key=lambda person: (person.last.position if person.last else (), person.mentions[:1]))


def _only_vaguer(new: str, old: str) -> bool:
    """Calling a wife 'my partner' does not make her less of a wife."""
    return bool(old) and could_be_called(old, new) and ROLES[new].generic


def _belongs_to(person: Person | None, owner: Person) -> bool:
    while person is not None and person is not owner:
        person = person.owner
    return person is owner
