"""The local extractor: a turn is read after the turns that it leans on."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from adapters.parser.conversation import CONTEXT, EARLIER_TURNS, LONG_TURN, SHORT_TURN, Conversation
from adapters.parser.discourse import Discourse
from adapters.parser.lexicon import table
from adapters.parser.parsing import Parser
from adapters.parser.sentences import sentences
from memory.episodes import Episode
from memory.extraction.notes import as_said
from memory.extraction.own_words import own_words
from memory.facts.claims import Claim, Mention
from memory.ports.extractor import Turn

_LEANS_BACK = table("she he her his him they their it them there not meant actually")


class LocalExtractor:
    def __init__(self, model_folder: Path) -> None:
        self._parser = Parser(model_folder)

    def foresee(self, turns: Sequence[Turn]) -> None:
        """Parses at one go most of what `claims` will want of these turns, at a third of the cost of one by one."""
        with self._parser.one_turn():
            clauses = []
            for turn in turns:
                if _is_readable(turn.episode) and len(turn.episode.text) <= LONG_TURN:
                    clauses += Conversation(self._parser, Discourse(turn.known)).likely_clauses(turn)
            self._parser.prepare(clauses)

    def claims(self, turn: Turn) -> list[Claim]:
        episode = turn.episode
        if episode.is_note:
            said = replace(turn, episode=replace(episode, text=as_said(episode.text), is_note=False))
            return [replace(claim, quote=episode.text) for claim in self.claims(said)]
        if not _is_readable(episode):
            return []
        known = turn.known
        if episode.speaker:
            # The graph's roles say what people are to the user, not to another speaker.
            known = tuple(Mention(name=each.name, type=each.type) for each in known if each.name)
        conversation = Conversation(self._parser, Discourse(known))
        with self._parser.one_turn():
            text = self._parser.once(own_words, episode.text)
            for earlier in turn.earlier[-EARLIER_TURNS:] if _leans_back(text) else ():
                conversation.recall(earlier, episode.speaker)
            return list(dict.fromkeys(conversation.read(text, episode.text)))


def _is_readable(episode: Episode) -> bool:
    return episode.role == "user" and (episode.language or "en").lower().startswith("en")


def _leans_back(text: str) -> bool:
    opening = (word.lower for sentence in sentences(text[:CONTEXT]) for word in sentence)
    return len(text) < SHORT_TURN or not _LEANS_BACK.isdisjoint(opening)
