"""What has lately changed among a user's facts, so that whoever holds a copy need not read them all again."""

from itertools import takewhile
from typing import NamedTuple, TypeVar

from memory.changes import Commit, Head
from memory.facts.graph import Edge, Entity

T = TypeVar("T", Entity, Edge)

_MOST_ENTRIES = 1000


class FactChanges(NamedTuple):
    """By id, each as it is at `head`; None for what has gone."""

    head: Head
    entities: dict[str, Entity | None]
    edges: dict[str, Edge | None]


class Journal:
    """It keeps only the latest value of each, and so nothing that has been forgotten."""

    def __init__(self, first: Commit) -> None:
        self.head = first.head
        self._complete_from = first.head.version - 1
        self._entities: dict[str, tuple[int, Entity | None]] = {}
        self._edges: dict[str, tuple[int, Edge | None]] = {}
        """Both with the version that changed them, the latest last."""
        self.note(first)

    def __len__(self) -> int:
        return len(self._entities) + len(self._edges)

    def note(self, commit: Commit) -> None:
        """It must be the next version."""
        self.head = commit.head
        self._enter(self._entities, dict.fromkeys(commit.removed_entities) | {e.id: e for e in commit.entities})
        self._enter(self._edges, dict.fromkeys(commit.removed_edges) | {e.id: e for e in commit.edges})

    def since(self, version: int) -> FactChanges | None:
        """None if it does not reach back so far."""
        if not self._complete_from <= version <= self.head.version:
            return None
        return FactChanges(self.head, _after(self._entities, version), _after(self._edges, version))

    def _enter(self, entries: dict[str, tuple[int, T | None]], changed: dict[str, T | None]) -> None:
        for key, value in changed.items():
            entries.pop(key, None)
            entries[key] = self.head.version, value
        while len(entries) > _MOST_ENTRIES:
            self._complete_from = max(self._complete_from, entries.pop(next(iter(entries)))[0])


def _after(entries: dict[str, tuple[int, T | None]], version: int) -> dict[str, T | None]:
    return {key: value for key, (_, value) in takewhile(lambda each: each[1][0] > version, reversed(entries.items()))}
