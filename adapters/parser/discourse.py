"""Who and what has been spoken of so far, which is what pronouns and fragments lean on."""

from collections import deque
from typing import NamedTuple

from adapters.parser.lexicon.names import GIVEN_NAMES
from memory.facts.claims import USER, Claim, Mention
from memory.facts.roles import ROLES, Gender

_REMEMBERED = 16


class _Referent(NamedTuple):
    mention: Mention | None
    """None for someone who is no part of the speaker's life: a pronoun that means them gives no fact."""
    gender: Gender | None
    piece: int


def gender_of(mention: Mention) -> Gender | None:
    by_role = ROLES[mention.role].gender if mention.role in ROLES else None
    return by_role or (GIVEN_NAMES.get(mention.name.lower().partition(" ")[0]) if mention.type == "person" else None)


class Discourse:
    def __init__(self, known: tuple[Mention, ...]) -> None:
        self._known = known
        self._referents: deque[_Referent] = deque(maxlen=_REMEMBERED)
        self._piece = 0
        self.named: dict[str, Mention] = {}
        for mention in sorted(known, key=lambda each: each.type):  # Their order must not change a reading.
            if mention.name:
                # Two people share this name, and which one is meant is not the parser's to say.
                shared = mention.name.lower() in self.named
                self.named[mention.name.lower()] = Mention(name=mention.name, type=mention.type) if shared else mention
        self.subjects: tuple[Mention, ...] = (USER,)
        """The subject of the latest clause."""
        self.claims: deque[Claim] = deque(maxlen=_REMEMBERED)
        self.sentence: list[str] = []
        """The lower-case words of the sentence being read, after those of any that announced a correction."""
        self.fresh: list[Claim] = []
        """The claims of this turn and of the writer's turn before it: all that a bare correction can mean."""
        self.last_said: list[Claim] = []
        """The claims of the sentence before this one."""
        self.answered = False
        """Someone else has spoken since the writer last did."""
        self.recalled: list[Claim] = []
        """What this turn has repeated from earlier, and not yet disputed."""
        self.topic: Mention | None = None
        """The thing that "it" or "them" would mean."""
        self.correcting = False
        """The sentence being read announces a correction."""
        self.group: tuple[Mention, ...] = ()
        """The people that "they" would mean."""

    def advance(self) -> None:
        self._piece += 1

    def note(self, mention: Mention, gender: Gender | None = None) -> None:
        if mention.name:
            self.named.setdefault(mention.name.lower(), mention)
            if mention.role:
                self.named[mention.name.lower()] = mention
        self._referents.append(_Referent(mention, gender or gender_of(mention), self._piece))

    def note_stranger(self, gender: Gender | None) -> None:
        self._referents.append(_Referent(None, gender, self._piece))

    def antecedent(self, gender: Gender | None) -> Mention | None:
        """Who "she" or "he" means; with no gender, whoever was last spoken of. None when that is unclear."""
        fitting = [each for each in self._referents if gender is None or each.gender in (gender, None)]
        if not fitting:
            return self._only_known(gender)
        latest = [each for each in fitting if each.piece == fitting[-1].piece]
        latest = [each for each in latest if gender and each.gender == gender] or latest
        chosen = latest[-1].mention
        return chosen if all(_same(each.mention, chosen) for each in latest) else None

    def _only_known(self, gender: Gender | None) -> Mention | None:
        fitting = [each for each in self._known if gender and gender_of(each) == gender]
        fitting = fitting or [each for each in self._known if gender and gender_of(each) is None]
        return fitting[0] if len(fitting) == 1 else None


def _same(one: Mention | None, other: Mention | None) -> bool:
    if one is None or other is None:
        return False
    return one.name == other.name if one.name and other.name else one.role == other.role
