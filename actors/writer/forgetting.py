"""Carries out orders to forget. An order is committed before any work on it, so a crash only delays it.

The work is done in a thread, on a reading of its own and under no lock; the result is one commit.
"""

import asyncio
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

from actors.actor import Actor
from actors.backoff import persistently
from actors.logs import cause_of, log
from actors.partition import Partition
from actors.writer.committer import Committer
from actors.writer.erasing import Eraser
from actors.writer.intake import Intake
from actors.writer.ordering import ORDERED, with_order
from actors.writer.sensing import Sensing
from experience_memory.wire import forgetting as wire
from memory.browsing import edge_by_id, entity_by_id
from memory.changes import Event
from memory.episodes import Episode
from memory.errors import ConflictError, FencedError, InvalidError, NotFoundError, ServiceError, UnavailableError
from memory.facts.corrections import Occasion
from memory.facts.graph import USER_ID
from memory.facts.ledger import Ledger
from memory.forgetting import views
from memory.forgetting.holding import HELD, held_among
from memory.forgetting.orders import Change, Stored, change_for, confirming, is_meant, undoing
from memory.forgetting.planning import Memory
from memory.forgetting.state import Order
from memory.habits.examples import Captured
from memory.ports.graph import NO_LIMIT, Contents
from memory.ports.vectors import VectorStore
from memory.values import UserKey

_DUE_AT_ONCE = 1000
_ORDERS_AT_ONCE = 8
_PATIENCE = 10


class Forgetter:
    def __init__(
        self,
        actor: Actor,
        committer: Committer,
        vectors: VectorStore,
        intake: Intake,
        eraser: Eraser,
        done: Callable[[UserKey], None],
    ) -> None:
        self._actor, self._committer, self._partition = actor, committer, Partition.of(actor, "writer")
        self._vectors, self._intake, self._eraser = vectors, intake, eraser
        self._done = done
        self.working: dict[UserKey, asyncio.Future[str | None]] = {}
        """Each ends with the cause of its failure, if any."""
        self._setbacks = Counter[UserKey]()
        self._threads = ThreadPoolExecutor(_ORDERS_AT_ONCE, thread_name_prefix="forgetting")
        """Its own: they wait long for the extractor, and everyone's learning needs the shared ones."""

    async def forget(self, user: UserKey, order: Order) -> None:
        """Given the same order again, it only waits for it."""
        await self._intake.drain([user])
        async with self._committer.holding(user):
            head = await self._committer.head(user)
            if order not in head.orders and not await self._committer.graph.tombstones(user, [order.id]):
                turn = await self._target_of(user, order)
                await self._committer.commit(
                    await with_order(self._committer, await self._committer.draft(user), order, turn)
                )
        if cause := await self.finish(user):
            raise ServiceError(f"forgetting failed with {cause}, and changed nothing")

    async def preview(self, user: UserKey, order: Order) -> wire.Preview:
        await self._intake.drain([user])
        await self.finish(user)
        async with self._committer.holding(user):
            await self._target_of(user, order)
        contents, change, occasion = await self._worked_out(user, order)
        return views.preview(contents, change, occasion.now, occasion.settings)

    async def finish(self, user: UserKey) -> str | None:
        work = self.begin(user)
        while not work.done():
            if self._setbacks[user] >= _PATIENCE:
                raise UnavailableError("the forgetting is accepted, and will be finished when a store is back")
            await asyncio.wait([work], timeout=1)
        return work.result()

    def begin(self, user: UserKey) -> asyncio.Future[str | None]:
        if user not in self.working:
            self.working[user] = asyncio.get_running_loop().create_future()
            self._actor.keep_running(self._work(user))
        return self.working[user]

    async def decide(self, user: UserKey, request_id: str, *, undo: bool) -> None:
        """Of something hidden, or not to be mentioned."""
        await self.finish(user)
        async with self._eraser.forgetting(user):
            now, mutes = self._committer.clock.now(), (await self._committer.head(user)).mutes
            held = held_among(await self._committer.graph.records(user, HELD))
            chosen = next((each for each in held if each.id == request_id), None)
            if chosen is None and undo and any(mute.id == request_id for mute in mutes):
                events = [Event(type="request.undone", at=now, ref=request_id)]
                change = Change(tuple(mute for mute in mutes if mute.id != request_id), events=events)
            elif chosen is None:
                raise NotFoundError("nothing of this user's is hidden under that id")
            elif undo and chosen is not held[-1]:
                raise ConflictError("a later request may cover the same words; undo or confirm that one first")
            else:
                change = undoing(chosen, mutes, now) if undo else confirming(chosen, held, mutes, now)
            await self._eraser.commit(user, change)
        self._done(user)

    async def take_up_orders(self) -> None:
        for user, _ in await self._committer.graph.due(ORDERED.kind, self._committer.clock.now(), NO_LIMIT):
            if self._partition.holds(user):
                self.begin(user)

    async def take_up_due(self) -> None:
        """With what has been hidden for long enough."""
        await self.take_up_orders()
        for user, record in await self._partition.due(
            self._committer.graph, HELD, self._committer.clock.now(), _DUE_AT_ONCE
        ):
            with suppress(NotFoundError):
                await self.decide(user, record.key, undo=False)

    async def _work(self, user: UserKey) -> None:
        cause = None
        while order := await persistently("forgetting", partial(self._next_order, user)):
            try:
                await persistently("forgetting", partial(self._carry_out, user, order))
            except FencedError:
                raise
            except Exception as error:
                log.exception("an order to forget failed")
                cause = cause_of(error)
                await persistently("forgetting", partial(self._give_up, user, order))
        del self._setbacks[user]
        self.working.pop(user).set_result(cause)

    async def _next_order(self, user: UserKey) -> Order | None:
        await self._eraser.finish_interrupted()
        async with self._committer.holding(user):
            return next(iter((await self._committer.head(user)).orders), None)

    async def _carry_out(self, user: UserKey, order: Order) -> None:
        self._setbacks[user] += 1
        if order not in (await self._committer.graph.head(user)).orders:
            return
        contents, change, _ = await self._worked_out(user, order)
        async with self._eraser.forgetting(user):
            if order not in (await self._committer.head(user)).orders:
                return
            if (await self._committer.ledger(user)).evidence != {item.id: item for item in contents.evidence}:
                raise UnavailableError("the facts changed meanwhile")
            await self._eraser.drop_dead_letters(user, lambda turn: turn.id in change.removed_episodes)
            await self._eraser.commit(user, change, order)
        self._done(user)

    async def _give_up(self, user: UserKey, order: Order) -> None:
        async with self._eraser.forgetting(user):
            failed = Event(type="request.failed", at=self._committer.clock.now())
            await self._eraser.commit(user, Change((await self._committer.head(user)).mutes, events=[failed]), order)
        self._done(user)

    async def _worked_out(self, user: UserKey, order: Order) -> tuple[Contents, Change, Occasion]:
        graph = self._committer.graph
        # Whole, as any turn may repeat the words that are to go.
        contents, records = await graph.load(user, evidence=True, episodes=True), await graph.records(user)
        settings = self._committer.deployment.settings_of(contents.head)
        occasion = Occasion(self._committer.clock.now(), contents.head.version + 1, settings)
        sensing, unstored = Sensing(self._actor.peers, self._vectors, user), await self._unstored(user, order)

        def work() -> Change:
            ledger = Ledger(contents.evidence, contents.entities, contents.edges, settings)
            memory = Memory(ledger, {each.id: each for each in contents.episodes}, sensing, sensing.nearest)
            return change_for(order, Stored(contents.head, memory, records), occasion, unstored)

        return contents, await asyncio.get_running_loop().run_in_executor(self._threads, work), occasion

    async def _unstored(self, user: UserKey, order: Order) -> list[str]:
        """Dead letters, and turns that an earlier release captured for habits while the memory was paused.

        Those were never read, so any of them may hold a fact's words.
        """
        captured = await self._intake.watcher.without_episode(user)
        if order.target not in ("episode", "session"):
            return [turn.id for turn in captured]
        turns: list[Captured | Episode] = [*captured, *await self._eraser.dead_letters(user)]
        return [turn.id for turn in turns if is_meant(order, turn.id, turn.session_id)]

    async def _target_of(self, user: UserKey, order: Order) -> Episode | None:
        """Raises if there is none. For turns, it is the last of them."""
        graph, ledger = self._committer.graph, await self._committer.ledger(user)
        if order.target == "fact":
            edge_by_id(ledger.edges, order.ref)
        elif order.target == "entity":
            if entity_by_id(ledger.entities, order.ref).id == USER_ID:
                raise InvalidError("the user is not forgotten as an entity; erase the user instead")
        elif order.target == "scope":
            # Whole, as no store has an index by scope. Forgetting one goes on to read every turn anyway.
            said = (await graph.load(user, episodes=True)).episodes
            if order.ref not in {*(turn.scope for turn in said), *(edge.scope for edge in ledger.edges.values())}:
                raise NotFoundError("this user has no scope with that name")
        elif (order.target == "episode" and (turns := await graph.episodes(user, [order.ref]))) or (
            order.target == "session" and (turns := await graph.turns_before(user, order.ref, NO_LIMIT, 1))
        ):
            return turns[-1]
        elif not await self._has_traces_of(user, order, ledger):
            raise NotFoundError(f"this user has no {order.target} with that id")
        return None

    async def _has_traces_of(self, user: UserKey, order: Order, ledger: Ledger) -> bool:
        """Facts outlive turns that retention removed, and can still be forgotten by them."""
        held = held_among(await self._committer.graph.records(user, HELD))
        places = [(item.episode_id, item.session_id) for item in ledger.evidence.values()]
        places += [(turn.id, turn.session_id) for each in held for turn in each.episodes]
        return any(is_meant(order, *place) for place in places) or bool(await self._unstored(user, order))
