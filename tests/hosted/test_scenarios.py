"""The service on real Neo4j and Redis, with Qdrant in local mode. What is stored is read with their own clients."""

import re
import shutil
from contextlib import closing

import neo4j
import pytest
import redis
from playwright.sync_api import expect
from qdrant_client import QdrantClient

from experience_memory import Client
from sim.service import throwaway_service
from tests.commanding import em
from tests.console.browsing import VIEWS, chromium, tab
from tests.habit_calls import A_REQUEST, REVIEW, all_apply, overview, post, repeats, statuses, switch
from tests.talking import Person, eventually, files_holding, new_key

pytestmark = [pytest.mark.hosted, pytest.mark.timeout(900)]

CONVERSATION = (
    "My wife Lena loves Malbec.",
    "She is turning 40 in March.",
    "I live in Cork and I work at Siemens.",
    "I'm allergic to peanuts.",
    "I love hiking, chess and green tea.",
    "We might go to Kyoto next spring.",
    "I moved to Galway last week.",
    "My brother Tom is a nurse.",
    "I don't like chess any more.",
    "I use Python every day.",
    "The train was late again this morning.",
    "I'm planning a birthday dinner for Lena.",
)
QUESTIONS = ("What wine does my wife like?", "Where do I live?", "What are my hobbies?", "Plans for Lena's birthday?")


def converse(person):
    for minute, text in enumerate(CONVERSATION):
        person.says(text, timestamp=f"2025-01-10T10:{minute:02}:00Z")


def stated_facts(person):
    fields = ("subject", "relation", "object", "negated", "status", "confidence", "valid_from", "valid_to")
    return sorted(str([edge[name] for name in fields]) for edge in person.facts(history=True))


def top_tens(person):
    answers = [person.asks(question, limit=10) for question in QUESTIONS]
    return {(place, item["id"]) for place, found in enumerate(answers) for item in found["edges"] + found["episodes"]}


@pytest.fixture(scope="module")
def embedded(tmp_path_factory):
    """What an embedded service made of the conversation, and its backup."""
    file = tmp_path_factory.mktemp("backup") / "embedded.gz"
    with throwaway_service() as service:
        key = new_key(service, "movers")
        with Person(service, "mover", key) as mover, Person(service, "twin") as twin:
            converse(mover)
            assert em("backup", file, "--data-dir", service.folder.path).returncode == 0
            converse(twin)
            moved = {"key": key, "snapshot": mover.snapshot(history=True), "episodes": mover.episodes()}
            return {
                "file": file,
                "facts": stated_facts(twin),
                "top": top_tens(twin),
                "its top": top_tens(mover),
            } | moved


@pytest.fixture(scope="module")
def service(embedded, servers, tmp_path_factory):
    """Its stores begin as the embedded service's backup."""
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    done = em("restore", embedded["file"], "--config", servers.config_file, "--data-dir", elsewhere)
    assert done.returncode == 0, done.stderr
    with throwaway_service(servers.config_file) as running:
        yield running


def cypher(servers, query, **parameters):
    with neo4j.GraphDatabase.driver(servers.storage["neo4j"]["uri"], telemetry_disabled=True) as driver:
        return [record.values() for record in driver.execute_query(query, parameters).records]


def relationships(servers, person):
    query = """MATCH (h:Head {user: $user}), (a:Entity {owner: h.owner})-[r]->(b:Entity)
               RETURN a.name, type(r), b.name, r.status, r.confidence"""
    return {tuple(row[:3]): row[3:] for row in cypher(servers, query, user=person.user)}


def test_a_backup_moves_an_embedded_deployment_to_hosted_with_its_keys(service, embedded):
    with Person(service, "mover", embedded["key"]) as mover:
        assert (mover.snapshot(history=True), mover.episodes()) == (embedded["snapshot"], embedded["episodes"])
        assert top_tens(mover) == embedded["its top"]
        mover.says("I love hiking.", session_id="later")
        assert mover.fact(object="hiking")["evidence_count"] == 2
    assert not list(service.folder.path.glob("*.sqlite"))


def test_the_same_conversation_gives_the_same_facts_and_top_ten_as_embedded(service, embedded):
    with Person(service, "twin") as twin:
        converse(twin)
        assert len(embedded["facts"]) >= 10
        assert stated_facts(twin) == embedded["facts"]
        top = top_tens(twin)
        assert len(top & embedded["top"]) >= 0.95 * max(len(top), len(embedded["top"])) > 0


def test_one_interaction_becomes_nodes_and_relationships_in_neo4j(servers, person):
    person.says("My wife Lena loves Malbec.")
    assert relationships(servers, person).keys() == {("Lena", "LIKES", "Malbec"), ("Lena", "WIFE_OF", "User")}


def test_confidence_rises_with_each_of_three_mentions(servers, person):
    confidences = []
    for text in ("I think I like green tea.", "I really like green tea.", "I love green tea."):
        person.says(text)
        ((_, confidence),) = relationships(servers, person).values()
        confidences.append(confidence)
    assert confidences[0] < confidences[1] < confidences[2]


def test_a_contradiction_retires_the_old_fact_for_a_surer_one(servers, person):
    person.says("I think I live in Denver.", "Actually, I live in Boulder.")
    found = relationships(servers, person)
    old, new = found["User", "LIVES_IN", "Denver"], found["User", "LIVES_IN", "Boulder"]
    assert (old[0], new[0]) == ("superseded", "active")
    assert new[1] > old[1]


def test_erasure_leaves_nothing_readable_through_any_of_the_three_stores(service, servers, tmp_path):
    def in_qdrant():
        # The service holds the folder, and local mode serves one process.
        copy = shutil.copytree(servers.folder / "qdrant", tmp_path / "qdrant", dirs_exist_ok=True)
        with closing(QdrantClient(path=str(copy))) as client:
            return {point.payload["id"] for point in client.scroll("episodes", limit=10_000)[0]}

    def in_neo4j():
        query = "MATCH (n) OPTIONAL MATCH (n)-[r]->() RETURN properties(n), type(r), properties(r)"
        return set(re.findall("(?i)zanzibar|quokka", str(cypher(servers, query))))

    with Person(service, "quokka-fan") as person:
        person.says("I live in Zanzibar.", "I love quokkas.")
        ids = {item["id"] for item in person.episodes() + person.facts()}
        assert in_neo4j() and ids <= in_qdrant()
        person.report("I work at Quokka Labs in Zanzibar.")
        assert person.delete(person.url).status_code == 204
    assert not in_neo4j()
    assert not ids & in_qdrant()
    with redis.Redis.from_url(servers.storage["queue"]["uri"]) as client:
        readers = {b"hash": client.hgetall, b"stream": client.xrange}
        assert not re.search("(?i)zanzibar|quokka", str([readers[client.type(key)](key) for key in client.scan_iter()]))
    for store in ("redis", "qdrant"):
        assert files_holding(servers.folder / store, "zanzibar", "quokka") == []


def test_habits_are_declared_learned_steered_by_and_forgotten(person):
    switch(person, capture=True, steering=True)
    post(person, "draft", session_id="chat", **REVIEW)
    person.report("Yes")
    assert post(person, "confirm", session_id="chat")["status"] == "active"
    ticket = all_apply(post(person, "steer", text=A_REQUEST, shows_marker=True))
    assert post(person, "steer/verdicts", **ticket)["habits"] == [REVIEW]

    repeats(person, "Never use emojis.")
    assert post(person, "analyze", wait=120)["suggestions"] == 1
    person.report("Keep it short.")
    person.delete("sessions/chat").raise_for_status()
    assert (statuses(person), overview(person)["waiting_examples"]) == ({REVIEW["do"]: "active"}, 0)

    person.delete(person.url).raise_for_status()
    assert statuses(person) == {}


def test_a_full_redis_refuses_reports_clearly_and_damages_nothing(servers, person):
    person.says("I love chess.")
    with redis.Redis.from_url(servers.storage["queue"]["uri"]) as client:
        client.config_set("maxmemory", 1)
        try:
            reply = person.post("interactions", json={"text": "I love opera."})
        finally:
            client.config_set("maxmemory", 0)
    assert (reply.status_code, reply.json()["error"]["code"]) == (507, "storage_full")
    person.says("I love rowing.")
    assert {edge["object"] for edge in person.facts()} == {"chess", "rowing"}


def test_with_redis_down_queries_work_and_the_clients_buffer_drains_afterwards(service, servers, person):
    person.says("I live in Cork.")
    texts = [f"I love {thing}." for thing in ("chess", "opera", "rowing")]
    with Client(service.url, service.key, timeout=30) as agent:
        servers.kill("redis")
        try:
            assert [agent.report(person.user, text) for text in texts] == [None] * 3
            assert "Cork" in agent.query(person.user, "Where do I live?").context
            eventually(lambda: person.get(f"{service.url}/healthz").status_code == 503)
        finally:
            servers.start("redis")
        assert agent.flush(120)
    service.catch_up()
    assert [episode["text"] for episode in person.episodes()][1:] == texts


def test_neo4j_killed_amid_extraction_loses_nothing_and_active_users_get_degraded_answers(service, servers, person):
    person.says("I live in Cork.")
    person.asks("Where do I live?")
    with Person(service) as busy, Person(service) as stranger:
        turns = [{"text": "I love chess.", "session_id": "s", "turn_number": number} for number in range(200)]
        reported = busy.post("interactions/batch", json={"interactions": turns}).json()["ids"]
        assert busy.status_of(reported[0]) == "done"
        busy.asks("Do I like chess?")
        servers.kill("neo4j")
        try:
            reported.append(busy.report("I love chess."))
            person.report("I work at Siemens.")
            assert busy.asks("Do I like chess?")["edges"]
            eventually(lambda: (answer := person.asks("Where do I live?"))["degraded"] and "Cork" in answer["context"])
            assert (stranger.asks("Anything?")["context"], stranger.asks("Anything?")["degraded"]) == ("", True)
            assert service.status().stores["graph"].state == "down"
        finally:
            servers.start("neo4j")
        service.catch_up()
        assert [episode["id"] for episode in busy.episodes()] == reported
        assert busy.fact()["evidence_count"] == len(reported)
    assert person.fact(relation="works_at")
    eventually(lambda: not person.asks("Where do I live?")["degraded"])


def test_the_console_shows_forgets_and_follows_an_outage_and_an_erasure(service, servers, person):
    person.says("I live in Cork.", "I love jazz.")
    with chromium() as browser, tab(browser, service, person) as console:
        page = console.open()
        for view in VIEWS:
            console.go(view)
            expect(page.get_by_text("could not be loaded")).to_have_count(0)
        console.go("Facts")
        page.get_by_role("button", name="jazz").click()
        console.press("Forget")
        console.confirm("Forget")
        assert [fact["object"] for fact in person.facts()] == ["Cork"]

        console.go("Activity")
        servers.kill("redis")
        try:
            expect(console.notices).to_contain_text("New turns cannot be taken in")
        finally:
            servers.start("redis")
        expect(console.notices).to_be_hidden()

        expect(page.get_by_role("log")).to_contain_text("Learned: User lives in Cork")
        person.delete(person.url).raise_for_status()
        expect(page.get_by_role("log")).to_contain_text("Nothing has happened yet")
        person.says("I love opera.")
        expect(page.get_by_role("log")).to_contain_text("Learned: User loves opera")


def test_a_hosted_backup_restores_as_embedded(service, tmp_path):
    written = em("backup", tmp_path / "hosted.gz", "--data-dir", service.folder.path)
    restored = em("restore", tmp_path / "hosted.gz", "--data-dir", tmp_path / "data")
    again = em("backup", tmp_path / "again.gz", "--data-dir", tmp_path / "data")
    assert (written.returncode, restored.returncode, again.returncode) == (0, 0, 0)
    assert again.stdout.partition("It holds")[2] == written.stdout.partition("It holds")[2] != ""
