"""What proves who we are: an API key from the environment or the keyring, or a browser sign-in."""

import hashlib
import logging
import os
from dataclasses import dataclass, field
from typing import Protocol

from mediastudio.backends.protocol import NotRun

KEY_VARIABLE = "CORESPEED_API_KEY"
_KEYRING_NAME = "Media Studio"

log = logging.getLogger(__name__)


class Credential(Protocol):
    @property
    def fingerprint(self) -> str:
        """Tells credentials apart, and is safe to store."""

    async def token(self, rejected: str | None = None) -> str:
        """The bearer token. Given the one that the service has just rejected, another if there is one."""


@dataclass(frozen=True)
class ApiKey:
    secret: str = field(repr=False)

    @classmethod
    def pasted(cls, text: str) -> "ApiKey":
        return cls(text.strip().removeprefix("Bearer ").strip())

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.secret.encode(errors="replace")).hexdigest()[:16]

    async def token(self, rejected: str | None = None) -> str:
        if (
            not self.secret
            or not self.secret.isascii()
            or not self.secret.isprintable()
            or " " in self.secret
        ):
            advice = "Keys start with sk-cs and have no spaces."
            raise NotRun("invalid_api_key", "That is not an API key.", advice, needs_person=True)
        return self.secret


class Keyring:
    """One secret for each service URL, so that it never goes to another service. These methods block."""

    def __init__(self, service_url: str) -> None:
        self._url = service_url

    def read(self) -> str | None:
        import keyring

        try:
            return keyring.get_password(_KEYRING_NAME, self._url)
        except keyring.errors.KeyringError as error:
            log.info("No keyring: %s", type(error).__name__)
            return None

    def write(self, secret: str | None) -> bool:
        """None forgets the secret. False means that there is no keyring."""
        import keyring

        try:
            if secret is None:
                keyring.delete_password(_KEYRING_NAME, self._url)
            else:
                keyring.set_password(_KEYRING_NAME, self._url, secret)
        except keyring.errors.KeyringError:
            return False
        return True


def find_credential(service_url: str) -> Credential | None:
    """From the environment, or else the keyring. This blocks."""
    if key := os.environ.get(KEY_VARIABLE, "").strip():
        return ApiKey.pasted(key)
    saved = Keyring(service_url).read()
    if saved and saved.startswith("{"):
        from mediastudio.backends.hosted.sign_in import SignIn

        return SignIn(service_url, saved)
    return ApiKey(saved) if saved else None
