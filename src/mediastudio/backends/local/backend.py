"""The local backend: it hands jobs to the worker process, one at a time."""

import asyncio
import dataclasses
import logging
import shutil
import uuid
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from mediastudio.backends.local.extending import LocalModel
from mediastudio.backends.local.registry import ModelRegistry
from mediastudio.backends.local.worker_process import WorkerProcess
from mediastudio.backends.models import Model, ModelUse, NeededDownload
from mediastudio.backends.protocol import InputFile, Output, Refused, Report, StagedInput
from mediastudio.settings import MODEL_SETTINGS

log = logging.getLogger(__name__)


class LocalBackend:
    is_remote = False
    slots = 1  # Each model uses every core.
    account = "local"

    def __init__(
        self,
        scratch: Path,
        idle_seconds: float,
        voice_folders: Callable[[], list[str]] = list,
        chosen_models: Mapping[str, str] | None = None,
        hardware_encoding: bool = False,
        caption_style: Callable[[], dict[str, Any]] = dict,
    ) -> None:
        """`chosen_models` are the settings that name a model, such as `speaker_encoder`."""
        self._voice_folders = voice_folders
        self._hardware_encoding = hardware_encoding
        self._caption_style = caption_style
        self.chosen_models = dict(chosen_models or {})
        self.models = ModelRegistry()
        self.worker = WorkerProcess(idle_seconds)
        self._folder = scratch / "worker"
        self._download_sizes: dict[str, int] = {}  # By model. Every quote asks for its model.
        self._waiting: dict[str, ModelUse] = {}
        self._running: dict[str, asyncio.Task[list[Path]]] = {}

    async def ready(self) -> None:
        """The worker starts with its first job, where that shows as progress."""

    async def list_models(
        self, query: str = "", kind: str = "", category: str = ""
    ) -> AsyncIterator[list[Model]]:
        models = await asyncio.to_thread(lambda: [*map(self._catalog_entry, self.models.in_catalog())])
        yield [
            model
            for model in models
            if query.casefold() in model.name.casefold()
            and kind in ("", model.kind)
            and category in ("", model.category)
        ]

    async def get_model(self, model_id: str) -> Model:
        model = await self.models.get_from_catalog(model_id)
        if model.downloads and model_id not in self._download_sizes:
            return await asyncio.to_thread(self._catalog_entry, model)
        return self._catalog_entry(model)

    def forget_download_sizes(self) -> None:
        self._download_sizes = {}

    def needed_downloads(self, uses: Iterable[ModelUse]) -> list[NeededDownload]:
        """What these jobs would download first, each thing once. It blocks, and never uses the network."""
        distinct = {}
        for model_id, values in uses:
            if (model := self.models.find(model_id)) and model.downloads:
                given = {name: values[name] for name in model.download_fields if values.get(name) is not None}
                distinct[model_id, repr(given)] = (model, given)
        found = (self._downloads_of(model, given) for model, given in distinct.values())
        return list(dict.fromkeys(download for downloads in found for download in downloads))

    def chosen_models_for(self, model_id: str) -> dict[str, Any]:
        """The settings that decide this model's result, without those that are left at their default."""
        model = self.models.find(model_id)
        names = model.settings if model else ()
        # The style is read from the database, which would be most of the work of pricing a large sheet.
        style = {"saved_caption_style": self._caption_style()} if "saved_caption_style" in names else {}
        chosen = self.chosen_models | style
        return {name: chosen[name] for name in names if chosen.get(name)}

    async def stage(self, file: InputFile, report: Report) -> StagedInput:
        return StagedInput(str(file.path))

    async def submit(self, model_id: str, values: dict[str, Any]) -> str:
        model = await self.models.load(model_id)
        # Settings come last and no schema has their names, so no caller can choose what is loaded.
        settings = self.chosen_models | {
            "voice_folders": self._voice_folders(),
            "hardware_encoding": self._hardware_encoding,
            "saved_caption_style": self._caption_style(),
        }
        handle = uuid.uuid4().hex
        self._waiting[handle] = ModelUse(
            model_id, values | {name: settings.get(name) for name in model.settings}
        )
        return handle

    def words_so_far(self, job_id: str) -> Path:
        """The file to which a running transcription adds its words."""
        return self._folder / job_id

    async def poll(self, handle: str, report: Report) -> list[Output]:
        if handle in self._waiting:
            run = asyncio.create_task(self._run(self._waiting.pop(handle), report))
            self._running[handle] = run
            await asyncio.wait([run])
            del self._running[handle]
            if not run.cancelled():
                return [Output(str(path)) for path in run.result()]
        raise Refused("generation_canceled", "The job was canceled.")

    async def fetch(self, output: Output, target: Path, report: Report) -> None:
        Path(output.location).replace(target)

    async def cancel(self, handle: str) -> None:
        self._waiting.pop(handle, None)
        if run := self._running.get(handle):
            run.cancel()

    def has_reply(self, handle: str) -> bool:
        return False

    def forget(self, handle: str) -> None:
        """The worker's folder is emptied as the next job starts."""

    async def await_approval(self, approval_id: str) -> str | None:
        raise Refused("approval_denied", "Work on this computer is never held for approval.")

    async def close(self) -> None:
        for run in self._running.values():
            run.cancel()
        await asyncio.gather(*self._running.values(), return_exceptions=True)
        await self.worker.stop()

    def _catalog_entry(self, model: LocalModel) -> Model:
        sizes = self._download_sizes
        if model.id not in sizes:
            sizes[model.id] = sum(download.size or 0 for download in self._downloads_of(model, {}))
        return dataclasses.replace(model.catalog_entry(), to_download=sizes[model.id])

    def _downloads_of(self, model: LocalModel, values: dict[str, Any]) -> list[NeededDownload]:
        if model.downloads is None:
            return []
        settings: dict[str, Any] = dict.fromkeys(MODEL_SETTINGS, "") | self.chosen_models
        settings |= {"voice_folders": self._voice_folders()}
        try:
            return list(model.downloads(model.with_defaults(values) | settings))
        except Exception:  # A plugin's fault or a damaged cache must not empty the list of models.
            log.exception("%s could not say what it downloads", model.id)
            return []

    async def _run(self, request: ModelUse, report: Report) -> list[Path]:
        shutil.rmtree(self._folder, ignore_errors=True)  # A canceled or failed job leaves files.
        self._folder.mkdir(parents=True, exist_ok=True)  # Windows keeps it while a file in it is open.
        return await self.worker.run(request.model_id, request.values, self._folder, report)
