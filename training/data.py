"""The labelled conversations: which are trained on, which are set aside, and the names that they give to tools."""

from collections.abc import Sequence
from pathlib import Path

from adapters.reader import outputs
from memory.facts.names import name_key
from memory.facts.relations import relation_named
from memory.values import digest
from sim.labels import OUTSIDE, Conversation, read_labelled

LABELS = Path(__file__).parent / "labels"

_ONE_IN = 14


def divided(data: Path) -> tuple[list[Conversation], list[Conversation]]:
    """Translations of one conversation go the same way. Those set aside all have their facts labelled."""
    training: list[Conversation] = []
    development: list[Conversation] = []
    for each in read_labelled(LABELS, data):
        key = each.id.rpartition("-")[2] if each.kind == "xpersona" else each.id
        (training if int(digest(key), 16) % _ONE_IN or each.kind in outputs.OF_WORDS else development).append(each)
    return training, development


def write_tools(conversations: Sequence[Conversation], file: Path) -> None:
    """From the project's own turns. What they use at work, unless any label gives that name to a place."""
    tools, places = set(), set()
    for each in conversations:
        for fact in (fact for turn in each.turns for fact in turn.facts):
            words = each.words(fact.object)
            is_at_work = each.kind not in OUTSIDE and words[:1].isupper() and "work" in fact.flags
            if relation_named(fact.relation).tool and is_at_work:
                tools.add(name_key(words))
            elif outputs.LABELS[fact.relation].names == "place":
                places.add(name_key(words))
    file.write_text("\n".join(sorted(tools - places)) + "\n", encoding="utf-8")
