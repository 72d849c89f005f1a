"""Gives episodes and edges their index rows. What a crash leaves without them is noticed when a session loads."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import islice
from typing import TYPE_CHECKING

from actors.writer.committer import Committer
from memory.changes import Commit
from memory.episodes import Episode
from memory.facts.graph import Edge
from memory.language import is_english
from memory.ports.vectors import VectorStore
from memory.values import UserKey

if TYPE_CHECKING:
    from actors.messages.extractor import ExtractorMessages

BATCH = 32


class Indexer:
    def __init__(self, committer: Committer, vectors: VectorStore) -> None:
        self._committer = committer
        self._vectors = vectors
        self._owed: defaultdict[UserKey, dict[str, Episode | Edge]] = defaultdict(dict)
        committer.after_commit.append(self._committed)

    def owe(self, user: UserKey, items: Iterable[Episode | Edge]) -> None:
        for item in items:
            self._owed[user][item.id] = item

    def owes(self, user: UserKey) -> bool:
        return bool(self._owed.get(user))

    def write_off(self, user: UserKey) -> None:
        self._owed.pop(user, None)

    async def settle(self, user: UserKey, extractor: "ExtractorMessages", ids: Collection[str] | None = None) -> None:
        """Index those of the ids that are owed; by default, the oldest batch."""
        owed = self._owed.get(user, {})
        items = list(islice(owed.values(), BATCH)) if ids is None else [owed[key] for key in ids if key in owed]
        if not items:
            return
        rows = await extractor.index(items)
        async with self._committer.holding(user):
            # What was forgotten or reworded meanwhile must not come back through its row.
            owed = self._owed.get(user, {})
            current = [place for place, item in enumerate(items) if owed.get(item.id) is item]
            if not current:
                return
            rows = rows.at(current)
            await self._vectors.put(user, rows)
            await self._committer.announcer.announce([(user, rows)])
            for key in rows.ids:
                del owed[key]
            if not owed:
                del self._owed[user]

    async def drop(self, user: UserKey, ids: Collection[str]) -> None:
        """Call it before the commit that removes them: afterwards, forgetting would not know of their rows."""
        if ids:
            await self._vectors.delete(user, ids)

    def _committed(self, commit: Commit) -> None:
        for key in (*commit.removed_episodes, *commit.removed_edges):
            self._owed.get(commit.user, {}).pop(key, None)
        reworded = set(commit.forgotten)
        # An earlier release gave other languages the English embedder's vectors.
        reworded |= {item.id for item in commit.episodes if item.state == "stale" and not is_english(item.text)}
        self.owe(commit.user, (item for item in commit.episodes if item.state == "queued" or item.id in reworded))
        self.owe(commit.user, commit.edges)
