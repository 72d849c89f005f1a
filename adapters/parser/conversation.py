"""Reading turns in order, as one speaker follows them: each is repaired, cut into clauses, parsed and read."""

from collections import deque
from collections.abc import Iterator
from itertools import chain, islice

from msgspec.structs import replace
from spacy.tokens import Doc

from adapters.parser.amendments import amendment, regrouped
from adapters.parser.answers import in_first_person, statements
from adapters.parser.discourse import Discourse
from adapters.parser.fragments import CORRECTING
from adapters.parser.lexicon import table
from adapters.parser.lexicon.function_words import POSSESSIVES, QUESTION_WORDS, SUBJECT_PRONOUNS
from adapters.parser.parsing import Parser
from adapters.parser.people import references
from adapters.parser.pieces import Piece, pieces
from adapters.parser.reader import PieceReader
from adapters.parser.repair import repair
from adapters.parser.retractions import disowned, taken_back
from adapters.parser.rules.instructions import wished_manner
from adapters.parser.sentences import Word, sentences
from adapters.parser.setting import Setting, setting_of
from adapters.parser.slips import Since, Statement, difference, is_of_other_talk, mended, offered
from adapters.parser.superseding import superseding
from memory.episodes import Episode
from memory.extraction.own_words import own_words
from memory.facts.claims import USER, Claim
from memory.ports.extractor import Turn

_CUES = table("""
    always as being cat dad default dog forward future him kids me mine mom mum never now puppy school stop twins
""")
_PERSONAL = SUBJECT_PRONOUNS | POSSESSIVES | _CUES
_SHORT_PIECE = 12
SHORT_TURN = 200
LONG_TURN = 4000
_LONGEST_MENDED = 40
_BATCH = 128
EARLIER_TURNS = 6
CONTEXT = 1200
"""How many characters of an earlier turn's end, and of this turn's start, can bear on each other."""

_Sentence = list[tuple[Piece, Doc | None]]
"""A piece that cannot hold a fact is left unparsed."""


class Conversation:
    def __init__(self, parser: Parser, discourse: Discourse) -> None:
        self._parser = parser
        self._discourse = discourse
        self._question: list[Word] = []
        """What was just asked of the speaker."""
        self._statements: deque[Statement] = deque(maxlen=EARLIER_TURNS)
        self._latest: Statement | None = None
        """The last statement, until the speaker goes on to something else."""
        self._since = Since([], [])

    def likely_clauses(self, turn: Turn) -> list[list[Word]]:
        """The turn's own, and those of the other speaker's turn before it."""
        text = self._parser.once(own_words, turn.episode.text)
        cut = [self._parser.once(_cut, tuple(words)) for words in self._parser.sentences(text, self._discourse.named)]
        clauses = [piece.words for piece in chain(*cut) if self._may_hold_a_fact(piece, len(text))]
        for last in turn.earlier[-1:]:
            if last.role != "user" or last.speaker != turn.episode.speaker:
                clauses += self._heard(self._parser.once(own_words, last.text)[-CONTEXT:])
        return clauses

    def recall(self, episode: Episode, speaker: str | None) -> None:
        """Takes in an earlier turn for the sake of its people, its claims and its question."""
        text = self._parser.once(own_words, episode.text)[-CONTEXT:]
        if episode.role == "user" and episode.speaker == speaker:
            self.read(text, text)
            return
        discourse = self._discourse
        heard = self._heard(text)
        self._since.heard.extend(chain(*heard))
        for doc in self._parser.parse(heard):
            discourse.advance()
            references(doc, discourse)
            if episode.role == "user" and any(token.lower_ == "your" for token in doc):
                discourse.note_stranger(None)
        discourse.topic, discourse.answered = None, True
        questions = [each for each in heard[-2:] if "?" in each[-1].text or each[0].lower == "tell"]
        self._question = questions[0] if len(questions) == 1 else []
        # Reading it as if agreed to makes its object the topic: "Does she like wine?" "She hates it."
        self._answer([Word("yes", 0, 0)], "")

    def read(self, text: str, original: str) -> list[Claim]:
        discourse = self._discourse
        setting = self._parser.once(setting_of, text)
        found: list[Claim] = []
        # The apology may come last: "Lola! Autocorrect."
        closing = list(sentences(text))[-1:] if len(text) < SHORT_TURN else []
        discourse.correcting = any(
            CORRECTING.covers([word.lower for word in each if word.text.isalpha()]) for each in closing
        )
        discourse.recalled, discourse.sentence = [], []
        for words, sentence in self._parsed(text):
            lower = [word.lower for word in words]
            announced = CORRECTING.occurs(lower)
            discourse.sentence = (
                discourse.sentence[-_SHORT_PIECE:] if discourse.correcting and not found else []
            ) + lower
            discourse.correcting = announced or (discourse.correcting and not found)
            topic = discourse.topic
            quote = original[words[0].start : words[-1].end]
            if (claims := self._amended(words, original, setting)) is not None:
                withdrawn = [each for each in claims if each.stance == "retracted"]
            else:
                claims = self._read_sentence(sentence, original, setting)
                self._note(Statement(words, claims, setting))
                said = [each for each in claims if each not in discourse.recalled]
                withdrawn = taken_back(lower, said, discourse, quote)
            if withdrawn:
                gone = {(each.subject, each.relation, each.object) for each in withdrawn}
                found = [each for each in found if (each.subject, each.relation, each.object) not in gone]
                claims = withdrawn + [each for each in claims if (each.subject, each.relation, each.object) not in gone]
            discourse.last_said = claims if claims or not discourse.correcting else discourse.last_said
            discourse.fresh += claims
            if discourse.topic == topic and not claims and len(words) > 4:
                discourse.topic = None
            found += claims
        self._question, discourse.fresh, discourse.answered = [], list(found), False
        return found

    def _heard(self, text: str) -> list[list[Word]]:
        return [in_first_person(each) for each in list(self._parser.sentences(text, self._discourse.named))[-3:]]

    def _note(self, statement: Statement) -> None:
        if statement.claims and len(statement.words) <= _LONGEST_MENDED:
            self._statements.append(statement)
            self._latest, self._since = statement, Since([], [])
        elif statement.claims or not self._discourse.correcting:
            self._latest = None
            self._since.own[_LONGEST_MENDED:] = statement.words

    def _amended(self, words: list[Word], original: str, setting: Setting) -> list[Claim] | None:
        """None unless the sentence gives a new value for an earlier one."""
        discourse = self._discourse
        given = amendment(words) if self._statements else None
        if given is None:
            return None
        if self._question and given.cue != "firm" and not given.old:
            # A value that follows a question about something else is its answer.
            asked = {word.lower for word in self._question}
            of_it = any(claim.object.name.lower() in asked for claim in self._statements[-1].claims)
            if given.cue != "soft" or given.rest or of_it or asked.isdisjoint(QUESTION_WORDS):
                return None
            return self._answer(given.new, original[words[0].start : words[-1].end])
        given = offered(given, words[0], self._parser.dictionary, announced=discourse.correcting)
        if is_of_other_talk(self._statements[-1], given, self._since):
            return self._read_anew(given.rest, original, setting)
        start, end = words[0].start, words[-1].end
        for statement in reversed(self._statements):
            if right := mended(statement, given, latest=statement is self._latest, answered=discourse.answered):
                right = [word._replace(start=start, end=end) for word in right]
                reading = self._read_anew(right, original, statement.setting)
                claims = difference(statement.claims, reading, given, original[start:end])
                if not (reading or claims):
                    return None
                self._statements.remove(statement)
                self._note(Statement(right, reading or claims[:1], statement.setting))
                return claims + self._read_anew(given.rest, original, setting)
        return None

    def _read_anew(self, words: list[Word], original: str, setting: Setting) -> list[Claim]:
        self._discourse.correcting, self._question = False, []
        cut = list(pieces(words)) if words else []
        docs = self._parser.parse(piece.words for piece in cut)
        return self._read_sentence(list(zip(cut, docs, strict=True)), original, setting)

    def _parsed(self, text: str) -> Iterator[tuple[list[Word], _Sentence]]:
        # One sentence at a time, a name that one introduces is known in the next; in batches, parsing is far quicker.
        size = _BATCH if len(text) > LONG_TURN else 1
        remaining = regrouped(self._parser.sentences(text, self._discourse.named))
        while batch := list(islice(remaining, size)):
            whole = [self._parser.once(_cut, tuple(words)) for words in batch]
            cut = [[(piece, self._may_hold_a_fact(piece, len(text))) for piece in each] for each in whole]
            docs = self._parser.parse(piece.words for sentence in cut for piece, wanted in sentence if wanted)
            for words, sentence in zip(batch, cut, strict=True):
                yield words, [(piece, next(docs) if wanted else None) for piece, wanted in sentence]

    def _may_hold_a_fact(self, piece: Piece, turn_length: int) -> bool:
        words = piece.words
        if turn_length < LONG_TURN and len(words) <= _SHORT_PIECE:
            return True
        named = words[0].text.istitle() and words[0].lower not in self._parser.dictionary
        personal = any(word.lower in _PERSONAL or word.lower in self._discourse.named for word in words)
        return sum(word.text[0].isalnum() for word in words) > 2 and (named or personal)

    def _read_sentence(self, sentence: _Sentence, original: str, setting: Setting) -> list[Claim]:
        discourse = self._discourse
        claims: list[Claim] = []
        parsed: list[tuple[Doc, str]] = []
        for piece, doc in sentence:
            lower = [word.lower for word in piece.words]
            quote = original[piece.words[0].start : piece.words[-1].end]
            stated = self._answer(piece.words, quote)
            self._question = []
            if doc is not None and not (stated and SUBJECT_PRONOUNS.isdisjoint(lower[1:])):
                parsed.append((doc, quote))
                stated += PieceReader(doc, piece, quote, discourse, setting).claims()
            stated = superseding(stated, lower, discourse)
            discourse.claims.extend(
                each for each in stated if each.stance != "retracted" and each.mechanism == "explicit"
            )
            if piece.recalled == "disowned":
                stated = disowned(stated)
            elif piece.recalled:
                discourse.recalled += stated
                discourse.fresh += stated
                discourse.correcting = True
            claims += stated if piece.recalled != "ascribed" else []
        return _in_context(claims, parsed)

    def _answer(self, words: list[Word], quote: str) -> list[Claim]:
        spelt_out = statements(self._question, words) if self._question else []
        repaired = [repair(each, self._parser.dictionary, self._discourse.named) for each in spelt_out]
        for statement, doc in zip(repaired, self._parser.parse(repaired), strict=True):
            if claims := PieceReader(doc, Piece(statement), quote, self._discourse, Setting()).claims():
                return claims
        return []


def _in_context(claims: list[Claim], parsed: list[tuple[Doc, str]]) -> list[Claim]:
    """What the pieces of one sentence lend each other."""
    tastes = [claim for claim in claims if claim.subject == USER and claim.relation in ("likes", "dislikes", "prefers")]
    if not tastes:
        return claims
    asked = [
        Claim(subject=USER, relation=each.relation, object=each.object, quote=quote, sentiment=tastes[0].sentiment)
        for doc, quote in parsed
        for each in wished_manner(doc)
    ]
    return asked + [_with_noun(claim, parsed) if claim.relation == "prefers" else claim for claim in claims]


def _with_noun(claim: Claim, parsed: list[tuple[Doc, str]]) -> Claim:
    """As in "book direct flights, I always prefer direct"."""
    for doc, quote in parsed:
        for token in doc[:-1]:
            if quote != claim.quote and token.text == claim.object.name and token.nbor().pos_ == "NOUN":
                return replace(claim, object=replace(claim.object, name=f"{token.text} {token.nbor().text}"))
    return claim


def _cut(sentence: tuple[Word, ...]) -> list[Piece]:
    return list(pieces(list(sentence)))
