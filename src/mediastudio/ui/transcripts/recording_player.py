"""The recording under its transcript: waveform, controls, speed and loop."""

import bisect
import functools
from contextlib import suppress

from PySide6.QtCore import Signal
from PySide6.QtGui import QActionGroup, QHideEvent
from PySide6.QtWidgets import QWidget

from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.transcripts.parts import Span
from mediastudio.ui.players.clip import Clip
from mediastudio.ui.players.transport import Transport
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.transcripts.captioned_video import CaptionedVideo
from mediastudio.ui.transcripts.draft import TranscriptDraft
from mediastudio.ui.transcripts.speaker_waveform import SpeakerWaveform
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.labels import WrappingLabel
from mediastudio.ui.widgets.layout import column
from mediastudio.ui.widgets.menus import new_menu, pop_below

SPEEDS = (0.5, 0.75, 1.0, 1.25, 1.5, 1.75, 2.0)
_LEAD = 0.03  # Seconds. A seek lands a little before the word that was clicked.


class RecordingPlayer(QWidget):
    word_reached = Signal(int)  # Carries the word's number, or -1 before the first.
    sought = Signal()
    looping_changed = Signal()

    def __init__(self, link: StudioLink, draft: TranscriptDraft) -> None:
        super().__init__()
        self._link = link
        self._draft = draft
        self._opening_task = LatestTask(self)
        self.asset: Asset | None = None
        self.looped: Span | None = None
        self.seconds = 0.0
        self._awaited: float | None = None  # A seek that waits for the file to load.
        self.video = CaptionedVideo(draft)
        self.waveform = SpeakerWaveform(draft)
        self.remark = WrappingLabel(role="warning")
        self.clip = Clip(self, self.video)
        self.speed_button = button("1×", self._offer_speeds, "chip")
        self.speed_button.setAccessibleName("Speed")
        self.loop_button = button("Looping", lambda: self.loop(None), "chip")
        self.loop_button.setCheckable(True)
        self.loop_button.setToolTip("Stop the loop (Escape)")
        self.transport = Transport(self.toggle, self.loop_button, self.speed_button)
        self.loop_button.hide()
        column(self.waveform, self.transport, self.remark, on=self)
        self._connect_signals()

    @property
    def word(self) -> int:
        """The number of the word that is being said, or was said last. It is -1 before the first."""
        words = self._draft.transcript.words
        return bisect.bisect_right(words, self.seconds + _LEAD, key=lambda word: word.start) - 1

    def open(self, asset: Asset | None) -> None:
        # The asset is replaced even if it is the same recording, which may have a new name.
        before = self.asset
        self.asset = asset
        if (asset and asset.id) != (before and before.id):
            self.loop(None)
            self._awaited = 0
            self.clip.close()
            self.video.setVisible(bool(asset and asset.kind == "video"))
            self.waveform.show_levels(b"", (asset and asset.info.duration) or 0)
            self._show_position(0)
            if asset:
                self._opening_task.start(self._open(asset))
            else:
                self._opening_task.cancel()

    def toggle(self) -> None:
        if self.clip.isPlaying():
            self.clip.pause()
        elif self.asset:
            if self.clip.position() >= self.clip.length - 100:
                self.seek(0)
            self.clip.play()

    def seek(self, seconds: float) -> None:
        if self.looped and not self.looped[0] <= seconds < self.looped[1]:
            self.loop(None)
        if self._awaited is None:
            self.clip.seek(round(seconds * 1000))
        else:
            self._awaited = seconds
        self._show_position(seconds)
        self.word_reached.emit(self.word)
        self.sought.emit()

    def loop(self, span: Span | None) -> None:
        self.looped = span
        self.loop_button.setChecked(True)
        self.loop_button.setVisible(span is not None)
        self.looping_changed.emit()
        if span:
            self.seek(span[0])
            self.clip.play()

    def step_speed(self, steps: int) -> None:
        place = bisect.bisect_left(SPEEDS, self.clip.playbackRate() - 0.01) + steps
        self.set_speed(SPEEDS[max(0, min(len(SPEEDS) - 1, place))])

    def set_speed(self, speed: float) -> None:
        self.clip.setPlaybackRate(speed)
        self.speed_button.setText(f"{speed:g}×")

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # One can go on listening to a minimised window.
            self.clip.hold()

    def _connect_signals(self) -> None:
        self.clip.positionChanged.connect(self._on_position)
        self.clip.mediaStatusChanged.connect(self._on_status)
        self.clip.playingChanged.connect(self.transport.play_button.show_playing)
        self.clip.remarked.connect(self.remark.say)
        self.clip.ended.connect(lambda: self.loop(self.looped))
        self.transport.sought.connect(lambda milliseconds: self.seek(milliseconds / 1000))
        self.waveform.sought.connect(self.seek)

    async def _open(self, asset: Asset) -> None:
        run = self._link.run
        studio = self._link.studio
        try:
            self.clip.open(await run(studio.assets.reading_path(asset)), asset.info.duration)
        except StudioError as error:
            self.remark.say(error.message)
        with suppress(StudioError):  # A video with imported subtitles may have no sound.
            self.waveform.show_levels(await run(studio.transcripts.levels(asset)), asset.info.duration or 0)

    def _on_status(self, status: Clip.MediaStatus) -> None:
        is_ready = status in (status.LoadedMedia, status.BufferingMedia, status.BufferedMedia)
        if is_ready and self._awaited is not None:
            seconds = self._awaited
            self._awaited = None
            if seconds:
                self.clip.seek(round(seconds * 1000))

    def _on_position(self, milliseconds: int) -> None:
        if self.looped and milliseconds >= self.looped[1] * 1000:
            self.seek(self.looped[0])
        elif self._awaited is None:
            self._show_position(milliseconds / 1000)
            if self.clip.isPlaying():
                self.word_reached.emit(self.word)

    def _show_position(self, seconds: float) -> None:
        self.seconds = seconds
        length = (self.asset and self.asset.info.duration) or 0
        self.transport.show_position(round(seconds * 1000), round(length * 1000))
        self.waveform.show_position(seconds)
        self.video.show_position(seconds)

    def _offer_speeds(self) -> None:
        menu = new_menu(self)
        group = QActionGroup(menu)
        for speed in SPEEDS:
            action = group.addAction(menu.addAction(f"{speed:g}×", functools.partial(self.set_speed, speed)))
            action.setCheckable(True)
            action.setChecked(abs(speed - self.clip.playbackRate()) < 0.01)
        pop_below(menu, self.speed_button)
