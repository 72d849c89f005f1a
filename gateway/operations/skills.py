"""Reporting how skills did, and reading their success rates."""

from uuid import uuid4

from adapters.redaction import redact
from experience_memory.wire.interactions import Interaction
from experience_memory.wire.skills import Procedures, ProceduresRequest, RecordedOutcome, SkillOutcome
from gateway.admission import episode_of
from gateway.calls import USER_PATH, Call, Operation, repeatable
from memory.values import digest

_SESSION = "skill-outcomes"
"""Apart from every conversation, so that a user's "yes" is never read as agreeing with a skill's text."""


async def report_outcome(call: Call, request: SkillOutcome) -> RecordedOutcome:
    """Report how a skill did. It becomes an episode and counts towards its procedure's success rate. Nothing in it is
    taken as the user's word.
    """
    from memory.background.skills import account_of

    user, peers = call.user, call.service.peers
    text = account_of(request)
    # Two runs may end alike, so only a key or a time makes two reports one.
    identity = request.idempotency_key or (request.timestamp and (text, request.timestamp)) or uuid4().hex
    turn = Interaction(
        text=text,
        role="assistant",
        session_id=_SESSION,
        timestamp=request.timestamp,
        idempotency_key=digest("skill outcome", identity),
    )
    episode = episode_of(user, turn, call.service.clock.now())
    await call.service.enqueue(user, [episode])
    await repeatable(lambda: peers.writer(user).drain(user))
    skill, name = redact(request.skill), redact(request.procedure or request.skill)
    procedure = await repeatable(
        lambda: peers.background(user).count_outcome(user, episode.id, skill, name, request.outcome)
    )
    return RecordedOutcome(id=episode.id, procedure=procedure)


async def list_procedures(call: Call, request: ProceduresRequest) -> Procedures:
    """How often each skill has worked for this user, by kind of task, the most recently used first."""
    found = await repeatable(lambda: call.service.peers.background(call.user).procedures(call.user))
    return Procedures(procedures=[each for each in found if request.skill in (None, each.skill)])


OPERATIONS = (
    Operation("POST", f"{USER_PATH}/skill-outcomes", report_outcome, SkillOutcome, RecordedOutcome, 202, effect="adds"),
    Operation("GET", f"{USER_PATH}/procedures", list_procedures, ProceduresRequest, Procedures),
)
