import asyncio
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from actors.proactive.attention import Attention
from adapters.embedding.model import DEFAULT_EMBEDDER, fetch_embedder
from adapters.embedding.onnx import OnnxEmbedder
from config.layers import Configuration
from memory.changes import Commit, Head
from memory.episodes import Episode
from memory.extraction.findings import Findings
from memory.facts.diff import with_changes
from memory.facts.ledger import Ledger
from memory.facts.weighing import weigh
from memory.ports.extractor import Turn
from memory.ports.graph import Contents
from memory.ports.vectors import IndexRows
from memory.proactive.agenda import Agenda
from memory.proactive.answers import Question, question_for, with_answer, with_question
from memory.proactive.catalogue import Catalogue
from memory.proactive.fit import Talk
from memory.proactive.probing import Occasion, choose
from memory.proactive.reminders import birthdays_in, reminders_of
from memory.proactive.standing import Facts
from memory.recall.library import Library
from memory.values import UserKey


class Life:
    """One user's memory, fed by the real reader, ledger and embedder."""

    def __init__(self, reader, attention):
        self.reader, self.attention = reader, attention
        self.now = datetime(2026, 6, 15, 12, tzinfo=UTC)
        self.configure()
        self.ledger = Ledger([], [], [], self.settings)
        self.library = Library(Contents(Head(), [], [], [], []), IndexRows([], [], np.zeros((0, 0), np.float32)))
        self.questions = []

    def configure(self, **sections):
        self.settings = Configuration(sections).settings

    def passes(self, **time):
        self.now += timedelta(**time)

    def says(self, *texts, **fields):
        for text in texts:
            seq = self.library.head.version + 1
            details = {"session_id": "chat", "turn_number": seq, **fields}
            episode = Episode(id=f"e{seq}", text=text, timestamp=self.now, seq=seq, **details)
            earlier = tuple(self.library.episodes.values())[-6:]
            turn = Turn(episode=episode, earlier=earlier, known=self.ledger.known_people())
            question = question_for(turn, self.questions)
            turn = with_question(turn, question) if question else turn
            findings = Findings.of(turn, self.reader.reading(turn), self.reader.name)
            findings = with_answer(findings, question, episode) if question else findings
            self.ledger.change(self.settings, put=weigh(findings.claims, episode, self.now, self.settings))
            commit = Commit(user=UserKey("tenant", "user"), head=Head(version=seq), episodes=(episode,))
            self.library.apply(with_changes(commit, self.ledger, self.now))
        return episode

    def openings(self, text="", topics=(), names=()):
        talk = Talk(tuple(topics), tuple(names), text)
        return asyncio.run(self.attention.openings(self.library, talk, self.now, self.settings))

    def is_asked(self, text="", topics=(), names=()):
        """The bare question, which the next turn may answer."""
        chosen = choose(self.openings(text, topics, names), Agenda(), Occasion(self.now, "chat", 5), self.settings)
        if chosen is None:
            return None
        seq, gap = self.library.head.version, chosen.gap
        asking = {"language": "en", "priority": 1, "fit": 1, "session_id": "chat", "turn": seq, "after_seq": seq}
        self.questions = [Question(id="probe", gap=gap, text=gap.question, at=self.now, **asking)]
        return gap.question

    def knows(self):
        return {edge.statement for edge in self.library.edges.values() if edge.status == "active"}

    def facts(self):
        entities, edges = list(self.library.entities.values()), list(self.library.edges.values())
        return Facts(Catalogue(Contents(self.library.head, entities, edges, [], [])), self.now, self.settings)

    def reminders(self, **choices):
        return reminders_of(birthdays_in(self.library), self.library, choices, self.now, self.settings)


@pytest.fixture(scope="session")
def new_life(reader):
    attention = Attention(None, OnnxEmbedder(DEFAULT_EMBEDDER, fetch_embedder(DEFAULT_EMBEDDER), 1))
    return lambda: Life(reader, attention)


@pytest.fixture
def life(new_life):
    return new_life()
