"""Operations that choose the local models, and list and remove those that have been downloaded."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from mediastudio.backends.local import downloads
from mediastudio.backends.local.backend import LocalBackend
from mediastudio.backends.local.downloads import Download as Download
from mediastudio.backends.local.hub_names import DEFAULT_ENCODER, DEFAULT_VISION_MODEL
from mediastudio.backends.local.models import diffusion
from mediastudio.backends.local.whisper.sizes import DEFAULT_SIZE
from mediastudio.errors import StudioError
from mediastudio.jobs.history import RECENT_JOBS
from mediastudio.jobs.job import FOLLOWED
from mediastudio.jobs.records import JobRecords
from mediastudio.settings import save_settings
from mediastudio.studio.events import Events, VoicesChanged
from mediastudio.studio.transcripts.transcription import Transcription


class ModelChoice(NamedTuple):
    """A setting that names a model."""

    use: str
    default: str


CHOICES = {
    "whisper_size": ModelChoice("Transcripts", DEFAULT_SIZE),
    "speaker_encoder": ModelChoice("Speaker labels", downloads.repo_of(DEFAULT_ENCODER)),
    "vision_model": ModelChoice("Answers", DEFAULT_VISION_MODEL),
    "diffusion_model": ModelChoice("Pictures", diffusion.DEFAULT_PIPELINE),
}


class Preferences:
    def __init__(
        self,
        config: Path,
        local: LocalBackend,
        transcription: Transcription,
        records: JobRecords,
        forget_voices: Callable[[], None],
        events: Events,
        on_choice: Callable[[], None],
    ) -> None:
        self._config = config
        self._local = local
        self._transcription = transcription
        self._records = records
        self._forget_voices = forget_voices
        self._events = events
        self._on_choice = on_choice

    async def models(self) -> dict[str, str]:
        """The model that each setting names. An empty name means the default."""
        return dict(self._local.chosen_models)

    async def choose(self, setting: str, model: str) -> None:
        """It is saved, and holds from the next job on."""
        saved = await asyncio.to_thread(lambda: save_settings(self._config, **{setting: model.strip()}))
        self._local.chosen_models[setting] = getattr(saved, setting)
        self._transcription.usual_size = saved.whisper_size or DEFAULT_SIZE
        self._on_choice()

    async def downloads(self) -> list[Download]:
        recent_drawings = self._records.of_model(diffusion.MODEL.id, RECENT_JOBS)
        uses = {name: "Pictures" for job in recent_drawings if (name := job.input.get("model"))}
        uses |= {self._local.chosen_models[setting]: choice.use for setting, choice in CHOICES.items()}
        return await asyncio.to_thread(downloads.downloads, uses)

    async def remove(self, download: Download) -> None:
        """It downloads again when it is next needed."""
        if any(job.is_local for job in self._records.in_states(FOLLOWED)):
            raise StudioError("busy", "A model is running. Remove this once that job has finished.")
        await self._local.worker.stop()  # It may hold the files open.
        await asyncio.to_thread(downloads.remove, download)
        self._forget_voices()
        self._events.send(VoicesChanged())
