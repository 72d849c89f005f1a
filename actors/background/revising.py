"""The revision job: withdraws what has lost its ground, and has the user asked about what may have changed."""

import json
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

import msgspec

from actors.actor import Actor
from actors.background.large_model import LargeModel, NoAnswerError
from actors.background.notes import Notes
from actors.logs import log
from config.schema import Settings
from memory.background import questions, revision
from memory.background.inference import Reasoner
from memory.errors import ServiceError
from memory.facts.graph import Edge
from memory.ports.graph import GraphStore
from memory.values import UserKey, Value


class _Revised(Value, frozen=True):
    cursor: str = ""
    """The last fact of a pass that is under way."""
    checked: dict[str, datetime] = msgspec.field(default_factory=dict)
    """When each public fact was last searched for, by its id."""


class Reviser:
    def __init__(self, actor: Actor, graph: GraphStore, model: LargeModel) -> None:
        self._actor = actor
        self._graph = graph
        self._model = model
        self._revised = Notes(graph, "revised", _Revised)

    async def revise(self, user: UserKey) -> bool:
        # Whole, as any inference may have lost its ground. It runs once in a window of the user's schedule.
        contents, now = await self._graph.load(user, evidence=True), self._actor.clock.now()
        settings, peers = self._actor.deployment.settings_of(contents.head), self._actor.peers
        reasoner = Reasoner(contents, now, settings)
        if unfounded := reasoner.unfounded():
            await peers.writer(user).conclude(user, contents.head.generation, [], unfounded)
        await peers.proactive(user).check_gaps(user)

        before = (await self._revised.get(user))[0] or _Revised()
        batch, more = revision.batch_after(contents.edges, before.cursor, settings)
        for suggestion in revision.about_plans(batch, contents.edges, now, settings):
            await peers.proactive(user).offer(user, suggestion, contents.head.generation)
        checked = {key: at for key, at in before.checked.items() if now - at < revision.CHECK_EVERY}
        names = ((edge, revision.public_name(edge, reasoner.entities, settings)) for edge in batch)
        owed = [(edge, name) for edge, name in names if name and edge.id not in checked and self._may_search(settings)]
        for edge, name in owed[: settings.background.max_verification_searches]:
            if not await self._verify(user, contents.head.generation, edge, name, settings):
                break
            checked[edge.id] = now
        after = _Revised(batch[-1].id if more else "", checked)
        if after != before:
            await self._revised.put(user, after, generation=contents.head.generation)
        return more or any(edge.id not in checked for edge, _ in owed) or revision.ends_soon(contents.edges, now)

    def _may_search(self, settings: Settings) -> bool:
        own, operators = settings.background, self._actor.deployment.settings.background
        allowed = own.enable_public_fact_verification and operators.enable_public_fact_verification
        return allowed and own.verification_url is not None and own.max_verification_searches > 0

    async def _verify(self, user: UserKey, generation: int, edge: Edge, name: str, settings: Settings) -> bool:
        """Whether the search could be made."""
        from adapters.feeds.search import news_of

        try:
            findings = revision.since_stated(edge, await news_of(str(settings.background.verification_url), name))
        except ServiceError as error:
            log.warning("public facts cannot be checked: %s", error)
            return False
        if suggestion := revision.about_a_change(edge, await self._reports(user.tenant, name, findings)):
            await self._actor.peers.proactive(user).offer(user, suggestion, generation)
        return True

    async def _reports(self, tenant: str, name: str, findings: Sequence[revision.Finding]) -> list[revision.Finding]:
        if self._model.is_chosen and len(findings) > 1:
            results = [{"number": n, "title": each.title, "text": each.text} for n, each in enumerate(findings, 1)]
            question = json.dumps({"organization": name, "results": results}, ensure_ascii=False)
            with suppress(NoAnswerError):
                verdict = await self._model.ask(tenant, questions.CHECKING, question, questions.Verdict)
                return [each for n, each in enumerate(findings, 1) if n in verdict.reporting_a_change]
        return revision.reporting_a_change(name, findings)
