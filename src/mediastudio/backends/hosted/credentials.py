"""What proves who we are: an API key from the environment or the keyring, or a browser sign-in."""

import hashlib
import os
import re
from dataclasses import dataclass, field
from typing import Protocol

from mediastudio.backends.hosted.secret_store import Keyring
from mediastudio.backends.protocol import NotRun

KEY_VARIABLE = "CORESPEED_API_KEY"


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
        if not re.fullmatch("[!-~]+", self.secret):  # Only these characters are safe in a header.
            advice = "Keys start with sk-cs and have no spaces."
            raise NotRun("invalid_api_key", "That is not an API key.", advice, needs_person=True)
        return self.secret


def find_credential(service_url: str) -> Credential | None:
    """From the environment, or else the keyring. This blocks."""
    if key := os.environ.get(KEY_VARIABLE, "").strip():
        return ApiKey.pasted(key)
    saved = Keyring(service_url).read()
    if saved and saved.startswith("{"):
        from mediastudio.backends.hosted.sign_in import SignIn

        return SignIn(service_url, saved)
    return ApiKey(saved) if saved else None
