"""The language model that a section of the settings chooses. An SDK takes a second to import, so only its users do."""

import os

from adapters.loopback import is_loopback
from config.sections.llm import LanguageModel as ModelSettings
from memory.errors import SetupError
from memory.ports.language_model import LanguageModel

_ADDRESSES = {"anthropic": "https://api.anthropic.com", "openai": "https://api.openai.com/v1"}
"""Given none, an SDK sends the text and the key wherever a variable that was set for another program says."""


def language_model(settings: ModelSettings) -> LanguageModel | None:
    if settings.provider == "none":
        return None
    if settings.provider == "local" and settings.base_url is None:
        raise SetupError("the provider local needs the address of its server in base_url")
    key, address = _key(settings), settings.base_url or _ADDRESSES[settings.provider]
    if settings.provider == "anthropic":
        from adapters.llm.anthropic_messages import AnthropicModel

        return AnthropicModel(settings, key, address, use_proxy=not is_loopback(address))
    from adapters.llm.openai_chat import OpenAIModel

    return OpenAIModel(settings, key, address, use_proxy=not is_loopback(address))


def leaves_machine(settings: ModelSettings) -> bool:
    """Only `local` on a loopback address stays: for the other providers, such an address is a relay to them."""
    if settings.provider != "local":
        return settings.provider != "none"
    return not is_loopback(settings.base_url)


def _key(settings: ModelSettings) -> str:
    if settings.api_key_env is None:
        # Given no key, the SDK would send the environment's OpenAI key to whichever server this is.
        return "none"
    key = os.environ.get(settings.api_key_env, "").strip()
    if not key or not (key.isascii() and key.isprintable()):
        raise SetupError(f"the provider {settings.provider} needs a key in the variable {settings.api_key_env}")
    return key
