"""Signing in through the browser: OAuth with PKCE, by the MCP SDK, with its tokens in the keyring."""

import asyncio
import json
import secrets
from collections.abc import Awaitable, Callable

from mcp.client import oauth

from mediastudio.backends.hosted.failures import failure
from mediastudio.backends.hosted.replies import as_object, parse_object, text_of
from mediastudio.backends.hosted.secret_store import Keyring
from mediastudio.errors import StudioError, first_line


class SignIn:
    """A credential, and also the store that the SDK keeps its tokens in."""

    def __init__(self, service_url: str, saved: str | None = None) -> None:
        earlier = parse_object(saved or "")
        # Tokens change with each refresh, so they cannot serve as the fingerprint.
        self.fingerprint = text_of(earlier, "id") or secrets.token_hex(8)
        self._values: dict[str, str] = as_object(earlier.get("values"))
        self._keyring = Keyring(service_url)
        self._is_kept = saved is not None
        self._saving = asyncio.Lock()
        self._auth = oauth.OAuthApp("Media Studio", store=self).auth(service_url, user_id="person")

    async def authorize(self, open_url: Callable[[str], Awaitable[object]]) -> None:
        try:
            await oauth.authorize_in_browser(self._auth, open_url=open_url)
        except oauth.OAuthUnavailableError:
            raise failure("offline") from None
        except oauth.OAuthError as error:
            reason = first_line(error).rstrip(".")
            raise StudioError(
                "sign_in_failed", f"Not signed in: {reason}. Try again, or paste a key."
            ) from None

    async def token(self, rejected: str | None = None) -> str:
        try:
            return await self._auth.get_access_token(rejected_token=rejected)
        except oauth.OAuthUnavailableError:
            raise failure("offline") from None
        except oauth.OAuthError:
            raise failure("invalid_jwt") from None

    async def keep(self) -> bool:
        """Saves to the keyring, now and after each refresh. False means that there is no keyring."""
        self._is_kept = True
        async with self._saving:
            saved = json.dumps({"id": self.fingerprint, "values": self._values})
            return await asyncio.to_thread(self._keyring.write, saved)

    async def get(self, key: oauth.StoreKey, /) -> str | None:
        return self._values.get(str(key))

    async def compare_and_set(
        self, key: oauth.StoreKey, expected: str | None, value: str | None, ttl: int | None, /
    ) -> bool:
        if self._values.get(str(key)) != expected:
            return False
        if value is None:
            del self._values[str(key)]
        else:
            self._values[str(key)] = value
        if self._is_kept:
            await self.keep()
        return True
