"""The facts that can make an outside event matter to a user, and whether a text names one."""

import re
from datetime import datetime
from typing import NamedTuple

from config.schema import Settings
from memory.background.grounds import current, is_about_health
from memory.facts.graph import USER_ID, Edge, Entity
from memory.facts.relation_columns import Alerts, Relation
from memory.facts.relations import relation_named
from memory.ports.graph import Contents
from memory.recall.words import keywords_of, words_of

_OF_KIN = Alerts(email=0.8, calendar=0.8, other=0.7)
_SUFFIX = re.compile(
    r"(?:,? (?:corp(?:oration)?|inc|ltd|llc|plc|gmbh|co|stocks?|shares|news|prices?)\.?)+$|^(?:shares in|an?|the|new) ",
    re.I,
)
_TRIP = re.compile(
    r"(?:an? |the )?(?:(?:trip|holiday|vacation|visit|flight|travel|fly|go|move) to (?P<after>.+)"
    r"|(?P<before>.+) (?:trip|holiday|vacation))"
)
_SECOND_PERSON = {"is": "are", "has": "have", "was": "were", "studies": "study"}


class Text:
    """A stranger's text, ready for finding names in."""

    def __init__(self, text: str) -> None:
        self.raw = text
        self.keywords = keywords_of(words_of(text))
        self.stems = f" {' '.join(self.keywords)} "


class Concern(NamedTuple):
    edge: Edge
    relation: Relation
    confidence: float
    names: tuple[str, ...]
    stems: tuple[str, ...]
    proper: bool
    """Apple is not an apple, nor Reading reading."""

    @property
    def kind(self) -> str:
        return self.edge.relation

    @property
    def alerts(self) -> Alerts:
        return _OF_KIN if self.relation.role else self.relation.alerts

    def is_named_in(self, text: Text) -> bool:
        for name, stems in zip(self.names, self.stems, strict=True):
            if stems and f" {stems} " in text.stems and (not self.proper or _stands_in(name, text.raw)):
                return True
        return False


def concerns_of(contents: Contents, now: datetime, settings: Settings) -> list[Concern]:
    entities = {entity.id: entity for entity in contents.entities}
    concerns = []
    for edge, confidence in current(contents.edges, now, settings).values():
        relation = relation_named(edge.relation)
        if edge.mechanism == "inferential" and relation.preference:
            continue  # A guessed taste is no reason to interrupt anyone.
        is_kin = bool(relation.role) and edge.object_id == USER_ID
        is_watched = any(relation.alerts) and (relation.alerts_for_anyone or edge.subject_id == USER_ID)
        entity = entities.get(edge.subject_id if is_kin else edge.object_id or "")
        if entity and entity.named and (is_kin or is_watched) and not is_about_health(edge):
            names = _names(entity, edge)
            stems = tuple(" ".join(keywords_of(words_of(name))) for name in names)
            proper = is_kin or relation.proper or bool(destination(edge))
            concerns.append(Concern(edge, relation, confidence, names, stems, proper))
    return concerns


def bare_name(name: str) -> str:
    """'Acme' for 'Acme Corp', and 'Tesla' for 'Tesla stock'."""
    return _SUFFIX.sub("", name) or name


def destination(edge: Edge) -> str | None:
    match = _TRIP.fullmatch(edge.object) if relation_named(edge.relation).plan else None
    place = match and (match["after"] or match["before"])
    return place if place and place[0].isupper() else None


def told(edge: Edge) -> str:
    """The fact, said to the user: 'You live in Lisbon', 'Lena loves Malbec'."""
    if role := relation_named(edge.relation).role:
        return f"{edge.subject} is your {role.replace('_', ' ')}"
    if edge.subject_id != USER_ID:
        return f"{'Your ' if edge.subject[0].islower() else ''}{edge.statement}"
    words = edge.predicate.split(" ")
    place = int(words[0] == "possibly")
    words[place] = _SECOND_PERSON.get(words[place]) or words[place].removesuffix("s")
    return f"You {' '.join(words)}"


def _names(entity: Entity, edge: Edge) -> tuple[str, ...]:
    names = [destination(edge) or entity.name, *entity.aliases]
    if relation_named(edge.relation).object_type == "place":
        names = [name.partition(",")[0] for name in names]
    return tuple(dict.fromkeys(map(bare_name, names)))


def _stands_in(name: str, text: str) -> bool:
    """With a capital, unless the text has none to go by."""
    found = re.finditer(rf"(?<![^\W_]){re.escape(name)}(?![^\W_])", text, re.I)
    return not name.isascii() or any(not match[0].islower() or text.islower() for match in found)
