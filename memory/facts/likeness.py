"""Whether two claims mean the same thing, however two readers have worded it."""

import re
from typing import NamedTuple

from memory.facts.claims import WHATEVER, Claim, Mention
from memory.facts.kindred import are_kindred
from memory.facts.names import name_key, same_person_name
from memory.facts.relations import relation_named
from memory.facts.roles import could_be_called, role_words
from memory.recall.words import keywords_of, words_of


class Gist(NamedTuple):
    """A claim without its relation's wording. 'Noor is my sister' says of the speaker: a sister, Noor."""

    who: Mention
    what: Mention
    words: frozenset[str]
    affirms: bool

    @classmethod
    def of(cls, claim: Claim) -> "Gist":
        role = relation_named(claim.relation).role
        who, what = (claim.object, claim.subject) if role else (claim.subject, claim.object)
        denies = claim.stance in ("denies", "ended", "retracted")
        words = _words(f"{what.name} {role_words(role or what.role)}")
        return cls(who, what, words, denies == relation_named(claim.relation).aversion)


def likeness(old: Claim, new: Claim, text: str) -> int:
    """For two readings of this text: 0 if the claims are of different things, and more the more they agree."""
    before, now = Gist.of(old), Gist.of(new)
    if before.affirms != now.affirms or not _could_be(before.who, now.who):
        return 0
    if WHATEVER in (old.object, new.object):
        return 6 * (old.object == new.object and old.relation == new.relation)
    if before.words <= now.words or now.words <= before.words or _overlap(before.what.name, now.what.name, text):
        return 1 + 2 * (before.words == now.words) + 2 * (old.relation == new.relation) + (old.stance == new.stance)
    # The user renamed it, or its name stood in a question.
    is_unsaid = bool(before.what.name) and before.words.isdisjoint(_words(text))
    return int(is_unsaid and are_kindred(old.relation, new.relation) and _overlap(old.quote, new.quote, text))


def is_same_one(one: Mention, other: Mention) -> bool:
    """By their names or, where one has none, by their roles."""
    if one.name and other.name:
        return one.is_someone == other.is_someone and same_person_name(name_key(one.name), name_key(other.name))
    return bool(one.role and other.role) and could_be_called(one.role, other.role)


def _could_be(old: Mention, new: Mention) -> bool:
    if "user" in (old.type, new.type):
        return old.type == new.type
    return bool(old.pin) or is_same_one(old, new) or not ((old.name and new.name) or (old.role and new.role))


def _words(name: str) -> frozenset[str]:
    return frozenset(keywords_of(words := words_of(name)) or words or [name])


def _overlap(one: str, other: str, text: str) -> bool:
    if not (one and other):
        return False
    first, second = (re.search(rf"(?<![a-z]){re.escape(words)}", text, re.IGNORECASE) for words in (one, other))
    return bool(first and second and first.start() < second.end() and second.start() < first.end())
