import io
import json
from xml.etree import ElementTree

import pytest
from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject

from adapters.repositories import scope_of
from tests.habit_calls import REVIEW, host, post, switch
from tests.repositories import make_repositories
from tests.talking import Person, em, files_holding, new_key

WEB, API = {"scope": "acme/web", "session_id": "w"}, {"scope": "acme/api", "session_id": "a"}
HANDBOOK = (
    "# Handbook\n\n## Leave\n\nEveryone gets 28 days of paid holiday.\n\n## Travel\n\nBook trains through Railly.\n"
)


@pytest.fixture
def engineer(person):
    person.says("use pnpm in this repo, never npm", "btw I'm allergic to sesame", **WEB)
    person.says("all amounts are integer cents, because floats lose money", **API)
    return person


def test_a_task_gets_its_scopes_rules_with_their_reasons_and_never_anothers(engineer):
    assert "pnpm" in engineer.asks("add zod to the dependencies", scope="acme/web")["context"]
    assert "floats lose money" in engineer.asks("apply a 15% discount to the invoice", scope="acme/api")["context"]
    assert "pnpm" not in str(engineer.asks("should I use pnpm or npm here?", scope="acme/api"))
    assert 'scope="acme/web"' in engineer.asks("which package manager, pnpm?")["context"]
    assert engineer.asks("who painted Guernica?", scope="acme/web")["context"] == ""


def test_a_fact_about_the_person_holds_everywhere_and_a_scopes_profile_leads_with_its_rules(engineer):
    block = ElementTree.fromstring(engineer.get("profile", params={"scope": "acme/api"}).json()["context"])
    text = "".join(block.itertext())
    assert (block[0].tag, "cents" in text, "sesame" in text, "pnpm" in text) == ("said_of_project", True, True, False)


def test_a_change_in_one_scope_leaves_the_other_as_it_was(person):
    for where in (WEB, API):
        person.says("we use Celery for background jobs", **where)
    person.says("we dropped Celery, it's arq now", **API)
    assert [fact["scope"] for fact in person.facts(object="celery")] == ["acme/web"]


def test_a_scope_is_listed_exported_and_forgotten(service, engineer):
    engineer.says("never touch the quagga module by hand", **WEB)
    assert engineer.get("scopes").json() == {"scopes": ["acme/api", "acme/web"]}
    exported = engineer.get("export", params={"scope": "acme/web"}).text
    assert ("pnpm" in exported, "cents" in exported) == (True, False)
    engineer.delete("scopes/acme%2Fweb").raise_for_status()
    assert engineer.get("scopes").json() == {"scopes": ["acme/api"]}
    assert files_holding(service.folder.path, "quagga") == []


def test_a_habit_steers_only_in_its_scope_and_small_talk_asks_for_no_judgement(person):
    switch(person, steering=True)
    post(person, "declare", scope="acme/web", **REVIEW)
    asked = [("Please review my code", "acme/web"), ("Please review my code", "acme/api"), ("ok", "acme/web")]
    statuses = [post(person, "steer", text=text, scope=scope, shows_marker=True)["status"] for text, scope in asked]
    assert statuses == ["judge", "none", "none"]


def test_every_clone_and_worktree_has_one_scope(tmp_path):
    scopes = make_repositories(tmp_path)
    assert {folder: scope_of(folder) for folder in scopes} == scopes


async def test_an_agent_saves_a_note_and_is_told_only_of_what_is_switched_on(service, person):
    async with host(service, person) as tool:
        tools = await tool.listed()
        saved = await tool(
            "em_save_note", text="Root cause of the flaky refund test: a shared Redis key.", scope="acme/api"
        )
        switch(person, steering=True)
        with_habits = {each.name for each in await tool.listed()}
    assert sum(len(each.model_dump_json(exclude_none=True, by_alias=True)) for each in tools) < 6000
    assert not any(each.name.startswith("agent_experience") for each in tools)
    assert "agent_experience_steer" in with_habits
    assert person.status_of(saved["id"]) == "done"
    assert (
        'speaker="assistant">Root cause' in person.asks("the refund test is flaky again", scope="acme/api")["context"]
    )


def test_filters_hold_for_turns_and_through_their_evidence_for_facts(person):
    person.says(
        "I love jazz.", metadata={"app": "radio", "paid": True}, channel="voice", timestamp="2025-01-01T12:00:00Z"
    )
    person.says(
        "I love opera.", metadata={"app": "tickets", "paid": 1}, channel="web", timestamp="2025-06-01T12:00:00Z"
    )
    wanted = [
        {"metadata": {"app": "radio"}},
        {"metadata": {"paid": True}},
        {"channel": "voice"},
        {"until": "2025-03-01T00:00:00Z"},
    ]
    for filters in wanted:
        given = {"filters": json.dumps(filters)}
        replies = (
            person.asks("What music do I love?", filters=filters),
            *(person.get(r, params=given).json() for r in ("snapshot", "episodes")),
        )
        assert [("jazz" in str(reply), "opera" in str(reply)) for reply in replies] == [(True, False)] * 3
    assert person.asks("What music do I love?", filters={"role": "assistant"})["edges"] == []
    assert person.post("interactions", json={"text": "x", "metadata": {"a": {"b": 1}}}).status_code == 400


def test_a_tenant_declares_its_own_relations_and_types(service):
    with Person(service, key=new_key(service, "clinic")) as patient:
        fact = {"relation": "current_inhaler", "object": "Ventolin", "object_type": "medication"}
        assert (
            "medication" in patient.post("interactions", json={"text": "x", "facts": [fact]}).json()["error"]["message"]
        )
        own = {"name": "current_inhaler", "cardinality": "one", "object_type": "medication", "sensitive": True}
        patient.put(
            f"{service.url}/v1/vocabulary", json={"relations": [own], "entity_types": ["medication"]}
        ).raise_for_status()
        patient.says("My inhaler is Ventolin.", facts=[fact])
        patient.says("My inhaler is Symbicort.", facts=[fact | {"object": "Symbicort"}])
        now = patient.fact(relation="current_inhaler")
        assert (now["object"], now["privacy_level"]) == ("Symbicort", "L3")
        assert [each["kind"] for each in patient.snapshot()["entities"] if each["id"] == now["object_id"]] == [
            "medication"
        ]


def test_a_document_is_cited_replaced_by_name_and_forgotten_whole(service, person):
    first = person.post("documents", json={"name": "handbook.md", "text": f"{HANDBOOK}\nI live in Oslo."}).json()["id"]
    assert person.status_of(first) == "done"
    (quoted,) = ElementTree.fromstring(person.asks("how many days of holiday do we get?")["context"])
    assert (quoted.tag, quoted.attrib) == ("document", {"name": "handbook.md", "section": "Handbook > Leave"})
    assert person.facts() == []
    again = person.post("documents", json={"name": "handbook.md", "text": HANDBOOK.replace("Railly", "Trakko")}).json()[
        "id"
    ]
    assert (again, files_holding(service.folder.path, "Railly")) == (first, [])
    person.delete(f"documents/{first}").raise_for_status()
    assert (person.episodes(), files_holding(service.folder.path, "Trakko")) == ([], [])
    assert person.post("documents", json={"name": "big", "text": "a" * 3_000_001}).status_code == 400


def test_markdown_text_and_pdf_files_are_imported_as_documents(service, person, tmp_path):
    writer, pdf = PdfWriter(), io.BytesIO()
    font = DictionaryObject(
        {NameObject("/Subtype"): NameObject("/Type1"), NameObject("/BaseFont"): NameObject("/Helvetica")}
    )
    for words in (b"Welcome aboard.", b"The boiler code is serviced in autumn."):
        page, content = writer.add_blank_page(300, 300), ContentStream(None, None)
        content.set_data(b"BT /F1 12 Tf 10 100 Td (" + words + b") Tj ET")
        page[NameObject("/Resources")] = DictionaryObject(
            {NameObject("/Font"): DictionaryObject({NameObject("/F1"): font})}
        )
        page.replace_contents(content)
    writer.write(pdf)
    files = {
        "a.md": HANDBOOK.replace("\n", "\r\n").encode("utf-8-sig"),
        "b.txt": b"Bins go out on Monday.",
        "c.pdf": pdf.getvalue(),
        "d.pdf": b"%PDF-1.4 cut",
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
        done = em("import", tmp_path / name, "--user", person.user, EM_URL=service.url, EM_API_KEY=service.key)
        assert (done.returncode, "damaged" in done.stderr) == ((1, True) if name == "d.pdf" else (0, False))
    assert [(each["name"], each["passages"]) for each in person.get("documents").json()["documents"]] == [
        ("a.md", 2),
        ("b.txt", 1),
        ("c.pdf", 2),
    ]
    assert 'name="c.pdf" section="page 2"' in person.asks("when is the boiler serviced?")["context"]


@pytest.mark.parametrize(
    ("turns", "question", "wanted"),
    [
        (
            ["why is the login test flaky", "Root cause: two workers share a port."],
            "the login test is flaky again",
            "port",
        ),
        (["I'm colorblind.", "Noted."], "add a red and green status badge to the table", "colorblind"),
    ],
)
def test_a_task_gets_what_was_found_out_and_what_the_person_needs(person, turns, question, wanted):
    for text, role in zip(turns, ("user", "assistant"), strict=True):
        person.says(text, role=role)
    assert wanted in person.asks(question)["context"]


def test_chatter_in_one_project_teaches_nothing_in_another(person):
    person.says("works in chrome, broken in firefox", "I'm planning to look at the slow query", scope="acme/web")
    person.says("I'm allergic to walnuts.", scope="acme/web")
    assert [edge["object"] for edge in person.asks(entity="User", scope="acme/api")["edges"]] == ["walnuts"]
