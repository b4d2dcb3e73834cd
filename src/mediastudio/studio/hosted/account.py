"""The connection to the hosted service."""

import asyncio
import importlib
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

from mediastudio.backends.hosted.backend import HostedBackend
from mediastudio.backends.hosted.credentials import ApiKey, Credential, find_credential
from mediastudio.backends.hosted.secret_store import Keyring
from mediastudio.backends.protocol import NotRun
from mediastudio.jobs.engine import Engine
from mediastudio.studio.events import Connection, ConnectionChanged, Events


class Account:
    def __init__(self, hosted: HostedBackend, engine: Engine, events: Events) -> None:
        self._hosted = hosted
        self._engine = engine
        self._events = events
        self._keyring = Keyring(hosted.url)
        self._state = ConnectionChanged(Connection.NO_KEY)
        self._has_looked = False
        self._credential: Credential | None = None

    @property
    def has_key(self) -> bool:
        """A browser sign-in counts as a key."""
        return self._hosted.account is not None

    @property
    def service_url(self) -> str:
        return self._hosted.url

    async def fingerprint(self) -> str | None:
        await self.load_key()
        return self._credential.fingerprint if self._credential else None

    async def load_key(self) -> bool:
        """Takes the credential from the environment or the keyring, if there is one. Nothing is sent."""
        if not self._has_looked:
            found = await asyncio.to_thread(find_credential, self._hosted.url)
            if found and not self._has_looked:
                self._use(found, Connection.CONNECTING)
            self._has_looked = True
        return self.has_key

    async def connect(self, pasted: str) -> bool:
        """Tries a key with a free call, then uses it. False means that there was no keyring to keep it in."""
        key = ApiKey.pasted(pasted)
        await self._verify_and_use(key)
        return await asyncio.to_thread(self._keyring.write, key.secret)

    async def sign_in(self, open_url: Callable[[str], Awaitable[object]]) -> bool:
        """Has `open_url` show the sign-in page, and waits for the person. False means no keyring."""
        module = await asyncio.to_thread(importlib.import_module, "mediastudio.backends.hosted.sign_in")
        session = module.SignIn(self._hosted.url)
        await session.authorize(open_url)
        await self._verify_and_use(session)
        return bool(await session.keep())

    async def disconnect(self) -> None:
        self._use(None, Connection.NO_KEY)
        await asyncio.to_thread(self._keyring.write, None)

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Learns the state of the connection from the calls made inside."""
        try:
            yield
        except NotRun as error:
            if self.has_key and (error.needs_person or error.code == "offline"):
                self._set(Connection.REFUSED if error.needs_person else Connection.OFFLINE, error.message)
            raise
        if self.has_key:
            self._set(Connection.CONNECTED)

    async def _verify_and_use(self, credential: Credential) -> None:
        await HostedBackend(self._hosted.url, credential=credential).ready()
        self._use(credential, Connection.CONNECTED)

    def _use(self, credential: Credential | None, connection: Connection) -> None:
        self._has_looked = True
        self._credential = credential
        self._hosted.use(credential)
        self._set(connection)
        self._engine.try_again_now()

    def _set(self, connection: Connection, message: str = "") -> None:
        if (state := ConnectionChanged(connection, message)) != self._state:
            self._state = state
            self._events.send(state)
