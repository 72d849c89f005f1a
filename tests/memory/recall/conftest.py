import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from adapters.embedding.model import DEFAULT_EMBEDDER, fetch_embedder
from adapters.embedding.multilingual import BridgedEmbedder
from adapters.embedding.onnx import OnnxEmbedder
from adapters.reader.published import fetch_published
from config.schema import Settings
from experience_memory.wire.recall import ProfileRequest, Query
from memory.changes import Commit, Head
from memory.episodes import Episode
from memory.facts.claims import USER, Claim, Mention
from memory.facts.diff import with_changes
from memory.facts.ledger import Ledger
from memory.facts.relations import relation_named
from memory.facts.weighing import weigh
from memory.ports.graph import Contents
from memory.ports.vectors import IndexRows
from memory.recall.library import Library
from memory.recall.passages import passage_of, terms_of
from memory.recall.profile import profile
from memory.recall.query import Search, text_to_embed
from memory.values import UserKey


class Memory:
    """A library fed by the real ledger and embedder, with the claims given in place of an extractor."""

    now = datetime(2026, 6, 15, 12, tzinfo=UTC)

    def __init__(self, embedder):
        self.embedder = embedder
        self.settings = Settings()
        self.ledger = Ledger([], [], [], self.settings)
        self.library = Library(Contents(Head(), [], [], [], []), self.rows([]))

    def rows(self, items):
        vectors = asyncio.run(self.embedder.embed([passage_of(item) for item in items]))
        return IndexRows([item.id for item in items], [terms_of(item) for item in items], vectors)

    def commit(self, **parts):
        return Commit(user=UserKey("tenant", "user"), head=Head(version=self.library.head.version + 1), **parts)

    @staticmethod
    def claim(relation, value, subject=USER, **labels):
        mention = (
            value if isinstance(value, Mention) else Mention(name=value, type=relation_named(relation).object_type)
        )
        return Claim(subject=subject, relation=relation, object=mention, quote=mention.name, **labels)

    def say(self, text, *claims, days_ago=0, **fields):
        seq = self.library.head.version + 1
        when = self.now - timedelta(days=days_ago, hours=1) + timedelta(seconds=seq)
        episode = Episode(id=f"e{seq}", text=text, timestamp=when, seq=seq, **fields)
        evidence = weigh([(claim, "agent") for claim in claims], episode, when, self.settings)
        self.ledger.change(self.settings, put=evidence)
        commit = with_changes(self.commit(episodes=(episode,)), self.ledger, when)
        self.library.apply(commit)
        self.library.add_rows(self.rows([episode, *commit.edges]))
        return episode

    def ask(self, text=None, *, embed=True, notes=(), **fields):
        query = Query(text=text, **fields)
        passage = text_to_embed(query)
        vector = asyncio.run(self.embedder.embed([passage]))[0] if embed and passage else None
        return Search(self.library, query, self.now, self.settings).answer(vector, notes)

    def profile(self, notes=(), **fields):
        return profile(self.library, ProfileRequest(**fields), self.now, self.settings, notes)


@pytest.fixture(scope="session")
def embedder():
    return BridgedEmbedder(OnnxEmbedder(DEFAULT_EMBEDDER, fetch_embedder(DEFAULT_EMBEDDER), 1), fetch_published())


@pytest.fixture
def memory(embedder):
    return Memory(embedder)


@pytest.fixture
def household(memory):
    return settled(memory)


@pytest.fixture(scope="module")
def long_household(embedder):
    """The same, and then so much else that little of it is at hand by chance."""
    memory = settled(Memory(embedder))
    memory.say("The desk gave me some paperwork, with QX7741 at the top of it.", days_ago=9)
    for number in range(400):
        role, chore = ("user", "assistant")[number % 2], ("Sort", "Rename", "Print", "Merge", "Count")[number % 5]
        memory.say(f"{chore} column {number}.", role=role, session_id=f"s{number // 10}", days_ago=5)
    return memory


def settled(memory):
    claim, wife = memory.claim, Mention(name="Ines", type="person", role="wife")
    memory.say("I live in Leeds.", claim("lives_in", "Leeds"), days_ago=90)
    memory.say("Leeds is a fine city to live in!", role="assistant", days_ago=90)
    memory.say(
        "My wife Ines loves orchids.", claim("wife_of", USER, wife), claim("likes", "orchids", wife), days_ago=25
    )
    memory.say("I'm allergic to cashews.", claim("allergic_to", "cashews"), days_ago=20)
    memory.say("I prefer aisle seats.", claim("prefers", "aisle seats"), days_ago=15)
    memory.say("I love jazz.", claim("likes", "jazz"), days_ago=12)
    memory.say("I'm a nurse.", claim("works_as", "nurse"), days_ago=11)
    memory.say("I moved to Porto.", claim("lives_in", "Porto", stance="started"), days_ago=10)
    return memory
