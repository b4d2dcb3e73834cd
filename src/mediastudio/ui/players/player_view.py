"""A player with its controls: sound over a waveform, or video."""

from collections.abc import Callable

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from mediastudio.timeline.model import Timeline
from mediastudio.ui.players.player import Player
from mediastudio.ui.players.transport import MuteButton, PlayerNotice, Transport, handle_player_key
from mediastudio.ui.players.video import VideoView
from mediastudio.ui.players.waveform import Waveform
from mediastudio.ui.widgets.dragging import DragSource
from mediastudio.ui.widgets.layout import column


class PlayerView(QWidget):
    def __init__(self, mime: Callable[[], QMimeData | None]) -> None:
        super().__init__()
        self.video = VideoView()
        self.waveform = Waveform()
        self.player = player = Player(self, self.video)
        self._sound_page = QWidget()
        column(None, self.waveform, None, on=self._sound_page, spacing=0).setStretch(1, 6)
        self.mute_button = MuteButton(player)
        self.transport = Transport(player, self.mute_button)
        self.notice = PlayerNotice(player)
        self.notice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        # The notice is above the controls, so that its coming does not move them from under the pointer.
        layout = column(self.video, self._sound_page, self.notice, self.transport, on=self)
        for page in (self.video, self._sound_page):
            layout.setStretchFactor(page, 1)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        DragSource(self.video, mime)
        player.position_changed.connect(self._show_position)
        player.ended.connect(self._rewind)
        self.waveform.sought.connect(lambda share: player.scrub(share * player.duration))

    def open(self, timeline: Timeline, peaks: bytes) -> None:
        """`peaks` is drawn for a timeline that has no picture."""
        self.video.setVisible(bool(timeline.pictures))
        self._sound_page.setVisible(not timeline.pictures)
        self.waveform.show_peaks(peaks)
        self.player.set_timeline(timeline, position=0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        handle_player_key(self.player, event)

    def _show_position(self, seconds: float) -> None:
        self.waveform.show_position(seconds / self.player.duration if self.player.duration else 0)

    def _rewind(self) -> None:
        if not self.player.problem:  # The place at which it failed stays in view, with the reason.
            self.player.seek(0)
