"""The gate for the claims of a language model or the calling agent, which may say what the speaker never did."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, islice

from msgspec.structs import replace

from memory.extraction.moods import Clause, clauses
from memory.extraction.own_words import own_words, own_words_in
from memory.extraction.presupposition import is_presupposed
from memory.extraction.quoting import titles_with_a_speaker
from memory.extraction.screening import screened, weakness
from memory.extraction.spans import Searchable, Span, plain, sentences, trimmed
from memory.extraction.wording import Wording, mention_keys, name_keys
from memory.facts.claims import Claim, Mention
from memory.facts.relations import DECEASED, relation_named
from memory.language import is_english
from memory.ports.extractor import Mark, Turn

_REFERS_BACK = re.compile(
    r"\b(?:it|its|that|this|them|those|these|there|one|ones|he|him|his|she|her|they|both|same|too|either|neither|"
    r"former|latter|anymore|no longer|so (?:do|am))\b"
)
_YES = re.compile(
    r"\W*(?:yes|yeah|yep|yup|sure|correct|right|exactly|absolutely|definitely|of course|indeed|"
    r"i (?:do|am|have|did)\W*$)\b"
)
_NO = re.compile(r"\W*(?:no|nope|nah|never|not)\b|\W*i (?:don'?t|haven'?t|didn'?t|am not|used to)\W*$")
_OPEN_QUESTION = re.compile(r"\b(?:what|where|when|which|who|how)\b", re.IGNORECASE)
_NO_ANSWER = re.compile(r"\b(?:you|me|ok|okay|thanks|thank|hmm|why|what|dunno|skip|pass|whatever|know|rather)\b")
_MY = re.compile(r"\b(?:my|our) (?:[\w'-]+ ){0,3}$")
_ERASES = re.compile(r"\b(?:forget|delete|remove|erase) (?:the fact )?that\b")
_WILL = re.compile(r"(?:\bwill|'ll|\bgoing to|\bgonna) (?:\w+ly )?(?:live|be|work|own|have|move)\b")
_LONGEST_BARE_ANSWER = 5
_LONGEST_FRAGMENT = 8
_MOST_OCCURRENCES = 20


def admit(claims: Iterable[Claim], turn: Turn, roles: Sequence[Mark] = ()) -> list[Claim]:
    """The claims that the speaker's own words support, each once, with its quote as the turn has it."""
    candidates = list(dict.fromkeys(claims))
    if not candidates:
        return []
    return screened(filter(None, map(_Speech(turn, roles).supported, candidates)), turn.episode.text)


def _is_only_foreseen(claim: Claim, lead: str) -> bool:
    """Where someone will live, with no date, is not where they live."""
    present = relation_named(claim.relation).only_once_begun and claim.stance in ("holds", "started") and not claim.when
    return present and _WILL.search(lead) is not None and not is_presupposed(claim, lead)


def _is_said_in_passing(claim: Claim, clause: Clause, leads: list[str]) -> bool:
    """Whoever asks about "my asthma" or "my wife" has said that they have one; nothing is being guessed."""
    relation = relation_named(claim.relation)
    kin = relation.role or claim.object.role or relation.form == "children"
    return bool(relation.health or (kin and clause.mood != "supposed")) and any(map(_MY.search, leads))


class _Speech:
    """What the speaker said in one turn, read once for all of its claims."""

    def __init__(self, turn: Turn, roles: Sequence[Mark]) -> None:
        self._turn = turn
        self._text = turn.episode.text
        self._own = own_words_in(turn)
        self._plain = plain(self._own)
        self._wording = Wording(self._own, roles)
        self._clauses = clauses(self._own)
        self._titles = titles_with_a_speaker(self._own)
        # A quote may be copied from the turn or from its own words, which differ where it spans a quotation.
        self._sources = [Searchable(text) for text in dict.fromkeys((self._text, self._own))]

    def supported(self, claim: Claim) -> Claim | None:
        """The claim as its best occurrence in the turn supports it."""
        if not self._knows(claim.subject):
            return None
        found = chain.from_iterable(islice(source.find(claim.quote), _MOST_OCCURRENCES) for source in self._sources)
        spans = (trimmed(self._own, *span) for span in found)
        readings = [reading for span in spans if span.start < span.end and (reading := self._read(claim, span))]
        return min(readings, key=lambda each: (weakness(each), each.quote != claim.quote), default=None)

    def _read(self, claim: Claim, quote: Span) -> Claim | None:
        role = relation_named(claim.relation).role
        about_subject = claim.object.type == "user" or (role and claim.subject.type != "user")
        keys = mention_keys(claim.subject if about_subject else claim.object) | ({f"role:{role}"} if role else set())
        found = [places for key in keys if (places := self._wording.places(key, quote))]
        if found and all(self._is_part_of_title(keys, place) for places in found for place in places):
            return None
        if not found and not self._is_understood(claim, keys, quote):
            return None
        # The clause that holds most of the object's words is the one that speaks of it.
        votes: dict[Clause, list[int]] = {}
        for places in found or [self._clause_starts(quote)]:
            for clause, place in {self._clause_at(place): place for place in reversed(places)}.items():
                votes.setdefault(clause, []).append(place)
        most = max(map(len, votes.values()))
        verdicts = {self._verdict(claim, clause, places) for clause, places in votes.items() if len(places) == most}
        if "stated" in verdicts:
            return replace(claim, quote=quote.of(self._text))
        if "presupposed" in verdicts:
            return replace(claim, quote=quote.of(self._text), mechanism="inferential")
        return None

    def _is_part_of_title(self, keys: set[str], place: int) -> bool:
        """Whoever loves the song "I Left My Heart in Rome" likes the song, and says nothing of Rome."""
        index = bisect_right(self._titles, place, key=lambda title: title.end)
        if index == len(self._titles) or place < self._titles[index].start:
            return False
        title = name_keys(self._titles[index].of(self._own))
        return 2 * len(title & keys) <= len(title)

    def _verdict(self, claim: Claim, clause: Clause, places: list[int]) -> str:
        start = clause.span.start
        leads = [self._plain[max(start, place - 120) : place] for place in places]
        if clause.mood == "stated":
            return "unsupported" if all(_is_only_foreseen(claim, lead) for lead in leads) else "stated"
        if claim.stance == "retracted" and _ERASES.search(self._plain, max(start - 40, 0), start):
            return "stated"
        if any(is_presupposed(claim, lead) for lead in leads):
            return "stated" if _is_said_in_passing(claim, clause, leads) else "presupposed"
        if clause.mood == "presupposed":
            return clause.mood
        # "Call me Sam" and "give me short answers" say outright what the speaker wants.
        return "stated" if clause.mood == "requested" else "unsupported"

    def _index_at(self, place: int) -> int:
        return max(bisect_right(self._clauses, place, key=lambda clause: clause.span.start) - 1, 0)

    def _clause_at(self, place: int) -> Clause:
        return self._clauses[self._index_at(place)]

    def _clause_starts(self, quote: Span) -> list[int]:
        first, last = self._index_at(quote.start), self._index_at(quote.end - 1)
        return [clause.span.start for clause in self._clauses[first : min(last + 1, first + _MOST_OCCURRENCES)]]

    def _is_understood(self, claim: Claim, keys: set[str], quote: Span) -> bool:
        """Whether a quote that does not name the object may still speak of it."""
        words, relation = quote.of(self._plain), relation_named(claim.relation)
        # A death is told in many ways, and an age may be spelt out in any language.
        if claim.object == DECEASED or (relation.form == "years" and not is_english(self._own)):
            return True
        refers_back = _REFERS_BACK.search(words) is not None
        if self._wording.count(keys):
            return refers_back or claim.stance != "holds" or len(words.split()) <= _LONGEST_BARE_ANSWER
        if self._whole.count(keys):
            return False
        if self._question_wording.count(keys) and quote.start <= self._clauses[0].span.end:
            if _NO.match(words):
                return claim.stance not in ("holds", "started") or relation.aversion
            # A name or a number in answer to "do you live in Porto?" is another value, not a yes.
            is_open = _OPEN_QUESTION.search(self._questions) and not _NO_ANSWER.search(words)
            if _YES.match(words) or (is_open and len(words.split()) <= _LONGEST_BARE_ANSWER):
                return True
        if self._before.count(keys) or self._known.count(keys):
            return (
                refers_back or claim.stance != "holds" or (claim.replaces and len(words.split()) <= _LONGEST_FRAGMENT)
            )
        return claim.mechanism != "explicit" or relation.form == "children"

    def _knows(self, subject: Mention) -> bool:
        """Whether the subject is the speaker or someone whom the conversation or the graph has named."""
        if subject.type == "user" or subject.name == self._turn.episode.speaker:
            return True
        keys = name_keys(subject.name) if subject.name else mention_keys(subject)
        return bool(self._wording.count(keys) or self._known.count(keys) or self._before.count(keys))

    @cached_property
    def _whole(self) -> Wording:
        return Wording(self._text)

    @cached_property
    def _known(self) -> Wording:
        return Wording("\n".join(f"{mention.name} {mention.role}" for mention in self._turn.known))

    @cached_property
    def _before(self) -> Wording:
        return Wording("\n".join(f"{each.speaker or ''}\n{own_words(each.text)}" for each in self._turn.earlier))

    @cached_property
    def _question_wording(self) -> Wording:
        return Wording(self._questions)

    @cached_property
    def _questions(self) -> str:
        """The questions in the turn just before, if someone else spoke it."""
        last = self._turn.earlier[-1] if self._turn.earlier else None
        if last is None or (last.role == "user" and last.speaker == self._turn.episode.speaker):
            return ""
        return "\n".join(words for span in sentences(last.text) if "?" in (words := span.of(last.text)))
