"""Packing a tool's answer so that it stays small."""

import base64
import json
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from mcp import types

from mediastudio.errors import StudioError
from mediastudio.jobs.job import State
from mediastudio.studio.jobs.results import Json, error_json

LONGEST_REPLY = 60_000
_ROOM = LONGEST_REPLY - 1500  # The rest is for the envelope.
_LONGEST_MESSAGE = 2000
_LEAST_TEXT = 8000
_SHORTEST_CUT = 200
_CHARACTERS_AN_ITEM = 50


class Reply(NamedTuple):
    data: Json
    pictures: Sequence[bytes] = ()  # JPEGs.
    is_error: bool = False
    where_the_rest_is: str = "The whole is in structuredContent."  # Said if the text is abridged.
    words: str | None = None  # The text, for a tool whose text is not a copy of its data.

    @property
    def outcome(self) -> str:
        if self.is_error:
            return str(self.data["error"]["code"])
        if self.data.get("detail") == State.AWAITING_APPROVAL:
            return "asked you"
        return "running" if self.data.get("status") == "running" else "ok"

    def fits(self, twice: bool = True) -> bool:
        """Whether there is room for the data and its whole text. If not `twice`, an abridged text will do."""
        return (len(json.dumps(self._text())) if twice else _LEAST_TEXT) <= self._room_for_text()

    def result(self) -> types.CallToolResult:
        """The text repeats the data, since many clients show their model nothing else."""
        text = self._text()
        # Escaped, a character takes up to 12, and it comes twice. So a shorter text needs no measuring.
        if len(text) > _ROOM // 24 or self.pictures:
            if not self.fits() and self.pictures:
                return self._replace(pictures=self.pictures[:-1]).result()
            if (room := self._room_for_text()) < 0:
                return failed(StudioError("too_large", "The result is too long for a reply.")).result()
            if not self.fits():
                text = _abridged(self.data, f"Long parts are cut at “…”. {self.where_the_rest_is}", room)
        blocks: list[Any] = [types.TextContent(text=text)]
        blocks += [
            types.ImageContent(data=base64.b64encode(picture).decode(), mime_type="image/jpeg")
            for picture in self.pictures
        ]
        return types.CallToolResult(content=blocks, structured_content=self.data, is_error=self.is_error)

    def _room_for_text(self) -> int:
        """Counted with everything but ASCII escaped, which is the longest that a client could make it."""
        return (
            _ROOM - len(json.dumps(self.data)) - sum(len(picture) * 4 // 3 + 100 for picture in self.pictures)
        )

    def _text(self) -> str:
        if self.is_error and self.data["error"]["code"] == "invalid_arguments":
            return str(self.data["error"]["message"])
        return _compact(self.data) if self.words is None else self.words


def failed(error: StudioError, about: Json | None = None) -> Reply:
    stated = error_json(error) | {"message": error.message[:_LONGEST_MESSAGE]}
    if error.code == "daily_budget_exceeded":  # The nearest that a client of the hosted service knows.
        stated |= {"code": "key_spend_limit_exceeded", "cause": error.code}
    return Reply((about or {}) | {"error": stated}, is_error=True)


def paged(
    name: str, rows: Sequence[Json], *, has_more: bool, cursor_after: Callable[[int], object], **more: Any
) -> Reply:
    """A page of as many rows as fit a reply. `cursor_after` is given that count, and returns the cursor."""
    count = len(rows)
    while True:
        cursor = str(cursor_after(count)) if count and (has_more or count < len(rows)) else None
        reply = Reply({name: list(rows[:count]), "next_cursor": cursor, **more})
        if count <= 1 or reply.fits():
            return reply
        count = count * 4 // 5


def _compact(data: Any) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


def _abridged(data: dict[str, Any], advice: str, room: int) -> str:
    """The text of a result for which there is no room twice. Some clients read nothing else.

    It is JSON of the same shape with its long texts and lists cut, or failing that its first characters.
    """
    length = max(room, _SHORTEST_CUT)
    while length >= _SHORTEST_CUT:
        text = _compact({"abridged": advice} | _cut(data, length))
        if len(json.dumps(text)) <= room:
            return text
        length = length * 3 // 4
    while len(json.dumps(text)) > room and len(text) > _SHORTEST_CUT:
        text = text[: len(text) * 3 // 4]
    return f"{text}…"


def _cut(value: Any, length: int) -> Any:
    if isinstance(value, dict):
        return {name: _cut(part, length) for name, part in value.items()}
    if isinstance(value, list):
        most = length // _CHARACTERS_AN_ITEM
        kept = [_cut(part, length) for part in value[:most]]
        return [*kept, "…"] if len(value) > most else kept
    if isinstance(value, str) and len(value) > length and not _is_link(value):
        return f"{value[:length]}…"
    return value


def _is_link(text: str) -> bool:
    return text.startswith("http://127.0.0.1:") and len(text) < 1000
