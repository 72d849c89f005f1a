"""A gateway's right to kill and start actors: its lease, as far as it can tell by its own clock."""

import asyncio
import time


class Mandate:
    def __init__(self, epoch: int) -> None:
        self.epoch = epoch
        """The actors refuse a lower one than they have seen."""
        self._until = 0.0
        self._extended = asyncio.Event()

    def extend(self, until: float) -> None:
        """Count from before the store was asked, so that it ends here sooner than there."""
        self._until = until
        self._extended.set()

    def doubt(self) -> None:
        self._until = 0

    async def valid(self) -> None:
        """Returns once it is."""
        while time.monotonic() >= self._until:
            self._extended.clear()
            await self._extended.wait()
