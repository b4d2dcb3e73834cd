"""One asset, as large as the window allows."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QWidget

from mediastudio.library.asset import Asset
from mediastudio.ui.link import Link
from mediastudio.ui.players.preview import Preview
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.dialogs import accepted
from mediastudio.ui.widgets.dragging import asset_mime
from mediastudio.ui.widgets.labels import Label, Line
from mediastudio.ui.widgets.layout import column, row
from mediastudio.ui.widgets.words import measures


class Viewer(QDialog):
    def __init__(self, parent: QWidget, asset: Asset, preview: Preview) -> None:
        super().__init__(parent.window())
        self.preview = preview
        self.setWindowTitle(asset.filename)
        self.resize(parent.window().size() * 0.88)
        name, size = Line(asset.filename, "heading"), Label(measures(asset), "muted")
        top = row(name, size, None, button("Close", self.accept))
        column(top, preview, on=self, spacing=12, margins=16)
        self.finished.connect(preview.stop)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self.preview.toggle()
        else:
            super().keyPressEvent(event)


async def view(parent: QWidget, link: Link, asset: Asset) -> None:
    path = await link.run(link.studio.assets.path(asset))
    viewer = Viewer(parent, asset, Preview(link, lambda: asset_mime(asset, path)))
    try:
        await viewer.preview.open(asset, path, play=True)
    except BaseException:
        viewer.deleteLater()
        raise
    if shown := viewer.preview.currentWidget():
        shown.setFocus()
    await accepted(viewer)
