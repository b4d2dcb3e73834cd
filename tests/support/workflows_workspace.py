"""The Workflows workspace, driven with the mouse and the keyboard."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from mediastudio.workflows.cell import CellState

LEFT = Qt.MouseButton.LeftButton


class SheetDesk:
    """`clicks` counts what was clicked through it."""

    def __init__(self, desk, sheet=None):
        self.desk = desk
        self.qtbot = desk.qtbot
        self.wait = desk.wait
        self.clicks = 0
        if sheet:
            desk.run(desk.studio.sheets.put(sheet))
        self.click(desk.window.rail.workspaces["workflows"])
        self.workspace = desk.bench.workspaces.workflows
        self.draft = self.workspace.draft
        self.view = self.workspace.view
        self.bar = self.workspace.run_bar
        self.panel = self.workspace.step_panel
        self.wait(lambda: self.workspace.start_page.cards)
        if self.draft.is_open:
            self.settle()

    @property
    def sheet(self):
        return self.draft.sheet

    @property
    def message(self):
        return self.workspace.status_area.message.text()

    @property
    def make_text(self):
        return f"{self.bar.make_button.words} {self.bar.make_button.cost}".strip()

    def settle(self):
        self.wait(lambda: self.draft.is_priced)

    def click(self, widget):
        self.clicks += 1
        self.desk.click(widget)

    def pick(self, start):
        """Clicks the entry of the open menu that starts with these words."""
        menu = self.wait(QApplication.activePopupWidget)
        self.clicks += 1
        self.desk.pick_from_menu(next(a.text() for a in menu.actions() if a.text().startswith(start)))

    def choose_file(self, path):
        """It counts as two clicks: one on the file, and one on Open."""
        dialog = self.dialog(QFileDialog)
        dialog.findChild(QLineEdit).setText(str(path))
        self.clicks += 2
        dialog.accept()

    def dialog(self, kind):
        return self.wait(lambda: isinstance(shown := QApplication.activeModalWidget(), kind) and shown)

    def answer_with(self, text):
        edit = self.wait(QApplication.activeModalWidget).findChild(QLineEdit)
        self.qtbot.keyClicks(edit, text)
        self.qtbot.keyClick(edit, Qt.Key.Key_Return)

    def place(self, name):
        return self.view.cells.names.index(name)

    def click_cell(self, row, name, x=100):
        """Rows count from 1."""
        self.activate()
        self.view.scrollTo(index := self.view.cells.index(row - 1, self.place(name)))
        box = self.view.visualRect(index)
        self.clicks += 1
        self.qtbot.mouseClick(
            self.view.viewport(), LEFT, pos=QPoint(box.x() + min(x, box.width() - 8), box.center().y())
        )

    def click_heading(self, name, button=LEFT):
        header = self.view.column_header
        point = QPoint(header.sectionViewportPosition(self.place(name)) + 30, 20)
        self.clicks += 1
        if button == LEFT:
            self.qtbot.mouseClick(header.viewport(), LEFT, pos=point)
        else:
            header.customContextMenuRequested.emit(point)

    def activate(self):
        """With no window manager, the window does not get the focus back from a menu by itself."""
        self.desk.window.activateWindow()
        self.wait(lambda: QApplication.focusWindow() is self.desk.window.windowHandle())
        self.qtbot.wait(10)

    def key(self, keys):
        self.activate()
        self.qtbot.keySequence(self.desk.window.focusWidget(), keys)

    def start_typing(self, row, name, text):
        self.click_cell(row, name)
        if self.view.state() != self.view.State.EditingState:
            self.qtbot.keyClicks(self.view, text[0])
            text = text[1:]
        editor = self.view.indexWidget(self.view.currentIndex())
        self.qtbot.keyClicks(editor, text)
        return editor

    def type(self, row, name, text):
        before = self.sheet
        self.qtbot.keyClick(self.start_typing(row, name, text), Qt.Key.Key_Return)
        self.wait(lambda: self.sheet is not before)
        self.settle()

    def says(self, row, name):
        """What a screen reader is told of a cell."""
        return self.view.cells.index(row - 1, self.place(name)).data(Qt.ItemDataRole.AccessibleTextRole)

    def cell(self, row, name):
        return self.draft.cell(row - 1, self.place(name) - len(self.sheet.table.columns))

    def field(self, name):
        return self.wait(lambda: self.panel.form_view and self.panel.form_view.row(name))

    def texts(self):
        return [list(row.cells) for row in self.sheet.table.rows]

    def inputs(self):
        return {step.id: step.input for step in self.sheet.workflow.steps}

    def wait_for_made(self, count):
        self.wait(lambda: self.draft.is_priced and self.draft.pricing.tally.counts[CellState.MADE] == count)
        self.wait(lambda: not self.workspace.runner.activity)
