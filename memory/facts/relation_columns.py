"""What a row of `relations` can say of a relation. The rules ask these, never a relation's name."""

from typing import Literal, NamedTuple

from experience_memory.wire.fields import EntityType, Hedge, PrivacyLevel, Sentiment, Stance, TemporalType

Form = Literal["words", "personal name", "years", "birth date", "children"]
Group = Literal["", "doing", "having", "wishing", "liking"]
Ending = Literal["quitting", "selling", "cancelling", "buying"]


class Synonyms(NamedTuple):
    """Other ways in which a model writes a relation, and what they say besides."""

    words: str
    sentiment: Sentiment = "mild"
    hedge: Hedge = "none"
    stance: Stance = "holds"


class Recheck(NamedTuple):
    """How to ask whether a fact still holds."""

    question: str
    weight: float
    """How much a wrong belief matters."""
    cues: tuple[str, ...] = ()
    """What a conversation is about when this comes up naturally."""


class Alerts(NamedTuple):
    """How much an outside event that names the object matters, by its source."""

    news: float = 0
    market: float = 0
    deal: float = 0
    email: float = 0
    calendar: float = 0
    other: float = 0


class Relation(NamedTuple):
    # How it is written.
    wording: str
    """The predicate of a statement; `{}` stands for the object."""
    denial: str
    temporal_type: TemporalType = "state"
    cardinality: Literal["one", "few", "many"] = "many"
    """One: a new value retires the old. Few: only when the speaker says that it replaces it. Many: never."""
    object_type: EntityType = "thing"
    level: PrivacyLevel = "L2"
    form: Form = "words"
    """Decides how a value is checked, joined with another account of it, and moved on by time."""
    strongly: str = ""
    perhaps: str = ""
    soon: str = ""
    """These three are its wording when it is said with feeling, with doubt, or of the near future."""

    # What it says of someone.
    role: str = ""
    """For kinship: what the subject is to the object."""
    preference: bool = False
    aversion: bool = False
    """To affirm it is to say no to the object."""
    pastime: bool = False
    """Its object is enjoyed, and may be shared with someone or given to them."""
    health: bool = False
    home: bool = False
    job: bool = False
    livelihood: bool = False
    """It may answer what someone does for a living."""
    plan: bool = False
    attribute: bool = False
    """Its object is a state or a kind of the subject: vegan, married, deceased."""
    ownership: bool = False
    """This is also how a pet is tied to someone."""
    tool: bool = False
    rule: bool = False
    """Its object is a whole instruction for the work."""

    # How it changes.
    opposites: tuple[str, ...] = ()
    family: str = ""
    """Relations of one family can retire each other, so their evidence is weighed together."""
    group: Group = ""
    """To end one relation of a group ends the others with the same object."""
    near: tuple[str, ...] = ()
    """Outside its group, what another reader may have written for the same words."""
    ends_with: tuple[str, ...] = ()
    """What goes too when it ends with no object named, as in "I was fired"."""
    ended_by: tuple[Ending, ...] = ()
    as_a_plan: tuple[str, str] | None = None
    """The relation and object that it is kept as when it is told with a date still ahead."""
    decays: bool = True
    scope: Literal["everywhere", "speaker", "project"] = "speaker"
    """Said in a project, it holds everywhere, or does so when said of the speaker, or stays there."""

    # How it is read.
    synonyms: tuple[Synonyms, ...] = ()
    introduces: Literal["", "pets", "anyone"] = ""
    """Whom its object may make known: "has a sister", "owns a dog"."""
    after_as: bool = False
    """Taken for granted in "as a nurse, should I..."."""
    after_my: bool = False
    """Taken for granted in "my job at...", "my trip to..."."""
    only_once_begun: bool = False
    """After "will", and with no date, it is not stored."""
    costly_to_miss: bool = False
    vague: bool = False
    """Its object carries the meaning, so it may repeat a fact of any other relation."""

    # How it is recalled.
    asked_as: str = ""
    """The words that a question uses for it, beyond those in its statement. A change raises `INDEX_RECIPE`."""
    importance: float = 0
    """In a profile. Without one, it counts by whether it is of health or a preference."""

    # What is done unasked.
    delicate: bool = False
    """Never brought up first."""
    recheck: Recheck | None = None
    alerts: Alerts = Alerts()
    alerts_for_anyone: bool = False
    """Also when it is not the user's own fact."""
    proper: bool = False
    """An event must write its object with a capital: Apple is not an apple."""
    tickers: bool = False
    """An object that looks like a ticker has its price watched."""
    public: bool = False
    """Its object may be an organization, whose fate can be looked up."""
    inferable: bool = False
    """A language model may propose it."""
    shared_with: tuple[str, ...] = ()
    """The roles that probably have the same object."""
    draws_to_origin: bool = False
    """It suggests an interest in the place that its object comes from."""

    @property
    def is_tie(self) -> bool:
        """Whether it can be what joins a person or a pet to someone."""
        return bool(self.role) or self.ownership

    @property
    def is_wish(self) -> bool:
        """Wanted, but not planned."""
        return self.group == "wishing" and not self.plan
