"""A large dialog that opens at once, and is filled when its media has loaded."""

from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QWidget

from mediastudio.errors import StudioError, explain
from mediastudio.ui.studio_link import LatestTask
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.dialogs import accepted
from mediastudio.ui.widgets.labels import ElidedLabel, Label, WrappingLabel
from mediastudio.ui.widgets.layout import column, discard, row
from mediastudio.ui.widgets.notice import EmptyState
from mediastudio.ui.widgets.tab_order import order_tabs

W = TypeVar("W", bound=QWidget)

_AROUND = QSize(48, 72)  # Room on the screen for the window's frame.


class MediaDialog(QDialog, Generic[W]):
    def __init__(self, parent: QWidget, title: str, subject: str, size: QSize, yes: str = "") -> None:
        """With no `yes`, it can only be closed."""
        super().__init__(parent.window())  # A form may be built anew while its dialog is open.
        self.setWindowTitle(title)
        self.setWindowFlag(Qt.WindowType.WindowMaximizeButtonHint)
        self.content: W | None = None
        self._loading = LatestTask(self)
        self.waiting = EmptyState()
        self.hint = WrappingLabel(role="muted")
        self.waiting.say("hourglass", "Opening")
        self.header = row(Label(title, "title"), ElidedLabel(subject, "muted"), None, spacing=12)
        self.yes_button = button(yes, self.accept, "accent")
        self.yes_button.setDefault(bool(yes))
        self.yes_button.setEnabled(False)
        footer = row(self.hint, None, button("Cancel" if yes else "Close", self.reject), self.yes_button)
        footer.setStretch(0, 100)
        self._column = column(self.header, self.waiting, footer, on=self, spacing=12, margins=16)
        self._column.setStretch(1, 1)
        self.yes_button.setVisible(bool(yes))
        self.resize(size.boundedTo(parent.screen().availableSize() - _AROUND))

    async def ask(self, load: Callable[[], Awaitable[W]]) -> W | None:
        """Shows the widget that `load` makes, and returns it if the person says yes."""
        self._loading.start(self._fill(load))
        try:
            return self.content if await accepted(self) else None
        finally:
            self._loading.cancel()

    def allow(self, obstacle: str, hint: str) -> None:
        """Enables the accent button beside `hint`, or disables it beside `obstacle`."""
        self.yes_button.setEnabled(not obstacle)
        self.hint.say(obstacle or hint)

    async def _fill(self, load: Callable[[], Awaitable[W]]) -> None:
        try:
            self.content = await load()
        except (StudioError, OSError) as error:
            self.waiting.say("warning-circle", "Cannot open this", explain(error).message)
            return
        discard(self.waiting)
        self._column.insertWidget(1, self.content, 1)
        self.content.show()
        order_tabs(self)
        self.content.setFocus()
