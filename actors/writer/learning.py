"""The second step of learning: each user's episodes are read in order, and what they say is committed."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from msgspec.structs import replace

from actors.backoff import delay_after
from actors.logs import cause_of, log
from actors.proactive.answering import read_answering
from actors.writer.desk import Desk
from actors.writer.indexing import BATCH, Indexer
from actors.writer.reading import Reader
from actors.writer.rota import Rota
from memory.changes import Event
from memory.episodes import Episode
from memory.errors import ActorDiedError, FencedError, UnavailableError
from memory.extraction.findings import Findings
from memory.facts.diff import with_changes
from memory.facts.endings import learn
from memory.facts.weighing import weigh, worth_reading
from memory.ports.extractor import Turn
from memory.values import UserKey

if TYPE_CHECKING:
    from actors.extractor import Extractor

_BATCH_CHARACTERS = 10_000
_EARLIER_TURNS = 6
_FAULTS_ALLOWED = 3
_DEATHS_ALLOWED = 10
"""A turn that an extractor died on this often in a row is what kills it."""


class Learner:
    def __init__(self, desk: Desk, indexer: Indexer) -> None:
        self.rota = Rota()
        self.reader = Reader(desk)
        self.unannounced: defaultdict[UserKey, set[str]] = defaultdict(set)
        """Episodes that are read and stored as such, while their edges still lack index rows."""
        self._desk = desk
        self._indexer = indexer
        self._setbacks: defaultdict[UserKey, Counter[str]] = defaultdict(Counter)
        self._outdated: set[UserKey] = set()
        self._progress: WeakValueDictionary[UserKey, asyncio.Event] = WeakValueDictionary()

    def progress(self, user: UserKey) -> asyncio.Event:
        """Set when the user's next job ends."""
        return self._progress.setdefault(user, asyncio.Event())

    def start_over(self, user: UserKey) -> None:
        """Call it holding the user, before forgetting anything: a job in flight was given the words as they were."""
        self._outdated.add(user)
        self.rota.add(user, False)

    async def work(self, extractor: "Extractor", *, live_only: bool) -> None:
        while True:
            user, imported = await self.rota.next(live_only=live_only)
            try:
                if await self._job(user, extractor, imported=imported):
                    self.rota.add(user, imported)
                self._setbacks.pop(user, None)
            except FencedError:
                raise
            except Exception as error:
                self._retry_later(user, imported, error)
            finally:
                self.rota.finished(user)
            if progress := self._progress.pop(user, None):
                progress.set()

    def _retry_later(self, user: UserKey, imported: bool, error: Exception) -> None:
        kind = "death" if isinstance(error, ActorDiedError) else "outage" if isinstance(error, UnavailableError) else ""
        if not kind:
            log.error("learning failed", exc_info=error)
        setbacks = self._setbacks[user]
        setbacks[kind or f"fault {cause_of(error)}"] += 1
        asyncio.get_running_loop().call_later(delay_after(setbacks.total()), self.rota.add, user, imported)

    async def _job(self, user: UserKey, extractor: "Extractor", *, imported: bool) -> bool:
        """Returns whether there may be more to do."""
        setbacks = self._setbacks.get(user, Counter())
        async with self._desk.holding(user):
            self._outdated.discard(user)
            queued = await self._desk.graph.episodes_in_state(user, "queued", imported=imported, limit=BATCH)
            episodes = _first_batch(queued[:1] if setbacks else queued)
            turns = await self._turns(user, episodes)
        if reason := _hopeless(setbacks):
            await self._commit(user, episodes, [Findings(error=reason)] * len(episodes))
            self._indexer.write_off(user)  # The session asks again for the rows that it lacks.
            self.unannounced.pop(user, None)
            return True
        indexing = asyncio.create_task(self._index(user, extractor, episodes, and_later=bool(setbacks)))
        try:
            read_turns = partial(self.reader.read, user.tenant, extractor=extractor)
            readings = await read_answering(self._desk.graph, user, turns, read_turns)
        finally:
            await indexing
        unread = turns[len(readings)].episode if len(readings) < len(turns) else None
        by_id = {turn.episode.id: findings for turn, findings in zip(turns, readings, strict=False)}
        read = episodes[: episodes.index(unread)] if unread else episodes
        edges = await self._commit(user, read, [by_id.get(episode.id, Findings()) for episode in read])
        await self._indexer.settle(user, extractor, edges if episodes else None)
        self.unannounced.pop(user, None)
        if not imported and not episodes and self._indexer.owes(user):
            self.rota.add(user, True)
            return False
        return bool(episodes) or self._indexer.owes(user)

    async def _index(self, user: UserKey, extractor: "Extractor", episodes: Sequence[Episode], and_later: bool) -> None:
        await self._indexer.settle(user, extractor, [episode.id for episode in episodes])
        if and_later:
            # While a model is away, the episodes that wait for it are still made searchable.
            await self._indexer.settle(user, extractor)

    async def _turns(self, user: UserKey, episodes: Sequence[Episode]) -> list[Turn]:
        """Those of the episodes that can teach something."""
        settings = await self._desk.settings(user)
        if not any(worth_reading(episode, settings) for episode in episodes):
            return []
        known = (await self._desk.ledger(user)).known_people()
        sessions: dict[str | None, list[Episode]] = {}
        turns = []
        for episode in episodes:
            session = episode.session_id
            if session not in sessions:
                sessions[session] = await self._desk.graph.turns_before(user, session, episode.seq, _EARLIER_TURNS)
            if worth_reading(episode, settings):
                turns.append(Turn(episode=episode, earlier=tuple(sessions[session][-_EARLIER_TURNS:]), known=known))
            sessions[session].append(episode)
        return turns

    async def _commit(self, user: UserKey, episodes: Sequence[Episode], readings: Sequence[Findings]) -> list[str]:
        """Stops after a turn that changes who is known; the rest are read again. Returns the changed edges' ids."""
        if not episodes:
            return []
        desk = self._desk
        async with desk.holding(user):
            if user in self._outdated:
                return []
            now, settings = desk.clock.now(), await desk.settings(user)
            commit = await desk.draft(user)
            for episode, findings in zip(episodes, readings, strict=True):
                evidence = weigh(findings.claims, episode, now, settings)
                commit = replace(
                    commit,
                    episodes=(*commit.episodes, _after_reading(episode, findings)),
                    events=(*commit.events, _event(episode, findings, len(evidence), now)),
                )
                if evidence:
                    ledger = await desk.ledger(user)
                    known = Counter(ledger.known_people())
                    learn(ledger, evidence, settings)
                    commit = with_changes(commit, ledger, now)
                    if Counter(ledger.known_people()) != known:
                        break
            self.unannounced[user].update(episode.id for episode in commit.episodes)
            await desk.commit(commit)
        return [edge.id for edge in commit.edges]


def _after_reading(episode: Episode, findings: Findings) -> Episode:
    if findings.error is None:
        return replace(episode, state="done", facts=())
    return replace(episode, state="failed", error=findings.error)


def _event(episode: Episode, findings: Findings, facts: int, now: datetime) -> Event:
    detail: dict[str, str | int | float] = {"facts": facts, "tokens": findings.tokens}
    if findings.error:
        return Event(type="turn.failed", at=now, ref=episode.id, detail=detail)
    return Event(type="turn.read", at=now, ref=episode.id, detail=detail if facts else detail | {"operation": "SKIP"})


def _first_batch(episodes: Sequence[Episode]) -> list[Episode]:
    batch, characters = [], 0
    for episode in episodes:
        batch.append(episode)
        characters += len(episode.text)
        if characters > _BATCH_CHARACTERS:
            break
    return batch


def _hopeless(setbacks: Counter[str]) -> str | None:
    if setbacks["death"] >= _DEATHS_ALLOWED:
        return "the extractor died each time it read this turn"
    faults = (kind for kind, count in setbacks.items() if kind.startswith("fault ") and count >= _FAULTS_ALLOWED)
    return next((f"reading it failed: {kind.removeprefix('fault ')}" for kind in faults), None)
