import threading
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from sim.service import throwaway_service
from tests.talking import Person


@pytest.fixture(scope="package", params=["embedded", pytest.param("hosted", marks=pytest.mark.hosted)])
def timed(request):
    config = {
        "starters": {"webhooks": {"enabled": True}},
        "event_monitor": {"private_hosts": ["127.0.0.1"]},
        "actors": {"query_timeout_ms": 30_000},
    }
    if request.param == "hosted":
        config["storage"] = request.getfixturevalue("standing_servers").emptied().storage
    with throwaway_service(config, clock_at=datetime(2026, 6, 1, 12, tzinfo=UTC)) as running:
        yield running


class User(Person):
    def __init__(self, service):
        super().__init__(service)
        self.service = service

    def calls(self, method, path, **fields):
        reply = self.request(method, path, json=fields or None).raise_for_status()
        return reply.json() if reply.content else None

    def probes(self, *topics, session_id="chat", **fields):
        fields.setdefault("turn_number", max(self.turns, 3))
        self.turns = max(self.turns, fields["turn_number"])
        return self.calls("POST", "probes", session_id=session_id, active_topics=topics, **fields)["probes"]

    def starters(self, **fields):
        return self.calls("POST", "starters", **fields)["starters"]

    def birthday_in(self, days):
        day = self.service.clock.now() + timedelta(days=days)
        return f"{day:%B} {day.day}"

    def waits(self, **time):
        self.service.clock.set(self.service.clock.now() + timedelta(**time))
        self.service.catch_up()


@pytest.fixture
def user(timed):
    """It is noon, UTC, at the start of each test. The user is erased after it, so that time passes cheaply."""
    timed.clock.set((timed.clock.now() + timedelta(days=1)).replace(hour=12, minute=0, second=0))
    with User(timed) as someone:
        yield someone
        someone.delete(someone.url)


@pytest.fixture
def receiver():
    """Answers with the statuses in `script`, and then with 204."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.posts.append((self.headers, self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(server.script.pop(0) if server.script else 204)
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.posts, server.script = [], []
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()
