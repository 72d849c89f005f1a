"""The scheduled jobs. Each reads one user from the store, writes through the writer, and says if work is left over."""

import asyncio
from datetime import datetime

from actors.actor import Actor
from actors.background.large_model import LargeModel, NoAnswerError
from actors.background.notes import Notes
from actors.background.revising import Reviser
from config.schema import Settings
from memory.background import questions
from memory.background.chains import Guess, guesses
from memory.background.grounds import may_conclude
from memory.background.inference import Reasoner
from memory.background.patterns import observe
from memory.background.schedule import RETENTION_REST
from memory.facts.graph import Edge
from memory.forgetting.retention import cutoff_of, long_archived
from memory.ports.graph import GraphStore
from memory.values import UserKey, Value, digest


class _Concluded(Value, frozen=True):
    keys: frozenset[str] = frozenset()
    """Digests of what has been concluded, by which a fact that the user deleted is not concluded again."""
    asked: str = ""
    """A digest of the last question that the model dealt with."""


class Jobs:
    def __init__(self, actor: Actor, graph: GraphStore) -> None:
        self._actor = actor
        self._graph = graph
        self._vectors = actor.peers.vectors()
        self._has_vectors = False
        self._model = LargeModel(actor, graph)
        self._concluded = Notes(graph, "concluded", _Concluded)
        self.revision = Reviser(actor, graph, self._model).revise

    async def retention(self, user: UserKey) -> bool:
        # Whole, as time alone can archive any fact. It runs hours after a change, and spares the writer a look.
        contents, now = await self._graph.load(user), self._actor.clock.now()
        settings, edges = self._actor.deployment.settings_of(contents.head), contents.edges
        if await self._has_past_retention(user, edges, now, settings):
            await self._actor.peers.writer(user).apply_retention(user)
            gone = {edge.id for edge in long_archived(edges, now, settings)}
            edges = [edge for edge in edges if edge.id not in gone]
        return await self._has_past_retention(user, edges, now + RETENTION_REST, settings)

    async def inference(self, user: UserKey) -> bool:
        head = await self._graph.head(user)
        settings, generation = self._actor.deployment.settings_of(head), head.generation
        limits = settings.background
        if not may_conclude(settings) or not limits.max_inferred_edges or limits.max_inference_depth < 2:
            return False
        # Whole, as a new fact may form a chain with any old one. It runs once in a window of the user's schedule.
        contents = await self._graph.load(user, evidence=True)
        before = (await self._concluded.get(user, "inference"))[0] or _Concluded()
        now = self._actor.clock.now()
        reasoner = Reasoner(contents, now, settings)
        premises = reasoner.premises()
        found = await asyncio.to_thread(guesses, premises, limits.max_inference_depth)
        asked, waits = before.asked, False
        try:
            asked, proposed = await self._propose(user, premises, limits.max_inference_depth, asked)
            found += proposed
        except NoAnswerError as error:
            waits = error.try_again
        evidence = reasoner.accepted(found, before.keys)
        if evidence:  # Only now are the turns worth loading, for what they say against it.
            whole = contents._replace(episodes=(await self._graph.load(user, episodes=True)).episodes)
            evidence = await asyncio.to_thread(Reasoner(whole, now, settings).accepted, found, before.keys)
        if evidence:
            await self._actor.peers.writer(user).conclude(user, generation, evidence)
        after = _Concluded(before.keys | reasoner.inferred() | {item.id for item in evidence}, asked)
        if after != before:
            await self._concluded.put(user, after, "inference", generation=generation)
        return waits

    async def clustering(self, user: UserKey) -> bool:
        if not may_conclude(self._actor.deployment.settings_of(await self._graph.head(user))):
            return False
        if not self._has_vectors:
            await self._vectors.open()
            self._has_vectors = True
        # Whole, as a pattern may lie across any of the turns. It runs once in a window of the user's schedule.
        contents, rows = await self._graph.load(user, evidence=True, episodes=True), await self._vectors.load(user)
        settings, generation = self._actor.deployment.settings_of(contents.head), contents.head.generation
        before = (await self._concluded.get(user, "clustering"))[0] or _Concluded()
        vectors = dict(zip(rows.ids, rows.vectors, strict=True))
        seen = await asyncio.to_thread(observe, contents, vectors, before.keys, self._actor.clock.now(), settings)
        if seen.evidence or seen.withdrawn:
            await self._actor.peers.writer(user).conclude(user, generation, seen.evidence, seen.withdrawn)
        if seen.keys != before.keys:
            await self._concluded.put(user, _Concluded(frozenset(seen.keys)), "clustering", generation=generation)
        return False

    async def _has_past_retention(self, user: UserKey, edges: list[Edge], at: datetime, settings: Settings) -> bool:
        cutoff = cutoff_of(at, settings)
        if cutoff and (oldest := await self._graph.oldest_episode(user)) and oldest < cutoff:
            return True
        return bool(long_archived(edges, at, settings))

    async def _propose(self, user: UserKey, premises: list[Edge], depth: int, asked: str) -> tuple[str, list[Guess]]:
        if not self._model.is_chosen:
            return asked, []
        facts = premises[: questions.MOST_FACTS]
        episodes = await self._graph.episodes(user, {key for edge in facts for key in edge.episode_ids})
        sendable = {episode.id for episode in episodes if not episode.local_only}
        facts = sorted((edge for edge in facts if sendable.issuperset(edge.episode_ids)), key=lambda edge: edge.id)
        question = questions.numbered_facts(facts, depth)
        if len(facts) < 2 or digest(question) == asked:
            return asked, []
        reply = await self._model.ask(user.tenant, questions.INFERRING, question, questions.Inferences)
        return digest(question), list(questions.guesses_in(reply, facts))
