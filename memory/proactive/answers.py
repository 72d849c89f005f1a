"""A probe that has been handed over: which turn answers it, what that turn states, and how the user took it."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta

from msgspec.structs import replace

from experience_memory.wire.proactive import Outcome
from memory.episodes import Episode
from memory.extraction.deflecting import is_deflection
from memory.extraction.findings import Findings
from memory.extraction.own_words import own_words
from memory.facts.claims import Claim
from memory.facts.graph import Edge
from memory.facts.names import thing_key
from memory.facts.relations import BIRTHDAYS
from memory.ports.extractor import Turn
from memory.proactive.gaps import Gap
from memory.recall.words import keywords_of, words_of
from memory.time.birthdays import Birthday, birthday_words, combined, parse_birthday
from memory.time.phrases import resolve
from memory.time.telling import on_their_clock
from memory.values import Value, digest

KIND = "probe"
OPEN_FOR = timedelta(hours=24)

_END = r"(?=\s*$|\s*[,.!;:—–-]|\s+(?:s?he|they|i|we|and|but|especially|very|a lot)\b)"
_THEY = r"(?:s?he|i|we|they)"
_FILLER = r"\W*(?:(?:oh|ah|um+|hm+|well|ha(?:ha)+|lol|actually)\W+)*"
_YES = re.compile(
    rf"{_FILLER}(?:yes+|yeah|yea|yep|yup|y|sure|absolutely|definitely|totally|of course|"
    rf"indeed|correct|very much(?: so)?|big time|(?:{_THEY} )?(?:loves?|adores?) (?:it|them|that)|"
    rf"{_THEY} (?:sure |really |still )?(?:do|does|am|is|are)|s[ií]|sim|oui|ja|да|はい|是的?|네){_END}|\s*👍"
)
_NO = re.compile(
    rf"{_FILLER}(?:no+|nope|nah|never|not (?:really|at all|much|any ?more|so much)|no longer|"
    rf"{_THEY}(?: (?:do|does|is|are)(?:n't| not)|'m not| am not|'s not)(?: any ?more)?|"
    rf"(?:{_THEY} )?(?:hates?|can't stand) (?:it|them|that)|non|nein|não|nee|нет|いいえ|不){_END}|\s*👎"
)
_PERHAPS = re.compile(
    rf"{_FILLER}(?:i (?:think|guess|believe) so|probably|maybe|sometimes|kind of|a (?:bit|little)){_END}"
)
_TO_THE_AGENT = re.compile(
    r"\W*(?:please|thanks|thank you|go ahead|do (?:it|that)|book|send|order|buy|add|show|make|use|let's|"
    r"that (?:one|works)|sounds|the (?:first|second|last|other)|i meant)\b"
)
_NO_ANSWER = re.compile(rf"{_FILLER}(?:no (?!longer)\w|not sure|(?:yes|yeah|yep|sure|no|nope){_TO_THE_AGENT.pattern})")
_CHATTER = frozenset(
    """continue proceed next more again another done ready right wrong nice awesome perfect brilliant excellent lovely
    cheers bye goodbye wait help go got sounds exactly agreed interesting wow anyway retry undo shorter longer
    both""".split()  # noqa: SIM905
)
_LONGEST_CHATTER = 3
_OFFER = re.compile(r"\b(?:shall (?:i|we)|should i|(?:want|like) me to)\b", re.IGNORECASE)
_UNKNOWN = re.compile(r"\b(?:(?:don't|do not) (?:know|remember)|no idea|not sure|dunno|not yet|haven't decided)\b")
_LEAD_IN = re.compile(r"^\W*(?:(?:oh|yes|yeah|well|it's|its|it is|it'll be|that's|probably|maybe|sometime)\W+)*", re.I)
_LONGEST_DATE = 8
_READ = 400


class Question(Value, frozen=True, kw_only=True):
    id: str
    gap: Gap
    text: str
    language: str
    priority: float
    fit: float
    at: datetime
    session_id: str
    turn: int
    after_seq: int
    """The episodes up to this one were said before it."""
    zone: str | None = None
    about: tuple[str, ...] = ()
    in_block: bool = False
    """It came with a query's context, and the agent was free to leave it out."""
    is_open: bool = True
    """Until the host says that the user did not take it up."""


def answer_in(question: Question, turns: Sequence[Episode]) -> Episode | None:
    """The user's first turn after it, among a session's turns in order.

    Where the assistant's reply was reported and does not ask it, the host left it out and nothing answers it.
    Where none was reported, a yes or a no could answer anything, and counts only if the host had asked for a probe.
    """
    later = [turn for turn in turns if turn.seq > question.after_seq and turn.session_id == question.session_id]
    replies: list[Episode] = []
    for turn in later:
        number = turn.turn_number
        if turn.imported or (number is not None and number < question.turn):
            continue
        if turn.role == "assistant":
            replies.append(turn)
        elif not turn.speaker and (replies or number != question.turn):
            is_presumed = not (question.in_block and _is_polar(turn.text))
            was_asked = _asks(question, replies[-1].text) if replies else is_presumed
            return turn if was_asked and turn.timestamp <= question.at + OPEN_FOR else None
    return None


def question_for(turn: Turn, questions: Sequence[Question]) -> Question | None:
    """The latest probe that this turn answers, unless it turns the question away."""
    turns = (*turn.earlier, turn.episode)
    answered = [each for each in questions if each.is_open and answer_in(each, turns) is turn.episode]
    return None if is_deflection(turn.episode.text) else max(answered, key=lambda each: each.turn, default=None)


def _is_polar(text: str) -> bool:
    return any(pattern.match(_plain(text)) for pattern in (_YES, _NO, _PERHAPS))


def _asks(question: Question, reply: str) -> bool:
    """Whether the reply's last question is this one, in whatever words."""
    last = (
        re.split(r"[.!?？。\n]", re.split(r"[?？][^?？]*$", reply[-2000:])[0])[-1] if re.search("[?？]", reply) else ""
    )
    if _OFFER.search(last):
        return False
    said = set(keywords_of(words_of(last)))
    for wording in (question.gap.question, question.text):
        own = set(keywords_of(words_of(wording)))
        if 2 * len(own & said) > len(own):
            return True
    topic = set(keywords_of(words_of(question.gap.topic)))
    person = question.gap.person
    refers = person is None or not {"she", "he", "her", "his", *words_of(person.name)}.isdisjoint(words_of(last))
    return bool(topic) and topic <= said and refers


def with_question(turn: Turn, question: Question) -> Turn:
    """The turn, with the bare question just before it, so that an extractor knows who 'she' is."""
    asked = Episode(
        id=digest(question.id),
        text=question.gap.question,
        timestamp=question.at,
        role="assistant",
        session_id=question.session_id,
    )
    return replace(turn, earlier=(*turn.earlier, asked))


def stated_by(question: Question, answer: Episode) -> Claim | None:
    """What a yes, a no or a bare date states. Fuller answers are the extractor's to read."""
    claim, words = question.gap.claim, own_words(answer.text[:_READ]).strip()
    first = re.split(r"(?<=[a-z]{4}[.!])\s|(?<=[\d][.!])\s|\n", words)[0].strip()
    if claim is None or not first or first.endswith("?") or is_deflection(words) or _UNKNOWN.search(_plain(first)):
        return None
    claim = replace(claim, quote=first if first in answer.text else answer.text[:_READ])
    if question.gap.kind not in ("birthday", "dates"):
        return _polar(claim, _plain(words), is_doubt=question.gap.kind == "doubt")
    phrase = _LEAD_IN.sub("", first.replace("’", "'")).rstrip(".! ")
    if len(phrase.split()) > _LONGEST_DATE or re.search(r"(?i)\b(?:my|mine|i|you|not|me)\b", phrase):
        return None
    period = resolve(phrase, answer.timestamp, question.zone, "future")
    if question.gap.kind == "dates":
        return replace(claim, when=phrase) if period else None
    known = parse_birthday(claim.object.name) or Birthday()
    told = parse_birthday(f"{claim.object.name} {phrase}" if phrase.isdecimal() else phrase)
    if told is None and period and period.end - period.start <= timedelta(hours=25):
        day = period.start.astimezone(on_their_clock(answer.timestamp, question.zone).tzinfo)
        told = Birthday(day.month, day.day)
    if told is None or not (born := combined(known, told)).month:
        return None
    return replace(claim, object=replace(claim.object, name=birthday_words(born)))


def _polar(claim: Claim, words: str, *, is_doubt: bool) -> Claim | None:
    yes, no, perhaps = (pattern.match(words) for pattern in (_YES, _NO, _PERHAPS))
    said = no or yes or perhaps
    if said is None or _TO_THE_AGENT.match(words, said.end()):
        return None
    if no:
        return replace(claim, stance="ended" if is_doubt else "denies")
    if perhaps or _PERHAPS.match(words, said.end()):
        return replace(claim, hedge="moderate")
    return replace(claim, sentiment="strong") if re.search(r"(?:love|adore)s? (?:it|them|that)", words) else claim


def with_answer(findings: Findings, question: Question, answer: Episode) -> Findings:
    """A bare answer's claim takes the place of the extractor's reading of it, which names the person less exactly.

    The user may never have seen the question, so an extractor's guess at a turn that is no answer is dropped.
    """
    asked, stated, words = question.gap.claim, stated_by(question, answer), words_of(answer.text[:_READ])

    def is_replaced(claim: Claim) -> bool:
        if asked is None:
            return len(words) <= _LONGEST_CHATTER and not _CHATTER.isdisjoint(words)
        if asked.relation in BIRTHDAYS:
            return stated is not None and claim.relation in BIRTHDAYS
        is_same = (
            thing_key(claim.object.name) == thing_key(asked.object.name) and claim.subject.type == asked.subject.type
        )
        return is_same and (stated is not None or _NO_ANSWER.match(_plain(answer.text)) is not None)

    if findings.error:
        return findings
    kept = [(claim, source) for claim, source in findings.claims if source == "agent" or not is_replaced(claim)]
    return findings._replace(claims=((stated, "local"), *kept) if stated else tuple(kept), answers=True)


def outcome_of(question: Question, answer: Episode, taught: Sequence[Edge]) -> Outcome:
    """`taught` holds the facts that the answer gave."""
    asked_of = {entity.id for entity in question.gap.entities}
    ends = {end for edge in taught for end in (edge.subject_id, edge.object_id)}
    is_answered = bool(asked_of & ends if asked_of else ends)
    words = _plain(answer.text)
    if is_deflection(words):
        return "deflected"
    return "accepted" if is_answered or stated_by(question, answer) or _UNKNOWN.search(words[:40]) else "ignored"


def _plain(text: str) -> str:
    return text[:_READ].replace("’", "'").casefold()
