"""The deployment's other gateways: what each says of itself, and telling them what they must know at once."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Mapping
from contextlib import suppress
from typing import Any, Literal, NamedTuple

import ray
from ray.exceptions import RayError

from experience_memory.wire.service import ActorStatus
from gateway.launch import is_gateway
from memory.errors import SetupError

Topic = Literal["joined", "keys", "requests", "conversation", "answer"]

_ASK_EVERY = 0.5
_ANSWER_SECONDS = 3
_TELL_SECONDS = 1
_JOIN_SECONDS = 15


class Card(NamedTuple):
    status: ActorStatus
    node_id: str
    terms: Mapping[str, str]
    """What all gateways of a deployment have in common, by the words for it."""
    is_leaving: bool
    children: list[ActorStatus] | None
    """If it supervises."""


class _Other:
    def __init__(self, name: str) -> None:
        self.handle: Any = None
        self.card: Card | None = None
        self.answers = False
        self._name = name
        self.asking = asyncio.create_task(self._keep_asking())

    async def ask(self, seconds: float = _ANSWER_SECONDS) -> None:
        try:
            async with asyncio.timeout(seconds):
                self.handle = self.handle or await asyncio.to_thread(ray.get_actor, self._name)
                self.card = await self.handle.card.remote() or self.card
            self.answers = True
        except (RayError, ValueError, TimeoutError):
            self.answers = False

    async def hear(self, topic: Topic, message: tuple[Any, ...]) -> None:
        with suppress(RayError):
            await self.handle.hear.remote(topic, message)

    async def _keep_asking(self) -> None:
        while True:
            await self.ask()
            await asyncio.sleep(_ASK_EVERY)


class Roster:
    def __init__(self, name: str, terms: Mapping[str, str]) -> None:
        self.listeners: dict[Topic, Callable[..., Awaitable[None] | None]] = {"joined": self._greet}
        self._name = name
        self._terms = terms
        self._others: dict[str, _Other] = {}
        self._telling: set[asyncio.Task[None]] = set()

    def __bool__(self) -> bool:
        return bool(self._others)

    def cards(self) -> dict[str, Card]:
        """The last of each, but for those who are being refused."""
        return {
            name: other.card for name, other in self._others.items() if other.card and other.card.terms == self._terms
        }

    def statuses(self) -> list[ActorStatus]:
        return [
            card.status if self._others[name].answers else card.status.model_copy(update={"state": "restarting"})
            for name, card in sorted(self.cards().items())
        ]

    def reaches(self, name: str) -> bool:
        return name in self._others and self._others[name].answers

    def update(self, actors: Collection[str]) -> None:
        """With the names of all that Ray lists."""
        for name in self._others.keys() - actors:
            self._others.pop(name).asking.cancel()
        for name in filter(is_gateway, {*actors} - self._others.keys() - {self._name}):
            self._others[name] = _Other(name)

    async def join(self) -> None:
        """Raises a `SetupError` if this gateway does not belong with those that run."""
        await self.refresh(_JOIN_SECONDS)
        for name, other in self._others.items():
            theirs = other.card.terms if other.card else self._terms
            if unlike := [words for words, ours in self._terms.items() if theirs.get(words) != ours]:
                raise SetupError(
                    f"{name} already runs in this Ray namespace, and differs from this gateway in {'; '.join(unlike)}. "
                    "Make them the same, stop it first, or choose another --namespace"
                )
        await self.tell("joined", self._name)

    async def refresh(self, seconds: float = _ANSWER_SECONDS) -> None:
        await asyncio.gather(*(other.ask(seconds) for other in self._others.values()))

    async def tell(self, topic: Topic, *message: Any) -> None:
        """Returns once those that answer have heard it, or after a second. Any other hears it late, or never."""
        if awaited := self.post(topic, *message):
            await asyncio.wait(awaited, timeout=_TELL_SECONDS)

    def post(self, topic: Topic, *message: Any) -> list[asyncio.Task[None]]:
        """The same without waiting."""
        told = {self._others[name]: self._send(name, topic, message) for name in self.cards()}
        return [task for other, task in told.items() if other.answers]

    async def hear(self, topic: Topic, message: tuple[Any, ...]) -> None:
        if (listener := self.listeners.get(topic)) and (hearing := listener(*message)):
            await hearing

    def _send(self, name: str, topic: Topic, message: tuple[Any, ...]) -> asyncio.Task[None]:
        task = asyncio.create_task(self._others[name].hear(topic, message))
        self._telling.add(task)
        task.add_done_callback(self._telling.discard)
        return task

    async def _greet(self, name: str) -> None:
        self.update({*self._others, name})
        await self._others[name].ask()
