"""The card under a line that Check has marked: what was heard, and what can be done about it."""

from PySide6.QtWidgets import QWidget

from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.labels import WrappingLabel, tooltip
from mediastudio.ui.widgets.layout import row, styled
from mediastudio.voices.check_marks import LineCheck
from mediastudio.voices.plan import SpeechPrice

LONGEST_TIP = 600


class CheckCard(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        styled(self, "bare").setAccessibleName("A line to check")
        self.heard = WrappingLabel(role="warning")
        self.hear_button = button("Hear it", role="link")
        self.respell_button = button("Say it as…")
        self.retake_button = button("New take")
        self.accept_button = button("It is fine")
        buttons = (self.hear_button, self.respell_button, self.retake_button, self.accept_button)
        row(self.heard, *buttons, on=self).setStretchFactor(self.heard, 1)
        self.hide()

    def show_check(self, check: LineCheck, price: SpeechPrice) -> None:
        self.heard.say(check.summary)
        self.heard.setToolTip(tooltip(f"All that was heard: {check.heard[:LONGEST_TIP]}"))
        # The focus comes to this button, so a screen reader gives the fault with it.
        self.hear_button.setAccessibleDescription(check.summary)
        self.retake_button.setText("New take" if price.is_free else f"New take · {price.short}")
        self.retake_button.setToolTip(tooltip(price.sentence))
