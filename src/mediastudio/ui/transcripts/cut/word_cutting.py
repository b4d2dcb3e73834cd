"""Cutting and restoring words. The text shows it at once, while the edges are still being found."""

import dataclasses
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from mediastudio.library.asset import Asset
from mediastudio.transcripts import cutting
from mediastudio.transcripts.edit import Cut
from mediastudio.transcripts.restoring import remainders
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.transcripts.corrections import Corrections
from mediastudio.ui.transcripts.draft import TranscriptDraft
from mediastudio.ui.transcripts.text_marks import TextMarker, TextMarks


class _WaitingChange(NamedTuple):
    passage: Cut  # It names the words by their times, which a correction meanwhile does not move.
    is_cut: bool


class WordCutting(QObject):
    struck_changed = Signal()  # It does not come for a change of the draft, which has its own signal.

    def __init__(self, link: StudioLink, draft: TranscriptDraft, corrections: Corrections) -> None:
        super().__init__()
        self._link = link
        self._draft = draft
        self._corrections = corrections
        self._marker = TextMarker()
        self._waiting: list[_WaitingChange] = []

    def marks(self) -> TextMarks:
        """The words that are struck in them are those that are cut once every change that waits is made."""
        transcript = self._draft.transcript
        marks = self._marker.marks_of(transcript)
        struck = set(marks.struck)
        for passage, is_cut in self._waiting:
            places = cutting.places_of(passage, transcript.words)
            (struck.update if is_cut else struck.difference_update)(places)
        return dataclasses.replace(marks, struck=struck)

    def set_cut(self, places: range, is_cut: bool) -> None:
        self._draft.check_open()
        assert self._draft.listed
        recording = self._draft.listed.asset
        passage = cutting.cut_of(self._draft.transcript.words, places, start=0, end=0)
        self._waiting.append(_WaitingChange(passage, is_cut))
        self.struck_changed.emit()
        self._corrections.queue.add(lambda: self._make_next(recording))

    async def _make_next(self, recording: Asset) -> None:
        passage, is_cut = self._waiting[0]
        is_made = False
        try:
            if places := cutting.places_of(passage, self._draft.transcript.words):
                is_made = await (self._cut if is_cut else self._restore)(recording, places)
        finally:
            del self._waiting[0]
            if not is_made:
                self.struck_changed.emit()

    async def _cut(self, recording: Asset, places: range) -> bool:
        finding = self._link.studio.cuts.of_words(recording, self._draft.transcript, [places])
        cuts = await self._link.run(finding)
        return self._corrections.make(lambda now: cutting.with_cuts(now, cuts))

    async def _restore(self, recording: Asset, places: range) -> bool:
        transcript = self._draft.transcript
        restored = cutting.cuts_over(transcript, places)
        staying = []
        if parts := remainders(transcript, places):
            finding = self._link.studio.cuts.of_words(recording, transcript, [part.places for part in parts])
            cuts = await self._link.run(finding)
            staying = [part.with_outer_edge(cut) for part, cut in zip(parts, cuts, strict=True)]
        return self._corrections.make(
            lambda now: cutting.with_cuts(cutting.without_cuts(now, restored), staying)
        )
