"""The process that owns a data folder: what it is, how to reach it, and what it can be asked about itself."""

import asyncio
import enum
import json
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import NamedTuple

from mediastudio import __version__
from mediastudio.errors import StudioError
from mediastudio.folders import write_secret
from mediastudio.ipc.operations import PROTOCOL
from mediastudio.studio.events import Events, WindowWanted

# The protocol is part of this text, and no field of its own, so that the first release can read it too.
VERSION = f"{__version__} (protocol {PROTOCOL})"

_STAYING_SECONDS = 0.2
_AWAITING_REPLY = (
    "Another Media Studio is waiting for a paid transcript or answer, which would be lost if it gave way. "
    "Try again when that has come."
)


class Role(enum.IntEnum):
    """An owner gives way to a higher one."""

    COMMAND = 1
    SERVER = 2
    WINDOW = 3


class OwnerAddress(NamedTuple):
    """What `owner.json` holds. Only this user can read it, so knowing `key` is the right to call."""

    port: int
    key: str
    version: str = VERSION

    def save(self, path: Path) -> None:
        write_secret(path, json.dumps(self._asdict()))

    @classmethod
    def read(cls, path: Path) -> "OwnerAddress":
        stored = json.loads(path.read_bytes())
        if stored["version"] != VERSION:
            message = f"Media Studio {stored['version']} is using {path.parent}, and this is {VERSION}."
            raise StudioError("folder_in_use", f"{message} Close it and try again.")
        return cls(**stored)


class OwnerOperations:
    def __init__(self, role: Role, events: Events, may_leave: Callable[[], Awaitable[bool]]) -> None:
        self._role = role
        self._events = events
        self._may_leave = may_leave

    async def role(self) -> Role:
        return self._role

    async def raise_window(self) -> bool:
        """False if this owner has no window."""
        if self._role is Role.WINDOW:
            self._events.send(WindowWanted())
        return self._role is Role.WINDOW

    async def leave(self) -> None:
        """Asks it to give up the data folder, which a window never does."""
        if self._role is not Role.WINDOW and not await self._may_leave():
            raise StudioError("folder_in_use", _AWAITING_REPLY)


async def stay_for_replies(may_leave: Callable[[], Awaitable[bool]], on_staying: Callable[[], None]) -> None:
    """A paid reply comes only to the folder's owner, which must stay for it, whoever asked."""
    if not await may_leave():
        on_staying()
        while not await may_leave():
            await asyncio.sleep(_STAYING_SECONDS)
