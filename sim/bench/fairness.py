"""How long one user's turn takes to be learned while another sends the heaviest input that the limits allow."""

import asyncio
import random
import statistics
import time
from collections.abc import AsyncIterator, Callable, Iterable
from itertools import count, cycle, islice
from typing import Any, NamedTuple

import msgspec

from experience_memory.wire.interactions import Interaction
from sim.bench.speed.subject import Subject

_TURN, _DOCUMENT, _BATCH, _FACTS = 100_000, 3_000_000, 1000, 100
_REQUEST = 3_600_000
"""The characters that fit in a request, beside their JSON."""
_WARMING, _IDLE_TURNS = 10, 40
_BETWEEN_TURNS = 0.1
_AFTERMATH = 1.5
"""The proactive engine and the background worker hear of a change a little later."""
_LIKED = ("tea", "jazz", "hiking", "chess", "pasta")


class Input(NamedTuple):
    path: str
    body: dict[str, Any]
    watched_for: float | None = None
    """In seconds, where learning all of it would take minutes of the same work."""


class Waits(NamedTuple):
    """Of the other user's turns, in seconds from the report until it is done."""

    turns: int
    median: float
    worst: float
    seconds: float
    """For how long the input was watched."""
    is_learned: bool


def _friends(characters: int) -> str:
    chance = random.Random(1)
    names = ("".join([chance.choice("BCDFGKLMNPRST"), *chance.choices("aeiouln", k=4)]) for _ in count())
    return " ".join(f"My friend {name} likes tea." for name in islice(names, characters // 20))[:characters]


def _repeated(words: str, characters: int) -> str:
    return (words * (characters // len(words) + 1))[:characters]


def _turn(text: str, watched_for: float | None = None) -> Input:
    return Input("interactions", {"text": text}, watched_for)


def _batch(turns: Iterable[dict[str, Any]]) -> Input:
    placed = [turn | {"session_id": "chat", "turn_number": number} for number, turn in enumerate(turns, 1)]
    return Input("interactions/batch", {"interactions": placed}, watched_for=12)


def _with_facts(number: int) -> dict[str, Any]:
    things = [f"gadget {number}-{each}" for each in range(_FACTS)]
    facts = [{"subject": "User", "relation": "owns", "object": thing} for thing in things]
    return {"text": " ".join(f"I own {thing}." for thing in things), "facts": facts}


_CHAT = "We walked along the river after work, and talked about what to cook at the weekend. "
INPUTS: dict[str, Callable[[], Input]] = {
    "friends": lambda: _turn(_friends(_TURN)),
    "reminders": lambda: _turn(_repeated("Remind me on January 5 at 6pm to call the bank. ", _TURN)),
    "forgetting": lambda: _turn(_repeated("Forget that I like tea. ", _TURN)),
    "one-sentence": lambda: _turn("My " + _repeated("sister's ", _TURN - 3), 10),
    "chinese": lambda: _turn(_repeated("我住在北京我的妹妹喜欢茶", _TURN), 10),
    "passwords": lambda: _turn(_repeated("my password is hunter22 and ", _TURN), 10),
    "short-turns": lambda: _batch({"text": text} for text in _friends(_TURN).split(". ")[:_BATCH]),
    "full-batch": lambda: _batch({"text": _repeated(_CHAT, _REQUEST // _BATCH)} for _ in range(_BATCH)),
    "long-turns": lambda: _batch({"text": _repeated(_CHAT, _TURN)} for _ in range(_REQUEST // _TURN)),
    "agent-facts": lambda: _batch(map(_with_facts, range(250))),
    "document": lambda: Input("documents", {"name": "Diary", "text": _repeated(f"{_CHAT}\n\n", _DOCUMENT)}, 12),
}


class Bystander:
    """A user who says a short sentence, waits until it is learned, and says the next."""

    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        # Without its number, a repeated sentence would be the same report, and done at once.
        self._turns = (
            Interaction(text=f"I like {thing}.", session_id="chat", turn_number=number)
            for number, thing in enumerate(cycle(_LIKED), 1)
        )

    async def wait(self) -> float:
        await asyncio.sleep(_BETWEEN_TURNS)
        began = time.perf_counter()
        await self._subject.learn("bystander", next(self._turns))
        return time.perf_counter() - began


async def measure(subject: Subject, names: Iterable[str], *, whole: bool) -> AsyncIterator[tuple[str, Waits]]:
    """First with no input, as 'idle'. With `whole`, each input is watched until all of it is learned."""
    bystander = Bystander(subject)
    for _ in range(_WARMING):
        await bystander.wait()
    idle = [await bystander.wait() for _ in range(_IDLE_TURNS)]
    yield "idle", Waits(len(idle), statistics.median(idle), max(idle), sum(idle), is_learned=True)
    for name in names:
        given = INPUTS[name]()
        yield name, await _beside(subject, bystander, name, given._replace(watched_for=None) if whole else given)


async def _beside(subject: Subject, bystander: Bystander, user: str, given: Input) -> Waits:
    # Someone who is talking has a session, which then has to follow all that they send.
    await subject.learn(user, Interaction(text="I like tea."))
    await subject.knows(user)
    began, waits = time.perf_counter(), []
    sending = asyncio.create_task(_learned(subject, user, given))
    while not sending.done():
        waits.append(await bystander.wait())
    seconds = time.perf_counter() - began
    await subject.send("DELETE", f"/v1/users/{user}")
    await subject.catch_up()
    return Waits(len(waits), statistics.median(waits), max(waits), seconds, sending.result())


async def _learned(subject: Subject, user: str, given: Input) -> bool:
    accepted = msgspec.json.decode(await subject.send("POST", f"/v1/users/{user}/{given.path}", given.body))
    status = f"/v1/users/{user}/interactions/{accepted.get('id') or accepted['ids'][-1]}?wait=1"
    began = time.monotonic()
    while b"queued" in await subject.send("GET", status):
        if given.watched_for is not None and time.monotonic() - began > given.watched_for:
            return False
    await asyncio.sleep(_AFTERMATH)
    return True
