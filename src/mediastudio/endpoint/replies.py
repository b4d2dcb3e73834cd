"""Packing a tool's answer so that a client's model is given fewer than `MOST_TOKENS`."""

import base64
import itertools
import json
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from mcp import types

from mediastudio.endpoint.tokens import most_picture_tokens, most_tokens
from mediastudio.errors import StudioError
from mediastudio.jobs.job import State
from mediastudio.studio.jobs.results import Json, error_json

# Claude Code refuses a longer reply. No token is counted for more than two characters, so a reply is also
# under the 60,000 characters that other clients take.
MOST_TOKENS = 25_000
_ROOM = MOST_TOKENS - 1000  # The rest is for the envelope, and for a note that is added after paging.
_LONGEST_MESSAGE = 2000
_LEAST_TEXT_TOKENS = 5000
_SHORTEST_CUT = 40  # Tokens. Ids stay whole.
_MOST_FIELDS = 40  # An object with more is a table, and is cut as a list is.
_UNCUT_FIELDS = ("uri", "url", "view_url", "upload_url", "local_path", "path")
_CUT_ADVICE = "Long parts are cut at “…”."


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
        data_tokens = most_tokens(self.data)
        words = self._own_words()
        text_tokens = data_tokens if words is None else most_tokens(words)
        if not twice:
            text_tokens = min(text_tokens, _LEAST_TEXT_TOKENS)
        return data_tokens + text_tokens + self._picture_tokens() <= _ROOM

    def result(self) -> types.CallToolResult:
        """The text repeats the data, since many clients show their model nothing else.

        What does not fit gives way in this order: the pictures, the text's copy of the data, and the data.
        """
        data = self.data
        words = self._own_words()
        text = _compact(data) if words is None else words
        # No character of ASCII is more than a token, so most replies need no closer count.
        is_short = words is None and text.isascii() and 2 * len(text) + self._picture_tokens() <= _ROOM
        if not is_short and not self.fits():
            if self.pictures:
                return self._replace(pictures=self.pictures[:-1]).result()
            if not self.fits(twice=False):
                data = _abridged(data, _CUT_ADVICE, _ROOM // 2)
                text = _compact(data)
            else:
                advice = f"{_CUT_ADVICE} {self.where_the_rest_is}"
                text = _compact(_abridged(data, advice, _ROOM - most_tokens(data)))
        blocks: list[Any] = [types.TextContent(text=text)]
        blocks += [
            types.ImageContent(data=base64.b64encode(picture).decode(), mime_type="image/jpeg")
            for picture in self.pictures
        ]
        return types.CallToolResult(content=blocks, structured_content=data, is_error=self.is_error)

    def _picture_tokens(self) -> int:
        return sum(map(most_picture_tokens, self.pictures))

    def _own_words(self) -> str | None:
        if self.is_error and self.data["error"]["code"] == "invalid_arguments":
            return str(self.data["error"]["message"])
        return self.words


def failed(error: StudioError, about: Json | None = None) -> Reply:
    stated = error_json(error) | {"message": error.message[:_LONGEST_MESSAGE]}
    if error.code == "daily_budget_exceeded":  # The nearest that a client of the hosted service knows.
        stated |= {"code": "key_spend_limit_exceeded", "cause": error.code}
    return Reply((about or {}) | {"error": stated}, is_error=True)


def fullest(most: int, reply_with: Callable[[int], Reply]) -> Reply:
    """The reply with as many of `most` rows as fit. It has at least one, so that paging always gets on."""
    reply = reply_with(most)
    if most <= 1 or reply.fits():
        return reply
    fitting = 1
    too_many = most
    while too_many - fitting > 1:
        middle = (fitting + too_many) // 2
        if reply_with(middle).fits():
            fitting = middle
        else:
            too_many = middle
    return reply_with(fitting)


def paged(
    name: str, rows: Sequence[Any], /, *, has_more: bool, cursor_after: Callable[[int], object], **more: Any
) -> Reply:
    """A page of as many rows as fit a reply. `cursor_after` is given that count, and returns the cursor."""

    def page_of(count: int) -> Reply:
        cursor = str(cursor_after(count)) if count and (has_more or count < len(rows)) else None
        return Reply({**more, name: list(rows[:count]), "next_cursor": cursor})

    return fullest(len(rows), page_of)


def paged_from(start: int, name: str, all_rows: Sequence[Any], /, **more: Any) -> Reply:
    """Like `paged`, for a list that is at hand whole. The cursor is the place of a row in it."""
    page = all_rows[start : start + _ROOM // 20]  # No more than this could fit, so the rest are not measured.
    has_more = start + len(page) < len(all_rows)
    return paged(name, page, has_more=has_more, cursor_after=lambda count: start + count, **more)


def _compact(data: Any) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


def _abridged(data: Json, advice: str, tokens: int) -> Json:
    """JSON of the same shape within `tokens`. Long texts are cut first, since a row is worth more."""
    text_tokens = most_items = tokens
    while most_items:
        shorter: Json = {"abridged": advice} | _cut("", data, text_tokens, most_items)
        if most_tokens(shorter) <= tokens:
            return shorter
        if text_tokens > _SHORTEST_CUT:
            text_tokens = max(_SHORTEST_CUT, text_tokens * 2 // 3)
        else:
            most_items = most_items * 2 // 3
    return {"abridged": advice} | {name: data[name] for name in ("job_id", "status") if name in data}


def _cut(name: str, value: Any, text_tokens: int, most_items: int) -> Any:
    if isinstance(value, dict):
        is_record = len(value) <= _MOST_FIELDS
        fields = value.items() if is_record else itertools.islice(value.items(), most_items)
        return {key: _cut(key, part, text_tokens, most_items) for key, part in fields}
    if isinstance(value, list):
        return [_cut(name, part, text_tokens, most_items) for part in value[:most_items]]
    if isinstance(value, str) and (tokens := most_tokens(value)) > text_tokens:
        is_address = name in _UNCUT_FIELDS and len(value) < 1000  # A part of one would be of no use.
        return value if is_address else f"{value[: len(value) * text_tokens // tokens]}…"
    return value
