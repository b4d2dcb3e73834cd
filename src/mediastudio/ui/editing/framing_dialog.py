"""Choosing one shape or size for many pictures and videos."""

from collections.abc import Sequence
from contextlib import suppress

from PySide6.QtCore import QRectF, QRegularExpression, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QRegularExpressionValidator
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from mediastudio.errors import StudioError
from mediastudio.library.amounts import counted
from mediastudio.library.asset import Asset
from mediastudio.library.framing import KEPT_PARTS, Framing, NotFramed, can_be_framed
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.theme.theme import colour
from mediastudio.ui.widgets.buttons import Chips, button
from mediastudio.ui.widgets.dialogs import accepted, field
from mediastudio.ui.widgets.inputs import line_edit
from mediastudio.ui.widgets.labels import Label, WrappingLabel
from mediastudio.ui.widgets.layout import column, row
from mediastudio.ui.widgets.painting import draw_text, fill_rounded, set_font_size
from mediastudio.ui.widgets.thumbnail_image import thumbnail_image
from mediastudio.ui.widgets.tick_box import TickBox

MOST_PREVIEWED = 4
_SIDE = 132
_CAPTION = 24
_OTHER = "other"
_SHAPES = {
    "": "As it is",
    **{shape: shape for shape in ("1:1", "16:9", "9:16", "4:5", "3:2")},
    _OTHER: "Other",
}


class FramingPreview(QWidget):
    """One asset, with what would be cut away dimmed, over the size that it would get."""

    def __init__(self, asset: Asset) -> None:
        super().__init__()
        self.asset = asset
        self.image = QImage()
        self.caption = ""
        self._kept: Sequence[int] = ()
        self.setAccessibleName(asset.filename)
        self.setFixedSize(_SIDE, _SIDE + _CAPTION)

    def show_framing(self, framing: Framing) -> None:
        try:
            options = framing.options_for(self.asset)
        except StudioError:
            options = {}
        self._kept = left, top, right, bottom = options.get("crop") or (0, 0, *self._size())
        size = f"{options.get('width', right - left)} × {options.get('height', bottom - top)}"
        self.caption = size if options else f"Stays {size}"
        self.setAccessibleDescription(self.caption)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        room = self.rect().adjusted(0, 0, 0, -_CAPTION)
        width, height = self._size()
        scale = (_SIDE - 8) / max(width, height)
        whole = QRectF(0, 0, width * scale, height * scale)
        whole.moveCenter(room.toRectF().center())
        left, top, right, bottom = (side * scale for side in self._kept)
        kept = QRectF(whole.topLeft(), QSizeF(right - left, bottom - top)).translated(left, top)
        with QPainter(self) as painter:
            fill_rounded(painter, room, "hover", radius=6)
            set_font_size(painter, 12)
            caption = self.rect().adjusted(0, _SIDE, 0, 0)
            draw_text(painter, caption, self.caption, "muted", Qt.AlignmentFlag.AlignCenter)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setOpacity(0.25)
            painter.drawImage(whole, self.image)
            painter.setOpacity(1)
            painter.setClipRect(kept)
            painter.drawImage(whole, self.image)
            painter.setClipping(False)
            painter.setPen(colour("bar"))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(kept)

    def _size(self) -> tuple[int, int]:
        return self.asset.info.width or 1, self.asset.info.height or 1


class FramingDialog(QDialog):
    def __init__(self, parent: QWidget, link: StudioLink, assets: Sequence[Asset], total: int) -> None:
        """`assets` may be only the first of `total`."""
        super().__init__(parent.window())
        self._assets = assets
        self._total = total
        self.setWindowTitle(f"Crop or resize {counted(total, 'asset')}")
        self.previews = [FramingPreview(asset) for asset in assets if can_be_framed(asset)][:MOST_PREVIEWED]
        self.shapes = Chips(_SHAPES, self._refresh)
        self.other_shape = line_edit("Other shape", "21:9")
        self.other_shape.setFixedWidth(68)
        self.parts = Chips({part: part.capitalize() for part in KEPT_PARTS}, self._refresh)
        self.width_edit = _side_edit("Greatest width")
        self.height_edit = _side_edit("Greatest height")
        self.enlarge = TickBox("Enlarge smaller ones", self._refresh)
        self.remark = WrappingLabel(role="muted")
        self.remark.setMinimumHeight(36)  # Two lines, so that the buttons stay where they are.
        self.yes_button = button("Save copies", self.accept, "accent")
        self.yes_button.setDefault(True)
        for edit in (self.other_shape, self.width_edit, self.height_edit):
            edit.textChanged.connect(self._refresh)
        sides = row(self.width_edit, Label("×", "muted"), self.height_edit, self.enlarge, None)
        column(
            Label(self.windowTitle(), "title"),
            row(*self.previews, None),
            field("Shape", row(self.shapes, self.other_shape, None)),
            field("Part to keep", self.parts),
            field("Fit within, in pixels", sides),
            self.remark,
            row(None, button("Cancel", self.reject), self.yes_button),
            on=self,
            spacing=14,
            margins=20,
        )
        self.setMinimumWidth(MOST_PREVIEWED * (_SIDE + 8) + 32)
        self._refresh()
        self.shapes.buttons[""].setFocus()
        self._loading_task = LatestTask(self)
        self._loading_task.start(self._load_pictures(link))

    def framing(self) -> Framing:
        return Framing(
            shape=self.other_shape.text() if self.shapes.value == _OTHER else self.shapes.value,
            width=int(self.width_edit.text()) if self.width_edit.text() else None,
            height=int(self.height_edit.text()) if self.height_edit.text() else None,
            keep=self.parts.value,
            enlarge=self.enlarge.isChecked(),
        )

    async def _load_pictures(self, link: StudioLink) -> None:
        for preview in self.previews:
            with suppress(StudioError, OSError):  # Its outline still shows the crop.
                preview.image = thumbnail_image(await link.run(link.studio.assets.thumbnail(preview.asset)))
                preview.update()

    def _refresh(self) -> None:
        framing = self.framing()
        self.other_shape.setEnabled(self.shapes.value == _OTHER)
        self.parts.setEnabled(bool(framing.shape))
        for preview in self.previews:
            preview.show_framing(framing)
        try:
            framing.check()
        except StudioError as error:
            self.remark.say(error.message)
            self.yes_button.setEnabled(False)
            return
        changed = sum(_is_changed_by(framing, asset) for asset in self._assets)
        self.yes_button.setEnabled(bool(changed) or self._total > len(self._assets))
        self.remark.say(self._forecast(changed))

    def _forecast(self, changed: int) -> str:
        if self._total > len(self._assets):
            return "Each picture or video that does not fit already gets a copy. The originals are unchanged."
        if not changed:
            return "They all fit already."
        skipped = self._total - changed
        rest = f" It skips {skipped:,}, which fit already or cannot be cropped." if skipped else ""
        return f"This makes {counted(changed, 'new file')}, and the originals are unchanged.{rest}"


async def ask_framing(
    parent: QWidget, link: StudioLink, assets: Sequence[Asset], total: int
) -> Framing | None:
    dialog = FramingDialog(parent, link, assets, total)
    return dialog.framing() if await accepted(dialog) else None


def _is_changed_by(framing: Framing, asset: Asset) -> bool:
    try:
        return bool(framing.options_for(asset))
    except NotFramed:
        return False


def _side_edit(name: str) -> QLineEdit:
    edit = line_edit(name, "Any")
    edit.setFixedWidth(68)
    edit.setValidator(QRegularExpressionValidator(QRegularExpression("[0-9]{0,5}"), edit))
    return edit
