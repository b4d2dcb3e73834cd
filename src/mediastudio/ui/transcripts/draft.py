"""The transcript on show, with its undo and its autosave."""

import asyncio
import itertools
import operator
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from mediastudio.errors import StudioError
from mediastudio.library.transcripts import TranscriptSummary
from mediastudio.studio.events import Event, TranscriptChanged
from mediastudio.transcripts.cutting import place_at
from mediastudio.transcripts.merging import merged_changes
from mediastudio.transcripts.transcript import Transcript
from mediastudio.ui.studio_link import LatestTask, StudioLink, spawn

PAUSE = 0.8
RETRY_SECONDS = 5
MOST_UNDONE = 200


class _Unsaved(NamedTuple):
    listed: TranscriptSummary
    transcript: Transcript
    base: Transcript  # What it was when it was last saved or read. Only what differs from this is saved.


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
        self._unsaved: dict[str, _Unsaved] = {}
        self._changed_elsewhere: set[str] = set()
        self._taking_task = LatestTask(self)
        # Another's change waits while this is true, since taking it in would close the box being typed in.
        self.is_being_typed: Callable[[], bool] = lambda: False
        link.announced.connect(self._on_event)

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
        self.transcript = waiting.transcript if waiting else transcript
        self._earlier.clear()
        self._undone.clear()
        self.changed.emit()
        self._take_in_soon()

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
        # If this were cancelled, a save could happen without its base moving on.
        is_saved: bool = await asyncio.shield(spawn(self._save_all()))
        return is_saved

    async def _save_all(self) -> bool:
        async with self._lock:
            for key, waiting in list(self._unsaved.items()):
                try:
                    await self._link.run(self._link.studio.transcripts.save(*waiting))
                except StudioError as error:
                    self.save_failed.emit(f"Your corrections are not saved. {error.message}")
                    if error.code != "transcript_changed":
                        return False
                if self._unsaved[key] is waiting:
                    del self._unsaved[key]
                else:
                    self._unsaved[key] = self._unsaved[key]._replace(base=waiting.transcript)
        return True

    def _on_event(self, event: Event) -> None:
        if isinstance(event, TranscriptChanged):
            self._changed_elsewhere.add(event.transcript_id)
            self._take_in_soon()

    def _take_in_soon(self) -> None:
        if self.listed and self.listed.id in self._changed_elsewhere and not self._taking_task.is_busy:
            self._taking_task.start(self._take_in_all())

    async def _take_in_all(self) -> None:
        while self.listed and self.listed.id in self._changed_elsewhere:
            if self.is_being_typed():
                await asyncio.sleep(PAUSE)
                continue
            self._changed_elsewhere.remove(self.listed.id)
            async with self._lock:
                with suppress(StudioError):  # It was deleted, which the list of transcripts deals with.
                    await self._take_in()

    async def _take_in(self) -> None:
        """Takes in what was changed elsewhere, as one step that can be undone."""
        if (listed := self.listed) is None:
            return
        self.about_to_change.emit()
        mine = self.transcript
        waiting = self._unsaved.get(listed.id)
        now, stored = await self._link.run(self._link.studio.transcripts.open(listed.id))
        merged = await asyncio.to_thread(merged_changes, waiting.base if waiting else mine, mine, stored)
        if self.listed is not listed or self.transcript is not mine or self.is_being_typed():
            self._changed_elsewhere.add(listed.id)
        elif now.missing_parts == listed.missing_parts and merged != mine:
            if waiting:
                self._unsaved[listed.id] = _Unsaved(listed, merged, base=stored)
            self._earlier.append(mine)
            self._undone.clear()
            self.transcript = merged
            self.changed.emit()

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
        waiting = self._unsaved.get(self.listed.id)
        self._unsaved[self.listed.id] = _Unsaved(
            self.listed, transcript, waiting.base if waiting else self.transcript
        )
        self.transcript = transcript
        if not self._saving_task.is_busy:
            self._saving_task.start(self._save_soon())
        self.changed.emit()

    async def _save_soon(self) -> None:
        while self._unsaved:
            await asyncio.sleep(PAUSE)
            if not await self.flush():
                await asyncio.sleep(RETRY_SECONDS)
