"""The many ways in which a model writes a relation, and what each means in the vocabulary."""

import re
from typing import NamedTuple

from experience_memory.wire.fields import Hedge, Sentiment, Stance
from memory.extraction.wording import role_in_any_number
from memory.facts.relations import RELATIONS, SAME_AS, tie_for
from memory.facts.roles import is_pet, role_named


class RelationReading(NamedTuple):
    relation: str
    sentiment: Sentiment = "mild"
    hedge: Hedge = "none"
    stance: Stance = "holds"
    role: str = ""
    relative_is_object: bool = False


_JOINED_TO = {
    "married_to": "spouse",
    "married": "spouse",
    "engaged_to": "fiance",
    "dating": "partner",
    "friends_with": "friend",
}
_READINGS = {
    **{name: RelationReading(name, role=relation.role) for name, relation in RELATIONS.items()},
    **{
        word: RelationReading(name, each.sentiment, each.hedge, each.stance)
        for name, relation in RELATIONS.items()
        for each in relation.synonyms
        for word in each.words.split()
    },
    **{word: RelationReading(tie_for(role), role=role, relative_is_object=True) for word, role in _JOINED_TO.items()},
    **dict.fromkeys(("also_known_as", "aka", "alias_of"), RelationReading(SAME_AS)),
}
_HEDGES: dict[str, Hedge] = {
    "probably": "mild",
    "likely": "mild",
    "may": "moderate",
    "might": "moderate",
    "maybe": "moderate",
    "possibly": "moderate",
}
_STANCES: dict[str, Stance] = {
    "does_not": "denies",
    "do_not": "denies",
    "doesnt": "denies",
    "dont": "denies",
    "is_not": "denies",
    "isnt": "denies",
    "not": "denies",
    "no_longer": "ended",
    "used_to": "ended",
    "formerly": "ended",
    "previously": "ended",
}
_PREFIX = re.compile(rf"({'|'.join([*_HEDGES, *_STANCES])}|really|currently|now|still|also)_(.+)")
_AUXILIARY = re.compile(r"(?:is|has|have|am|are)_(?:an?_|the_)?")
_FAVOURITE = re.compile(r"favou?rite_\w+")
_INFINITIVE_AFTER = frozenset(("may", "might", "does_not", "do_not", "doesnt", "dont", "used_to"))


def read_relation(written: str) -> RelationReading:
    """A relation outside the vocabulary is kept under its own verb, in snake case."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.sub("['’]", "", written))
    return _read("_".join(re.findall(r"[^\W_]+", spaced.lower())))


def _read(name: str) -> RelationReading:
    auxiliary = _AUXILIARY.match(name)
    bare = name[auxiliary.end() :] if auxiliary else name
    for form in (name, third_person(name), bare):
        if form in _READINGS:
            return _READINGS[form]
    if _FAVOURITE.fullmatch(bare):
        return _READINGS["loves"]
    role = (role_in_any_number if auxiliary else role_named)(bare.removesuffix("_of"))
    if role and not (is_pet(role) and bare.endswith("_of")):
        return RelationReading(tie_for(role), role=role, relative_is_object=not bare.endswith("_of"))
    prefixed = _PREFIX.fullmatch(name)
    if not prefixed:
        return RelationReading(name)
    prefix, rest = prefixed.groups()
    reading = _read(third_person(rest) if prefix in _INFINITIVE_AFTER else rest)
    return reading._replace(hedge=_HEDGES.get(prefix, reading.hedge), stance=_STANCES.get(prefix, reading.stance))


def third_person(name: str) -> str:
    verb, joint, rest = name.partition("_")
    if verb in ("be", "am", "are", "have"):
        verb = "has" if verb == "have" else "is"
    elif re.search(r"[aeiouy]\w*ing$", verb):
        verb = f"is_{verb}"
    elif re.search(r"(?<=\w[^e])ed$|^(?:can|was|had|did)$", verb):
        pass
    elif re.search(r"[^aeiou]y$", verb):
        verb = f"{verb[:-1]}ies"
    elif verb.endswith(("ch", "sh", "ss", "x", "o")):
        verb += "es"
    elif not verb.endswith("s"):
        verb += "s"
    return verb + joint + rest
