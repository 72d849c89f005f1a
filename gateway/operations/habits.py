"""Declaring, learning and managing habits. Only what has a tool here is within a model's reach."""

from typing import TYPE_CHECKING

from adapters.redaction import redact
from experience_memory.wire import habits as wire
from gateway.calls import USER_PATH, Call, Nothing, Operation, UnansweredError, repeatable
from memory.errors import InvalidError
from memory.habits.consent import Question

if TYPE_CHECKING:
    from actors.messages.habits import KeeperMessages


def _keeper(call: Call) -> "KeeperMessages":
    return call.service.peers.habits(call.user)


def _refuse_secrets(*texts: str) -> None:
    if any(redact(text) != text for text in texts):
        raise InvalidError("this seems to hold a credential, which is never stored; leave it out")


def _settled(outcome: wire.Outcome | Question) -> wire.Outcome:
    if isinstance(outcome, Question):
        raise UnansweredError(outcome)
    return outcome


async def draft_habit(call: Call, request: wire.DraftRequest) -> wire.Draft:
    """Draft a habit when the user says how they like you to work: a recurring situation and what to do in it, never a
    fact, a one-off label or a credential. Nothing is saved. Show the user `message` word for word and wait for their
    answer. If they change the wording, draft again. A draft lasts 15 minutes.
    """
    _refuse_secrets(request.when, request.do)
    return await _keeper(call).draft(call.user, request)


async def confirm_habit(call: Call, request: wire.InSession) -> wire.Outcome:
    """Save the session's draft, once the user has clearly said yes to it in a later message. The service checks that
    for itself, or asks them. Over MCP, a draft without their approval waits in review. Tell the user `message`.
    """
    return _settled(await _keeper(call).confirm(call.user, request.session_id, call.by_model, call.asking))


async def list_review(call: Call, request: wire.InSession) -> wire.Review:
    """List the suggested habits and possible duplicates that wait for the user, as numbered items to show them.
    A suggestion is not approved: do not follow it.
    """
    return await _keeper(call).review(call.user, request.session_id)


async def apply_review(call: Call, request: wire.ReviewDecision) -> wire.Outcome:
    """Carry out the user's decision on one item of the list, once they have named its number and the decision in a
    later message. The service checks that for itself, or asks them. Tell the user `message`.
    """
    return _settled(await _keeper(call).apply_review(call.user, request, call.asking))


async def analyze_habits(call: Call, request: wire.AnalyzeRequest) -> wire.Analysis:
    """Look for habits in the saved examples that are waiting, when the user asks for it. It makes only suggestions."""
    return await _keeper(call).analyze(call.user, request.wait, by_model=call.by_model)


async def list_habits(call: Call, request: wire.HabitsRequest) -> wire.Habits:
    """The user's habits and suggestions, and the pairs that wait for them to resolve."""
    return await repeatable(lambda: _keeper(call).habits(call.user, archived=request.archived, scope=request.scope))


async def declare_habit(call: Call, request: wire.Declaration) -> wire.Outcome:
    """Save and approve a habit that the person wrote themselves in a panel. Never pass a model's words here."""
    _refuse_secrets(request.when, request.do)
    return await _keeper(call).declare(call.user, request)


async def decide_habit(call: Call, request: wire.ActionRequest) -> wire.Outcome:
    """The person's action, in a panel, on the habit with this wording."""
    return await _keeper(call).decide(call.user, request)


async def resolve_habits(call: Call, request: wire.ResolveRequest) -> wire.Outcome:
    """The person's decision, in a panel, on two habits that may be the same or that conflict."""
    return await _keeper(call).resolve(call.user, request)


async def recheck_habits(call: Call, _: Nothing) -> wire.Habits:
    """Check every approved habit that is waiting against the law and the others, and activate those that pass."""
    return await _keeper(call).recheck(call.user)


async def scan_habits(call: Call, _: Nothing) -> wire.Habits:
    """Compare up to 100 approved habits with each other. Possible duplicates become pairs; nothing is merged."""
    return await _keeper(call).scan(call.user)


async def habit_overview(call: Call, _: Nothing) -> wire.Overview:
    """The habit settings, what is waiting, and the last analysis."""
    return await repeatable(lambda: _keeper(call).overview(call.user))


async def configure_habits(call: Call, request: wire.HabitSettingsPatch) -> wire.Overview:
    """Change the habit settings that are given. Everything is off until the person turns it on."""
    return await repeatable(lambda: _keeper(call).configure(call.user, request))


async def switch_habits_off(call: Call, _: Nothing) -> wire.Overview:
    """Turn every habit feature off. Habits and their history are kept."""
    off = dict.fromkeys(("capture", "steering", "advisor", "schedule", "break_in"), False)
    return await configure_habits(call, wire.HabitSettingsPatch.model_validate(off | {"duplicates": "off"}))


async def answer_break_in(call: Call, request: wire.BreakInAnswer) -> wire.Overview:
    """The person's answer to the prompt in `break_in`, which is then not offered again. It approves nothing."""
    return await _keeper(call).answer_break_in(call.user, turn_off=request.choice == "turn_off")


async def habit_law(call: Call, _: Nothing) -> wire.Law:
    """The rules that override every habit."""
    return await repeatable(lambda: _keeper(call).law(call.user))


async def set_habit_law(call: Call, request: wire.LawRequest) -> wire.Law:
    """Replace the law. Active habits then wait until they are rechecked against it."""
    _refuse_secrets(request.text)
    return await repeatable(lambda: _keeper(call).set_law(call.user, request.text))


_HABITS = f"{USER_PATH}/habits"
_TOOL = "agent_experience_"

OPERATIONS = (
    Operation(
        "POST",
        f"{_HABITS}/draft",
        draft_habit,
        wire.DraftRequest,
        wire.Draft,
        200,
        f"{_TOOL}draft_habit",
        effect="adds",
    ),
    Operation(
        "POST",
        f"{_HABITS}/confirm",
        confirm_habit,
        wire.InSession,
        wire.Outcome,
        tool=f"{_TOOL}confirm_habit",
        effect="adds",
        asks=True,
    ),
    Operation("POST", f"{_HABITS}/review", list_review, wire.InSession, wire.Review, tool=f"{_TOOL}list_review"),
    Operation(
        "POST",
        f"{_HABITS}/review/apply",
        apply_review,
        wire.ReviewDecision,
        wire.Outcome,
        tool=f"{_TOOL}apply_review",
        effect="adds",
        asks=True,
    ),
    Operation(
        "POST",
        f"{_HABITS}/analyze",
        analyze_habits,
        wire.AnalyzeRequest,
        wire.Analysis,
        tool=f"{_TOOL}analyze",
        effect="adds",
    ),
    Operation("GET", _HABITS, list_habits, wire.HabitsRequest, wire.Habits),
    Operation("POST", f"{_HABITS}/declare", declare_habit, wire.Declaration, wire.Outcome, effect="adds"),
    Operation("POST", f"{_HABITS}/decide", decide_habit, wire.ActionRequest, wire.Outcome, effect="adds"),
    Operation("POST", f"{_HABITS}/resolve", resolve_habits, wire.ResolveRequest, wire.Outcome, effect="adds"),
    Operation("POST", f"{_HABITS}/recheck", recheck_habits, reply=wire.Habits, effect="adds"),
    Operation("POST", f"{_HABITS}/scan", scan_habits, reply=wire.Habits, effect="adds"),
    Operation("GET", f"{_HABITS}/settings", habit_overview, reply=wire.Overview),
    Operation("PATCH", f"{_HABITS}/settings", configure_habits, wire.HabitSettingsPatch, wire.Overview, effect="adds"),
    Operation("POST", f"{_HABITS}/all-off", switch_habits_off, reply=wire.Overview, effect="adds"),
    Operation("POST", f"{_HABITS}/break-in", answer_break_in, wire.BreakInAnswer, wire.Overview, effect="adds"),
    Operation("GET", f"{_HABITS}/law", habit_law, reply=wire.Law),
    Operation("PUT", f"{_HABITS}/law", set_habit_law, wire.LawRequest, wire.Law, effect="adds"),
)
