"""Keeps users' habits. A crash loses only drafts, numbered lists and tickets, and so approves and steers nothing."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from actors.actor import Actor
from actors.backoff import persistently
from actors.habits.analyst import Analyst, Run
from actors.habits.citing import cite
from actors.habits.conversations import Conversations
from actors.habits.models import Models
from actors.habits.records import ANSWER, EXAMPLE, PROGRESS, SCHEDULE, WATCH
from actors.habits.steerer import Steerer
from actors.habits.store import HabitStore, Opened
from actors.logs import log
from actors.partition import Partition
from adapters.llm.choice import leaves_machine
from adapters.stores import graph_store
from experience_memory.wire import habits as wire
from experience_memory.wire.steering import Advice, Steering, VerdictsRequest
from memory.errors import ForbiddenError, InvalidError, NotFoundError, ServiceError, SetupError, UnavailableError
from memory.habits import views
from memory.habits.consent import Asking, Question
from memory.habits.examples import Summary
from memory.habits.guidance import Display
from memory.habits.habit import By, pair_key
from memory.habits.prompting import Prompt, Update
from memory.habits.schedule import next_analysis
from memory.records import Record
from memory.values import UserKey

_ROUND_SECONDS = 60
_DUE_AT_ONCE = 200


class Keeper(Actor):
    async def start(self) -> None:
        self._graph = graph_store(self.deployment.settings.storage, self.deployment.data_dir)
        await self._graph.open()
        self._store = HabitStore(self, self._graph)
        self._models = Models(self._store, self.number)
        self._conversations = Conversations(self._store, self._models)
        self._steerer = Steerer(self._store, self._models)
        self._analyst = Analyst(self._store, self._models)
        self._chores: dict[str, Callable[[UserKey, Record], Awaitable[None]]] = {
            WATCH.name: lambda user, _: self._conversations.expire(user),
            ANSWER.name: lambda user, record: self._graph.write_records(user, delete=[ANSWER.place(record.key)]),
            PROGRESS.name: lambda user, _: self._analyst.expire(user),
            SCHEDULE.name: lambda user, _: self._analyze_on_schedule(user),
        }
        self._doing_chores = asyncio.Lock()
        self.keep_running(self._keep_house())

    async def caught_up(self) -> bool:
        await self._do_chores()
        return not self._analyst.running

    async def changed(self, users: Sequence[UserKey]) -> None:
        for user in users:
            async with self._store.lock(user):
                self._store.announce(user)

    async def draft(self, user: UserKey, request: wire.DraftRequest) -> wire.Draft:
        return await self._conversations.draft(user, request)

    async def confirm(
        self, user: UserKey, session_id: str | None, by_model: bool, asking: Asking
    ) -> wire.Outcome | Question:
        return await self._conversations.confirm(user, session_id, by_model, asking)

    async def review(self, user: UserKey, session_id: str | None) -> wire.Review:
        return await self._conversations.review(user, session_id)

    async def apply_review(
        self, user: UserKey, request: wire.ReviewDecision, asking: Asking
    ) -> wire.Outcome | Question:
        return await self._conversations.apply(user, request, asking)

    async def steer(self, user: UserKey, session_id: str | None, prompt: Prompt, display: Display) -> Steering:
        return await self._steerer.steer(user, session_id, prompt, display)

    async def judge(self, user: UserKey, request: VerdictsRequest) -> Steering:
        return await self._steerer.judge(user, request)

    async def advise(self, user: UserKey, update: Update, display: Display) -> Advice:
        return await self._steerer.advise(user, update, display)

    async def analyze(self, user: UserKey, wait: float, *, by_model: bool) -> wire.Analysis:
        if by_model and not (await self._store.preferences(user)).capture:
            raise ForbiddenError("capture is off; only the user can turn it on, in `em setup`")
        run = self._begin(user, "model" if by_model else "analysis", scheduled=False)
        with suppress(TimeoutError):
            await asyncio.wait_for(run.ended.wait(), wait)
        return run.view()

    async def habits(self, user: UserKey, *, archived: bool, scope: str | None) -> wire.Habits:
        async with self._store.opened(user) as opened:
            listing = views.listing(opened.book, archived=archived, scope=scope)
        await cite(self._store.graph, user, opened.book, listing.habits)
        return listing

    async def declare(self, user: UserKey, wording: wire.Declaration) -> wire.Outcome:
        async with self._store.opened(user) as opened:
            await self._models.let_compare(opened, (wording.when, wording.do))
            return views.outcome(opened.book, opened.book.declare(wording.when, wording.do, wording.scope), "Saved.")

    async def decide(self, user: UserKey, request: wire.ActionRequest) -> wire.Outcome:
        async with self._store.opened(user) as opened:
            habit = opened.book.named(request.when, request.do)
            try:
                await self._models.let_compare(opened)
            except UnavailableError:
                if request.action in ("approve", "enable", "recheck"):
                    raise
            habit = opened.book.act(habit, request.action)
            if request.action != "delete":
                return views.outcome(opened.book, habit)
        await self._graph.scrub()
        return wire.Outcome(status="deleted", when=habit.when, do=habit.do, message="It is deleted for good.")

    async def resolve(self, user: UserKey, request: wire.ResolveRequest) -> wire.Outcome:
        async with self._store.opened(user) as opened:
            book = opened.book
            existing, new = (book.named(each.when, each.do).id for each in (request.existing, request.new))
            pair = book.pairs.get(pair_key(existing, new))
            if pair is None or pair not in book.pending():
                raise NotFoundError("these two habits are not a pair that waits for review")
            await self._models.let_compare(opened)
            remaining = book.resolve(replace(pair, existing=existing, new=new), request.decision)
            return views.outcome(book, remaining, views.EFFECTS[request.decision])

    async def recheck(self, user: UserKey) -> wire.Habits:
        async with self._store.opened(user) as opened:
            await self._models.let_compare(opened)
            opened.book.recheck()
            return views.listing(opened.book)

    async def scan(self, user: UserKey) -> wire.Habits:
        async with self._store.opened(user) as opened:
            await self._models.let_compare(opened)
            opened.book.scan()
            return views.listing(opened.book)

    async def law(self, user: UserKey) -> wire.Law:
        preferences = await self._store.preferences(user)
        return wire.Law(text=preferences.law_in_force, is_default=not preferences.law)

    async def set_law(self, user: UserKey, text: str) -> wire.Law:
        async with self._store.opened(user) as opened:
            opened.book.prefer("law_changed", law=text.strip())
        await self._graph.scrub()
        return await self.law(user)

    async def overview(self, user: UserKey) -> wire.Overview:
        with suppress(UnavailableError):
            await self.peers.writer(user).drain(user)
        async with self._store.opened(user) as opened:
            return await self._overview(opened)

    async def configure(self, user: UserKey, patch: wire.HabitSettingsPatch) -> wire.Overview:
        """Capture starts with the turns that are reported after the call. Switching it off waits for no writer."""
        changes = patch.model_dump(exclude_none=True)
        for name, choice in changes.items():
            if choice in ("small", "large") and choice not in self._models.configured():
                raise InvalidError(f"{name}: the operator has configured no llm.{choice}")
        if patch.duplicates == "multilingual":
            try:
                await self._models.multilingual()
            except SetupError as error:
                raise InvalidError(f"duplicates: {error}") from None
        with suppress(*() if patch.capture else (UnavailableError,)):
            await self.peers.writer(user).drain(user)
        async with self._store.opened(user) as opened:
            book = opened.book
            book.prefer("settings_changed", **changes)
            if patch.schedule is not None:
                opened.next_analysis_at = next_analysis(book.now, opened.zone) if patch.schedule else None
            if not book.preferences.break_in:
                opened.progress = replace(opened.progress, unannounced=0)
        if patch.capture:
            await self.peers.writer(user).watch(user)
        if patch.steering:
            await self._steerer.prepare(user)
        return await self.overview(user)

    async def answer_break_in(self, user: UserKey, *, turn_off: bool) -> wire.Overview:
        async with self._store.opened(user) as opened:
            opened.progress = replace(opened.progress, unannounced=0)
            if turn_off:
                opened.book.prefer("settings_changed", break_in=False)
            return await self._overview(opened)

    async def _overview(self, opened: Opened) -> wire.Overview:
        book, progress, run = opened.book, opened.progress, self._analyst.running.get(opened.user)
        listing = views.listing(book, archived=True)
        counts = Counter(habit.status for habit in listing.habits)
        turns = await EXAMPLE.all(self._graph, opened.user)
        offers = progress.unannounced and run is None and (counts["suggested"] or listing.pairs)
        return wire.Overview(
            settings=wire.HabitSettings.model_validate(book.preferences, from_attributes=True),
            counts=counts,
            pairs=len(listing.pairs),
            waiting_examples=sum(turn.role == "user" and turn.seq > progress.watermark for turn in turns),
            last_analysis=run.view() if run else views.analysis(progress.last) if progress.last else None,
            next_analysis_at=opened.next_analysis_at,
            break_in=views.break_in(progress.unannounced) if offers else None,
            models={
                size: wire.ModelOffer(name=settings.model, text_leaves_machine=leaves_machine(settings))
                for size, settings in self._models.configured().items()
            },
        )

    def _begin(self, user: UserKey, by: By, *, scheduled: bool) -> Run:
        if user not in self._analyst.running:
            self._analyst.running[user] = Run(user, by, Summary(at=self.clock.now(), scheduled=scheduled))
            self.keep_running(self._analyst.perform(self._analyst.running[user]))
        return self._analyst.running[user]

    async def _analyze_on_schedule(self, user: UserKey) -> None:
        async with self._store.opened(user) as opened:
            if opened.next_analysis_at is None or opened.next_analysis_at > opened.book.now:
                return
            opened.next_analysis_at = next_analysis(opened.book.now, opened.zone)
        self._begin(user, "analysis", scheduled=True)

    async def _keep_house(self) -> None:
        while True:
            now = self.clock.now()
            await persistently("habits' chores", self._do_chores)
            await self.pause(_ROUND_SECONDS, now)

    async def _do_chores(self) -> None:
        async with self._doing_chores:
            self._conversations.drop_expired()
            self._steerer.drop_expired()
            due_here = partial(Partition.of(self, "habits").due, self._graph)
            for kind, chore in self._chores.items():
                failed = 0
                while due := (await due_here(kind, self.clock.now(), failed + _DUE_AT_ONCE))[failed:]:
                    for user, record in due:
                        try:
                            await chore(user, record)
                        except UnavailableError:
                            raise
                        except ServiceError as error:
                            log.error("a due %s was not dealt with: %s", kind, error)
                            failed += 1
