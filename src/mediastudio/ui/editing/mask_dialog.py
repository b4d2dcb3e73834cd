"""Painting a mask over a picture."""

import asyncio

from PySide6.QtCore import QEvent, QPointF, QSize, Qt, Signal
from PySide6.QtGui import QImage, QKeyEvent, QKeySequence, QPainter, QPen
from PySide6.QtWidgets import QWidget

from mediastudio.errors import StudioError, explain
from mediastudio.library.asset import Asset
from mediastudio.ui.editing.canvas import EditCanvas, true_size
from mediastudio.ui.editing.mask_layer import (
    MaskStep,
    Stroke,
    WholeMaskChange,
    coverage_of,
    draw_all,
    draw_step,
    mask_png,
)
from mediastudio.ui.players.dialog import MediaDialog
from mediastudio.ui.players.loading import load_picture
from mediastudio.ui.players.picture import ARROWS, STEP
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.theme.theme import colour
from mediastudio.ui.widgets.buttons import Chips, IconButton, button
from mediastudio.ui.widgets.dialogs import confirm
from mediastudio.ui.widgets.inputs import Slider
from mediastudio.ui.widgets.labels import Label, WrappingLabel
from mediastudio.ui.widgets.layout import column, row

_SIZE = QSize(1040, 800)
_MEANING = "What you paint is saved as white, to be changed. The rest is black, to be kept."
_BLANK = "Paint over what should change. By keyboard, arrows move the brush, and paint with Shift."
_LAYER_SIDE = 2048  # The longest side of the layer on screen. The saved mask has the picture's true size.
_INK = "accent"


class MaskView(EditCanvas):
    changed = Signal()

    def __init__(self, image: QImage, bounds: tuple[int, int], start: QImage) -> None:
        super().__init__(image, bounds)
        self.setAccessibleName("Mask. Arrows move the brush, and paint with Shift. Space makes a dot.")
        self.start = start
        self.true_size = QSize(*bounds)
        self.steps: list[MaskStep] = []
        self._undone: list[MaskStep] = []
        self.brush = 1
        self.erases = False
        self._brush_at: QPointF | None = None
        self._stroke: Stroke | None = None
        shown = (max(1, round(side * min(1, _LAYER_SIDE / max(bounds)))) for side in bounds)
        self._layer = QImage(QSize(*shown), QImage.Format.Format_ARGB32_Premultiplied)
        self._redraw()

    @property
    def is_blank(self) -> bool:
        blank = QImage(self._layer.size(), self._layer.format())
        blank.fill(Qt.GlobalColor.transparent)
        return self._layer == blank

    def add(self, step: MaskStep) -> None:
        self.steps.append(step)
        self._undone.clear()
        self._stroke = step if isinstance(step, Stroke) else None
        self._show(step)
        self.changed.emit()

    def undo(self) -> None:
        if self.steps:
            self._undone.append(self.steps.pop())
            self._redraw()

    def redo(self) -> None:
        if self._undone:
            self.steps.append(self._undone.pop())
            self._redraw()

    def set_brush(self, width: int) -> None:
        self.brush = width
        self._hover(self._brush_point())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        held = event.modifiers()
        if event.key() == Qt.Key.Key_Space:
            self._press(self._brush_point())
        elif event.key() in ARROWS and not held & Qt.KeyboardModifier.ControlModifier:
            self._nudge(QPointF(*ARROWS[event.key()]), bool(held & Qt.KeyboardModifier.ShiftModifier))
        else:
            super().keyPressEvent(event)

    def mouseReleaseEvent(self, event: QEvent) -> None:
        self._stroke = None
        self.changed.emit()

    def leaveEvent(self, event: QEvent) -> None:
        self._brush_at = None
        self.update()

    def _brush_point(self) -> QPointF:
        middle: QPointF = self.to_view.inverted()[0].map(self.rect().toRectF().center())
        return middle if self._brush_at is None else self._brush_at

    def _nudge(self, direction: QPointF, paints: bool) -> None:
        was = self._brush_point()
        to = was + direction * max(1, self.brush / 2)
        to = QPointF(max(0, min(self.bounds[0], to.x())), max(0, min(self.bounds[1], to.y())))
        if not paints:
            self._stroke = None
            self._hover(to)
            return
        stroke = self._stroke
        if not stroke or stroke.width != self.brush or stroke.erases != self.erases:
            self._press(was)
        self._drag(to)
        self.changed.emit()

    def _press(self, point: QPointF) -> None:
        self._hover(point)
        self.add(Stroke(points=[point], width=self.brush, erases=self.erases))

    def _drag(self, point: QPointF) -> None:
        self._hover(point)
        if self._stroke:
            self._stroke.points.append(point)
            self._show(self._stroke._replace(points=self._stroke.points[-2:]))

    def _hover(self, point: QPointF) -> None:
        self._brush_at = point
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.update()

    def _show(self, step: MaskStep) -> None:
        draw_step(self._layer, step, self.true_size, colour(_INK))
        self.update()

    def _redraw(self) -> None:
        self._stroke = None
        draw_all(self._layer, self.start, self.steps, bounds=self.true_size, ink=colour(_INK))
        self.update()
        self.changed.emit()

    def _paint(self, painter: QPainter) -> None:
        super()._paint(painter)
        painter.setOpacity(0.65)
        painter.drawImage(self.target, self._layer)
        painter.setOpacity(1)
        if self._brush_at is not None:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            radius = self.brush * self.to_view.m11() / 2
            for token, width in ((_INK, 3), ("on_accent", 1)):  # Of two colours, one shows on any picture.
                painter.setPen(QPen(colour(token), width))
                painter.drawEllipse(self.to_view.map(self._brush_at), radius, radius)


async def paint_mask(
    parent: QWidget, link: StudioLink, picture: Asset, present: Asset | None = None, description: str = ""
) -> Asset | None:
    """Returns the stored mask, or None if the person cancels. `description` is from the model's schema."""

    async def load() -> MaskPainter:
        start = QImage()
        if present:
            start = await asyncio.to_thread(coverage_of, await load_picture(link, present))
        view = MaskView(await load_picture(link, picture), true_size(picture), start)
        painter = MaskPainter(view, description)
        painter.view.changed.connect(lambda: dialog.allow(_BLANK if painter.view.is_blank else "", _MEANING))
        painter.view.changed.emit()
        return painter

    dialog = _MaskDialog(parent, link, picture)
    await dialog.ask(load)
    return dialog.stored


class MaskPainter(QWidget):
    def __init__(self, view: MaskView, description: str) -> None:
        super().__init__()
        self.view = view
        self.brush_size = Label(role="muted")
        self.tools = Chips({False: "Paint", True: "Erase"}, self._use_tool)
        self.tools.buttons[False].setToolTip("Paint (B)")
        self.tools.buttons[True].setToolTip("Erase (E)")
        self.brush = self._brush_slider(max(view.bounds))
        self.undo_button = button("Undo", view.undo)
        self.invert_button = button("Invert", lambda: view.add(WholeMaskChange.INVERT))
        self.clear_button = button("Clear", lambda: view.add(WholeMaskChange.CLEAR))
        farther = IconButton("magnifying-glass-minus", "Zoom out (-)", lambda: self._zoom(1 / STEP), side=28)
        closer = IconButton("magnifying-glass-plus", "Zoom in (+)", lambda: self._zoom(STEP), side=28)
        self.tools.setFixedWidth(self.tools.sizeHint().width() + 24)
        brush = (Label("Brush", "field"), self.brush, self.brush_size)
        controls = row(
            self.tools, *brush, None, farther, closer, self.undo_button, self.invert_button, self.clear_button
        )
        self.about = WrappingLabel(f"The model says: {description[:400]}" if description else "", "muted")
        column(controls, view, self.about, on=self).setStretch(1, 1)
        view.changed.connect(lambda: self.undo_button.setEnabled(bool(view.steps)))
        self.setFocusProxy(view)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Undo):
            self.view.undo()
        elif event.matches(QKeySequence.StandardKey.Redo):
            self.view.redo()
        elif event.key() in (Qt.Key.Key_B, Qt.Key.Key_E):
            self.tools.buttons[event.key() == Qt.Key.Key_E].click()
        elif event.text() in ("[", "]"):
            step = max(1, self.brush.value() // 5)
            self.brush.setValue(self.brush.value() + (step if event.text() == "]" else -step))
        else:
            event.ignore()

    def _brush_slider(self, longest_side: int) -> Slider:
        slider = Slider("Brush size")
        slider.setToolTip("[ and ] change it")
        slider.setFixedWidth(140)
        slider.setRange(1, max(2, longest_side // 4))
        slider.setSingleStep(max(1, longest_side // 400))
        slider.setValue(longest_side // 16)
        slider.valueChanged.connect(self._use_brush)
        self._use_brush(slider.value())
        return slider

    def _zoom(self, factor: float) -> None:
        self.view.zoom_to(self.view.zoom * factor)

    def _use_brush(self, width: int) -> None:
        self.view.set_brush(width)
        self.brush_size.setText(f"{width} px")

    def _use_tool(self) -> None:
        self.view.erases = self.tools.value


class _MaskDialog(MediaDialog[MaskPainter]):
    """Stays open until the mask is stored or given up, so that a full disk or Escape loses no work."""

    def __init__(self, parent: QWidget, link: StudioLink, picture: Asset) -> None:
        super().__init__(parent, "Paint a mask", picture.filename, _SIZE, "Use this mask")
        self._link = link
        self._picture = picture
        self._closing_task = LatestTask(self)
        self.stored: Asset | None = None

    def accept(self) -> None:
        if self.content and not self._closing_task.is_busy:
            self._closing_task.start(self._store(self.content))

    def reject(self) -> None:
        if not (self.content and self.content.view.steps):
            super().reject()
        elif not self._closing_task.is_busy:
            self._closing_task.start(self._offer_to_discard())

    async def _offer_to_discard(self) -> None:
        if await confirm(self, "Discard what you painted?", "It has not been saved.", "Discard"):
            super().reject()

    async def _store(self, painter: MaskPainter) -> None:
        view = painter.view
        self.allow("Saving the mask", "")
        painter.setEnabled(False)
        try:
            png = await asyncio.to_thread(mask_png, view.start, view.steps, view.true_size)
            self.stored = await self._link.run(self._link.studio.conversions.add_mask(self._picture, png))
        except (StudioError, OSError) as error:
            self.allow("", f"It was not saved. {explain(error).message}")
            painter.setEnabled(True)
        else:
            super().accept()
