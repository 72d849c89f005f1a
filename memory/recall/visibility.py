"""Which facts a reader may see, and how they stand at the time asked about."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from config.schema import Settings
from experience_memory.wire import graph as wire
from experience_memory.wire.fields import Audience
from memory.facts.graph import Edge, Period
from memory.facts.relations import BIRTHDAYS, relation_named
from memory.facts.views import held_at, standing, view_edge
from memory.forgetting.quiet import Quiet
from memory.recall.library import Library
from memory.recall.sieve import Sieve

_PUBLIC_LEVELS = ("L0", "L1")
_ONCE_TRUE = ("superseded", "ended", "expired")


@dataclass(frozen=True)
class Visibility:
    library: Library
    settings: Settings
    now: datetime
    audience: Audience
    as_of: datetime | None = None
    min_confidence: float = 0
    relations: frozenset[str] | None = None
    looks_back: bool = False
    """Show what once was true as well."""
    periods: Sequence[Period] = ()
    """Show what was true in these as well."""
    quiet: Quiet = field(default_factory=lambda: Quiet(()))
    sieve: Sieve = field(default_factory=Sieve)

    @property
    def at(self) -> datetime:
        return self.as_of or self.now

    @property
    def zone(self) -> str | None:
        return self.settings.profile.timezone or self.library.head.zone

    def confidence(self, edge: Edge) -> float | None:
        """None if the fact is not to be shown."""
        if self.audience == "group" and edge.level not in _PUBLIC_LEVELS:
            return None
        if self.relations is not None and edge.relation not in self.relations:
            return None
        if not self.sieve.passes(edge, self.library.episodes) or (self.quiet and self.quiet.holds_back(edge)):
            return None
        status, confidence = standing(edge, self.at, self.settings)
        if self.as_of:
            shown = held_at(edge, self.as_of)
        else:
            shown = status == "active" or (status in _ONCE_TRUE and (self.looks_back or self._held_then(edge)))
        return confidence if shown and confidence >= self.min_confidence else None

    def view(self, edge: Edge) -> wire.Edge:
        birthday = self._birthday(edge.subject_id) if relation_named(edge.relation).form == "years" else None
        return view_edge(edge, self.at, self.settings, birthday)

    def may_quote(self, episode_id: str) -> bool:
        library = self.library
        return not (
            self.quiet and self.quiet.holds_back_turn(library.episodes[episode_id], library.taught_by(episode_id))
        )

    def is_stale(self, episode_id: str) -> bool:
        """Whether quoting the turn would bring back something that does not hold at the time asked about."""
        if self.as_of:
            return any(not held_at(edge, self.as_of) for edge in self.library.retired_in(episode_id))
        taught = self.library.taught_by(episode_id)
        expired = any(edge.expires_at is not None and edge.expires_at < self.now for edge in taught)
        return expired or self.library.outdated(episode_id)

    def _held_then(self, edge: Edge) -> bool:
        return any(
            period.end < self.now and held_at(edge, min(max(period.start, edge.valid_from or period.start), period.end))
            for period in self.periods
        )

    def _birthday(self, entity_id: str) -> str | None:
        birthdays = (edge for edge in self.library.edges_of(entity_id) if edge.relation in BIRTHDAYS)
        return next((edge.object for edge in birthdays if edge.status == "active" and not edge.negated), None)
