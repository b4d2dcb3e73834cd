"""Joins the filters, the grid and the detail pane."""

from contextlib import suppress

from PySide6.QtCore import QMimeData, QObject, QSettings, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QWidget

from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.library.query import Match
from mediastudio.studio.events import Event, JobChanged, LibraryChanged, WordsChanged
from mediastudio.ui.keys import is_delete, run_key_handler, with_keys
from mediastudio.ui.library.actions import AssetActions
from mediastudio.ui.library.backups import BackupActions
from mediastudio.ui.library.browser import AssetBrowser
from mediastudio.ui.library.detail import DetailPane
from mediastudio.ui.library.filters import FilterPane
from mediastudio.ui.library.grid_tile import GridTile
from mediastudio.ui.library.importer import Importer
from mediastudio.ui.library.name_dialogs import rename_collection
from mediastudio.ui.studio_link import LatestTask, StudioLink, spawn
from mediastudio.ui.widgets.dialogs import accepted
from mediastudio.ui.widgets.drag_files import DragFiles
from mediastudio.ui.widgets.dragging import DragSource
from mediastudio.ui.widgets.menus import new_menu, pop_below

MOST_DRAGGED = 200


class LibraryWorkspace(QObject):
    moment_requested = Signal(str, str)  # A transcript, and the words at which to open it.

    def __init__(self, link: StudioLink, window_settings: QSettings) -> None:
        super().__init__()
        self._link = link
        self._preparing_drag_task = LatestTask(self)
        self._checking_task = LatestTask(self)
        # An asset that is shown in place of the selection, such as a derivative.
        self._opened: Asset | None = None
        self._draggable: list[Asset] = []
        self._drag_files = DragFiles(self, link)
        self._follows_deletion = False
        self.filters = FilterPane(offer_imports=self._offer_imports, show_space=self.show_space)
        self.browser = AssetBrowser(
            link,
            self.filters,
            window_settings,
            import_files=lambda: self.importer.import_files(),
            empty_trash=self.empty_trash,
        )
        self.grid = self.browser.grid
        self.status_area = self.browser.status_area
        self.importer: Importer = Importer(link, self.browser)
        self.backups = BackupActions(link, self.browser, import_files=self.importer.import_files)
        self.actions = AssetActions(
            link,
            self.status_area,
            window_settings,
            numbers=self.numbers,
            listed=self._listed,
            shows_trash=self._shows_trash,
        )
        self.detail = DetailPane(link, self.actions, self.mime)
        self.grid.selection_changed.connect(lambda: self.open(None))
        self.grid.opened.connect(self._on_opened)
        self.grid.menu_requested.connect(self.actions.offer_all)
        self.browser.shown.connect(self._on_shown)
        self.detail.opened.connect(self.open)
        self.detail.moment_opened.connect(self._open_moment)
        self.actions.made.connect(lambda assets: spawn(self.browser.reveal(*assets)))
        self.actions.viewed.connect(self.grid.select)
        self.filters.rename_requested.connect(self.rename_collection)
        self.actions.removals.deleted.connect(self._on_deleted)
        self.actions.removals.came_back.connect(self.browser.select_returned)
        DragSource(self.grid.viewport(), self.mime, self.grid.drag_picture)
        link.announced.connect(self._on_event)
        self._checking_task.start(self._check_plugins())

    @property
    def anchor(self) -> QWidget:
        """The widget under which a menu opens when a shortcut asks for it."""
        return self.detail.title if self.detail.title.isVisible() else self.browser.count

    def numbers(self) -> list[int]:
        """The assets that a command acts on."""
        return [self._opened.number] if self._opened else sorted(self.grid.selection.numbers)

    def open(self, asset: Asset | None) -> None:
        self._opened = asset
        self.status_area.drop_refusal()
        self._show_detail()

    def mime(self) -> QMimeData | None:
        is_current = [asset.number for asset in self._draggable] == self.numbers()
        return self._drag_files.mime(self._draggable) if is_current else None

    def focus_search(self) -> None:
        self.browser.search.start_typing()

    def empty_trash(self) -> None:
        self.status_area.attempt(
            lambda: self.actions.removals.delete_for_good(None, "everything in the trash")
        )

    def show_space(self) -> None:
        self.status_area.attempt(self._show_space)

    def rename(self) -> None:
        """Renames the collection if its list has the focus, and otherwise the selected asset."""
        is_collection = self.filters.places.hasFocus() and self.filters.query().collection
        if is_collection:
            self.rename_collection()
        else:
            self.actions.rename()

    def rename_collection(self) -> None:
        self.status_area.attempt(self._rename_collection)

    def handle_key(self, event: QKeyEvent) -> None:
        """Handles the keys that cannot be the window's shortcuts, because a text box needs them too."""
        if is_delete(event.key()):
            self.actions.delete()
            return
        keys = QKeySequence.StandardKey
        run_key_handler(
            event,
            standard={
                keys.Paste: self.importer.paste,
                keys.Copy: self.actions.copy,
                keys.Undo: self.actions.undo,
            },
            plain={Qt.Key.Key_Escape: self._go_back, Qt.Key.Key_Space: self.detail.preview.toggle},
        )

    def _offer_imports(self) -> None:
        anchor = self.filters.import_button
        menu = new_menu(anchor)
        menu.addAction(with_keys("Files…\tCtrl+O"), self.importer.import_files)
        menu.addAction(with_keys("A folder…\tCtrl+Shift+O"), self.importer.import_folder)
        menu.addAction(with_keys("From the clipboard\tCtrl+V"), self.importer.paste)
        menu.addSeparator()
        menu.addAction("Restore a backup…", self.backups.restore)
        menu.addAction("Back up the library…", self.backups.back_up)
        menu.addAction("Verify the library…", self.backups.verify)
        pop_below(menu, anchor)

    async def _show_space(self) -> None:
        from mediastudio.ui.library.space_dialog import SpaceDialog

        dialog = SpaceDialog(self.browser, self._link)
        if not await accepted(dialog):
            return
        self.browser.clear()
        self.filters.grouped.setChecked(False)  # Or large files would hide among their variations.
        self.browser.view_options.show_list(True)
        self.browser.view_options.set_order("size")
        self.grid.setFocus()
        if dialog.chosen:
            await self.browser.reveal(dialog.chosen)

    async def _rename_collection(self) -> None:
        if (old := self.filters.query().collection) is None:
            raise StudioError("invalid_input", "Choose a collection first, on the left.")
        if new := await rename_collection(self.status_area, self._link, old):
            self.filters.show_collection(new, await self._link.run(self._link.studio.browsing.facets()))
            self.status_area.say(f"Renamed “{old}” to “{new}”.")

    def _listed(self) -> list[int]:
        return [*self.grid.listing.numbers.tolist()]

    def _shows_trash(self) -> bool:
        return bool(self._opened.trashed_at) if self._opened else self.filters.query().trashed

    def _go_back(self) -> None:
        if self._opened:
            self.open(None)
        else:
            self.browser.leave_run()

    def _on_opened(self, tile: GridTile) -> None:
        if tile.members > 1:
            self.browser.enter_run(tile.asset)
        elif tile.match and tile.match.transcript_id:
            self._open_moment(tile.match)
        else:
            self.open(None)
            self.actions.view()

    def _open_moment(self, match: Match) -> None:
        self.moment_requested.emit(match.transcript_id, self.browser.search.text())

    def _on_deleted(self) -> None:
        self._follows_deletion = self._opened is None
        self.open(None)
        self.browser.refresh(at_once=True)

    def _on_shown(self) -> None:
        selection = self.grid.selection
        # Selecting the next asset lets the person cull with the Delete key alone.
        if self._follows_deletion and not selection.numbers:
            self._follows_deletion = False
            if selection.current is not None:
                self.grid.go_to(selection.current)
        if self.browser.is_whole:
            self._show_detail()

    def _show_detail(self) -> None:
        numbers = self.numbers()
        self.detail.show_numbers(numbers, self.browser.search.text(), self._opened is not None)
        self._preparing_drag_task.start(self._prepare_drag(numbers))

    async def _prepare_drag(self, numbers: list[int]) -> None:
        """A drag cannot wait for its assets' rows, so they are read beforehand."""
        if 0 < len(numbers) <= MOST_DRAGGED:
            run = self._link.run
            studio = self._link.studio
            with suppress(StudioError):
                assets = await run(studio.browsing.numbered(numbers))
                self._draggable = sorted(assets, key=lambda asset: asset.number)
                self._drag_files.expect(assets)

    async def _check_plugins(self) -> None:
        if failures := await self._link.run(self._link.studio.conversions.plugin_failures()):
            self.status_area.say(" ".join(failures), is_warning=True)

    def _on_event(self, event: Event) -> None:
        job = event.job if isinstance(event, JobChanged) else None
        has_new_words = isinstance(event, WordsChanged) or (job and job.traits.has_text and job.is_finished)
        if isinstance(event, LibraryChanged) or (job and job.needs_person) or has_new_words:
            if self.importer.imports_under_way:
                self.browser.show_new_at_once()
            self.browser.refresh()
        elif job and job.is_finished and job.assets:
            self.browser.note_result()
