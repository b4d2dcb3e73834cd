"""The main window's frame: the rail, the panes and the status bar. The panes are filled later."""

from PySide6.QtCore import QEventLoop, QSettings, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QGuiApplication, QKeyEvent, QPaintEvent
from PySide6.QtWidgets import QFrame, QMainWindow, QSplitter, QWidget

from mediastudio.folders import DataFolder
from mediastudio.ui.shell.rail import Rail
from mediastudio.ui.theme.theme import apply_theme
from mediastudio.ui.widgets.layout import column, frame, row
from mediastudio.ui.widgets.tab_order import order_tabs

# Each pane's usual and least width.
PANES = {
    "models": (264, 232),
    "form": (316, 272),
    "stage": (500, 412),
    "activity": (1080, 700),
    "queue": (268, 236),
}
FOLDED_BELOW = {"queue": 1230, "models": 990}  # Screen widths at which a pane starts folded away.
WORKSPACES = {"create": ("models", "form", "stage", "queue"), "activity": ("activity", "queue")}
_STRETCHING = ("stage", "activity")


class MainWindow(QMainWindow):
    painted = Signal()
    closed = Signal()
    space_pressed = Signal()  # And not wanted by the widget that has the focus.

    def __init__(self, folder: DataFolder) -> None:
        super().__init__()
        self.folder = folder
        self.remembered = QSettings(str(folder.window_state), QSettings.Format.IniFormat)
        self.theme = str(self.remembered.value("theme", "system"))
        apply_theme(self.theme)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)
        self.setWindowTitle("Media Studio")
        self.workspace = "create"
        self.rail = Rail()
        self.status = frame("status")
        self.status.setFixedHeight(30)
        self.panes = {name: frame("" if name in _STRETCHING else "panel") for name in PANES}
        self._splitter = self._split(self.panes)
        self.setCentralWidget(QWidget())
        column(row(self.rail, self._splitter, spacing=0), self.status, on=self.centralWidget(), spacing=0)
        self._restore()

    def show_and_paint(self) -> None:
        waiting = QEventLoop()
        self.painted.connect(waiting.quit)
        QTimer.singleShot(500, waiting, waiting.quit)  # A window that opens hidden never paints.
        self.show()
        waiting.exec()

    def set_theme(self, theme: str) -> None:
        self.theme = theme
        self.remembered.setValue("theme", theme)
        apply_theme(theme)

    def is_pane_shown(self, name: str) -> bool:
        """Whether the person wants it, in the workspaces that have it."""
        fits = self.screen().availableSize().width() >= FOLDED_BELOW.get(name, 0)
        return bool(self.remembered.value(f"shown/{name}", fits, bool))

    def show_pane(self, name: str, shown: bool) -> None:
        self.remembered.setValue(f"shown/{name}", shown)
        self.show_workspace(self.workspace)

    def show_workspace(self, workspace: str) -> None:
        self.workspace = workspace
        self.rail.workspaces[workspace].setChecked(True)
        wanted = {name: name in WORKSPACES[workspace] and self.is_pane_shown(name) for name in self.panes}
        for name in sorted(
            wanted, key=wanted.__getitem__
        ):  # Hiding first, or the window would grow to fit all.
            self.panes[name].setHidden(not wanted[name])

    def focusNextPrevChild(self, forwards: bool) -> bool:
        order_tabs(self)
        return super().focusNextPrevChild(forwards)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self.space_pressed.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        self.painted.emit()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.remembered.setValue("geometry", self.saveGeometry())
        self.remembered.setValue("panes", self._splitter.saveState())
        self.remembered.sync()
        self.closed.emit()

    def _follow_system(self) -> None:
        apply_theme(self.theme)

    def _split(self, panes: dict[str, QFrame]) -> QSplitter:
        splitter = QSplitter(Qt.Orientation.Horizontal, handleWidth=1, childrenCollapsible=False)
        for index, (name, pane) in enumerate(panes.items()):
            pane.setMinimumWidth(PANES[name][1])
            column(on=pane)
            splitter.addWidget(pane)
            splitter.setStretchFactor(index, name in _STRETCHING)
        panes["activity"].hide()
        splitter.setSizes([usual for usual, _ in PANES.values()])
        return splitter

    def _restore(self) -> None:
        room = self.screen().availableSize()
        self.resize(min(1440, room.width()), min(900, room.height()))
        if geometry := self.remembered.value("geometry"):
            self.restoreGeometry(geometry)
        elif room.height() < 900:  # Only the window manager knows how much its title bar needs.
            self.setWindowState(Qt.WindowState.WindowMaximized)
        if panes := self.remembered.value("panes"):
            self._splitter.restoreState(panes)
        self.show_workspace("create")
