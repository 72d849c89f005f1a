from unittest.mock import patch

from memory.episodes import Episode
from memory.ports.extractor import Mark
from memory.proactive import asks
from tests.ledgers import day

SAID = "Remind me at six to call Bo. "


def test_of_thousands_of_requests_the_first_fifty_count_and_the_rest_cost_nothing():
    turn = Episode(id="turn", text=SAID * 3000, timestamp=day(0))
    parts = (("remind", 0, 27), ("due", 10, 16), ("topic", 20, 27))
    marks = [Mark(kind, at + start, at + end) for at in range(0, len(turn.text), 29) for kind, start, end in parts]
    with patch.object(asks, "_distance", wraps=asks._distance) as distance:
        found = asks.asks_in(turn, marks)
    assert [(each.about, each.when) for each in found] == [("call Bo", "Remind me at six to ")] * 50
    assert distance.call_count < 6000
