"""The hosted backend."""

import dataclasses
import math
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

from mediastudio.backends.hosted import assumptions
from mediastudio.backends.hosted.credentials import Credential
from mediastudio.backends.hosted.drive import HostedDrive
from mediastudio.backends.hosted.failures import failure
from mediastudio.backends.hosted.replies import (
    Json,
    as_object,
    read_jobs,
    read_model,
    read_outputs,
    read_voice,
    rows,
    text_of,
)
from mediastudio.backends.hosted.service import MAX_PAGES, Service
from mediastudio.backends.models import Model, Voice
from mediastudio.backends.protocol import InputFile, ListedJob, Output, Report, StagedInput, TimeSpan

POLL_SECONDS = 25


class HostedBackend:
    is_remote = True

    def __init__(self, url: str, slots: int = 1, credential: Credential | None = None) -> None:
        self.url = url
        self.slots = slots
        self.use(credential)

    def use(self, credential: Credential | None) -> None:
        self.account = f"{self.url} {credential.fingerprint}" if credential else None
        self._service = Service(self.url, credential) if credential else None

    @property
    def service(self) -> Service:
        if self._service is None:
            raise failure("not_connected")
        return self._service

    @property
    def drive(self) -> HostedDrive:
        return HostedDrive(self.service, self.url, self.account or "")

    def time_now(self) -> TimeSpan | None:
        return self._service.clock.now() if self._service else None

    async def ready(self) -> None:
        await self.service.tools()

    async def list_models(
        self, query: str = "", kind: str = "", category: str = ""
    ) -> AsyncIterator[list[Model]]:
        filters = {"query": query, "kind": kind, "category": category}
        arguments = {name: value for name, value in filters.items() if value}
        featured = not arguments
        cursors = set()
        for _ in range(MAX_PAGES):
            page = await self.service.read_patiently("media__list_models", arguments)
            models = (read_model(row) for row in rows(page, *assumptions.MODEL_ROWS))
            yield [
                dataclasses.replace(model, featured=featured, kind=model.kind or kind)
                for model in models
                if model.id and not model.is_local
            ]
            if not (cursor := text_of(page, *assumptions.CURSOR)) or cursor in cursors:
                return
            cursors.add(cursor)
            arguments["cursor"] = cursor

    async def get_model(self, model_id: str) -> Model:
        reply = await self.service.read_patiently("media__get_model", {"model": model_id})
        model = read_model(as_object(reply.get("model")) | reply, model_id)
        return dataclasses.replace(model, id=model_id, input_schema=model.input_schema or {})

    async def list_jobs(self) -> list[ListedJob]:
        return read_jobs(
            await self.service.read_patiently("media__list_jobs", {"limit": assumptions.JOBS_LISTED})
        )

    async def list_voices(
        self, query: str, language: str, licensed_only: bool, limit: int, page: int
    ) -> list[Voice]:
        filters = {"query": query, "language": language, "licensed_only": licensed_only}
        arguments = {name: value for name, value in filters.items() if value}
        # The service may insist on pages of another size, and ours is then cut from as many as it takes.
        size = (await self.service.tools()).page_size("media__list_voices", limit)
        first_row = (page - 1) * limit
        pages = range(first_row // size + 1, math.ceil((first_row + limit) / size) + 1)
        listed: list[Json] = []
        for number in pages:
            asked = arguments | {"limit": size, "page": number}
            found = rows(
                await self.service.read_patiently("media__list_voices", asked), *assumptions.VOICE_ROWS
            )
            listed += found
            if len(found) < size:
                break
        return [voice for voice in map(read_voice, listed[first_row % size :][:limit]) if voice.id]

    async def stage(self, file: InputFile, report: Report) -> StagedInput:
        return await self.drive.stage(file, report)

    async def submit(self, model_id: str, values: dict[str, Any]) -> str:
        arguments = {"model": model_id, "input": values, "wait_seconds": assumptions.SUBMIT_WAIT_SECONDS}
        return _job_id_in(await self.service.call("media__generate", arguments))

    async def await_approval(self, approval_id: str) -> str | None:
        result = await self.service.await_approval(approval_id, result_key="job_id")
        return None if result is None else _job_id_in(result)

    async def poll(self, handle: str, report: Report) -> list[Output] | None:
        account = self.account or ""
        arguments = {"job_id": handle, "wait_seconds": POLL_SECONDS}
        return read_outputs(await self.service.read("media__get_result", arguments, POLL_SECONDS), account)

    async def fetch(self, output: Output, target: Path, report: Report) -> None:
        await self.drive.fetch(output, target, report)

    async def cancel(self, handle: str) -> None:
        await self.service.call_through_approval("media__cancel", {"job_id": handle}, result_key="job_id")

    def has_reply(self, handle: str) -> bool:
        return False

    def forget(self, handle: str) -> None:
        """The service keeps the job, and nothing is kept here."""

    async def close(self) -> None:
        """No connection outlives its request."""


def _job_id_in(reply: Json) -> str:
    if not (handle := text_of(reply, "job_id")):
        raise failure("no_reply")
    return handle
