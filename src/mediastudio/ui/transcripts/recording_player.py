"""The recording under its transcript: waveform, controls and loop, and a video with its captions."""

import bisect
import dataclasses
from contextlib import suppress

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.studio.events import CaptionStyleChanged, Event
from mediastudio.timeline.model import Timeline
from mediastudio.transcripts.parts import Span
from mediastudio.ui.players.loading import load_timeline
from mediastudio.ui.players.player import Player
from mediastudio.ui.players.transport import PlayerNotice, Transport, step_speed
from mediastudio.ui.players.video import VideoView
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.transcripts.draft import TranscriptDraft
from mediastudio.ui.transcripts.speaker_waveform import SpeakerWaveform
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.layout import column

_LEAD = 0.03  # Seconds. A word is marked just before it is said.


class SideVideo(VideoView):
    """It leaves the questions their room, but is square for an upright video, which would be tiny."""

    def __init__(self) -> None:
        super().__init__()
        self._is_upright = False
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def fit_shape(self, width: int, height: int) -> None:
        self._is_upright = height > width
        self.updateGeometry()

    def heightForWidth(self, width: int) -> int:
        return width if self._is_upright else width * 9 // 16


class RecordingPlayer(QWidget):
    word_reached = Signal(int)  # Carries the word's number, or -1 before the first.
    sought = Signal()
    looping_changed = Signal()

    def __init__(self, link: StudioLink, draft: TranscriptDraft) -> None:
        super().__init__()
        self._link = link
        self._draft = draft
        self._levels_task = LatestTask(self)
        self._timeline_task = LatestTask(self)
        self._is_timeline_stale = False
        self.asset: Asset | None = None
        self.looped: Span | None = None
        self.video = SideVideo()
        self.waveform = SpeakerWaveform(draft)
        self.player = Player(self, self.video)
        self.notice = PlayerNotice(self.player)
        self.loop_button = button("Looping", lambda: self.loop(None), "chip")
        self.loop_button.setCheckable(True)
        self.loop_button.setToolTip("Stop the loop (Escape)")
        self.transport = Transport(self.player, self.loop_button)
        self.loop_button.hide()
        column(self.notice, self.waveform, self.transport, on=self)
        draft.changed.connect(self._refresh_timeline)
        link.announced.connect(self._on_event)
        self.player.position_changed.connect(self._on_position)
        self.transport.position.valueChanged.connect(self._on_sought)
        self.waveform.sought.connect(self._scrub)

    @property
    def word(self) -> int:
        """The number of the word that is being said, or was said last. It is -1 before the first."""
        words = self._draft.transcript.words
        return bisect.bisect_right(words, self.player.position + _LEAD, key=lambda word: word.start) - 1

    def open(self, asset: Asset | None) -> None:
        # The asset is replaced even if it is the same recording, which may have a new name.
        before = self.asset
        self.asset = asset
        if (asset and asset.id) == (before and before.id):
            return
        self._levels_task.cancel()
        self._timeline_task.cancel()
        self.loop(None)
        self.player.close()
        self.notice.say("")
        self.video.setVisible(bool(asset and asset.kind == "video"))
        self.waveform.show_levels(b"", (asset and asset.info.duration) or 0)
        if asset:
            if asset.info.width and asset.info.height:
                self.video.fit_shape(asset.info.width, asset.info.height)
            self._timeline_task.start(self._keep_timeline_fresh(asset))
            self._levels_task.start(self._load_levels(asset))

    def toggle(self) -> None:
        if self.asset:
            self.player.toggle()

    def seek(self, seconds: float) -> None:
        self.player.seek(seconds)
        self._on_sought()

    def step_frames(self, frames: int) -> None:
        self.player.step(frames)
        self._on_sought()

    def step_speed(self, steps: int) -> None:
        step_speed(self.player, steps)

    def loop(self, span: Span | None) -> None:
        self.looped = span
        self.loop_button.setChecked(True)
        self.loop_button.setVisible(span is not None)
        self.looping_changed.emit()
        if span:
            self.player.play_range(*span, loops=True)
            self._on_sought()
        else:
            self.player.clear_range()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # One can go on listening to a minimised window.
            self.player.pause()

    def _scrub(self, seconds: float) -> None:
        self.player.scrub(seconds)
        self._on_sought()

    def _on_sought(self) -> None:
        if self.looped and not self.looped[0] <= self.player.position < self.looped[1]:
            self.loop(None)
        self.word_reached.emit(self.word)
        self.sought.emit()

    def _on_position(self, seconds: float) -> None:
        self.waveform.show_position(seconds)
        if self.player.is_playing:
            self.word_reached.emit(self.word)

    def _on_event(self, event: Event) -> None:
        if isinstance(event, CaptionStyleChanged):
            self._refresh_timeline()

    def _refresh_timeline(self) -> None:
        """The captions follow the words. Working them out cannot be cancelled, so one runs at a time."""
        self._is_timeline_stale = True
        if self.asset and not self._timeline_task.is_busy:
            self._timeline_task.start(self._keep_timeline_fresh(self.asset))

    async def _keep_timeline_fresh(self, asset: Asset) -> None:
        self._is_timeline_stale = True
        try:
            path = await self._link.run(self._link.studio.assets.reading_path(asset))
            while self._is_timeline_stale:
                self._is_timeline_stale = False
                timeline = await load_timeline(path, self._draft.transcript.language)
                if self.player.timeline is None:  # A long talk can be played before its captions are ready.
                    self.player.set_timeline(timeline)
                self.player.set_timeline(await self._with_captions(timeline))
        except StudioError as error:
            self.player.close()
            self.notice.say(f"Cannot play this. {error.message}")

    async def _with_captions(self, timeline: Timeline) -> Timeline:
        if not timeline.pictures:
            return timeline
        run = self._link.run
        captions = self._link.studio.captions
        return dataclasses.replace(
            timeline,
            captions=tuple(await run(captions.of_transcript(self._draft.transcript))),
            caption_style=await run(captions.style()),
        )

    async def _load_levels(self, asset: Asset) -> None:
        with suppress(StudioError):  # A video with imported subtitles may have no sound.
            levels = await self._link.run(self._link.studio.transcripts.levels(asset))
            self.waveform.show_levels(levels, asset.info.duration or 0)
