"""The benchmark's parts work and count rightly. No test judges a time."""

import asyncio
import json
from itertools import islice

import pytest

from experience_memory.wire.interactions import Interaction
from sim.bench.recall import conversation_of
from sim.bench.speed.figures import Figure, plot
from sim.bench.speed.footprint import mixed_load
from sim.bench.speed.latency import Timings
from sim.bench.speed.load import open_loop
from sim.bench.speed.peers import Contest
from sim.bench.speed.subject import connected
from sim.bench.speed.workload import Workload


def conversation(first, second, pet, day):
    turns = [
        {"speaker": first, "dia_id": "D1:1", "text": f"I adopted a {pet}."},
        {"speaker": second, "dia_id": "D1:2", "text": f"Lovely, {first}!"},
    ]
    asked = [{"question": f"Who adopted a {pet}?", "category": 4, "evidence": ["D1:1"]}]
    sessions = {"session_1": turns, "session_1_date_time": f"1:05 pm on {day} May, 2024"}
    return conversation_of({"conversation": sessions, "qa": asked})


@pytest.fixture
def workload():
    cast = [("Ada", "Bo", "greyhound", 9), ("Cy", "Di", "parrot", 3), ("Zed", "Flo", "ferret", 5)]
    return Workload([conversation(*each) for each in cast])


def test_a_history_is_in_time_order_and_holds_each_scored_turn_once(workload):
    history = workload.history(50)
    assert [turn.timestamp for turn in history] == sorted(turn.timestamp for turn in history)
    texts = {turn.idempotency_key: turn.text for turn in history}
    assert len(texts) == 50
    evidence = [texts[key] for question in workload.scored_questions() for key in question.evidence]
    assert evidence == ["I adopted a greyhound.", "I adopted a parrot."]
    assert [list(texts.values()).count(text) for text in evidence] == [1, 1]


def test_each_lap_has_another_speaker_and_no_question_is_asked_twice(workload):
    speakers = [turn.speaker for turn in islice(workload.chat(), 20) if turn.role == "user"]
    assert (speakers[0], len(set(speakers))) == (None, 10)
    assert len({*workload.questions(10), *workload.questions(10)}) == 20


async def test_a_request_leaves_although_the_one_before_is_unanswered():
    both = asyncio.Barrier(2)
    assert len(await asyncio.wait_for(open_loop([both.wait, both.wait]), 60)) == 2


async def test_the_measures_run_against_the_service_and_can_be_drawn(service, workload, tmp_path):
    async with connected(service) as subject:
        figures = [figure async for figure in Timings(subject, workload, 10).reports()]
        scored = {figure.unit: figure.value async for figure in Contest(workload, 12).ours(subject)}
        *_, answered, _ = [figure async for figure in mixed_load(subject, workload, 0.0001)]
    assert [(figure.name, figure.baseline > 0) for figure in figures] == [
        ("Report: median", True),
        ("Report: p99", True),
    ]
    assert scored["Recall@10"] == 1
    assert answered.value == 81
    plot([*figures, Figure("Other", 1, "MB")], "ms", tmp_path / "plot.png")
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


async def test_a_history_that_is_copied_until_it_is_long_answers_before_it_has_loaded(service):
    said = ["I am allergic to cashews.", *(f"Here is column {number}." for number in range(39))]
    turns = [Interaction(text=text, role="assistant" if place else "user") for place, text in enumerate(said)]
    async with connected(service) as subject:
        await subject.import_history("original", turns)
        await subject.catch_up()
        await subject.multiply("original", "copied", 126)
        answers = [await subject.query("copied", "What am I allergic to?")]
        await subject.send("POST", "/v1/passivate")
        answers.append(await subject.send("GET", "/v1/users/copied/profile"))
        edges = json.loads(await subject.send("GET", "/v1/users/copied/snapshot"))["edges"]
        await subject.send("DELETE", "/v1/users/copied")
        erased = await subject.query("copied", "What am I allergic to?")
    assert [b"Is allergic to cashews" in answer for answer in (*answers, erased)] == [True, True, False]
    assert [edge["evidence_count"] for edge in edges] == [126]
