"""Speaking a film's free lines by itself, a moment after they are typed."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from mediastudio.backends.models import Voice
from mediastudio.errors import StudioError
from mediastudio.films.readiness import unspoken_lines
from mediastudio.library.amounts import size_text
from mediastudio.ui.films.draft import FilmDraft
from mediastudio.ui.studio_link import LatestTask

TYPING_PAUSE = 0.7


def download_sentence(voices: Sequence[Voice]) -> str:
    names = ", ".join(voice.name for voice in voices)
    size = size_text(sum(voice.to_download for voice in voices))
    return (
        f"Narration needs the {'voices' if len(voices) > 1 else 'voice'} {names}: {size} to download, once."
    )


class FilmNarrator(QObject):
    """Nothing is spoken while a voice has yet to be downloaded, until the person has agreed to that."""

    downloads_changed = Signal()
    failed = Signal(str)

    def __init__(self, draft: FilmDraft) -> None:
        super().__init__(draft)
        self.downloads: list[Voice] = []  # Those that wait for the person.
        self._draft = draft
        self._link = draft.link
        self._allowed: set[str] = set()
        self._queued: set[str] = set()  # A line that the person cancels in the queue is not queued again.
        self._waiting_task = LatestTask(self)
        self._speaking_task = LatestTask(self)
        draft.opened.connect(self._queued.clear)
        draft.edited.connect(lambda: self._waiting_task.start(self._speak_after_pause()))
        draft.replanned.connect(self._speak_unless_typing)

    @property
    def is_idle(self) -> bool:
        return not (self._waiting_task.is_busy or self._speaking_task.is_busy)

    def allow(self, voices: Sequence[Voice]) -> None:
        self._allowed |= {voice.id for voice in voices}
        self._show_downloads([])
        self._speaking_task.start(self._speak())

    async def unannounced_downloads(self) -> list[Voice]:
        plan = (await self._draft.settled()).shown.plan
        voices = await self._link.run(self._link.studio.film_sources.voices_to_download(plan))
        return [voice for voice in voices if voice.id not in self._allowed]

    async def _speak_after_pause(self) -> None:
        await asyncio.sleep(TYPING_PAUSE)
        self._speaking_task.start(self._speak())

    def _speak_unless_typing(self) -> None:
        if self.is_idle:
            self._speaking_task.start(self._speak())

    async def _speak(self) -> None:
        try:
            plan = (await self._draft.settled()).shown.plan
            self._show_downloads(await self.unannounced_downloads())
            wanted = [shot for shot in plan.shots if not self._queued.issuperset(unspoken_lines(shot))]
            if wanted and not self.downloads:
                self._queued.update(line for shot in wanted for line in unspoken_lines(shot))
                lines = replace(plan.film, shots=tuple(shot.shot for shot in wanted))
                await asyncio.shield(self._link.run(self._link.studio.films.speak(lines)))
        except StudioError as error:
            self.failed.emit(error.message)

    def _show_downloads(self, voices: list[Voice]) -> None:
        if voices != self.downloads:
            self.downloads = voices
            self.downloads_changed.emit()
