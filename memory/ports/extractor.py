"""What an extractor is given, what it gives back, and how it fails."""

from memory.episodes import Episode
from memory.facts.claims import Claim, Mention
from memory.values import Value


class Turn(Value, frozen=True, kw_only=True):
    """A turn to read, with what is needed to understand it."""

    episode: Episode
    earlier: tuple[Episode, ...] = ()
    """The session's last turns of every role, oldest first."""
    known: tuple[Mention, ...] = ()
    """The people and pets in the graph, the most recently mentioned first."""


class Reading(Value, frozen=True):
    claims: tuple[Claim, ...]
    tokens: int = 0
    """What a language model charged for it."""


class ModelRefusedError(Exception):
    """The provider rejects the key, the account or the model's name: waiting will not help."""


class UnreadableError(Exception):
    """The model gave no usable answer for this turn, however it was asked."""

    def __init__(self, reason: str, tokens: int = 0) -> None:
        super().__init__(reason)
        self.tokens = tokens
