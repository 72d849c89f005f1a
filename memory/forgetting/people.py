"""Finds where turns speak of someone who is being forgotten: by name, by role, and then by pronoun."""

import re
from calendar import month_name
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from memory.extraction.spans import Span
from memory.facts.graph import USER_ID
from memory.facts.ledger import Ledger
from memory.facts.people import Person
from memory.facts.relations import relations_where, tie_for
from memory.facts.roles import ROLES, could_be_called, role_named, role_words
from memory.forgetting.passages import Clause, Passage, Passages
from memory.forgetting.pronouns import ANOTHER, LISTENER, ONESELF
from memory.forgetting.words import Token, are_alike, overlap, root_of, tokens_of
from memory.ports.senses import Senses
from memory.recall.words import is_unspaced, words_of

_AROUND = 120
_LINGERS = 3
"""For how many turns after a mention a pronoun still means that person."""
_QUOTES_READ = 12
_CHANGES_SUBJECT = re.compile(r"(?:and |but |so )?(?:also|btw|anyway|plus|can you|could you|what|how|please)\b", re.I)
_SPEAKS_AS_SUBJECT = re.compile(r"\b(?:i|im|ive|we|yo|ich|wir|je|j|eu|io|ik|я|мы)\b|[我私](?![的の])", re.IGNORECASE)
_OWNED = re.compile(r"\b(?:my|our|your|ur) (?:[a-z]+ )?$", re.IGNORECASE)
_SOMEONE_ELSES = re.compile(r"(?:\b(?:an?|the|his|her|their|any)|\w['’]s) (?:\w+ )?$", re.IGNORECASE)

Mentions = dict[str, list[Span]]
"""By the turn's id."""


class Someone(NamedTuple):
    names: tuple[str, ...]
    role: str
    role_words: tuple[str, ...]
    sources: frozenset[str]
    """The turns that the reader tied to them."""
    has_peers: bool
    """Someone else has the same role."""

    @classmethod
    def of(cls, person: Person, ledger: Ledger, senses: Senses) -> "Someone":
        """Call it before their evidence goes."""
        told = [ledger.evidence[key.partition(":")[0]] for key in person.mentions]
        names = tuple(dict.fromkeys(filter(None, (person.name, *person.aliases))))
        sources = frozenset(item.episode_id for item in told if item.episode_id)
        if not (role := person.role):
            return cls(names, "", (), sources, False)
        words = [role_words(role), *ROLES[role].synonyms]
        ties = (tie_for(role), *relations_where(lambda relation: relation.ownership))
        in_other_words = {item.claim.quote: None for item in told if item.claim.relation in ties}
        for quote in islice((each for each in in_other_words if set(words).isdisjoint(words_of(each))), _QUOTES_READ):
            said = (quote[mark.start : mark.end] for mark in senses.roles(quote) if mark.kind == role)
            words += [each for each in said if each.casefold() not in map(str.casefold, names)]
        peers = (each for each in ledger.cast.people if each is not person and each.role and not each.vague)
        has_peers = any(could_be_called(each.role, role) and (each.name or not person.name) for each in peers)
        is_anothers = person.owner is not None and person.owner.id != USER_ID
        return cls(names, role, tuple(words), sources, has_peers or is_anothers or ROLES[role].cardinality == "many")


class PeopleSearch:
    def __init__(self, passages: Passages, ledger: Ledger, senses: Senses) -> None:
        """The ledger holds only those who stay."""
        self._passages, self._senses = passages, senses
        self._others = {word for each in ledger.cast.people for name in each.aliases for word in words_of(name)}

    def mentions(self, someone: Someone) -> Mentions:
        found = self.by_name(someone)
        for passage in self._passages.holding(root_of(each[0].word) for each in map(tokens_of, someone.role_words)):
            if spans := list(self._by_role(someone, passage, found.get(passage.episode.id, []))):
                found.setdefault(passage.episode.id, []).extend(spans)
        return found

    def by_name(self, someone: Someone) -> Mentions:
        parts = {
            token.word
            for name in someone.names
            for token in tokens_of(name)
            if len(token.word) > 1 or len(name) == 1 or (is_unspaced(name) and len(name) == 1)
        }
        roots = {root_of(form) for part in parts for form in _forms(part)}
        places = [
            (passage, token)
            for passage in self._passages.holding(roots)
            for token in passage.tokens
            if root_of(token.word) in roots and self._could_be(token, passage, parts, someone)
        ]
        shares = self._senses.names([_in_context(passage.text, token.span) for passage, token in places])
        weighed = defaultdict(list)
        for (passage, token), share in zip(places, shares, strict=True):
            weighed[passage.episode.id].append((share / _least_share(passage.text, token.span), token.span))
        least = {key: min(1, max(each)[0]) if key in someone.sources else 1 for key, each in weighed.items()}
        found = {key: [span for odds, span in each if odds >= least[key]] for key, each in weighed.items()}
        return {key: spans for key, spans in found.items() if spans}

    def sayings(self, someone: Someone, mentions: Mentions) -> Mentions:
        """All that is said of them. Where users speak of themselves, or of a fact that stays, only the mention."""
        cuts: Mentions = {}
        pronoun = ANOTHER[ROLES[someone.role].gender if someone.role else None]
        for key in mentions:
            lingers, passage = _LINGERS, self._passages.get(key)
            is_meant = False
            while passage and lingers and passage.episode.id not in cuts:
                own = mentions.get(passage.episode.id, [])
                spans, is_meant = self._said_in(passage, own, pronoun, is_meant=is_meant)
                if spans:
                    cuts[passage.episode.id] = spans
                lingers = _LINGERS if spans else lingers - 1
                passage = passage.after or passage.later
        return cuts

    def _said_in(
        self, passage: Passage, mentions: Sequence[Span], pronoun: re.Pattern[str], *, is_meant: bool
    ) -> tuple[list[Span], bool]:
        """With whether a pronoun would mean them after it."""
        spans: list[Span] = []
        goes_on: Span | None = None
        for clause in passage.clauses:
            text, named = clause.span.of(passage.text), [each for each in mentions if overlap(each, clause.span)]
            is_meant = bool(named) or (is_meant and not self._brings_another(passage, clause))
            pointed = pronoun.search(passage.text, *clause.span) if is_meant else None
            is_theirs = goes_on == clause.sentence and is_meant and not _CHANGES_SUBJECT.match(text)
            goes_on = None
            if not passage.is_users:
                spans += [clause.sentence] if named or pointed else []
            elif passage.kept_in(clause.span):
                spans += named
            elif named or pointed:
                first = min([each.start for each in named] + ([pointed.start()] if pointed else []))
                if _SPEAKS_AS_SUBJECT.search(passage.text, clause.span.start, first) and named:
                    spans += named
                else:
                    spans.append(clause.span)
                    goes_on = clause.sentence
            elif is_theirs and not _SPEAKS_AS_SUBJECT.search(text):
                spans.append(clause.span)
                goes_on = clause.sentence
        return spans, is_meant

    def _brings_another(self, passage: Passage, clause: Clause) -> bool:
        if ANOTHER[None].match(passage.text, clause.span.start):
            return False
        words = [token.word for token in passage.within(clause.span)]
        owned = (word for before, word in zip(["", *words], words, strict=False) if before in ("my", "our", "your"))
        return not self._others.isdisjoint(words) or any(map(role_named, owned))

    def _could_be(self, token: Token, passage: Passage, parts: set[str], someone: Someone) -> bool:
        if token.word in self._others:
            is_anothers = any(overlap(token.span, each) for _, words in passage.kept for each in words) or any(
                token.word in words_of(item.claim.subject.name) for item in passage.evidence
            )
            return token.word in parts and (passage.episode.id in someone.sources or not is_anothers)
        return any(token.word in _forms(part) or (not part.isascii() and are_alike(token.word, part)) for part in parts)

    def _by_role(self, someone: Someone, passage: Passage, named: Sequence[Span]) -> Iterator[Span]:
        text = passage.text
        is_told = passage.episode.id in someone.sources
        for word in someone.role_words:
            pattern = re.escape(word) if is_unspaced(word) else rf"(?<![\w-]){re.escape(word)}(?![\w-])"
            for found in re.finditer(pattern, text, re.IGNORECASE):
                lead, span = text[max(found.start() - 24, 0) : found.start()], Span(*found.span())
                is_owned = _OWNED.search(lead) or (
                    not role_named(word) and (ONESELF.search(lead) or LISTENER.search(lead))
                )
                is_beside = any(overlap(Span(span.start - 6, span.end + 6), each) for each in named)
                is_others = any(each.word in self._others for each in passage.within(Span(span.end, span.end + 3)))
                is_elder = ROLES[someone.role].family.endswith("parent") and not _SOMEONE_ELSES.search(lead)
                is_their_only = not someone.has_peers and (is_owned or not role_named(word) or is_elder)
                if is_beside or (is_owned and is_told) or (not is_others and (is_their_only or (named and is_owned))):
                    yield span


def _forms(name: str) -> set[str]:
    """With a possessive's s, and as it may be shortened: Ben, Rosie."""
    short = (name[:size] for size in (3, 4) if len(name) > size + 1)
    fond = (name[:size] + ending for size in (3, 4) for ending in ("y", "ie") if len(name) > 3)
    return {name, f"{name}s", *short, *fond}


def _least_share(text: str, word: Span) -> float:
    """How sure the network must be of a name. A capital says much, unless a sentence or a month has it anyway."""
    written, lead = word.of(text), text[max(word.start - _AROUND, 0) : word.start]
    if written.islower():
        return 0.5 if text.islower() else 0.9
    return 0.3 if written in month_name or not re.search(r"[\w,] $", lead) else 0.05


def _in_context(text: str, span: Span) -> tuple[str, int, int]:
    start = max(span.start - _AROUND, 0)
    return text[start : span.end + _AROUND], span.start - start, span.end - start
