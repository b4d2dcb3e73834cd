"""What can be done to the chosen assets. Buttons, menus and keys all come here."""

import functools
from collections.abc import Awaitable, Callable, Sequence
from typing import Concatenate, NamedTuple, ParamSpec

from PySide6.QtCore import QObject, QPoint, QSettings, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtWidgets import QMenu, QWidget

from mediastudio.errors import StudioError, explain
from mediastudio.library.amounts import counted, size_text
from mediastudio.library.asset import Asset
from mediastudio.library.derivatives import Offer
from mediastudio.library.edits import EDITS
from mediastudio.library.marks import LabelKind
from mediastudio.media.info import SVG
from mediastudio.ui.export.dialog import ask_export
from mediastudio.ui.library.prompts import ask_label, ask_name
from mediastudio.ui.library.tasks import Tasks
from mediastudio.ui.library.words import EDIT_NAMES
from mediastudio.ui.link import Link, spawn
from mediastudio.ui.widgets.dialogs import confirm, new_menu, pop_below
from mediastudio.ui.widgets.dragging import assets_mime
from mediastudio.ui.widgets.labels import menu_text

P = ParamSpec("P")

SAMPLED = 200  # Of a large selection, the assets that decide what is offered for it.


class Chosen(NamedTuple):
    ids: list[str]
    assets: list[Asset]  # The first of them.

    @property
    def words(self) -> str:
        return counted(len(self.ids), "asset") if self.ids[1:] else self.assets[0].filename


def can_compare(assets: Sequence[Asset]) -> bool:
    kinds = {asset.kind for asset in assets}
    return 2 <= len(assets) <= 4 and (kinds == {"image"} or kinds <= {"audio", "video"})


def edits_for(asset: Asset) -> list[str]:
    is_decoded = (asset.info.width or asset.info.duration) and asset.info.mime_type != SVG
    return [name for name, (kinds, _) in EDITS.items() if asset.kind in kinds and is_decoded]


def on_chosen(
    work: "Callable[Concatenate[Actions, Chosen, P], Awaitable[None]]",
) -> "Callable[Concatenate[Actions, P], None]":
    """Runs it for whatever is chosen at the moment of the call, and shows its failure."""

    def start(actions: "Actions", /, *args: P.args, **kwargs: P.kwargs) -> None:
        async def run(numbers: list[int]) -> None:
            try:
                if chosen := await actions.load(numbers):
                    await work(actions, chosen, *args, **kwargs)
            except (StudioError, OSError) as error:
                actions.tasks.say(explain(error).message, is_trouble=True)

        spawn(run(actions.numbers()))

    return start


class Actions(QObject):
    made = Signal(object)  # A new asset, to be selected.
    deleted = Signal()
    reuse_requested = Signal(object)  # A recipe.
    use_requested = Signal(object, object)  # An asset, and the widget for a menu to open under.

    def __init__(
        self, link: Link, tasks: Tasks, remembered: QSettings, numbers: Callable[[], list[int]]
    ) -> None:
        super().__init__(tasks)
        self.tasks, self.numbers, self._remembered = tasks, numbers, remembered
        self._link, self._run, self._studio = link, link.run, link.studio
        self._deletions: list[Chosen] = []

    async def load(self, numbers: list[int]) -> Chosen | None:
        if not (ids := await self._run(self._studio.browsing.ids_of(numbers))):
            self.tasks.say("Select an asset first.")
            return None
        return Chosen(ids, await self._run(self._studio.browsing.numbered(numbers[:SAMPLED])))

    @on_chosen
    async def view(self, chosen: Chosen) -> None:
        from mediastudio.ui.library.viewer import view

        await view(self.tasks, self._link, chosen.assets[0])

    @on_chosen
    async def compare(self, chosen: Chosen) -> None:
        from mediastudio.ui.compare.dialog import compare

        if not can_compare(chosen.assets):
            raise StudioError(
                "invalid_input", "Select two to four pictures, or two to four clips, to compare."
            )
        await compare(self.tasks, self._link, chosen.assets)

    @on_chosen
    async def toggle_star(self, chosen: Chosen) -> None:
        starred = not all(asset.starred for asset in chosen.assets)
        await self._run(self._studio.curation.set_starred(chosen.ids, starred))

    @on_chosen
    async def label(self, chosen: Chosen, kind: LabelKind) -> None:
        facets = await self._run(self._studio.browsing.facets())
        known = facets.tags if kind == "tag" else facets.collections
        for name in await ask_label(self.tasks, kind, chosen.words, list(known)):
            await self._run(self._studio.curation.label(chosen.ids, kind, name))

    @on_chosen
    async def unlabel(self, chosen: Chosen, kind: LabelKind, name: str) -> None:
        await self._run(self._studio.curation.unlabel(chosen.ids, kind, name))
        if chosen.ids[1:]:
            self.tasks.say(f"Removed {name} from {chosen.words}.")

    @on_chosen
    async def rename(self, chosen: Chosen) -> None:
        if name := await ask_name(self.tasks, (asset := _only(chosen)).filename):
            await self._run(self._studio.curation.rename(asset.id, name))

    @on_chosen
    async def reuse(self, chosen: Chosen) -> None:
        if (recipe := await self._run(self._studio.recipes.of_asset(_only(chosen)))) is None:
            raise StudioError(
                "no_recipe", f"{chosen.words} was not generated, so it has no settings to reuse."
            )
        self.reuse_requested.emit(recipe)

    @on_chosen
    async def offer_uses(self, chosen: Chosen, anchor: QWidget) -> None:
        self.use_requested.emit(_only(chosen), anchor)

    @on_chosen
    async def export(self, chosen: Chosen) -> None:
        if export := await ask_export(
            self.tasks, self._link, chosen.assets, len(chosen.ids), self._remembered
        ):
            saving = functools.partial(export.run, self._link, chosen.ids)
            if outcome := await self.tasks.run(
                "Exporting", saving, "Stopped. The files saved so far are kept."
            ):
                opening = (
                    "Open the folder",
                    lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(export.folder)),
                )
                self.tasks.report(export.sentence(outcome.done), outcome.failures, opening)

    @on_chosen
    async def copy(self, chosen: Chosen) -> None:
        if chosen.ids[SAMPLED:]:
            raise StudioError(
                "too_large", f"At most {SAMPLED} files can be copied at once. Export them instead."
            )
        paths = {asset.id: await self._run(self._studio.assets.path(asset)) for asset in chosen.assets}
        QGuiApplication.clipboard().setMimeData(assets_mime(paths))
        self.tasks.say(f"Copied {chosen.words}. Paste in a file field or another program.")

    @on_chosen
    async def copy_embed(self, chosen: Chosen) -> None:
        QGuiApplication.clipboard().setText(await self._run(self._studio.assets.embed(_only(chosen))))
        self.tasks.say(f"Copied the embed code of {chosen.words}.")

    @on_chosen
    async def offer_formats(self, chosen: Chosen, anchor: QWidget) -> None:
        await self._fill_formats(menu := new_menu(self.tasks), chosen)
        pop_below(menu, anchor)

    @on_chosen
    async def convert(self, chosen: Chosen, offer: Offer, is_one_of_several: bool) -> None:
        plugin, operation = (offer.key.plugin, offer.key.operation) if is_one_of_several else ("", "")
        convert_all = functools.partial(
            self._studio.conversions.convert_all,
            chosen.ids,
            offer.key.format,
            plugin=plugin,
            operation=operation,
        )
        if outcome := await self.tasks.run("Converting", lambda progress: self._run(convert_all(progress))):
            made = (
                outcome.done[0].filename
                if len(outcome.done) == 1
                else counted(len(outcome.done), "derivative")
            )
            self.tasks.report(f"Made {made}." if outcome.done else "", outcome.failures)

    @on_chosen
    async def offer_edits(self, chosen: Chosen, anchor: QWidget) -> None:
        if not edits_for(_only(chosen)):
            raise StudioError("invalid_input", "Only pictures, sound and video can be edited.")
        self._fill_edits(menu := new_menu(self.tasks), chosen)
        pop_below(menu, anchor)

    @on_chosen
    async def edit(self, chosen: Chosen, name: str) -> None:
        from mediastudio.ui.editing.ask import ask_edit

        asset = _only(chosen)
        if (
            options := {} if name == "sound" else await ask_edit(self.tasks, self._link, asset, name)
        ) is None:
            return
        editing = functools.partial(self._studio.conversions.edit, asset, name, options)
        if made := await self.tasks.run(
            "Editing", lambda progress: self._run(editing(functools.partial(progress, asset.filename)))
        ):
            self.tasks.say(f"Made {made.filename}. The original is unchanged.")
            self.made.emit(made)

    @on_chosen
    async def delete(self, chosen: Chosen) -> None:
        if chosen.assets[0].trashed_at:
            await self.remove_for_good(chosen.ids, chosen.words)
            return
        await self._run(self._studio.curation.delete(chosen.ids))
        self._deletions.append(chosen)
        self.deleted.emit()
        self.tasks.say(f"Moved {chosen.words} to the trash.", ("Undo", self.undo))

    @on_chosen
    async def put_back(self, chosen: Chosen) -> None:
        await self._put_back(chosen)

    def undo(self) -> None:
        if self._deletions:
            spawn(self._put_back(self._deletions.pop()))

    async def remove_for_good(self, asset_ids: list[str] | None, words: str) -> None:
        if await confirm(
            self.tasks, "Delete for good?", f"This removes {words}, and cannot be undone.", "Delete for good"
        ):
            removed = await self._run(self._studio.curation.empty_trash(asset_ids))
            self._deletions.clear()
            spared = f" Kept {removed.spared:,} that an unfinished job needs." if removed.spared else ""
            self.tasks.say(f"Freed {size_text(removed.freed_bytes)}.{spared}")

    @on_chosen
    async def offer_all(self, chosen: Chosen, where: QWidget | QPoint) -> None:
        menu = new_menu(self.tasks)
        if chosen.assets[0].trashed_at:
            menu.addAction("Put back", self.put_back)
        else:
            await self._fill_commands(menu, chosen)
        menu.addSeparator()
        menu.addAction("Delete for good…\tDel" if chosen.assets[0].trashed_at else "Delete\tDel", self.delete)
        menu.popup(where) if isinstance(where, QPoint) else pop_below(menu, where)

    async def _put_back(self, chosen: Chosen) -> None:
        await self._run(self._studio.curation.undelete(chosen.ids))
        self.tasks.say(f"Put back {chosen.words}.")

    async def _fill_commands(self, menu: QMenu, chosen: Chosen) -> None:
        is_one = not chosen.ids[1:]
        commands: list[tuple[bool, str, Callable[[], None]]] = [
            (is_one, "View large\tEnter", self.view),
            (can_compare(chosen.assets), "Compare\tCtrl+M", self.compare),
            (True, "Keep or unkeep\tCtrl+S", self.toggle_star),
            (True, "Tag…\tCtrl+T", lambda: self.label("tag")),
            (True, "Add to a collection…\tCtrl+L", lambda: self.label("collection")),
            (is_one, "Rename…\tF2", self.rename),
            (True, "Export…\tCtrl+Shift+E", self.export),
            (True, "Copy\tCtrl+C", self.copy),
            (is_one, "Copy the embed code", self.copy_embed),
        ]
        for applies, words, work in commands:
            if applies:
                menu.addAction(words, work)
        await self._fill_formats(menu.addMenu("Convert to"), chosen)
        if is_one and edits_for(chosen.assets[0]):
            self._fill_edits(menu.addMenu("Edit"), chosen)

    async def _fill_formats(self, menu: QMenu, chosen: Chosen) -> None:
        offers = await self._run(self._studio.conversions.offers_for_any(chosen.assets))
        for offer in offers:
            has_rival = sum(other.key.format == offer.key.format for other in offers) > 1
            words = f"{offer.name} ({offer.key.plugin})" if has_rival else offer.name
            menu.addAction(menu_text(words), functools.partial(self.convert, offer, has_rival))
        if not offers:
            menu.addAction("Nothing converts this type").setEnabled(False)

    def _fill_edits(self, menu: QMenu, chosen: Chosen) -> None:
        for name in edits_for(chosen.assets[0]):
            menu.addAction(EDIT_NAMES[name], functools.partial(self.edit, name))


def _only(chosen: Chosen) -> Asset:
    if chosen.ids[1:]:
        raise StudioError("invalid_input", "Select just one asset for that.")
    return chosen.assets[0]
