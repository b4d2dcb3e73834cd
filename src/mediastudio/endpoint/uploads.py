"""One-use tickets, and the uploads that redeem them."""

import asyncio
import hmac
import secrets
import tempfile
import time
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import JSONResponse

from mediastudio.agents.roster import Agent
from mediastudio.endpoint.asset_replies import asset_rows
from mediastudio.endpoint.refusals import Refusal
from mediastudio.errors import StudioError
from mediastudio.library.asset import new_asset_id
from mediastudio.library.drive_paths import UPLOADS, clean_path, free_to_use
from mediastudio.library.names import clean_name
from mediastudio.studio.studio import Studio

TICKET_SECONDS = 600
MOST_TICKETS = 1000  # Unused ones, for each agent.
STALL_SECONDS = 60


class Ticket(NamedTuple):
    asset_id: str
    secret: str
    agent: Agent
    mime_type: str
    size: int
    filename: str
    path: str | None
    expires_at: float

    @property
    def lands_at(self) -> str:
        return self.path or f"{UPLOADS}{self.asset_id}{PurePosixPath(self.filename).suffix}"


class Uploads:
    def __init__(self, studio: Studio) -> None:
        self._studio = studio
        self._tickets: dict[str, Ticket] = {}

    def issue(self, agent: Agent, *, mime_type: str, size: int, path: str, filename: str) -> Ticket:
        if size > (largest := self._studio.assets.largest):
            raise StudioError("too_large", f"size_bytes can be at most {largest:,}.")
        self._tickets = {
            key: ticket for key, ticket in self._tickets.items() if ticket.expires_at > time.time()
        }
        if sum(ticket.agent.name == agent.name for ticket in self._tickets.values()) >= MOST_TICKETS:
            raise StudioError("rate_limited", f"An agent can hold {MOST_TICKETS:,} tickets.", retryable=True)
        path = free_to_use(clean_path(path))
        name = clean_name(filename or path.rpartition("/")[2] or "upload", _without_parameters(mime_type))
        path = clean_path(path + name) if path.endswith("/") else path
        ticket = Ticket(
            asset_id=new_asset_id(),
            secret=secrets.token_urlsafe(32),
            agent=agent,
            mime_type=mime_type,
            size=size,
            filename=name,
            path=path or None,
            expires_at=time.time() + TICKET_SECONDS,
        )
        self._tickets[ticket.asset_id] = ticket
        return ticket

    async def receive(self, request: Request, secret: str) -> JSONResponse:
        ticket = self._redeem(request, secret)
        with tempfile.TemporaryDirectory(dir=self._studio.folder.scratch) as folder:
            file = Path(folder, ticket.filename)
            await _save(request, file, ticket.size)
            kind = _without_parameters(ticket.mime_type).partition("/")[0]
            try:
                agent = self._studio.agents.still(ticket.agent)
                asset = await self._studio.drive.receive(
                    agent, file, asset_id=ticket.asset_id, kind=kind, path=ticket.path
                )
            except StudioError as error:
                if error.code in ("database_error", "file_error"):
                    raise
                raise Refusal(422, error.code, error.message) from None
        return JSONResponse((await asset_rows(self._studio, [asset]))[0])

    def _redeem(self, request: Request, secret: str) -> Ticket:
        """A request that does not fit the ticket leaves it unused."""
        ticket = self._tickets.get(request.scope["path"].removeprefix("/uploads/"))
        is_good = (
            ticket and ticket.expires_at > time.time() and self._studio.agents.with_token(ticket.agent.token)
        )
        if not ticket or not is_good or not hmac.compare_digest(secret.encode(), ticket.secret.encode()):
            cause = "This ticket is used, expired or not known, or its Authorization header was not sent."
            raise Refusal(401, "invalid_ticket", f"{cause} drive__create_upload gives a new one.")
        if _without_parameters(request.headers.get("content-type", "")) != _without_parameters(
            ticket.mime_type
        ):
            raise Refusal(
                415, "wrong_type", f"This ticket needs the header Content-Type: {ticket.mime_type}."
            )
        if (stated := int(request.headers.get("content-length", ticket.size))) != ticket.size:
            raise _wrong_size(ticket.size, stated)
        return self._tickets.pop(ticket.asset_id)


async def _save(request: Request, target: Path, size: int) -> None:
    with target.open("wb") as file:
        try:
            async with asyncio.timeout(STALL_SECONDS) as stall:
                async for chunk in request.stream():
                    if file.tell() + len(chunk) > size:
                        raise _wrong_size(size, file.tell() + len(chunk))
                    await asyncio.to_thread(file.write, chunk)
                    stall.reschedule(asyncio.get_running_loop().time() + STALL_SECONDS)
        except TimeoutError:
            raise Refusal(408, "timeout", f"No bytes came for {STALL_SECONDS} seconds.") from None
        if file.tell() != size:
            raise _wrong_size(size, file.tell())


def _wrong_size(size: int, sent: int) -> Refusal:
    return Refusal(413 if sent > size else 400, "wrong_size", f"This ticket is for exactly {size:,} bytes.")


def _without_parameters(mime_type: str) -> str:
    return mime_type.partition(";")[0].strip().lower()
