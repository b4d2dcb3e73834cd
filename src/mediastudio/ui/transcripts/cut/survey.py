"""What there is to tidy in the recording on show: its fillers, its long pauses and its speakers' levels."""

import asyncio
from collections.abc import Iterable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.studio.transcripts.cuts import USUAL_PAUSE
from mediastudio.transcripts.edit import Cut
from mediastudio.transcripts.fillers import filler_places
from mediastudio.transcripts.transcript import Transcript
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.transcripts.change_queue import ChangeQueue
from mediastudio.ui.transcripts.draft import TranscriptDraft

if TYPE_CHECKING:
    from mediastudio.cuts.levelling import SpeakerLevels

_REST_SECONDS = 0.5  # A run of cuts is surveyed once, after its last.


class TidySurvey(QObject):
    """It follows the draft while Cut is on show. A finding is None until it is known."""

    changed = Signal()

    def __init__(self, link: StudioLink, draft: TranscriptDraft, queue: ChangeQueue) -> None:
        super().__init__()
        self._link = link
        self._draft = draft
        self._queue = queue
        self._task = LatestTask(self)
        self._is_active = False
        self._transcript_id = ""
        self._surveyed_words: object = None
        self._surveyed_for_pauses: object = None
        self._chosen_pause = USUAL_PAUSE
        self.filler_count: int | None = None
        self.pause_count: int | None = None
        self.levels: SpeakerLevels | None = None
        self.problem = ""
        draft.changed.connect(self._refresh)

    @property
    def longest_pause(self) -> float:
        return self._draft.transcript.edit.longest_pause or self._chosen_pause

    def choose_pause(self, seconds: float) -> None:
        self._chosen_pause = seconds
        self._refresh()

    def set_active(self, is_active: bool) -> None:
        self._is_active = is_active
        self._refresh()

    def _refresh(self) -> None:
        listed = self._draft.listed
        transcript_id = listed.id if listed else ""
        if transcript_id != self._transcript_id:
            self._transcript_id = transcript_id
            self._task.cancel()
            self._surveyed_words = self._surveyed_for_pauses = None
            self.filler_count = self.pause_count = self.levels = None
            self.problem = ""
        self._chosen_pause = self.longest_pause
        if self._is_active and listed:
            self._task.start(self._survey(listed.asset, self._draft.transcript))
            self.changed.emit()
        else:
            self._task.cancel()

    async def _survey(self, recording: Asset, transcript: Transcript) -> None:
        if self._surveyed_for_pauses is not None:
            await asyncio.sleep(_REST_SECONDS)
            await self._queue.emptied()
        cuts = self._link.studio.cuts
        has_new_words = transcript.words is not self._surveyed_words
        for_pauses = self.longest_pause, [cut for cut in transcript.edit.cuts if cut.kind != "pause"]
        try:
            if has_new_words:
                self.filler_count = len(await asyncio.to_thread(filler_places, transcript))
                self.changed.emit()
            if has_new_words or for_pauses != self._surveyed_for_pauses:
                pauses = await self._link.run(cuts.of_pauses(recording, transcript, self.longest_pause))
                self.pause_count = count_pauses(pauses)
                self._surveyed_for_pauses = for_pauses
                self.changed.emit()
            if has_new_words:
                self.levels = await self._link.run(cuts.speaker_levels(recording, transcript))
                self._surveyed_words = transcript.words
            self.problem = ""
        except StudioError as error:
            self.problem = error.message
        self.changed.emit()


def count_pauses(cuts: Iterable[Cut]) -> int:
    """A pause that runs across a cut word is several cuts."""
    return len({(cut.covers_from, cut.covers_to) for cut in cuts if cut.kind == "pause"})
