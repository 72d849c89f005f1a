"""Which pieces of evidence speak of the same fact, and which cannot both be true."""

import re
from typing import NamedTuple

from memory.facts.graph import Evidence
from memory.facts.names import name_key, same_person_name
from memory.facts.relation_columns import Relation
from memory.facts.relations import relation_named
from memory.facts.roles import ROLES
from memory.time.birthdays import agrees, birthday_words, combined, parse_birthday

Slot = tuple[str, str, str]
"""Evidence in different slots never interacts."""

_COUNTS = {
    word: str(number)
    for number, word in enumerate(("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"), 1)
}


class Party(NamedTuple):
    """The subject or object of evidence, once it is known which entity that is."""

    id: str | None
    """None for a plain value."""
    label: str


class Testimony(NamedTuple):
    evidence: Evidence
    subject_id: str
    subject: str
    object: Party

    @property
    def relation(self) -> Relation:
        claim = self.evidence.claim
        relation = relation_named(claim.relation)
        return relation._replace(cardinality="one") if claim.is_single else relation

    @property
    def slot(self) -> Slot:
        claim, relation = self.evidence.claim, self.relation
        family = (relation.family or claim.relation) + (claim.scope and f" in {claim.scope}")
        object_ = self.object.id or name_key(self.object.label)
        if relation.role and (relation.cardinality == "one" or relation.family):
            return "", family, object_
        return self.subject_id, family, object_ if relation.cardinality == "many" else ""


def same_value(one: Testimony, other: Testimony) -> bool:
    """Within a slot: whether both are about the same subject and object, whatever they say of them."""
    if one.subject_id != other.subject_id:
        return False
    if one.object.id is not None and other.object.id is not None:
        return one.object.id == other.object.id
    return _joined(one.evidence.claim.relation, one.object.label, other.object.label) is not None


def same_fact(earlier: Testimony, later: Testimony) -> bool:
    if not same_value(earlier, later):
        return False
    if earlier.evidence.claim.relation == later.evidence.claim.relation:
        return True
    held, said = earlier.relation.role, later.relation.role
    return bool(held) and held != "ex_partner" and ROLES[said].generic


def fuller_value(relation: str, held: str, said: str) -> str:
    """Of two values that agree, what both together say: 'December' and '2 December 1979' make one birthday."""
    return _joined(relation, held, said) or held


def excludes(later: Testimony, earlier: Testimony) -> bool:
    """Whether an affirmation leaves no room for a different, earlier one in its slot."""
    claim, relation = later.evidence.claim, later.relation
    if same_value(later, earlier):
        return bool(relation.role) or earlier.evidence.claim.relation in relation.opposites
    if relation.cardinality != "one" or earlier.relation.cardinality != "one":
        return False
    if relation.object_type != "place" or claim.replaces:
        return True
    before = earlier.evidence
    if before.occasion == later.evidence.occasion:
        return claim.stance == "started" and (
            before.claim.stance != "started" or before.period != later.evidence.period
        )
    # A town and a country are two answers to the same question, unless the speaker has moved.
    return claim.stance == "started" or (claim.object.type == "region") == (before.claim.object.type == "region")


def _joined(relation: str, held: str, said: str) -> str | None:
    form = relation_named(relation).form
    if form == "birth date" and (one := parse_birthday(held)) and (other := parse_birthday(said)):
        return birthday_words(combined(one, other)) if agrees(one, other) else None
    if form == "children":
        counts = count_in(held), count_in(said)
        if None in counts or counts[0] == counts[1]:
            return said if counts[0] is None and counts[1] is not None else held
        return None
    if form == "personal name" and same_person_name(name_key(held), name_key(said)):
        return max(held, said, key=len)
    return held if name_key(held) == name_key(said) else None


def count_in(text: str) -> str | None:
    words = (_COUNTS.get(word, word) for word in re.findall(r"\w+", text.lower()))
    return next((word for word in words if word.isdecimal()), None)
