"""Where the graph, the vectors and the queues are kept."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, SecretStr, model_validator

from config.sections.fields import Positive, Section, Variable, WebAddress, address
from experience_memory.wire.fields import Name

GraphProvider = Literal["sqlite", "neo4j"]
QueueProvider = Literal["sqlite", "redis", "nats"]
VectorProvider = Literal["sqlite", "qdrant", "chroma"]

_QUEUE_SCHEMES = {"redis": ("redis", "rediss", "unix"), "nats": ("nats", "tls")}
_CHROMA_NAME = r"(?=.{3})[A-Za-z0-9]+(?:(?:\.|[_-]+)[A-Za-z0-9]+)*"


class Graph(Section):
    provider: GraphProvider | None = Field(
        None, description="Where the graph is kept: `sqlite` or `neo4j`. Unset, `neo4j` if that section is present."
    )


class Neo4j(Section):
    uri: Annotated[str, address("bolt", "bolt+s", "bolt+ssc", "neo4j", "neo4j+s", "neo4j+ssc")] = Field(
        "bolt://localhost:7687", description="The Neo4j server."
    )
    database: Name = Field("neo4j", description="The database; the Community edition has only this one.")
    user: Name = Field("neo4j", description="The account to sign in with.")
    password: SecretStr | None = Field(None, description="Its password; with none, the service does not sign in.")
    password_env: Variable | None = Field(None, description="The variable that holds the password instead.")
    max_connections: Positive = Field(20, description="The size of each process's connection pool.")
    query_timeout_ms: Positive = Field(5000, description="How long one query may take.")

    @model_validator(mode="after")
    def _one_password(self) -> Self:
        if self.password is not None and self.password_env is not None:
            raise ValueError("give password or password_env, not both")
        return self


class VectorStore(Section):
    provider: VectorProvider = Field("sqlite", description="Where vectors are kept.")
    uri: WebAddress | None = Field(None, description="The Qdrant or Chroma server.")
    path: Path | None = Field(None, description="A folder for Qdrant's local mode, in place of a server.")
    api_key_env: Variable | None = Field(None, description="The variable that holds the server's key.")
    collection: Name = Field("episodes", description="The collection on that server.")
    embedding_model: Name = Field("Xenova/all-MiniLM-L6-v2", description="The model that turns text into vectors.")
    embedding_dimensions: Positive | None = Field(None, description="The vectors' length; unset, the model's own.")
    embedding_base_url: WebAddress | None = Field(
        None, description="An OpenAI-compatible endpoint that serves the model; unset, it runs on this machine."
    )
    embedding_api_key_env: Variable | None = Field(None, description="The variable that holds that endpoint's key.")

    @model_validator(mode="after")
    def _one_place(self) -> Self:
        if self.provider == "qdrant" and (self.uri is None) == (self.path is None):
            raise ValueError("qdrant needs either a uri (a server) or a path (its local mode)")
        if self.provider == "chroma" and (self.uri is None or self.path is not None):
            raise ValueError("chroma needs a uri (a server), and takes no path")
        if self.provider == "chroma" and not re.fullmatch(_CHROMA_NAME, self.collection):
            raise ValueError("chroma's collection takes 3 or more letters and digits, with . _ or - between them")
        return self


class Queue(Section):
    provider: QueueProvider = Field("sqlite", description="Where the queues are kept.")
    uri: Annotated[str, address(*_QUEUE_SCHEMES["redis"], *_QUEUE_SCHEMES["nats"])] = Field(
        "redis://localhost:6379", description="The Redis or NATS server, with the account if it needs one."
    )
    monitoring_uri: WebAddress | None = Field(
        None, description="NATS's monitoring port, where the service checks that each write is synced."
    )
    inbound_queue: Name = Field("em:inbound", description="The name of the queue of reported turns.")
    outbound_queue: Name = Field("em:outbound", description="The name of the queue of probes and starters.")
    max_queue_size: Positive = Field(10_000, description="The backlog at which reports are answered with 429.")
    ttl_hours: Positive = Field(72, description="When an undelivered outbound item expires. Reports never do.")

    @model_validator(mode="after")
    def _two_queues(self) -> Self:
        if self.inbound_queue == self.outbound_queue:
            raise ValueError("inbound_queue and outbound_queue must differ")
        return self

    @model_validator(mode="after")
    def _its_own_address(self) -> Self:
        schemes = _QUEUE_SCHEMES.get(self.provider)
        if schemes and urlsplit(self.uri).scheme not in schemes:
            raise ValueError(f"{self.provider} needs a uri that starts with {' or '.join(f'{s}://' for s in schemes)}")
        return self


class Storage(Section):
    graph: Graph = Graph()
    neo4j: Neo4j | None = None
    vector_store: VectorStore = VectorStore()
    queue: Queue = Queue()

    @model_validator(mode="before")
    @classmethod
    def _chosen_neo4j_has_a_section(cls, given: Any) -> Any:
        graph = given.get("graph") if isinstance(given, dict) else None
        if isinstance(graph, dict) and graph.get("provider") == "neo4j" and given.get("neo4j") is None:
            return given | {"neo4j": {}}
        return given

    @property
    def graph_provider(self) -> GraphProvider:
        return self.graph.provider or ("sqlite" if self.neo4j is None else "neo4j")
