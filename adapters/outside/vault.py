"""Encrypts the credentials of feeds and webhooks. The key is never in the stores that hold what it sealed."""

import base64
import hashlib
import os
import secrets
from pathlib import Path

import msgspec

from adapters.private_files import write_private
from memory.errors import InvalidError, SetupError
from memory.values import UserKey

KEY_VARIABLE = "EM_VAULT_KEY"

_SHORTEST_KEY = 24
_NONCE_BYTES = 12


class SealedError(InvalidError):
    """The credential was sealed under another key, or for another user."""


def vault_secret(data_dir: Path) -> str:
    """From the environment, or else from the data folder, where it is made on first use."""
    file = data_dir / "vault.key"
    secret = os.environ.get(KEY_VARIABLE, "").strip()
    if not secret:
        if not file.exists():
            write_private(file, secrets.token_urlsafe(32), overwrite=False)
        secret = file.read_text().strip()
    if len(secret) < _SHORTEST_KEY:
        raise SetupError(f"the vault's key ({KEY_VARIABLE}, or else {file}) needs at least {_SHORTEST_KEY} characters")
    return secret


class Vault:
    def __init__(self, secret: str) -> None:
        from cryptography.hazmat.primitives.ciphers.aead import AESGCM

        self._cipher = AESGCM(hashlib.sha256(secret.encode()).digest())

    def seal(self, owner: UserKey, text: str) -> str:
        """ASCII, which opens only for the same owner."""
        nonce = os.urandom(_NONCE_BYTES)
        return base64.b64encode(nonce + self._cipher.encrypt(nonce, text.encode(), msgspec.json.encode(owner))).decode()

    def open(self, owner: UserKey, sealed: str) -> str:
        from cryptography.exceptions import InvalidTag

        raw = base64.b64decode(sealed)
        try:
            return self._cipher.decrypt(raw[:_NONCE_BYTES], raw[_NONCE_BYTES:], msgspec.json.encode(owner)).decode()
        except InvalidTag:
            raise SealedError("the credential was stored under another vault key; enter it again") from None
