from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import httpx
import pytest
from typer.testing import CliRunner

from adapters.coordination import LocalCoordination
from cli.commands.ui import app
from gateway.keys import Keyring, hashed, id_of
from gateway.passes import MOST_PER_KEY, Pass, Passes
from memory.errors import UnauthorizedError
from tests.talking import new_key

TICKETS, SESSION = "/v1/console/tickets", "/v1/console/session"


@pytest.fixture
def call(service):
    with httpx.Client(base_url=service.url, timeout=150, trust_env=False) as http:
        yield lambda method, path, key, **fields: http.request(
            method, path, headers={"Authorization": f"Bearer {key}"}, json=fields or None
        )


def console_key(call, key, **fields):
    return call("POST", SESSION, call("POST", TICKETS, key, **fields).json()["ticket"]).json()["key"]


def test_a_ticket_opens_one_console_and_nothing_else(call, service):
    ticket = call("POST", TICKETS, service.key).json()["ticket"]
    assert call("GET", "/v1/users", ticket).status_code == 401
    assert call("POST", SESSION, ticket).json()["holder"] == "operator"
    assert call("POST", SESSION, ticket).status_code == 401


def test_a_persons_console_has_that_users_rights_alone(call, service):
    key = console_key(call, service.key, user="ana")
    paths = ("/v1/users/ana/snapshot", "/v1/users/ben/snapshot", "/v1/users", "/v1/status")
    assert [call("GET", path, key).status_code for path in paths] == [200, 403, 403, 403]


def test_a_ticket_never_has_more_rights_than_its_key(call, service):
    own, agents = new_key(service, "acme", "ana"), new_key(service, "acme", "ana", agent=True)
    assert call("POST", TICKETS, own, user="ben").status_code == 403
    assert [call("POST", path, agents).status_code for path in (TICKETS, SESSION)] == [403, 403]
    session = call("POST", SESSION, call("POST", TICKETS, own).json()["ticket"]).json()
    assert (session["holder"], session["tenant"], session["user"]) == ("user", "acme", "ana")


def test_the_operators_console_gains_nothing_that_outlasts_it(call, service):
    key = console_key(call, service.key)
    assert call("GET", "/v1/status", key).status_code == 200
    assert call("POST", "/v1/keys", key, tenant="acme").status_code == 403
    assert [call("POST", path, key).status_code for path in (TICKETS, SESSION, "/mcp")] == [403, 401, 403]


def test_a_console_ends_on_signing_out_and_with_its_key(call, service):
    lasting = new_key(service, "acme", "ana")
    first, second = console_key(call, lasting), console_key(call, lasting)
    ticket = call("POST", TICKETS, lasting).json()["ticket"]
    call("DELETE", SESSION, first)
    assert [call("GET", "/v1/users/ana/snapshot", key).status_code for key in (first, second)] == [401, 200]
    call("DELETE", f"/v1/keys/{id_of(lasting)}", service.key)
    assert call("GET", "/v1/users/ana/snapshot", second).status_code == 401
    assert call("POST", SESSION, ticket).status_code == 401


async def test_a_ticket_lasts_two_minutes_and_a_console_twelve_hours(monkeypatch):
    def at(**time):
        monkeypatch.setattr("gateway.passes.datetime", SimpleNamespace(now=lambda _: began + timedelta(**time)))

    began, keyring = datetime.now(UTC), Keyring(None, hashed("em_operator"))
    at()
    rights = await keyring.principal("Bearer em_operator")
    (early, _), (late, _) = [await keyring.ticket("Bearer em_operator", rights) for _ in range(2)]
    at(seconds=119)
    key, _ = await keyring.open_console(f"Bearer {early}")
    at(seconds=120)
    with pytest.raises(UnauthorizedError, match="expired"):
        await keyring.open_console(f"Bearer {late}")
    at(hours=12, seconds=118)
    assert await keyring.principal(f"Bearer {key}") == rights
    at(hours=12, seconds=119)
    with pytest.raises(UnauthorizedError, match="session has ended"):
        await keyring.principal(f"Bearer {key}")


async def test_many_passes_of_one_key_crowd_out_only_its_own():
    passes = Passes(LocalCoordination(), Pass[str], "console", timedelta(hours=1))
    await passes.add("theirs", "rights", "another")
    for number in range(MOST_PER_KEY + 1):
        await passes.add(str(number), "rights", "busy")
        assert await passes.get(str(number))
    assert [bool(await passes.get(key)) for key in ("theirs", "0", "1")] == [True, False, True]


def test_em_ui_opens_a_link_that_holds_a_ticket_and_no_key(call, service, monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    printed = CliRunner().invoke(app, ["--data-dir", str(service.folder.path), "--user", "ana"]).stdout
    assert opened == [printed.strip()]
    assert service.key not in printed
    assert call("POST", SESSION, opened[0].removeprefix(f"{service.url}/#ticket=")).json()["user"] == "ana"


@pytest.mark.parametrize("path", ["/", "/console/index.html", "/console/main.js", "/console/icon.svg"])
def test_the_consoles_files_need_no_key_and_come_under_a_strict_policy(call, path):
    policy = call("GET", path, "none").raise_for_status().headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy


def test_the_form_holds_the_settings_that_a_user_may_change_and_marks_their_own(person):
    person.patch("config", json={"risk_model": {"action_costs": {"book.table": "low"}}}).raise_for_status()
    settings = person.get("config/form").raise_for_status().json()["settings"]
    assert [each["path"] for each in settings if each["is_own"]] == [["risk_model", "action_costs", "book.table"]]
    assert all(each["description"] and each["shape"]["type"] for each in settings)
    assert not {"llm", "storage", "observability"} & {each["path"][0] for each in settings}


def test_the_log_is_read_backwards_a_page_at_a_time(person):
    assert person.get("audit/latest").json() == {"events": []}
    for most in range(11):
        person.patch("config", json={"probing": {"min_turn_for_probe": most}}).raise_for_status()
    seqs, wanted = [], {"limit": 4}
    while page := person.get("audit/latest", params=wanted).json()["events"]:
        seqs += [event["seq"] for event in page]
        wanted["before"] = seqs[-1]
    assert len(seqs) >= 11
    assert seqs == list(range(len(seqs), 0, -1))


def test_turns_are_searched_and_paged_newest_first(person):
    person.says("Straße one", "Thanks", "STRASSE two", "the strasse three", role="assistant")
    texts, wanted = [], {"search": "straße t", "newest_first": True, "limit": 2}
    while wanted.get("cursor", True):
        page = person.get("episodes", params=wanted).raise_for_status().json()
        texts += [turn["text"] for turn in page["episodes"]]
        wanted["cursor"] = page["next_cursor"]
    assert texts == ["the strasse three", "STRASSE two", "Straße one"]


def test_turns_are_paged_by_date_with_titles_that_follow_forgetting(person):
    for text, year in (("Café plans", 2024), ("Long ago", 1965), ("More of it", 2025), ("In between", 2020)):
        last = person.says(text, timestamp=f"{year}-01-01T00:00:00Z", session_id="old" if year < 2021 else "new")
    texts, wanted = [], {"by_date": True, "newest_first": True, "titles": True, "limit": 1}
    while wanted.get("cursor", True):
        page = person.get("episodes", params=wanted).raise_for_status().json()
        texts += [(turn["text"], page["titles"][turn["session_id"]]) for turn in page["episodes"]]
        wanted["cursor"] = page["next_cursor"]
    assert texts == [
        *(("More of it", "Café plans"), ("Café plans", "Café plans")),
        *(("In between", "Long ago"), ("Long ago", "Long ago")),
    ]
    (first,) = person.get("episodes", params={"search": "long"}).json()["episodes"]
    person.delete(f"episodes/{first['id']}").raise_for_status()
    page = person.get("episodes", params={"session_id": "old", "titles": True}).json()
    assert (page["episodes"][0]["id"], page["titles"]) == (last, {"old": "In between"})


def test_exceptions_that_are_added_at_once_all_stay_and_pass_the_allow_list(person):
    def change(**fields):
        return person.patch("config/exceptions", json=fields).status_code

    entries = [{"entity_match": name, "overrides": {"starters": {"enabled": False}}} for name in "abcdef"]
    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(lambda entry: change(add=entry), [*entries, entries[1]])) == {204}
    assert change(remove=entries[0]) == 204
    assert change(add={"entity_match": "g", "overrides": {"confidence": {"max_confidence": 1}}}) == 403
    assert change(add={"entity_match": "g"}) == 400
    assert sorted(each["entity_match"] for each in person.get("config").json()["entity_overrides"]) == [*"bcdef"]


def test_a_zone_is_taken_in_any_case(person):
    settings = person.patch("config", json={"profile": {"timezone": "europe/lisbon"}}).raise_for_status().json()
    assert settings["profile"]["timezone"] == "Europe/Lisbon"
