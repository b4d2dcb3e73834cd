"""Calling the service's tools. It adapts names to the live schemas, obeys throttling and awaits approvals."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from mediastudio.backends.hosted import assumptions, failures
from mediastudio.backends.hosted.assumptions import LiveTools
from mediastudio.backends.hosted.clock import ServiceClock
from mediastudio.backends.hosted.credentials import Credential
from mediastudio.backends.hosted.failures import failure
from mediastudio.backends.hosted.replies import Json, ToolResult, rows, text_of
from mediastudio.backends.protocol import BackendError, Held

if TYPE_CHECKING:
    from mediastudio.backends.hosted.client import ServiceClient

APPROVAL_SECONDS = 300
MAX_PAGES = 500
LONGEST_QUIET = 3600
BRIEF_WAITS = (0.1, 0.5, 2.0)  # Before each repeat of a free call that someone is waiting for.
LONGEST_BRIEF_WAIT = 30


class Service:
    def __init__(self, url: str, credential: Credential) -> None:
        self._url = url
        self._credential = credential
        self.clock = ServiceClock()
        self._client: ServiceClient | None = None
        self._tools: LiveTools | None = None
        self._listed_at = 0.0
        self._preparing = asyncio.Lock()
        self._quiet_until = 0.0

    async def tools(self, max_age: float = math.inf) -> LiveTools:
        """The live tools. The first call also imports the SDK, in a thread and before any paid call."""
        async with self._preparing:
            if self._client is None:
                self._client = await asyncio.to_thread(_client_for, self._url, self._credential, self.clock)
            if self._tools is None or time.monotonic() - self._listed_at > max_age:
                self._tools = await self._list_tools(self._client)
                self._listed_at = time.monotonic()
            return self._tools

    async def call(self, tool: str, arguments: Json, wait_seconds: float = 0) -> Json:
        """Sends it once. Raises `Held` if the service keeps it for approval."""
        result = await self._send(tool, arguments, wait_seconds)
        if result.approval_id:
            raise Held(result.approval_id)
        return self._data(result)

    async def read(self, tool: str, arguments: Json, wait_seconds: float = 0) -> Json:
        """For a call that only reads, and so is never held."""
        return self._data(await self._send(tool, arguments, wait_seconds))

    async def read_patiently(self, tool: str, arguments: Json) -> Json:
        """Rides out a passing fault or a short throttle, for callers that have no queue to do so."""
        for wait in BRIEF_WAITS:
            try:
                return await self.read(tool, arguments)
            except BackendError as error:
                asked = error.wait or 0
                if not error.retryable or error.code == "offline" or asked > LONGEST_BRIEF_WAIT:
                    raise
                await asyncio.sleep(max(wait, asked))
        return await self.read(tool, arguments)

    async def call_through_approval(
        self, tool: str, arguments: Json, result_key: str, on_held: Callable[[], None] = lambda: None
    ) -> Json:
        """For a free write. `result_key` is a field of its result, which marks that in an approval."""
        try:
            return await self.call(tool, arguments)
        except Held as held:
            on_held()
            while (result := await self.await_approval(held.approval_id, result_key)) is None:
                await asyncio.sleep(1)
            return result

    async def await_approval(self, approval_id: str, result_key: str) -> Json | None:
        """The held call's own result, or None while nobody has decided."""
        result = await self._send("manage__approval_wait", {"approval_id": approval_id}, APPROVAL_SECONDS)
        if own := result.holder_of(result_key):
            return own
        return None if _is_undecided(result) else self._data(result)

    async def call_for_text(self, tool: str, arguments: Json, seconds: float) -> ToolResult:
        """Like `call`, for a tool that takes up to `seconds` and whose result is in its text."""
        result = await self._send(tool, arguments, seconds / 2)  # The client allows twice the wait.
        if result.approval_id and not result.is_text_result:
            raise Held(result.approval_id)
        self._data(result)  # It raises if the result is an error.
        return result

    async def await_approved_text(self, approval_id: str, seconds: float) -> ToolResult | None:
        """Like `await_approval`, for a call that was made with `call_for_text`."""
        asked = {"approval_id": approval_id}
        wait = (APPROVAL_SECONDS + seconds) / 2
        result = (await self._send("manage__approval_wait", asked, wait)).unwrapped()
        if result.is_text_result:
            return result
        if _is_undecided(result):
            return None
        stated = text_of(self._data(result), "decision", "status")
        if stated and stated not in assumptions.CARRIED_OUT:
            return None
        if not result.carries_text:  # It was approved, and an earlier wait may have carried its result.
            raise failure("no_reply")
        return result

    async def _send(self, tool: str, arguments: Json, wait_seconds: float) -> ToolResult:
        tools = await self.tools()
        assert self._client
        try:
            live, adapted = tools.adapt(tool, arguments)
            wait_seconds = max(wait_seconds, tools.wait_in(tool, adapted))
            return ToolResult(await self._paced(self._client.call_tool, live, adapted, wait_seconds))
        except BackendError as error:
            if error.code not in ("tool_not_found", "drive_unavailable", "service_changed"):
                raise
            self._tools = None  # They may be switched on again before the next try.
            raise failures.missing_tool(tool) if error.code == "tool_not_found" else error from None

    def _data(self, result: ToolResult) -> Json:
        try:
            return result.data()
        except BackendError as error:
            if error.code == "invalid_arguments":  # The schema may have changed since it was read.
                self._tools = None
            self._note_requested_wait(error)
            raise

    async def _paced(self, request: Callable[..., Awaitable[Json]], *arguments: object) -> Json:
        """Once the service has asked for quiet, no call of any kind goes out until that time is up."""
        if (left := self._quiet_until - time.monotonic()) > 0:
            raise failure("rate_limit_exceeded", wait=left)
        try:
            return await request(*arguments)
        except BackendError as error:
            self._note_requested_wait(error)
            raise

    def _note_requested_wait(self, error: BackendError) -> None:
        self._quiet_until = max(self._quiet_until, time.monotonic() + min(error.wait or 0, LONGEST_QUIET))

    async def _list_tools(self, client: "ServiceClient") -> LiveTools:
        listed: list[Json] = []
        cursor = None
        for _ in range(MAX_PAGES):
            page = await self._paced(client.list_tools, cursor)
            listed += rows(page, "tools")
            if (following := text_of(page, "nextCursor")) in ("", cursor):
                break
            cursor = following
        return LiveTools(
            {tool["name"]: tool["inputSchema"] for tool in listed},
            {tool["name"]: text_of(tool, "description") for tool in listed},
        )


def _is_undecided(result: ToolResult) -> bool:
    """Raises if the call was denied."""
    stated = text_of(result.fields, "decision", "status")
    verdict = stated or text_of(result.error, "code")
    if verdict.removeprefix("approval_") in assumptions.DENIED:
        raise failure("approval_denied", f"The request was {verdict.removeprefix('approval_')}")
    return "pending" in verdict or bool(result.approval_id and not result.error and verdict != "approved")


def _client_for(url: str, credential: Credential, clock: ServiceClock) -> "ServiceClient":
    import mediastudio.net.transfers  # noqa: F401 (so that the first transfer does not import on the loop)
    from mediastudio.backends.hosted.client import ServiceClient

    return ServiceClient(url, credential, clock)
