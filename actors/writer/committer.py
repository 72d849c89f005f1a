"""Where every write passes: a user's lock, their cached head and ledger, the commit, and its announcement."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any
from weakref import WeakValueDictionary

from cachetools import LRUCache
from msgspec.structs import replace

from actors.actor import Actor
from actors.writer.announcing import Announcer
from config.schema import Settings
from memory.audit import audited
from memory.changes import Commit, Head
from memory.errors import ConflictError, ServiceError, UnavailableError
from memory.facts.diff import with_changes
from memory.facts.ledger import Ledger
from memory.journal import FactChanges, Journal
from memory.ports.graph import Fence, GraphStore
from memory.values import UserKey

_CACHED_HEADS = 10_000
_JOURNAL_ENTRIES = 50_000
_CACHED_EVIDENCE, _SMALLEST_LEDGER = 100_000, 500


class Committer:
    def __init__(self, actor: Actor, graph: GraphStore, fence: Fence) -> None:
        self.graph = graph
        self.fence = fence
        self.deployment = actor.deployment
        self.clock = actor.clock
        self.announcer = Announcer(actor)
        self.after_commit: list[Callable[[Commit], None]] = []
        self._locks: WeakValueDictionary[UserKey, asyncio.Lock] = WeakValueDictionary()
        self._heads: LRUCache[UserKey, Head] = LRUCache(_CACHED_HEADS)
        self._ledgers: LRUCache[UserKey, Ledger] = LRUCache(_CACHED_EVIDENCE, _size_of)
        self._journals: LRUCache[UserKey, Journal] = LRUCache(_JOURNAL_ENTRIES, lambda journal: len(journal) + 10)

    @asynccontextmanager
    async def holding(self, *users: UserKey) -> AsyncIterator[None]:
        """Nothing slow happens under a user's lock: no parsing, embedding or model call."""
        async with AsyncExitStack() as held:
            for user in sorted(users):
                await held.enter_async_context(self._locks.setdefault(user, asyncio.Lock()))
            try:
                yield
            except BaseException as error:
                if not isinstance(error, ServiceError) or error.status >= 500:
                    self.distrust(users)
                raise

    def is_held(self, user: UserKey) -> bool:
        return (lock := self._locks.get(user)) is not None and lock.locked()

    def distrust(self, users: Iterable[UserKey]) -> None:
        """What is cached may be ahead of the store, or behind it."""
        for user in users:
            self._heads.pop(user, None)
            self._ledgers.pop(user, None)
            self._journals.pop(user, None)

    async def head(self, user: UserKey) -> Head:
        """Call it holding the user."""
        head = self._heads[user] = self._heads.get(user) or await self.graph.head(user)
        return head

    async def settings(self, user: UserKey) -> Settings:
        return self.deployment.settings_of(await self.head(user))

    async def ledger(self, user: UserKey) -> Ledger:
        """Call it holding the user."""
        if (ledger := self._ledgers.get(user)) is None:
            # Whole, as who is who follows from all the evidence. From then on the ledger follows each change.
            contents = await self.graph.load(user, evidence=True)
            settings = self.deployment.settings_of(contents.head)
            self._heads[user] = contents.head
            ledger = await asyncio.to_thread(Ledger, contents.evidence, contents.entities, contents.edges, settings)
        self._ledgers[user] = ledger  # Which measures it again.
        return ledger

    async def facts_since(self, user: UserKey, version: int, wanted: int) -> FactChanges | None:
        if (journal := self._journals.get(user)) is None or journal.head.version < wanted:
            async with self.holding(user):  # The store shows a commit a moment before it is noted here.
                journal = self._journals.get(user)
        return None if journal is None else journal.since(version)

    async def draft(self, user: UserKey, ledger: Ledger | None = None, **changes: Any) -> Commit:
        """The user's next commit, with what changed in their ledger."""
        head = await self.head(user)
        commit = Commit(user=user, head=replace(head, version=head.version + 1), **changes)
        return commit if ledger is None else with_changes(commit, ledger, self.clock.now())

    async def commit(self, *drafts: Commit, reloads: bool = False) -> None:
        """With `reloads`, the sessions load afresh rather than follow it."""
        log = self.deployment.settings.observability.audit_log
        commits: Sequence[Commit] = [replace(draft, events=audited(draft.events, log)) for draft in drafts]
        try:
            await self.graph.commit(self.fence, commits)
        except (UnavailableError, ConflictError) as error:
            # The store may have taken this commit, or an earlier one that seemed to fail.
            self.announcer.doubt(commit.user for commit in commits)
            if isinstance(error, ConflictError):
                raise UnavailableError("the memory changed meanwhile; try again") from error
            raise
        for commit in commits:
            self._heads[commit.user] = commit.head
            self._note(commit)
            for listener in self.after_commit:
                listener(commit)
        await self.announcer.announce([(commit.user, None if reloads else commit) for commit in commits])

    def _note(self, commit: Commit) -> None:
        journal = self._journals.get(commit.user)
        if journal is None or journal.head.version + 1 != commit.head.version:
            journal = Journal(commit)
        else:
            journal.note(commit)
        self._journals[commit.user] = journal


def _size_of(ledger: Ledger) -> int:
    return min(max(len(ledger.evidence), _SMALLEST_LEDGER), _CACHED_EVIDENCE)
