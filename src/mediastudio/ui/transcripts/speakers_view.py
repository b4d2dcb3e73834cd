"""Who speaks, and for how much of the time."""

import functools
from collections import Counter

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from mediastudio.ui.transcripts.corrections import Corrections
from mediastudio.ui.transcripts.draft import TranscriptDraft
from mediastudio.ui.widgets.clickable import ClickableFrame
from mediastudio.ui.widgets.labels import Label, tooltip
from mediastudio.ui.widgets.layout import column, discard
from mediastudio.ui.widgets.menus import new_menu, pop_below
from mediastudio.ui.widgets.painting import RIGHT, draw_text, fill_rounded, set_font_size, speaker_token

ROW = 28
MOST_ROWS = 60


class SpeakerRow(ClickableFrame):
    def __init__(self) -> None:
        super().__init__()
        self.speaker = 0
        self.name = ""
        self.share = 0.0
        self.setFixedHeight(ROW)

    def show_speaker(self, speaker: int, name: str, share: float) -> None:
        self.speaker = speaker
        self.name = name
        self.share = share
        self.setAccessibleName(f"{name}, {share:.0%} of the speech. Rename or merge")
        self.setToolTip(tooltip(f"Rename or merge {name}"))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        token = speaker_token(self.speaker)
        left = self.width() * 9 // 20
        track = QRect(left, ROW // 2 - 2, self.width() - left - 44, 4)
        with QPainter(self) as painter:
            fill_rounded(painter, QRect(4, ROW // 2 - 4, 8, 8), token, radius=4)
            fill_rounded(painter, track, "track", radius=2)
            fill_rounded(
                painter, track.adjusted(0, 0, -round(track.width() * (1 - self.share)), 0), token, radius=2
            )
            draw_text(painter, QRect(18, 0, left - 24, ROW), self.name, "text")
            set_font_size(painter, 12)
            draw_text(
                painter, QRect(self.width() - 42, 0, 38, ROW), f"{self.share:.0%}", "muted", align=RIGHT
            )


class SpeakersView(QWidget):
    def __init__(self, draft: TranscriptDraft, corrections: Corrections) -> None:
        super().__init__()
        self._draft = draft
        self._corrections = corrections
        self.rows: list[SpeakerRow] = []
        self._column = column(spacing=0)
        column(Label("Speakers", "heading"), self._column, on=self)
        draft.changed.connect(self._show)
        self.hide()

    def _show(self) -> None:
        transcript = self._draft.transcript
        seconds = Counter[int]()
        for speaker, first, stop in transcript.turns if transcript.speakers else ():
            seconds[speaker] += (
                round(10 * (transcript.words[stop - 1].end - transcript.words[first].start)) + 1
            )
        speakers = sorted(seconds)[:MOST_ROWS]
        while len(self.rows) > len(speakers):
            discard(self.rows.pop())
        while len(self.rows) < len(speakers):
            made = SpeakerRow()
            self._column.addWidget(made)
            made.opened.connect(functools.partial(self._offer, made))
            self.rows.append(made)
        for shown, speaker in zip(self.rows, speakers, strict=True):
            shown.show_speaker(speaker, transcript.speakers[speaker], seconds[speaker] / seconds.total())
        self.setVisible(bool(speakers))

    def _offer(self, shown: SpeakerRow) -> None:
        menu = new_menu(self)
        self._corrections.fill_speaker(menu, shown.speaker)
        pop_below(menu, shown)
