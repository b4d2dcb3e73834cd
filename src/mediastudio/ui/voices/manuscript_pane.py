"""The side pane of the manuscript: the book's cover and title, its chapters and its cast."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from mediastudio.library.amounts import counted
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.voices.book_details import BookCover
from mediastudio.ui.voices.cast_list import CastList
from mediastudio.ui.voices.chapter_list import ChapterList, ChapterRow
from mediastudio.ui.voices.script_panel import ScriptPanel
from mediastudio.ui.voices.script_progress import SpeechProgress, length_text
from mediastudio.ui.voices.speaker import Speaker
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.clickable import ClickableFrame
from mediastudio.ui.widgets.formatting import length_clock
from mediastudio.ui.widgets.labels import ElidedLabel, menu_text, tooltip
from mediastudio.ui.widgets.layout import column, row
from mediastudio.voices.script import Script
from mediastudio.voices.script_pages import ScriptPage, listed_names

# Given the places of a chapter's lines, it returns a few words such as "1 to check", or none.
WarningSource = Callable[[range], str]


class ManuscriptPane(QWidget):
    def __init__(self, link: StudioLink, panel: ScriptPanel, speaker: Speaker) -> None:
        super().__init__()
        self._panel = panel
        self._draft = panel.draft
        # The first that has something to say is shown. Call `refresh` when one has something new.
        self.warning_sources: list[WarningSource] = [panel.checking.warning_for, panel.casting.warning_for]
        self.cover = BookCover(link)
        self.cover_button = ClickableFrame()
        self.cover_button.setAccessibleName("Change the cover")
        self.cover_button.setToolTip("Change the cover")
        # The author's button opens the same dialog, so the keyboard needs no stop here.
        self.cover_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.cover_button.opened.connect(panel.files.edit_details)
        row(self.cover, on=self.cover_button)
        self.title_button = button("", self.offer_scripts, "book-title")
        self.author_button = button("", panel.files.edit_details, "quiet")
        self.length = ElidedLabel(role="muted")
        self.chapters = ChapterList()
        self.cast = CastList(link, panel.draft, speaker, panel.menus, panel.status_area)
        about = column(None, self.title_button, self.author_button, self.length, None, spacing=1)
        top = row(self.cover_button, about, None, spacing=10)
        self._below_chapters = row(None)
        chapters = column(self.chapters, self._below_chapters)
        layout = column(top, chapters, self.cast, on=self, spacing=16, margins=(16, 14, 16, 10))
        layout.setStretchFactor(chapters, 1)
        self.chapters.currentRowChanged.connect(self._turn_to)
        self.chapters.activated.connect(lambda: panel.view.setFocus())
        self.chapters.clicked.connect(lambda: panel.view.setFocus())
        panel.progress_changed.connect(self.refresh)
        panel.checking.changed.connect(self.refresh)
        self._draft.opened.connect(self.refresh)

    def take_speak_all_button(self) -> None:
        """The whole book's price belongs under its chapters' prices."""
        self._below_chapters.insertWidget(0, self._panel.speak_all_button)

    def offer_scripts(self) -> None:
        self._panel.status_area.attempt(lambda: self._panel.files.offer(self.title_button))

    def refresh(self) -> None:
        pages = self._draft.pages
        progress = self._panel.progress.pages
        known = progress if len(progress) == len(pages) else [None] * len(pages)
        rows = list(map(self._row, listed_names(pages), pages, known))
        self.chapters.show_rows(rows, self._panel.view.page_number)
        chapters = counted(pages[-1].chapter, "chapter")
        self.length.setText(
            f"{chapters} · {length_text(self._panel.progress.total.seconds)}" if progress else chapters
        )
        self._show_details()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._show_details()

    def _show_details(self) -> None:
        script = self._draft.script
        room = self.width() - self.cover.width() - 70
        self.cover.show_cover(script.cover)
        for shown, text, ending in (
            (self.title_button, script.title, " ▾"),
            (self.author_button, _author_text(script), ""),
        ):
            cut = shown.fontMetrics().elidedText(text[:200], Qt.TextElideMode.ElideRight, room)
            shown.setText(menu_text(cut) + ending)
            shown.setToolTip(tooltip(text))
        self.title_button.setAccessibleName(f"{script.title}. Other scripts")

    def _row(self, name: str, page: ScriptPage, progress: SpeechProgress | None) -> ChapterRow:
        if progress is None:
            return ChapterRow(name, counted(len(page.places), "line"), warning="", is_done=False)
        warnings = (source(page.places) for source in self.warning_sources)
        trouble = counted(len(progress.troubled), "problem") if progress.troubled else ""
        warning = trouble or next(filter(None, warnings), "")
        return ChapterRow(name, _progress_text(progress), warning, progress.is_done)

    def _turn_to(self, number: int) -> None:
        if 0 <= number < len(self._draft.pages):
            self._panel.view.go_to(self._draft.pages[number].places.start)


def _author_text(script: Script) -> str:
    if script.cover:
        return script.author or "Add an author"
    return f"{script.author} · Add a cover" if script.author else "Add an author and a cover"


def _progress_text(progress: SpeechProgress) -> str:
    if progress.is_done:
        return length_clock(progress.seconds)
    if not progress.lines:
        return "Empty"
    if progress.spoken or progress.coming:
        words = f"{progress.spoken:,} of {counted(progress.lines, 'line')} spoken"
    else:
        words = length_text(progress.seconds).capitalize()
    return f"{words} · {progress.cost}" if progress.unspoken else words
