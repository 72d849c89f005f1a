"""Which facts stay in the project where they were said, and which hold everywhere."""

import re

from memory.facts.claims import Claim
from memory.facts.relations import RELATIONS, relation_named
from memory.facts.roles import ROLES
from memory.language import is_english

_OF_ONESELF = re.compile(r"\b(?:i|im|ive|my)\b", re.IGNORECASE)


def is_of_the_work(claim: Claim) -> bool:
    """For what is said in a scope. In doubt it stays there: a memory that mixes up projects is worse than none."""
    relation = relation_named(claim.relation)
    if claim.about_work or relation.rule or not claim.subject.is_someone:
        return True
    if claim.sensitive or relation.role or claim.object.type == "pet":
        return False
    if claim.subject.type != "user":
        is_close = bool(claim.subject.role) and ROLES[claim.subject.role].family != "work"
        return not (is_close or relation.scope == "everywhere")
    # Other languages leave the pronoun out.
    is_of_oneself = _OF_ONESELF.search(claim.quote) is not None or not is_english(claim.quote)
    return not (is_of_oneself and claim.relation in RELATIONS and relation.scope != "project")
