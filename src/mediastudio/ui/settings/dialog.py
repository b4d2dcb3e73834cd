"""The settings, each of which holds as soon as it is changed."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialog, QStackedWidget, QWidget

from mediastudio.ui.activity.limits_view import LimitsView
from mediastudio.ui.settings.downloads_page import DownloadsPage
from mediastudio.ui.settings.models_page import ModelsPage
from mediastudio.ui.shell.window import MainWindow
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.theme.theme import THEMES
from mediastudio.ui.widgets.buttons import Chips, OnClick, Switch, button
from mediastudio.ui.widgets.dialogs import field
from mediastudio.ui.widgets.labels import Label, WrappingLabel
from mediastudio.ui.widgets.layout import column, row

_REST = "The other settings are in config.toml there, and hold from the next start."


class SettingsDialog(QDialog):
    def __init__(self, window: MainWindow, link: StudioLink, connect_account: OnClick) -> None:
        super().__init__(window)
        self.setWindowTitle("Settings")
        self.resize(680, min(560, window.height() - 60))
        self.general = GeneralPage(window, link, connect_account)
        self.models = ModelsPage(link)
        self.downloads = DownloadsPage(link)
        stack = QStackedWidget()
        pages = {self.general: "General", self.models: "Local models", self.downloads: "Downloads"}
        self.pages: Chips[QWidget] = Chips(pages, lambda: stack.setCurrentWidget(self.pages.value))
        for page in pages:
            stack.addWidget(page)
        top = row(Label("Settings", "title"), self.pages, spacing=16)
        column(top, stack, row(None, button("Close", self.accept)), on=self, spacing=16, margins=20)

    def done(self, result: int) -> None:
        if focused := self.focusWidget():
            focused.clearFocus()  # Losing the focus saves a field that is still being typed in.
        super().done(result)


class GeneralPage(QWidget):
    def __init__(self, window: MainWindow, link: StudioLink, connect_account: OnClick) -> None:
        super().__init__()
        self.theme: Chips[str] = Chips(
            {t: t.title() for t in THEMES}, lambda: window.set_theme(self.theme.value)
        )
        self.theme.buttons.get(window.theme, self.theme.buttons["system"]).setChecked(True)
        self.notify = Switch("Notify me when long work ends and the window is in the background")
        self.notify.setChecked(bool(window.window_settings.value("notify", True, bool)))
        self.notify.toggled.connect(lambda is_on: window.window_settings.setValue("notify", is_on))
        folder = QUrl.fromLocalFile(window.folder.root)
        ways = (
            button("CoreSpeed account…", connect_account),
            button("Open the data folder", lambda: QDesktopServices.openUrl(folder)),
        )
        self.limits = LimitsView(link)
        self.limits.setMaximumWidth(320)
        notifying = row(self.notify, Label(self.notify.accessibleName(), "small"), None)
        column(
            field("Theme", self.theme),
            notifying,
            self.limits,
            row(*ways, None),
            WrappingLabel(_REST, "muted"),
            None,
            on=self,
            spacing=16,
        )
