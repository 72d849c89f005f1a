"""People end a fact in fewer words than they told it: "I quit coffee" ends "drinks way too much coffee"."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache, partial

from msgspec.structs import replace

from config.schema import Settings
from memory.facts.claims import USER, WHATEVER, Claim
from memory.facts.graph import Edge, Evidence
from memory.facts.kindred import ANY_VERB, ENDED_BY_EVENT, EXCLUDES, members_of
from memory.facts.ledger import Ledger
from memory.facts.names import name_key, thing_key
from memory.facts.people import Person, mention_key
from memory.facts.relations import NO_VERB, RELATIONS, RULES, SAME_AS, relation_named, relations_where
from memory.facts.roles import role_words
from memory.facts.timeline import AFFIRMING, takes_effect
from memory.recall.words import keywords_of, words_of
from memory.values import digest

_DRIVES = re.compile(r"\b(driv|rid)(?:es?|ing)\b", re.IGNORECASE)
_STEM = 3
_DISPLACING = relations_where(lambda relation: relation.attribute or relation.ownership)
_EMPLOYERS = relations_where(lambda relation: relation.job and relation.object_type == "organization")
_TOOLS = relations_where(lambda relation: relation.tool)
_OUT_OF_WORK = ("student", "retired", "unemployed", "jobless")
_NOW = re.compile(r"\bnow\b", re.IGNORECASE)
_FORBIDDEN = re.compile(r"\b(?:never|not|no|don['’]?t|instead of|stop using|drop(?:ped)?)\b[^,.;]*", re.IGNORECASE)
_OF_ANY_RULE = frozenset(keywords_of(["use", "always", "never", "instead", "now", "repo", "project", "everything"]))
_EMPTY_HEADS = frozenset(("share", "stock", "trip", "plan", "idea", "subscription", "membership"))


def learn(ledger: Ledger, told: Sequence[Evidence], settings: Settings, remove: Collection[str] = ()) -> None:
    """Adds turns' evidence, and with it the endings that it means, or that evidence said later means for it."""
    ledger.change(settings, put=told, remove=remove)
    if endings := _implied_endings([*told, *_said_later(told, ledger)], ledger):
        ledger.change(settings, put=endings)


def _said_later(told: Sequence[Evidence], ledger: Ledger) -> list[Evidence]:
    """What may end something in `told`, and came too soon to know of it."""
    first = min((item.position for item in told), default=None)
    if first is None or first[0] > ledger.latest_change:
        return []
    words = {word for item in told for word in _words(item.claim.object.name)}
    relations = {item.claim.relation for item in told}.intersection(_DISPLACING)
    return [
        item
        for item in map(ledger.evidence.__getitem__, sorted(ledger.changes.difference(each.id for each in told)))
        if item.position > first
        if item.claim.relation in relations
        or item.claim.object in (WHATEVER, USER)
        or not words.isdisjoint(_words(item.claim.object.name))
    ]


def _implied_endings(told: Sequence[Evidence], ledger: Ledger) -> list[Evidence]:
    endings = []
    for item in (item for item in told if not item.targets):
        endings += [
            _ending(item, edge, ledger)
            for edge in (*_displaced(item, ledger), *_left_behind(item, ledger), *_overruled(item, ledger))
        ]
        if item.id not in ledger.testimony or not (relations := _reach(item)):
            continue
        meant = defaultdict(list)
        for edge in _held_before(item, ledger, partial(_is_meant, item.claim, relations)):
            meant[edge.object_id].append(edge)
        # "I sold the car" does not say which of two, and one that is called just that is the one meant.
        if exact := meant.get(ledger.party(item, "object").id):
            endings += [_ending(item, edge, ledger) for edge in exact]
        elif len(meant) == 1 and not _closed_something(item, ledger):
            endings += [_ending(item, edge, ledger) for edge in meant.popitem()[1]]
    return endings


def _displaced(item: Evidence, ledger: Ledger) -> list[Edge]:
    """What a new fact leaves no room for: the car driven until now, or being married for someone divorced."""
    claim, relation = item.claim, relation_named(item.claim.relation)
    driven = relation.ownership and claim.replaces and _DRIVES.search(claim.quote)
    excluded = EXCLUDES.get(claim.object.name.lower(), ()) if relation.attribute else ()
    if item.weak or claim.stance not in ("holds", "started") or not (driven or excluded):
        return []
    held = _held_before(item, ledger, lambda edge: edge.relation == claim.relation)
    if not driven:
        return [edge for edge in held if edge.object.lower() in excluded]
    rivals = [edge for edge in held if _is_driven(edge, driven[1], ledger)]
    return rivals if len(rivals) == 1 else []


def _left_behind(item: Evidence, ledger: Ledger) -> list[Edge]:
    """What goes with a change that does not name it: the job that was lost, or the trip with someone who has left."""
    claim, relation = item.claim, relation_named(item.claim.relation)
    if item.weak:
        return []
    if claim.object == WHATEVER:
        held = _held_before(item, ledger, lambda edge: edge.relation in (claim.relation, *relation.ends_with))
        if relation.attribute:
            return [edge for edge in held if _kind_of(edge, ledger) == claim.broader]
        # Of two jobs, it does not say which.
        return held if sum(edge.relation in _EMPLOYERS for edge in held) < 2 else []
    if relation.attribute and claim.stance in ("holds", "started"):
        is_change = claim.replaces or claim.stance == "started"
        if claim.object.name.lower() in _OUT_OF_WORK and (is_change or _NOW.search(claim.quote)):
            return _held_before(item, ledger, lambda edge: relation_named(edge.relation).job)
        if not (claim.broader and is_change):
            return []
        rivals = _held_before(item, ledger, lambda edge: edge.relation == claim.relation)
        return [
            e for e in rivals if _kind_of(e, ledger) == claim.broader and e.object_id != ledger.party(item, "object").id
        ]
    if claim.stance == "ended" and relation.family == "partnership":
        person = ledger.cast.of[mention_key(item.id, "subject")] if claim.subject.type == "person" else None
        names = {*name_key(person.name).split()[:1], *map(role_words, _roles_of(person, ledger))} if person else set()
        plans = _held_before(item, ledger, lambda edge: relation_named(edge.relation).plan, "object")
        return [edge for edge in plans if not names.isdisjoint(name_key(edge.quote).replace("'s", "").split())]
    return []


def _overruled(item: Evidence, ledger: Ledger) -> list[Edge]:
    """The rules that go with a tool that is dropped, and the one rule that a new one words differently."""
    claim, words = item.claim, _rule_words(item.claim.object.name)
    if item.weak or not (claim.about_work or claim.relation in RULES):
        return []
    rules = _held_before(item, ledger, lambda edge: edge.relation in RULES)
    if claim.stance in ("ended", "retracted"):
        return [edge for edge in rules if words and words <= _rule_words(_FORBIDDEN.sub("", edge.object))]
    if claim.relation not in RULES or claim.stance not in AFFIRMING:
        return []
    banned = _rule_words(" ".join(_FORBIDDEN.findall(claim.quote)))
    rivals = []
    for edge in (each for each in rules if each.object_id != ledger.party(item, "object").id):
        asked, shared = _rule_words(_FORBIDDEN.sub("", edge.object)), words & _rule_words(edge.object)
        is_reworded = claim.replaces and 2 * len(shared) >= len(words) and not words <= shared
        rivals += [edge] if is_reworded or (asked and asked <= banned) else []
    return rivals if len(rivals) == 1 else []


def _rule_words(text: str) -> set[str]:
    return set(keywords_of(words_of(text))) - _OF_ANY_RULE


def _kind_of(edge: Edge, ledger: Ledger) -> str:
    return ledger.evidence[edge.evidence_ids[-1]].claim.broader


def _roles_of(person: Person, ledger: Ledger) -> set[str]:
    return {relation_named(ledger.edges[key].relation).role for key in ledger.edges_about[person.id]} - {""}


def _is_meant(claim: Claim, relations: Sequence[str], edge: Edge) -> bool:
    is_open = edge.relation not in RELATIONS or edge.relation == NO_VERB
    if claim.stance == "retracted" and _words(claim.object.name) == _words(edge.object):
        return edge.relation in relations or not _is_kin(edge)  # "Not Cebuano" need not say what was said of it.
    if is_open and claim.stance == "ended" and claim.relation not in {*RELATIONS} - {NO_VERB}:
        return _is_the_same_doing(claim, edge)
    return (edge.relation in relations or (ANY_VERB in relations and is_open)) and _names(claim, edge)


def _is_kin(edge: Edge) -> bool:
    return bool(relation_named(edge.relation).role)


def _is_the_same_doing(claim: Claim, edge: Edge) -> bool:
    """In any form of the verb, or with none: "stopped playing chess", "done with chess", "gave up smoking"."""
    ended, held = (relation.removeprefix("is_")[:_STEM] for relation in (claim.relation, edge.relation))
    if claim.relation == NO_VERB and len(words := _words(claim.object.name)) == 1:
        doing = edge.object.lower() if edge.relation == NO_VERB else edge.relation.removeprefix("is_")
        verb = doing.partition("_")[0]
        if words[0].startswith(verb[: max(len(verb) - 2, _STEM)]):
            return True
    return (ended == held or NO_VERB in (claim.relation, edge.relation)) and _names(claim, edge)


def _held_before(item: Evidence, ledger: Ledger, fits: Callable[[Edge], bool], side: str = "subject") -> list[Edge]:
    """The facts about one side of it that it could end."""
    subject_id = ledger.party(item, side).id
    edges = map(ledger.edges.__getitem__, sorted(ledger.edges_about.get(subject_id or "", ())))
    scopes = (item.claim.scope,) if item.claim.about_work else (item.claim.scope, "")
    theirs = (edge for edge in edges if edge.subject_id == subject_id and edge.scope in scopes)
    return [edge for edge in theirs if fits(edge) and _stood(edge, item, ledger)]


def _is_driven(edge: Edge, verb: str, ledger: Ledger) -> bool:
    told = re.compile(rf"\b{verb}\w* (?:[\w-]+ ){{0,3}}{re.escape(edge.object)}", re.IGNORECASE)
    return any(told.search(ledger.evidence[key].claim.quote) for key in edge.evidence_ids)


def _reach(item: Evidence) -> tuple[str, ...]:
    claim = item.claim
    if item.weak or claim.object.is_someone or claim.relation == SAME_AS:
        return ()
    if claim.stance in ("holds", "started"):
        return ENDED_BY_EVENT.get(claim.relation, (claim.relation,) if _is_new_value(claim) else ())
    group = relation_named(claim.relation).group
    if claim.stance == "denies":
        # Who does not play tennis may still watch it.
        return members_of(group) if group == "wishing" else (claim.relation,)
    if claim.stance in ("ended", "retracted"):
        return members_of(group) if group else (claim.relation, *(() if claim.relation in RELATIONS else _TOOLS))
    return ()


def _stood(edge: Edge, item: Evidence, ledger: Ledger) -> bool:
    """Whether the fact held when this was said, whatever has become of it since."""
    if edge.status in ("retracted", "disputed") or edge.negated or edge.temporal_type == "episode":
        return False
    closer = ledger.evidence.get(edge.closed_by or "")
    if closer and (closer.position < item.position or closer.occasion == item.occasion):
        return False
    support = _support_before(edge, item, ledger)
    by_when = item.period.end if item.period and item.temporal_type == "episode" else takes_effect(item)
    return bool(support) and support[-1].said_at <= by_when and item.episode_id not in edge.episode_ids


def _support_before(edge: Edge, item: Evidence, ledger: Ledger) -> list[Evidence]:
    return [each for key in edge.evidence_ids if (each := ledger.evidence[key]).position < item.position]


@lru_cache(maxsize=16384)
def _words(name: str) -> tuple[str, ...]:
    words = tuple(map(thing_key, name_key(name).split()))
    return words[:-1] if len(words) > 1 and words[-1] in _EMPTY_HEADS else words


def _is_new_value(claim: Claim) -> bool:
    return (
        claim.replaces and claim.stance in ("holds", "started") and claim.relation not in (*RELATIONS, *ENDED_BY_EVENT)
    )


def _names(claim: Claim, edge: Edge) -> bool:
    """The same head noun, and no word that the fact lacks: coffee is not coffee cake, nor an old bike a new one."""
    words, held = _words(claim.object.name), _words(edge.object)
    if _is_new_value(claim):
        return words[-1:] == held[-1:] and words != held  # "$85 an hour" in place of "$70 an hour".
    is_wished = relation_named(edge.relation).group == "wishing"
    if is_wished and not _proper_names(claim.object.name).isdisjoint(_proper_names(edge.object)):
        return True  # "The Rome trip" is "going to Rome".
    starts_its_name = (
        all(word[0].isupper() for word in edge.object.split()[: len(words)]) and words == held[: len(words)]
    )
    return bool(words) and (starts_its_name or (words[-1:] == held[-1:] and set(words) <= set(held)))


def _proper_names(name: str) -> set[str]:
    return {word for word in name.split() if word[0].isupper() and len(word) > 1}


def _closed_something(item: Evidence, ledger: Ledger) -> bool:
    edges = (ledger.edge_of.get(key) for key in ledger.slots[ledger.testimony[item.id].slot] - {item.id})
    return any(edge_id and ledger.edges[edge_id].closed_by == item.id for edge_id in edges)


def _ending(item: Evidence, edge: Edge, ledger: Ledger) -> Evidence:
    support = _support_before(edge, item, ledger)
    its_object = support[-1].claim.object
    stance = "retracted" if item.claim.stance == "retracted" else "ended"
    whose = item.claim.subject if ledger.party(item, "subject").id == edge.subject_id else item.claim.object
    claim = replace(
        item.claim,
        subject=whose,
        relation=edge.relation,
        object=its_object,
        stance=stance,
        replaces=False,
        broader="",
        scope=edge.scope,
    )
    targets = tuple(each.id for each in support)
    return replace(item, id=digest(item.id, edge.relation, edge.object), claim=claim, targets=targets)
