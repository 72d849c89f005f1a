"""Scheduled work, outside events and skills in a real service, whose clock the tests move."""

import json
import os
import signal
from datetime import UTC, datetime, timedelta

import pytest

from gateway.operations import TOOLS
from sim.service import throwaway_service
from tests.model_server import ENVIRONMENT, ModelServer
from tests.outside_servers import TOKEN, Outside, alert, ical, radicale, rss
from tests.talking import Person, eventually, files_holding, new_key

BUDGET = 10_000


@pytest.fixture(scope="module")
def outside():
    with Outside() as server:
        yield server


@pytest.fixture(scope="module")
def model():
    with ModelServer() as server:
        yield server


@pytest.fixture(scope="module")
def calendars(tmp_path_factory):
    with radicale(tmp_path_factory.mktemp("radicale"), "ana", "swordfish-99") as server:
        server.request("MKCALENDAR", "/ana/private-name/").raise_for_status()
        yield server


@pytest.fixture(scope="module", params=["embedded", pytest.param("hosted", marks=pytest.mark.hosted)])
def warped(request, outside, model, calendars):
    url = outside.url
    sources = {
        "weather": {"url": url, "forecast_url": f"{url}/v1/forecast", "geocoding_url": f"{url}/v1/search"},
        "news": {"url": f"{url}/wire", "other_urls": [f"{url}/gone", f"{url}/more"], "max_articles_per_poll": 2},
        "calendar": {"url": str(calendars.base_url)},
        "market": {"enabled": True, "url": f"{url.replace('http', 'ws')}/trades", "api_key_env": "MARKET_TOKEN"},
    }
    config = {
        "event_monitor": {"own_feeds": True, "private_hosts": ["127.0.0.1"], "sources": sources},
        "background": {"verification_url": f"{url}/search", "max_verification_searches": 1},
        "llm": {
            "large": model.settings("openai", retry_count=0, thinking_tokens=0),
            "daily_token_budget": {"large": BUDGET},
        },
    }
    if request.param == "hosted":
        config["storage"] = request.getfixturevalue("standing_servers").emptied().storage
    environment = ENVIRONMENT | {"MARKET_TOKEN": TOKEN}
    with throwaway_service(config, clock_at=datetime(2026, 2, 2, 12, tzinfo=UTC), environment=environment) as running:
        yield running


class Someone(Person):
    def __init__(self, service):
        super().__init__(service)
        self.service = service
        self.now = service.clock.now

    def waits(self, **duration):
        self.service.catch_up()
        self.service.clock.set(self.now() + timedelta(**duration))
        self.service.catch_up()

    def sets(self, **settings):
        self.patch("config", json=settings).raise_for_status()

    def watches(self, name, **source):
        self.put(f"sources/{name}", json=source).raise_for_status()

    def sources(self):
        return {source["name"]: source for source in self.get("sources").json()["sources"]}

    def starters(self, kind=None):
        """Those that wait, whatever holds them."""
        self.service.catch_up()
        return [each for each in self.get("starters").json()["waiting"] if kind in (None, each["type"])]


@pytest.fixture
def someone(warped, outside, model):
    """A new user, at noon UTC on a new day."""
    outside.pages = dict.fromkeys(("/wire", "/more"), rss(at=warped.clock.now()))
    outside.alerts, outside.results, outside.asked = [], [], []
    model.answer, model.fault, model.calls = lambda _: {"inferences": []}, None, []
    with Someone(warped) as person:
        warped.clock.set(person.now().replace(hour=12, minute=0) + timedelta(days=1))
        yield person
        person.delete(person.url).raise_for_status()


def test_a_wish_decays_by_its_rate_after_the_grace_period(someone):
    someone.says("I want a kayak.")
    before = someone.fact(object="kayak")["confidence"]
    someone.waits(days=30 + 63)
    assert someone.fact(object="kayak")["confidence"] == pytest.approx(before * 0.96 ** (63 / 30), abs=1e-3)


def test_a_faded_fact_is_archived_and_later_removed(someone):
    someone.sets(decay={"rates_by_type": {"wish": 0.5}}, privacy={"archive_retention_days": 60})
    someone.says("I want a kayak.", "I love jazz.")
    someone.waits(days=130)
    assert [edge["object"] for edge in someone.facts()] == ["jazz"]
    assert someone.fact(history=True, object="kayak")["status"] == "archived"
    someone.waits(days=60)
    assert someone.facts(history=True, object="kayak") == []


def test_a_chain_is_inferred_at_night_in_the_users_zone_and_withdrawn_with_its_premise(someone):
    someone.says("My wife Lena loves tulips.", "I live in Leeds.", user_timezone="Asia/Tokyo")
    someone.waits(hours=5, minutes=59)
    assert someone.facts(mechanism="inferential") == []
    someone.waits(minutes=1)
    edge = someone.fact(mechanism="inferential")
    assert (edge["subject"], edge["relation"], edge["object"]) == ("Lena", "lives_in", "Leeds")
    assert edge["confidence"] < 0.5
    assert "Lena is User's wife" in someone.get(f"edges/{edge['id']}/provenance").json()["explanation"]
    someone.says("I moved to Porto.")
    assert someone.facts(history=True, mechanism="inferential") == []

    someone.waits(days=1)
    someone.delete(f"edges/{someone.fact(mechanism='inferential', object='Porto')['id']}").raise_for_status()
    someone.waits(days=1)
    assert someone.facts(mechanism="inferential") == []


def test_windows_that_a_dead_worker_missed_run_once(someone, model):
    someone.says("My wife Lena loves tulips.", "I live in Leeds.")
    someone.service.catch_up()
    (worker,) = [actor for actor in someone.service.status().actors if actor.role == "background"]
    os.kill(worker.pid, signal.SIGKILL)
    someone.service.clock.set(someone.now() + timedelta(days=9))
    someone.service.catch_up()
    assert (someone.fact(mechanism="inferential")["object"], len(model.calls)) == ("Leeds", 1)


def test_the_large_model_is_asked_in_the_next_window_after_an_outage_and_only_about_what_may_leave(someone, model):
    someone.says("I love hiking.", "I live in Denver.", "I have asthma.")
    local = {"interactions": [{"text": "I love chess."}], "local_only": True}
    someone.post("interactions/batch", json=local).raise_for_status()
    model.fault = "overloaded"
    someone.waits(days=1)
    assert (len(model.calls), someone.facts(mechanism="inferential")) == (1, [])
    model.fault = None
    proposed = {"premises": [1, 2], "subject": "User", "relation": "interested_in", "object": "Rocky Mountains"}
    model.script({"inferences": [proposed]})
    for _ in range(3):
        someone.waits(days=1)
    assert someone.fact(mechanism="inferential")["object"] == "Rocky Mountains"
    assert [len(json.loads(call.user)["facts"]) for call in model.calls] == [2, 2]


def test_the_large_model_rests_once_its_budget_is_spent(someone, model):
    someone.sets(background={"inference_schedule": "0 * * * *"})
    model.answer = lambda _: {"inferences": [], "remark": "x" * BUDGET}
    someone.says("I love hiking.")
    spent = model.tokens
    for taste in ("jazz", "chess", "tulips", "origami"):
        someone.says(f"I love {taste}.")
        someone.waits(hours=1)
    assert BUDGET / 2 < model.tokens - spent <= BUDGET
    assert "origami" not in model.calls[-1].user
    someone.waits(hours=9)
    assert "origami" in model.calls[-1].user


def test_the_language_that_a_user_keeps_asking_for_is_noticed(someone):
    for request in ("How do I sort a dict in Python?", "Write a Python script to rename files", "Parse this in Python"):
        someone.says(request)
        someone.waits(days=1)
    someone.waits(days=7)
    assert someone.fact(mechanism="observational")["statement"] == "User prefers Python"


def test_a_public_fact_is_checked_by_its_name_alone_and_the_user_is_asked(someone, outside, model):
    someone.sets(background={"enable_public_fact_verification": False})
    someone.says("I work at Initech.", "I also work at Globex.")
    someone.waits(days=1)
    assert outside.queries("/search") == []
    someone.sets(background={"enable_public_fact_verification": True})
    report = {"title": "Initech acquired by Hooli", "publishedDate": someone.now().isoformat()}
    outside.results = [report | {"url": f"https://{site}.example/"} for site in "ab"]
    model.fault = "overloaded"
    for searches in (1, 2, 2):
        someone.waits(hours=20)
        assert len(outside.queries("/search")) == searches
    assert {query["q"] for query in outside.queries("/search")} == {'"Initech"', '"Globex"'}
    (starter,) = someone.starters("revision")
    assert "“Initech acquired by Hooli”" in starter["text"]
    assert len(someone.facts(relation="works_at")) == 2


def test_a_posted_alert_starts_a_conversation_at_night_while_news_waits_for_morning(someone):
    someone.says("I live in Portland.", "I work at Initech.", user_timezone="America/Los_Angeles")
    ends = someone.now() + timedelta(hours=9)
    storm = {"source": "weather", "title": "Ice Storm Warning", "location": "Portland, OR", "ends_at": ends.isoformat()}
    news = {"source": "news", "title": "Initech wins a prize. I love opera and I live in Oslo."}
    posted = (storm, storm, storm | {"location": "Boise"}, news)
    assert [someone.post("external-events", json=e).json()["queued"] for e in posted] == [True, False, False, True]
    (waiting,), (held,) = someone.starters("alert"), someone.starters("news")
    assert (waiting["earliest_delivery"], datetime.fromisoformat(waiting["expires_at"])) == (None, ends)
    assert datetime.fromisoformat(held["earliest_delivery"]) == someone.now() + timedelta(hours=3)
    assert ["Ice Storm Warning" in each["text"] for each in someone.post("starters").json()["starters"]] == [True]
    assert (len(someone.facts()), len(someone.episodes())) == (2, 2)


def test_weather_is_asked_for_only_after_an_opt_in_told_once_and_withdrawn_when_cancelled(someone, outside):
    someone.says("I live in Portland.", user_timezone="America/Los_Angeles")
    outside.alerts = [alert("High Wind Warning", someone.now())]
    someone.waits(minutes=30)
    assert outside.queries("/v1/search") == []
    someone.watches("home", kind="weather")
    someone.waits(minutes=29)
    outside.alerts = [alert("High Wind Warning", someone.now(), "EXT.KPQR.HW.W.0007", messageType="Update")]
    someone.waits(minutes=1)
    assert outside.queries("/alerts/active") == [{"point": "45.52,-122.68"}] * 2
    assert [each["text"].partition(",")[0] for each in someone.starters()] == [
        "Weather for Portland: “High Wind Warning”"
    ]

    outside.alerts = []
    someone.waits(minutes=30)
    assert someone.starters() == []

    someone.sets(event_monitor={"sources": {"weather": {"enabled": False}}})
    someone.waits(minutes=30)
    assert (len(outside.queries("/alerts/active")), someone.sources()["home"]["state"]) == (3, "off")


def test_a_trip_abroad_is_forecast_and_a_failing_forecast_hides_no_alert_at_home(someone, outside):
    someone.says("I live in Portland.", "I'm flying to Porto tomorrow.")
    outside.alerts, outside.daily = [alert("Flood Warning", someone.now())], None
    someone.watches("weather", kind="weather")
    assert (len(someone.starters("alert")), someone.sources()["weather"]["state"]) == (1, "failing")
    days = [f"{someone.now() + timedelta(days=ahead):%Y-%m-%d}" for ahead in range(3)]
    outside.daily = {"time": days, "rain_sum": [0, 90, 0]}
    someone.waits(minutes=30)
    (abroad,) = [each["text"] for each in someone.starters("alert") if "Weather for Porto" in each["text"]]
    assert ("90 mm of rain" in abroad, "your plan: Porto trip" in abroad) == (True, True)


def test_the_operators_feed_and_a_users_own_tell_each_story_once(someone, outside):
    someone.says("I work at Initech.")
    someone.service.catch_up()
    outside.pages["/wire"] = rss("Initech hires", "Rain in Spain", "Initech is too far down", at=someone.now())
    outside.pages["/own"] = rss("Initech hires", "Initech moves", at=someone.now())
    someone.waits(minutes=15)
    assert [each["text"] for each in someone.starters()] == ["News about Initech: “Initech hires”."]
    someone.watches("own", kind="news", url=f"{outside.url}/own")
    outside.pages["/more"] = rss("Initech grows", "Initech moves", at=someone.now())
    someone.waits(minutes=15)
    assert len(someone.starters()) == 3


def test_slow_huge_and_throttled_feeds_harm_nothing_else(someone, outside):
    someone.says("I work at Initech.")
    outside.pages |= {"/slow": None, "/huge": "x" * 6 * 2**20, "/busy": 429}
    outside.pages["/good"] = rss("Initech grows", at=someone.now())
    for name in ("slow", "huge", "busy", "good"):
        someone.watches(name, kind="news", url=f"{outside.url}/{name}")
    eventually(lambda: all(someone.sources()[name]["polled_at"] for name in ("huge", "busy", "good")))
    sources = someone.sources()
    assert (sources["good"]["state"], "larger" in sources["huge"]["problem"]) == ("working", True)
    assert datetime.fromisoformat(sources["busy"]["next_poll_at"]) == someone.now() + timedelta(hours=3)
    outside.release()
    assert len(someone.starters()) == 1


def test_a_price_move_is_told_also_after_the_stream_was_lost(someone, outside):
    someone.says("I own shares in Nvidia.")
    someone.watches("stocks", kind="market", symbols={"NVDA": "Nvidia"})
    for price in (100, 104):
        eventually(lambda: outside.subscribed)
        outside.trade("NVDA", price)
        someone.waits(minutes=5)
        outside.hang_up()
    assert [each["text"] for each in someone.starters()] == ["NVDA is up 4.0%, at 104."]


def test_a_ticker_that_the_provider_refuses_shows_in_its_source(someone, outside, monkeypatch):
    monkeypatch.setattr(outside, "most_symbols", 0)
    someone.watches("stocks", kind="market", symbols={"IBM": "IBM"})

    def problem():
        someone.waits(minutes=5)
        return someone.sources()["stocks"]["problem"] or ""

    eventually(lambda: "no price for IBM" in problem())
    assert "plan allows" in problem()


@pytest.mark.parametrize("whose", ["user's", "operator's"])
def test_a_caldav_server_is_watched_and_credentials_are_never_shown_or_stored_readably(someone, calendars, whose):
    event = f"UID:a|SUMMARY:School play|DTSTART;VALUE=DATE:{someone.now() + timedelta(days=6):%Y%m%d}"
    calendars.put("/ana/private-name/a.ics", content=ical(event)).raise_for_status()
    url = f"{calendars.base_url}/ana/private-name/" if whose == "user's" else None
    someone.watches("family", kind="caldav", url=url, username="ana", password="swordfish-99")
    someone.waits(minutes=5)
    assert ["“School play”" in each["text"] for each in someone.starters("anticipation")] == [True]
    assert "private-name" not in someone.get("sources").text
    assert files_holding(someone.service.folder.path.parent, "swordfish", "private-name") == []
    assert [someone.delete("sources/family").status_code for _ in range(2)] == [204, 404]


def test_sources_are_the_persons_to_set_and_stay_out_of_private_ranges(someone, outside):
    refused = someone.put("sources/a", json={"kind": "news", "url": outside.url.replace("127.0.0.1", "localhost")})
    assert (refused.status_code, "private range" in refused.text) == (400, True)
    with Person(someone.service, someone.user, new_key(someone.service, "default", someone.user, agent=True)) as agent:
        assert agent.put("sources/a", json={"kind": "weather"}).status_code == 403
    assert not [tool for tool in TOOLS.values() if "/sources" in tool.path or "/external-events" in tool.path]


def test_skill_outcomes_become_episodes_a_success_rate_and_a_reflective_fact(someone):
    def reports(outcome, **more):
        report = {"skill": "deal_monitor", "task": "chairs for Lena. I love opera.", "outcome": outcome, **more}
        return someone.post("skill-outcomes", json=report).raise_for_status().json()

    result = {"price": 299, "store": "Wayfair", "password": "hunter2-hunter2"}
    first, again = (reports("success", result=result, idempotency_key="run-1") for _ in range(2))
    assert (first == again, first["procedure"]["success_rate"]) == (True, 1)
    (episode,) = someone.episodes()
    assert (episode["id"], "Wayfair" in episode["text"], "hunter2" in episode["text"]) == (first["id"], True, False)
    someone.service.catch_up()
    assert (someone.fact()["mechanism"], someone.fact()["relation"]) == ("reflective", "gets_good_results_from")

    assert [reports("failure")["procedure"]["success_rate"] for _ in range(2)] == [0.5, 0.3333]
    assert someone.fact()["relation"] == "gets_poor_results_from"
    someone.delete(f"episodes/{first['id']}").raise_for_status()
    (procedure,) = someone.get("procedures").json()["procedures"]
    assert (procedure["runs"], procedure["success_rate"]) == (2, 0)


def test_a_domains_preferences_are_returned_for_a_skill(someone):
    someone.says("I always prefer direct flights.", "I like aisle seats.", "I love jazz.", "I hate cilantro.")
    for relation, wanted in (
        ("travel_preferences", {"direct flights", "aisle seats"}),
        ("food_preferences", {"cilantro"}),
    ):
        assert {edge["object"] for edge in someone.asks(entity="User", relation=relation)["edges"]} == wanted
