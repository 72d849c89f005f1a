"""What the processes of a deployment agree on: which gateway supervises, and small entries that expire.

Time is the store's own, so the nodes' clocks need not agree. Nothing here holds a user's words or belongs in a backup.
"""

from typing import NamedTuple, Protocol


class Lease(NamedTuple):
    holder: str
    epoch: int
    """Rises with each new holder, so that what an earlier one still orders can be refused."""


class Coordination(Protocol):
    async def open(self) -> None: ...

    async def close(self) -> None: ...

    async def claim(self, holder: str, seconds: float) -> Lease:
        """Take the lease for this long, unless another's still runs. Returns the one that runs now."""

    async def lease(self) -> Lease | None:
        """The one that runs now."""

    async def release(self, holder: str) -> None:
        """End the lease, if it is this holder's."""

    async def put(self, key: str, body: str, seconds: float, group: str = "") -> None: ...

    async def get(self, key: str) -> str | None: ...

    async def take(self, key: str) -> str | None:
        """Get and remove. Of those who take it at once, one gets it."""

    async def keys(self, group: str) -> list[str]:
        """The first to expire first."""

    async def break_locks(self, idle_seconds: float) -> int:
        """Roll back the graph's transactions that hold up another and have been silent this long. Returns how many.

        A process that is cut off in the middle of a commit would otherwise keep its successor waiting.
        """
