"""The relation vocabulary, with all that each relation does in its row. Any other is kept under its own verb."""

from collections.abc import Callable
from functools import lru_cache

from memory.facts.claims import Mention
from memory.facts.relation_columns import Alerts, Recheck, Relation, Synonyms
from memory.facts.roles import ROLES, Role, is_pet, role_words

_AT_HOME = ("weather forecast", "restaurants near me", "moving house")
_AT_WORK = ("career advice", "my day at work")


def tie_for(role: str) -> str:
    """The relation that joins someone in this role to whom they belong."""
    return "owns" if is_pet(role) else f"{role}_of"


def _kinship(name: str, role: Role) -> Relation:
    words = role_words(name)
    return Relation(
        f"is {{}}'s {words}",
        f"is not {{}}'s {words}",
        cardinality="one" if role.cardinality == "one" else "many",
        object_type="person",
        family="partnership" if role.family == "partner" else "",
        decays=False,
        role=name,
    )


def _as_a_verb(name: str) -> Relation:
    words = name.replace("_", " ").replace("{", "{{").replace("}", "}}")
    return Relation(f"{words} {{}}", f"{_denied(words)} {{}}")


def _denied(words: str) -> str:
    verb, _, rest = words.partition(" ")
    if verb in ("is", "was", "can"):
        return f"{verb} not {rest}".strip()
    if not verb.endswith("s") or verb.endswith("ss"):
        return f"never {words}"
    if verb == "has":
        base = "have"
    elif verb.endswith("ies") and len(verb) > 4:
        base = f"{verb[:-3]}y"
    else:
        base = verb[:-2] if verb.endswith(("ches", "shes", "sses", "xes", "oes")) else verb[:-1]
    return f"does not {base} {rest}".strip()


# fmt: off
RELATIONS: dict[str, Relation] = {
    "name": Relation(
        "is called {}", "is not called {}", "trait", "one", "value", "L3", "personal name",
        decays=False, scope="everywhere", costly_to_miss=True, asked_as="name", importance=1.0,
        synonyms=(Synonyms("named called goes_by name_is first_name full_name"),),
    ),
    "age": Relation(
        "is {} years old", "is not {} years old", "state", "one", "value", form="years", soon="is turning {}",
        scope="everywhere", after_as=True, asked_as="age", importance=0.7,
        synonyms=(Synonyms("aged years_old age_is"), Synonyms("turning turns", stance="upcoming")),
    ),
    "birthday": Relation(
        "has birthday {}", "does not have birthday {}", "state", "one", "value", "L3", "birth date",
        decays=False, scope="everywhere", asked_as="born birth", importance=0.6,
        synonyms=(Synonyms("born_on date_of_birth birth_date birthdate birthday_is birthday_on birthday_in"),),
    ),
    "lives_in": Relation(
        "lives in {}", "does not live in {}", "state", "one", "place", "L3", home=True,
        as_a_plan=("planning", "move to {}"), scope="everywhere", after_my=True, only_once_begun=True,
        synonyms=(
            Synonyms("lives lives_at living_in resides_in based_in located_in location residence city"),
            Synonyms("moved_to relocated_to", stance="started"),
            Synonyms("lived_in", stance="past"),
            Synonyms("moved_from", stance="ended"),
        ),
        asked_as="home city town address based location", importance=0.9,
        recheck=Recheck("{do} {who} still live in {}?", 0.8, _AT_HOME),
        alerts=Alerts(other=0.6), proper=True,
        inferable=True, shared_with=("wife", "husband", "spouse", "roommate", "neighbor"),
    ),
    "works_at": Relation(
        "works at {}", "does not work at {}", "state", "few", "organization", "L3", job=True, livelihood=True,
        ends_with=("works_as",), ended_by=("quitting",), after_my=True, only_once_begun=True,
        synonyms=(
            Synonyms("works_for working_at working_for employed_at employed_by employer company"),
            Synonyms("worked_at worked_for", stance="past"),
        ),
        asked_as="job employer company", importance=0.85,
        recheck=Recheck("{do} {who} still work at {}?", 0.75, _AT_WORK),
        alerts=Alerts(news=0.95, other=0.95), proper=True, public=True,
        inferable=True, shared_with=("colleague", "boss"),
    ),
    "works_as": Relation(
        "works as {}", "does not work as {}", "state", "few", "concept", job=True, livelihood=True,
        near=("is",), ends_with=("works_at",), ended_by=("quitting",), after_as=True, only_once_begun=True,
        synonyms=(
            Synonyms("working_as employed_as occupation job job_title profession role"),
            Synonyms("worked_as", stance="past"),
        ),
        asked_as="job profession occupation career living", importance=0.85,
        recheck=Recheck("{be} {who} still working as {a} {}?", 0.7, _AT_WORK), inferable=True,
    ),
    "studies": Relation(
        "studies {}", "does not study {}", "state", "few", "concept", livelihood=True,
        group="doing", ends_with=("studies_at",), ended_by=("quitting", "cancelling"), after_my=True,
        synonyms=(Synonyms("studying majors_in learning learns"),),
        asked_as="school college university degree major", importance=0.7,
        recheck=Recheck("{be} {who} still studying {}?", 0.65), draws_to_origin=True,
    ),
    "likes": Relation(
        "likes {}", "does not like {}", "trait", strongly="loves {}", perhaps="may like {}",
        preference=True, pastime=True, opposites=("dislikes",), family="taste", group="liking", scope="everywhere",
        synonyms=(
            Synonyms("enjoys fond_of fan_of a_fan_of into liked enjoyed"),
            Synonyms("loves adores loved passionate_about obsessed_with favorite favourite", "strong"),
        ),
        asked_as="like love enjoy favorite hobby preference", recheck=Recheck("{be} {who} still into {}?", 0.45),
        alerts=Alerts(deal=0.85, other=0.75), alerts_for_anyone=True, inferable=True, draws_to_origin=True,
    ),
    "dislikes": Relation(
        "dislikes {}", "does not dislike {}", "trait", strongly="hates {}", perhaps="may dislike {}",
        preference=True, aversion=True, opposites=("likes", "prefers"), family="taste",
        synonyms=(
            Synonyms("disliked not_a_fan_of"),
            Synonyms("hates detests loathes despises hated cant_stand cannot_stand", "strong"),
        ),
        asked_as="dislike hate avoid preference",
    ),
    "prefers": Relation(
        "prefers {}", "does not prefer {}", "trait", perhaps="may prefer {}",
        preference=True, opposites=("dislikes",), family="taste", group="liking",
        synonyms=(Synonyms("favors favours preference preferred"),), asked_as="like favorite",
        recheck=Recheck("{do} {who} still prefer {}?", 0.45), inferable=True, draws_to_origin=True,
    ),
    "wants": Relation(
        "wants {}", "does not want {}", "wish", perhaps="may want {}",
        preference=True, group="wishing", ended_by=("cancelling", "buying"), scope="project",
        synonyms=(Synonyms("wants_to would_like wishes wishes_for desires hopes_for hopes_to goal wish"),),
        asked_as="wish", recheck=Recheck("{be} {who} still thinking about {}?", 0.55),
        alerts=Alerts(deal=1.0, email=0.75, other=0.85), alerts_for_anyone=True,
    ),
    "planning": Relation(
        "is planning {}", "is not planning {}", "wish", object_type="event",
        plan=True, group="wishing", ended_by=("cancelling",), scope="project", after_my=True,
        synonyms=(
            Synonyms("plans plans_to planning_to intends_to plans_for"),
            Synonyms("considering considers thinking_about thinking_of", hedge="moderate"),
        ),
        importance=0.65, alerts=Alerts(deal=0.8, email=0.9, calendar=0.9, other=0.85),
    ),
    "interested_in": Relation(
        "is interested in {}", "is not interested in {}", "trait", preference=True, pastime=True, group="liking",
        synonyms=(Synonyms("interest interest_in curious_about"),),
        recheck=Recheck("{be} {who} still interested in {}?", 0.45),
        alerts=Alerts(news=0.85, other=0.85), inferable=True, draws_to_origin=True,
    ),
    "invested_in": Relation(
        "is invested in {}", "is not invested in {}", group="having", ended_by=("selling",),
        synonyms=(Synonyms("invests_in investment_in shares_in"),), delicate=True,
        alerts=Alerts(news=0.85, market=0.95, other=0.85), proper=True, tickers=True, public=True,
    ),
    "tracks": Relation(
        "tracks {}", "does not track {}", group="doing", ended_by=("quitting", "cancelling"), scope="project",
        synonyms=(Synonyms("tracking monitors"),),
        alerts=Alerts(news=0.9, market=0.95, deal=0.85, email=0.75, other=0.9), tickers=True, public=True,
    ),
    "uses": Relation(
        "uses {}", "does not use {}", tool=True,
        group="doing", ended_by=("quitting", "selling", "cancelling"), scope="project", synonyms=(Synonyms("using"),),
        recheck=Recheck("{do} {who} still use {}?", 0.4), public=True, inferable=True,
    ),
    "owns": Relation(
        "owns {}", "does not own {}", ownership=True, group="having", ended_by=("selling",), scope="project",
        synonyms=(Synonyms("owner_of possesses"),), introduces="pets", only_once_begun=True,
    ),
    "allergic_to": Relation(
        "is allergic to {}", "is not allergic to {}", "trait", object_type="concept", level="L3",
        health=True, decays=False, scope="everywhere", costly_to_miss=True,
        synonyms=(Synonyms("allergy allergy_to allergies allergic"),),
    ),
    "has_condition": Relation(
        "has {}", "does not have {}", "trait", object_type="concept", level="L3", health=True, decays=False,
        synonyms=(Synonyms("condition diagnosed_with suffers_from medical_condition health_condition"),),
        asked_as="health medical condition",
    ),
    "has_children": Relation(
        "has {}", "does not have {}", "state", "one", "value", form="children", decays=False,
        synonyms=(Synonyms("has_kids number_of_children"),), asked_as="children family", importance=0.8,
    ),
    "is": Relation(
        "is {}", "is not {}", "trait", object_type="concept", attribute=True, livelihood=True,
        synonyms=(Synonyms("is_a is_an am are"),), after_as=True, vague=True, importance=0.6, delicate=True,
    ),
    "has": Relation(
        "has {}", "does not have {}", group="having", ended_by=("selling", "cancelling"), scope="project",
        synonyms=(Synonyms("have has_a"),), introduces="anyone", vague=True, delicate=True,
    ),
    "has_rule": Relation(
        "has a rule at work: {}", "does not have the rule at work: {}", object_type="concept",
        rule=True, asked_as="convention",
    ),
    "decided": Relation(
        "has decided at work: {}", "has not decided at work: {}", object_type="concept",
        rule=True, asked_as="decision",
    ),
    **{tie_for(name): _kinship(name, role) for name, role in ROLES.items() if not is_pet(name)},
}
# fmt: on

NO_VERB = "does"
"""For a doing whose verb was not found."""

_VERBS = {
    NO_VERB: Relation("does {}", "does not {}"),
    "did": Relation("did this: {}", "never did this: {}", "episode", object_type="event"),
    "drives": _as_a_verb("drives")._replace(group="having", ended_by=("selling",)),
    "follows": _as_a_verb("follows")._replace(alerts=Alerts(news=0.9, market=0.9, other=0.9)),
    "learns": _as_a_verb("learns")._replace(draws_to_origin=True),
    "speaks": _as_a_verb("speaks")._replace(inferable=True),
    "studies_at": _as_a_verb("studies_at")._replace(public=True),
    "supports": _as_a_verb("supports")._replace(alerts=Alerts(news=0.8, other=0.8)),
}
"""Outside the vocabulary, which models are offered and tenants may not redefine, yet with something to say."""

DECEASED = Mention(name="deceased", type="concept")
DEATH = "is", DECEASED
"""The relation and object of the fact that someone has died."""

SAME_AS = "same_as"
"""Not a fact but a link: its subject is another name for its object, as with a nickname or a corrected name."""


@lru_cache(maxsize=4096)
def relation_named(name: str) -> Relation:
    return RELATIONS.get(name) or _VERBS.get(name) or _as_a_verb(name)


def relations_where(holds: Callable[[Relation], object]) -> tuple[str, ...]:
    return tuple(name for name, relation in (RELATIONS | _VERBS).items() if holds(relation))


RULES = relations_where(lambda relation: relation.rule)
BIRTHDAYS = relations_where(lambda relation: relation.form == "birth date")
PLANS = relations_where(lambda relation: relation.plan)
WISHES = relations_where(lambda relation: relation.is_wish)
PASTIMES = relations_where(lambda relation: relation.pastime)
