from datetime import date

from memory.proactive.bygones import bygones_in
from memory.proactive.reminders import birthdays_in
from memory.proactive.stirring import stirs

EVERYDAY = ("I like jazz.", "What is the capital of Peru?", "Lena loves sushi.", "I'll call you later.")
UPHEAVALS = (
    "I work at Siemens.",
    "My colleague Tom likes chess.",
    "I'm planning a trip to Rome in August.",
    "Rome is cancelled.",
    "I quit Siemens.",
    "Tom plays tennis.",
    "Lena passed away last week.",
    "Lena loved tulips.",
)


def test_everyday_turns_need_no_new_look_and_no_change_of_outlook_goes_unnoticed(life):
    life.says("My wife Lena's birthday is on March 3.")
    apply, looks = life.library.apply, []

    def outlook():
        return bygones_in(life.library), birthdays_in(life.library)

    def watched(commit):
        before = outlook()
        is_stirring = stirs(commit, life.library, before[0])
        apply(commit)
        looks.append((is_stirring, outlook() != before))

    life.library.apply = watched
    for text in (*EVERYDAY, *UPHEAVALS):
        life.passes(days=1)
        life.says(text)
    assert looks[: len(EVERYDAY)] == [(False, False)] * len(EVERYDAY)
    assert (False, True) not in looks
    assert looks.count((True, True)) >= 4


def test_a_birthday_within_the_days_of_notice_fires_today_and_never_in_the_past(life):
    life.says("My wife Lena's birthday is on June 18.")
    assert [(each.fires_on, each.date) for each in life.reminders()] == [(date(2026, 6, 15), date(2026, 6, 18))]
