"""The middle of the Subtitles mode: how many cues are hard to read, the list, and the chosen cue's editor."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QWidget

from mediastudio.library.amounts import counted
from mediastudio.ui.transcripts.subtitles.actions import CueActions
from mediastudio.ui.transcripts.subtitles.cue_editor import CueEditor
from mediastudio.ui.transcripts.subtitles.cue_list_view import CueListView
from mediastudio.ui.transcripts.subtitles.language_names import track_name
from mediastudio.ui.transcripts.subtitles.listing import PROBLEM_NAMES, CueListing
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.labels import ElidedLabel
from mediastudio.ui.widgets.layout import column, row


class SubtitlesPage(QWidget):
    def __init__(self, listing: CueListing, actions: CueActions) -> None:
        super().__init__()
        self._listing = listing
        self.count = ElidedLabel(role="muted")
        self.problems = ElidedLabel(role="warning")
        self.next_button = button("Next", actions.next_problem, "link")
        self.next_button.setAccessibleName("Next cue that is hard to read")
        self.next_button.setToolTip("The next cue that is hard to read (N)")
        self.tracks = ElidedLabel(role="muted")
        self.list = CueListView(listing)
        self.editor = CueEditor(listing, actions)
        summary = row(self.count, self.problems, self.next_button, None, self.tracks)
        column(summary, self.list, self.editor, on=self, spacing=6).setStretchFactor(self.list, 1)
        self.setFocusProxy(self.list)
        self.list.picked.connect(actions.go_to)
        self.editor.finished.connect(self.list.setFocus)
        listing.changed.connect(self._show_summary)
        self._show_summary()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and is_italics_key(event):
            event.accept()  # Otherwise it would be the window's Use as input.
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if is_italics_key(event):
            self.editor.toggle_italics()
        elif event.matches(QKeySequence.StandardKey.Copy) and (cue := self._listing.cue):
            QGuiApplication.clipboard().setText(cue.text)
        elif not event.matches(QKeySequence.StandardKey.SelectAll):  # It would select the hidden text.
            event.ignore()

    def _show_summary(self) -> None:
        listed = self._listing.listed
        counts = listed.problem_counts
        found = [f"{counts[kind]:,} {name.lower()}" for kind, name in PROBLEM_NAMES.items() if counts[kind]]
        cues = counted(len(listed.cues), "cue")
        is_waiting = not listed.transcript.words
        self.count.setText(
            "Making the cues…" if is_waiting else cues if found else f"{cues}, all easy to read"
        )
        self.problems.setText(" · ".join(found))
        self.next_button.setVisible(bool(found))
        tracks = [] if listed.other_track is None else [listed.track, listed.other_track]
        self.tracks.setText(" | ".join(map(track_name, tracks)))


def is_italics_key(event: QEvent) -> bool:
    is_key = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_I
    return is_key and event.modifiers() == Qt.KeyboardModifier.ControlModifier
