"""Drafts and numbered lists that wait for the person's answer. They are in memory, and a crash safely loses them."""

import secrets
from typing import NamedTuple

from actors.habits.citing import cite
from actors.habits.models import Models
from actors.habits.records import ANSWER
from actors.habits.store import HabitStore, Opened
from experience_memory.wire import habits as wire
from memory.errors import ConflictError, InvalidError, NotFoundError
from memory.habits import views
from memory.habits.consent import LASTS, Answer, Ask, Asking, Question
from memory.habits.views import Listed
from memory.values import UserKey

_MOST_ASKS = 20
"""For one user; the oldest gives way."""


class _Drafted(NamedTuple):
    when: str
    do: str
    scope: str | None


class _Held(NamedTuple):
    ask: Ask
    subject: _Drafted | list[Listed]


class Conversations:
    def __init__(self, store: HabitStore, models: Models) -> None:
        self._store = store
        self._models = models
        self._held: dict[str, _Held] = {}
        """By token. One counts only while its ask is stored, so erasing the user ends it."""

    async def draft(self, user: UserKey, request: wire.DraftRequest) -> wire.Draft:
        await self._pass_reports(user)
        async with self._store.opened(user) as opened:
            ask = self._hold(opened, request.session_id, _Drafted(request.when, request.do, request.scope))
        await self._store.peers.writer(user).watch(user)
        where = f" for {request.scope}" if request.scope else ""
        message = f"{views.spelled(request.when, request.do)}\nSave this habit{where}?"
        return wire.Draft(when=request.when, do=request.do, expires_at=ask.since + LASTS, message=message)

    async def confirm(
        self, user: UserKey, session_id: str | None, by_model: bool, asking: Asking
    ) -> wire.Outcome | Question:
        await self._pass_reports(user)
        async with self._store.opened(user, "model") as opened:
            held = self._find(opened, session_id, _Drafted)
            if held is None or not isinstance(held.subject, _Drafted):
                raise ConflictError("this session has no draft, or it is older than 15 minutes; draft it again")
            book, (when, do, scope), token = opened.book, held.subject, held.ask.token
            was_asked = asking.token == token
            said = asking.said if was_asked else (await self._answer(user, token)).said
            if said != "yes" and not by_model:
                raise ConflictError("the user has not clearly said yes to this draft in a later turn of this session")
            if said == "nothing" and asking.possible and not was_asked:
                return Question(f"Save this habit?\n{views.spelled(when, do)}", token)
            if said != "nothing":
                opened.asks = tuple(ask for ask in opened.asks if ask.token != token)
            if said == "no":
                return wire.Outcome(status="unchanged", when=when, do=do, message="The user said no. It is not saved.")
            await self._models.let_compare(opened, (when, do))
            if said == "nothing":
                habit = book.park(when, do, scope)
                return views.outcome(book, habit, "" if habit.status == "suggested" else "This habit is already known.")
            book.by = "elicitation" if was_asked else "turn"
            return views.outcome(book, book.declare(when, do, scope), "Saved.")

    async def review(self, user: UserKey, session_id: str | None) -> wire.Review:
        await self._pass_reports(user)
        async with self._store.opened(user) as opened:
            listed, held = views.to_review(opened.book), self._find(opened, session_id, list)
            # Listing the same items again must not void what the user has said about them.
            if (listed or held) and (held is None or held.subject != list(listed)):
                self._hold(opened, session_id, list(listed))
            review = views.review(opened.book, listed)
        await cite(self._store.graph, user, opened.book, review.items)
        await self._store.peers.writer(user).watch(user)
        return review

    async def apply(self, user: UserKey, request: wire.ReviewDecision, asking: Asking) -> wire.Outcome | Question:
        await self._pass_reports(user)
        async with self._store.opened(user, "model") as opened:
            book, decision = opened.book, request.decision
            held = self._find(opened, request.session_id, list)
            if held is None or not isinstance(held.subject, list):
                raise ConflictError("this session has no list, or it is older than 15 minutes; list the review again")
            if request.number > len(held.subject):
                raise NotFoundError(f"the list has {len(held.subject)} items")
            listed = held.subject[request.number - 1]
            if listed not in views.to_review(book):
                raise ConflictError("that item has changed since it was listed; list the review again")
            item = views.review_item(book, listed, request.number)
            if decision not in (offered := [choice.decision for choice in item.choices]):
                raise InvalidError(f"decision: a {item.kind} takes only {', '.join(offered)}")
            token = f"{held.ask.token}:{request.number}:{decision}"
            if asking.token == token:
                if asking.said != "yes":
                    message = "The user did not agree. Nothing has changed."
                    return wire.Outcome(status="unchanged", when=item.when, do=item.do, message=message)
                book.by = "elicitation"
            elif (request.number, decision) in (await self._answer(user, held.ask.token)).decisions:
                book.by = "turn"
            elif asking.possible:
                asked = f"{decision.replace('_', ' ').capitalize()}? {views.EFFECTS[decision]}"
                return Question(f"{asked}\n{views.described(item)}", token)
            else:
                raise ConflictError(
                    "the host has reported no later turn in which the user names this number and decision; "
                    "the item stays in review, where they can decide it in `em setup`"
                )
            await self._models.let_compare(opened)
            if decision == "approve" or decision == "reject":
                return views.outcome(book, book.act(book.habits[listed.key], decision))
            return views.outcome(book, book.resolve(book.pairs[listed.key], decision), views.EFFECTS[decision])

    async def expire(self, user: UserKey) -> None:
        async with self._store.opened(user) as opened:
            opened.asks = tuple(ask for ask in opened.asks if ask.is_open(opened.book.now))

    def drop_expired(self) -> None:
        now = self._store.clock.now()
        self._held = {token: held for token, held in self._held.items() if held.ask.is_open(now)}

    async def _pass_reports(self, user: UserKey) -> None:
        """So that no turn reported before a question answers it, and every turn reported before a decision counts."""
        await self._store.peers.writer(user).drain(user)

    async def _answer(self, user: UserKey, token: str) -> Answer:
        return await ANSWER.one(self._store.graph, user, token) or Answer()

    def _find(self, opened: Opened, session_id: str | None, kind: type) -> _Held | None:
        for ask in opened.asks:
            held = self._held.get(ask.token)
            if (
                held
                and ask.session_id == session_id
                and isinstance(held.subject, kind)
                and ask.is_open(opened.book.now)
            ):
                return held
        return None

    def _hold(self, opened: Opened, session_id: str | None, subject: _Drafted | list[Listed]) -> Ask:
        replaced = self._find(opened, session_id, type(subject))
        ask = Ask(secrets.token_urlsafe(18), session_id, opened.book.now)
        kept = [each for each in opened.asks if replaced is None or each != replaced.ask][1 - _MOST_ASKS :]
        for gone in set(opened.asks).difference(kept):
            self._held.pop(gone.token, None)
        opened.asks = (*kept, ask)
        self._held[ask.token] = _Held(ask, subject)
        return ask
