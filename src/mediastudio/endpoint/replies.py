"""Packing a tool's answer so that it stays small."""

import base64
import json
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from mcp import types

from mediastudio.endpoint.abridging import abridged, compact
from mediastudio.errors import StudioError
from mediastudio.jobs.job import State
from mediastudio.studio.jobs.results import Json, error_json

LONGEST_REPLY = 60_000
_ROOM = LONGEST_REPLY - 1500  # The rest is for the envelope.
_LONGEST_MESSAGE = 2000
_LEAST_TEXT = 8000


class Reply(NamedTuple):
    data: Json
    pictures: Sequence[bytes] = ()  # JPEGs.
    is_error: bool = False
    rest: str = "The whole is in structuredContent."  # Where to get what an abridged text leaves out.
    words: str | None = None  # The text, for a tool whose text is not a copy of its data.

    @property
    def outcome(self) -> str:
        if self.is_error:
            return str(self.data["error"]["code"])
        if self.data.get("detail") == State.AWAITING_APPROVAL:
            return "asked you"
        return "running" if self.data.get("status") == "running" else "ok"

    def fits(self, twice: bool = True) -> bool:
        """With its text whole, or if not `twice` abridged."""
        return (len(json.dumps(self._text())) if twice else _LEAST_TEXT) <= self._room_for_text()

    def result(self) -> types.CallToolResult:
        """The text repeats the data, since many clients show their model nothing else."""
        text = self._text()
        if len(text) > _ROOM // 24 or self.pictures:  # Nothing shorter can be too long.
            if not self.fits() and self.pictures:
                return self._replace(pictures=self.pictures[:-1]).result()
            if (room := self._room_for_text()) < 0:
                return failed(StudioError("too_large", "The result is too long for a reply.")).result()
            text = (
                text if self.fits() else abridged(self.data, f"Long parts are cut at “…”. {self.rest}", room)
            )
        blocks: list[Any] = [types.TextContent(text=text)]
        blocks += [
            types.ImageContent(data=base64.b64encode(p).decode(), mime_type="image/jpeg")
            for p in self.pictures
        ]
        return types.CallToolResult(content=blocks, structured_content=self.data, is_error=self.is_error)

    def _room_for_text(self) -> int:
        """Counted with everything but ASCII escaped, which is the longest that a client could make it."""
        return _ROOM - len(json.dumps(self.data)) - sum(len(p) * 4 // 3 + 100 for p in self.pictures)

    def _text(self) -> str:
        if self.is_error and self.data["error"]["code"] == "invalid_arguments":
            return str(self.data["error"]["message"])
        return compact(self.data) if self.words is None else self.words


def failed(error: StudioError, about: Json | None = None) -> Reply:
    stated = error_json(error) | {"message": error.message[:_LONGEST_MESSAGE]}
    if error.code == "daily_budget_exceeded":  # The nearest that a client of the hosted service knows.
        stated |= {"code": "key_spend_limit_exceeded", "cause": error.code}
    return Reply((about or {}) | {"error": stated}, is_error=True)


def paged(
    name: str, rows: Sequence[Json], has_more: bool, cursor_after: Callable[[int], object], **more: Any
) -> Reply:
    """As many rows as fit. `cursor_after` is given how many that is."""
    count = len(rows)
    while True:
        cursor = str(cursor_after(count)) if count and (has_more or count < len(rows)) else None
        reply = Reply({name: list(rows[:count]), "next_cursor": cursor, **more})
        if count <= 1 or reply.fits():
            return reply
        count = count * 4 // 5
