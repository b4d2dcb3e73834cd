"""The film as it now stands, played with no render."""

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from mediastudio.ui.films.draft import FilmDraft
from mediastudio.ui.films.lookups import shape_of
from mediastudio.ui.players.player import Player
from mediastudio.ui.players.transport import MuteButton, PlayButton, PlayerNotice
from mediastudio.ui.players.video import VideoView
from mediastudio.ui.theme.icons import draw_icon
from mediastudio.ui.widgets.buttons import IconButton
from mediastudio.ui.widgets.formatting import position_text
from mediastudio.ui.widgets.labels import Label
from mediastudio.ui.widgets.layout import column, row
from mediastudio.ui.widgets.painting import fill_rounded

_SIDE_WIDTH = 88  # Of the time, and of what balances it, so that Play stays in the middle.


class FilmPreview(QWidget):
    def __init__(self, draft: FilmDraft) -> None:
        super().__init__()
        self._draft = draft
        self._is_following = False  # It rests on the chosen shot, and goes with it if the times change.
        self.video = VideoView()
        self.video.setAccessibleName("Preview")
        self.player = player = Player(self, self.video)
        self.play_button = PlayButton(player.toggle)
        self.previous_button = IconButton("skip-back", "Previous shot (Page Up)", lambda: self.step(-1))
        self.next_button = IconButton("skip-forward", "Next shot (Page Down)", lambda: self.step(1))
        self.time = Label(role="muted")
        self.time.setFixedWidth(_SIDE_WIDTH)
        muting = QWidget()
        row(None, MuteButton(player), on=muting)
        muting.setFixedWidth(_SIDE_WIDTH)
        notice = PlayerNotice(player)
        notice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        controls = row(
            None, muting, self.previous_button, self.play_button, self.next_button, self.time, None
        )
        column(self.video, notice, controls, on=self, spacing=10, margins=(12, 16, 12, 12)).setStretch(0, 1)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        player.playing_changed.connect(self.play_button.show_playing)
        player.position_changed.connect(self._on_moved)
        draft.opened.connect(player.close)
        draft.edited.connect(self.update)
        draft.replanned.connect(self._show_plan)
        draft.chosen.connect(self.show_chosen)
        self._on_moved()

    def step(self, shots: int) -> None:
        """Chooses a shot before or after the one at the playhead."""
        if planned := self._draft.planned:
            begun = sum(span.start <= self.player.position for span in planned.shown.assembled.spans)
            self._draft.choose(begun - 1 + shots)
            self.show_chosen()

    def show_chosen(self) -> None:
        """At rest it shows the moment after the transition, since the start is still the shot before."""
        if planned := self._draft.planned_shot(self._draft.shot):
            clip = planned.picture
            is_coming_in = clip.transition != "cut" and not self.player.is_playing
            lead = min(clip.transition_seconds, clip.duration / 2) if is_coming_in else 0
            if (seconds := planned.span.start + lead) != self.player.position:
                self.player.scrub(seconds)
        self._is_following = not self.player.is_playing

    def paintEvent(self, event: QPaintEvent) -> None:
        """A film with no shots is an empty frame of its shape."""
        if not self._draft.film.shots:
            room = self.video.geometry()
            empty = QRect(
                QPoint(),
                shape_of(self._draft.film).toSize().scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio),
            )
            empty.moveCenter(room.center())
            with QPainter(self) as painter:
                fill_rounded(painter, empty, "panel")
                draw_icon(painter, empty, "film-strip", "faint", size=36)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.player.pause()

    def _show_plan(self) -> None:
        is_following = self._is_following and not self.player.is_playing
        planned = self._draft.planned
        if planned and planned.shots:
            self.player.set_timeline(planned.shown.assembled.timeline)
        else:
            self.player.close()
        if is_following:
            self.show_chosen()

    def _on_moved(self) -> None:
        self._is_following = False
        self.time.setText(position_text(self.player.position, self.player.duration))
        for each in (self.previous_button, self.play_button, self.next_button):
            each.setEnabled(bool(self.player.duration))
