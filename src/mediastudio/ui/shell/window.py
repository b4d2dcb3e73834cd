"""The main window's frame: the rail, the panes and the status bar. The panes are filled later."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QEventLoop, QSettings, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QKeyEvent, QPaintEvent
from PySide6.QtWidgets import QFrame, QMainWindow, QSplitter, QWidget

from mediastudio.folders import DataFolder
from mediastudio.ui.shell.rail import Rail
from mediastudio.ui.theme.theme import apply_theme
from mediastudio.ui.widgets.layout import column, frame, row
from mediastudio.ui.widgets.tab_order import order_tabs


class PaneWidth(NamedTuple):
    usual: int
    least: int


# Every workspace must fit 1280 pixels together with the queue, which an agent's job can unfold.
PANES = {
    "models": PaneWidth(usual=290, least=232),
    "form": PaneWidth(usual=316, least=272),
    "stage": PaneWidth(usual=500, least=412),
    "filters": PaneWidth(usual=204, least=188),
    "grid": PaneWidth(usual=824, least=400),
    "detail": PaneWidth(usual=344, least=320),
    "voices": PaneWidth(usual=400, least=368),
    "script": PaneWidth(usual=970, least=604),
    "transcripts": PaneWidth(usual=240, least=192),
    "transcript": PaneWidth(usual=790, least=488),
    "questions": PaneWidth(usual=340, least=288),
    "activity": PaneWidth(usual=1080, least=700),
    "film": PaneWidth(usual=1370, least=952),
    "sheet": PaneWidth(usual=1030, least=620),
    "step": PaneWidth(usual=340, least=296),
    "start": PaneWidth(usual=1080, least=560),
    "queue": PaneWidth(usual=268, least=236),
}
# Screen widths at which a pane starts folded away. Away from Create's form, the queue gives way sooner.
FOLDED_BELOW = {"queue": 1230, "models": 990, "filters": 990, "questions": 1090}
_WITH_OWN_QUEUE_FOLD = ("start", "library", "voices", "transcripts", "films", "workflows")
FOLDED_BELOW |= {f"{workspace}-queue": 1700 for workspace in _WITH_OWN_QUEUE_FOLD}
# The start page is a second face of Create, and shares its place in the rail.
WORKSPACES = {
    "start": ("models", "start", "queue"),
    "create": ("models", "form", "stage", "queue"),
    "library": ("filters", "grid", "detail", "queue"),
    "voices": ("voices", "script", "queue"),
    "transcripts": ("transcripts", "transcript", "questions", "queue"),
    "activity": ("activity", "queue"),
    "films": ("film", "queue"),
    "workflows": ("sheet", "step", "queue"),
}
_STRETCHING = ("start", "stage", "grid", "script", "transcript", "activity", "film", "sheet")


class MainWindow(QMainWindow):
    painted = Signal()
    closed = Signal()
    workspace_shown = Signal()
    key_pressed = Signal(QKeyEvent)  # Carries a key that the focused widget did not take.
    dropped = Signal(object)  # Carries the mime data of a drop from another program that no field took.

    def __init__(self, folder: DataFolder) -> None:
        super().__init__()
        self.folder = folder
        self.window_settings = QSettings(str(folder.window_state), QSettings.Format.IniFormat)
        self.theme = str(self.window_settings.value("theme", "system"))
        apply_theme(self.theme)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)
        self.setWindowTitle("Media Studio")
        self.workspace = "start"
        # If set, this runs in place of closing when the person closes the window.
        self.before_closing: Callable[[], None] | None = None
        self.rail = Rail()
        self.status = frame("status")
        self.status.setFixedHeight(30)
        self.panes = {name: frame("" if name in _STRETCHING else "panel") for name in PANES}
        self._splitter = self._split(self.panes)
        self.setCentralWidget(QWidget())
        self._beside_rail = column(self._splitter, spacing=0)
        self._beside_rail.setStretch(0, 1)
        column(row(self.rail, self._beside_rail, spacing=0), self.status, on=self.centralWidget(), spacing=0)
        self.setAcceptDrops(True)
        self._restore()

    def show_and_paint(self) -> None:
        waiting = QEventLoop()
        self.painted.connect(waiting.quit)
        QTimer.singleShot(500, waiting, waiting.quit)  # A window that opens hidden never paints.
        self.show()
        waiting.exec()

    def fill(self, workspace: str, *contents: QWidget) -> None:
        """Takes one widget for each of the workspace's panes, except the queue, which all share."""
        for name, part in zip(WORKSPACES[workspace][:-1], contents, strict=True):
            self.fill_pane(name, part)

    def fill_pane(self, name: str, part: QWidget) -> None:
        column(part, on=self.panes[name], spacing=0)

    def add_to_pane(self, name: str, part: QWidget) -> None:
        """For a widget that goes below the one that fills the pane."""
        layout = self.panes[name].layout()
        assert layout
        layout.addWidget(part)

    def add_above_panes(self, part: QWidget) -> None:
        self._beside_rail.insertWidget(0, part)

    def bring_to_front(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.raise_()
        self.activateWindow()

    def set_theme(self, theme: str) -> None:
        self.theme = theme
        self.window_settings.setValue("theme", theme)
        apply_theme(theme)

    def is_pane_shown(self, name: str) -> bool:
        """Whether the person wants the pane shown, in the workspaces that have it."""
        name = self._fold_name(name)
        fits = self.screen().availableSize().width() >= FOLDED_BELOW.get(name, 0)
        return bool(self.window_settings.value(f"shown/{name}", fits, bool))

    def show_pane(self, name: str, shown: bool) -> None:
        self.window_settings.setValue(f"shown/{self._fold_name(name)}", shown)
        self.show_workspace(self.workspace)

    def show_workspace(self, workspace: str) -> None:
        self.workspace = workspace
        self.rail.workspaces["create" if workspace == "start" else workspace].setChecked(True)
        wanted = {name: name in WORKSPACES[workspace] and self.is_pane_shown(name) for name in self.panes}
        # Hiding comes first, or the window would grow to fit them all.
        for name in sorted(wanted, key=wanted.__getitem__):
            self.panes[name].setHidden(not wanted[name])
        self.workspace_shown.emit()

    def focusNextPrevChild(self, forwards: bool) -> bool:
        order_tabs(self)
        return super().focusNextPrevChild(forwards)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.key_pressed.emit(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        has_files = event.mimeData().hasUrls() or event.mimeData().hasImage()
        event.setAccepted(has_files and event.source() is None and self.workspace != "activity")

    def dropEvent(self, event: QDropEvent) -> None:
        # After a move action, a file manager might delete its original.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.dropped.emit(event.mimeData())

    def paintEvent(self, event: QPaintEvent) -> None:
        self.painted.emit()

    def closeEvent(self, event: QCloseEvent) -> None:
        if event.spontaneous() and self.before_closing:
            event.ignore()
            self.before_closing()
            return
        self.window_settings.setValue("geometry", self.saveGeometry())
        self.window_settings.setValue("panes", self._splitter.saveState())
        self.window_settings.sync()
        self.closed.emit()

    def _fold_name(self, pane: str) -> str:
        own = f"{self.workspace}-{pane}"
        return own if own in FOLDED_BELOW else pane

    def _follow_system(self) -> None:
        apply_theme(self.theme)

    def _split(self, panes: dict[str, QFrame]) -> QSplitter:
        splitter = QSplitter(Qt.Orientation.Horizontal, handleWidth=1, childrenCollapsible=False)
        for index, (name, pane) in enumerate(panes.items()):
            pane.setMinimumWidth(PANES[name].least)
            splitter.addWidget(pane)
            splitter.setStretchFactor(index, name in _STRETCHING)
            if name not in WORKSPACES["start"]:
                pane.hide()
        splitter.setSizes([width.usual for width in PANES.values()])
        return splitter

    def _restore(self) -> None:
        room = self.screen().availableSize()
        self.resize(min(1440, room.width()), min(900, room.height()))
        if geometry := self.window_settings.value("geometry"):
            self.restoreGeometry(geometry)
        elif room.height() < 960:  # Only the window manager knows how much its title bar needs.
            self.setWindowState(Qt.WindowState.WindowMaximized)
        if panes := self.window_settings.value("panes"):
            self._splitter.restoreState(panes)
        self.show_workspace("start")
