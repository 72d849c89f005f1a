"""Handing over a probe, and finding out how it was taken."""

import asyncio
import time
from contextlib import suppress

from msgspec.structs import replace

from actors.peers import Peers
from actors.proactive.state import ProactiveState
from actors.proactive.wording import Wording
from experience_memory.wire.proactive import Outcome, Probe, ProbesRequest, WaitingProbe
from memory.episodes import Episode
from memory.errors import UnavailableError
from memory.proactive import probing
from memory.proactive.answers import KIND, OPEN_FOR, Question, answer_in, outcome_of
from memory.proactive.fit import Talk
from memory.proactive.hours import quiet_until
from memory.proactive.phrasing import phrased, tone_of
from memory.proactive.starters import explained
from memory.recall.passages import clipped, own_words
from memory.values import digest

_EARLIER_TURNS = 4
_LATER_TURNS = 200
_DRAIN_SECONDS = 0.2
_WORDING_SECONDS = 4.0
_SAVING_SECONDS = 0.1


async def probe(
    state: ProactiveState, request: ProbesRequest, peers: Peers, wording: Wording, deadline: float, *, in_block: bool
) -> Probe | None:
    """Nothing is counted after the `deadline`, in seconds since the epoch: by then the caller has stopped waiting."""
    user, settings, session = state.user, state.settings, digest(request.session_id)
    probe_id = digest("probe", *user, request.session_id, request.turn_number)
    if any(item.id == probe_id for item in state.agenda.asked):
        asked = (await state.all(KIND, Question)).get(probe_id)
        return _shown(asked, state) if asked else None
    occasion = probing.Occasion(state.now, session, request.turn_number)
    if not probing.has_room(state.agenda, occasion, settings):
        return None
    await settle(state)
    earlier = await state.graph.turns_before(user, request.session_id, state.head.last_seq + 1, _EARLIER_TURNS)
    last = next((turn for turn in reversed(earlier) if turn.role == "user"), None)
    tone = tone_of(request.channel or (last.channel if last else None))
    occasion = occasion._replace(is_spoken=tone == "spoken")
    openings = await peers.session(user).openings(user, _talk(request, last, earlier), waits=not in_block)
    chosen = probing.choose(openings, state.agenda, occasion, settings)
    state.agenda = probing.with_misses(state.agenda, openings, occasion, settings)
    if chosen is None:
        return None

    gap = chosen.gap
    # The user's own setting wins over what a turn reports.
    reported = last and (last.language or last.user_locale)
    language = settings.profile.language if settings.profile.language != "en" else reported or "en"
    about = (*gap.about, *(entity.id for entity in gap.entities), *([last.id] if last else ()))
    about += tuple((await state.facts()).naming(gap.about))
    # Turns that were reported before now must not pass for the answer.
    with suppress(UnavailableError, TimeoutError):
        await asyncio.wait_for(peers.writer(user).drain(user), _DRAIN_SECONDS)
    after_seq = (await state.graph.head(user)).last_seq
    seconds = min(_WORDING_SECONDS, deadline - time.time() - _SAVING_SECONDS)
    plain = phrased(gap, tone, len(state.agenda.asked))
    text, language = await wording.reworded(state, plain, about, language, tone, seconds)
    if time.time() > deadline:
        return None
    question = Question(
        id=probe_id,
        gap=gap,
        text=text,
        language=language,
        priority=probing.priority_of(gap, state.agenda, settings),
        fit=chosen.fit,
        at=state.now,
        session_id=request.session_id,
        turn=request.turn_number,
        after_seq=after_seq,
        zone=settings.profile.timezone,
        about=about,
        in_block=in_block,
    )
    state.agenda = probing.with_asked(state.agenda, probe_id, gap, occasion)
    state.put(KIND, probe_id, question, about)
    state.wake_at(state.now + OPEN_FOR)
    state.log("probe.delivered", probe_id, gap=gap.kind, fit=chosen.fit)
    return _shown(question, state)


def _talk(request: ProbesRequest, last: Episode | None, earlier: list[Episode]) -> Talk:
    mood = tuple(clipped(own_words(turn.text)) for turn in earlier if turn.role == "user")
    if request.active_topics or request.entities_in_scope or request.text or last is None:
        return Talk(tuple(request.active_topics), tuple(request.entities_in_scope), request.text or "", mood)
    return Talk(tuple(filter(None, [last.conversation_topic])), last.entities_mentioned, last.text, mood)


def _shown(question: Question, state: ProactiveState) -> Probe:
    return Probe(
        id=question.id,
        text=question.text,
        topic=question.gap.topic,
        kind=question.gap.kind,
        priority=question.priority,
        context_fit=question.fit,
        language=question.language,
        why=explained(question.gap.why, state.settings),
    )


async def settle(state: ProactiveState) -> None:
    """Reads each probe's outcome from the turn that followed it, unless the host has reported one."""
    open_ids = {item.id for item in state.agenda.asked if item.outcome is None}
    for question in (await state.all(KIND, Question)).values() if state.agenda.asked else ():
        answer = None
        if question.id in open_ids and (since := state.head.last_seq - question.after_seq) > 0:
            turns = await state.graph.turns_before(
                state.user, question.session_id, state.head.last_seq + 1, min(since, _LATER_TURNS)
            )
            answer = answer_in(question, turns)
        if answer and answer.state == "queued":
            continue
        if answer:
            edges = (await state.facts()).edges.values()
            taught = [edge for edge in edges if answer.id in edge.episode_ids]
            _record(state, question.id, outcome_of(question, answer, taught))
        if state.now >= question.at + OPEN_FOR or not await state.knows(question.gap.about):
            state.delete(KIND, question.id)
        else:
            state.wake_at(question.at + OPEN_FOR)


async def report_outcome(state: ProactiveState, probe_id: str, outcome: Outcome) -> None:
    _record(state, probe_id, outcome)
    if question := (await state.all(KIND, Question)).get(probe_id):
        state.put(KIND, probe_id, replace(question, is_open=outcome == "accepted", in_block=False), question.about)


def _record(state: ProactiveState, probe_id: str, outcome: Outcome) -> None:
    state.agenda = state.agenda.with_outcome(probe_id, outcome)
    state.log(f"probe.{outcome}", probe_id)


async def waiting(state: ProactiveState, peers: Peers) -> list[WaitingProbe]:
    await settle(state)
    agenda, settings, probes = state.agenda, state.settings, []
    for gap in await peers.session(state.user).gaps(state.user):
        cooled = max(state.now, probing.cools_until(gap, agenda, settings) or state.now)
        earliest = quiet_until(cooled, settings.profile) or cooled
        probes.append(
            WaitingProbe(
                question=gap.question,
                topic=gap.topic,
                context_tags=list(dict.fromkeys((*(entity.name for entity in gap.entities), *gap.cues))),
                priority=probing.priority_of(gap, agenda, settings),
                earliest_delivery=earliest if earliest > state.now else None,
            )
        )
    return sorted(probes, key=lambda each: -each.priority)
