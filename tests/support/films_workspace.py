"""The Films workspace, driven as a person would."""

from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtWidgets import QApplication, QDialogButtonBox, QFileDialog, QLineEdit

from mediastudio.ui.films.shot_text import shot_status
from tests.support.window import drop

LEFT_BUTTON = Qt.MouseButton.LeftButton


class FilmDesk:
    def __init__(self, desk, film=None):
        self.desk = desk
        self.qtbot = desk.qtbot
        stored = film and desk.run(desk.studio.film_store.put(film))
        desk.press("Ctrl+6")
        self.workspace = desk.bench.workspaces.films
        self.draft = self.workspace.draft
        self.list = self.workspace.shots_pane.list
        self.form = self.workspace.forms.shot
        self.output = self.workspace.output
        desk.wait(self.workspace.isEnabled)
        assert stored is None or self.draft.film.id == stored.id
        self.planned()

    @property
    def shots(self):
        return self.draft.film.shots

    def planned(self):
        self.desk.wait(lambda: self.draft.is_planned)
        return self.draft.planned

    def spoken(self):
        """Waits until each line has its voice or a stand-in."""

        def is_spoken():
            media = self.draft.is_planned and self.draft.planned.shown.media
            return media and all(
                each.speech for each, shot in zip(media.shots, self.shots, strict=True) if shot.narration
            )

        self.desk.wait(is_spoken)
        return self.draft.planned

    def statuses(self):
        found = (shot_status(shot) for shot in self.planned().shots.values())
        return [" · ".join(filter(None, [status.word, status.detail])) for status in found]

    def message(self):
        label = self.workspace.status_area.message
        return self.desk.wait(lambda: label.isVisible() and label.text())

    def key(self, keys):
        self.desk.wait(self.desk.window.isActiveWindow)
        self.qtbot.keySequence(QApplication.focusWidget() or self.desk.window, keys)

    def paste(self, text):
        before = self.draft.film
        QApplication.clipboard().setText(text)
        self.workspace.focus()
        self.key("Ctrl+V")
        self.desk.wait(lambda: self.draft.film is not before)

    def drop(self, *paths, on=None):
        before = self.draft.film
        mime = QMimeData()
        mime.setUrls([QUrl.fromLocalFile(path) for path in paths])
        drop(on or self.workspace, mime)
        self.desk.wait(lambda: self.draft.film is not before)

    def choose(self, place):
        self.qtbot.mouseClick(self.list.viewport(), LEFT_BUTTON, pos=self.row_middle(place))

    def row_middle(self, place):
        return self.list.visualRect(self.list.rows.index(place)).center()

    def drag(self, widget, start, end):
        self.qtbot.mousePress(widget, LEFT_BUTTON, pos=start)
        self.qtbot.mouseMove(widget, (start + end) / 2)
        self.qtbot.mouseMove(widget, end)
        widget.repaint()
        self.qtbot.mouseRelease(widget, LEFT_BUTTON, pos=end)

    def drag_on_strip(self, start, end, inset=0):
        """From one time to another, and `inset` pixels to the right of both."""
        strip = self.workspace.strip
        self.planned()
        self.drag(strip.viewport(), *(QPoint(strip.x_of(each) + inset, 40) for each in (start, end)))

    def enter(self, field, text):
        field.edit.setFocus()
        field.edit.selectAll()
        self.qtbot.keyClicks(field.edit, text)
        self.qtbot.keyClick(field.edit, Qt.Key.Key_Return)

    def dialog(self):
        return self.desk.wait(QApplication.activeModalWidget)

    def answer_file_dialog(self, text):
        dialog = self.dialog()
        assert isinstance(dialog, QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(text)
        buttons = dialog.findChild(QDialogButtonBox)
        self.desk.click(
            next(
                each
                for each in buttons.buttons()
                if buttons.buttonRole(each) == buttons.ButtonRole.AcceptRole
            )
        )

    def pick_model(self, model_id):
        browser = self.dialog().browser
        browser.search.setText(model_id)
        self.desk.wait(
            lambda: (first := browser.list.model_at(browser.list.index_of(None))) and first.id == model_id
        )
        self.qtbot.keyClick(browser.search, Qt.Key.Key_Return)
