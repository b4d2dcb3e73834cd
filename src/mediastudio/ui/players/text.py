"""A document's text, which is read a page at a time as the person nears its end."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QWidget

from mediastudio.errors import StudioError, explain
from mediastudio.library.asset import Asset
from mediastudio.library.texts import TextPage
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.inputs import TextBox
from mediastudio.ui.widgets.labels import WrappingLabel
from mediastudio.ui.widgets.layout import column


class DocumentView(QWidget):
    def __init__(self, link: StudioLink) -> None:
        super().__init__()
        self._link = link
        self._reading = LatestTask(self)
        self._rest: tuple[Asset, int] | None = None
        self._ends_in_return = False
        self.box = TextBox("The document's text")
        self.problem = WrappingLabel(role="error")
        self.box.setUndoRedoEnabled(False)
        self.box.setReadOnly(True)
        self.box.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.box.verticalScrollBar().valueChanged.connect(self._on_scrolled)
        self.more_button = button("Show more", self._read_more, "link")
        column(self.box, self.more_button, self.problem, on=self, spacing=4)

    def show_start(self, asset: Asset, page: TextPage) -> None:
        self._reading.cancel()
        self._rest = None
        self._ends_in_return = False
        self.box.clear()
        self._append(asset, page)
        self.box.moveCursor(QTextCursor.MoveOperation.Start)

    def _on_scrolled(self, line: int) -> None:
        bar = self.box.verticalScrollBar()
        if line and line >= bar.maximum() - bar.pageStep():
            self._read_more()

    def _read_more(self) -> None:
        if self._rest and not self._reading.is_busy:
            self._reading.start(self._read(*self._rest))

    async def _read(self, asset: Asset, offset: int) -> None:
        try:
            self._append(asset, await self._link.run(self._link.studio.assets.text_page(asset, offset)))
        except (StudioError, OSError) as error:
            self.problem.say(explain(error).message)

    def _append(self, asset: Asset, page: TextPage) -> None:
        end = QTextCursor(self.box.document())
        end.movePosition(QTextCursor.MoveOperation.End)
        # A page can end between the two halves of a Windows line break.
        end.insertText(page.text.removeprefix("\n") if self._ends_in_return else page.text)
        self._ends_in_return = page.text.endswith("\r")
        self._rest = None if page.next_offset is None else (asset, page.next_offset)
        self.more_button.setVisible(self._rest is not None)
        self.problem.say("")
