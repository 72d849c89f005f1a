"""What is said at start-up about settings that are valid: warnings, and values that cannot be served.

The rules that reject a configuration are in the schema, beside their keys.
"""

import re
from collections.abc import Callable, Iterator, Mapping

from config.presets import PRESETS
from config.schema import Llm, Neo4j, Settings, VectorStore
from config.validation import value_at


def _preset_is_masked(settings: Settings) -> bool:
    """True of a file that spells out every default and then changes only the level."""
    balanced = PRESETS["balanced"].items()
    chosen = settings.profile.proactivity_level
    return chosen != "balanced" and all(value_at(settings, key) == value for key, value in balanced)


_WARNINGS: tuple[tuple[Callable[[Settings], bool], str], ...] = (
    (
        lambda s: s.confidence.archive_threshold >= s.extraction.min_storage_confidence,
        "confidence.archive_threshold is not below extraction.min_storage_confidence: "
        "a fact may be archived as soon as it is stored",
    ),
    (
        lambda s: s.llm.small.temperature >= 0.5,
        "llm.small.temperature is 0.5 or more: extraction is less reliable",
    ),
    (
        lambda s: s.profile.quiet_hours.start == s.profile.quiet_hours.end,
        "profile.quiet_hours starts when it ends: there are no quiet hours",
    ),
    (
        lambda s: s.background.max_inference_depth > 5,
        "background.max_inference_depth is over 5: deep chains are expensive and speculative",
    ),
    (
        _preset_is_masked,
        "profile.proactivity_level has no effect: every key of its preset is also set explicitly",
    ),
)


def warnings_about(settings: Settings) -> list[str]:
    """What is allowed but probably not meant."""
    return [warning for applies, warning in _WARNINGS if applies(settings)]


def _unset(key: str, variable: str | None, environ: Mapping[str, str]) -> Iterator[str]:
    if variable is not None and not environ.get(variable, "").strip():
        yield f"{key}: the environment variable {variable} is not set"


def _models(llm: Llm, environ: Mapping[str, str]) -> Iterator[str]:
    for name, model in (("llm.small", llm.small), ("llm.large", llm.large)):
        if model.provider == "local" and model.base_url is None:
            yield f"{name}.base_url: the provider local needs the address of its server"
        if model.provider != "none":
            yield from _unset(f"{name}.provider is {model.provider}, which needs a key", model.api_key_env, environ)


def _graph(neo4j: Neo4j, environ: Mapping[str, str]) -> Iterator[str]:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9.-]{2,62}", neo4j.database):
        yield (
            f"storage.neo4j.database: Neo4j refuses the name {neo4j.database}; it takes 3 to 63 letters, digits, dots "
            "and dashes, with no underscore (the Community edition has only neo4j)"
        )
    yield from _unset("storage.neo4j.password_env", neo4j.password_env, environ)


def _vectors(store: VectorStore, environ: Mapping[str, str]) -> Iterator[str]:
    if store.provider != "sqlite":
        yield from _unset("storage.vector_store.api_key_env", store.api_key_env, environ)
    if store.embedding_base_url is not None:
        yield from _unset("storage.vector_store.embedding_api_key_env", store.embedding_api_key_env, environ)
        if "//api.openai.com" in store.embedding_base_url and store.embedding_api_key_env is None:
            yield "storage.vector_store.embedding_api_key_env: OpenAI's endpoint needs a key"
    elif store.embedding_model.startswith("text-embedding-"):
        yield (
            f"storage.vector_store.embedding_model: {store.embedding_model} does not run on this machine; set "
            "embedding_base_url and embedding_api_key_env, or remove embedding_model and embedding_dimensions"
        )


def unservable(settings: Settings, environ: Mapping[str, str]) -> list[str]:
    """The values that are valid but cannot work here, each with its key and what to change."""
    neo4j = settings.storage.neo4j if settings.storage.graph_provider == "neo4j" else None
    return [
        *_models(settings.llm, environ),
        *(_graph(neo4j, environ) if neo4j else ()),
        *_vectors(settings.storage.vector_store, environ),
    ]
