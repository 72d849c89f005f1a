"""From the facts that agents and language models label, in whatever words they chose, to claims."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from msgspec.structs import replace

from experience_memory.wire.documents import OwnRelation, Vocabulary
from experience_memory.wire.fields import EntityType
from experience_memory.wire.interactions import Fact
from memory.extraction.own_words import own_words
from memory.extraction.relation_names import RelationReading, read_relation
from memory.extraction.spans import Span, sentences
from memory.extraction.vocabulary import as_declared, relation_in, type_of
from memory.extraction.wording import Wording, first_number, mention_keys, role_in_any_number
from memory.facts.claims import USER, Claim, Mention
from memory.facts.relation_columns import Relation
from memory.facts.relations import DEATH, relation_named, tie_for
from memory.facts.roles import ROLES, is_pet

_SPEAKER = re.compile(r"i|me|my|myself|we|us|self|(?:the )?(?:user|speaker)", re.IGNORECASE)
_DETERMINER = re.compile(r"(?:(?i:my|our|(?:the )?(?:user|speaker)['’]s)|an?|the|An?(?= [a-z])) ")
_OWNED = re.compile(r"(.+)['’]s (.+)")
_APPOSITION = re.compile(r"([^,(]+?) ?[,(] ?([^,()]+)\)?")
_NAMING = re.compile(r"^(?:named|called) ")
_MODIFIER = re.compile(r"(?:older|younger|elder|eldest|oldest|youngest|little|big|new|old|good|close|twin|pet) ")
_AFTER_MY = re.compile(r"\b(?:my|our) (?=([\w-]+(?: [\w-]+)?))", re.IGNORECASE)
_PRONOUN = re.compile(r"he|she|it|they|him|her|them|you|this|that|assistant|unknown|none|n/a", re.IGNORECASE)
_DIED = re.compile(r"(?:(?:has|is)_)?(?:died|dead|deceased|passed[ _]away)(?:_[io]n)?")


def claims_from(facts: Sequence[Fact], text: str, vocabulary: Vocabulary | None = None) -> list[Claim]:
    """The claims still have to pass the gate. A fact that has no evidence and no sentence naming it is dropped."""
    turn = _Sentences(text)
    claims: list[Claim] = []
    for fact in facts:
        own = relation_in(vocabulary, fact.relation)
        claim = _claim(fact, text, own)
        if claim and (quote := fact.evidence or turn.naming(claim)):
            claim = as_declared(replace(claim, quote=quote), fact, own)
            claims += [claim, *_implied(claim)]
    return list(dict.fromkeys(claims))


def _claim(fact: Fact, text: str, own: OwnRelation | None) -> Claim | None:
    reading = RelationReading(own.name) if own else read_relation(fact.relation)
    if not reading.relation or any(_PRONOUN.fullmatch(words.strip()) for words in (fact.subject, fact.object)):
        return None
    relation = relation_named(reading.relation)
    subject = _mention(fact.subject, "person")
    target = _object(fact, relation, type_of(fact, own) or relation.object_type)
    name = reading.relation
    if target is None:
        return None
    if _DIED.fullmatch(name) or (relation.attribute and _DIED.fullmatch(target.name)):
        name, target = DEATH
    if reading.role:
        if is_pet(reading.role):
            target = _in_role(target, reading.role, subject)
        else:
            is_reversed = subject == USER and (target.role or _is_theirs(reading.role, fact.evidence or text))
            if reading.relative_is_object or is_reversed:
                subject, target = target, subject
            role = subject.role if subject.role and ROLES[subject.role].family == "partner" else reading.role
            role = role if ROLES[role].family == ROLES[reading.role].family else reading.role
            name, subject = tie_for(role), _in_role(subject, role, target)
    elif relation.form == "personal name" and subject.role and not subject.name:
        subject = replace(subject, name=target.name)
    elif relation.introduces and target.role and is_pet(target.role):
        name, target = tie_for(target.role), _in_role(target, target.role, subject)
    elif relation.introduces == "anyone" and target.role:
        name, subject, target = tie_for(target.role), _in_role(target, target.role, subject), subject
    stance = reading.stance if fact.stance == "holds" else fact.stance
    return Claim(
        subject=subject,
        relation=name,
        object=target,
        quote="",
        stance="denies" if fact.negated and stance in ("holds", "started") else stance,
        replaces=fact.replaces,
        mechanism=fact.mechanism,
        hedge=reading.hedge if fact.hedge == "none" else fact.hedge,
        sentiment=reading.sentiment if fact.sentiment == "mild" else fact.sentiment,
        temporal_type=fact.temporal_type,
        when=fact.when or "",
    )


def _is_theirs(role: str, words: str) -> bool:
    """Models often write "User wife_of Lena" for "my wife Lena"."""
    return any(role in map(role_in_any_number, found.split()) for found in _AFTER_MY.findall(words))


def _object(fact: Fact, relation: Relation, kind: EntityType) -> Mention | None:
    if relation.form == "years":
        years = first_number(fact.object)
        is_infant = re.search(r"month|week|day", fact.object) and "year" not in fact.object
        return Mention(name="0" if is_infant else years, type="value") if years else None
    if relation.object_type == "value":
        return Mention(name=fact.object.strip(), type="value")
    mention = _mention(fact.object, kind)
    # Liking dogs or working as a teacher speaks of a kind, not of the speaker's own dog or teacher.
    is_own = re.match(r"(?i:my|our) |.*['’]s ", fact.object) or (mention.name and fact.object[0].islower())
    if mention.role and not (is_own or relation.introduces or relation.role):
        return Mention(name=_without_determiner(fact.object), type=kind)
    return mention


def _without_determiner(words: str) -> str:
    words = " ".join(words.split())
    determiner = _DETERMINER.match(words)
    return words[determiner.end() :] if determiner else words


def _mention(words: str, kind: EntityType) -> Mention:
    if _SPEAKER.fullmatch(words.strip()) and words.strip() != "US":
        return USER
    bare = _without_determiner(words)
    if (owned := _OWNED.fullmatch(bare)) and (relative := _relative(owned[2])):
        return replace(relative, owner=_mention(owned[1], "person"))
    if (pair := _APPOSITION.fullmatch(bare)) and not _relative(bare):
        relative = _relative(f"{_without_determiner(pair[2])} {pair[1]}")
    else:
        relative = _relative(bare, any_case=kind == "person")
    if relative:
        return relative
    is_person = kind == "person" and bare == words.strip()
    return Mention(name=bare, type=kind if is_person or kind not in ("person", "user") else "thing")


def _relative(phrase: str, *, any_case: bool = False) -> Mention | None:
    """'wife', 'older brother Tom' or 'dog named Rex', but not 'dog food'."""
    words = re.sub(r"[,()]", " ", phrase).split()
    for size in range(min(len(words), 3), 0, -1):
        role = role_in_any_number(" ".join(words[:size]))
        rest = " ".join(words[size:])
        name = _NAMING.sub("", rest)
        is_name = name[:1].isupper() or (any_case and " " not in name and not is_pet(role or "pet"))
        if role and (not name or name != rest or (is_name and words[0].islower())):
            return Mention(name=name, type="pet" if is_pet(role) else "person", role=role)
    modifier = _MODIFIER.match(phrase)
    return _relative(phrase[modifier.end() :]) if modifier else None


def _in_role(mention: Mention, role: str, owner: Mention) -> Mention:
    if mention == USER:
        return USER
    role = mention.role if mention.role and role == "pet" else role
    kind: EntityType = "pet" if is_pet(role) else "person"
    return Mention(name=mention.name, type=kind, role=role, owner=None if owner == USER else owner)


def _implied(claim: Claim) -> Iterator[Claim]:
    """That "my wife" is the speaker's wife, and "my dog" their dog."""
    mentions = [claim.subject, claim.object]
    mentions += [mention.owner for mention in mentions if mention.owner]
    for mention in mentions:
        if not mention.role:
            continue
        owner = mention.owner or USER
        tie = tie_for(mention.role)
        triple = (owner, tie, mention) if is_pet(mention.role) else (mention, tie, owner)
        if triple != (claim.subject, claim.relation, claim.object):
            yield Claim(subject=triple[0], relation=triple[1], object=triple[2], quote=claim.quote)


class _Sentences:
    """The sentences in the speaker's own voice, read only if some fact comes without evidence."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _own(self) -> tuple[list[Span], Wording]:
        own = own_words(self._text)
        return sentences(own), Wording(own)

    def naming(self, claim: Claim) -> str | None:
        named = self._holding(claim.subject if claim.object == USER else claim.object)
        subject = self._holding(claim.subject)
        best = max(sorted(named), key=lambda at: (named[at], self._text[at.end - 1] != "?", subject[at]), default=None)
        return best.of(self._text) if best else None

    def _holding(self, mention: Mention) -> Counter[Span]:
        """How many of the mention's words each sentence holds."""
        spans, wording = self._own
        counts: Counter[Span] = Counter()
        for key in mention_keys(mention):
            places = wording.places(key, Span(0, len(self._text)), limit=200)
            counts.update({spans[bisect_right(spans, place, key=lambda span: span.start) - 1] for place in places})
        return counts
