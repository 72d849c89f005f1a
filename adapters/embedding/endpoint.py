"""Embeddings from an OpenAI-compatible endpoint."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import openai

from adapters.loopback import is_loopback
from memory.errors import UnavailableError
from memory.ports.vectors import Vectors

BATCH = 64
TIMEOUT_SECONDS = 30


class EndpointEmbedder:
    """Every failure is an outage: no text is to blame for a rejected key, so the work waits until it is mended."""

    def __init__(self, model: str, base_url: str | None, api_key: str | None, dimensions: int | None) -> None:
        self.name = f"{model}/{dimensions}" if dimensions else model
        self._model = model
        self._dimensions = dimensions
        # Given no key, the SDK would send the environment's OpenAI key to whichever server this is.
        self._client = openai.AsyncOpenAI(
            base_url=base_url,
            api_key=api_key or "none",
            timeout=TIMEOUT_SECONDS,
            max_retries=0,
            http_client=openai.DefaultAsyncHttpxClient(trust_env=not is_loopback(base_url)),
        )

    async def embed(self, texts: Sequence[str]) -> Vectors:
        if not texts:
            return np.zeros((0, self._dimensions or 0), np.float32)
        return np.concatenate([await self._batch(texts[at : at + BATCH]) for at in range(0, len(texts), BATCH)])

    async def close(self) -> None:
        await self._client.close()

    async def _batch(self, texts: Sequence[str]) -> Vectors:
        # The server's own message is left out of errors: it may quote the input.
        try:
            reply = await self._client.embeddings.create(
                model=self._model,
                input=list(texts),
                dimensions=self._dimensions or openai.omit,
                encoding_format="float",
            )
        except openai.APIStatusError as error:
            raise UnavailableError(f"the embedding endpoint answered {error.status_code} for {self._model}") from None
        except (openai.APIError, ValueError) as error:
            raise UnavailableError(f"the embedding endpoint gave no answer ({type(error).__name__})") from None
        with suppress(AttributeError, TypeError, ValueError):
            vectors = np.array([row.embedding for row in sorted(reply.data, key=lambda row: row.index)], np.float32)
            lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
            if vectors.shape == (len(texts), self._dimensions or vectors.shape[1]) and (lengths > 0).all():
                unit: Vectors = vectors / lengths
                return unit
        raise UnavailableError("the embedding endpoint did not return one vector of the set size for each text")
