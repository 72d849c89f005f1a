"""From the spans of a window's last segment to claims, each with the network's grounds for it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from adapters.reader.checks import (
    ends_asking,
    is_a_bare_answer,
    is_a_change_of_job,
    is_anothers_death,
    is_averted,
    negated_once,
    tools,
)
from adapters.reader.decoding import Marked, Window, Words
from adapters.reader.naming import plan_named
from adapters.reader.outputs import LABELS
from adapters.reader.people import People, Someone
from experience_memory.wire.fields import EntityType, Hedge, Stance
from memory.extraction.relation_names import third_person
from memory.extraction.spans import Span
from memory.extraction.wording import first_number
from memory.facts.claims import USER, WHATEVER, Claim, Mention
from memory.facts.kindred import ENDED_BY_EVENT
from memory.facts.names import name_key
from memory.facts.relations import DECEASED, relation_named, tie_for
from memory.facts.roles import ROLES, role_named, role_words
from memory.recall.words import STOP_WORDS
from memory.time.languages import in_english

_STANCES: dict[str, Stance] = {
    "holds": "holds",
    "not": "denies",
    "started": "started",
    "ended": "ended",
    "past": "past",
    "soon": "upcoming",
    "wrong": "retracted",
}
_HEDGES: dict[str, Hedge] = {"none": "none", "think": "mild", "maybe": "moderate"}
_NEAR = (
    *(
        {name for name, label in LABELS.items() if label.near == near}
        for near in {label.near for label in LABELS.values()} - {""}
    ),
    {"holds", "started", "soon"},
    {"ended", "past"},
)
"""Doubt between these is no doubt of the fact."""


class Grounds(NamedTuple):
    """The network's probability of each part of a claim."""

    presence: float
    bounds: float
    relation: float
    stance: float
    subject: float
    reference: float = 1


class Candidate(NamedTuple):
    claim: Claim
    grounds: Grounds
    kind: str
    """Claims of one kind are calibrated together."""
    tokens: int
    """The length of its segment: short turns are read better."""


class Candidates:
    def __init__(self, window: Window, people: People, text: str, sentences: Sequence[Span], *, english: bool) -> None:
        self._window, self._people, self._text, self._sentences = window, people, text, sentences
        self._english = english
        self._size = len(window.scores.segments[-1].ids)
        self._first = len(window.scores.tokens) - self._size

    def __iter__(self) -> Iterator[Candidate]:
        for someone in self._people.all:
            if someone.marked.words.tokens.start >= self._first:
                yield from self._of_person(someone)
        for marked in self._window.marked["object"]:
            if marked.words.tokens.start >= self._first and (candidate := self._of_object(marked)):
                yield candidate
                yield from self._given_up_for(candidate, marked.words)

    def _given_up_for(self, candidate: Candidate, words: Words) -> Iterator[Candidate]:
        """A correction that names only the new value ends the one value of its kind that was said just before."""
        window, claim = self._window, candidate.claim
        if not claim.replaces or relation_named(claim.relation).cardinality != "many":
            return
        own = [each.words for each in window.marked["object"] if self._people.is_speakers(each.words)]
        if any(window.best("stance", each)[0] in ("not", "ended", "wrong") for each in own if each.turn == words.turn):
            return
        last_turn = max((each.turn for each in own if each.turn < words.turn), default=None)
        label = window.best("relation", words)[0]
        rivals = [each for each in own if each.turn == last_turn and window.best("relation", each)[0] == label]
        if len(rivals) == 1 and name_key(rivals[0].text) != name_key(claim.object.name):
            old = replace(claim.object, name=rivals[0].text)
            ending = replace(claim, object=old, stance="ended", replaces=False, when="")
            yield candidate._replace(claim=ending)

    def _of_person(self, someone: Someone) -> Iterator[Candidate]:
        words, whom = someone.marked.words, someone.mention
        standing, share = self._choice("standing", words)
        if standing in ("died", "ended") and is_anothers_death(self._window.around(words)[0]):
            standing = "holds"
        if standing == "ended" and ROLES[whom.role].family == "partner" and not role_named(words.text):
            whom = replace(whom, role="partner")  # "We broke up" does not say from what.
        owner, quote = whom.owner or USER, self._quote(words)
        stance = _STANCES.get(standing, "ended" if whom.type == "pet" else "holds")
        subject, target = (owner, whom) if whom.type == "pet" else (whom, owner)
        claims = [Claim(subject=subject, relation=tie_for(whom.role), object=target, quote=quote, stance=stance)]
        if standing == "died":
            claims.append(Claim(subject=whom, relation="is", object=DECEASED, quote=quote))
        elif whom.type == "pet" and someone.name not in (None, words) and stance == "holds":
            breed = role_words(whom.role) if role_named(words.text) else words.text
            claims.append(Claim(subject=whom, relation="is", object=Mention(name=breed, type="concept"), quote=quote))
        grounds = Grounds(someone.marked.presence, 1, someone.role_share, share, someone.name_share)
        return (Candidate(claim, grounds, "person", self._size) for claim in claims)

    def _of_object(self, marked: Marked) -> Candidate | None:
        window, words = self._window, marked.words
        (label, relation_share), (stance, stance_share) = (self._choice(name, words) for name in ("relation", "stance"))
        quote, flags, lead = self._quote(words), window.flags(words), window.around(words)[0]
        if is_averted(stance, lead):
            return None
        if LABELS[label].of_a_tool and name_key(words.text) in tools() and "liv" not in lead:
            label = LABELS[label].of_a_tool
        label, stance = negated_once(label, stance, lead)
        subject, subject_share = self._people.subject(words, quote, english=self._english)
        named, reference_share = self._named(words, label, stance)
        if subject is None or named is None or (self._english and named in STOP_WORDS):
            return None
        relation = self._relation(label, words)
        row, meaning = relation_named(relation), LABELS[label]
        if row.form == "years":
            named = first_number(named) or first_number(in_english(named)) or named
        elif row.form == "children" and named.lower() == "kids":
            named = "children"
        elif row.group == "wishing" and self._english:
            named = plan_named(named, lead if named == words.text else "", is_planned=row.plan)
        object_type: EntityType = "region" if "region" in flags else row.object_type
        claim = Claim(
            subject=subject,
            relation=relation,
            object=WHATEVER if named == WHATEVER.name else Mention(name=" ".join(named.split()), type=object_type),
            quote=quote,
            stance=_STANCES[stance],
            replaces="instead" in flags or is_a_change_of_job(label, stance, quote),
            mechanism="inferential" if "implied" in flags else "explicit",
            hedge=_HEDGES[window.best("hedge", words)[0]],
            sentiment="strong" if "strong" in flags else "mild",
            temporal_type="episode" if meaning.verb == "event" else None,
            when=self._words_of("when", words, "time"),
            broader=label if meaning.is_broader else "",
            about_work="work" in flags,
            sensitive="health" in flags,
        )
        if row.form == "personal name" and subject.role:
            called = replace(subject, name=named.title() if named.islower() else named)
            claim = replace(claim, subject=called)
        grounds = Grounds(marked.presence, marked.bounds, relation_share, stance_share, subject_share, reference_share)
        kind = "change" if stance in ("ended", "wrong") else meaning.kind
        return Candidate(claim, grounds, kind, self._size)

    def _named(self, words: Words, label: str, stance: str) -> tuple[str | None, float]:
        reference, share = self._window.best("reference", words)
        if reference == "here":
            return words.text, share
        antecedent = self._window.antecedent(words)
        ends_one = LABELS[label].one_at_a_time and stance in ("ended", "wrong")
        if ends_one and (reference == "any" or antecedent.words is None or antecedent.share < 0.5):
            return WHATEVER.name, 1 - self._window.scores.choice("reference", words.tokens)["here"]
        meant = antecedent.words if reference == "earlier" else None
        if meant is None or (is_a_bare_answer(self._quote(words)) and not self._was_asked(meant)):
            return None, 0
        return meant.text, share * antecedent.share

    def _was_asked(self, words: Words) -> bool:
        return not self._people.is_speakers(words) and ends_asking(self._window.around(words)[1])

    def _relation(self, label: str, words: Words) -> str:
        meaning = LABELS[label]
        verb = name_key(self._words_of("verb", words, "verb")).replace(" ", "_") if meaning.verb else ""
        if not verb or (meaning.verb == "habit" and verb in ENDED_BY_EVENT):
            return meaning.relation or label
        return third_person(verb) if meaning.verb == "habit" and self._english else verb

    def _words_of(self, pointer: str, words: Words, kind: str) -> str:
        found = self._window.pointed(pointer, words, kind).words
        is_here = found is not None and (kind == "verb" or found.turn == words.turn)
        return found.text if found and is_here and found.tokens != words.tokens else ""

    def _choice(self, name: str, words: Words) -> tuple[str, float]:
        shares = self._window.scores.choice(name, words.tokens)
        chosen = max(shares, key=shares.__getitem__)
        near = next((group for group in _NEAR if chosen in group), {chosen})
        return chosen, sum(shares.get(each, 0) for each in near)

    def _quote(self, words: Words) -> str:
        touched = [span for span in self._sentences if span.start < words.end and words.start < span.end]
        return self._text[touched[0].start : touched[-1].end] if touched else words.text
