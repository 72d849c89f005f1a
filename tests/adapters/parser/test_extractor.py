import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from adapters.parser.extractor import LocalExtractor
from adapters.parser.model import fetch_parser
from memory.facts.claims import Mention

LENA = Mention(name="Lena", type="person", role="wife")
MIA = Mention(name="Mia", type="person", role="sister")


def test_a_relative_is_named_and_described_in_a_later_turn(facts):
    said = facts("I want to buy a present for my wife", "Her name is Lena. Birthday is December 2, 1979", kin=True)
    assert said == {"Lena wife_of User", "Lena birthday December 2, 1979"}


def test_a_fragment_after_likes_is_a_wish(facts):
    said = facts("She likes flowers and postcards. Maybe kitchen chairs this year", known=(LENA,))
    assert said == {"Lena likes flowers", "Lena likes postcards", "Lena wants kitchen chairs"}


def test_the_pieces_of_a_sentence_complete_each_other(facts):
    assert facts("Book direct flights, I always prefer direct") == {"User prefers direct flights"}
    assert facts("Use type hints please, I hate untyped code") == {
        "User prefers type hints",
        "User dislikes untyped code",
    }


def test_an_assertion_after_a_hypothetical_still_counts(facts):
    said = facts("My wife would kill me if I forgot again, she's turning 47 in December")
    assert said == {"wife age 47 (upcoming)", "wife birthday December"}


def test_a_pronoun_means_the_latest_fitting_person_before_anyone_in_the_graph(facts):
    assert facts("My mum called my brother", "She loves tulips", known=(LENA,)) == {"mother likes tulips"}


@pytest.mark.parametrize(
    ("earlier", "known"),
    [((), ()), ((), (LENA, MIA)), (("My sister visited my mum",), ()), (("Who was Marie Curie?",), (LENA,))],
)
def test_an_unclear_pronoun_gives_no_fact(facts, earlier, known):
    assert facts(*earlier, "She loves tulips", known=known) == set()


def test_another_speaker_does_not_inherit_the_users_relatives(facts):
    assert facts("She loves tulips", known=(Mention(type="person", role="wife"),), speaker="Noor") == set()


@pytest.mark.parametrize(
    ("question", "answer", "expected"),
    [
        ("Where do you live?", "Lisbon.", {"User lives_in Lisbon"}),
        ("What do you do for work?", "teacher", {"User works_as teacher"}),
        ("Does Lena enjoy wine?", "yes", {"Lena likes wine"}),
        ("Does Lena enjoy wine?", "she hates it", {"Lena dislikes wine"}),
        ("Any allergies I should know about?", "just penicillin", {"User allergic_to penicillin"}),
        ("Do you still live in Leeds?", "no, York now", {"User lives_in Leeds (ended)", "User lives_in York"}),
        ("Where do you live?", "I'd rather not say", set()),
        ("Do you want a summary?", "yes", set()),
    ],
)
def test_a_bare_answer_states_what_was_asked(facts, question, answer, expected):
    assert facts(f"assistant: {question}", answer, known=(LENA,)) == expected


@pytest.mark.parametrize(
    ("earlier", "correction", "expected"),
    [
        ("My wife is 47", "Actually she's 46, not 47", {"wife age 46", "wife age 47 (retracted)"}),
        ("I live in Braga", "actually it's Porto", {"User lives_in Porto", "User lives_in Braga (retracted)"}),
        ("I work at Lidl", "not Lidl, Aldi", {"User works_at Aldi", "User works_at Lidl (retracted)"}),
        ("My son's name is Eli", "sorry, Elias", {"Eli same_as Elias"}),
        ("I work at Intel", "I got laid off", {"User works_at Intel (ended)"}),
        ("I live in Braga", "sorry, what?", set()),
    ],
)
def test_a_correction_withdraws_what_it_corrects(facts, earlier, correction, expected):
    assert facts(earlier, correction) == expected


def test_the_quote_is_the_clause_as_it_was_typed(extractor, turn):
    [claim] = extractor.claims(turn("what can i cook tonight?  btw im  alergic to nuts"))
    assert claim.quote == "btw im  alergic to nuts"


def test_only_the_users_english_turns_are_read(facts):
    assert facts("assistant: I love flamenco") == facts("I love flamenco", language="es") == set()


def test_a_fact_at_the_end_of_the_longest_turn_is_found(facts):
    filler = "The river runs past the old mill and under the stone bridge. " * 1600
    assert facts(f"{filler}By the way, I live in Ghent.") == {"User lives_in Ghent"}


def test_turns_that_are_parsed_together_read_as_they_do_alone(extractor, turn):
    said = [
        "My sister ottilie keeps bees.",
        "assistant: Does she like honey?",
        "She hates it.",
        "ottilie moved to oslo",
    ]
    turns = [turn(*said[: end + 1]) for end in range(len(said))]
    alone = [extractor.claims(each) for each in turns]
    other = LocalExtractor(fetch_parser())
    other.foresee(turns)
    assert [other.claims(each) for each in reversed(turns)] == alone[::-1]
    assert [bool(claims) for claims in alone] == [True, False, True, True]


def test_only_a_note_is_read_in_the_third_person(facts):
    assert facts("The user lives in Ghent.", is_note=True) == {"User lives_in Ghent"}
    assert facts("The user lives in Ghent.", channel="notes") == set()


WORDS = (
    "I my her she wife dog 's is am not love like have work live in at to the a and but who as 46 Lena Porto it"
    " actually maybe allergic going moved favorite called yesterday , . ? : ( \" ' ² {} 😀 \ud83d"
)
TEXTS = st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=14).map(" ".join)


@settings(derandomize=True, deadline=None, max_examples=200, suppress_health_check=list(HealthCheck))
@given(earlier=TEXTS, text=TEXTS)
def test_any_words_in_any_order_give_claims_that_quote_the_turn(extractor, turn, earlier, text):
    for claim in extractor.claims(turn(earlier, text)):
        assert claim.quote
        assert claim.quote in text
