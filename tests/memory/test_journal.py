from msgspec.structs import replace

from memory.changes import Commit, Head
from memory.facts.diff import with_changes
from memory.journal import Journal
from memory.ports.graph import Contents
from memory.proactive.catalogue import Catalogue
from memory.values import UserKey
from tests.ledgers import Memory, claim, day


def commit_of(memory, version):
    return with_changes(Commit(user=UserKey("t", "u"), head=Head(version=version)), memory.ledger, day(0))


def test_a_copy_of_any_age_is_brought_level_and_is_given_only_what_changed():
    memory, copies = Memory(), [Catalogue(Contents(Head(), [], [], [], []))]
    journal = None
    said = [
        claim("lives_in", "Leeds"),
        claim("wants", "a bike"),
        claim("lives_in", "York"),
        None,
        claim("likes", "tea"),
    ]
    for version, each in enumerate(said, 1):
        if each:
            memory.hears(each, on=version)
        else:
            memory.ledger.change(memory.settings, remove=memory.edge("bike").evidence_ids)
        commit = commit_of(memory, version)
        journal.note(commit) if journal else (journal := Journal(commit))
        ledger = memory.ledger
        copies.append(Catalogue(Contents(commit.head, [*ledger.entities.values()], [*ledger.edges.values()], [], [])))
    assert [edge.object for edge in journal.since(4).edges.values()] == ["tea"]
    assert "bike" not in repr(journal.since(0))
    for copy in copies:
        copy.apply(journal.since(copy.head.version))
        assert (copy.entities, copy.edges) == (ledger.entities, ledger.edges)
        assert [edge.object for edge in copy.active("lives_in")] == ["York"]
        assert (copy.active("lives_in", day(4)), copy.has_active("wants")) == ([], False)


def test_a_journal_says_when_it_does_not_reach_back():
    memory = Memory()
    memory.hears(claim("likes", "tea"))
    first = commit_of(memory, 5)
    journal = Journal(first)
    assert (journal.since(3), len(journal.since(4).edges)) == (None, 1)
    many = tuple(replace(first.edges[0], id=str(number)) for number in range(1000))
    journal.note(replace(first, head=Head(version=6), edges=many))
    assert (journal.since(4), len(journal.since(5).edges)) == (None, 1000)
