"""The second step of learning: each user's episodes are read in order, and what they say is committed."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from functools import partial
from itertools import chain, takewhile
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from msgspec.structs import replace

from actors.backoff import delay_after
from actors.logs import cause_of, log
from actors.proactive.answering import read_answering
from actors.writer.batches import Batch, next_batch, position_of
from actors.writer.committer import Committer
from actors.writer.indexing import BATCH, Indexer
from actors.writer.leaning import leaning_on
from actors.writer.ordering import with_order
from actors.writer.reading import Reader
from actors.writer.schedule import Lane, ReadingSchedule
from config.schema import Settings
from memory.changes import Commit, Event
from memory.episodes import Episode
from memory.errors import ActorDiedError, FencedError, UnavailableError
from memory.extraction.findings import LOCAL_READER, Findings
from memory.facts.diff import with_changes
from memory.facts.ledger import Ledger
from memory.facts.rereading import Lesson, replaced_mark, was_read_by_model
from memory.facts.weighing import weigh
from memory.forgetting.state import Order
from memory.ports.extractor import FORGETTING
from memory.proactive.asks import records_of
from memory.values import UserKey, digest

if TYPE_CHECKING:
    from actors.messages.extractor import ExtractorMessages

_LONG_TURN = 2000
_FAULTS_ALLOWED = 3
_DEATHS_ALLOWED = 10
"""A turn that an extractor died on this often in a row is what kills it."""


class Learner:
    def __init__(self, committer: Committer, indexer: Indexer, ordered: Callable[[UserKey], object]) -> None:
        """`ordered` hears of each user who has an order to forget. Their learning waits until it is carried out."""
        self.schedule = ReadingSchedule()
        self.reader = Reader(committer)
        self.unannounced: defaultdict[UserKey, set[str]] = defaultdict(set)
        """Episodes that are read and stored as such, while their edges still lack index rows."""
        self.leaning: set[UserKey] = set()
        """The users who may have turns in that state."""
        self._committer = committer
        self._indexer = indexer
        self._ordered = ordered
        self._setbacks: defaultdict[UserKey, Counter[str]] = defaultdict(Counter)
        self._outdated: set[UserKey] = set()
        self._progress: WeakValueDictionary[UserKey, asyncio.Event] = WeakValueDictionary()
        committer.after_commit.append(self._committed)

    def progress(self, user: UserKey) -> asyncio.Event:
        """Set when the user's next job ends."""
        return self._progress.setdefault(user, asyncio.Event())

    def start_over(self, user: UserKey) -> None:
        """Call it holding the user, before forgetting anything: a job in flight was given the words as they were."""
        self._outdated.add(user)
        self.schedule.add(user, "live")

    def _committed(self, commit: Commit) -> None:
        """A job in flight would store again the episodes that it was given."""
        if commit.removed_episodes:
            self.start_over(commit.user)

    async def work(self, extractor: "ExtractorMessages", lanes: Sequence[Lane]) -> None:
        while True:
            user, lane = await self.schedule.next(lanes)
            try:
                if await self._job(user, extractor, lane):
                    self.schedule.add(user, "live" if lane == "long" else lane)
                self._setbacks.pop(user, None)
            except FencedError:
                raise
            except Exception as error:
                self._retry_later(user, lane, error)
            finally:
                self.schedule.finished(user)
            if progress := self._progress.pop(user, None):
                progress.set()

    def _retry_later(self, user: UserKey, lane: Lane, error: Exception) -> None:
        kind = "death" if isinstance(error, ActorDiedError) else "outage" if isinstance(error, UnavailableError) else ""
        if not kind:
            log.error("learning failed", exc_info=error)
        setbacks = self._setbacks[user]
        setbacks[kind or f"fault {cause_of(error)}"] += 1
        asyncio.get_running_loop().call_later(delay_after(setbacks.total()), self.schedule.add, user, lane)

    async def _job(self, user: UserKey, extractor: "ExtractorMessages", lane: Lane) -> bool:
        """Returns whether there may be more to do."""
        setbacks = self._setbacks.get(user, Counter())
        async with self._committer.holding(user):
            if (await self._committer.head(user)).orders:
                self._ordered(user)
                return False
            self._outdated.discard(user)
            size, has_leaning = 1 if setbacks else BATCH, user in self.leaning
            batch = await next_batch(self._committer, user, lane, size, has_leaning=has_leaning)
            episodes, turns = batch.episodes, batch.turns
            if not episodes or episodes[0].state != "leaning":
                self.leaning.discard(user)
        if lane == "live" and any(len(turn.episode.text) > _LONG_TURN for turn in turns):
            self.schedule.add(user, "long")
            return False
        if reason := _hopeless(setbacks):
            await self._commit(user, batch, episodes, {episode.id: Findings(error=reason) for episode in episodes})
            self._indexer.write_off(user)  # The session asks again for the rows that it lacks.
            self.unannounced.pop(user, None)
            return True
        indexing = asyncio.create_task(self._index(user, extractor, episodes, and_later=bool(setbacks)))
        try:
            read_turns = partial(self.reader.read, user.tenant, extractor=extractor)
            readings = await read_answering(self._committer.graph, user, turns, read_turns)
        finally:
            await indexing
        # The turns after a request must not be read with the words that it takes.
        del readings[next((place for place, each in enumerate(readings, 1) if each.requests), len(readings)) :]
        unread = turns[len(readings)].episode.id if len(readings) < len(turns) else None
        by_id = {turn.episode.id: findings for turn, findings in zip(turns, readings, strict=False)}
        edges = await self._commit(user, batch, list(takewhile(lambda each: each.id != unread, episodes)), by_id)
        if readings and readings[-1].requests:
            self._ordered(user)
        await self._indexer.settle(user, extractor, edges if episodes else None)
        self.unannounced.pop(user, None)
        if lane in ("live", "long") and not episodes and self._indexer.owes(user):
            self.schedule.add(user, "imported")
            return False
        return bool(episodes) or self._indexer.owes(user)

    async def _index(
        self, user: UserKey, extractor: "ExtractorMessages", episodes: Sequence[Episode], and_later: bool
    ) -> None:
        await self._indexer.settle(user, extractor, [episode.id for episode in episodes])
        if and_later:
            # While a model is away, the episodes that wait for it are still made searchable.
            await self._indexer.settle(user, extractor)

    async def _commit(
        self, user: UserKey, batch: Batch, episodes: Sequence[Episode], readings: Mapping[str, Findings]
    ) -> list[str]:
        """Returns the changed edges' ids."""
        if not episodes:
            return []
        committer = self._committer
        async with committer.holding(user):
            if user in self._outdated:
                return []
            commit, ledger = await committer.draft(user), await committer.ledger(user) if batch.turns else None
            if ledger is None:
                commit = replace(commit, episodes=tuple(_unlearned(each, readings.get(each.id)) for each in episodes))
            else:
                settings = await committer.settings(user)
                # A turn that comes late has the ledger go over all that was said of people.
                commit = await asyncio.to_thread(self._learned, commit, ledger, settings, batch, episodes, readings)
            read, now = episodes[: len(commit.episodes)], committer.clock.now()
            events = [_event(each, readings.get(each.id, Findings()), ledger, now) for each in read]
            leaning = [
                replace(each, state="leaning") for each in await leaning_on(committer.graph, user, read, batch, ledger)
            ]
            for turn in (each for each in read if each.id in readings and readings[each.id].requests):
                marks = readings[turn.id].requests
                order = Order(id=digest("request", turn.id), target="request", ref=turn.id, marks=marks)
                commit = await with_order(
                    committer, commit, order, turn if any(m.kind in FORGETTING for m in marks) else None
                )
            asks = (records_of(each, readings[each.id].reminding, now) for each in read if each.id in readings)
            commit = replace(commit, records=(*commit.records, *chain.from_iterable(asks)))
            await self._indexer.drop(user, commit.removed_edges)
            if leaning:
                self.leaning.add(user)
            self.unannounced[user].update(episode.id for episode in read)
            await committer.commit(
                replace(commit, episodes=(*commit.episodes, *leaning), events=(*events, *commit.events))
            )
        return [edge.id for edge in commit.edges]

    def _learned(
        self,
        commit: Commit,
        ledger: Ledger,
        settings: Settings,
        batch: Batch,
        episodes: Sequence[Episode],
        readings: Mapping[str, Findings],
    ) -> Commit:
        """Stops after a turn that changes who is known; the rest are read again."""
        now, contexts = self._committer.clock.now(), {turn.episode.id: len(turn.earlier) for turn in batch.turns}
        lesson, read = Lesson(ledger, settings, now), []
        for episode in episodes:
            findings = readings.get(episode.id)
            is_lesser = findings and findings.reader == LOCAL_READER and was_read_by_model(episode, ledger)
            if findings is None or findings.error or is_lesser:
                read.append(_unlearned(episode, findings))
                continue
            evidence = [replace(item, kept=findings.answers) for item in weigh(findings.claims, episode, now, settings)]
            claims = lesson.take(episode, evidence)
            read.append(
                replace(
                    _unlearned(episode, findings), read_by=findings.reader, claims=claims, context=contexts[episode.id]
                )
            )
            # Going back in time has the ledger follow everyone anew, so such turns change it together.
            if evidence and (ledger.cast.latest is None or ledger.cast.latest.position < position_of(episode)):
                known = Counter(ledger.known_people())
                lesson.apply()
                commit = with_changes(commit, ledger, now)
                if Counter(ledger.known_people()) != known:
                    break
        lesson.apply()
        commit = replace(commit, episodes=tuple(read), tombstones=tuple(map(replaced_mark, lesson.replaced)))
        return with_changes(commit, ledger, now)


def _unlearned(episode: Episode, findings: Findings | None) -> Episode:
    """The episode once its turn has come, with nothing said of what it taught."""
    if findings is None or findings.error is None:
        return replace(episode, state="done", error=None, facts=(), model_asked=False)
    return replace(episode, state="failed", error=findings.error, model_asked=False)


def _event(episode: Episode, findings: Findings, ledger: Ledger | None, now: datetime) -> Event:
    taught = ledger.by_occasion.get(episode.id, ()) if ledger else ()
    facts = sum(not ledger.evidence[key].targets for key in taught) if ledger else 0
    detail: dict[str, str | int | float] = {"facts": facts, "tokens": findings.tokens}
    if findings.error:
        return Event(type="turn.failed", at=now, ref=episode.id, detail=detail)
    kind = "turn.reread" if episode.read_by else "turn.read"
    return Event(type=kind, at=now, ref=episode.id, detail=detail if facts else detail | {"operation": "SKIP"})


def _hopeless(setbacks: Counter[str]) -> str | None:
    if setbacks["death"] >= _DEATHS_ALLOWED:
        return "the extractor died each time it read this turn"
    faults = (kind for kind, count in setbacks.items() if kind.startswith("fault ") and count >= _FAULTS_ALLOWED)
    return next((f"reading it failed: {kind.removeprefix('fault ')}" for kind in faults), None)
