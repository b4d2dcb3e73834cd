"""Messages that sit in the layout, beside what they are about."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer, QUrl
from PySide6.QtGui import QDesktopServices, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QWidget

from mediastudio.ui.theme.icons import draw_icon
from mediastudio.ui.widgets.buttons import IconButton, PushButton, set_up_button
from mediastudio.ui.widgets.labels import WrappingLabel
from mediastudio.ui.widgets.layout import column, row, styled

Offer = tuple[str, Callable[[], object]]  # A next step for the person: the text of a button, and its handler.

READING_SECONDS = 20
OFFERING_SECONDS = 60  # For a message with a next step, such as Undo.


class Expiry(QObject):
    """Ends a message once the person has had time to read it. Time away from the window does not count."""

    def __init__(self, message: QWidget, on_end: Callable[[], None]) -> None:
        super().__init__(message)
        self._message = message
        self._on_end = on_end
        self._seconds_left = 0
        self._timer = QTimer(self, interval=1000)
        self._timer.timeout.connect(self.count_second)

    def start(self, has_offer: bool) -> None:
        self._seconds_left = OFFERING_SECONDS if has_offer else READING_SECONDS
        self._timer.start()

    def stop(self) -> None:
        self._timer.stop()

    def count_second(self) -> None:
        message = self._message
        if message.isHidden():
            self.stop()
        if not (self._timer.isActive() and message.isVisible() and message.isActiveWindow()):
            return
        self._seconds_left -= 1
        # What lies beside the message moves as it goes, so it waits for the pointer to leave that too.
        is_pointed_at = (message.parentWidget() or message).underMouse()
        has_focus = message.isAncestorOf(message.window().focusWidget())
        if self._seconds_left <= 0 and not is_pointed_at and not has_focus:
            self.stop()
            self._on_end()


def open_folder_offer(folder: Path) -> Offer:
    return "Open the folder", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(folder))


class OfferButton(PushButton):
    """The button for an offer. It is hidden while there is none."""

    def __init__(self, role: str) -> None:
        super().__init__()
        set_up_button(self, self._take_offer, role)
        self._handler: Callable[[], object] | None = None
        self.hide()

    def set_offer(self, offer: Offer | None) -> None:
        text, self._handler = offer or ("", None)
        self.setText(text)
        self.setVisible(offer is not None)

    def _take_offer(self) -> None:
        if self._handler:
            self._handler()


class _Message(QFrame):
    def __init__(self, text_role: str, button_role: str) -> None:
        super().__init__()
        self.words = WrappingLabel(role=text_role)
        self.offer_button = OfferButton(button_role)

    def _set(self, text: str, offer: Offer | None) -> None:
        self.words.say(text)
        self.offer_button.set_offer(offer)


class Notice(_Message):
    def __init__(self, role: str = "notice", is_passing: bool = False) -> None:
        """A passing notice tells of something that has happened, and leaves by itself."""
        super().__init__("small", "link")
        self.expiry = Expiry(self, lambda: self.say("")) if is_passing else None
        words = row(self.words, spacing=4)
        words.setStretch(0, 1)
        if is_passing:
            dismiss_button = IconButton("x", "Dismiss", lambda: self.say(""), side=20)
            words.addWidget(dismiss_button, alignment=Qt.AlignmentFlag.AlignTop)
        column(words, self.offer_button, on=styled(self, role), spacing=4, margins=(12, 10, 12, 10))
        self.hide()

    def say(self, text: str, offer: Offer | None = None) -> None:
        self._set(text, offer)
        self.setVisible(bool(text))
        if self.expiry and text:
            self.expiry.start(has_offer=offer is not None)


class EmptyState(_Message):
    """Fills a pane that has nothing else to show."""

    def __init__(self) -> None:
        super().__init__("muted", "")
        self._icon = _Icon()
        self.heading = WrappingLabel(role="heading")
        for paragraph in (self.heading, self.words):
            paragraph.setAlignment(Qt.AlignmentFlag.AlignCenter)
        offer = row(None, self.offer_button, None)
        column(None, self._icon, self.heading, self.words, offer, None, on=self, margins=16)

    def say(self, icon: str, heading: str, text: str = "", offer: Offer | None = None) -> None:
        self._icon.name = icon
        self._icon.update()
        self.heading.say(heading)
        self._set(text, offer)


class _Icon(QWidget):
    name = ""

    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(44)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.name:
            with QPainter(self) as painter:
                draw_icon(painter, self.rect(), self.name, "muted", size=36)
