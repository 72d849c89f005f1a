from unittest.mock import patch

from actors.proactive import attention
from memory.proactive.bygones import bygones_in
from memory.proactive.reminders import birthdays_in

EVERYDAY = (
    "I like jazz.",
    "Lena loves sushi.",
    "My friend Bob plays golf.",
    "I lost my keys.",
    "My wife Lena is tall.",
)
UPHEAVALS = (
    "I work at Siemens.",
    "My colleague Tom likes chess.",
    "I'm planning a trip to Rome in August.",
    "Rome is cancelled.",
    "I quit Siemens.",
    "Tom plays tennis.",
    "Sam died in May.",
    "My brother Sam liked fishing.",
    "Lena passed away last week.",
    "Lena loved tulips.",
)


def test_everyday_turns_need_no_new_look_and_no_change_of_outlook_goes_unnoticed(life):
    life.says("My wife Lena's birthday is on March 3.")
    library, apply, looks = life.library, life.library.apply, []
    life.attention._libraries["someone"] = library
    life.attention._birthdays_in(library)

    def watched(commit):
        life.attention.expect("someone", commit)
        apply(commit)
        with patch.object(attention, "bygones_in", wraps=bygones_in) as anew:
            kept = life.attention.bygones(library), life.attention._birthdays_in(library)
        assert kept == (bygones_in(library), birthdays_in(library))
        looks.append((anew.called, kept))

    library.apply = watched
    for text in (*EVERYDAY, *UPHEAVALS):
        life.passes(days=1)
        life.says(text)
    assert [anew for anew, _ in looks[: len(EVERYDAY)]] == [False] * len(EVERYDAY)
    assert len({bygones for _, (bygones, _) in looks}) >= 5
    assert [len(looks[at][1][1]) for at in (0, -1)] == [1, 0]
