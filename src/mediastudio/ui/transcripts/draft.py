"""The transcript on show, with its undo and its autosave."""

import asyncio
from collections import deque

from PySide6.QtCore import QObject, Signal

from mediastudio.errors import StudioError
from mediastudio.library.transcripts import Listed
from mediastudio.transcripts.transcript import Transcript
from mediastudio.ui.link import Link, Slot

PAUSE, RETRY_SECONDS = 0.8, 5
MOST_UNDONE = 200


class Draft(QObject):
    changed = Signal()
    troubled = Signal(str)
    settling = Signal()  # A change is coming, so whatever is being typed must go in first.

    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link, self._saving, self._turn = link, Slot(self), asyncio.Lock()
        self.transcript = Transcript()
        self.listed: Listed | None = None  # None for words that are still being recognised.
        self.is_locked = True
        self._undone: list[Transcript] = []
        self._earlier: deque[Transcript] = deque(maxlen=MOST_UNDONE)
        self._unsaved: dict[str, tuple[Listed, Transcript]] = {}

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def show(self, listed: Listed | None, transcript: Transcript, is_locked: bool = False) -> None:
        self.listed, self.is_locked = listed, is_locked or listed is None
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

    def undo(self) -> None:
        self.settling.emit()
        if self._earlier and not self.is_locked:
            self._undone.append(self.transcript)
            self._take(self._earlier.pop())

    def redo(self) -> None:
        self.settling.emit()
        if self._undone and not self.is_locked:
            self._earlier.append(self.transcript)
            self._take(self._undone.pop())

    async def flush(self) -> bool:
        """False if something could not be saved, which is then kept for another try."""
        async with self._turn:
            for key, waiting in list(self._unsaved.items()):
                try:
                    await self._link.run(self._link.studio.transcripts.save(*waiting))
                except StudioError as error:
                    self.troubled.emit(f"Your corrections are not saved. {error.message}")
                    if error.code != "transcript_changed":
                        return False
                if self._unsaved.get(key) is waiting:
                    del self._unsaved[key]
        return True

    def _take(self, transcript: Transcript) -> None:
        assert self.listed
        self.transcript = transcript
        self._unsaved[self.listed.id] = self.listed, transcript
        if not self._saving.is_busy:
            self._saving.start(self._save_soon())
        self.changed.emit()

    async def _save_soon(self) -> None:
        while self._unsaved:
            await asyncio.sleep(PAUSE)
            if not await self.flush():
                await asyncio.sleep(RETRY_SECONDS)
