"""Words with no clause that lean on the last claim: "46, not 47", "maybe chairs", "actually it's Porto"."""

import re

from msgspec.structs import replace
from spacy.tokens import Doc, Span, Token

from adapters.parser.discourse import Discourse
from adapters.parser.lexicon import table
from adapters.parser.lexicon.function_words import (
    AUXILIARIES,
    FUNCTION_WORDS,
    INTERJECTIONS,
    MONTHS,
    PREPOSITIONS,
    PRONOUNS,
    QUESTION_WORDS,
    WEEKDAYS,
)
from adapters.parser.lexicon.names import NATIONALITIES
from adapters.parser.lexicon.nouns import IDENTITIES, TASK_NOUNS
from adapters.parser.patterns import Pattern
from adapters.parser.phrases import Phrase, phrases, things
from adapters.parser.relatives import kinship
from adapters.parser.rules.findings import is_name, place, proper
from adapters.parser.rules.identity import birthday
from adapters.parser.rules.work import is_occupation
from adapters.parser.times import number_in, time_phrases
from memory.facts.claims import USER, Claim, Mention
from memory.facts.relations import SAME_AS, relation_named
from memory.facts.roles import is_pet, role_named

_ADMISSION = (
    r"sorry|oops|whoops|^wrong|correction|typo|i meant?(?: to say)?|i should have said|i misspoke|my (?:bad|mistake)"
    r"|scratch that|make that|let me correct|i mistyped|autocorrect"
    r"|i (?:got|typed|said|wrote) (?:that|it) wrong|came out wrong|correct (?:something|myself)"
    r"|i should say|i (?:got )?(?:\S+ )?mixed (?:\S+ )?up|that (?:is|was) wrong"
    r"|slip of the|or rather|i was (?:wrong|mistaken)(?! about )"
    r"|to be clear|to clarify|that should be|it is spel(?:t|led)"
)
CORRECTING = Pattern(
    rf"{_ADMISSION}|i said|^(?:\S+ ){{0,2}}(?:actually|wait|update(?= [:,-] )|hang on|hold on)|actually(?= \W| $)"
    r"|^(?:\S+ ){1,3}, really(?= \W| $)|^technically|^well ,(?= \S+ (?:\W|$))"
    r"|^no(?: , no)*(?= \. $)|^no(?= (?:,|she|he|i|it|my|we) )"
    r"|^well ,(?= (?:\S+ ){1,4}(?:really|actually|technically) )"
    r"|(?:with (?:an?|one|two|no)|, no) \w\w?(?= \W| $| 's)"
)
_LEAD_WORD = rf"{_ADMISSION}|actually|wait|no|oh|ah|ugh|well|it is|that is|meant|with an? \w|[,:*-]"
_LEAD = Pattern(rf"(?:(?:{_LEAD_WORD}) )*(?:{_LEAD_WORD})")
_EXPLICIT = Pattern(rf"{_ADMISSION}|really|technically|no (?:, )?wait|it is|\*")
FIRMLY = Pattern(
    r"(?:actually|wait|oh) (?:, )?no|no (?:, )?(?:wait|sorry|actually)|oops|whoops|correction|misspoke"
    r"|mixed (?:\S+ )?up|my (?:bad|mistake)|(?:that|it) (?:is |was )?wrong|should have said|i meant"
)
"""These leave no doubt that what follows is in place of what was just said, as a mere "actually" does."""
MEANT = Pattern(r"i meant?")
_AFTERWORD = Pattern(r"i meant?|i should (?:say|have said)|sorry|my (?:bad|mistake)|it is")
_SAID_BUT_MEANT = Pattern(r"i (?:said|wrote|typed) (?P<it>(?:\S+ ){0,2}?\S+) (?:, |but )+i meant?")
_DAY = re.compile(r"\b[0-3]?\d(?:st|nd|rd|th)?\b")
_ADDING = Pattern(r"(?:(?:oh|and|also|plus|,) )*(?:and|also|plus|especially|particularly|mostly)")
_PERHAPS = Pattern(r"(?:(?:and|or|also) )?(?:maybe|perhaps|possibly|probably)")
_LISTS = table("likes dislikes wants allergic_to interested_in uses speaks plays")
_DATES = ("birthday", "has_anniversary")
_NAMED = table("lives_in works_at is_from name")


def rejected(doc: Doc) -> Phrase | None:
    """The value that follows a correcting "not"."""
    for token in doc[1:]:
        before = token.nbor(-1).lower_
        if token.lower_ == "not" and before not in AUXILIARIES | PREPOSITIONS | {"or", "prefer", "rather", "but"}:
            rest = list(doc[token.i + 1 :])
            return next(
                iter(phrases(rest[bool(rest) and rest[0].lower_ in ("in", "at", "on", "to", "as", "for") :])), None
            )
    return None


def restated(claim: Claim, value: Phrase) -> Claim | None:
    """The claim with another value, if the value is of its kind."""
    relation = claim.relation
    if relation == "age":
        age = number_in(value.words[0])
        return replace(claim, object=Mention(name=str(age), type="value")) if age else None
    if relation in _DATES:
        dates = birthday(list(value.tokens[0].doc[value.tokens[0].i :]), "holds")
        if not dates and _DAY.fullmatch(value.text) and _DAY.search(claim.object.name):
            return replace(claim, object=replace(claim.object, name=_DAY.sub(value.text, claim.object.name, count=1)))
        return replace(claim, object=dates[0].object) if dates else None
    if value.words[0] in MONTHS | WEEKDAYS and relation != "name":
        return replace(claim, when=value.text) if relation == "planning" and claim.when else None
    if relation == "has_children" and not value.tokens[0].like_num:
        return None
    if relation != "has_children" and (not value.concrete or value.tokens[0].like_num):
        return None
    if relation == "planning" and claim.object.name.endswith(" trip"):
        return replace(claim, object=replace(claim.object, name=f"{proper(value)} trip")) if is_name(value) else None
    if relation in ("lives_in", "is_from"):
        return replace(claim, object=place(value)) if is_name(value) else None
    if relation == "has_children" and len(value.words) == 1:
        return replace(claim, object=replace(claim.object, name=f"{value.text} {claim.object.name.split()[-1]}"))
    name = proper(value) if relation in _NAMED else value.text
    return replace(claim, object=replace(claim.object, name=name), broader="")


def renaming(old: Mention, name: str, quote: str) -> Claim:
    return Claim(subject=old, relation=SAME_AS, object=replace(old, name=name), quote=quote, replaces=True)


def fragment(doc: Doc, discourse: Discourse, quote: str) -> list[Claim]:
    lower = [token.lower_ for token in doc]
    if not discourse.claims:
        return []
    last = discourse.claims[-1]
    if (length := _PERHAPS.length(lower)) and last.relation in ("likes", "wants"):
        when = next((doc[span.start : span.stop].text for span in time_phrases(lower)), "")
        relation = "wants" if when or last.subject != USER else last.relation
        return [
            Claim(
                subject=last.subject,
                relation=relation,
                object=Mention(name=each.text),
                quote=quote,
                hedge="strong",
                when=when,
            )
            for each in _bare(list(doc[length:]))
        ]
    if ((length := _ADDING.length(lower)) or "too" in lower[-2:]) and last.relation in _LISTS:
        narrows = last.object.name if length and lower[length - 1] in ("especially", "particularly", "mostly") else ""
        return [
            replace(last, object=replace(last.object, name=each.text), quote=quote, broader=narrows, when="")
            for each in _bare(list(doc[length:]))
        ]
    if "now" in lower[-2:] and last.relation in ("lives_in", "works_at", "works_as", "uses"):
        values = [each for each in _bare(list(doc[_LEAD.length(lower) :])) if is_name(each) or is_occupation(each)]
        return [
            replace(new, quote=quote, stance="holds", replaces=True)
            for each in values[:1]
            if (new := restated(last, each))
        ]
    return _correction(doc, discourse, quote)


def _bare(tokens: list[Token]) -> list[Phrase]:
    clausal = any(token.lower_ in AUXILIARIES | PRONOUNS | QUESTION_WORDS | {"?"} for token in tokens)
    imperative = bool(tokens) and tokens[0].tag_ == "VB" and len(tokens) > 2
    return (
        []
        if clausal or imperative or len(tokens) > 8
        else [each for each in things(tokens) if each.tokens[-1].pos_ != "ADJ"]
    )


def _values(doc: Doc) -> tuple[Phrase | None, Phrase | None]:
    """The wrong value, if the fragment names it, and the right one."""
    lower = [token.lower_ for token in doc]
    if span := next(_SAID_BUT_MEANT.spans(lower), None):
        meant = next(MEANT.spans(lower))
        return _first(doc[span.start : span.stop]), _first(doc[meant.stop :])
    length = _LEAD.length(lower)
    length += lower[length : length + 1] in (["in"], ["at"], ["on"])
    end = next((span.start for span in _AFTERWORD.spans(lower) if span.start > length), len(doc))
    rest = list(doc[length:end])
    if any(token.lower_ in AUXILIARIES - {"may"} | PRONOUNS | QUESTION_WORDS for token in rest) or len(rest) > 10:
        return None, None
    if lower[length : length + 1] == ["not"] and "," in lower[length:]:
        comma = lower.index(",", length)
        return _first(doc[length + 1 : comma]), _first(doc[comma + _LEAD.length(lower[comma:]) :])
    return rejected(doc), _first(doc[length:end]) or (Phrase(rest[:1]) if birthday(rest, "holds") else None)


def _first(words: Span) -> Phrase | None:
    return next(iter(phrases(list(words))), None)


def _is_offered(new: Phrase, discourse: Discourse) -> bool:
    """Whether a bare value is given as a correction, although the wrong one is not named."""
    lower = [token.lower_ for token in new.tokens[0].doc]
    if any(token.tag_ in ("VBD", "VBZ") or token.lower_ in ("died", "crashed", "froze") for token in new.tokens):
        return False
    if new.words[0].startswith("ex-") or new.text.lower() in (
        "cheers",
        "thanks",
        "goodnight",
        "bye",
        "claude",
        "chatgpt",
        "siri",
        "alexa",
        "mate",
        "dude",
        "man",
        "bro",
        "guys",
    ):
        return False
    if discourse.correcting or "*" in (lower[0], lower[-1]):
        return bool(_EXPLICIT.occurs(discourse.sentence) or new.proper or new.tokens[0].like_num)
    ages = [int(each.object.name) for each in discourse.last_said if each.relation == "age"]
    return lower[0] in INTERJECTIONS and any(abs(age - (number_in(new.text) or -9)) == 1 for age in ages)


def _other_relative(old: Phrase | None, new: Phrase, discourse: Discourse, quote: str) -> list[Claim]:
    """As in "I said son, I meant daughter"."""
    role = role_named(new.text)
    wrong = next((each.subject for each in discourse.last_said if each.subject.role), None)
    if not role or not wrong or is_pet(role) or role == wrong.role or (old and role_named(old.text) != wrong.role):
        return []
    right = replace(wrong, role=role)
    told = [each for each in discourse.last_said if each.subject == wrong and not (wrong.name and not is_kinship(each))]
    return [replace(each, quote=quote, stance="retracted") for each in told] + [
        kinship(right, quote) if is_kinship(each) else replace(each, subject=right, quote=quote, replaces=True)
        for each in told
    ]


def _correction(doc: Doc, discourse: Discourse, quote: str) -> list[Claim]:
    old, new = _values(doc)
    if new is None or not (old or _is_offered(new, discourse)):
        return []
    if not new.determiner and (swapped := _other_relative(old, new, discourse, quote)):
        return swapped
    if not old and _is_remark(new, firmly=FIRMLY.occurs(discourse.sentence)):
        return []
    for claim in reversed([each for each in discourse.claims if old or each in discourse.fresh]):
        for person in (claim.subject, claim.object):
            if (
                person.role
                and person.name
                and is_name(new)
                and (
                    old.text.lower() == person.name.lower()
                    if old
                    else claim is discourse.claims[-1] and is_kinship(claim)
                )
            ):
                return [renaming(person, proper(new), quote)]
        if not is_kinship(claim) and _is_meant(claim, old, new, discourse) and (corrected := restated(claim, new)):
            if corrected.object == claim.object:
                return [replace(corrected, quote=quote, replaces=True)]
            return [
                replace(corrected, quote=quote, replaces=True),
                replace(claim, quote=quote, stance="retracted", when=""),
            ]
    return []


def _is_remark(phrase: Phrase, *, firmly: bool) -> bool:
    """As in "never mind" and "Wrong window", whose capital letter only opens the sentence."""
    first = phrase.tokens[0]
    plain = not first._.unknown and not first._.person and first.pos_ not in ("PROPN", "NUM") and not first.i
    plain = plain and first.doc[-1].text != "*" and first.doc[len(phrase.tokens) :][:1].text != ","
    common = first.lower_ in FUNCTION_WORDS - {"the", "may", "half"} or first.lower_ in ("wrong", "ignore", "forget")
    common = common or phrase.head in ("key", "keyboard", "button", "lock", "tab", "window", "chat")
    return (plain and not firmly) or common or any(token.lower_ == "please" for token in first.doc)


def is_kinship(claim: Claim) -> bool:
    return bool(relation_named(claim.relation).role or claim.object.role)


def _is_meant(claim: Claim, old: Phrase | None, new: Phrase, discourse: Discourse) -> bool:
    if old:
        return set(old.words) <= set(claim.object.name.lower().split())
    if claim.relation == "is":
        return new.text.lower() in IDENTITIES | NATIONALITIES
    if claim.relation == "works_as":
        return is_occupation(new)
    if claim.relation in _NAMED or claim.object.name[:1].isupper():
        if new.tokens[0]._.person and claim.relation in ("lives_in", "is_from", "uses"):
            return False
        mixed = new.tokens[0].is_title and new.tokens[-1].is_lower  # "Helsinki weather"
        return ((is_name(new) or (new.proper and claim.relation == "owns")) and not mixed) or claim.relation in _DATES
    if claim.object.name.endswith(new.head) and claim.object.name.lower() != new.text.lower():
        return True
    words = [token.lower_ for token in new.tokens[0].doc]
    # "Sorry" opens much else besides, so it corrects only the very last thing said, and only with a plain noun.
    plain = all(token.pos_ in ("NOUN", "PROPN") for token in new.tokens) and len(words) <= len(new.words) + 4
    return (
        claim.relation in ("age", "has_children", *_DATES)
        or _EXPLICIT.occurs([word for word in words if word not in ("it", "sorry")])
        or (plain and discourse.last_said[-1:] == [claim] and not time_phrases(words) and new.head not in TASK_NOUNS)
    )
