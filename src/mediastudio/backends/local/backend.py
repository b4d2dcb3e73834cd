"""The local backend."""

import asyncio
import shutil
import uuid
from collections.abc import AsyncIterator, Callable, Mapping
from pathlib import Path
from typing import Any

from mediastudio.backends.local.specs import LOCAL_MODELS
from mediastudio.backends.local.worker_process import WorkerProcess
from mediastudio.backends.models import Model
from mediastudio.backends.protocol import InputFile, Output, Refused, Report, StagedInput
from mediastudio.backends.text_models import is_text_model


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
    ) -> None:
        """`chosen_models` are the settings that name a model, such as `speaker_encoder`."""
        self._voice_folders = voice_folders
        self.chosen_models = dict(chosen_models or {})
        self.worker = WorkerProcess(idle_seconds)
        self._folder = scratch / "worker"
        self._waiting: dict[str, tuple[str, dict[str, Any]]] = {}
        self._running: dict[str, asyncio.Task[list[Path]]] = {}

    async def ready(self) -> None:
        """The worker starts with its first job, where that shows as progress."""

    async def list_models(
        self, query: str = "", kind: str = "", category: str = ""
    ) -> AsyncIterator[list[Model]]:
        yield [
            model
            for model in (local.model for local in LOCAL_MODELS.values())
            if query.casefold() in model.name.casefold()
            and kind in ("", model.kind)
            and category in ("", model.category)
        ]

    async def get_model(self, model_id: str) -> Model:
        if model_id not in LOCAL_MODELS:
            known = ", ".join(LOCAL_MODELS)
            raise Refused("model_not_found", f"There is no model {model_id}. The local ones are {known}.")
        return LOCAL_MODELS[model_id].model

    async def stage(self, file: InputFile, report: Report) -> StagedInput:
        return StagedInput(str(file.path))

    async def submit(self, model_id: str, values: dict[str, Any]) -> str:
        if not is_text_model(model_id):
            await self.get_model(model_id)
        handle = uuid.uuid4().hex
        # No schema has these keys, so only what the person has chosen is ever searched or loaded.
        own = self.chosen_models | {"voice_folders": self._voice_folders()}
        self._waiting[handle] = model_id, values | own
        return handle

    def words_so_far(self, job_id: str) -> Path:
        """The file to which a running transcription adds its words."""
        return self._folder / job_id

    async def poll(self, handle: str, report: Report) -> list[Output]:
        if handle in self._waiting:
            run = self._running[handle] = asyncio.create_task(self._run(*self._waiting.pop(handle), report))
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

    async def _run(self, model_id: str, values: dict[str, Any], report: Report) -> list[Path]:
        shutil.rmtree(self._folder, ignore_errors=True)  # What a canceled or failed job left.
        self._folder.mkdir(parents=True, exist_ok=True)  # Windows keeps it while a file in it is open.
        return await self.worker.run(model_id, values, self._folder, report)
