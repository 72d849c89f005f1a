"""What every actor can be asked."""

from collections.abc import Sequence
from typing import Protocol

from memory.values import UserKey


class ActorMessages(Protocol):
    async def changed(self, users: Sequence[UserKey]) -> None: ...
    async def caught_up(self) -> bool: ...
