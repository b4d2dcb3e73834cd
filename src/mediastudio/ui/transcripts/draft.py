"""The transcript on show, with its undo and its autosave."""

import asyncio
import itertools
import operator
from collections import deque

from PySide6.QtCore import QObject, Signal

from mediastudio.errors import StudioError
from mediastudio.library.transcripts import TranscriptSummary
from mediastudio.transcripts.cutting import place_at
from mediastudio.transcripts.transcript import Transcript
from mediastudio.ui.studio_link import LatestTask, StudioLink, spawn

PAUSE = 0.8
RETRY_SECONDS = 5
MOST_UNDONE = 200


class TranscriptDraft(QObject):
    changed = Signal()
    stepped = Signal(int)  # The first word that an undo or a redo changed.
    save_failed = Signal(str)
    about_to_change = Signal()  # A change is coming, so whatever is being typed must go in first.

    def __init__(self, link: StudioLink) -> None:
        super().__init__()
        self._link = link
        self._saving_task = LatestTask(self)
        self._lock = asyncio.Lock()
        self.transcript = Transcript()
        self.listed: TranscriptSummary | None = None  # None while the words are still being recognised.
        self.is_locked = True
        self._undone: deque[Transcript] = deque()
        self._earlier: deque[Transcript] = deque(maxlen=MOST_UNDONE)
        self._unsaved: dict[str, tuple[TranscriptSummary, Transcript]] = {}

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def show(self, listed: TranscriptSummary | None, transcript: Transcript, is_locked: bool = False) -> None:
        self.listed = listed
        self.is_locked = is_locked or listed is None
        waiting = self._unsaved.get(listed.id) if listed else None
        self.transcript = waiting[1] if waiting else transcript
        self._earlier.clear()
        self._undone.clear()
        self.changed.emit()

    def apply(self, transcript: Transcript) -> None:
        self.check_open()
        if transcript != self.transcript:
            self._earlier.append(self.transcript)
            self._undone.clear()
            self._take(transcript)

    def check_open(self) -> None:
        if self.is_locked:
            raise StudioError("busy", "It can be corrected once all of it is transcribed.")

    def set_locked(self, is_locked: bool) -> None:
        if is_locked and not self.is_locked:
            self.about_to_change.emit()
            # Corrections are saved now, because they cannot be once another part has been stored.
            spawn(self.flush())
        self.is_locked = is_locked or self.listed is None

    def undo(self) -> None:
        self._step(self._earlier, self._undone)

    def redo(self) -> None:
        self._step(self._undone, self._earlier)

    async def flush(self) -> bool:
        """Saves all corrections. Returns False if one could not be saved, and keeps it for another try."""
        async with self._lock:
            for key, waiting in list(self._unsaved.items()):
                try:
                    await self._link.run(self._link.studio.transcripts.save(*waiting))
                except StudioError as error:
                    self.save_failed.emit(f"Your corrections are not saved. {error.message}")
                    if error.code != "transcript_changed":
                        return False
                if self._unsaved.get(key) is waiting:
                    del self._unsaved[key]
        return True

    def _step(self, source: deque[Transcript], store: deque[Transcript]) -> None:
        self.about_to_change.emit()
        if source and not self.is_locked:
            before = self.transcript
            store.append(before)
            after = source.pop()
            self._take(after)
            if after.words and before.words is not after.words:
                differences = map(operator.is_not, before.words, after.words)
                self.stepped.emit(
                    next(itertools.compress(itertools.count(), differences), len(after.words) - 1)
                )
            elif after.words and (cuts := set(before.edit.cuts) ^ set(after.edit.cuts)):
                self.stepped.emit(min(place_at(after.words, min(cuts).covers_from), len(after.words) - 1))

    def _take(self, transcript: Transcript) -> None:
        assert self.listed
        self.transcript = transcript
        self._unsaved[self.listed.id] = self.listed, transcript
        if not self._saving_task.is_busy:
            self._saving_task.start(self._save_soon())
        self.changed.emit()

    async def _save_soon(self) -> None:
        while self._unsaved:
            await asyncio.sleep(PAUSE)
            if not await self.flush():
                await asyncio.sleep(RETRY_SECONDS)
