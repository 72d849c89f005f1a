"""What the network says of each token. The order is that of the trained weights: changing it means training again."""

from itertools import accumulate
from typing import Literal, NamedTuple

from memory.ports.extractor import ASKS, SENSITIVE, UNOWNED


class Label(NamedTuple):
    """What the network's word for a relation means to the reader."""

    relation: str = ""
    """The name that it is stored under, where that is another."""
    kind: Literal["named", "open", "taste", "wish"] = "named"
    """Claims of one kind are calibrated together."""
    near: str = ""
    """Doubt between labels that share this is no doubt of the fact."""
    one_at_a_time: bool = False
    """So it can end without its object being named."""
    is_broader: bool = False
    """It names the kind of its object."""
    verb: Literal["", "habit", "event"] = ""
    """It is stored under the speaker's own verb."""
    of_a_tool: str = ""
    """The label that is meant when the object is a known tool: "We moved to Vercel"."""
    names: Literal["", "name", "place", "employer"] = ""
    """Training swaps objects that are names of one sort."""


LABELS = {
    "name": Label(names="name"),
    "age": Label(),
    "birthday": Label(),
    "lives_in": Label(one_at_a_time=True, of_a_tool="uses", names="place"),
    "is_from": Label(names="place"),
    "works_at": Label(one_at_a_time=True, names="employer"),
    "works_as": Label(near="being", one_at_a_time=True),
    "studies": Label(one_at_a_time=True),
    "studies_at": Label(one_at_a_time=True),
    "likes": Label(kind="taste", near="liking"),
    "dislikes": Label(kind="taste"),
    "prefers": Label(kind="taste", near="liking"),
    "interested_in": Label(kind="taste", near="liking"),
    "wants": Label(kind="wish", near="wishing"),
    "planning": Label(kind="wish", near="wishing"),
    "owns": Label(near="having"),
    "has": Label(kind="open", near="having"),
    "uses": Label(),
    "invested_in": Label(),
    "tracks": Label(),
    "speaks": Label(),
    "allergic_to": Label(),
    "has_condition": Label(),
    "has_children": Label(),
    "diet": Label("is", near="being", one_at_a_time=True, is_broader=True),
    "status": Label("is", near="being", one_at_a_time=True, is_broader=True),
    "is": Label(kind="open", near="being"),
    "do": Label("does", kind="open", verb="habit"),
    "did": Label(kind="open", verb="event"),
    "rule": Label("has_rule", near="ruling"),
    "decided": Label(near="ruling"),
}
RELATIONS = tuple(LABELS)
ROLES = (
    *("wife", "husband", "spouse", "partner", "girlfriend", "boyfriend", "fiancee", "fiance", "ex_partner"),
    *("mother", "father", "stepmother", "stepfather", "daughter", "son", "child", "sister", "brother", "sibling"),
    *("grandmother", "grandfather", "granddaughter", "grandson", "grandchild", "aunt", "uncle", "niece", "nephew"),
    *("cousin", "mother_in_law", "father_in_law", "sister_in_law", "brother_in_law", "daughter_in_law", "son_in_law"),
    *("friend", "roommate", "neighbor", "classmate", "colleague", "boss", "cofounder", "client", "teacher"),
    *("landlord", "doctor", "dentist", "therapist", "lawyer", "accountant", "trainer", "coach", "mentor", "tutor"),
    *("assistant", "dog", "cat", "rabbit", "hamster", "parrot", "bird", "horse", "turtle", "tortoise", "guinea_pig"),
    *("ferret", "gecko", "snake", "pet"),
)
SPANS = ("object", "person", "name", "verb", "time")
OUTSIDE, BEGINS, CONTINUES = range(3)
CHOICES: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(SPANS, ("outside", "begins", "continues")),
    "relation": RELATIONS,
    "stance": ("holds", "not", "started", "ended", "past", "soon", "wrong"),
    "hedge": ("none", "think", "maybe"),
    "reference": ("here", "earlier", "any"),
    "role": ROLES,
    "standing": ("holds", "not", "ended", "past", "wrong", "died"),
}
"""One of each holds. The first five mark spans, the next four are of an object, and the last two of a person."""
FLAGS = ("instead", "strong", "implied", "work", "health", "region")
"""Any of these may hold of an object."""
OF_SENTENCES = (*UNOWNED, *SENSITIVE)
OF_WORDS = ("credential", "named")
"""A secret itself, and a word that is someone's name."""
MARKS = (*OF_SENTENCES, *ASKS, "topic", "due", *OF_WORDS)
"""Any of these may hold of a stretch. A topic and a due time lie inside a request."""
POINTERS = ("subject", "verb", "when", "first", "last", "name", "owner")
"""Each leads from a span to a token: to its segment's opening for none, and to its closing for one out of sight.

`first` and `last` bound what a word like 'it' stands for.
"""

_SIZES = {name: len(choices) for name, choices in CHOICES.items()} | {"flags": len(FLAGS), "marks": len(MARKS)}
COLUMNS = {
    name: slice(end - size, end) for (name, size), end in zip(_SIZES.items(), accumulate(_SIZES.values()), strict=True)
}
WIDTH = sum(_SIZES.values())
