"""The field that holds an edit's intro or outro."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QSizePolicy

from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.transcripts.edit import Bumper
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.transcripts.cut.tidying import BumperSlot, Tidying
from mediastudio.ui.widgets.clickable import ClickableFrame
from mediastudio.ui.widgets.dragging import accept_file_drag, accept_file_drop, end_drag
from mediastudio.ui.widgets.labels import ElidedLabel, FileName, tooltip
from mediastudio.ui.widgets.layout import row, styled
from mediastudio.ui.widgets.menus import add_choice, new_menu, pop_below

SLOT_NAMES: dict[BumperSlot, str] = {"intro": "Before", "outro": "After"}
_FADES: dict[BumperSlot, str] = {
    "intro": "fades under the first words",
    "outro": "rises under the last words",
}
_EMPTY = "Drop or choose a sound or a video"


class BumperField(ClickableFrame):
    def __init__(self, link: StudioLink, tidying: Tidying, slot: BumperSlot) -> None:
        super().__init__()
        self._link = link
        self._tidying = tidying
        self._slot: BumperSlot = slot
        self._reading_task = LatestTask(self)
        self._bumper: Bumper | None = None
        self._asset: Asset | None = None
        self.filename = FileName()
        self.detail = ElidedLabel(role="muted")
        self.detail.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        row(
            self.filename, self.detail, on=styled(self, "file"), spacing=4, margins=(10, 8, 10, 8)
        ).setStretch(1, 1)
        self.setAcceptDrops(True)
        self.opened.connect(self.offer)
        self._show("", _EMPTY)

    def refresh(self) -> None:
        if (bumper := self._tidying.bumper(self._slot)) == self._bumper:
            return
        self._bumper = bumper
        self._asset = None
        if bumper:
            self._reading_task.start(self._describe(bumper))
        else:
            self._reading_task.cancel()
            self._show("", _EMPTY)

    def offer(self) -> None:
        tidying = self._tidying
        slot = self._slot
        menu = new_menu(self)
        menu.addAction("Choose a file…", lambda: tidying.choose_bumper_file(slot))
        menu.addAction("Choose from the library…", lambda: tidying.choose_bumper_asset(slot))
        if self._bumper:
            menu.addSeparator()
            if self._asset and self._asset.kind == "audio":
                fades = bool(self._bumper.overlap)
                add_choice(menu, _FADES[slot].capitalize(), fades, lambda: tidying.toggle_overlap(slot))
            menu.addAction("Remove\tDel", lambda: tidying.remove_bumper(slot))
        pop_below(menu, self)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._tidying.remove_bumper(self._slot)
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        accept_file_drag(self, event)

    def dragLeaveEvent(self, event: QEvent) -> None:
        end_drag(self)

    def dropEvent(self, event: QDropEvent) -> None:
        self._tidying.take_bumper(self._slot, accept_file_drop(self, event))

    async def _describe(self, bumper: Bumper) -> None:
        try:
            self._asset = asset = await self._link.run(self._link.studio.assets.get(bumper.asset_id))
        except StudioError:
            self._show("", "Its file is gone. Choose another")
            return
        fades = bumper.overlap and asset.kind == "audio"
        self._show(asset.filename, f"· {_FADES[self._slot] if fades else 'plays by itself'}")

    def _show(self, filename: str, detail: str) -> None:
        self.filename.setText(filename)
        self.filename.setVisible(bool(filename))
        self.detail.setText(detail)
        self.setToolTip(tooltip(filename and f"{filename} {detail}"))
        self.setAccessibleName(f"{SLOT_NAMES[self._slot]} the recording: {filename} {detail}")
