"""A user's facts without their turns or indexes, which is all that starters and triggers need."""

from collections.abc import Iterable
from datetime import date, datetime, timedelta

from config.schema import Settings
from memory.facts.graph import USER_ID, Edge, Entity
from memory.facts.relations import BIRTHDAYS, PLANS, WISHES, relation_named
from memory.facts.sensitivity import is_health
from memory.facts.views import standing
from memory.forgetting.quiet import Quiet
from memory.proactive.bygones import Bygones, Loss
from memory.proactive.catalogue import GIVING, Catalogue
from memory.proactive.circle import tie_of
from memory.proactive.hours import local_day
from memory.proactive.overrides import HEALTH, names_of
from memory.recall.words import words_of
from memory.time.birthdays import next_birthday, parse_birthday
from memory.time.telling import on_their_clock

_GIFT_KEEPS = timedelta(days=90)


class Facts:
    """As they stand at one time. Bygones, and those that are not to be mentioned, count as not current."""

    def __init__(self, catalogue: Catalogue, now: datetime, settings: Settings) -> None:
        self.now = now
        self.settings = settings
        self.today = local_day(now, settings.profile)
        self.entities, self.edges = catalogue.entities, catalogue.edges
        self.quiet, self._mutes = Quiet(catalogue.head.mutes), catalogue.head.mutes
        self.bygones = Bygones()
        self._catalogue = catalogue

    @property
    def has_prospects(self) -> bool:
        return any(map(self._catalogue.has_active, (*PLANS, *WISHES)))

    def edges_of(self, entity_id: str) -> list[Edge]:
        return self._catalogue.edges_of(entity_id)

    def confidence(self, edge: Edge) -> float:
        """0 for what is not current."""
        status, confidence = standing(edge, self.now, self.settings)
        return (
            confidence if status == "active" and not (edge.id in self.bygones.ids or self.quiet.holds_back(edge)) else 0
        )

    def is_out_of_place(self, text: str, said_at: datetime) -> bool:
        """Whether it names what the user has since lost, or has asked not to hear of."""
        muted = (Loss(mute.at, mute.topics) for mute in self._mutes)
        return any(loss.takes(text, said_at) for loss in (*self.bygones.losses, *muted))

    def current(self, relation: str, subject_id: str | None = None, since: datetime | None = None) -> list[Edge]:
        return self.among((relation,), subject_id, since)

    def among(
        self, relations: tuple[str, ...], subject_id: str | None = None, since: datetime | None = None
    ) -> list[Edge]:
        """With `since`, it may leave out those that were said, and were to happen, before then."""
        if subject_id is None or subject_id == USER_ID:
            edges = [edge for relation in relations for edge in self._catalogue.active(relation, since)]
        else:
            edges = [edge for edge in self.edges_of(subject_id) if edge.relation in relations]
        chosen = (edge for edge in edges if subject_id in (None, edge.subject_id))
        return [edge for edge in chosen if not edge.negated and self.confidence(edge)]

    def concerned(self, ids: Iterable[str]) -> list[Entity]:
        """The entities among these ids and at the ends of the edges among them, the user aside."""
        found: dict[str, Entity] = {}
        for key in ids:
            edge = self.edges.get(key)
            ends = (edge.subject_id, edge.object_id or "") if edge else (key,)
            found |= {end: self.entities[end] for end in ends if end in self.entities and end != USER_ID}
            if edge and (relation_named(edge.relation).health or is_health(edge.object)):
                found[HEALTH.id] = HEALTH
        return list(found.values())

    def naming(self, ids: Iterable[str]) -> set[str]:
        """The turns that may have named the people concerned: a name can be forgotten while its bearer stays."""
        people = (entity for entity in self.concerned(ids) if entity.named and entity.role)
        ties = (tie_of(person, self.edges_of(person.id)) for person in people)
        return {turn for tie in ties if tie for turn in tie.episode_ids}

    def day_of(self, edge: Edge) -> date | None:
        """The next birthday, or the day on which a plan begins."""
        if edge.relation in BIRTHDAYS:
            born = parse_birthday(edge.object)
            return born and next_birthday(born, self.today)
        if edge.occurred is None:
            return None
        return on_their_clock(
            edge.occurred.start.astimezone(edge.last_said_at.tzinfo), self.settings.profile.timezone
        ).date()

    def gift_plans(self, person: Entity) -> list[Edge]:
        """What the user has lately planned, bought or ordered for them."""
        names = [" ".join(words_of(name)) for name in names_of(person)]
        plans = []
        for edge in self.current(GIVING, USER_ID, self.now - _GIFT_KEEPS):
            said = f" {' '.join(words_of(f'{edge.predicate} {edge.quote}'))} ".replace("'s ", " ")
            if self.now - edge.last_said_at <= _GIFT_KEEPS and any(f" {name} " in said for name in names):
                plans.append(edge)
        return plans
