"""What erasing a user, or a change to their settings, would delete."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from actors.stretches import said_by
from actors.writer.committer import Committer
from experience_memory.wire.forgetting import Preview
from memory.episodes import Episode
from memory.errors import NotFoundError
from memory.forgetting import views
from memory.forgetting.retention import cutoff_of, past_retention
from memory.values import UserKey


async def of_erasure(committer: Committer, user: UserKey, buried: Sequence[Episode]) -> Preview:
    # Whole, as the preview lists all that would go.
    contents, records = await committer.graph.load(user, episodes=True), await committer.graph.records(user)
    head, turns = contents.head, [*contents.episodes, *buried]
    if not (head.last_seq or head.overrides or contents.edges or turns or records):
        raise NotFoundError(f"nothing is stored of a user called {user.user!r}; ids are case-sensitive")
    kinds = [record.kind for record in records]
    return views.listed(
        contents.edges, turns, committer.clock.now(), committer.deployment.settings_of(head), kinds=kinds
    )


async def of_settings(committer: Committer, user: UserKey, patch: dict[str, Any], *, by_model: bool) -> Preview:
    deployment, now = committer.deployment, committer.clock.now()
    async with committer.holding(user):
        head, edges = await committer.head(user), list((await committer.ledger(user)).edges.values())
    overrides = deployment.configuration.patch_user(head.overrides, patch, by_model=by_model)
    before, after = (deployment.settings_of(each) for each in (head, replace(head, overrides=overrides)))
    old = await said_by(committer.graph, user, cutoff_of(now, after)) if "privacy" in patch else []
    already = {item.id for items in past_retention(edges, old, now, before) for item in items}
    facts, turns = past_retention(edges, old, now, after)
    facts, turns = (
        [each for each in facts if each.id not in already],
        [each for each in turns if each.id not in already],
    )
    return views.listed(facts, turns, now, after)
