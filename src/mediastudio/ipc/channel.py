"""A connection to the process that owns the data folder. Each carries one call.

Any local program can reach a loopback port, so each end first proves that it knows the key in `owner.json`.
"""

import asyncio
import hmac
import secrets

LOOPBACK = "127.0.0.1"
GREETING_SECONDS = 30

_NONCE_BYTES = 16
_PROOF_BYTES = 32
_LENGTH_BYTES = 8


class Channel:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer

    async def greet_host(self, key: str) -> None:
        their_nonce = await self._reader.readexactly(_NONCE_BYTES)
        our_nonce = secrets.token_bytes(_NONCE_BYTES)
        self._writer.write(our_nonce + _proof(key, b"guest", their_nonce))
        await self._expect(_proof(key, b"host", our_nonce))

    async def greet_guest(self, key: str) -> None:
        our_nonce = secrets.token_bytes(_NONCE_BYTES)
        self._writer.write(our_nonce)
        their_nonce = await self._reader.readexactly(_NONCE_BYTES)
        await self._expect(_proof(key, b"guest", our_nonce))
        self._writer.write(_proof(key, b"host", their_nonce))

    def send(self, message: bytes) -> None:
        if not self._writer.is_closing():
            self._writer.write(len(message).to_bytes(_LENGTH_BYTES) + message)

    async def receive(self) -> bytes:
        length = int.from_bytes(await self._reader.readexactly(_LENGTH_BYTES))
        return await self._reader.readexactly(length)

    async def wait_for_hang_up(self) -> None:
        await asyncio.gather(self._reader.read(1), return_exceptions=True)

    async def close(self) -> None:
        self._writer.close()
        await asyncio.gather(self._writer.wait_closed(), return_exceptions=True)

    async def _expect(self, proof: bytes) -> None:
        if not hmac.compare_digest(await self._reader.readexactly(_PROOF_BYTES), proof):
            raise ConnectionRefusedError("The other end does not know the owner's key.")


def _proof(key: str, side: bytes, nonce: bytes) -> bytes:
    return hmac.digest(key.encode(), side + nonce, "sha256")
