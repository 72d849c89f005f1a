from datetime import UTC, datetime

import pytest

from memory.time.phrases import resolve

THURSDAY = datetime(2026, 2, 12, 15, tzinfo=UTC)


@pytest.mark.parametrize(
    ("english", "others"),
    [
        ("yesterday", "ayer|gestern|hier|ontem|ieri|gisteren|вчера|昨天|昨日"),
        (
            "last week",
            "la semana pasada|letzte Woche|la semaine dernière|semana passada|la settimana scorsa|vorige week"
            "|на прошлой неделе|上周|先週",
        ),
        (
            "three years ago",
            "hace tres años|vor drei Jahren|il y a trois ans|há três anos|tre anni fa|drie jaar geleden"
            "|три года назад|三年前|3年前に",
        ),
        (
            "March 3",
            "el 3 de marzo|am 3. März|le 3 mars|dia 3 de março|il 3 marzo|op 3 maart|3 марта|三月三号|3月3日に",
        ),
        ("in 2019", "en 2019|im Jahr 2019|em 2019|nel 2019|в 2019 году|2019年"),
    ],
)
def test_a_time_means_the_same_in_every_language(english, others):
    meant = resolve(english, THURSDAY, None, "past")
    assert meant is not None
    assert [phrase for phrase in others.split("|") if resolve(phrase, THURSDAY, None, "past") != meant] == []


@pytest.mark.parametrize("number", ["12019", "一" * 20_000], ids=["figures", "numerals"])
def test_a_long_number_is_no_part_of_a_date(number):
    assert resolve(f"{number}年", THURSDAY, None, "past") is None
    assert resolve(f"{number}。昨天", THURSDAY, None, "past") == resolve("yesterday", THURSDAY, None, "past")
