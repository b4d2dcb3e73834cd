"""The editor for a file: a drop, a paste, a library asset or a link, with a thumbnail."""

import asyncio
from contextlib import suppress
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QGuiApplication, QImage, QKeyEvent, QKeySequence

from mediastudio.catalog.fields import UNSET
from mediastudio.catalog.file_limits import KIND_WORDS, file_problem
from mediastudio.catalog.validation import unparsed
from mediastudio.errors import StudioError, explain
from mediastudio.library.asset import Asset, is_asset_id
from mediastudio.ui.editing.mask_fields import MaskTarget, mask_target_of
from mediastudio.ui.form.asset_picker import kinds_for, pick_asset
from mediastudio.ui.form.field_row import Editor
from mediastudio.ui.form.simple_editors import as_text
from mediastudio.ui.studio_link import LatestTask
from mediastudio.ui.theme.icons import KIND_ICONS
from mediastudio.ui.widgets.buttons import IconButton, button
from mediastudio.ui.widgets.dialogs import choose_file
from mediastudio.ui.widgets.dragging import (
    Source,
    accept_file_drag,
    accept_file_drop,
    end_drag,
    png_of,
    sources_in,
)
from mediastudio.ui.widgets.formatting import measures_text
from mediastudio.ui.widgets.inputs import line_edit
from mediastudio.ui.widgets.labels import ElidedLabel, FileName, WrappingLabel
from mediastudio.ui.widgets.layout import column, row, styled
from mediastudio.ui.widgets.thumbnail import Thumbnail


class FileEditor(Editor):
    # Carries the remaining files of a drop or paste, which a list editor can take.
    overflowed = Signal(object)

    def _build(self) -> None:
        self._link = self.context.link
        self._loading_task = LatestTask(self)
        self._choosing_task = LatestTask(self)
        self._file: Any = UNSET  # An asset id, or a placeholder for a file that is being copied in.
        self.thumbnail = Thumbnail(self._link, width=44, height=44)
        prompt = f"Drop {KIND_WORDS.get(self.field.media, 'a file')} or paste a link"
        self.edit = styled(line_edit(self.field.label, prompt), "bare")
        self.edit.setAcceptDrops(False)
        self.edit.installEventFilter(self)
        self.edit.textEdited.connect(self._emit_edited)
        self.edit.editingFinished.connect(self._commit_text)
        self.name = FileName()
        self.detail = ElidedLabel(role="muted")
        self.problem = WrappingLabel(role="error")
        self.library_button = button("Library", lambda: self._choosing_task.start(self._pick()), "link")
        self.browse_button = button("Browse", lambda: self._choosing_task.start(self._browse()), "link")
        self.clear_button = IconButton("x", f"Clear {self.field.label}", lambda: self.take([""]))
        self.links = below = row(self.detail, self.library_button, self.browse_button, None, spacing=10)
        if target := mask_target_of(self.field, self.context.root):
            self.paint_button = button(
                "Paint", lambda: self._choosing_task.start(self._paint(target)), "link"
            )
            below.insertWidget(3, self.paint_button)
        top = row(
            self.thumbnail, column(self.edit, self.name, below, spacing=2), self.clear_button, spacing=10
        )
        column(top, self.problem, on=styled(self, "file"), spacing=6, margins=7)
        self.setAccessibleName(self.field.label)
        self.setAcceptDrops(True)

    def value(self) -> Any:
        return self._file if self._file is not UNSET else self.edit.text().strip() or UNSET

    def set_value(self, value: Any) -> None:
        text = as_text(value)
        self._loading_task.cancel()
        self._show(text if is_asset_id(text) else UNSET, "" if is_asset_id(text) else text)
        if is_asset_id(text):
            self._loading_task.start(self._load(text))

    def take(self, sources: list[Source]) -> None:
        """Puts the first source in the field, and passes on the rest through `overflowed`."""
        source, *others = sources
        if isinstance(source, str):
            self.set_value(source)
            if source.startswith(("https://", "http://")) and self.field.media in ("image", "video"):
                self._loading_task.start(self._preview(source))
        else:
            # Generating before the copy is done still works with a path, which the studio then imports.
            is_path = isinstance(source, Path)
            self._show(str(source) if is_path else unparsed("", "The pasted picture is still being saved."))
            self._loading_task.start(self._load(source))
        self.edited.emit()
        if others:
            self.overflowed.emit(others)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and self._paste(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.setAccepted(self._paste(event))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        accept_file_drag(self, event)

    def dragLeaveEvent(self, event: QEvent) -> None:
        end_drag(self)

    def dropEvent(self, event: QDropEvent) -> None:
        self.take(accept_file_drop(self, event))

    def _paste(self, event: QKeyEvent) -> bool:
        mime = (
            QGuiApplication.clipboard().mimeData() if event.matches(QKeySequence.StandardKey.Paste) else None
        )
        sources = sources_in(mime) if mime else []
        if mime and not sources and not self.edit.text() and mime.text().strip():
            sources = [_typed_source(mime.text())]
        if sources:
            self.take(sources)
        return bool(sources)

    def _commit_text(self) -> None:
        if self.edit.isModified():
            self.take([_typed_source(self.edit.text())])

    async def _pick(self) -> None:
        if asset := await pick_asset(self, self._link, self.field):
            self.take([asset.id])

    async def _browse(self) -> None:
        if path := await choose_file(
            self, f"Choose a file for {self.field.label}", kinds_for(self.field.media)
        ):
            self.take([path])

    async def _paint(self, target: MaskTarget) -> None:
        from mediastudio.ui.editing.mask_dialog import paint_mask

        self.problem.say("")
        try:
            picture = await self._asset(self._picture_id(target))
            present = await self._present_picture()
        except StudioError as error:
            self.problem.say(error.message)
            return
        if mask := await paint_mask(self, self._link, picture, present, self.field.description):
            self.take([mask.id])

    def _picture_id(self, target: MaskTarget) -> str:
        holder = self.parentWidget()
        while holder and not (isinstance(holder, Editor) and holder.field is target.holder):
            holder = holder.parentWidget()
        values = holder.value() if isinstance(holder, Editor) else self.context.values()
        value = values.get(target.picture.name)
        label = target.picture.label
        first = value[0] if value and isinstance(value, list) else value
        if isinstance(first, str) and is_asset_id(first):
            return first
        if isinstance(first, str) and first.lower().startswith(("https://", "http://")):
            message = f"“{label}” holds only a link. Save that picture and drop the file there, then paint."
        else:
            message = f"Put a picture in “{label}” first. The mask is painted over it."
        raise StudioError("invalid_input", message)

    async def _present_picture(self) -> Asset | None:
        present = await self._asset(self._file) if is_asset_id(str(self._file)) else None
        return present if present and present.kind == "image" else None

    async def _load(self, source: Source) -> None:
        try:
            asset = await self._asset(source)
        except (StudioError, OSError) as error:
            self._show(UNSET, source if isinstance(source, str) else "")
            self.problem.say(explain(error).message)
        else:
            self._file = asset.id
            self.name.setText(asset.filename)
            self.detail.setText(measures_text(asset))
            self.thumbnail.show_asset(asset)
            self.problem.say(file_problem(self.field, asset.info, asset.size) or "")
            self._show_offers()
        if not isinstance(source, str):
            self.edited.emit()

    async def _asset(self, source: Source) -> Asset:
        assets = self._link.studio.assets
        if isinstance(source, QImage):
            return await self._link.run(
                assets.import_bytes(await asyncio.to_thread(png_of, source), "pasted.png")
            )
        return await self._link.run(
            assets.get(source)
            if isinstance(source, str)
            else assets.import_file(source, any_type=not self.field.media)
        )

    async def _preview(self, url: str) -> None:
        """Fetches a link that the person has just given. A link from a schema or a draft is never fetched."""
        with suppress(StudioError):  # The model may well manage a link that is too large to preview.
            self.thumbnail.show_png(await self._link.run(self._link.studio.assets.preview_url(url)))

    def _show(self, file: Any, text: str = "") -> None:
        self._file = file
        has_file = file is not UNSET
        self.edit.setText(text)
        self.edit.setCursorPosition(0)
        self.name.setText("Loading")
        self.detail.clear()
        self.problem.say("")
        self.thumbnail.show_icon("link" if text else KIND_ICONS.get(self.field.media, "file"))
        self.clear_button.setHidden(not has_file and not text)
        # The focus never goes to the clear button, where a Space meant for the player would clear the file.
        self.setFocusProxy(None if has_file else self.edit)  # type: ignore[arg-type]
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if has_file else Qt.FocusPolicy.NoFocus)
        for widget in (self.name, self.detail):
            widget.setHidden(not has_file)
        for other in (self.edit, self.library_button, self.browse_button):
            other.setHidden(has_file)
        self._show_offers()

    def _show_offers(self) -> None:
        """For a subclass whose links depend on the file."""


def _typed_source(text: str) -> Source:
    """File managers put quotes around a path that they copy."""
    text = text.strip().strip("\"'")
    return Path(text).expanduser() if text.startswith("~/") or Path(text).is_absolute() else text
