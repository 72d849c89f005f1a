"""The service as it is killed, reconfigured and starved."""

import ipaddress
import os
import signal
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
import yaml

from experience_memory import BufferFullError, Client, KeyRefusedError, ServiceUnavailableError
from tests.talking import Person, eventually, new_key

THINGS = ("rowing", "chess", "opera", "pottery", "cricket")


@pytest.fixture(scope="module", autouse=True)
def as_it_was_afterwards(service):
    before = service.config_file.read_text()
    yield
    if service.process is None:
        service.start()
    if service.config_file.read_text() != before:
        loads = service.log_file.read_text().count("reloaded")
        service.config_file.write_text(before)
        eventually(lambda: service.log_file.read_text().count("reloaded") > loads)
    eventually(lambda: {each.state for each in service.status().actors} == {"running"})


def actor(service, role):
    return next(each for each in service.status().actors if each.role == role)


def reconfigure(service, document, has_effect):
    service.config_file.write_text(yaml.safe_dump(document))
    eventually(has_effect)


def test_it_listens_and_talks_on_loopback_only(service):
    family = psutil.Process(service.process.pid).children(recursive=True)
    sockets = [each for process in family for each in process.net_connections()]
    addresses = {ipaddress.ip_address(end.ip) for each in sockets for end in (each.laddr, each.raddr) if end}
    assert addresses
    assert all((getattr(address, "ipv4_mapped", None) or address).is_loopback for address in addresses)


def test_ray_runs_none_of_the_processes_that_nothing_uses(service):
    commands = " ".join(" ".join(each.cmdline()[:3]) for each in psutil.Process(service.process.pid).children())
    assert "raylet" in commands
    assert not [name for name in ("monitor.py", "dashboard.py") if name in commands]


def test_killing_each_actor_and_the_whole_service_amid_reports_loses_none_and_doubles_none(service):
    people = [Person(service, f"survivor-{number}") for number in range(4)]
    acknowledged = []

    def talk(person, numbers):
        for number in numbers:
            text = f"I love {THINGS[number % len(THINGS)]}."
            acknowledged.append(eventually(lambda: person.report(text, turn_number=number), 300))  # noqa: B023

    victims = ["writer", "extractor", "session", "gateway", "everything"]
    for stage, victim in enumerate(victims):
        before = None if victim == "everything" else actor(service, victim)
        with ThreadPoolExecutor(len(people)) as pool:
            talking = [pool.submit(talk, person, range(50 * stage, 50 * stage + 50)) for person in people]
            eventually(lambda: len(acknowledged) >= 200 * stage + 50)  # noqa: B023
            if before is None:
                assert service.stop(signal.SIGKILL) == []
                service.start()
            else:
                os.kill(before.pid, signal.SIGKILL)
            [each.result() for each in talking]
        if before is not None:
            eventually(lambda: (now := actor(service, victim)).state == "running" and now.pid != before.pid)  # noqa: B023
            assert actor(service, victim).restarts == before.restarts + 1
    service.catch_up()
    assert sorted(episode["id"] for person in people for episode in person.episodes()) == sorted(acknowledged)
    for person in people:
        counts = {edge["object"]: edge["evidence_count"] for edge in person.facts()}
        assert counts == dict.fromkeys(THINGS, 50)


def test_the_client_outlives_an_outage_and_drains_its_buffer_in_order(service):
    with Client(service.url, service.key, buffer=3, timeout=10) as client:
        process = service.process
        assert (service.stop(), process.returncode) == ([], 0)
        assert [client.report("buffered", f"Turn {number}.") for number in range(3)] == [None] * 3
        with pytest.raises(BufferFullError):
            client.report("buffered", "One too many.")
        answer = client.query("buffered", "anything")
        assert (answer.context, answer.degraded, client.profile("buffered").degraded) == ("", True, True)
        assert client.probes("buffered", "chat", 5) == []
        with pytest.raises(ServiceUnavailableError):
            client.snapshot("buffered")
        service.start()
        assert client.flush(120)
        service.catch_up()
        assert [episode.text for episode in client.episodes("buffered").episodes] == ["Turn 0.", "Turn 1.", "Turn 2."]
    with Client(service.url, "em_wrong", timeout=30) as stranger:
        for attempt in (stranger.query, stranger.report):
            with pytest.raises(KeyRefusedError):
                attempt("buffered", "anything")


def test_the_file_is_reloaded_while_serving_and_a_bad_one_changes_nothing(service):
    with Person(service) as person:
        document = {"confidence": {"base_scores": {"explicit": 0.8}}}
        reconfigure(service, document, lambda: "reloaded" in service.log_file.read_text())
        reconfigure(service, {"confidense": {}}, lambda: "did you mean confidence" in service.log_file.read_text())
        person.says("I live in Cork.")
        assert person.fact()["confidence"] == 0.8


def test_a_tenant_over_its_rate_or_share_is_told_to_wait_and_others_are_not(service):
    limits = {"overrides": {"hasty": {"requests_per_second": 0.001}, "bulky": {"queue_share": 0.0005}}}
    with (
        Person(service, key=new_key(service, "hasty")) as hasty,
        Person(service, key=new_key(service, "bulky")) as bulky,
        Person(service) as other,
    ):
        reconfigure(service, {"tenants": limits}, lambda: hasty.get("config").status_code == 429)
        writer = psutil.Process(actor(service, "writer").pid)
        writer.suspend()
        try:
            replies = [bulky.post("interactions", json={"text": f"Turn {number}."}) for number in range(12)]
            other.report("Hello.")
        finally:
            writer.resume()
        accepted = [reply for reply in replies if reply.status_code == 202]
        assert 1 <= len(accepted) <= 5
        assert (replies[-1].status_code, replies[-1].headers["Retry-After"]) == (429, "1")
        eventually(lambda: bulky.says("At last."))
        assert len(bulky.episodes()) == len(accepted) + 1


def test_its_log_holds_what_the_actors_say_and_no_users_words(service):
    os.kill(actor(service, "habits").pid, signal.SIGKILL)
    eventually(lambda: "gateway: habits-0 died" in service.log_file.read_text())
    assert not [word for word in (*THINGS, "Cork") if word in service.log_file.read_text()]
