"""Analyze, and the retention of its examples. A crash loses the batch in hand, which the next run reads again."""

import asyncio
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import timedelta

from msgspec.structs import replace

from actors.habits.models import Models
from actors.habits.records import EXAMPLE, TAIL
from actors.habits.store import HabitStore
from actors.logs import log
from adapters.redaction import redact
from experience_memory.wire.habits import Analysis
from memory.changes import Event
from memory.errors import ConflictError, ServiceError
from memory.habits import learning, proposing
from memory.habits.examples import Captured, Example, Summary, batches, examples_in
from memory.habits.habit import By
from memory.habits.learning import Observation
from memory.habits.noticing import observations_in
from memory.habits.repeating import MOST_WEIGHED, remark_in, repeated
from memory.habits.views import analysis
from memory.ports.extractor import ModelRefusedError, UnreadableError
from memory.ports.language_model import LanguageModel, TooLongError
from memory.values import UserKey

_RUNS_AT_ONCE = 4


class Run:
    def __init__(self, user: UserKey, by: By, summary: Summary) -> None:
        self.user = user
        self.by = by
        self.summary = summary
        self.generation = -1
        self.ended = asyncio.Event()

    def view(self) -> Analysis:
        return analysis(self.summary, running=not self.ended.is_set())


class Analyst:
    def __init__(self, store: HabitStore, models: Models) -> None:
        self.running: dict[UserKey, Run] = {}
        self._store = store
        self._models = models
        self._places = asyncio.Semaphore(_RUNS_AT_ONCE)

    async def perform(self, run: Run) -> None:
        try:
            try:
                await self._analyze(run)
            except (ServiceError, ModelRefusedError, UnreadableError) as error:
                run.summary = replace(run.summary, stopped_by=str(error))
            except Exception:
                log.exception("an analysis failed")
                run.summary = replace(run.summary, stopped_by="the service failed; its log says where")
            with suppress(ServiceError):
                async with self._store.opened(run.user) as opened:
                    if opened.generation == run.generation:
                        opened.progress = replace(opened.progress, last=run.summary)
        finally:
            del self.running[run.user]
            run.ended.set()

    async def expire(self, user: UserKey) -> None:
        """The progress moves on only after the scrub, so that a crash before it leaves the work due."""
        async with self._store.opened(user) as opened:
            book, days = opened.book, opened.book.preferences.retention_days
            through, _ = opened.progress.expired(days, book.now)
            old = [turn for turn in await EXAMPLE.all(self._store.graph, user) if turn.seq <= through]
            opened.discarded += [EXAMPLE.place(turn.id) for turn in old]
            learning.minimize(book, book.now - timedelta(days=days))
            book.events.append(Event(type="habit.examples_deleted", at=book.now, detail={"count": len(old)}))
        await self._store.graph.scrub()
        async with self._store.opened(user) as opened:
            _, opened.progress = opened.progress.expired(days, book.now)

    async def _analyze(self, run: Run) -> None:
        store, user = self._store, run.user
        await store.peers.writer(user).drain(user)
        async with store.opened(user) as opened:
            run.generation, watermark, began = opened.generation, opened.progress.watermark, opened.book.preferences
            through = await TAIL.one(store.graph, user) or 0
        if through <= watermark:
            return
        async with self._places:
            snapshot = examples_in(await EXAMPLE.all(store.graph, user), watermark, through)
            model = await self._models.language(user, self._models.size_for(began.learning_model, "large"))
            for batch in list(batches(snapshot))[: 1 if run.summary.scheduled else None] or [[]]:
                now = await store.preferences(user)
                if (began.capture and not now.capture) or now.learning_model != began.learning_model:
                    raise ConflictError("the settings for learning changed meanwhile")
                kept = await self._still_kept(user, batch)
                observations = await (self._by_model(user, model, kept) if model else self._locally(user, kept))
                await self._commit(run, observations, len(kept), batch[-1].through if batch else through)

    async def _locally(self, user: UserKey, batch: Sequence[Example]) -> list[Observation]:
        """The batch is compared with the examples that are still kept from before it."""
        new, last = {each.turn.id for each in batch}, max((each.turn.seq for each in batch), default=0)
        kept = sorted(await EXAMPLE.all(self._store.graph, user), key=lambda turn: turn.seq)
        turns = [turn for turn in kept if turn.seq <= last and remark_in(turn)][-MOST_WEIGHED:]
        groups: list[list[Captured]] = []
        if len(turns) >= learning.OBSERVATIONS:
            texts, places = list(map(remark_in, turns)), {at for at, turn in enumerate(turns) if turn.id in new}
            found = await asyncio.to_thread(repeated, texts, await self._models.meanings(texts), places)
            groups = [[turns[at] for at in group] for group in found]
        async with self._store.opened(user) as opened:
            habits = list(opened.book.habits.values())
        return await asyncio.to_thread(observations_in, [each.turn for each in batch], groups, habits)

    async def _by_model(self, user: UserKey, model: LanguageModel, batch: Sequence[Example]) -> list[Observation]:
        if not batch:
            return []
        async with self._store.opened(user) as opened:
            question = proposing.question(batch, opened.book.habits.values())
        try:
            answer = await model.ask(proposing.SYSTEM, question, proposing.Proposals)
        except TooLongError:
            if (half := len(batch) // 2) == 0:
                raise
            return [*await self._by_model(user, model, batch[:half]), *await self._by_model(user, model, batch[half:])]
        observations = proposing.observations_in(answer.reply, batch)
        return [each for each in observations if redact(each.when) == each.when and redact(each.do) == each.do]

    async def _commit(self, run: Run, observations: list[Observation], examples: int, through: int) -> None:
        user, cited = run.user, {each.turn.id for each in observations}
        async with self._store.opened(user, run.by) as opened:
            if opened.generation != run.generation:
                raise ConflictError("the user was erased meanwhile")
            book, progress = opened.book, opened.progress
            cited -= await self._deleted(user, cited)
            touched = learning.observe(book, (each for each in observations if each.turn.id in cited), opened.zone)
            wordings = [clause for key in touched for clause in (book.habits[key].when, book.habits[key].do)]
            await self._models.let_compare(opened, wordings)
            learned = learning.conclude(book, touched)
            if run.by != "model":
                book.recheck()
            book.events.append(Event(type="habit.analyzed", at=book.now, detail={"count": examples}))
            opened.progress = replace(
                progress,
                watermark=through,
                kept=(*progress.kept, (through, book.now)),
                unannounced=progress.unannounced + learned.suggestions if book.preferences.break_in else 0,
            )
        before = run.summary
        run.summary = replace(
            before,
            examples=before.examples + examples,
            suggestions=before.suggestions + learned.suggestions,
            dormant=before.dormant + learned.dormant,
        )
        if gone := await self._deleted(user, cited):
            await self._withdraw(user, gone)

    async def _withdraw(self, user: UserKey, gone: set[str]) -> None:
        """These turns were forgotten while the batch was being stored, too early to take its wording with them."""
        async with self._store.opened(user) as opened:
            for habit in list(opened.book.habits.values()):
                if not habit.seal and any(citation.turn in gone for citation in habit.citations):
                    del opened.book.habits[habit.id]
        await self._store.graph.scrub()

    async def _still_kept(self, user: UserKey, batch: Sequence[Example]) -> list[Example]:
        gone = await self._deleted(user, [turn.id for each in batch for turn in (each.turn, each.reply) if turn])
        return [
            example._replace(reply=None) if example.reply and example.reply.id in gone else example
            for example in batch
            if example.turn.id not in gone
        ]

    async def _deleted(self, user: UserKey, turns: Collection[str]) -> set[str]:
        return {turn for turn in turns if await self._store.graph.record(user, EXAMPLE.name, turn) is None}
