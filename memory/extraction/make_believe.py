"""Role play and fiction, in which "I" is a character."""

import re
from collections.abc import Iterable, Iterator

from memory.extraction.spans import Span, plain, sentences
from memory.scanning import matches

_LEAD = (
    r"(?:^|[,;:(] ?|\b(?:let'?s|let us|please|(?:can|could|shall|will) (?:you|we)|(?:want|like|need) you to) )"
    r"(?:(?:ok|okay|now|just|so|and|hey) )*"
)
_CASTS_WRITER = r"\b(?:i(?:'m|m| am|'ll be| will be|'ll play| will play| play)|we(?:'re| are))\b"
_GAME = (
    rf"{_LEAD}(?:role[- ]?play\b(?! is| games?)|(?:do|start|try|play) (?:a |an |some )?(?:\w+ )?(?:role[- ]?play|"
    rf"rp\b|improv\b)|"
    r"play (?:a game (?:where|in which)|pretend|make[- ]believe)|stay in character)|\blet'?s pretend\b|"
    r"\bmock interview (?:where|in which)\b|\bi(?:'ll| will) (?:be|play) the (?:candidate|customer|patient)\b|"
    r"\b(?:in|for) (?:this|our) (?:role[- ]?play|rp|exercise|scenario),? (?=i\b|my\b|you\b)|\bi(?:'ll|"
    r" will) (?:play the (?:role|part)|pretend to be)\b|"
    r"\byou(?:'re| are|'ll be| will be| be| play) (?:a|an|the|my) [^.]{1,60}\b(?:and|while) "
    r"i(?:'m| am|'ll be| will be|'ll play| play) (?:a|an|the|your)\b|"
    r"\bi(?:'ll| will) (?:be|play) (?:a|an|the|your) [^.]{1,60}\byou(?:'re| are|'ll be| will be| be| play)\b"
)
_STARTS_GAME = re.compile(_GAME)
_STARTS_SCENE = re.compile(
    rf"{_GAME}|{_LEAD}(?:pretend\b|act (?:as if|as though|like) (?:i|we)\b|imagine (?:that )?you(?:'re| are)\b|"
    r"(?:do|run|start|try|have) a (?:mock|practice|pretend) (?:\w+ )?(?:interview|negotiation|trial|debate)\b)|"
    r"^\*\w+s [\w ]{2,40}\*(?= i am \w+,| i(?: am|'m) (?:the|sir|lord|lady|captain)\b)"
)
_HIRES_HELPER = re.compile(
    r"\b(?:pretend|imagine) (?:that )?(?:you(?:'?re| are)|to be) (?:my|an?) (?:[\w-]+ ){0,3}?(?:tutor|teacher|coach|"
    r"trainer|mentor|advis[eo]r|expert|consultant|counsell?or|doctor|lawyer|accountant|chef|planner|agent|editor|"
    r"assistant|guide|professor|\w+(?:ician|ologist|apist|ionist|itian))\b"
)
_CASTS_BOTH = re.compile(
    r"you(?:'re| are) the \w+, i(?:'m| am) an? |"
    r"(?:you(?:'re| are|'ll be| will be)|be|act as|play) (?:a|an|the|my) [^.\n]{1,40}[.,] ?i(?:'m| am|'ll be| will be) "
    r"(?:the|your|an? (?:\w+ )?(?:customer|candidate|guest|suspect|caller|passenger|knight|adventurer|wizard|witch|elf|"
    r"dwarf|pirate|warrior|vampire|spy))\b"
)
_HAS_PART = re.compile(_CASTS_WRITER)
_LEAVES_SCENE = re.compile(
    r"\b(?:in real life|irl|in reality|out of character|ooc|(?:seriously|for real) though|back to reality|"
    r"(?:stop|end|done|enough|quit|exit|finished) (?:of |with )?(?:the |this |our )?(?:role[- ]?play\w*|pretending|"
    r"rp|game|scene)|(?:role[- ]?play|game) (?:is )?over|break(?:ing)? character|jok(?:es|ing) aside|"
    r"on a serious note|new topic|unrelated)\b"
)
_ASIDE = re.compile(r"\(?(?:btw|by the way|for context|fyi)\b")

_WORKS = r"(?:story|novel|screenplay|script|scene|play|fanfic\w*|fiction|tale|monologue|dialogue|poem|song|skit|sketch)"
_STARTS_FICTION = re.compile(
    rf"\b(?:write|tell|compose|draft|create|make up|generate|continue)\b[^.]{{0,40}}\b{_WORKS}\b[^.]{{0,30}}?"
    r"\b(?P<premise>where|in which|as if|about an?|that (?:starts|begins)|(?:starting|beginning) with|"
    r"from the (?:perspective|point of view|pov)|in (?:the )?first person)\b|"
    rf"\bin (?:my|the|this|our) (?:{_WORKS}|dream|campaign|game|scenario)(?:,| (?=i\b|my\b|he\b|she\b))|"
    r"^in (?:skyrim|minecraft|the sims|stardew(?: valley)?|animal crossing|gta|d&d|dnd|wow|fallout|runescape|monopoly)"
    r",? (?=i\b|my\b)|"
    r"\bmy (?:(?!favou?rite)[\w&]+ )?(?:character|protagonist|narrator)\b|"
    r"\bi (?:dreamt|dreamed|had a dream) (?:that |where )?(?=i\b)|"
    r"\bplay(?:ing)? a character\b|\b(?:for|about|as) an? (?:fictional|fictitious|imaginary|made[- ]up|fake)\b|"
    r"(?P<opening>^(?:write|speak|talk|narrate) (?:from [\w' ]{2,30} (?:view|perspective|pov)|as if you)\b|"
    r"\bonce upon a time\b|\b(?:word problem|math problem|riddle|brain ?teaser|puzzle|scenario):)"
)
_CONTINUES_FICTION = re.compile(r"(?:in it|there|then|he|she|they|his|her|their)\b")


def _only_hires_helper(words: str) -> bool:
    """A tutor's pupil is the writer as they really are, whereas whoever meets a dragon is not."""
    return _HIRES_HELPER.search(words) is not None and not _HAS_PART.search(words)


def role_play(text: str) -> Iterator[Span]:
    """From a set-up until the writer steps out of it. Giving only the assistant a job ("act as a coach") is none."""
    lowered = plain(text)
    playing = False
    for sentence in sentences(text):
        words = sentence.of(lowered)
        if next(matches(_LEAVES_SCENE, words), None) or _ASIDE.match(words):
            playing = False
        playing = playing or _CASTS_BOTH.match(lowered, sentence.start) is not None
        if playing:
            yield sentence
        elif not next(matches(_LEAVES_SCENE, words), None) and (cue := next(matches(_STARTS_SCENE, words), None)):
            playing = not _only_hires_helper(words)
            yield Span(sentence.start + cue.start(), sentence.end)


def fiction(text: str) -> Iterator[Span]:
    """A story's premise, and the sentences that carry it on."""
    lowered = plain(text)
    telling = commissioned = False
    for sentence in sentences(text):
        words = sentence.of(lowered)
        if next(matches(_LEAVES_SCENE, words), None) or _ASIDE.match(words):
            telling = commissioned = False
        elif commissioned or (telling and _CONTINUES_FICTION.match(words)):
            yield sentence
        elif cue := next(matches(_STARTS_FICTION, words), None):
            telling = True
            commissioned = bool(cue["opening"]) or cue["premise"] not in (None, "about a", "about an")
            yield Span(sentence.start + max(cue.start("premise"), cue.start()), sentence.end)
        else:
            telling = False


def in_character(earlier: Iterable[str], text: str) -> Span:
    """The part of `text` that is still inside a role play begun in the writer's earlier turns."""
    playing = False
    for turn in map(plain, earlier):
        for sentence in sentences(turn):
            words = sentence.of(turn)
            if next(matches(_LEAVES_SCENE, words), None):
                playing = False
            elif (cue := next(matches(_STARTS_SCENE, words), None)) and not _only_hires_helper(words):
                # "Pretend you're a pirate" gives the writer no part, so their later turns are their own.
                start = sentence.start + cue.start()
                playing = playing or bool(_STARTS_GAME.search(words) or _HAS_PART.search(turn, start, start + 300))
    if not playing:
        return Span(0, 0)
    leaves = next(matches(_LEAVES_SCENE, plain(text)), None)
    return Span(0, leaves.start() if leaves else len(text))
