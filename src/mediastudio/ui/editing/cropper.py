"""Choosing the part of a picture or a video to keep, and the size to give it."""

import itertools
from typing import Any

from PySide6.QtCore import QLineF, QPointF, QRectF, QRegularExpression, Qt, Signal
from PySide6.QtGui import QImage, QKeyEvent, QPainter, QPainterPath, QPen, QRegularExpressionValidator
from PySide6.QtWidgets import QLineEdit

from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.media.changes import read_changes
from mediastudio.ui.editing.canvas import EditCanvas, true_size
from mediastudio.ui.editing.crop_box import CropBox, Grip, Size
from mediastudio.ui.editing.tool import EditTool
from mediastudio.ui.players.loading import load_frame, load_picture
from mediastudio.ui.players.picture import ARROWS
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.theme.theme import colour
from mediastudio.ui.widgets.buttons import Chips, button
from mediastudio.ui.widgets.inputs import line_edit
from mediastudio.ui.widgets.labels import ElidedLabel, Label
from mediastudio.ui.widgets.layout import column, row

_RATIOS = {"1:1": 1, "16:9": 16 / 9, "9:16": 9 / 16, "4:5": 4 / 5}
_UNCHANGED = "Drag over the part to keep, choose a shape or type a size. Shift and arrows resize the box."
KEY_STEP = 10
_REACH = 10  # How near the pointer must be to hold an edge.
_INSIDE = (0, 0)
_HANDLES = [(x, y) for x, y in itertools.product((-1, 0, 1), repeat=2) if x or y]


class CropView(EditCanvas):
    changed = Signal()

    def __init__(self, image: QImage, bounds: Size) -> None:
        super().__init__(image, bounds)
        self.setAccessibleName("Crop box. Arrows move it, and resize it with Shift. Alt makes finer steps.")
        self.box = self.whole = CropBox(0, 0, *bounds)
        self.ratio: float | None = None
        # The box, handle and point with which a drag began. With no handle, the drag draws a new box.
        self._held: tuple[CropBox, Grip | None, QPointF] = (self.box, None, QPointF())

    def set_box(self, box: CropBox) -> None:
        self.box = box
        self.update()
        self.changed.emit()

    def set_ratio(self, ratio: float | None) -> None:
        self.ratio = ratio
        self.set_box(self.box.shaped(ratio, self.bounds) if ratio else self.box)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        held = event.modifiers()
        if event.key() not in ARROWS or held & Qt.KeyboardModifier.ControlModifier:
            super().keyPressEvent(event)
            return
        x, y = ARROWS[event.key()]
        step = 1 if held & Qt.KeyboardModifier.AltModifier else KEY_STEP
        box = self.box
        if held & Qt.KeyboardModifier.ShiftModifier:
            right = max(box.left + 1, box.right + x * step)
            bottom = max(box.top + 1, box.bottom + y * step)
            self.set_box(box.dragged((abs(x), abs(y)), right, y=bottom, ratio=self.ratio, bounds=self.bounds))
        else:
            self.set_box(box.moved(x * step, y * step, self.bounds))

    def _press(self, point: QPointF) -> None:
        self._held = (self.box, self._grip_at(point), point)

    def _drag(self, point: QPointF) -> None:
        box, grip, start = self._held
        pulled = point - start
        if grip == _INSIDE:
            self.set_box(box.moved(pulled.x(), pulled.y(), self.bounds))
        elif grip:
            to = QPointF(*box.point(grip)) + pulled
            self.set_box(box.dragged(grip, to.x(), y=to.y(), ratio=self.ratio, bounds=self.bounds))
        elif pulled.manhattanLength() * self.to_view.m11() > _REACH:  # A shaky click keeps the box.
            x = max(0, min(round(start.x()), self.bounds[0]))
            y = max(0, min(round(start.y()), self.bounds[1]))
            self.set_box(
                CropBox(x, y, x, y).dragged(
                    (1, 1), point.x(), y=point.y(), ratio=self.ratio, bounds=self.bounds
                )
            )

    def _hover(self, point: QPointF) -> None:
        shape = Qt.CursorShape
        match self._grip_at(point):
            case None:
                self.setCursor(shape.CrossCursor)
            case (0, 0):
                self.setCursor(shape.SizeAllCursor)
            case (x, y) if x and y:
                self.setCursor(shape.SizeFDiagCursor if x == y else shape.SizeBDiagCursor)
            case (x, _):
                self.setCursor(shape.SizeHorCursor if x else shape.SizeVerCursor)

    def _grip_at(self, point: QPointF) -> Grip | None:
        box = self.box
        reach = _REACH / self.to_view.m11()
        if not self._true_rect().adjusted(-reach, -reach, reach, reach).contains(point):
            return None
        grip = _edge(point.x(), box.left, box.right, reach), _edge(point.y(), box.top, box.bottom, reach)
        # A box that covers the whole picture cannot move, so a drag inside it draws a new one.
        return None if grip == _INSIDE and box == self.whole else grip

    def _true_rect(self) -> QRectF:
        return QRectF(self.box.left, self.box.top, *self.box.size)

    def _paint(self, painter: QPainter) -> None:
        super()._paint(painter)
        kept = self.to_view.mapRect(self._true_rect())
        outside = QPainterPath()
        outside.addRect(self.target)
        outside.addRect(kept)
        painter.setOpacity(0.7)
        painter.fillPath(outside, colour("window"))
        painter.setOpacity(0.35)
        painter.setPen(colour("on_accent"))
        for third in (1 / 3, 2 / 3):
            x = kept.left() + kept.width() * third
            y = kept.top() + kept.height() * third
            painter.drawLines(
                [QLineF(x, kept.top(), x, kept.bottom()), QLineF(kept.left(), y, kept.right(), y)]
            )
        painter.setOpacity(1)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(colour("bar" if self.hasFocus() else "muted"), 2))
        painter.drawRect(kept)
        painter.setBrush(colour("on_accent"))
        for grip in _HANDLES:
            painter.drawEllipse(self.to_view.map(QPointF(*self.box.point(grip))), 5, 5)


def _edge(place: float, first: int, second: int, reach: float) -> int:
    inward = min(reach, (second - first) / 4)  # A small box can still be held by its middle.
    return -1 if place < first + inward else 1 if place > second - inward else 0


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
        if self._info.kind == "video" and width and height:  # Video is encoded with even sides.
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
