"""The backend for hosted transcription and questions.

Each is one call that blocks and makes no job at the service, so its reply is the only copy of what was
paid for. The reply is stored before anything else is done with it.
"""

import asyncio
import json
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from mediastudio.backends.hosted import assumptions
from mediastudio.backends.hosted.backend import HostedBackend
from mediastudio.backends.hosted.failures import failure
from mediastudio.backends.hosted.rates import TOOLS, priced_model
from mediastudio.backends.hosted.replies import Json, ToolResult
from mediastudio.backends.models import Model
from mediastudio.backends.protocol import DriveCopy, InputFile, Output, Progress, Refused, Report, StagedInput
from mediastudio.backends.text_models import HOSTED_TRANSCRIBE
from mediastudio.errors import StudioError
from mediastudio.media.info import extensions_of
from mediastudio.media.progress import in_thread
from mediastudio.store.documents import Documents

RECEIPT = "receipt"  # The key of the value that names a call's stored reply.
RATE_SECONDS = 60  # How long a rate is relied on. The list of tools that states it can be long.

# Writes a compressed copy to the path, and calls the function with its progress.
_Writer = Callable[[Path, Callable[[float], None]], None]


class HostedTextBackend:
    is_remote = True
    slots = 1

    def __init__(self, hosted: HostedBackend, replies: Documents, scratch: Path) -> None:
        self._hosted = hosted
        self._replies = replies
        self._scratch = scratch
        self._unsaved: dict[str, Json] = {}
        self._last_upload: dict[object, DriveCopy] = {}  # For a call that has to be tried again.

    @property
    def account(self) -> str | None:
        return self._hosted.account

    async def ready(self) -> None:
        await self._hosted.ready()

    async def priced(self, model_id: str, kind: str) -> Model:
        """Asks the service what its tools say, which is free."""
        tools = await self._hosted.service.tools(max_age=RATE_SECONDS)
        return priced_model(model_id, kind, tools.description_of(TOOLS[model_id]))

    async def stage(self, file: InputFile, report: Report) -> StagedInput:
        return await self._hosted.stage(file, report)

    async def stage_sound(
        self, path: Path, start: float, end: float, report: Report, track: int | None = None
    ) -> str:
        """Uploads just that part's sound, compressed."""

        def write(target: Path, progress: Callable[[float], None]) -> None:
            from mediastudio.timeline.compressing import compress_speech

            compress_speech(path, start, end, target, progress, track)

        return await self._stage_copy((path, start, end, track), path.stem, "audio/ogg", write, report)

    async def stage_video(self, path: Path, end: float, report: Report) -> str:
        """Uploads a small MP4 of it, as far as `end`."""

        def write(target: Path, progress: Callable[[float], None]) -> None:
            from mediastudio.timeline.compressing import compress_video

            compress_video(path, end, target, progress)

        return await self._stage_copy((path, end), path.stem, "video/mp4", write, report)

    async def _stage_copy(
        self, key: object, stem: str, mime_type: str, write: _Writer, report: Report
    ) -> str:
        """`key` tells one copy from another, so that a call that is tried again uploads nothing."""
        key = (key, self.account)
        if (copy := self._last_upload.get(key)) and copy.expires_at > time.time():
            return copy.path
        with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
            target = Path(folder, stem[:40] + extensions_of(mime_type)[0])
            await _compress(write, target, mime_type, report)
            copy = await self._hosted.drive.copy_of(InputFile(target, mime_type), report)
        self._last_upload = {key: copy}
        return copy.path

    async def submit(self, model_id: str, values: dict[str, Any]) -> str:
        # Word times cost nothing more, and the viewer and the subtitles need them.
        timed = {"timestamps": True} if model_id == HOSTED_TRANSCRIBE else {}
        arguments = {name: value for name, value in (values | timed).items() if value not in (None, "")}
        try:
            result = await self._hosted.service.call_for_text(
                TOOLS[model_id], arguments, assumptions.TEXT_CALL_SECONDS
            )
        except Refused:
            self._last_upload = {}  # The file may be what was missing.
            raise
        return self._store_reply(values[RECEIPT], result)

    async def await_approval(self, approval_id: str) -> str | None:
        if self.has_reply(approval_id):
            return approval_id
        result = await self._hosted.service.await_approved_text(approval_id, assumptions.TEXT_CALL_SECONDS)
        return None if result is None else self._store_reply(approval_id, result)

    def has_reply(self, handle: str) -> bool:
        return self._reply(handle) is not None

    def forget(self, handle: str) -> None:
        """Drops a stored reply, once its text is in the library."""
        self._unsaved.pop(handle, None)
        self._replies.delete(handle)

    async def poll(self, handle: str, report: Report) -> list[Output]:
        if not self.has_reply(handle):
            raise failure("files_gone")
        return [Output(handle)]

    async def fetch(self, output: Output, target: Path, report: Report) -> None:
        target.write_text(json.dumps(self._reply(output.location)), encoding="ascii")

    async def cancel(self, handle: str) -> None:
        """A call that has been answered is paid for, so it is collected."""

    def _reply(self, handle: str) -> Json | None:
        return self._unsaved.get(handle) or self._replies.get(handle)

    def _store_reply(self, handle: str, result: ToolResult) -> str:
        reply = {"text": result.text, "data": result.structured}
        try:
            self._replies.put(handle, reply)
        except StudioError:  # The disk is full, so the reply stays in memory while the job waits for room.
            self._unsaved[handle] = reply
        return handle


async def _compress(write: _Writer, target: Path, mime_type: str, report: Report) -> None:
    loop = asyncio.get_running_loop()
    words = "Compressing the sound" if mime_type.startswith("audio/") else "Compressing the video"

    def on_progress(done: float) -> None:
        loop.call_soon_threadsafe(report, Progress(words, done))

    await in_thread(lambda checked: write(target, checked), on_progress)
