"""The two places where Qdrant can run, and all that differs between them."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from qdrant_client import QdrantClient, models

from adapters.loopback import is_loopback
from memory.errors import SetupError

KEYWORDS = "keywords"
_TIMEOUT_SECONDS = 10


@dataclass(frozen=True)
class Server:
    uri: str
    api_key: str | None = field(repr=False)
    threads = 4

    def __str__(self) -> str:
        return f"Qdrant at {self.uri}"

    def connect(self) -> QdrantClient:
        # With no port of its own, the client takes the address as it is written.
        return QdrantClient(
            url=self.uri,
            port=None,
            api_key=self.api_key,
            timeout=_TIMEOUT_SECONDS,
            check_compatibility=False,
            trust_env=not is_loopback(self.uri),
        )

    def index_payload(self, client: QdrantClient, collection: str) -> None:
        for name in ("tenant", "owner", "index"):
            schema = models.KeywordIndexParams(type=models.KeywordIndexType.KEYWORD, is_tenant=name == "tenant")
            client.create_payload_index(collection, name, schema)
        hashes = models.IntegerIndexParams(type=models.IntegerIndexType.INTEGER, lookup=True, range=False)
        client.create_payload_index(collection, KEYWORDS, hashes)

    def scrub(self) -> None:
        """The server's optimiser drops deleted points in its own time."""


@dataclass(frozen=True)
class LocalFolder:
    path: Path
    threads = 1

    def __str__(self) -> str:
        return f"Qdrant's folder {self.path}"

    def connect(self) -> QdrantClient:
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            return QdrantClient(path=str(self.path))
        except RuntimeError as error:
            raise SetupError(f"{self} is held by another process; local mode serves one at a time") from error
        except (OSError, ValueError, sqlite3.DatabaseError) as error:
            raise SetupError(f"cannot open {self}: {error}. It holds only derived data, and may be deleted") from error

    def index_payload(self, client: QdrantClient, collection: str) -> None:
        """Local mode has no indexes: it looks at every point."""

    def scrub(self) -> None:
        """Local mode keeps points in SQLite files, whose free space still holds the deleted ones."""
        for file in self.path.glob("collection/*/storage.sqlite"):
            with closing(sqlite3.connect(file)) as db:
                db.execute("VACUUM")
