"""The fallback matrix on an embedded service, each row with its real fault.

The small model's row is in test_language_model.py, and those of Neo4j and Redis in tests/hosted/test_scenarios.py.
"""

import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

import psutil
import pytest
import yaml

from experience_memory import Client
from sim.service import throwaway_service
from tests.model_server import ENVIRONMENT, ModelServer
from tests.talking import Person, eventually, files_holding


@pytest.fixture(scope="module")
def model():
    with ModelServer() as server:
        server.answer = lambda _: {"inferences": []}
        yield server


@pytest.fixture(scope="module")
def service(model):
    config = {"llm": {"large": model.settings("anthropic")}}
    with throwaway_service(config, clock_at=datetime(2025, 3, 3, 12, tzinfo=UTC), environment=ENVIRONMENT) as running:
        yield running


def actor(service, role):
    return next(each for each in service.status().actors if each.role == role)


def is_replaced(service, before):
    now = actor(service, before.role)
    return now.state == "running" and now.pid != before.pid


@contextmanager
def frozen(service, part):
    """An actor's role, or "raylet", without which no actor can start."""
    family = psutil.Process(service.process.pid).children()
    process = next((each for each in family if each.name() == part), None) or psutil.Process(actor(service, part).pid)
    process.suspend()
    try:
        yield
    finally:
        with suppress(psutil.NoSuchProcess):
            process.resume()


@contextmanager
def configured(service, **sections):
    def load(text):
        loads = service.log_file.read_text().count("reloaded")
        service.config_file.write_text(text)
        eventually(lambda: service.log_file.read_text().count("reloaded") > loads)

    before = service.config_file.read_text()
    load(before + yaml.safe_dump(sections))
    try:
        yield
    finally:
        load(before)


def test_a_query_that_times_out_answers_empty_and_degraded_and_the_next_one_works(service, person):
    person.says("I live in Cork.")
    with frozen(service, "session"):
        answer = person.asks("Where do I live?")
    assert (answer["context"], answer["degraded"]) == ("", True)
    eventually(lambda: "Cork" in person.asks("Where do I live?")["context"])


def test_a_query_about_nothing_known_is_empty_and_not_degraded(person):
    answer = person.asks("Where do I live?")
    assert (answer["context"], answer["edges"], answer["degraded"]) == ("", [], False)


def test_a_full_queue_refuses_reports_and_the_clients_buffer_drains_in_order(service, person):
    texts = [f"Turn {number}." for number in range(12)]
    with configured(service, tenants={"defaults": {"queue_share": 0.0005}}), service.client() as agent:
        with frozen(service, "writer"):
            assert None in [agent.report(person.user, text, timestamp=service.clock.now()) for text in texts]
            assert person.post("interactions", json={"text": "One more."}).json()["error"]["code"] == "busy"
        assert agent.flush(120)
    service.catch_up()
    assert [episode["text"] for episode in person.episodes()] == texts


def test_a_slow_queue_delays_learning_and_catches_up(service, person):
    with frozen(service, "extractor"):
        turn = person.report("I live in Cork.")
        eventually(person.episodes)
        assert (person.status_of(turn, wait=0), person.facts()) == ("queued", [])
    assert person.status_of(turn) == "done"
    assert person.fact()["object"] == "Cork"


def test_with_the_outbound_queue_unreachable_nothing_is_offered_and_what_waited_comes_afterwards(service, person):
    person.says("I live in Portland.", user_timezone="UTC")
    storm = {"source": "weather", "title": "Ice Storm Warning", "location": "Portland, OR"}
    assert person.post("external-events", json=storm).json()["queued"]
    service.catch_up()
    before = actor(service, "proactive")
    with frozen(service, "raylet"):
        os.kill(before.pid, signal.SIGKILL)
        eventually(lambda: actor(service, "proactive").state == "restarting")
        assert person.post("probes", json={"session_id": "chat", "turn_number": 9}).json() == {"probes": []}
        assert person.post("starters").json() == {"starters": []}
        assert "Portland" in person.asks("Where do I live?", session_id="chat", turn_number=9)["context"]
    eventually(lambda: is_replaced(service, before))
    assert ["Ice Storm" in starter["text"] for starter in person.post("starters").json()["starters"]] == [True]


def test_work_missed_while_the_large_model_or_the_worker_was_down_is_done_in_the_next_window(service, model, person):
    def next_day():
        service.clock.set(service.clock.now() + timedelta(days=1))
        service.catch_up()

    person.says("I love hiking.", "I live in Denver.")
    service.catch_up()
    model.stop()
    next_day()
    assert person.facts(mechanism="inferential") == []
    assert "Denver" in person.asks("Where do I live?")["context"]
    proposed = {"premises": [1, 2], "subject": "User", "relation": "interested_in", "object": "Rocky Mountains"}
    model.answer = lambda call: {"inferences": [proposed] if "hiking" in call.user else []}
    model.start()
    os.kill(actor(service, "background").pid, signal.SIGKILL)
    next_day()
    assert person.fact(mechanism="inferential")["object"] == "Rocky Mountains"


def test_what_is_hidden_is_erased_after_seven_days_and_an_order_outlives_its_writer(service, person):
    now = service.clock.now()
    with Person(service) as other:
        person.says("My friend Jasper loves climbing.", "Forget everything about Jasper.")
        for days, is_there in ((6, True), (8, False)):
            service.clock.set(now + timedelta(days=days))
            service.catch_up()
            assert bool(files_holding(service.folder.path, "Jasper")) == is_there

        other.says("My wife Philippa loves sailing.")
        route = f"nodes/{other.fact(object='sailing')['subject_id']}"
        actors = {actor.role: psutil.Process(actor.pid) for actor in service.status().actors}
        other.says("I sail with the crew of Philippa.")
        actors["extractor"].suspend()
        with ThreadPoolExecutor() as threads:
            asked = threads.submit(other.delete, route)
            eventually(lambda: other.asks("who loves sailing?")["degraded"])
            actors["writer"].kill()
            actors["extractor"].kill()
            assert "Philippa" not in str(other.asks("who loves sailing?"))
            assert asked.result().status_code in (204, 503)
        eventually(lambda: not files_holding(service.folder.path, "Philippa"))
        assert other.facts(subject="Philippa") == []


def test_a_killed_gateway_comes_back_on_its_port_and_adopts_its_children(service, person):
    person.says("I live in Cork.")
    gateway, *children = service.status().actors
    os.kill(gateway.pid, signal.SIGKILL)
    eventually(lambda: is_replaced(service, gateway) and service.status().actors[1:] == children)
    assert actor(service, "gateway").restarts == gateway.restarts + 1
    person.says("I love chess.")
    assert len(person.facts()) == 2


@pytest.mark.parametrize("role", ["writer", "gateway"])
def test_an_actor_that_hangs_is_ended_and_replaced(service, person, role):
    before = actor(service, role)
    with configured(service, observability={"health_check": {"interval_seconds": 3}}):
        hung = psutil.Process(before.pid)
        hung.suspend()
        with Client(service.url, service.key, timeout=1) as agent:
            agent.report(person.user, "I live in Cork.", timestamp=service.clock.now())
            eventually(lambda: not hung.is_running())
            assert agent.flush(120)
    eventually(lambda: is_replaced(service, before) and person.facts())
    assert person.fact()["evidence_count"] == 1


def test_metrics_are_pushed_to_the_endpoint_and_can_be_turned_off(service, person):
    pushes = []

    class Pushgateway(BaseHTTPRequestHandler):
        def do_PUT(self):
            pushes.append((self.path, self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Pushgateway) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        metrics = {"endpoint": f"http://127.0.0.1:{server.server_port}/metrics", "export_interval_seconds": 1}
        with configured(service, observability={"metrics": metrics}):
            eventually(lambda: len(pushes) > 1)
        server.shutdown()
    assert (pushes[0][0], b"em_actor_up" in pushes[0][1]) == ("/metrics/job/experience-memory", True)
    with configured(service, observability={"metrics": {"enabled": False}}):
        assert person.get(f"{service.url}/metrics").status_code == 404
