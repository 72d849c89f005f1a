"""What every claim must pass, in any language and whoever made it, once its quote is known to be the turn's."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cache
from operator import attrgetter

from msgspec.structs import replace

from experience_memory.wire.fields import MAX_ID
from memory.extraction.spans import plain
from memory.facts.claims import Claim, Mention
from memory.facts.relations import relation_named
from memory.facts.sensitivity import is_health
from memory.ports.extractor import SENSITIVE, UNOWNED, Mark

_NO_CLAIM = (*UNOWNED, "forget", "purge", "unmentioned", "restored")
_START = attrgetter("start")
_MARKER = re.compile(r"\[(?:redacted|forgotten)|(?:redacted|forgotten)\]|^redacted$", re.IGNORECASE)


def screened(claims: Iterable[Claim], text: str, marks: Sequence[Mark] = ()) -> list[Claim]:
    """Each once, in its firmest form. Health is never inferred."""
    kept: dict[tuple[object, ...], Claim] = {}
    find = cache(text.find)
    longest, marks = max((mark.end - mark.start for mark in marks), default=0), sorted(marks, key=_START)
    for claim in filter(_is_well_formed, claims):
        kinds = _kinds_of(claim, find(claim.quote), marks, longest) if marks else set()
        # Who has the condition is someone's relative all the same.
        if not (kinds.isdisjoint(SENSITIVE) or relation_named(claim.relation).role or claim.object.is_someone):
            claim = replace(claim, sensitive=True)
        if kinds.isdisjoint(_NO_CLAIM) and (claim.mechanism == "explicit" or not _concerns_health(claim)):
            key = (_identity(claim.subject), claim.relation, _identity(claim.object), claim.stance, plain(claim.when))
            kept[key] = min(kept.get(key, claim), claim, key=weakness)
    return list(kept.values())


def _kinds_of(claim: Claim, start: int, marks: Sequence[Mark], longest: int) -> set[str]:
    """Of the sentence of its quote that names its object."""
    at = start + max(plain(claim.quote).find(plain(claim.object.name)), 0)
    near = marks[bisect_right(marks, at - longest, key=_START) : bisect_right(marks, at, key=_START)]
    return {mark.kind for mark in near if start >= 0 and at < mark.end}


def _is_well_formed(claim: Claim) -> bool:
    names = (claim.subject.name, claim.object.name, claim.relation, claim.broader)
    return (
        all(mention.name.strip() or mention.role for mention in (claim.subject, claim.object))
        and bool(claim.relation.strip())
        and not any(len(name) > MAX_ID or _MARKER.search(name) for name in names)
    )


def _concerns_health(claim: Claim) -> bool:
    named = relation_named(claim.relation).health or is_health(f"{claim.relation} {claim.object.name}")
    return named or claim.sensitive


def _identity(mention: Mention | None) -> object:
    return mention and (" ".join(plain(mention.name).split()), mention.role, _identity(mention.owner), mention.pin)


def weakness(claim: Claim) -> tuple[bool, bool, bool, float]:
    return claim.mechanism != "explicit", claim.hedge != "none", not claim.replaces, -claim.certainty
