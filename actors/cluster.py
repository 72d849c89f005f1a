"""Asking Ray's head which actors there are, and so whether this process still reaches it."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import ray
from ray.exceptions import RayError


class Directory:
    """While the head is away a question blocks its thread, so there is one thread and one question at a time."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="directory")
        self._asking: asyncio.Future[list[str] | None] | None = None

    async def names(self, seconds: float) -> list[str] | None:
        """Of the namespace's actors; None if the head does not answer in time."""
        if self._asking is None or self._asking.done():
            self._asking = asyncio.wrap_future(self._thread.submit(_named_actors))
        asking = self._asking
        await asyncio.wait([asking], timeout=seconds)
        return asking.result() if asking.done() else None


def _named_actors() -> list[str] | None:
    try:
        return list(ray.util.list_named_actors())
    except RayError:
        return None
