import random
import re

import pytest

from memory.scanning import matches


@pytest.mark.parametrize("pattern", [r"\bab\b", r"(?<!a)b+a?", r"a[ab ]{0,300}?c", r"b$", r"^a", r"c[^d]*", r"b(?!\w)"])
def test_a_search_by_stretches_finds_just_what_a_whole_one_does(pattern):
    chance, compiled = random.Random(1), re.compile(pattern)
    for rarity in (1, 30, 3000):
        text = "a" + "".join(chance.choices("abc x", (1, 1, 0.1, 1, rarity), k=20_000)) + " ab"
        assert [each.span() for each in matches(compiled, text)] == [each.span() for each in compiled.finditer(text)]
