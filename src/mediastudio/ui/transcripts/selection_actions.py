"""What can be made of the selected words, and the bar that offers it."""

from collections.abc import Callable, Coroutine
from typing import Any

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame, QMenu

from mediastudio.transcripts.excerpts import span_around
from mediastudio.transcripts.parts import Span
from mediastudio.transcripts.transcript import text_of
from mediastudio.ui.keys import with_keys
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.transcripts.corrections import Corrections
from mediastudio.ui.transcripts.draft import TranscriptDraft
from mediastudio.ui.transcripts.recording_player import RecordingPlayer
from mediastudio.ui.transcripts.text_layout import GAP, ParagraphGap
from mediastudio.ui.transcripts.text_view import TranscriptView
from mediastudio.ui.widgets.buttons import IconButton, button
from mediastudio.ui.widgets.layout import row, styled
from mediastudio.ui.widgets.menus import new_menu
from mediastudio.ui.widgets.status_area import StatusArea


class SelectionActions(QFrame):
    asset_wanted = Signal(object)  # Carries an asset that was made here, to be shown in the Library.
    clip_wanted = Signal(object)  # The span of the recording.
    voice_wanted = Signal(object, object, str)  # The recording, the span and its exact words.

    def __init__(
        self,
        link: StudioLink,
        draft: TranscriptDraft,
        view: TranscriptView,
        playback: RecordingPlayer,
        corrections: Corrections,
        status_area: StatusArea,
    ) -> None:
        super().__init__(view.viewport())
        self._link = link
        self._draft = draft
        self._view = view
        self._playback = playback
        self._corrections = corrections
        self._status_area = status_area
        self._fill_cut_menu: Callable[[QMenu], None] | None = None
        self.cut_button = button("Cut", role="accent")
        self.loop_button = button("Loop", self.loop)
        self.clip_button = button("Make clip…", self.clip)
        self.voice_button = button("Use as voice", self.use_as_voice)
        self.more_button = IconButton("dots-three", "More", self._offer_below)
        makers = (self.clip_button, self.voice_button, button("Copy", self.copy))
        buttons = (self.cut_button, self.loop_button, *makers, self.more_button)
        row(*buttons, on=styled(self, "card"), spacing=4, margins=4)
        self.cut_button.hide()
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.hide()
        self._is_wanted = True
        view.moved.connect(self._place)
        playback.looping_changed.connect(self._place)

    def set_wanted(self, is_wanted: bool) -> None:
        """The bar is not wanted while the selection only marks a search hit or a correction."""
        self._is_wanted = is_wanted
        self._place()

    def set_cutting(self, fill_menu: Callable[[QMenu], None] | None) -> None:
        """In Cut, the bar begins with Cut, and `fill_menu` gives the entries in place of corrections."""
        self._fill_cut_menu = fill_menu
        self.cut_button.setVisible(fill_menu is not None)
        self.voice_button.setVisible(fill_menu is None)
        self._place()

    def offer(self, where: QPoint) -> None:
        menu = new_menu(self._view)
        words = self._view.chosen()
        corrections = self._corrections
        if self._fill_cut_menu:
            self._fill_cut_menu(menu)
        else:
            menu.addAction("Correct\tEnter", self._view.correction_wanted.emit)
            menu.addAction("Mark as right", lambda: corrections.confirm(words))
            corrections.fill_reassign(menu.addMenu("Said by"), words)
            menu.addAction("Remove from the text\tDel", self.remove)
        menu.addSeparator()
        for made in (self.loop_button, self.clip_button, self.voice_button):
            menu.addAction(made.text(), made.click)
        menu.addAction(with_keys("Copy\tCtrl+C"), self.copy)
        menu.popup(where)

    def loop(self) -> None:
        self._playback.loop(None if self._would_stop_loop() or not self._view.chosen() else self._span())

    def copy(self) -> None:
        words = self._view.chosen()
        QGuiApplication.clipboard().setText(text_of(self._draft.transcript.words[words.start : words.stop]))

    def remove(self) -> None:
        if words := self._view.highlights.selected:
            self._view.select(range(0))
            self._corrections.remove(words)

    def clip(self) -> None:
        async def hand_over() -> None:
            self.clip_wanted.emit(self._span())

        self._with_selection(hand_over)

    def use_as_voice(self) -> None:
        async def hand_over() -> None:
            chosen = self._view.highlights.selected
            words = self._draft.transcript.words[chosen.start : chosen.stop]
            if len({word.speaker for word in words}) > 1:
                self._status_area.refuse(
                    "A voice is made from one speaker. Select 10 to 30 seconds of one person."
                )
            else:
                said = text_of(word for word in words if not word.is_event)
                self.voice_wanted.emit(self._playback.asset, self._span(), said)

        self._with_selection(hand_over)

    def _with_selection(self, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        if self._view.highlights.selected:
            self._status_area.attempt(work)
        else:
            self._status_area.refuse(
                "Select some words first: drag over them, or hold Shift with the arrows."
            )

    def _span(self) -> Span:
        words = self._view.chosen()
        return span_around(self._draft.transcript, words.start, words.stop)

    def _offer_below(self) -> None:
        self.offer(self.more_button.mapToGlobal(self.more_button.rect().bottomLeft()))

    def _would_stop_loop(self) -> bool:
        """Whether Loop would stop the loop. With other words selected, it loops those instead."""
        looped = self._playback.looped
        return looped is not None and (not self._view.highlights.selected or looped == self._span())

    def _place(self) -> None:
        """Puts the bar under the selection's last paragraph. Nothing shifts while the mouse is down."""
        view = self._view
        words = self._view.highlights.selected
        self.setVisible(self._is_wanted and bool(words) and not view.is_pressed)
        if self.isHidden():
            if not view.is_pressed:
                view.set_gap(self, None)
            return
        self.loop_button.setText("Stop the loop" if self._would_stop_loop() else "Loop")
        self.adjustSize()
        number = view.text_layout.paragraph_of(words.stop - 1)
        sight = view.viewport().rect()
        view.set_gap(self, ParagraphGap(number, self.height()))
        paragraph = view.box_of_paragraph(number)
        left = min(paragraph.left() - 4, sight.width() - self.width())
        top = min(paragraph.bottom() - GAP + 4, sight.height() - self.height())
        self.move(max(0, left), max(0, top))
