"""The connection to the hosted service."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from mediastudio.backends.hosted.backend import HostedBackend
from mediastudio.backends.hosted.keys import clean_key, find_key, save_key
from mediastudio.backends.protocol import NotRun
from mediastudio.jobs.engine import Engine
from mediastudio.studio.events import Connection, ConnectionChanged, Events


class Account:
    def __init__(self, hosted: HostedBackend, engine: Engine, events: Events) -> None:
        self._hosted, self._engine, self._events = hosted, engine, events
        self._state = ConnectionChanged(Connection.NO_KEY)

    @property
    def has_key(self) -> bool:
        return self._hosted.account is not None

    async def load_key(self) -> bool:
        """Takes the key from the environment or the keyring, if there is one. Nothing is sent."""
        if not self.has_key and (key := await asyncio.to_thread(find_key, self._hosted.url)):
            self._use(key, Connection.CONNECTING)
        return self.has_key

    async def connect(self, pasted: str) -> bool:
        """Tries a key with a free call, then uses it. False means that there was no keyring to keep it in."""
        key = clean_key(pasted)
        await anext(HostedBackend(self._hosted.url, 1, key).list_models())
        self._use(key, Connection.CONNECTED)
        return await asyncio.to_thread(save_key, self._hosted.url, key)

    async def disconnect(self) -> None:
        self._use(None, Connection.NO_KEY)
        await asyncio.to_thread(save_key, self._hosted.url, None)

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

    def _use(self, key: str | None, connection: Connection) -> None:
        self._hosted.use_key(key)
        self._set(connection)
        self._engine.try_again_now()

    def _set(self, connection: Connection, message: str = "") -> None:
        if (state := ConnectionChanged(connection, message)) != self._state:
            self._state = state
            self._events.send(state)
