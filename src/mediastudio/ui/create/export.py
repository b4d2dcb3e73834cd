"""Asking where to export an asset, and in which format."""

from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths
from PySide6.QtWidgets import QFileDialog, QWidget

from mediastudio.library.asset import Asset
from mediastudio.media.formats import FORMATS_BY_KIND
from mediastudio.ui.widgets.dialogs import accepted


async def choose_export_path(parent: QWidget, asset: Asset, remembered: QSettings) -> Path | None:
    own = Path(asset.filename).suffix
    offered = dict.fromkeys(suffix for suffix in (own, *FORMATS_BY_KIND.get(asset.kind, ())) if suffix)
    filters = {
        f"{suffix[1:].upper()} (*{suffix})": suffix
        for suffix in offered
        if suffix != ".jpeg" or own == suffix
    }
    usual = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DownloadLocation)
    folder = str(remembered.value("export_folder", usual if Path(usual).is_dir() else Path.home()))
    dialog = QFileDialog(parent, "Export", folder)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)  # Which also asks before overwriting.
    dialog.setNameFilters(list(filters))
    dialog.setDefaultSuffix(own)
    dialog.filterSelected.connect(lambda name: dialog.setDefaultSuffix(filters[name]))
    dialog.selectFile(asset.filename)
    if not await accepted(dialog):
        return None
    target = Path(dialog.selectedFiles()[0])
    remembered.setValue("export_folder", str(target.parent))
    return target
