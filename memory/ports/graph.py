"""The store of episodes, facts and events. Only a graph writer changes it."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any, NamedTuple, Protocol

from memory.changes import Commit, Event, Head
from memory.episodes import Episode, State
from memory.facts.graph import Edge, Entity, Evidence
from memory.ports.records import RecordStore
from memory.ports.store import Store
from memory.values import UserKey

NO_LIMIT = 2**31

Stretch = tuple[str, str]
"""What lies between two values of `Episode.place`, and at neither."""
ALL_TIME: Stretch = ("", "~")


class Fence(NamedTuple):
    partition: int
    epoch: int


class Contents(NamedTuple):
    """A user's memory as of one version."""

    head: Head
    entities: list[Entity]
    edges: list[Edge]
    evidence: list[Evidence]
    episodes: list[Episode]
    """In order of `seq`."""


class Neighbours(NamedTuple):
    """Both oldest first."""

    before: list[Episode]
    after: list[Episode]


class Waiting(NamedTuple):
    """How many of a user's episodes are in some state."""

    user: UserKey
    live: int
    imported: int


class GraphStore(Store, RecordStore, Protocol):
    async def fence(self, partition: int) -> Fence:
        """Take over a partition: from now on, writes under its earlier fences raise `FencedError`."""

    async def commit(self, fence: Fence, commits: Sequence[Commit]) -> None:
        """Durably apply all or none. `ConflictError` unless each is its user's next version.

        Values are put by id, replacing what had that id.
        """

    async def erase(self, fence: Fence, user: UserKey, overrides: dict[str, Any] | None = None) -> Head:
        """Delete all of a user, records, events and tombstones too, and raise their version and generation.

        What remains of the head does not hold the user's id in readable form, unless it is to have `overrides`.
        """

    async def head(self, user: UserKey) -> Head: ...

    async def load(self, user: UserKey, *, evidence: bool = False, episodes: bool = False) -> Contents:
        """A consistent reading. Evidence and episodes are empty unless asked for."""

    async def evidence(self, user: UserKey, ids: Collection[str]) -> list[Evidence]: ...

    async def episodes(self, user: UserKey, ids: Collection[str]) -> list[Episode]: ...

    async def episodes_after(self, user: UserKey, seq: int) -> list[Episode]:
        """Those with a higher `seq`, in its order. The cost follows them alone."""

    async def tombstones(self, user: UserKey, ids: Collection[str] | None = None) -> set[str]:
        """Those of the ids that have a tombstone; by default, all that do."""

    async def episodes_in_state(self, user: UserKey, state: State, *, imported: bool, limit: int) -> list[Episode]:
        """The first ones by `seq`."""

    async def episodes_in_time(
        self, user: UserKey, state: State, *, imported: bool, limit: int, between: Stretch = ALL_TIME
    ) -> list[Episode]:
        """The first ones by `place`."""

    async def neighbours(self, user: UserKey, episodes: Sequence[Episode], count: int) -> list[Neighbours]:
        """For each episode, the nearest ones by `place` in its session."""

    async def turns_before(self, user: UserKey, session_id: str | None, seq: int, limit: int) -> list[Episode]:
        """The session's last episodes before `seq`, oldest first. Episodes with no session count as one session."""

    async def waiting(self, state: State) -> list[Waiting]:
        """Every user with episodes in a state other than done. The cost follows those episodes alone."""

    async def oldest_episode(self, user: UserKey) -> datetime | None:
        """The earliest timestamp among the user's episodes."""

    async def users(self, tenant: str | None = None) -> list[UserKey]:
        """The users that have a commit since they were last erased, sorted."""

    async def events(self, user: UserKey, after: int = 0, limit: int = 1000) -> list[Event]:
        """The first events with a `seq` above `after`."""

    async def drop_events(self, before: datetime) -> None:
        """Delete every user's older events. Sequence numbers are never used again."""
