"""Connecting to CoreSpeed with an API key."""

from collections.abc import Coroutine
from typing import Any

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from mediastudio.errors import StudioError
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.dialogs import fill_dialog
from mediastudio.ui.widgets.inputs import line_edit
from mediastudio.ui.widgets.labels import WrappingLabel
from mediastudio.ui.widgets.layout import row

_OFFER = (
    "CoreSpeed adds over 1,000 paid models. Sign in, or paste a key from app.corespeed.io/keys. "
    "Either is kept in the system keyring. Local models need no account."
)
_NO_KEYRING = (
    "Connected. This computer has no keyring, so that is forgotten when Media Studio closes. "
    "To stay connected, install one, such as GNOME Keyring or KWallet."
)


class ConnectDialog(QDialog):
    _page_wanted = Signal(str)  # Emitted from the studio's thread.

    def __init__(self, parent: QWidget, link: StudioLink) -> None:
        super().__init__(parent)
        self._link = link
        self._account = link.studio.account
        self._trying_task = LatestTask(self)
        self.key = line_edit("API key", "Paste another key" if self._account.has_key else "sk-cs-…")
        self.key.setEchoMode(QLineEdit.EchoMode.Password)
        self.outcome = WrappingLabel()
        self.connect_button = button("Connect", self._connect, "accent")
        self.sign_in_button = button("Sign in with the browser", self._sign_in)
        self._page_wanted.connect(self._open_page)
        self.outcome.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.connect_button.setDefault(True)
        self.close_button = button("Close", self.accept)
        forget = button("Disconnect", lambda: self._trying_task.start(self._disconnect()))
        buttons = row(forget, None, self.close_button, self.connect_button)
        fill_dialog(
            self,
            "Connect CoreSpeed",
            WrappingLabel(_OFFER),
            self.sign_in_button,
            self.key,
            self.outcome,
            buttons,
        )
        forget.setVisible(self._account.has_key)
        self.key.setFocus()

    def _connect(self) -> None:
        self.outcome.say("Checking the key. This is free.", "muted")
        self._trying_task.start(self._finish(self._account.connect(self.key.text())))

    def _sign_in(self) -> None:
        async def open_url(url: str) -> None:
            self._page_wanted.emit(url)

        self.outcome.say("Asking CoreSpeed where to sign in.", "muted")
        self._trying_task.start(self._finish(self._account.sign_in(open_url)))

    def _open_page(self, url: str) -> None:
        is_open = QDesktopServices.openUrl(QUrl(url))
        self.outcome.say(
            "Finish signing in in your browser." if is_open else f"Open this in a browser: {url}", "muted"
        )

    async def _finish(self, connecting: Coroutine[Any, Any, bool]) -> None:
        try:
            is_saved = await self._link.run(connecting)
        except StudioError as error:
            self.outcome.say(error.message, "error")
            return
        if is_saved:
            self.accept()
        else:
            self.outcome.say(_NO_KEYRING, "warning")
            self.connect_button.hide()
            self.close_button.setDefault(True)

    async def _disconnect(self) -> None:
        await self._link.run(self._account.disconnect())
        self.reject()
