"""Gaps: what a friend would want to know, found from the shape of the graph."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Literal

from config.schema import Settings
from memory.facts.claims import USER, Claim, Mention
from memory.facts.graph import USER_ID, Edge, Entity
from memory.facts.names import thing_key
from memory.facts.relation_columns import Form, Relation
from memory.facts.relations import PLANS, relation_named
from memory.facts.roles import ROLES, role_words
from memory.facts.views import standing
from memory.proactive.circle import INNER_CIRCLE, closeness, holds, lost_among, mention_in, spoken, tie_of
from memory.proactive.tact import is_sensitive_fact
from memory.recall.library import Library
from memory.time.birthdays import Birthday, birthday_words, parse_birthday
from memory.values import Value, digest

GapKind = Literal["name", "birthday", "age", "taste", "dates", "home", "work", "doubt"]

_WORTH_A_NAME = 0.5
_TAKES_A_DATE = ("trip", "holiday", "vacation", "visit", "move", "wedding", "party", "honeymoon", "cruise", "getaway")


class Gap(Value, frozen=True, kw_only=True):
    key: str
    """The same for as long as the same thing is unknown."""
    kind: GapKind
    topic: str
    question: str
    """Bare and in English. `phrasing` gives it its tone."""
    why: str
    priority: float
    cues: tuple[str, ...] = ()
    """What a conversation is about when this comes up naturally."""
    entities: tuple[Entity, ...] = ()
    """Whom and what it is about, the user aside; a person comes first."""
    closeness: float = 0
    about: tuple[str, ...] = ()
    """The edges that it rests on."""
    claim: Claim | None = None
    """What a bare answer states: as it is for a yes, and with the answer filled in for a date."""

    @property
    def person(self) -> Entity | None:
        return next((entity for entity in self.entities if entity.type in ("person", "pet")), None)


class Close(Value, frozen=True):
    """Someone who may be asked about."""

    person: Entity
    tie: Edge
    closeness: float
    facts: tuple[Edge, ...]
    """The current ones with them as the subject, denials too."""

    def known(self, relation: str) -> Edge | None:
        return next((edge for edge in self.facts if edge.relation == relation and not edge.negated), None)

    def stated(self, form: Form) -> Edge | None:
        affirmed = (edge for edge in self.facts if not edge.negated)
        return next((edge for edge in affirmed if relation_named(edge.relation).form == form), None)


def circle_of(library: Library) -> list[Close]:
    """The closest first. Nobody is in it whom the user has lost, or has only been guessed to have."""
    circle = []
    for person in (entity for entity in library.entities.values() if entity.role):
        edges = library.edges_of(person.id)
        tie, near = tie_of(person, edges), closeness(person, edges)
        if tie and near >= _WORTH_A_NAME and tie.hedge in ("none", "mild"):
            facts = tuple(edge for edge in edges if edge.subject_id == person.id and edge.status == "active")
            circle.append(Close(person, tie, near, facts))
    lost = lost_among([close.person for close in circle], library)
    return sorted((close for close in circle if close.person.id not in lost), key=lambda close: -close.closeness)


def missing(library: Library, circle: Sequence[Close], now: datetime, settings: Settings) -> Iterator[Gap]:
    for close in circle:
        yield from _of_person(close, library)
    own = [edge for edge in library.edges_of(USER_ID) if edge.subject_id == USER_ID and holds(edge)]
    for edge in own:
        if edge.relation in PLANS and edge.occurred is None and standing(edge, now, settings)[0] == "active":
            yield from _of_plan(edge, library)
    yield from _of_user([relation_named(edge.relation) for edge in own])


def _of_person(close: Close, library: Library) -> Iterator[Gap]:
    person, who, family = close.person, spoken(close.person), ROLES[close.person.role].family
    stated = close.stated("birth date")

    def gap(kind: GapKind, question: str, lacking: str, weight: float, *cues: str, claim: Claim | None = None) -> Gap:
        return Gap(
            key=digest(kind, person.id),
            kind=kind,
            topic=role_words(person.role) if kind == "name" else kind,
            question=question,
            why=f"You've mentioned {who}, and I don't know {lacking}.",
            priority=round(weight * close.closeness, 2),
            cues=cues,
            entities=(person,),
            closeness=close.closeness,
            about=(close.tie.id, *([stated.id] if stated and kind == "birthday" else ())),
            claim=claim,
        )

    # Parents and grandparents go by their role, and "a friend" or "the kids" may be anyone.
    is_one = ROLES[person.role].cardinality != "many" and not (ROLES[person.role].generic and family != "partner")
    if not person.named and is_one and family not in ("parent", "grandparent"):
        yield gap("name", f"What's {who}'s name?", "their name", 0.95)
    if not (person.named or is_one) or family == "pet":
        return
    born = (stated and parse_birthday(stated.object)) or Birthday()
    if close.closeness >= INNER_CIRCLE and not (born.month and born.day):
        month = birthday_words(Birthday(born.month))
        question = f"Which day in {month} is {who}'s birthday?" if month else f"When is {who}'s birthday?"
        subject = mention_in(close.tie, person.id, library.entities)
        claim = Claim(subject=subject, relation="birthday", object=Mention(name=month, type="value"), quote="")
        cues = ("birthday", "buying a gift", "a present", "planning a celebration", "family")
        yield gap("birthday", question, "the date of their birthday", 0.85, *cues, claim=claim)
    if family in ("child", "grandchild") and not close.stated("years") and not born.year:
        yield gap("age", f"How old is {who}?", "how old they are", 0.8, "school", "toys", "activities for kids")


def _of_plan(edge: Edge, library: Library) -> Iterator[Gap]:
    plan = library.entities.get(edge.object_id or "")
    kinds = [word for word in thing_key(edge.object).split() if word in _TAKES_A_DATE]
    if plan is None or not kinds or edge.hedge not in ("none", "mild") or is_sensitive_fact(edge):
        return
    is_journey = kinds[0] not in ("move", "wedding", "party")
    name = plan_words(edge)
    is_deed = name.startswith("your plan to ")
    yield Gap(
        key=digest("dates", edge.id),
        kind="dates",
        topic=name.partition(" ")[2],
        question=f"Do you know yet when you're going {edge.object}?"
        if is_deed
        else f"Do you know yet when {name} will be?",
        why=f"You've mentioned {name}, and I don't know when it is.",
        priority=0.8,
        cues=(edge.object, *(("travel plans", "booking flights", "booking a hotel") if is_journey else ())),
        entities=(plan,),
        about=(edge.id,),
        claim=Claim(subject=USER, relation=edge.relation, object=mention_in(edge, plan.id, library.entities), quote=""),
    )


def plan_words(edge: Edge) -> str:
    """'your Tokyo trip', 'your move to Berlin' or 'your plan to learn Rust'; a party may be someone else's."""
    if edge.object.startswith(("going ", "flying ", "moving ", "visiting ", "travelling ", "traveling ")):
        return f"your plan of {edge.object}"
    if edge.object.startswith("to "):
        is_noun_too = edge.object.startswith("to move to ")
        return f"your {edge.object.removeprefix('to ')}" if is_noun_too else f"your plan {edge.object}"
    return f"{'the' if edge.object.endswith(('party', 'wedding')) else 'your'} {edge.object}"


def _of_user(known: Sequence[Relation]) -> Iterator[Gap]:
    if known and not any(relation.home for relation in known):
        yield Gap(
            key=digest("home"),
            kind="home",
            topic="home town",
            question="Which town do you live in?",
            why="I don't know where you live, so I can't keep suggestions local.",
            priority=0.6,
            cues=("weather forecast", "restaurants near me", "things to do nearby"),
        )
    if known and not any(relation.livelihood for relation in known):
        yield Gap(
            key=digest("work"),
            kind="work",
            topic="work",
            question="What do you do for a living?",
            why="I don't know what your work is.",
            priority=0.5,
            cues=("career advice", "my day at work", "work-life balance"),
        )
