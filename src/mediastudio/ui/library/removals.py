"""Deleting assets and taking labels off them, and undoing either."""

import functools
from collections.abc import Awaitable, Callable

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QDialog, QWidget

from mediastudio.library.amounts import counted, size_text
from mediastudio.library.labels import LabelKind
from mediastudio.library.query import Query
from mediastudio.library.usage import RemovalPlan
from mediastudio.ui.library.chosen_assets import ChosenAssets
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.dialogs import accepted, fill_dialog
from mediastudio.ui.widgets.labels import WrappingLabel
from mediastudio.ui.widgets.layout import row
from mediastudio.ui.widgets.status_area import StatusArea
from mediastudio.ui.widgets.tick_box import TickBox

UndoStep = Callable[[], Awaitable[bool]]  # Returns False if nothing was left to undo.


class RemovalDialog(QDialog):
    """Says what a removal will take, and lets the person choose about what is paid for or in use."""

    def __init__(self, parent: QWidget, title: str, plan: RemovalPlan, with_valued: bool) -> None:
        super().__init__(parent)
        self._plan = plan
        self.words = WrappingLabel()
        self.with_valued = TickBox("Include what was paid for or is in use", self._refresh)
        self.with_valued.setChecked(with_valued)
        self.yes_button = button("Delete for good", self.accept, "accent")
        cancel_button = button("Cancel", self.reject)
        fill_dialog(self, title, self.words, self.with_valued, row(None, cancel_button, self.yes_button))
        self.with_valued.setVisible(bool(plan.valued_ids))
        self._refresh()
        cancel_button.setFocus()

    def _refresh(self) -> None:
        self.words.say(self._plan.sentence(self.with_valued.isChecked()))
        self.yes_button.setEnabled(bool(self._plan.ids(self.with_valued.isChecked())))


class Removals(QObject):
    deleted = Signal()
    came_back = Signal(object)  # The assets' numbers.

    def __init__(self, link: StudioLink, status_area: StatusArea) -> None:
        super().__init__(status_area)
        self._run = link.run
        self._status_area = status_area
        self._browsing = link.studio.browsing
        self._curation = link.studio.curation
        self._storage = link.studio.storage
        self._undo_steps: list[UndoStep] = []

    async def delete(self, chosen: ChosenAssets) -> None:
        await self._run(self._curation.delete(chosen.ids))
        self.deleted.emit()
        self._offer_undo(f"Moved {chosen.words} to the trash.", functools.partial(self.put_back, chosen))

    async def put_back(self, chosen: ChosenAssets) -> bool:
        """Puts back those of the assets that are still in the trash. Returns False if none is."""
        numbers = await self._matching(chosen, Query(trashed=True))
        if not (ids := await self._run(self._browsing.ids_of(numbers))):
            return False
        await self._run(self._curation.undelete(ids))
        self._status_area.say(f"Put back {chosen.words if chosen.is_one else counted(len(ids), 'asset')}.")
        self.came_back.emit(numbers)
        return True

    async def unlabel(self, chosen: ChosenAssets, kind: LabelKind, name: str) -> None:
        holders = await self._holders(chosen, kind, name)
        await self._run(self._curation.unlabel(chosen.ids, kind, name))
        words = chosen.words if chosen.is_one else counted(len(holders), "asset")

        async def relabel() -> bool:
            await self._run(self._curation.label(holders, kind, name))
            self._status_area.say(f"Put “{name}” back on {words}.")
            return True

        self._offer_undo(f"Removed “{name}” from {words}.", relabel)

    async def delete_for_good(self, asset_ids: list[str] | None, words: str) -> None:
        """Says what would be lost and asks, and then deletes the assets. None stands for the whole trash."""
        plan = await self._run(self._storage.plan("trash", asset_ids))
        if not plan.ids(with_valued=True):
            self._status_area.say(plan.sentence(with_valued=True) if plan.held else "The trash is empty.")
            return
        dialog = RemovalDialog(self._status_area, f"Delete {words} for good?", plan, with_valued=True)
        if await accepted(dialog):
            removed = await self._run(self._storage.remove(plan, dialog.with_valued.isChecked()))
            held = plan.held + removed.spared
            spared = (
                f" Kept {held:,} that an unfinished job, a voice or your saved logo needs." if held else ""
            )
            self._status_area.say(f"Freed {size_text(removed.freed_bytes)}.{spared}")

    def undo(self) -> None:
        self._status_area.attempt(self._undo)

    async def _undo(self) -> None:
        while self._undo_steps:
            if await self._undo_steps.pop()():
                return
        self._status_area.refuse("There is nothing to undo.")

    def _offer_undo(self, text: str, undo_step: UndoStep) -> None:
        self._undo_steps.append(undo_step)
        self._status_area.say(text, ("Undo", self.undo))

    async def _holders(self, chosen: ChosenAssets, kind: LabelKind, name: str) -> list[str]:
        """The ids of the chosen assets that have the label, since undo must give it back to those alone."""
        if chosen.is_one:
            return chosen.ids
        query = Query(tag=name) if kind == "tag" else Query(collection=name)
        numbers = await self._matching(chosen, query._replace(trashed=chosen.is_trashed))
        return await self._run(self._browsing.ids_of(numbers))

    async def _matching(self, chosen: ChosenAssets, query: Query) -> list[int]:
        listing = await self._run(self._browsing.listing(query, grouped=False))
        return listing.members(listing.places_of(chosen.numbers))
