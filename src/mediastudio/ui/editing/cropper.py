"""Choosing the part of a picture or a video to keep, and the size to give it."""

from typing import Any

from PySide6.QtCore import QRegularExpression
from PySide6.QtGui import QImage, QRegularExpressionValidator
from PySide6.QtWidgets import QLineEdit

from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.media.changes import read_changes
from mediastudio.ui.editing.canvas import true_size
from mediastudio.ui.editing.crop_box import Size
from mediastudio.ui.editing.crop_view import CropView
from mediastudio.ui.editing.tool import EditTool
from mediastudio.ui.players.loading import load_frame, load_picture
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.widgets.buttons import Chips, button
from mediastudio.ui.widgets.inputs import line_edit
from mediastudio.ui.widgets.labels import ElidedLabel, Label
from mediastudio.ui.widgets.layout import column, row

_RATIOS = {"1:1": 1, "16:9": 16 / 9, "9:16": 9 / 16, "4:5": 4 / 5}
_UNCHANGED = "Drag over the part to keep, choose a shape or type a size. Shift and arrows resize the box."


async def open_cropper(link: StudioLink, asset: Asset) -> EditTool:
    if asset.kind != "video":
        return Cropper(asset, await load_picture(link, asset))
    path = await link.run(link.studio.assets.reading_path(asset))
    return Cropper(asset, await load_frame(path, (asset.info.duration or 0) / 2))


class Cropper(EditTool):
    hint = "Arrows move the box, and resize it with Shift. Alt makes steps of one pixel."

    def __init__(self, asset: Asset, image: QImage) -> None:
        super().__init__()
        self._info = asset.info
        bounds = true_size(asset)
        self._ratios = {"Free": None, "Original": bounds[0] / bounds[1], **_RATIOS}
        self._typed: QLineEdit | None = None  # The side that the person has set. The other follows it.
        self.view = CropView(image, bounds)
        self.place = ElidedLabel(role="muted")
        self.view.changed.connect(self._refresh)
        self.shapes = Chips({name: name for name in self._ratios}, self._on_shape)
        self.width_edit = self._side_edit("Output width")
        self.height_edit = self._side_edit("Output height")
        sides = (Label("Output", "field"), self.width_edit, Label("×", "muted"), self.height_edit)
        controls = row(self.shapes, self.place, None, *sides, button("Reset", self._reset, "link"))
        column(self.view, controls, on=self, spacing=12).setStretch(0, 1)
        self.setFocusProxy(self.view)
        self._refresh()

    def options(self) -> dict[str, Any]:
        box = self.view.box
        size = self._output_size()
        options: dict[str, Any] = {} if box == self.view.whole else {"crop": list(box)}
        if self._typed and size != box.size:
            options |= {"width": size[0], "height": size[1]}
        return options

    def obstacle(self) -> str:
        if not (options := self.options()):
            return _UNCHANGED
        try:
            read_changes(options, self._info)
        except StudioError as error:
            return error.message[0].upper() + error.message[1:]
        return ""

    def _output_size(self) -> Size:
        width, height = self.view.box.size
        ratio = self.view.ratio or width / height
        if self._typed is self.width_edit:
            width = int(self.width_edit.text())
            height = max(1, round(width / ratio))
        elif self._typed is self.height_edit:
            height = int(self.height_edit.text())
            width = max(1, round(height * ratio))
        if self._info.kind == "video" and width and height:  # Which is written with even sides.
            return max(2, width - width % 2), max(2, height - height % 2)
        return width, height

    def _side_edit(self, name: str) -> QLineEdit:
        edit = line_edit(name)
        edit.setFixedWidth(68)
        edit.setValidator(QRegularExpressionValidator(QRegularExpression("[0-9]{0,5}"), edit))
        edit.textEdited.connect(lambda: self._on_typed(edit))
        edit.editingFinished.connect(self._refresh)
        return edit

    def _on_typed(self, edit: QLineEdit) -> None:
        self._typed = edit if edit.text() else None
        self._refresh(spared=edit)

    def _on_shape(self) -> None:
        self.view.set_ratio(self._ratios[self.shapes.value])

    def _reset(self) -> None:
        self._typed = self.view.ratio = None
        self.shapes.buttons["Free"].setChecked(True)
        self.view.set_box(self.view.whole)

    def _refresh(self, spared: QLineEdit | None = None) -> None:
        box = self.view.box
        self.place.setText(f"{box.size[0]} × {box.size[1]} at {box.left}, {box.top}")
        for edit, side in zip((self.width_edit, self.height_edit), self._output_size(), strict=True):
            if edit is not spared:
                edit.setText(str(side))
        self.changed.emit()
