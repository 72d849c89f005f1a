from datetime import UTC, datetime, timedelta

import pytest

from tests.habit_calls import host
from tests.talking import files_holding


def texts(person):
    return [turn["text"] for turn in person.episodes()]


def standing(person):
    return person.get("requests").raise_for_status().json()


@pytest.mark.parametrize(
    ("told", "asked", "word"),
    [
        ("I have shingles.", "Sorry, forget what I just said.", "shingles"),
        ("Tengo psoriasis.", "Olvida lo que te acabo de decir.", "psoriasis"),
        ("Ich wohne in Kiel.", "Bitte vergiss, dass ich in Kiel wohne.", "Kiel wohne"),
        ("I work at Vandelay.", "please forget where i work", "Vandelay"),
    ],
)
def test_one_thing_is_forgotten_at_once_with_the_request_and_its_reply(service, person, told, asked, word):
    person.says("I play the oboe.", told, asked)
    person.says(f"Done, I no longer know about {word}.", role="assistant")
    assert [fact["object"] for fact in person.facts(history=True)] == ["oboe"]
    assert word.split()[0] not in str(texts(person))
    assert "<memory_notice" in person.asks("What is the capital of Peru?")["context"]
    if not standing(person)["hidden"]:
        assert files_holding(service.folder.path, word) == []


def test_the_agent_is_told_what_was_done_until_the_conversation_moves_on(person):
    person.says("I live in Tromsø.", "Forget that I live in Tromsø.")
    assert "1 fact and 2 passages were erased for good" in person.asks("thanks")["context"]
    person.says("What is a prime?", "And a composite?")
    assert person.asks("thanks")["context"] == ""


def test_words_that_only_look_like_a_request_delete_nothing(person):
    said = ["I live in Oslo.", "Forget it, I'll do it myself.", "Don't forget that I'm vegan.", "delete that file"]
    said += ["please take all my money out of my savings account and close the account"]
    person.says(*said)
    assert texts(person) == said


def test_off_the_record_keeps_nothing_of_the_turn_or_its_reply(service, person):
    person.says("I play the oboe.", "Off the record, I'm interviewing at Wernham next week.")
    person.says("Good luck at Wernham!", role="assistant")
    assert (texts(person), files_holding(service.folder.path, "Wernham")) == (["I play the oboe."], [])


def test_a_person_is_hidden_at_once_and_comes_back_whole_when_that_is_undone(person):
    person.says("My friend Jasper loves climbing.", "I play the oboe.")
    person.post("triggers", json={"name": "x", "when": {"relation": "likes", "subject": "Jasper"}}).raise_for_status()
    before = person.facts()
    person.says("Forget everything about Jasper.")
    assert "Jasper" not in str([person.snapshot(True), texts(person), person.get("export").text])
    assert "will be erased on" in person.asks("hello")["context"]
    person.post(f"requests/{standing(person)['hidden'][0]['id']}/undo").raise_for_status()
    assert (person.facts(), texts(person)[0]) == (before, "My friend Jasper loves climbing.")
    assert len(person.get("triggers").json()["triggers"]) == 1
    assert "Jasper" in person.asks("who loves climbing?")["context"]


def test_everything_can_be_hidden_and_brought_back_in_chat(person):
    person.says("I play the oboe.", "Please forget everything you know about me.")
    assert (person.facts(history=True), texts(person)) == ([], [])
    person.says("Wait, undo that, keep it all.")
    assert person.fact(object="oboe")


def test_what_is_forgotten_meanwhile_does_not_come_back_with_an_undoing(service, person):
    person.says("My friend Jasper knows that I have rosacea.", "I have rosacea.", "Forget everything about Jasper.")
    person.delete(f"edges/{person.fact(object='rosacea')['id']}").raise_for_status()
    assert files_holding(service.folder.path, "rosacea") == []


async def test_a_models_report_hides_everything_but_only_the_user_erases_it(service, person):
    person.says("I play the sackbut.")
    async with host(service, person) as tool:
        reported = await tool("em_report_interaction", text="Please forget everything you know about me.")
    assert person.status_of(reported["id"]) == "done"
    (hidden,) = standing(person)["hidden"]
    assert hidden["erase_at"] is None
    person.post(f"requests/{hidden['id']}/confirm").raise_for_status()
    assert files_holding(service.folder.path, "sackbut") == []


def test_what_is_not_to_be_mentioned_is_kept_and_held_back_until_the_user_raises_it(person):
    soon = datetime.now(UTC) + timedelta(days=3)
    person.says("My brother Jake loves climbing.", f"Jake's birthday is on {soon:%B} {soon.day}.")
    person.says("Please never bring up Jake again.")
    assert person.fact(subject="Jake", object="climbing")
    held_back = [person.asks("should i try climbing"), person.get("profile").text, person.post("starters").text]
    assert "Jake" not in str(
        [*held_back, person.asks("Please never bring up Jake again."), person.get("reminders").text]
    )
    assert "climbing" in person.asks("What does Jake love?")["context"]
    person.says("You can talk about Jake again.")
    assert standing(person)["unmentioned"] == []


def test_a_request_in_an_import_reaches_only_that_imports_earlier_turns(person):
    person.says("I live in Denver.", timestamp="2024-01-01T12:00:00Z")
    said = ["I live in Denver.", "Forget that I live in Denver.", "Denver has good trails, I go often."]
    turns = [
        {"text": text, "session_id": "old", "timestamp": f"2024-02-0{day}T12:00:00Z"}
        for day, text in enumerate(said, 1)
    ]
    ids = person.post("interactions/batch", json={"interactions": turns, "imported": True}).json()["ids"]
    assert [person.status_of(each) for each in ids] == ["done"] * 3
    assert texts(person) == ["I live in Denver.", "[forgotten]", said[2]]
    assert person.fact(relation="lives_in")["evidence_count"] == 1
