"""Whole statements that take the place of an earlier one: "I live in Porto now", "I meant tea"."""

from msgspec.structs import replace

from adapters.parser.discourse import Discourse
from adapters.parser.fragments import FIRMLY, MEANT, is_kinship
from adapters.parser.lexicon import table
from adapters.parser.patterns import Pattern
from memory.facts.claims import Claim
from memory.facts.relations import SAME_AS, relation_named

_INSTEAD = Pattern(r"instead(?! of )")
_NOW = Pattern(r"(?<!years )(?<!months )(?<!right )now|these days")
_NEW_JOB = Pattern(r"(?:changed|switched|moved) (?:jobs?|careers?|companies|employers?)")
_ALSO = Pattern(r"also|too|as well|second|forgot|another")
_DIETS = table("vegan vegetarian veggie pescatarian pescetarian flexitarian")


def superseding(claims: list[Claim], words: list[str], discourse: Discourse) -> list[Claim]:
    """Marks the claims that are given in place of earlier ones, and withdraws what no new value would retire."""
    instead = _INSTEAD.occurs(words)
    found = []
    for claim in claims:
        relation = relation_named(claim.relation)
        if (
            claim.stance not in ("holds", "started", "upcoming")
            or claim.mechanism != "explicit"
            or claim.relation == SAME_AS
            or is_kinship(claim)
        ):
            found.append(claim)
            continue
        few = relation.cardinality != "many"
        found.append(
            replace(claim, replaces=True)
            if few
            and (discourse.correcting or instead or _NOW.occurs(words) or _NEW_JOB.occurs(discourse.sentence))
            and not _ALSO.occurs(words)
            else claim
        )
        earlier = [
            each for each in discourse.claims if each.subject == claim.subject and each.stance in ("holds", "started")
        ]
        if (
            not few
            and len(claims) == 1
            and (instead or MEANT.occurs(words) or (claim.replaces and claim.relation != "owns"))
        ):
            rivals = [each for each in earlier if each.relation == claim.relation and each.object != claim.object]
            found += [
                replace(each, quote=claim.quote, stance="ended" if instead or claim.replaces else "retracted", when="")
                for each in rivals[-1:]
            ]
        if discourse.correcting and len(claims) <= 2 and not _ALSO.occurs(discourse.sentence):
            found += [
                replace(each, quote=claim.quote, stance="retracted", when="")
                for each in discourse.last_said
                if _is_slip_for(each, claim, discourse)
            ]
        if MEANT.occurs(words) and discourse.correcting:
            slips = [
                each
                for each in earlier[-1:]
                if each.relation != claim.relation and each.object.name == claim.object.name
            ]
            found += [replace(each, quote=claim.quote, stance="retracted") for each in slips]
    return found


def _is_slip_for(old: Claim, new: Claim, discourse: Discourse) -> bool:
    """Whether a correction repeats the last statement with another object or another subject."""
    if old.relation != new.relation or old.stance != "holds" or old.quote == new.quote:
        return False
    same_subject = (old.subject.role or old.subject.name) == (new.subject.role or new.subject.name)
    same_object = old.object.name.lower() == new.object.name.lower()
    firmly = FIRMLY.occurs(discourse.sentence)
    if same_subject and new.subject.type == "pet" and new.relation == "is":
        return not same_object
    if same_subject:
        return not same_object and (firmly or new.relation == "prefers" or {old.object.name, new.object.name} <= _DIETS)
    return same_object and (firmly or not {"who", "sorry"}.isdisjoint(discourse.sentence))
