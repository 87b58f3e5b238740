"""Encrypts and authenticates tokens, so that seeing one does not show the dice to come.

Sealed bytes are the key's id (4) and then AES-SIV of the token. AES-SIV needs no nonce, so a retry
gets the same token from any replica.
"""

from collections.abc import Iterable

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESSIV
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from rollwright_core.games.errors import Reason, RuleError

MIN_KEY_BYTES = 16

_ID_BYTES = 4
_CIPHER_KEY_BYTES = 64


class TokenKeys:
    """All of the keys open tokens, and the first seals them, unless `seals` is off."""

    def __init__(self, keys: Iterable[bytes] = (), seals: bool = True) -> None:
        self._ciphers: dict[bytes, AESSIV] = {}
        for key in keys:
            hkdf = HKDF(SHA256(), _ID_BYTES + _CIPHER_KEY_BYTES, None, b"rollwright token")
            derived = hkdf.derive(key)
            self._ciphers.setdefault(derived[:_ID_BYTES], AESSIV(derived[_ID_BYTES:]))
        self.seals = seals and bool(self._ciphers)

    def seal(self, data: bytes) -> bytes:
        key_id, cipher = next(iter(self._ciphers.items()))
        return key_id + cipher.encrypt(data, None)

    def open(self, sealed: bytes) -> bytes | None:
        """What was sealed, or None if it has been changed."""
        key_id = sealed[:_ID_BYTES]
        if key_id not in self._ciphers:
            rule, why = (
                ("wrong_key", "lacks that key") if self._ciphers else ("no_key", "has no token key")
            )
            message = f"the token is sealed, and this server {why}: see --token-key-file"
            raise RuleError(Reason.UNKNOWN_TOKEN_KEY, message, rule=rule)
        try:
            return self._ciphers[key_id].decrypt(sealed[_ID_BYTES:], None)
        except InvalidTag:
            return None


NO_KEYS = TokenKeys()
