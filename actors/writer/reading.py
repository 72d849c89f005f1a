"""Has turns read by the configured source, and decides what happens when a language model cannot do it."""

from collections.abc import Sequence
from itertools import takewhile
from typing import TYPE_CHECKING

from actors.backoff import Breaker
from actors.spending import Spending
from actors.writer.committer import Committer
from memory.errors import ActorDiedError, UnavailableError
from memory.extraction.findings import Findings
from memory.ports.extractor import Turn

if TYPE_CHECKING:
    from actors.messages.extractor import ExtractorMessages

_LONGEST_OUTAGE_PAUSE = 10
_LONGEST_REFUSAL_PAUSE = 300


class Reader:
    def __init__(self, committer: Committer) -> None:
        self.spending = Spending(committer.deployment, committer.graph, str(committer.fence.partition))
        self.outage = Breaker(_LONGEST_OUTAGE_PAUSE)
        self.refusal = Breaker(_LONGEST_REFUSAL_PAUSE)
        self._model = committer.deployment.settings.llm.small

    async def read(self, tenant: str, turns: Sequence[Turn], extractor: "ExtractorMessages") -> list[Findings]:
        """The findings of the first turns, at least one."""
        if self._model.provider == "none":
            return await extractor.read_locally(turns)
        if turns[0].episode.local_only:
            return await extractor.read_locally(list(takewhile(lambda turn: turn.episode.local_only, turns)))
        if await self.spending.exhausted(tenant) is None and self.refusal.allows():
            findings = await self._ask(turns[0], extractor)
            if findings.tokens:
                await self.spending.spend(tenant, findings.tokens)
            if findings.refusal is None:
                return [findings]
        return await extractor.read_locally(turns[:1])

    async def _ask(self, turn: Turn, extractor: "ExtractorMessages") -> Findings:
        waits = self._model.fallback == "queue_retry"
        if waits and not self.outage.allows():
            raise UnavailableError(self.outage.reason)
        try:
            findings = await extractor.ask_model(turn)
        except ActorDiedError:
            raise
        except UnavailableError as error:
            if waits:
                self.outage.failed(str(error))
                raise
            return Findings(error=f"skipped, as llm.small.fallback says: {error}")
        self.outage.succeeded()
        if findings.refusal is None:
            self.refusal.succeeded()
        else:
            self.refusal.failed(findings.refusal)
        return findings
