"""Connecting to CoreSpeed with an API key."""

from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from mediastudio.errors import StudioError
from mediastudio.ui.link import Link, Slot
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.dialogs import fill_dialog
from mediastudio.ui.widgets.inputs import line_edit
from mediastudio.ui.widgets.labels import Paragraph
from mediastudio.ui.widgets.layout import restyle, row

_OFFER = (
    "CoreSpeed adds over 1,000 paid models. Make a key at app.corespeed.io/keys and paste it here. "
    "It is kept in the system keyring. Local models need no account."
)
_NO_KEYRING = (
    "Connected. This computer has no keyring, so the key is forgotten when Media Studio closes. "
    "To keep it, set CORESPEED_API_KEY."
)


class ConnectDialog(QDialog):
    def __init__(self, parent: QWidget, link: Link) -> None:
        super().__init__(parent)
        self._link, self._account, self._trying = link, link.studio.account, Slot(self)
        self.key = line_edit("API key", "Paste another key" if self._account.has_key else "sk-cs-…")
        self.key.setEchoMode(QLineEdit.EchoMode.Password)
        self.outcome = Paragraph()
        self.connect_button = button("Connect", lambda: self._trying.start(self._connect()), "accent")
        self.connect_button.setDefault(True)
        self.close_button = button("Close", self.accept)
        forget = button("Disconnect", lambda: self._trying.start(self._disconnect()))
        buttons = row(forget, None, self.close_button, self.connect_button)
        fill_dialog(self, "Connect CoreSpeed", Paragraph(_OFFER), self.key, self.outcome, buttons)
        forget.setVisible(self._account.has_key)

    async def _connect(self) -> None:
        self._say("Checking the key. This is free.", "muted")
        try:
            is_saved = await self._link.run(self._account.connect(self.key.text()))
        except StudioError as error:
            self._say(error.message, "error")
            return
        if is_saved:
            self.accept()
        else:
            self._say(_NO_KEYRING, "warning")
            self.connect_button.hide()
            self.close_button.setDefault(True)

    async def _disconnect(self) -> None:
        await self._link.run(self._account.disconnect())
        self.reject()

    def _say(self, text: str, role: str) -> None:
        restyle(self.outcome, "role", role)
        self.outcome.say(text)
