"""The recording under its transcript: waveform, controls and loop, and a video with its captions.

It plays the whole recording or its edit. Either way, its methods and signals have the recording's times.
"""

import bisect
from collections.abc import Awaitable, Callable

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.studio.events import CaptionStyleChanged, Event
from mediastudio.transcripts.cutting import with_cuts
from mediastudio.transcripts.edit import Cut
from mediastudio.transcripts.edit_clock import EditClock
from mediastudio.transcripts.parts import Span
from mediastudio.transcripts.transcript import Transcript
from mediastudio.ui.players.player import Player
from mediastudio.ui.players.transport import PlayerNotice, Transport, step_speed
from mediastudio.ui.players.video import VideoView
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.transcripts.draft import TranscriptDraft
from mediastudio.ui.transcripts.header import Mode
from mediastudio.ui.transcripts.playable import (
    RECORDING_CLOCK,
    Playable,
    are_in_step,
    load_edit,
    load_recording,
    with_captions,
    with_captions_of,
)
from mediastudio.ui.transcripts.strip.peaks import RecordingPeaks
from mediastudio.ui.transcripts.strip.speaker_waveform import SpeakerWaveform
from mediastudio.ui.transcripts.strip.time_window import TimeWindow
from mediastudio.ui.widgets.buttons import IconButton, button
from mediastudio.ui.widgets.layout import column

_LEAD = 0.03  # Seconds. A word is marked just before it is said.
_READING_VIEW = 60.0  # The seconds of waveform in view, until the person zooms.
_EDITING_VIEW = 20.0
_ZOOM_STEP = 2.0
_AROUND_CUT = 1.5  # The seconds that are heard on either side of a cut.

_Load = Callable[[StudioLink, Asset, Transcript], Awaitable[Playable]]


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
    """An audition is a short stretch that is heard in another form, after which the usual one is back."""

    word_reached = Signal(int)  # Carries the word's number, or -1 before the first.
    moved = Signal(float)  # Carries the `position`.
    sought = Signal()
    looping_changed = Signal()
    edit_duration_changed = Signal(float)  # It comes only while cuts are skipped.

    def __init__(self, link: StudioLink, draft: TranscriptDraft) -> None:
        super().__init__()
        self._link = link
        self._draft = draft
        self._timeline_task = LatestTask(self)
        self._audition_task = LatestTask(self)
        self._is_timeline_stale = False
        self._usual: Playable | None = None
        self._in_player: Playable | None = None
        self._audition_start: float | None = None
        # The player's time and the recording's after a seek. The first alone cannot name a place in a cut.
        self._sought_times = (0.0, 0.0)
        self.asset: Asset | None = None
        self.looped: Span | None = None
        self.skips_cuts = False
        self.edit_duration = 0.0
        self.video = SideVideo()
        self.view = TimeWindow(_READING_VIEW)
        self.peaks = RecordingPeaks(link)
        self.waveform = SpeakerWaveform(draft, self.peaks, self.view)
        self.player = Player(self, self.video)
        self.notice = PlayerNotice(self.player)
        self.loop_button = button("Looping", lambda: self.loop(None), "chip")
        self.loop_button.setCheckable(True)
        self.loop_button.setToolTip("Stop the loop (Escape)")
        self.zoom_out_button = IconButton("magnifying-glass-minus", "Zoom out (-)", lambda: self.zoom(-1))
        self.zoom_in_button = IconButton("magnifying-glass-plus", "Zoom in (+)", lambda: self.zoom(1))
        self.transport = Transport(self.player, self.loop_button, self.zoom_out_button, self.zoom_in_button)
        self.loop_button.hide()
        self._column = column(self.notice, self.waveform, self.transport, on=self, spacing=4)
        draft.changed.connect(self._refresh_timeline)
        link.announced.connect(self._on_event)
        self.player.position_changed.connect(self._on_position)
        self.player.playing_changed.connect(self._on_playing)
        self.transport.position.valueChanged.connect(self._on_sought)
        self.waveform.sought.connect(self.scrub)

    @property
    def position(self) -> float:
        in_player, in_recording = self._sought_times
        now = self.player.position
        return in_recording if now == in_player else self._clock.recording_time(now)

    @property
    def is_auditioning(self) -> bool:
        return self._audition_start is not None

    @property
    def word(self) -> int:
        """The number of the word that is being said, or was said last. It is -1 before the first."""
        words = self._draft.transcript.words
        place = bisect.bisect_right(words, self.position + _LEAD, key=lambda word: word.start) - 1
        if self._in_player and self.player.is_playing:
            while place in self._in_player.skipped_words:
                place -= 1
        return place

    def open(self, asset: Asset | None) -> None:
        # The asset is replaced even if it is the same recording, which may have a new name.
        before = self.asset
        self.asset = asset
        if (asset and asset.id) == (before and before.id):
            return
        self._timeline_task.cancel()
        self.loop(None)
        self._close_player()
        self.notice.say("")
        self.video.setVisible(bool(asset and asset.kind == "video"))
        self.peaks.open(asset)
        self.view.start_over((asset and asset.info.duration) or 0)
        if asset:
            if asset.info.width and asset.info.height:
                self.video.fit_shape(asset.info.width, asset.info.height)
            self._timeline_task.start(self._keep_timeline_fresh(asset))

    def add_above_waveform(self, widget: QWidget) -> None:
        self._column.insertWidget(self._column.indexOf(self.waveform), widget)

    def add_below_waveform(self, widget: QWidget) -> None:
        self._column.insertWidget(self._column.indexOf(self.transport), widget)

    def zoom(self, steps: int) -> None:
        self.view.zoom(_ZOOM_STEP**steps)

    def set_mode(self, mode: Mode) -> None:
        """Cut plays the edit, and the others the whole recording. It keeps the place, and goes on playing."""
        self.waveform.show_cuts(mode != "correct")
        self.view.set_usual_length(_READING_VIEW if mode == "correct" else _EDITING_VIEW)
        if self.skips_cuts != (mode == "cut"):
            self.skips_cuts = mode == "cut"
            self._refresh_timeline()

    def toggle(self) -> None:
        if self.asset:
            self.player.toggle()

    def seek(self, seconds: float) -> None:
        self._end_audition()
        self.player.seek(self._player_time(seconds))
        self._on_sought()

    def scrub(self, seconds: float) -> None:
        self._end_audition()
        self.player.scrub(self._player_time(seconds))
        self._on_sought()

    def step_frames(self, frames: int) -> None:
        self.player.step(frames)
        self._on_sought()

    def step_speed(self, steps: int) -> None:
        step_speed(self.player, steps)

    def loop(self, span: Span | None) -> None:
        self._end_audition()
        if span and self._clock.edit_time(span[0]) == self._clock.edit_time(span[1]) and self.skips_cuts:
            self.hear_span(*span)  # All of it is cut, so the edit has nothing to repeat.
            return
        self.looped = span
        self.loop_button.setChecked(True)
        self.loop_button.setVisible(span is not None)
        self.looping_changed.emit()
        if span:
            self.player.play_range(self._player_time(span[0]), self._clock.edit_time(span[1]), loops=True)
            self._on_sought()
        else:
            self.player.clear_range()

    def hear_cut(self, cut: Cut) -> None:
        """Plays a moment on either side of a cut, with it made, even if it is only proposed."""
        transcript = self._draft.transcript
        if cut not in transcript.edit.cuts:
            transcript = with_cuts(transcript, [cut])
        self._start_audition(load_edit, transcript, (cut.start, cut.end), _AROUND_CUT)

    def hear_span(self, start: float, end: float) -> None:
        """Plays a part of the recording as it is."""
        self._start_audition(load_recording, self._draft.transcript, (start, end))

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # One can go on listening to a minimised window.
            self._audition_task.cancel()
            self.player.pause()

    @property
    def _clock(self) -> EditClock:
        return self._in_player.clock if self._in_player else RECORDING_CLOCK

    def _player_time(self, seconds: float) -> float:
        """The player's time for a seek to this time of the recording, which `position` will then give."""
        self._sought_times = (self._clock.edit_time(seconds), max(0, seconds))
        return self._sought_times[0]

    def _on_sought(self) -> None:
        self._end_audition()
        if self.looped and not self.looped[0] <= self.position < self.looped[1]:
            self.loop(None)
        self.view.reveal(self.position)
        self.word_reached.emit(self.word)
        self.sought.emit()

    def _on_position(self) -> None:
        view = self.view
        was_in_view = view.shows(view.playhead)  # Otherwise the person is looking at another part.
        view.playhead = self.position
        if was_in_view and self.player.is_playing and not self.is_auditioning:
            view.reveal(view.playhead)
        self.waveform.show_playhead()
        self.moved.emit(view.playhead)
        if self.player.is_playing:
            self.word_reached.emit(self.word)

    def _on_playing(self, is_playing: bool) -> None:
        if is_playing and not self.is_auditioning:
            self.view.reveal(self.position)
        elif not is_playing and (start := self._audition_start) is not None:
            self._end_audition()
            self.player.seek(self._player_time(start))  # Play then goes over the same place.
            self.word_reached.emit(self.word)

    def _on_event(self, event: Event) -> None:
        if isinstance(event, CaptionStyleChanged):
            self._refresh_timeline()

    def _start_audition(self, load: _Load, transcript: Transcript, span: Span, around: float = 0) -> None:
        async def audition(asset: Asset) -> None:
            try:
                playable = with_captions_of(await load(self._link, asset, transcript), self._usual)
            except StudioError as error:
                self.notice.say(f"Cannot play this. {error.message}")
                return
            self.player.pause()
            self.loop(None)
            self._put_in_player(playable)
            start, end = map(playable.clock.edit_time, span)
            self._audition_start = playable.clock.recording_time(start - around)
            self.view.reveal(span[0])
            self.player.play_range(start - around, end + around)

        if self.asset:
            self._audition_task.start(audition(self.asset))

    def _end_audition(self) -> None:
        self._audition_task.cancel()
        if self.is_auditioning:
            self._audition_start = None
            self.player.clear_range()
            if self._usual:
                self._put_in_player(self._usual)

    def _refresh_timeline(self) -> None:
        """The timeline follows the draft. Working it out cannot be cancelled, so one runs at a time."""
        self._is_timeline_stale = True
        if self.asset and not self._timeline_task.is_busy:
            self._timeline_task.start(self._keep_timeline_fresh(self.asset))

    async def _keep_timeline_fresh(self, asset: Asset) -> None:
        self._is_timeline_stale = True
        try:
            while self._is_timeline_stale:
                self._is_timeline_stale = False
                transcript = self._draft.transcript
                load = load_edit if self.skips_cuts else load_recording
                playable = await load(self._link, asset, transcript)
                self._make_usual(with_captions_of(playable, self._usual))  # The sound never waits for them.
                if playable.timeline.pictures and not self._is_timeline_stale:
                    self._make_usual(await with_captions(self._link, playable, transcript))
        except StudioError as error:
            self._close_player()
            self.notice.say(f"Cannot play this. {error.message}")

    def _make_usual(self, playable: Playable) -> None:
        if self._usual is None:
            self.notice.say(self.player.notice)  # What kept it from playing has been put right.
        self._usual = playable
        if not self.is_auditioning:
            self._put_in_player(playable)
        if playable.is_edit:
            self.edit_duration = playable.clock.duration
            self.edit_duration_changed.emit(self.edit_duration)

    def _put_in_player(self, playable: Playable) -> None:
        """The player stays at the same moment of the recording, or of its intro or outro."""
        old = self._clock
        now = self.player.position
        position = self.position
        self._in_player = playable
        new = playable.clock
        self.transport.set_note("skipping cuts" if playable.is_edit else "")
        if are_in_step(old, new):
            self.player.set_timeline(playable.timeline)
            return
        if now == 0 == position or now < old.lead:
            self._sought_times = (min(now, new.lead), 0)
            time = self._sought_times[0]
        else:
            time = self._player_time(position) + max(0, now - old.body_end)
        # Without a position, a picture that the change has not touched plays on undisturbed.
        self.player.set_timeline(playable.timeline, None if abs(time - now) < 1e-6 else time)
        if self.looped:
            was_playing = self.player.is_playing
            start, end = map(new.edit_time, self.looped)
            self.player.play_range(start, end, loops=True, at=time)
            if not was_playing:
                self.player.pause()

    def _close_player(self) -> None:
        self._end_audition()
        self._usual = self._in_player = None
        self._sought_times = (0.0, 0.0)
        self.transport.set_note("")
        self.player.close()
