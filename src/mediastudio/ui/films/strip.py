"""The strip of shots, narration and music, with the playhead. It paints only the times that are in view."""

import bisect
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QFrame

from mediastudio.films import edits
from mediastudio.films.film import Shot
from mediastudio.timeline.model import SoundClip
from mediastudio.ui.films.draft import FilmDraft, PlannedShot
from mediastudio.ui.films.lookups import LEVELS_A_SECOND, FilmLookups, draw_tiled, draw_widened, shape_of
from mediastudio.ui.films.shot_text import seconds_text, shot_words
from mediastudio.ui.players.player import Player
from mediastudio.ui.theme.theme import colour
from mediastudio.ui.widgets.labels import Label
from mediastudio.ui.widgets.painting import draw_text, fill_rounded, outline_rounded, set_font_size

HEIGHT = 164
_NAMES_WIDTH = 96
_MARGIN = 6  # Before the start, so that the playhead shows there.
_END_ROOM = 48  # The last shot's end needs room to be dragged into.
_SHOTS = QRect(0, 14, 0, 52)
_NARRATION = QRect(0, 74, 0, 36)
_MUSIC = QRect(0, 116, 0, 34)
_TILE = QSize(52, 52)  # A picture is repeated along its shot, since one long slice of it would show little.
_GRIP = 7  # Pixels either side of a cut.
_BAR_PITCH = 4
_LEAST_SCALE = 14  # Pixels a second. A longer film scrolls, unless the person zooms out.
_MOST_SCALE = 400
_DUCKED_HEIGHT = 0.3

Grip = Literal["start", "end", "body", "playhead"]


class _StripDrag(NamedTuple):
    grip: Grip
    shot: PlannedShot | None
    pressed_at: float  # In the film's seconds.
    at: float
    has_moved: bool = False


class FilmStrip(QAbstractScrollArea):
    picked = Signal()
    menu_wanted = Signal(QPoint)

    def __init__(self, draft: FilmDraft, lookups: FilmLookups, player: Player) -> None:
        super().__init__()
        self._draft = draft
        self._lookups = lookups
        self._player = player
        self._shots: list[PlannedShot] = []
        self._speech: list[SoundClip] = []
        self._music: SoundClip | None = None
        self._duration = 0.0
        self._zoom = 1.0
        self._playhead_x = 0
        self._drag: _StripDrag | None = None
        self.setAccessibleName("Strip of shots, narration and music")
        self.setFixedHeight(HEIGHT)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setViewportMargins(_NAMES_WIDTH, 0, 0, 0)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.viewport().setAutoFillBackground(False)
        self.viewport().setMouseTracking(True)
        for name, track in (("Shots", _SHOTS), ("Narration", _NARRATION), ("Music", _MUSIC)):
            label = Label(name, "muted")
            label.setParent(self)
            label.setGeometry(20, track.y(), _NAMES_WIDTH - 20, track.height())
        draft.opened.connect(self._on_opened)
        draft.replanned.connect(self._show_plan)
        draft.chosen.connect(self.viewport().update)
        lookups.loaded.connect(self.viewport().update)
        player.position_changed.connect(self._show_position)

    def x_of(self, seconds: float) -> int:
        return _MARGIN + round(seconds * self._scale) - self.horizontalScrollBar().value()

    def zoom(self, factor: float, about: int | None = None) -> None:
        """The time at the pixel `about`, or else the playhead, stays where it is."""
        x = self._playhead_x if about is None else about
        seconds = self._seconds_at(x)
        usual = self._scale / self._zoom
        self._zoom = max(self._fitting_scale, min(self._scale * factor, _MOST_SCALE)) / usual
        self._set_range()
        self.horizontalScrollBar().setValue(self.horizontalScrollBar().value() + self.x_of(seconds) - x)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._set_range()

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn = event.angleDelta().y() or event.angleDelta().x()
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom(1.25 ** (turn / 120), round(event.position().x()))
        else:
            self.horizontalScrollBar().setValue(self.horizontalScrollBar().value() - turn)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._drag = None
            self.viewport().update()
        event.ignore()  # The arrows move the playhead, and not the scroll bar.

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_wanted.emit(event.globalPos())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        seconds = self._seconds_at(at.x())
        grip, shot = self._grip_at(at)
        if event.button() == Qt.MouseButton.LeftButton:
            self._drag = _StripDrag(grip, shot, pressed_at=seconds, at=seconds)
        if shot:
            self._draft.choose_shot(shot.plan.shot.id)
            self.picked.emit()
        if grip in ("body", "playhead"):
            self._player.scrub(seconds)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        if (drag := self._drag) is None:
            is_edge = self._grip_at(at)[0] in ("start", "end")
            self.viewport().setCursor(Qt.CursorShape.SplitHCursor if is_edge else Qt.CursorShape.ArrowCursor)
            return
        seconds = self._seconds_at(at.x())
        least = QApplication.startDragDistance() if drag.grip == "body" else 2
        has_moved = drag.has_moved or abs(seconds - drag.pressed_at) * self._scale >= least
        self._drag = drag._replace(at=seconds, has_moved=has_moved)
        if drag.grip == "playhead":
            self._player.scrub(seconds)
        else:
            beyond = min(0, at.x()) + max(0, at.x() - self.viewport().width())
            self.horizontalScrollBar().setValue(self.horizontalScrollBar().value() + beyond)
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag = self._drag
        self._drag = None
        self.viewport().update()
        if drag is None or not drag.has_moved:
            return
        if drag.grip == "body":
            gap = self._gap_at(drag.at)
            new_place = gap - (gap > self._draft.place)
            self._draft.edit(edits.moved(self._draft.film, self._draft.place, new_place), place=new_place)
        elif trimmed := self._trimmed(drag):
            self._draft.edit_shot(trimmed)

    def paintEvent(self, event: QPaintEvent) -> None:
        left = event.rect().left()
        right = event.rect().right()
        with QPainter(self.viewport()) as painter:
            set_font_size(painter, 11)
            first = max(0, self._place_at(self._seconds_at(left - _GRIP)))
            for shot in self._shots[first : self._place_at(self._seconds_at(right + _GRIP)) + 1]:
                self._paint_shot(painter, shot)
            self._paint_bars(painter, _NARRATION, left, right, self._speech_level, "bar")
            self._paint_bars(painter, _MUSIC, left, right, self._music_level, "good")
            if self._drag and self._drag.has_moved and self._drag.shot:
                self._paint_drag(painter, self._drag)
            if self._shots:
                self._playhead_x = self.x_of(self._player.position)
                painter.fillRect(QRect(self._playhead_x - 1, 6, 2, _MUSIC.bottom() - 2), colour("text"))

    @property
    def _fitting_scale(self) -> float:
        return max(1, self.viewport().width() - _END_ROOM) / max(self._duration, 8)

    @property
    def _scale(self) -> float:
        return max(self._fitting_scale, _LEAST_SCALE) * self._zoom

    @property
    def _card_size(self) -> QSize:
        """A title card keeps its whole width. An upright one is cut down to its middle."""
        shape = shape_of(self._draft.film)
        width = round(_TILE.height() * shape.width() / shape.height())
        return QSize(max(width, _TILE.width()), _TILE.height())

    def _seconds_at(self, x: int) -> float:
        return (x - _MARGIN + self.horizontalScrollBar().value()) / self._scale

    def _place_at(self, seconds: float) -> int:
        """It is -1 before the first shot, and the last one's place after it."""
        return bisect.bisect_right(self._shots, seconds, key=lambda shot: shot.span.start) - 1

    def _gap_at(self, seconds: float) -> int:
        return bisect.bisect(self._shots, seconds, key=lambda shot: sum(shot.span) / 2)

    def _grip_at(self, at: QPoint) -> tuple[Grip, PlannedShot | None]:
        if not self._shots or not _SHOTS.top() <= at.y() <= _SHOTS.bottom():
            return "playhead", None
        place = max(0, self._place_at(self._seconds_at(at.x())))
        shot = self._shots[place]
        if at.x() > self.x_of(shot.span.end) + _GRIP:
            return "playhead", None
        if at.x() >= self.x_of(shot.span.end) - _GRIP:
            return "end", shot
        if at.x() <= self.x_of(shot.span.start) + _GRIP:
            if shot.plan.clip:
                return "start", shot
            if place:  # A still has no start to trim, so both sides of the cut move the earlier shot's end.
                return "end", self._shots[place - 1]
        return "body", shot

    def _trimmed(self, drag: _StripDrag) -> Shot | None:
        plan = self._draft.current_plan()
        if plan is None or drag.shot is None or drag.grip == "body":
            return None
        pulled = round(drag.at - drag.pressed_at, 1)
        if drag.grip == "start":
            return edits.with_start(plan, plan.shot.start + pulled)
        return edits.with_length(plan, round(drag.shot.picture.duration + pulled, 1))

    def _on_opened(self) -> None:
        self._zoom = 1
        self._drag = None
        self._show_plan()

    def _show_plan(self) -> None:
        planned = self._draft.planned
        self._shots = list(planned.shots.values()) if planned else []
        sounds: Sequence[SoundClip] = planned.shown.assembled.timeline.sounds if planned else ()
        self._speech = [clip for clip in sounds if clip.is_speech]
        self._music = sounds[-1] if sounds and sounds[-1].loops else None
        self._duration = self._shots[-1].span.end if self._shots else 0
        self._set_range()

    def _set_range(self) -> None:
        width = self.viewport().width()
        bar = self.horizontalScrollBar()
        bar.setRange(0, max(0, round(self._duration * self._scale) + _END_ROOM - width))
        bar.setPageStep(width)
        bar.setEnabled(bar.maximum() > 0)
        self.viewport().update()

    def _show_position(self, seconds: float) -> None:
        x = self.x_of(seconds)
        width = self.viewport().width()
        was_in_view = 0 <= self._playhead_x <= width
        # While it plays, someone who has scrolled away from the playhead is not pulled back.
        if not 0 <= x <= width and self._drag is None and (was_in_view or not self._player.is_playing):
            self.horizontalScrollBar().setValue(self.horizontalScrollBar().value() + x - width // 8)
        elif x != self._playhead_x:
            for each in (x, self._playhead_x):
                self.viewport().update(QRect(each - 2, 0, 4, HEIGHT))

    def _paint_shot(self, painter: QPainter, shot: PlannedShot) -> None:
        start = self.x_of(shot.span.start)
        box = QRect(start + 1, _SHOTS.y(), max(1, self.x_of(shot.span.end) - start - 2), _SHOTS.height())
        # A shot of an hour is far wider than the window, and only what can be seen of it is drawn.
        box &= self.viewport().rect().adjusted(-self.width(), 0, self.width(), 0)
        scale = self.devicePixelRatio()
        if not shot.is_card and (tile := self._lookups.thumbnail(shot.picture, _TILE, scale)):
            draw_tiled(painter, box, tile, QPoint(start + 1, box.y()))
        elif shot.plan.shot.title is not None and (
            card := self._lookups.thumbnail(shot.picture, self._card_size, scale)
        ):
            draw_widened(painter, box, card)
        else:
            fill_rounded(painter, box, "round", radius=5)
            line = QRect(box.x() + 6, box.y() + 5, box.width() - 10, 18)
            draw_text(painter, line, shot_words(shot.plan.shot), "text")
        if shot.plan.stand_ins and box.width() > 20:
            tag = QRect(box.x() + 4, box.bottom() - 19, min(56, box.width() - 8), 16)
            fill_rounded(painter, tag, "warning_fill", radius=4)
            draw_text(painter, tag, "Stand-in", "warning", Qt.AlignmentFlag.AlignCenter)
        if (chosen := self._draft.shot) and chosen.id == shot.plan.shot.id:
            token = "text" if self.hasFocus() else "bar"
            outline_rounded(painter, box, token, radius=5)
            outline_rounded(painter, box.adjusted(-1, -1, 1, 1), token, radius=6)

    def _paint_bars(
        self,
        painter: QPainter,
        track: QRect,
        left: int,
        right: int,
        level_at: Callable[[float], float],
        token: str,
    ) -> None:
        """The bars stand at the same times however far it is scrolled."""
        zero = self.x_of(0)
        first = max(0, (left - zero) // _BAR_PITCH)
        last = min(right - zero, self.x_of(self._duration) - zero - 2) // _BAR_PITCH
        seconds_a_bar = _BAR_PITCH / self._scale
        middle = track.y() + track.height() // 2
        sounding: list[QRectF] = []
        silent: list[QRectF] = []
        for number in range(first, last + 1):
            half = round(level_at(number * seconds_a_bar) * track.height() / 2)
            bar = QRectF(zero + number * _BAR_PITCH, middle - max(half, 1), 2, 2 * max(half, 1))
            (sounding if half else silent).append(bar)
        painter.setPen(Qt.PenStyle.NoPen)
        for bars, ink in ((sounding, token), (silent, "faint")):
            if bars:
                painter.setBrush(colour(ink))
                painter.drawRects(bars)

    def _speech_at(self, seconds: float) -> SoundClip | None:
        place = bisect.bisect_right(self._speech, seconds, key=lambda clip: clip.at) - 1
        return self._speech[place] if place >= 0 and seconds < self._speech[place].end else None

    def _speech_level(self, seconds: float) -> float:
        clip = self._speech_at(seconds)
        return self._level_of(clip, seconds) if clip else 0

    def _music_level(self, seconds: float) -> float:
        if (clip := self._music) is None:
            return 0
        fading = min(1, (clip.end - seconds) / clip.fade_out)
        # The mixer keeps the music down through the breath between two lines.
        is_ducked = any(self._speech_at(seconds + shift) for shift in (0, -0.5))
        return self._level_of(clip, seconds) * fading * (_DUCKED_HEIGHT if is_ducked else 1)

    def _level_of(self, clip: SoundClip, seconds: float) -> float:
        if not (levels := self._lookups.levels(clip.source)):
            return 0
        place = int((clip.start + seconds - clip.at) * LEVELS_A_SECOND)
        place = place % len(levels) if clip.loops else place
        return max(levels[place : place + 2], default=0) / 255

    def _paint_drag(self, painter: QPainter, drag: _StripDrag) -> None:
        assert drag.shot is not None
        span = drag.shot.span
        words = ""
        if (trimmed := self._trimmed(drag)) is None:
            gap = self._gap_at(drag.at)
            seconds = self._shots[gap].span.start if gap < len(self._shots) else self._duration
        elif drag.grip == "start":
            seconds = span.start + trimmed.start - drag.shot.plan.shot.start
            words = f"From {seconds_text(trimmed.start)}"
        else:
            seconds = span.start + (trimmed.duration or (trimmed.end or 0) - trimmed.start)
            is_held = drag.shot.plan.spoken and drag.at < seconds - 0.2
            words = seconds_text(seconds - span.start) + (", as its narration" if is_held else "")
        x = self.x_of(seconds)
        fill_rounded(painter, QRect(x - 2, _SHOTS.y() - 5, 4, _SHOTS.height() + 10), "accent_text", radius=2)
        if words:
            width = painter.fontMetrics().horizontalAdvance(words) + 14
            tag = QRect(max(0, x - width - 6), _SHOTS.y() + 4, width, 20)
            fill_rounded(painter, tag, "accent", radius=5)
            draw_text(painter, tag, words, "on_accent", Qt.AlignmentFlag.AlignCenter)
