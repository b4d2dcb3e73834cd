"""The controls and keys that every player has."""

import functools

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QActionGroup, QKeyEvent
from PySide6.QtWidgets import QPushButton, QWidget

from mediastudio.ui.players.player import Player
from mediastudio.ui.widgets.buttons import IconButton, OnClick, RoundButton, set_up_button
from mediastudio.ui.widgets.formatting import position_text
from mediastudio.ui.widgets.inputs import Slider
from mediastudio.ui.widgets.labels import Label, WrappingLabel
from mediastudio.ui.widgets.layout import row
from mediastudio.ui.widgets.menus import new_menu, pop_below

SPEEDS = (0.5, 0.75, 1.0, 1.25, 1.5, 1.75, 2.0)
_SKIP_SECONDS = 2
_PAGE_SECONDS = 10


def handle_player_key(player: Player, event: QKeyEvent) -> None:
    """Any other key is left for the widget's parent."""
    handlers: dict[int, OnClick] = {
        Qt.Key.Key_Space: player.toggle,
        Qt.Key.Key_Left: lambda: player.scrub(player.position - _SKIP_SECONDS),
        Qt.Key.Key_Right: lambda: player.scrub(player.position + _SKIP_SECONDS),
        Qt.Key.Key_Comma: lambda: player.step(-1),
        Qt.Key.Key_Period: lambda: player.step(1),
        Qt.Key.Key_BracketLeft: lambda: step_speed(player, -1),
        Qt.Key.Key_BracketRight: lambda: step_speed(player, 1),
    }
    handlers.get(event.key(), event.ignore)()


def step_speed(player: Player, steps: int) -> None:
    nearest = min(range(len(SPEEDS)), key=lambda place: abs(SPEEDS[place] - player.speed))
    player.set_speed(SPEEDS[max(0, min(nearest + steps, len(SPEEDS) - 1))])


class PlayButton(RoundButton):
    def __init__(self, toggle: OnClick, name: str = "Play (Space)") -> None:
        super().__init__("play-fill", name, toggle, 36)
        self._name = name

    def show_playing(self, is_playing: bool) -> None:
        self.set_icon(*(("pause-fill", "Pause") if is_playing else ("play-fill", self._name)))


class MuteButton(IconButton):
    def __init__(self, player: Player) -> None:
        super().__init__("speaker-high", "Mute", self._toggle)
        self._player = player

    def _toggle(self) -> None:
        self._player.set_muted(not self._player.is_muted)
        self.set_icon(*(("speaker-slash", "Unmute") if self._player.is_muted else ("speaker-high", "Mute")))


class SpeedButton(QPushButton):
    def __init__(self, player: Player) -> None:
        super().__init__()
        set_up_button(self, self._offer_speeds, "chip")
        self.setAccessibleName("Speed")
        self.setToolTip("Speed ([ and ])")
        self._player = player
        player.speed_changed.connect(self._show_speed)
        self._show_speed()

    def _show_speed(self) -> None:
        self.setText(f"{self._player.speed:g}×")

    def _offer_speeds(self) -> None:
        menu = new_menu(self)
        group = QActionGroup(menu)
        for speed in SPEEDS:
            choose = functools.partial(self._player.set_speed, speed)
            action = group.addAction(menu.addAction(f"{speed:g}×", choose))
            action.setCheckable(True)
            action.setChecked(speed == self._player.speed)
        pop_below(menu, self)


class PlayerNotice(WrappingLabel):
    """Says what keeps a player from being seen or heard, for as long as that lasts."""

    def __init__(self, player: Player) -> None:
        super().__init__(player.notice, role="warning")
        player.notice_changed.connect(self._show_notice)

    def _show_notice(self, notice: str) -> None:
        self.say(notice)


class Transport(QWidget):
    """Play, the position, the time and the speed. `extras` go at its end."""

    def __init__(self, player: Player, *extras: QWidget) -> None:
        super().__init__()
        self._player = player
        self._note = ""
        self.play_button = PlayButton(player.toggle)
        self.position = Slider("Position")  # In milliseconds.
        self.time = Label(role="muted")
        self.speed_button = SpeedButton(player)
        self.position.setSingleStep(_SKIP_SECONDS * 1000)
        self.position.setPageStep(_PAGE_SECONDS * 1000)
        self.position.setMinimumWidth(40)
        row(self.play_button, self.position, self.time, self.speed_button, *extras, on=self, spacing=10)
        self.position.valueChanged.connect(lambda milliseconds: player.scrub(milliseconds / 1000))
        player.playing_changed.connect(self.play_button.show_playing)
        player.position_changed.connect(self._show_position)
        self._show_position()

    def set_note(self, note: str) -> None:
        """A few words after the time."""
        self._note = f" · {note}" if note else ""
        self._show_position()

    def _show_position(self) -> None:
        now = self._player.position
        length = self._player.duration
        self.time.setText(position_text(now, length) + self._note)
        if not self.position.isSliderDown():
            with QSignalBlocker(self.position):
                self.position.setMaximum(round(length * 1000))
                self.position.setValue(round(now * 1000))
