"""What the keys, menus and buttons of Cut do to the words, the pauses and the chapters."""

import functools

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QMenu

from mediastudio.errors import StudioError
from mediastudio.transcripts import cutting
from mediastudio.transcripts.edit import Cut
from mediastudio.transcripts.excerpts import span_around
from mediastudio.transcripts.transcript import Transcript
from mediastudio.ui.keys import with_keys
from mediastudio.ui.transcripts.text_marks import PauseChip, TextMarks, marked_places
from mediastudio.ui.transcripts.viewer import TranscriptViewer
from mediastudio.ui.widgets.dialogs import ask_text
from mediastudio.ui.widgets.menus import new_menu


class CutTextActions:
    """Each acts on the selection, or else on the word at the cursor."""

    def __init__(self, viewer: TranscriptViewer) -> None:
        self._viewer = viewer
        self._view = viewer.view
        self._draft = viewer.draft

    @property
    def is_all_struck(self) -> bool:
        return all(place in self._marks.struck for place in self._view.chosen())

    def cut_or_restore(self, backwards: bool = False) -> None:
        """After a cut, the cursor goes on to the next word that is left, as it would in a text box."""
        view = self._view
        if not view.highlights.selected and view.highlights.current < 0:
            self._viewer.status_area.refuse("Click a word or select some first.")
            return
        places = view.chosen()
        is_cut = not self.is_all_struck
        if not self._set_cut(places, is_cut) or self._viewer.playback.player.is_playing:
            return
        onward = (
            range(places.start - 1, -1, -1) if backwards else range(places.stop, len(view.text_layout.words))
        )
        left = (place for place in onward if place not in self._marks.struck)
        self._viewer.go_to(next(left, places.start) if is_cut else places.start)

    def restore(self) -> None:
        if any(place in self._marks.struck for place in self._view.chosen()):
            self._set_cut(self._view.chosen(), is_cut=False)
        else:
            self._viewer.status_area.refuse("No word is cut here.")

    def restore_pauses(self) -> None:
        if cuts := [cut for chip in self._chosen_chips() for cut in chip.cuts]:
            self._restore_cuts(cuts)
        else:
            self._viewer.status_area.refuse("No pause is shortened beside this word.")

    def restore_all(self) -> None:
        def restore() -> None:
            self._viewer.corrections.make(
                lambda now: cutting.with_edit(now, cuts=(), longest_pause=None), "Every cut is restored."
            )

        self._viewer.corrections.queue.then(restore)

    def hear(self) -> None:
        """Plays across the cut that is here, made or proposed. With none, it plays the chosen words."""
        self._viewer.corrections.queue.then(functools.partial(self._hear, self._view.chosen()))

    def hear_as_recorded(self) -> None:
        places = self._view.chosen()
        transcript = self._draft.transcript
        if not self._view.highlights.selected and (cuts := cutting.cuts_over(transcript, places)):
            self._viewer.playback.hear_span(cuts[0].start, cuts[0].end)
        else:
            self._viewer.playback.hear_span(*span_around(transcript, places.start, places.stop))

    def name_chapter(self, place: int | None = None) -> None:
        """Begins a chapter at a word, or renames the one that begins there."""
        place = self._view.chosen().start if place is None else place
        old = self._marks.headings.get(place, "")
        start = self._draft.transcript.words[place].start

        async def ask() -> None:
            self._draft.check_open()
            title = await ask_text(
                self._viewer,
                title="Rename the chapter" if old else "A new chapter",
                label="Title",
                yes="Rename" if old else "Add",
                text=old,
                longest=cutting.LONGEST_TITLE,
                placeholder="Title",
            )
            if title:
                self._view.select(range(0))
                self._set_chapter(start, title)

        self._viewer.status_area.attempt(ask)

    def remove_chapter(self, place: int | None = None) -> None:
        """Removes the heading of the chapter that a word is in."""
        place = self._view.chosen().start if place is None else place
        first = max((each for each in self._marks.headings if each <= place), default=None)
        if first is None:
            self._viewer.status_area.refuse("This word is in no chapter.")
        else:
            done = f"Removed the heading “{self._marks.headings[first]}”. Its words stay."
            self._set_chapter(self._draft.transcript.words[first].start, "", done)

    def fill_menu(self, menu: QMenu) -> None:
        places = self._view.chosen()
        marks = self._marks
        menu.addAction("Restore\tDel" if self.is_all_struck else "Cut\tDel", lambda: self.cut_or_restore())
        if not self.is_all_struck and any(place in marks.struck for place in places):
            menu.addAction("Restore", self.restore)
        if self._chosen_chips():
            menu.addAction(with_keys("Restore the pause\tAlt+U"), self.restore_pauses)
        if self._cut_at(places):
            menu.addAction("Hear the cut\tEnter", self.hear)
        menu.addAction("Hear it as recorded", self.hear_as_recorded)
        menu.addSeparator()
        if places.start in marks.headings:
            self._fill_chapter_menu(menu, places.start)
        else:
            menu.addAction(with_keys("Begin a chapter here…\tAlt+M"), lambda: self.name_chapter())

    def offer_for_chip(self, word: int, where: QPoint) -> None:
        cuts = self._marks.chips[word].cuts
        playback = self._viewer.playback
        menu = new_menu(self._view)
        menu.addAction("Restore the pause", lambda: self._restore_cuts(list(cuts)))
        menu.addAction("Hear the cut", lambda: playback.hear_cut(cuts[0]))
        menu.popup(where)

    def offer_for_heading(self, word: int, where: QPoint) -> None:
        menu = new_menu(self._view)
        self._fill_chapter_menu(menu, word)
        menu.popup(where)

    @property
    def _marks(self) -> TextMarks:
        return self._view.text_layout.marks

    def _set_cut(self, places: range, is_cut: bool) -> bool:
        try:
            self._viewer.word_cutting.set_cut(places, is_cut)
        except StudioError as error:
            self._viewer.status_area.refuse(error.message)
            return False
        self._view.select(range(0))
        return True

    def _chosen_chips(self) -> list[PauseChip]:
        """Those between the chosen words, or else the one just after or just before them."""
        places = self._view.chosen()
        chips = self._marks.chips
        inside = [chips[place] for place in places[:-1] if place in chips]
        beside = [chips[place] for place in (places.stop - 1, places.start - 1) if place in chips]
        return inside or beside[:1]

    def _cut_at(self, places: range) -> Cut | None:
        transcript = self._draft.transcript
        proposed = (each.cut for each in transcript.edit.proposals)
        found = [
            *cutting.cuts_over(transcript, places),
            *(cut for cut in proposed if places.start in marked_places(cut, transcript)),
            # The cursor is beside a cut that has just been made.
            *cutting.cuts_over(transcript, range(places.start - 1, places.stop + 1)),
            *(chip.cuts[0] for chip in self._chosen_chips()),
        ]
        return next(iter(found), None)

    def _hear(self, places: range) -> None:
        if cut := self._cut_at(places):
            self._viewer.playback.hear_cut(cut)
        else:
            self.hear_as_recorded()

    def _restore_cuts(self, cuts: list[Cut]) -> None:
        corrections = self._viewer.corrections
        corrections.queue.then(lambda: corrections.make(lambda now: cutting.without_cuts(now, cuts)))

    def _set_chapter(self, start: float, title: str, done: str = "") -> None:
        def titled(now: Transcript) -> Transcript:
            return cutting.with_chapter(
                now, min(cutting.place_at(now.words, start), len(now.words) - 1), title
            )

        self._viewer.corrections.make(titled, done)

    def _fill_chapter_menu(self, menu: QMenu, word: int) -> None:
        menu.addAction("Rename the chapter…", lambda: self.name_chapter(word))
        menu.addAction("Remove the heading", lambda: self.remove_chapter(word))
