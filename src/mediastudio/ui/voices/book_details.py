"""The dialog for a script's title, author and cover."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtWidgets import QDialog, QWidget

from mediastudio.catalog.fields import build_field
from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.ui.form.asset_picker import pick_asset
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.voices.draft import ScriptDraft
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.dialogs import accepted, choose_file, field, fill_dialog
from mediastudio.ui.widgets.inputs import line_edit
from mediastudio.ui.widgets.labels import WrappingLabel
from mediastudio.ui.widgets.layout import row
from mediastudio.ui.widgets.thumbnail import Thumbnail
from mediastudio.voices.script import Script

LONGEST_TITLE = 300


class BookCover(Thumbnail):
    def __init__(self, link: StudioLink) -> None:
        super().__init__(link, 64, 64)
        self.asset_id = ""
        self._finding_task = LatestTask(self)
        self.show_icon("image")

    def show_cover(self, asset_id: str) -> None:
        if asset_id != self.asset_id:
            self.asset_id = asset_id
            self.show_icon("image")
            self._finding_task.start(self._find())

    async def _find(self) -> None:
        if self.asset_id:
            with suppress(StudioError):  # A cover that has left the library shows as none.
                self.show_asset(await self._link.run(self._link.studio.assets.get(self.asset_id)))


class BookDetailsDialog(QDialog):
    def __init__(self, parent: QWidget, link: StudioLink, script: Script) -> None:
        super().__init__(parent.window())
        self._link = link
        self._choosing_task = LatestTask(self)
        self.title = line_edit("Title", "Untitled")
        self.author = line_edit("Author", "")
        for edit, text in ((self.title, script.title), (self.author, script.author)):
            edit.setMaxLength(max(LONGEST_TITLE, len(text)))
            edit.setText(text)
            edit.returnPressed.connect(self.accept)
        self.cover = BookCover(link)
        self.cover.show_cover(script.cover)
        self.note = WrappingLabel(role="error")
        covers = row(
            self.cover,
            button("A file…", lambda: self._choosing_task.start(self._choose_file())),
            button("From the library…", lambda: self._choosing_task.start(self._choose_asset())),
            button("No cover", lambda: self.cover.show_cover("")),
            None,
        )
        fill_dialog(
            self,
            "Title, author and cover",
            field("Title", self.title),
            field("Author", self.author),
            field("Cover", covers),
            self.note,
            row(None, button("Cancel", self.reject), button("Save", self.accept, "accent")),
        )

    async def use_file(self, path: Path) -> None:
        try:
            self._use(await self._link.run(self._link.studio.assets.import_file(path)))
        except StudioError as error:
            self.note.say(error.message)

    async def _choose_file(self) -> None:
        if path := await choose_file(self, "Choose a cover", kinds=("image",)):
            await self.use_file(path)

    async def _choose_asset(self) -> None:
        cover = build_field("image_url", {"type": "string", "title": "Cover"})
        if asset := await pick_asset(self, self._link, cover, kinds=("image",)):
            self._use(asset)

    def _use(self, asset: Asset) -> None:
        self.note.say("" if asset.kind == "image" else f"A cover is a picture, and {asset.filename} is not.")
        if asset.kind == "image":
            self.cover.show_cover(asset.id)


async def edit_details(parent: QWidget, link: StudioLink, draft: ScriptDraft) -> None:
    dialog = BookDetailsDialog(parent, link, draft.script)
    if await accepted(dialog):
        draft.change(
            title=dialog.title.text().strip() or "Untitled",
            author=dialog.author.text().strip(),
            cover=dialog.cover.asset_id,
        )
