"""Asking the person for the options of a quick edit."""

from typing import Any

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

from mediastudio.library.asset import Asset
from mediastudio.ui.editing.cropper import open_cropper
from mediastudio.ui.editing.frame_picker import open_frame_picker
from mediastudio.ui.editing.tool import EditTool
from mediastudio.ui.editing.trimmer import open_trimmer
from mediastudio.ui.players.dialog import MediaDialog
from mediastudio.ui.studio_link import StudioLink

_SIZE = QSize(960, 720)
_SIZE_FOR_SOUND = QSize(860, 340)


_EDITS = {
    "crop": ("Crop and resize", "Save a copy", open_cropper),
    "trim": ("Trim", "Save a copy", open_trimmer),
    "frame": ("Take a frame", "Save this frame", open_frame_picker),
}


async def ask_edit(parent: QWidget, link: StudioLink, asset: Asset, name: str) -> dict[str, Any] | None:
    """Options for the studio's edit `crop`, `trim` or `frame`, or None if the person cancels."""
    title, yes, open_tool = _EDITS[name]
    size = _SIZE_FOR_SOUND if asset.kind == "audio" else _SIZE
    dialog: MediaDialog[EditTool] = MediaDialog(parent, title, asset.filename, size, yes)

    async def load() -> EditTool:
        tool = await open_tool(link, asset)
        tool.changed.connect(lambda: dialog.allow(tool.obstacle(), tool.hint))
        tool.changed.emit()
        return tool

    tool = await dialog.ask(load)
    return tool.options() if tool else None
