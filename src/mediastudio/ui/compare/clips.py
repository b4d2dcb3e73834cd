"""Clips that play in step, of which one is heard."""

import functools
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeyEvent
from PySide6.QtWidgets import QWidget

from mediastudio.timeline.model import Timeline
from mediastudio.ui.compare.asset_header import AssetHeader, ComparedAssets, side_by_side
from mediastudio.ui.compare.comparable import LETTERS
from mediastudio.ui.players.player import Player
from mediastudio.ui.players.transport import PlayerNotice, Transport, handle_player_key
from mediastudio.ui.players.video import VideoView
from mediastudio.ui.players.waveform import Waveform
from mediastudio.ui.widgets.buttons import IconButton
from mediastudio.ui.widgets.layout import column


class Clips(QWidget):
    """One player shows them all, so they cannot drift. One that is over rests on its last frame."""

    hint = "Space plays and pauses all. Press a clip's letter to hear that one."

    def __init__(
        self, entries: ComparedAssets, timelines: Sequence[Timeline], peaks: Sequence[bytes | None]
    ) -> None:
        """`peaks` has None for each video."""
        super().__init__()
        self._timelines = timelines
        self.player = Player(self)
        self.transport = Transport(self.player)
        self.notice = PlayerNotice(self.player)
        self.videos = {n: VideoView() for n, levels in enumerate(peaks) if levels is None}
        self.waveforms = {
            n: self._waveform(n, levels) for n, levels in enumerate(peaks) if levels is not None
        }
        numbers = range(len(timelines))
        self.hear_buttons = [self._hear_button(number) for number in numbers]
        self.captions = [AssetHeader(entries, number, hear) for number, hear in enumerate(self.hear_buttons)]
        views = [self.videos.get(number) or self.waveforms[number] for number in numbers]
        shapes = (a.info.width / a.info.height for a in entries.assets if a.info.width and a.info.height)
        grid = side_by_side(self.captions, views, next(shapes, None))
        column(grid, self.notice, self.transport, on=self).setStretch(0, 1)
        for number, timeline in enumerate(timelines):
            self.player.add_companion(timeline, self.videos.get(number))
        self.player.position_changed.connect(self._show_position)
        self.hear(0)
        self.setFocusProxy(self.transport.position)

    def hear(self, chosen: int) -> None:
        self.player.set_timeline(self._timelines[chosen])
        for number, hear in enumerate(self.hear_buttons):
            hear.setChecked(number == chosen)
            hear.set_icon("speaker-high" if number == chosen else "speaker-slash", f"Hear {LETTERS[number]}")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if 0 <= (number := event.key() - Qt.Key.Key_A) < len(self._timelines):
            self.hear(number)
        else:
            handle_player_key(self.player, event)

    def hideEvent(self, event: QHideEvent) -> None:
        self.player.pause()

    def _waveform(self, number: int, peaks: bytes) -> Waveform:
        waveform = Waveform()
        waveform.setMinimumHeight(24)
        waveform.show_peaks(peaks)
        waveform.sought.connect(lambda share: self.player.scrub(share * self._timelines[number].duration))
        return waveform

    def _hear_button(self, number: int) -> IconButton:
        hear = IconButton("", "", functools.partial(self.hear, number), 28)
        hear.setCheckable(True)
        return hear

    def _show_position(self, seconds: float) -> None:
        for number, waveform in self.waveforms.items():
            waveform.show_position(min(1, seconds / self._timelines[number].duration))
