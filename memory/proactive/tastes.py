"""Gaps that a conversation opens: it is about a pleasure, and how someone close takes it is not known."""

from collections.abc import Iterator, Sequence

from memory.facts.claims import Claim, Mention
from memory.facts.graph import USER_ID, Edge, Entity
from memory.facts.relations import PASTIMES, relation_named
from memory.facts.roles import ROLES
from memory.facts.things import thing_id
from memory.proactive.circle import INNER_CIRCLE, holds, mention_in, spoken
from memory.proactive.gaps import Close, Gap
from memory.proactive.pastimes import Pastime
from memory.proactive.tact import is_sensitive
from memory.recall.library import Library
from memory.recall.words import keywords_of, words_of
from memory.values import digest

_ADULT_AGE = 21
_YOUNG = ("child", "grandchild", "niece", "nephew")
_MOST_TASTES = 40


def own_pastimes(library: Library) -> list[Pastime]:
    """What the user enjoys doing, which someone close may share."""
    liked = (
        edge.object
        for edge in library.edges_of(USER_ID)
        if edge.subject_id == USER_ID and edge.relation in PASTIMES and holds(edge)
    )
    # Only a word or two that names a thing stands in a question about someone else.
    names = [name for name in liked if len(name.split()) == len(keywords_of(words_of(name))) <= 2]
    return [Pastime(name, frozenset(keywords_of(words_of(name))), True, True) for name in names]


def tastes_of(close: Close) -> list[Edge]:
    return [edge for edge in close.facts if relation_named(edge.relation).preference][-_MOST_TASTES:]


def taste_gaps(pastime: Pastime, circle: Sequence[Close], library: Library) -> Iterator[Gap]:
    if is_sensitive(pastime.name):
        return
    name = pastime.name.removeprefix("the ")
    thing = Entity(id=thing_id(name), name=name, type="thing")
    for close in circle:
        person, who = close.person, spoken(close.person)
        is_anyone = not person.named and (ROLES[person.role].cardinality == "many" or person.role == "child")
        if close.closeness < INNER_CIRCLE or is_anyone or _is_answered(pastime, close) or _is_unfit(pastime, close):
            continue
        yield Gap(
            key=digest("taste", person.id, thing.id),
            kind="taste",
            topic=name,
            question=f"Does {who} enjoy {pastime.name}?",
            why=f"We were talking about {pastime.name}, and I don't know how {who} feels about it.",
            priority=round(0.85 * close.closeness, 2),
            cues=(name,),
            entities=(person, library.entities.get(thing.id, thing)),
            closeness=close.closeness,
            about=(close.tie.id,),
            claim=Claim(
                subject=mention_in(close.tie, person.id, library.entities),
                relation="likes",
                object=Mention(name=name),
                quote="",
            ),
        )


def _is_answered(pastime: Pastime, close: Close) -> bool:
    """Any fact of theirs that names it will do: whoever plays tennis or sells wine need not be asked about it."""
    own = pastime.keywords | set(keywords_of(words_of(pastime.name))[:1])
    return any(not own.isdisjoint(keywords_of(words_of(edge.predicate))) for edge in close.facts)


def _is_unfit(pastime: Pastime, close: Close) -> bool:
    age = close.stated("years")
    years = int(age.object) if age and age.object.isdecimal() else None
    is_young = ROLES[close.person.role].family in _YOUNG if years is None else years < _ADULT_AGE
    if pastime.for_adults and is_young:
        return True
    return pastime.is_consumed and any(map(_restricts_diet, close.facts))


def _restricts_diet(edge: Edge) -> bool:
    words = {"alcohol", "drink", "drinks", "drinking", "sober", "teetotal", "teetotaler", "vegan", "halal", "kosher"}
    return is_sensitive(edge.predicate) or not words.isdisjoint(words_of(edge.predicate))
