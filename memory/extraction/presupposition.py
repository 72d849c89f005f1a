"""What a question, a request or a supposition takes for granted: that "my sister" and "my trip to Japan" exist."""

import re

from memory.facts.claims import Claim
from memory.facts.relations import relation_named
from memory.facts.roles import role_named

_POSSESSED = re.compile(r"(?:\b(?:my|our|his|her)|(?<!\bwhat)(?<!\bit)(?<!\blet)(?<!\bthat)'s) ((?:[\w-]+[ -]){0,4})$")
_ASKS_IDENTITY = re.compile(r"\W*(?:is|was|are|isn't) (?:(?!my |our )\w+ (?:my|our) $|(?:my|our) \w)")
_DESCRIBES_SPEAKER = re.compile(r"\b(?<!work )(?<!job )(?:as|being) an? (?:[\w-]+ ){0,2}$")
_ENDS_PHRASE = re.compile(r"is|are|was|were|be|have|has|had|like|want|need|an?|the|and|or|if|i|you|me|for|with|about")
_LINKS = frozenset(("to", "at", "in"))


def is_presupposed(claim: Claim, before: str) -> bool:
    """Whether the words of its clause that lead up to a claim's object put it beyond question."""
    if claim.stance not in ("holds", "upcoming", "past"):
        return False
    relation = relation_named(claim.relation)
    if relation.after_as and _DESCRIBES_SPEAKER.search(before):
        return True
    if relation.home and before.endswith("here in "):
        return True
    possessed = _POSSESSED.search(before)
    if not possessed:
        return False
    between = possessed[1].replace("-", " ").split()
    names_relative = bool(relation.role or claim.object.role)
    if _ASKS_IDENTITY.match(before) and (between or names_relative):
        return names_relative and (bool(between) or before.endswith("'s "))
    if any(map(_ENDS_PHRASE.fullmatch, between)):
        return False
    if _LINKS.intersection(between):
        return claim.subject.type == "user" and relation.after_my
    # In "does my sister play chess", the phrase stops at the sister; only her name can follow within it.
    return names_relative or relation.form == "personal name" or not any(map(role_named, between))
