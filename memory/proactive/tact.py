"""What a friend would not bring up, and when they would ask nothing at all."""

import re

from memory.facts.graph import Edge, Entity
from memory.facts.relations import relation_named
from memory.facts.roles import ROLES
from memory.facts.sensitivity import is_health, level_of_text
from memory.proactive.overrides import names_of

_PRIVATE_MATTERS = (
    r"religio\w+|church|mosque|synagogue|pray\w*|muslim|islam\w*|jewish|judaism|christian(?:s|ity)|catholic\w*|"
    r"hindu\w*|buddhis\w+|sikh\w*|atheis\w+|politic\w+|vot(?:es?|ed|ing)|democrats?|republicans?|tory|tories|"
    r"trade union|gay|lesbian|bisexual|queer|transgender|sex\w*|porn\w*|ethnic\w+|immigra\w+|asylum|deport\w+|salary|"
    r"income|earns?|(?<!technical )(?<!tech )debts?|owes?|bankrupt\w*|evict\w+|gambl\w+|arrest\w*|prison|jail|lawsuit|"
    r"sued|custody|convict\w+|cannabis|drugs|(?:lose|losing|lost) weight|weighs?|fertility|trying for a baby|sober"
)
_HARD_TIMES = (
    r"died|dying|death|passed away|funeral|grie(?:f|ving)|mourn\w+|widow\w*|bereave\w+|condolences?|eulogy|hospital|"
    r"hospice|ambulance|emergency|accident|sick|divorc\w+|broke up|break[ -]?up|split up|left me|cheat(?:ed|ing)|"
    r"affair|estranged|abus\w+|(?:a|another|big|huge) (?:fight|row|argument)|argu(?:ed|ing)|laid off|(?:got|been|"
    r"was) fired|lost (?:my|his|her) job|upset|crying|lonely|heartbroken|devastated|furious|angry|scared|terrified|"
    r"anxious|worried|stressed|overwhelmed|(?:feel|feeling|so|very|really) (?:sad|down|awful|terrible)"
)
_HURRY = r"urgent\w*|asap|outage|in a (?:hurry|rush)|running late|no time|stop asking|(?:no|enough) (?:more )?questions"
_SENSITIVE = re.compile(rf"\b(?:{_PRIVATE_MATTERS}|{_HARD_TIMES})\b", re.IGNORECASE)
_LINGERS = re.compile(rf"\b(?:{_HARD_TIMES}|{_HURRY})\b", re.IGNORECASE)
_ALLERGY = re.compile(r"allerg\w+|intoleran\w+", re.IGNORECASE)
_RUSHED = re.compile(rf"\b(?:{_HURRY})\b", re.IGNORECASE)

LOSS_WORDS = (
    "died dead death passed late lost funeral deceased widow widower widowed estranged divorced divorcing "
    "broke broken split dumped"
)
"""A turn that tells of losing someone holds one of these."""
_LOSS = (
    r"\b{0}\b,?(?: (?:who|has|had|sadly|just|recently|suddenly|and i|are|is|was|got|getting|(?-i:[A-Z]\w+)),?){{0,3}}"
    r" (?:died|dead|passed(?: away| on| (?=in \d|last|\w+ \w+ ago)|(?=[.,]|$))|deceased|estranged|divorc\w+)"
    r"|\b(?:late|deceased|(?:lost|divorced|divorcing|death of|estranged from)(?: my| our)?) {0}\b(?!['’]s)"
    r"|\b{0}['’]s (?:funeral|death|passing)"
)
_PARTING = (
    r"\b(?<!if )(?:{0} (?:and|&|n) (?:i|me)|me (?:and|&|n) (?:my )?{0}|we)(?: just| have|'ve| finally)*"
    r" (?:broken?|split) up(?! (?:the|a|our|into|it)\b)|\b{0}(?: just)? (?:dumped|broke up with) me"
    r"|\bi(?: just)? (?:dumped|broke up with)(?: my)? {0}\b"
)
_OF_LOSS = re.compile(
    r"\b(?:died|dead|death|pass(?:ed|ing)|late |lost |funeral|deceased|widow|estranged|divorc|dumped"
    r"|(?:broken?|split) up)",
    re.IGNORECASE,
)
_WIDOWED = re.compile(r"\b(?:i am|i['’]m|i was|i['’]ve been|as)(?: an?| recently)? widow", re.IGNORECASE)


def is_sensitive(text: str) -> bool:
    return level_of_text(text) == "L3" or _SENSITIVE.search(text) is not None


def is_sensitive_fact(edge: Edge) -> bool:
    relation = relation_named(edge.relation)
    return relation.health or relation.delicate or is_sensitive(f"{edge.predicate}. {edge.quote}")


def is_bad_moment(text: str) -> bool:
    return is_sensitive(text) or _RUSHED.search(text) is not None


def lingers(text: str) -> bool:
    """Whether it still weighs on the conversation a turn or two later."""
    return _LINGERS.search(text) is not None or is_health(_ALLERGY.sub("", text))


def may_tell_of_loss(text: str) -> bool:
    """A quick test that all texts pass for which `is_lost` or `has_parted` holds."""
    return _OF_LOSS.search(text) is not None


def is_lost(person: Entity, text: str) -> bool:
    """Whether the text says that they have died, or are out of the user's life."""
    is_spouse = person.role in ("wife", "husband", "spouse")
    return _says(_LOSS, person, text) or (is_spouse and _WIDOWED.search(text) is not None)


def has_parted(person: Entity, text: str) -> bool:
    is_partner = bool(person.role) and ROLES[person.role].family == "partner"
    return is_partner and _says(_PARTING, person, text)


def _says(pattern: str, person: Entity, text: str) -> bool:
    names = f"(?:{'|'.join(map(re.escape, names_of(person)))})"
    return re.search(pattern.format(names), text, re.IGNORECASE) is not None
