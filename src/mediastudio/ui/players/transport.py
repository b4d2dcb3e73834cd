"""The controls under a clip."""

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QWidget

from mediastudio.ui.widgets.buttons import OnClick, RoundButton
from mediastudio.ui.widgets.formatting import clock
from mediastudio.ui.widgets.inputs import Slider
from mediastudio.ui.widgets.labels import Label
from mediastudio.ui.widgets.layout import row

SKIP_MILLISECONDS = 2000


class PlayButton(RoundButton):
    def __init__(self, toggle: OnClick, name: str = "Play (Space)") -> None:
        super().__init__("play-fill", name, toggle, 36)
        self._name = name

    def show_playing(self, is_playing: bool) -> None:
        self.set_icon(*(("pause-fill", "Pause") if is_playing else ("play-fill", self._name)))


class Transport(QWidget):
    sought = Signal(int)  # Milliseconds.

    def __init__(self, toggle: OnClick, *extras: QWidget) -> None:
        super().__init__()
        self.play_button = PlayButton(toggle)
        self.position = Slider("Position")
        self.time = Label(role="muted")
        self.position.setSingleStep(SKIP_MILLISECONDS)
        self.position.setPageStep(5 * SKIP_MILLISECONDS)
        self.position.setMinimumWidth(40)
        self.position.valueChanged.connect(self.sought)
        row(self.play_button, self.position, self.time, *extras, on=self, spacing=10)

    def show_position(self, now: int, length: int) -> None:
        self.time.setText(f"{clock(now / 1000)} / {clock(round(length / 1000))}")
        if not self.position.isSliderDown():
            with QSignalBlocker(self.position):
                self.position.setMaximum(length)
                self.position.setValue(now)
