"""What the wording settles more surely than the network, whose labels for one span are chosen apart from each other."""

import re
from functools import cache

from adapters.reader.published import TRAINED
from memory.facts.relations import relation_named

TOOLS = TRAINED / "tools.txt"

_BESIDES = re.compile(
    r"\b(?:also|too|as well|second|another|extra|side|part.time|weekends?|evenings|tambi[ée]n|também|auch"
    r"|neben\w*|aussi|anche|ook|bijbaan|ещё|подработ\w*)\b|兼职|副業|バイト",
    re.IGNORECASE,
)
_BARE_ANSWER = re.compile(r"\W*(?:[^\W\d]{1,4}|i (?:think|guess) so|of course)\W*", re.IGNORECASE)
_ENDS_ASKING = re.compile(r"[^.!。]*[?？]")
_AVERTED = re.compile(
    r"\b(?:almost|nearly) (?:\w+ ){0,3}$|(?:n['’]t|never|not) (?:giv|quit|stop|cancel)[^.,]*$", re.IGNORECASE
)
_DISOWNED = re.compile(r"\bnot (?:that|like|as if) i [^.,;!?]*$", re.IGNORECASE)
_DIED_BEFORE = re.compile(r"\b(?:died|dead),? (?:and|but|so|while|when) (?:my )?$", re.IGNORECASE)
_DISLIKING = re.compile(r"\b(?:dislike|hate|mind)\b[^.!?]{0,30}$", re.IGNORECASE)
_LIKING = re.compile(r"(?:n['’]?t|not|no longer) (?:\w+ )?(?:like|love|enjoy|fan|into)\b[^.!?]{0,30}$", re.IGNORECASE)


@cache
def tools() -> frozenset[str]:
    """Names that the labels give to what is used and never to a place. The network knows few of them."""
    return frozenset(TOOLS.read_text(encoding="utf-8").splitlines())


def negated_once(label: str, stance: str, lead: str) -> tuple[str, str]:
    """ "Not a fan" is a dislike or a denied liking. A denied dislike is that one negation counted twice."""
    relation = relation_named(label)
    if relation.aversion and stance == "ended" and _LIKING.search(lead):
        return relation.opposites[0], stance
    return label, "holds" if relation.aversion and stance == "not" and not _DISLIKING.search(lead) else stance


def is_anothers_death(lead: str) -> bool:
    """ "My phone died and Lena is calling." """
    return _DIED_BEFORE.search(lead) is not None


def is_averted(stance: str, lead: str) -> bool:
    return bool(_DISOWNED.search(lead) or (stance == "ended" and _AVERTED.search(lead)))


def is_a_change_of_job(label: str, stance: str, sentence: str) -> bool:
    """A new job takes the old one's place, unless it is had besides."""
    return relation_named(label).job and stance == "started" and not _BESIDES.search(sentence)


def is_a_bare_answer(sentence: str) -> bool:
    return _BARE_ANSWER.fullmatch(sentence) is not None


def ends_asking(rest: str) -> bool:
    return _ENDS_ASKING.match(rest) is not None
