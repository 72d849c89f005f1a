"""What every actor is told when it starts, and the adapters that follow from it."""

import os
import socket
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path

from adapters.clocks import SystemClock, WarpClock
from adapters.outside.vault import Vault, vault_secret
from adapters.stores import needs_one_owner, store_names
from config.layers import Configuration
from config.schema import Settings
from memory.changes import Head
from memory.errors import SetupError
from memory.ports.clock import Clock
from memory.ports.vectors import Embedder
from memory.recall.passages import INDEX_RECIPE
from memory.values import digest

VERSION = version("experience-memory")

_FIXED = ("llm", "storage", "actors")


@dataclass
class Deployment:
    configuration: Configuration
    """Replaced when the operator's file is reloaded."""
    data_dir: Path
    clock_file: Path | None = None
    """Set only by the simulator."""
    is_on_cluster: bool = False
    _vault_secret: str = field(init=False, repr=False)
    _machine: str = field(init=False)

    def __post_init__(self) -> None:
        """Runs in `em serve` alone: the actors get a copy, so no other node needs the file."""
        self._vault_secret = vault_secret(self.data_dir)
        self._machine = socket.gethostname()

    @property
    def settings(self) -> Settings:
        return self.configuration.settings

    @property
    def is_shared(self) -> bool:
        """Whether it may have several gateways. SQLite's files are in the data folder, which one server holds."""
        return self.is_on_cluster and "sqlite" not in store_names(self.settings.storage).values()

    @property
    def terms(self) -> dict[str, str]:
        """What gateways must agree on to use each other's actors, by the words for it. It holds no secret."""
        settings = self.settings
        terms = {
            "its release": VERSION,
            **{f"the settings under {name}": settings.model_dump_json(include={name}) for name in _FIXED},
            "extraction.reader_folder": str(settings.extraction.reader_folder),
            "the vault's key (EM_VAULT_KEY)": self._vault_secret,
        }
        if needs_one_owner(settings.storage):
            terms["its machine, which holds the vector store's folder"] = self._machine
        if not self.is_shared:
            terms["its data folder"] = str(self.data_dir)
        return {words: digest(value) for words, value in terms.items()}

    @property
    def fingerprint(self) -> str:
        return digest(self.terms)

    @property
    def index_name(self) -> str:
        vectors = self.settings.storage.vector_store
        return f"{vectors.embedding_model}/{vectors.embedding_dimensions or 'own'}/{INDEX_RECIPE}"

    def settings_of(self, head: Head) -> Settings:
        return self.configuration.for_user(head.overrides, head.zone)

    def clock(self) -> Clock:
        return SystemClock() if self.clock_file is None else WarpClock(self.clock_file)

    def vault(self) -> Vault:
        return Vault(self._vault_secret)

    def embedder(self) -> Embedder:
        """Imports only what the chosen embedder needs, since most actors need neither."""
        chosen = self.settings.storage.vector_store
        if chosen.embedding_base_url is not None:
            from adapters.embedding.endpoint import EndpointEmbedder

            key = os.environ.get(chosen.embedding_api_key_env or "")
            return EndpointEmbedder(
                chosen.embedding_model, str(chosen.embedding_base_url), key, chosen.embedding_dimensions
            )
        from adapters.embedding.model import DEFAULT_EMBEDDER, locate_embedder
        from adapters.embedding.multilingual import BridgedEmbedder
        from adapters.embedding.onnx import OnnxEmbedder
        from adapters.reader.published import require_published

        folder = locate_embedder(chosen.embedding_model)
        if folder is None:
            raise SetupError(f"the embedding model {chosen.embedding_model} is missing on this node; run `em prepare`")
        embedder = OnnxEmbedder(chosen.embedding_model, folder, threads=1)
        if chosen.embedding_model != DEFAULT_EMBEDDER:
            return embedder
        return BridgedEmbedder(embedder, require_published(self.settings.extraction.reader_folder))
