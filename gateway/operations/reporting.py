"""Reporting turns, and following them until they are learned."""

import asyncio
import time
from contextlib import suppress
from uuid import uuid4

from adapters.redaction import Redaction
from experience_memory.wire.interactions import (
    Accepted,
    AcceptedBatch,
    Batch,
    Interaction,
    InteractionStatus,
    NoteRequest,
    StatusRequest,
)
from gateway.admission import episode_of
from gateway.calls import USER_PATH, Call, Operation
from gateway.operations.vocabulary import require_declared
from memory.episodes import NOTES, Episode
from memory.errors import InvalidError, UnavailableError
from memory.ports.graph import NO_LIMIT
from memory.values import digest

_RETRY_SECONDS = 0.1
_QUICK_TO_REDACT = 4000
_LONGEST_ANSWER, _LOOK_BACK_SECONDS = 200, 0.25
_IMPORT_REST, _LONGEST_REST = 8, 1.0
"""An import is taken in far faster than it is learned, so its next batch can wait and leave the processor to others."""


async def report(call: Call, request: Interaction) -> Accepted:
    """Report one turn of the conversation, word for word: every message of the user, and each reply as 'assistant'."""
    secrets = call.service.secrets
    await require_declared(call, [request])
    await _take_up_conversation(call, request)

    def admit() -> Episode:
        (redaction,) = secrets.redacted(call.user, [request])
        return episode_of(call.user, request, call.service.clock.now(), redaction, via_model=call.by_model)

    is_quick = len(request.text) <= _QUICK_TO_REDACT and not request.facts and secrets.is_quick(call.user, request)
    async with call.service.redacting(call.user, [request]):
        episode = admit() if is_quick else await asyncio.to_thread(admit)
    await call.service.enqueue(call.user, [episode])
    return Accepted(id=episode.id)


async def save_note(call: Call, request: NoteRequest) -> Accepted:
    """Save something that you found out and will need again, such as a root cause. It is recalled as your words."""
    key = digest("note", request.text, request.scope, call.service.clock.now().date())
    turn = Interaction(role="assistant", channel=NOTES, session_id=f"note-{key}", idempotency_key=key, **dict(request))
    return await report(call, turn)


async def _take_up_conversation(call: Call, turn: Interaction) -> None:
    """After a restart, only the store knows whether a short turn answers a question about a password."""
    service = call.service
    may_answer = len(turn.text) <= _LONGEST_ANSWER and (turn.turn_number is None or turn.turn_number > 1)
    if may_answer and not service.secrets.follows(call.user, turn.session_id):
        with suppress(UnavailableError, TimeoutError):
            async with asyncio.timeout(_LOOK_BACK_SECONDS):
                for last in await service.graph.turns_before(call.user, turn.session_id, NO_LIMIT, 1):
                    if not service.secrets.follows(call.user, turn.session_id):
                        service.secrets.note(call.user, turn.session_id, last.role, last.text)


async def report_batch(call: Call, request: Batch) -> AcceptedBatch:
    """Report several turns in order. Either all are accepted or none."""
    now = call.service.clock.now()
    import_id = (request.import_id or uuid4().hex) if request.imported else None
    marks = {"imported": request.imported, "import_id": import_id, "local_only": request.local_only}
    await require_declared(call, request.interactions)
    await _take_up_conversation(call, request.interactions[0])

    def admitted(place: int, redaction: Redaction) -> Episode:
        try:
            return episode_of(call.user, request.interactions[place], now, redaction, **marks)
        except InvalidError as error:
            raise InvalidError(f"interactions.{place}.{error}") from None

    def admit_all() -> tuple[list[Episode], float]:
        began = time.thread_time()
        redactions = call.service.secrets.redacted(call.user, request.interactions)
        return [admitted(*numbered) for numbered in enumerate(redactions)], time.thread_time() - began

    async with call.service.redacting(call.user, request.interactions):
        episodes, seconds = await asyncio.to_thread(admit_all)
    await call.service.enqueue(call.user, episodes)
    if request.imported:
        await asyncio.sleep(min(_IMPORT_REST * seconds, _LONGEST_REST))
    return AcceptedBatch(ids=[episode.id for episode in episodes])


async def interaction_status(call: Call, request: StatusRequest) -> InteractionStatus:
    """Whether a reported turn has been learned. Once it is done, queries reflect it."""
    deadline = time.monotonic() + request.wait
    while True:
        left = max(0, deadline - time.monotonic())
        try:
            return await call.service.peers.writer(call.user).status(call.user, request.id, left)
        except UnavailableError:
            if not left:
                return InteractionStatus(status="queued")
            await asyncio.sleep(_RETRY_SECONDS)


_TURNS = f"{USER_PATH}/interactions"

OPERATIONS = (
    Operation("POST", _TURNS, report, Interaction, Accepted, 202, "em_report_interaction", effect="adds"),
    Operation("POST", f"{USER_PATH}/notes", save_note, NoteRequest, Accepted, 202, "em_save_note", effect="adds"),
    Operation("POST", f"{_TURNS}/batch", report_batch, Batch, AcceptedBatch, 202, effect="adds"),
    Operation(
        "GET", f"{_TURNS}/{{id}}", interaction_status, StatusRequest, InteractionStatus, tool="em_interaction_status"
    ),
)
