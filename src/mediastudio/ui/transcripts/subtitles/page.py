"""The middle of the Subtitles mode: how many cues are hard to read, the list, and the chosen cue's editor."""

from PySide6.QtWidgets import QWidget

from mediastudio.library.amounts import counted
from mediastudio.ui.transcripts.subtitles.actions import CueActions
from mediastudio.ui.transcripts.subtitles.cue_editor import CueEditor
from mediastudio.ui.transcripts.subtitles.cue_list_view import CueListView
from mediastudio.ui.transcripts.subtitles.language_names import track_name
from mediastudio.ui.transcripts.subtitles.listing import PROBLEM_NAMES, CueListing
from mediastudio.ui.widgets.buttons import OnClick, button
from mediastudio.ui.widgets.labels import ElidedLabel
from mediastudio.ui.widgets.layout import column, row
from mediastudio.ui.widgets.tick_box import TickBox


class SubtitlesPage(QWidget):
    def __init__(self, listing: CueListing, actions: CueActions, toggle_following: OnClick) -> None:
        super().__init__()
        self._listing = listing
        self.count = ElidedLabel(role="muted")
        self.problems = ElidedLabel(role="warning")
        self.next_button = button("Next", actions.next_problem, "link")
        self.next_button.setAccessibleName("Next cue that is hard to read")
        self.next_button.setToolTip("The next cue that is hard to read (N)")
        self.tracks = ElidedLabel(role="muted")
        self.follow_box = TickBox("Follow", toggle_following)
        self.follow_box.setToolTip("Keep the cue that is playing in sight")
        self.follow_box.setChecked(True)
        self.list = CueListView(listing)
        self.editor = CueEditor(listing, actions)
        summary = row(self.count, self.problems, self.next_button, None, self.tracks, self.follow_box)
        column(summary, self.list, self.editor, on=self, spacing=6).setStretchFactor(self.list, 1)
        self.setFocusProxy(self.list)
        self.list.picked.connect(actions.go_to)
        self.editor.finished.connect(self.list.setFocus)
        listing.changed.connect(self._show_summary)
        self._show_summary()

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
