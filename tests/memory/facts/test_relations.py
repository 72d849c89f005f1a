import ast
from pathlib import Path

import pytest

from adapters.reader.outputs import LABELS
from memory.facts.relations import RELATIONS, relation_named, relations_where
from memory.facts.roles import ROLES

ROOT = Path(__file__).parents[3]
SOURCE = ("actors", "adapters", "cli", "config", "gateway", "memory", "supervisors", "training")
TABLES = ("memory/facts/relations.py", "adapters/reader/outputs.py")
SCRIPTED = ("cli/commands/demo.py",)
STILL_BY_NAME = (
    "actors/proactive/attention.py",
    "actors/proactive/reviews.py",
    "adapters/reader/calibration.py",
    "memory/browsing.py",
    "memory/exporting.py",
    "memory/forgetting/people.py",
    "memory/forgetting/planning.py",
    "memory/forgetting/telling.py",
    "memory/forgetting/undoing.py",
    "memory/proactive/answers.py",
    "memory/proactive/anticipation.py",
    "memory/proactive/circle.py",
    "memory/proactive/reminders.py",
    "memory/proactive/standing.py",
    "memory/proactive/tact.py",
    "memory/proactive/tastes.py",
    "memory/proactive/triggers.py",
    "memory/recall/agenda.py",
    "memory/recall/needs.py",
    "memory/recall/visibility.py",
)
NAMES = {*relations_where(lambda _: True), *LABELS}
ALSO_PLAIN_WORDS = {"name", "age", "birthday", "is", "has", "do", "does", "did", "decided", "studies"}
ALSO_PLAIN_WORDS |= {"rule", "status", "diet"}


def names_in(source):
    """The lines that choose by a relation's name. To state a fact, with `relation=`, takes the name."""
    tree = ast.parse(source)
    nodes = list(ast.walk(tree))
    stated = {node.value for node in nodes if isinstance(node, ast.keyword) and node.arg == "relation"}
    tests = (node for node in nodes if isinstance(node, ast.Compare) and "relation" in ast.unparse(node.left))
    compared = {part for test in tests for part in ast.walk(test)}
    literals = (node for node in nodes if isinstance(node, ast.Constant) and node.value in NAMES)
    return [
        node.lineno
        for node in literals
        if node not in stated and (node in compared or node.value not in ALSO_PLAIN_WORDS)
    ]


@pytest.mark.parametrize(
    ("source", "is_found"),
    [
        ('HOME = "lives_in"', True),
        ('weights = {"works_at": 1}', True),
        ('edge.relation in ("age", "birthday")', True),
        ('Claim(relation="is")', False),
        ('tool["name"]', False),
    ],
)
def test_a_choice_by_name_is_told_from_other_uses_of_the_word(source, is_found):
    assert bool(names_in(source)) == is_found


def test_what_a_relation_does_is_asked_of_its_row():
    files = {path.relative_to(ROOT).as_posix(): path for folder in SOURCE for path in (ROOT / folder).rglob("*.py")}
    found = {name: lines for name, path in files.items() if (lines := names_in(path.read_text(encoding="utf-8")))}
    assert {name: found[name] for name in found.keys() - {*TABLES, *SCRIPTED, *STILL_BY_NAME}} == {}
    assert found.keys() >= {*TABLES}


def test_rows_point_only_at_relations_and_roles_that_exist():
    known = relations_where(lambda _: True)
    for row in map(relation_named, known):
        assert {*row.opposites, *row.near, *row.ends_with, *(row.as_a_plan or ())[:1]} <= {*known}
        assert {*row.shared_with} <= ROLES.keys()


def test_a_synonym_belongs_to_one_relation():
    words = [word for row in RELATIONS.values() for each in row.synonyms for word in each.words.split()]
    assert len({*words, *RELATIONS}) == len(words) + len(RELATIONS)
