"""The line from a command to the process that owns its data folder, with one connection for each call.

Messages are pickled, which is safe only because each end first proves that it can read the owner's card.
"""

import asyncio
import enum
import hmac
import json
import pickle
import secrets
from pathlib import Path
from typing import Any, NamedTuple

from mediastudio import __version__
from mediastudio.errors import StudioError
from mediastudio.folders import write_secret
from mediastudio.ipc.caller_settings import CallerSettings

LOOPBACK = "127.0.0.1"
GREETING_SECONDS = 30

# Stopping one of these half-way and calling it again does no harm, so a hand-over need not wait for it.
_REPEATABLE = {
    "jobs.wait",
    "assets.import_paths",
    "assets.import_url",
    "conversions.convert",
    "exports.save",
    "transcription.quote",
    "transcript_exports.save",
    "exports.back_up",
    "exports.restore",
}
_NOT_UNDERSTOOD = (
    "The running Media Studio and this command do not understand each other, as happens after an update. "
    "Close its window, or run `mediastudio serve --stop`, and try again."
)
_NONCE = 16
_PROOF = 32
_LENGTH = 8


class Role(enum.IntEnum):
    """An owner gives way to a higher one."""

    COMMAND = 1
    SERVER = 2
    WINDOW = 3


class OperationCall(NamedTuple):
    operation: str  # Such as `jobs.wait`.
    arguments: tuple[Any, ...] = ()
    options: dict[str, Any] = {}  # noqa: RUF012 (it is never changed)
    terms: CallerSettings | None = None  # With each call, since the owner may change between two.

    @property
    def is_repeatable(self) -> bool:
        return self.operation in _REPEATABLE


class ProgressPlaceholder:
    """Stands in a call for the caller's progress function."""


class Unanswered(Exception):
    """The owner has gone, and the call may be made again to the next one."""


class OwnerAddress(NamedTuple):
    """How to reach the owner."""

    port: int
    key: str
    version: str = __version__

    def save(self, path: Path) -> None:
        write_secret(path, json.dumps(self._asdict()))

    @classmethod
    def read(cls, path: Path) -> "OwnerAddress":
        card = cls(**json.loads(path.read_bytes()))
        if card.version != __version__:
            message = f"Media Studio {card.version} is using {path.parent}, and this is {__version__}."
            raise StudioError("folder_in_use", f"{message} Close it and try again.")
        return card


class Channel:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer

    async def greet_host(self, key: str) -> None:
        theirs = await self._reader.readexactly(_NONCE)
        ours = secrets.token_bytes(_NONCE)
        self._writer.write(ours + _proof(key, b"guest", theirs))
        await self._check(_proof(key, b"host", ours))

    async def greet_guest(self, key: str) -> None:
        self._writer.write(ours := secrets.token_bytes(_NONCE))
        theirs = await self._reader.readexactly(_NONCE)
        await self._check(_proof(key, b"guest", ours))
        self._writer.write(_proof(key, b"host", theirs))

    def send(self, *message: Any) -> None:
        if not self._writer.is_closing():
            packed = pickle.dumps(message)
            self._writer.write(len(packed).to_bytes(_LENGTH) + packed)

    async def receive(self) -> Any:
        length = int.from_bytes(await self._reader.readexactly(_LENGTH))
        packed = await self._reader.readexactly(length)
        try:
            return pickle.loads(packed)
        except Exception as error:  # Unpickling runs constructors, which may raise anything.
            raise StudioError("version_mismatch", _NOT_UNDERSTOOD) from error

    async def hung_up(self) -> None:
        await asyncio.gather(self._reader.read(1), return_exceptions=True)

    async def close(self) -> None:
        self._writer.close()
        await asyncio.gather(self._writer.wait_closed(), return_exceptions=True)

    async def _check(self, proof: bytes) -> None:
        if not hmac.compare_digest(await self._reader.readexactly(_PROOF), proof):
            raise ConnectionRefusedError("The other end does not have the owner's card.")


def _proof(key: str, side: bytes, nonce: bytes) -> bytes:
    return hmac.digest(key.encode(), side + nonce, "sha256")
