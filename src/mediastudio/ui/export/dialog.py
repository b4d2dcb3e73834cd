"""Asking where to export, in which format, and whether the recipe goes along."""

from collections.abc import Sequence
from pathlib import Path, PurePath
from typing import NamedTuple

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QDialog, QWidget

from mediastudio.library.amounts import counted
from mediastudio.library.asset import Asset
from mediastudio.library.exporting import RecipePlace
from mediastudio.studio.batch import Outcome, Progress, unwatched
from mediastudio.ui.export.folder_edit import NEVER_OVERWRITES, FolderEdit, typed_file_name
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.dialogs import accepted, field, fill_dialog
from mediastudio.ui.widgets.inputs import Combo, line_edit
from mediastudio.ui.widgets.labels import WrappingLabel
from mediastudio.ui.widgets.layout import row

_RECIPES: dict[RecipePlace, str] = {
    "none": "Leave it out",
    "inside": "Write it into the file",
    "beside": "Save it beside the file",
}


class ExportChoices(NamedTuple):
    folder: Path
    stem: str  # Empty when several assets are exported, which keep their own names.
    format: str
    recipe: RecipePlace

    async def run(
        self, link: StudioLink, asset_ids: Sequence[str], progress: Progress = unwatched
    ) -> Outcome[Path]:
        save_all = link.studio.exports.save_all
        return await link.run(save_all(asset_ids, self.folder, self.format, self.recipe, progress, self.stem))

    def sentence(self, saved: Sequence[Path]) -> str:
        if len(saved) == 1:
            return f"Saved {saved[0]}."
        return f"Saved {counted(len(saved), 'file')} in {self.folder}." if saved else ""


class ExportDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        assets: Sequence[Asset],
        total: int,
        formats: dict[str, str],
        window_settings: QSettings,
        caution: str = "",
    ) -> None:
        super().__init__(parent.window())
        self._formats = ["", *formats]
        self._own = PurePath(assets[0].filename)
        self.name = line_edit("Name")
        self.folder = FolderEdit(window_settings)
        self.name.setText(self._own.stem if total == 1 else "")
        self.name.selectAll()
        unchanged = f"As it is ({self._own.suffix})" if total == 1 else "As they are"
        self.format = Combo("Format", [unchanged, *formats.values()])
        self.recipe = Combo("Recipe", list(_RECIPES.values()))
        self.recipe.setCurrentIndex(int(str(window_settings.value("export_recipe", 0, int))))
        export_button = button("Export", self.accept, "accent")
        export_button.setDefault(True)
        fields = [field("Name", self.name)] if total == 1 else []
        fields += [field("Folder", self.folder), field("Format", self.format)]
        if total > len(assets) or any(asset.job_id or asset.recipe for asset in assets):
            advice = "With it, the file restores the form when dropped on Create. Anyone can read the prompt."
            fields.append(field("Recipe", self.recipe, WrappingLabel(advice, "muted")))
        buttons = row(None, button("Cancel", self.reject), export_button)
        safe = WrappingLabel(NEVER_OVERWRITES, "muted")
        title = "Export" if total == 1 else f"Export {counted(total, 'asset')}"
        fill_dialog(self, title, *fields, safe, WrappingLabel(caution, "warning"), buttons)

    def export(self) -> ExportChoices:
        stem, format = self._stem_and_format()
        return ExportChoices(
            folder=self.folder.take(),
            stem=stem,
            format=format,
            recipe=[*_RECIPES][self.recipe.currentIndex()],
        )

    def _stem_and_format(self) -> tuple[str, str]:
        """A typed extension chooses the format, as it would in a file dialog."""
        typed = typed_file_name(self.name)
        chosen = self._formats[self.format.currentIndex()]
        suffix = typed.suffix[1:].lower().replace("jpeg", "jpg")
        if suffix and typed.suffix.lower() == self._own.suffix.lower():
            return typed.stem, chosen
        return (typed.stem, suffix) if suffix and suffix in self._formats else (typed.name, chosen)


async def ask_export(
    parent: QWidget,
    link: StudioLink,
    assets: Sequence[Asset],
    asset_ids: Sequence[str],
    window_settings: QSettings,
) -> ExportChoices | None:
    """Returns None if the person cancels. `assets` may hold only the first few of `asset_ids`."""
    caution = await link.run(link.studio.exports.caution_on(asset_ids))
    offers = await link.run(link.studio.conversions.offers_for_any(assets))
    dialog = ExportDialog(
        parent,
        assets,
        total=len(asset_ids),
        formats={o.key.format: o.name for o in offers},
        window_settings=window_settings,
        caution=caution,
    )
    if not await accepted(dialog):
        return None
    window_settings.setValue("export_recipe", dialog.recipe.currentIndex())
    return dialog.export()
