"""The hosted backend."""

import asyncio
import dataclasses
import hashlib
import time
import uuid
from collections.abc import AsyncIterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mediastudio.backends.hosted import failures
from mediastudio.backends.hosted.keys import clean_key
from mediastudio.backends.hosted.replies import Json, as_object, read_model, read_outputs, rows, text_of
from mediastudio.backends.models import Model
from mediastudio.backends.protocol import InputFile, Output, Progress, Refused, Report
from mediastudio.errors import StudioError

if TYPE_CHECKING:
    from mediastudio.backends.hosted.client import ServiceClient
    from mediastudio.net.download import Downloader

POLL_SECONDS = 25
MAX_PAGES = 500


class HostedBackend:
    is_remote = True

    def __init__(self, url: str, slots: int, key: str | None = None) -> None:
        self.url = url
        self.slots = slots
        self._key = key
        self._client: ServiceClient | None = None
        self._downloader: Downloader | None = None

    @property
    def account(self) -> str | None:
        return f"{self.url} {hashlib.sha256(self._key.encode()).hexdigest()[:16]}" if self._key else None

    def use_key(self, key: str | None) -> None:
        self._key, self._client = key, None

    async def ready(self) -> "ServiceClient":
        """Loads the SDK. That takes about a second, which is kept off the loop and out of any paid call."""
        while self._client is None:
            if not (key := self._key):
                raise failures.no_key()
            client, self._downloader = await asyncio.to_thread(_connect, self.url, clean_key(key))
            if key == self._key:
                self._client = client
        return self._client

    async def list_models(
        self, query: str = "", kind: str = "", category: str = ""
    ) -> AsyncIterator[list[Model]]:
        filters = {"query": query, "kind": kind, "category": category}
        arguments = {name: value for name, value in filters.items() if value}
        featured, cursors = not arguments, set()
        for _ in range(MAX_PAGES):
            page = await self._call("media__list_models", arguments)
            models = (read_model(row) for row in rows(page.get("models")))
            yield [
                dataclasses.replace(model, featured=featured, kind=model.kind or kind)
                for model in models
                if model.id and not model.is_local
            ]
            if not (cursor := text_of(page, "next_cursor")) or cursor in cursors:
                return
            cursors.add(cursor)
            arguments["cursor"] = cursor

    async def get_model(self, model_id: str) -> Model:
        reply = await self._call("media__get_model", {"model": model_id})
        model = read_model(as_object(reply.get("model")) | reply, model_id)
        return dataclasses.replace(model, id=model_id, input_schema=model.input_schema or {})

    def check_file(self, file: InputFile) -> None:
        if not (file.drive and file.drive.account == self.account and file.drive.expires_at > time.time()):
            raise Refused(
                "upload_unavailable",
                f"This version cannot upload {file.path.name} to a hosted model. "
                "Give a public https link, or a recent result of a hosted model.",
            )

    async def stage(self, file: InputFile, report: Report) -> str:
        self.check_file(file)
        assert file.drive
        return file.drive.path

    async def submit(self, model_id: str, values: dict[str, Any]) -> str:
        # Not waiting keeps short the moment in which a job exists and we do not have its id.
        reply = await self._call("media__generate", {"model": model_id, "input": values, "wait_seconds": 0})
        if not (handle := text_of(reply, "job_id")):
            raise StudioError(
                "no_job_id", "CoreSpeed answered without a job id. It may be waiting for approval."
            )
        return handle

    async def poll(self, handle: str, report: Report) -> list[Output] | None:
        arguments = {"job_id": handle, "wait_seconds": POLL_SECONDS}
        return read_outputs(
            await self._call("media__get_result", arguments, POLL_SECONDS), self.account or ""
        )

    async def fetch(self, output: Output, folder: Path, report: Report) -> Path:
        def on_bytes(done: int) -> None:
            report(Progress("Downloading", min(1, done / output.size) if output.size else None))

        assert self._downloader
        target = folder / uuid.uuid4().hex
        size = await self._downloader.fetch(output.location, target, on_bytes=on_bytes)
        if size < (output.size or 1):
            raise StudioError("download_failed", "The download was cut short.", retryable=True)
        return target

    async def cancel(self, handle: str) -> None:
        await self._call("media__cancel", {"job_id": handle})

    async def close(self) -> None:
        """No connection outlives its request."""

    async def _call(self, tool: str, arguments: Json, wait_seconds: float = 0) -> Json:
        return await (await self.ready()).call(tool, arguments, wait_seconds)


def _connect(url: str, key: str) -> "tuple[ServiceClient, Downloader]":
    import httpx2

    from mediastudio.backends.hosted.client import ServiceClient
    from mediastudio.net.download import Downloader

    return ServiceClient(url, key, httpx2.create_ssl_context()), Downloader(url)
