"""The whole window, driven as a person would."""

import asyncio
import re

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QPushButton, QScrollBar, QWidget

from mediastudio.studio.events import JobChanged
from mediastudio.ui.shell.window import MainWindow
from mediastudio.ui.shell.workbench import Workbench
from mediastudio.ui.studio_link import StudioLink

PATIENCE = 90_000


def finish(qtbot, work):
    task = asyncio.ensure_future(work)
    qtbot.waitUntil(task.done, timeout=PATIENCE)
    return task.result()


def drop(widget, mime, y=5):
    none = Qt.KeyboardModifier.NoModifier
    widget.dropEvent(
        QDropEvent(QPointF(5, y), Qt.DropAction.CopyAction, mime, Qt.MouseButton.LeftButton, none)
    )


def delete_pending():
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def unnamed(root):
    """The stops of the Tab key that a screen reader would have no name for."""

    def is_named(widget):
        owner = widget.parentWidget()
        has_words = isinstance(widget, QAbstractButton) and re.search(r"\w", widget.text())
        return (
            widget.accessibleName()
            or has_words
            or widget.focusProxy()
            or (owner and owner.focusProxy() is widget)
        )

    stops = (
        w for w in root.findChildren(QWidget) if w.isVisible() and w.focusPolicy() & Qt.FocusPolicy.TabFocus
    )
    return [
        f"{type(w).__name__} in {type(w.parent()).__name__}"
        for w in stops
        if not isinstance(w, QScrollBar) and not is_named(w)
    ]


class Desk(QObject):
    def __init__(self, qtbot, folder, on_start_page=False):
        """The window opens on the start page, and most tests begin at the form."""
        super().__init__()
        self.qtbot = qtbot
        self.window = MainWindow(folder)
        self.window.show_and_paint()
        self.window.activateWindow()
        self.link = StudioLink(folder)
        finish(qtbot, self.link.opened())
        self.bench = Workbench(self.window, self.link)
        finish(qtbot, self.bench.start())
        if not on_start_page:
            self.bench.workspaces.show_form()
        create = self.bench.workspaces.create
        self.browser = create.browser
        self.panel = create.panel
        self.stage = create.stage
        self.queue = self.bench.queue
        self.status = self.bench.status
        self.studio = self.link.studio
        self.ended = set()
        self.link.announced.connect(self._note_ending)  # Last, so every part of the window has heard first.
        self.wait(lambda: self.status.spend.text())

    def _note_ending(self, event):
        if isinstance(event, JobChanged) and event.job.is_finished:
            self.ended.add(event.job.id)

    def close(self):
        self.window.close()
        finish(self.qtbot, self.bench.stop())
        finish(self.qtbot, self.link.close())
        self.window.deleteLater()
        delete_pending()

    def run(self, operation):
        return finish(self.qtbot, self.link.run(operation))

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)
        return condition()

    def click(self, widget):
        self.wait(lambda: widget.isVisible() and widget.isEnabled())
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton)

    def press(self, keys):
        self.window.activateWindow()
        self.wait(self.window.isActiveWindow)
        self.qtbot.keySequence(self.window, keys)

    def listed(self):
        return [entry if isinstance(entry, str) else entry.id for entry in self.browser.list.rows.entries]

    def choose(self, model_id):
        models = self.browser.list
        self.wait(lambda: model_id in self.listed())
        models.scrollTo(index := models.index_of(model_id))
        self.qtbot.mouseClick(
            models.viewport(), Qt.MouseButton.LeftButton, pos=models.visualRect(index).center()
        )
        self.wait(lambda: self.panel.model.id == model_id)

    def row(self, name):
        return self.panel.inputs.view.row(name)

    def type(self, name, text):
        editor = self.row(name).editor
        box = getattr(editor, "box", None) or editor.edit
        box.selectAll()
        self.qtbot.keyClicks(box, text)

    def generate(self):
        """Clicks Generate and returns the job that it made."""
        with self.qtbot.waitSignal(self.panel.submitted, timeout=PATIENCE) as submitted:
            self.click(self.panel.generate_button)
        return submitted.args[0]

    def result(self):
        """Generates, and waits until the stage shows the outcome."""
        job = self.generate()
        self.wait(lambda: job.id in self.ended)  # The stage can learn of it sooner, by asking.
        self.wait(lambda: self.stage.job and self.stage.job.id == job.id and self.stage.job.is_finished)
        return self.stage.job

    def pick_from_menu(self, text):
        menu = self.wait(QApplication.activePopupWidget)
        [action] = [action for action in menu.actions() if action.text() == text]
        self.qtbot.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())

    def answer(self, text):
        dialog = self.wait(QApplication.activeModalWidget)
        self.click(next(button for button in dialog.findChildren(QPushButton) if button.text() == text))

    def playing(self):
        """Waits until playback has really advanced."""
        view = self.wait(lambda: self.stage.preview.player_view)
        self.wait(lambda: view.player.is_playing and view.player.position > 0.1)
        return view
