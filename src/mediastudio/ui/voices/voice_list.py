"""The list of voices."""

from typing import Any

from PySide6.QtCore import (
    QAbstractListModel,
    QLocale,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from mediastudio.backends.models import Voice
from mediastudio.studio.catalog.downloads import rough_size_text
from mediastudio.ui.theme.icons import draw_icon
from mediastudio.ui.voices.speaker import Speaker
from mediastudio.ui.widgets.labels import tooltip
from mediastudio.ui.widgets.layout import styled
from mediastudio.ui.widgets.painting import (
    draw_play,
    draw_sound,
    draw_text,
    fill_rounded,
    outline_rounded,
    set_font_size,
)
from mediastudio.voices.licences import UNREAD, kind_of, licence_of
from mediastudio.voices.sounds import Sound
from mediastudio.voices.traits import accents_of, gender_of

Index = QModelIndex | QPersistentModelIndex

ROW_HEIGHT = 56
SPEAKER_INDENT = 18
_ROOT = QModelIndex()
_SPOKEN = int(Qt.ItemDataRole.AccessibleTextRole)
_TOOLTIP = int(Qt.ItemDataRole.ToolTipRole)


def language_name(code: str) -> str:
    language = QLocale.codeToLanguage(code.replace("_", "-").partition("-")[0])
    return code if language == QLocale.Language.AnyLanguage else QLocale.languageToString(language)


def badge_colours(kind: str) -> tuple[str, str]:
    """The ink and the fill. Most licences are unread until their voice is chosen, so that is no warning."""
    if kind == UNREAD:
        return "muted", "hover"
    token = "good" if kind in ("Mine", "Free", "Licensed") else "warning"
    return token, f"{token}_fill"


def voice_summary(voice: Voice) -> str:
    if voice.model_id or voice.is_own:
        # The size comes first, since the play button downloads it and a narrow list cuts off the end.
        download = rough_size_text(voice.to_download) if voice.to_download else ""
        speakers = f"{len(voice.speakers)} speakers" if voice.speakers else ""
        return " · ".join(filter(None, [download, speakers, voice.description]))
    languages = ", ".join(map(language_name, voice.languages[:3]))
    terms = "costs extra" if voice.licensed else "not for commercial work"
    return " · ".join(filter(None, [languages, *accents_of(voice), gender_of(voice), terms]))


class VoiceRows(QAbstractListModel):
    def __init__(self) -> None:
        super().__init__()
        self.voices: list[Voice] = []

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.voices)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (_SPOKEN, _TOOLTIP) or not index.isValid():
            return None
        voice = self.voices[index.row()]
        if role == _SPOKEN:
            return f"{voice.name}, {kind_of(voice)}, {voice_summary(voice)}{', starred' * voice.starred}"
        return tooltip(
            "\n".join(filter(None, [voice.name, voice.description, licence_of(voice), voice.note]))
        )


class VoiceList(QListView):
    stepped = Signal(object)  # The person has come to a voice, with a click or a key.
    play_pressed = Signal(object)
    audition_pressed = Signal(object)
    star_pressed = Signal(object)
    speakers_pressed = Signal(object)  # To show or hide the speakers of this voice.
    chosen = Signal()  # In a picker, Enter or a double click.

    def __init__(self, speaker: Speaker, is_picker: bool = False) -> None:
        super().__init__()
        self.is_picker = is_picker
        self.opened: set[str] = set()  # The ids of the voices whose speakers are listed.
        self.rows = VoiceRows()
        self.speaker = speaker
        self.samples: dict[str, Sound] = {}
        self.auditioned: tuple[str, ...] = ()
        self.loading_id = self._sounding_id = ""
        self.setModel(self.rows)
        self.setItemDelegate(_VoiceRowPainter(self))
        enter = "chooses" if is_picker else "adds to the audition"
        styled(self, "bare").setAccessibleName(
            f"Voices. Space plays a sample, Enter {enter}, and Right and Left show and hide speakers."
        )
        self.setUniformItemSizes(True)
        self.setMouseTracking(True)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        speaker.moved.connect(self._show_playing)

    @property
    def current(self) -> Voice | None:
        index = self.currentIndex()
        return self.rows.voices[index.row()] if index.isValid() else None

    def show_voices(self, voices: list[Voice]) -> None:
        """The current voice and the view stay where they are."""
        current = self.current
        place = self.verticalScrollBar().value()
        self.rows.beginResetModel()
        self.rows.voices = voices
        self.rows.endResetModel()
        self.setCurrentIndex(self.index_of(current.id if current else ""))
        self.doItemsLayout()
        self.verticalScrollBar().setValue(place)

    def index_of(self, voice_id: str) -> QModelIndex:
        return self.rows.index(next((n for n, v in enumerate(self.rows.voices) if v.id == voice_id), -1))

    def parts_at(self, row: QRect, voice: Voice) -> dict[str, QRect]:
        """The parts that this voice's row has."""
        parts = parts_of(row.adjusted(SPEAKER_INDENT * self._is_nested(voice), 0, 0, 0))
        if self.is_picker:
            parts["speakers"] = parts.pop("audition")
        if voice.speakers:
            del parts["sample"]
        else:
            del parts["speakers"]
        return parts

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if pressed := self._pressed(event):
            voice, part = pressed
            signals = {
                "play": self.play_pressed,
                "audition": self.audition_pressed,
                "star": self.star_pressed,
                "speakers": self.speakers_pressed,
            }
            signals.get(part, self.stepped).emit(voice)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        pressed = self._pressed(event)
        if self.is_picker and pressed and pressed[1] in ("", "sample"):
            self.chosen.emit()
        else:
            self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.current
        if before and self._act_on(before, event.key()):
            return
        super().keyPressEvent(event)
        if self.current and self.current is not before:
            self.stepped.emit(self.current)

    def _act_on(self, voice: Voice, key: int) -> bool:
        """Returns whether the key is one that acts on the current voice."""
        is_open = voice.base_id in self.opened
        if key == Qt.Key.Key_Space:
            self.play_pressed.emit(voice)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.is_picker:
            self.chosen.emit()
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.audition_pressed.emit(voice)
        elif key == (Qt.Key.Key_Left if is_open else Qt.Key.Key_Right) and (is_open or voice.speakers):
            self.speakers_pressed.emit(voice)
        else:
            return False
        return True

    def _pressed(self, event: QMouseEvent) -> tuple[Voice, str] | None:
        """The voice under a left click, and the name of the part, which is empty between the parts."""
        point = event.position().toPoint()
        if event.button() != Qt.MouseButton.LeftButton or not (index := self.indexAt(point)).isValid():
            return None
        voice = self.rows.voices[index.row()]
        parts = self.parts_at(self.visualRect(index), voice)
        return voice, next((name for name, box in parts.items() if box.contains(point)), "")

    def _is_nested(self, voice: Voice) -> bool:
        return bool(voice.speaker) and voice.base_id in self.opened

    def _show_playing(self) -> None:
        name = self.speaker.playing.name if self.speaker.playing else None
        now = name[1] if isinstance(name, tuple) and name[0] == "sample" else ""
        for voice_id in {self._sounding_id, now} - {""}:
            self.update(self.index_of(voice_id))
        self._sounding_id = now


def parts_of(row: QRect) -> dict[str, QRect]:
    middle = row.center().y()
    return {
        "play": QRect(row.x() + 18, middle - 14, 30, 30),
        "sample": QRect(row.right() - 126, middle - 9, 60, 20),
        "speakers": QRect(row.right() - 86, middle - 13, 26, 28),
        "audition": QRect(row.right() - 60, middle - 13, 26, 28),
        "star": QRect(row.right() - 34, middle - 13, 26, 28),
    }


class _VoiceRowPainter(QStyledItemDelegate):
    def __init__(self, view: VoiceList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(200, ROW_HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view = self._view
        box = option.rect.adjusted(8, 1, -4, -1)
        voice = view.rows.voices[index.row()]
        parts = view.parts_at(option.rect, voice)
        is_current = index == view.currentIndex()
        if is_current or option.state & QStyle.StateFlag.State_MouseOver:
            fill_rounded(painter, box, "selected" if is_current else "hover")
        if option.state & QStyle.StateFlag.State_HasFocus:
            outline_rounded(painter, box, "accent_text")
        heard = view.speaker.seconds_into(("sample", voice.id))
        sample = view.samples.get(voice.id)
        icon = "download-simple-bold" if voice.to_download and not sample else "play-fill"
        draw_play(
            painter,
            parts["play"],
            heard is not None,
            "dots-three-bold" if voice.id == view.loading_id else icon,
        )
        if voice.speakers:
            caret = "caret-down-bold" if voice.id in view.opened else "caret-right-bold"
            draw_icon(painter, parts["speakers"], caret, "text", size=14)
        elif sample:
            draw_sound(painter, parts["sample"], sample, heard, pitch=3)
        else:
            del parts["sample"]
        if voice.id in view.auditioned:
            draw_icon(painter, parts["audition"], "check-circle-fill", "bar")
        elif not view.is_picker:
            draw_icon(painter, parts["audition"], "plus", "muted")
        if voice.starred:
            draw_icon(painter, parts["star"], "star-fill", "warning")
        else:
            draw_icon(painter, parts["star"], "star", "muted")
        left = parts.pop("play").right() + 11
        right = min(part.left() for part in parts.values()) - 8
        self._paint_words(painter, QRect(left, box.y() + 8, right - left, 19), voice)

    def _paint_words(self, painter: QPainter, line: QRect, voice: Voice) -> None:
        set_font_size(painter, 12)
        draw_text(painter, line.translated(0, 19), voice_summary(voice), "muted")
        set_font_size(painter, 11)
        kind = kind_of(voice)
        badge = QRect(0, line.y() + 1, painter.fontMetrics().horizontalAdvance(kind) + 12, 17)
        set_font_size(painter, 13)
        badge.moveLeft(
            line.x() + draw_text(painter, line.adjusted(0, 0, -badge.width() - 8, 0), voice.name, "text") + 8
        )
        ink, fill = badge_colours(kind)
        fill_rounded(painter, badge, fill, radius=4)
        set_font_size(painter, 11)
        draw_text(painter, badge, kind, ink, align=Qt.AlignmentFlag.AlignCenter)
