"""What can be done to the chosen assets, and the menus that offer it. Buttons and keys come here too."""

import functools
from collections.abc import Awaitable, Callable, Sequence
from typing import Concatenate, ParamSpec

from PySide6.QtCore import QObject, QPoint, QSettings, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QWidget

from mediastudio.errors import StudioError
from mediastudio.films.film import FILM_MODEL
from mediastudio.library.amounts import counted
from mediastudio.library.asset import Asset
from mediastudio.library.derivatives import Offer
from mediastudio.library.framing import can_be_framed
from mediastudio.library.joining import MOST_JOINED, join_problem
from mediastudio.library.labels import LabelKind
from mediastudio.ui.compare.comparable import can_compare
from mediastudio.ui.export.dialog import ask_export
from mediastudio.ui.keys import with_keys
from mediastudio.ui.library.asset_text import EDIT_NAMES
from mediastudio.ui.library.chosen_assets import SAMPLED, ChosenAssets, edits_for
from mediastudio.ui.library.name_dialogs import ask_label, ask_name
from mediastudio.ui.library.removals import Removals
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.widgets.dragging import assets_mime
from mediastudio.ui.widgets.labels import menu_text
from mediastudio.ui.widgets.menus import new_menu, pop_below
from mediastudio.ui.widgets.notice import open_folder_offer
from mediastudio.ui.widgets.status_area import StatusArea

P = ParamSpec("P")


def is_made_here(asset: Asset) -> bool:
    return bool(asset.job_id or asset.parent_id)


def is_rendered_film(asset: Asset) -> bool:
    return asset.model_id == FILM_MODEL


def can_be_filmed(assets: Sequence[Asset]) -> bool:
    return any(asset.kind in ("image", "video") for asset in assets)


def on_chosen(
    work: "Callable[Concatenate[AssetActions, ChosenAssets, P], Awaitable[None]]",
) -> "Callable[Concatenate[AssetActions, P], None]":
    """Makes a method run in the background on the assets that are chosen now, and show any error."""

    def start(actions: "AssetActions", /, *args: P.args, **kwargs: P.kwargs) -> None:
        numbers = actions.numbers()

        async def run() -> None:
            await work(actions, await actions.load(numbers), *args, **kwargs)

        actions.status_area.attempt(run)

    return start


class AssetActions(QObject):
    made = Signal(object)  # New assets, to be selected.
    viewed = Signal(object)  # Carries a list with the number of the asset at which the viewer was closed.
    reuse_requested = Signal(object)  # A recipe.
    use_requested = Signal(object, object)  # An asset, and the widget for a menu to open under.
    transcript_requested = Signal(object)  # The assets.
    question_requested = Signal(object)
    repeat_requested = Signal(object)  # A result, to be made again for other rows.
    new_film_requested = Signal(object)  # The ids of the assets that are to be its shots.
    film_requested = Signal(object)  # A rendered film, to be opened for editing.
    workflow_requested = Signal(object)  # The ids of the assets that are to be its rows.

    def __init__(
        self,
        link: StudioLink,
        status_area: StatusArea,
        window_settings: QSettings,
        numbers: Callable[[], list[int]],
        listed: Callable[[], Sequence[int]],
        shows_trash: Callable[[], bool],
    ) -> None:
        super().__init__(status_area)
        self.status_area = status_area
        self.numbers = numbers
        self._listed = listed
        self._shows_trash = shows_trash
        self._link = link
        self._run = link.run
        self._studio = link.studio
        self.removals = Removals(link, status_area)
        self._window_settings = window_settings

    async def load(self, numbers: list[int]) -> ChosenAssets:
        ids = await self._run(self._studio.browsing.ids_of(numbers))
        if not (assets := await self._run(self._studio.browsing.numbered(numbers[:SAMPLED]))):
            raise StudioError("invalid_input", "Select an asset first.")
        return ChosenAssets(numbers=numbers, ids=ids, assets=assets)

    @on_chosen
    async def view(self, chosen: ChosenAssets) -> None:
        from mediastudio.ui.library.viewer import view

        first = chosen.assets[0].number
        last = await view(self.status_area, self._link, first, self._listed())
        if last != first:
            self.viewed.emit([last])

    @on_chosen
    async def compare(self, chosen: ChosenAssets) -> None:
        from mediastudio.ui.compare.dialog import compare

        if not can_compare(chosen.assets):
            raise StudioError("invalid_input", "To compare, select two to four pictures, or clips.")
        await compare(self.status_area, self._link, chosen.assets)

    @on_chosen
    async def toggle_star(self, chosen: ChosenAssets) -> None:
        await self._run(self._studio.curation.set_starred(chosen.ids, not chosen.is_starred))

    @on_chosen
    async def label(self, chosen: ChosenAssets, kind: LabelKind) -> None:
        chosen.refuse_if_trashed()
        facets = await self._run(self._studio.browsing.facets())
        known = facets.tags if kind == "tag" else facets.collections
        names = await ask_label(self.status_area, kind, chosen.words, list(known))
        for name in names:
            await self._run(self._studio.curation.label(chosen.ids, kind, name))
        if names and not chosen.is_one:
            self.status_area.say(f"Put “{', '.join(names)}” on {chosen.words}.")

    @on_chosen
    async def unlabel(self, chosen: ChosenAssets, kind: LabelKind, name: str) -> None:
        await self.removals.unlabel(chosen, kind, name)

    @on_chosen
    async def rename(self, chosen: ChosenAssets) -> None:
        asset = chosen.only()
        if name := await ask_name(self.status_area, asset.filename):
            await self._run(self._studio.curation.rename(asset.id, name))

    @on_chosen
    async def reuse(self, chosen: ChosenAssets) -> None:
        if (recipe := await self._run(self._studio.recipes.of_asset(chosen.only()))) is None:
            raise StudioError("no_recipe", f"{chosen.words} was not generated, so it has no settings.")
        self.reuse_requested.emit(recipe)

    @on_chosen
    async def repeat(self, chosen: ChosenAssets) -> None:
        chosen.refuse_if_trashed()
        if not is_made_here(chosen.only()):
            raise StudioError(
                "no_recipe", f"{chosen.words} was not made here, so there is nothing to do again."
            )
        self.repeat_requested.emit(chosen.only())

    @on_chosen
    async def make_film(self, chosen: ChosenAssets) -> None:
        chosen.refuse_if_trashed()
        self.new_film_requested.emit(chosen.ids)

    @on_chosen
    async def open_film(self, chosen: ChosenAssets) -> None:
        if not is_rendered_film(chosen.only()):
            raise StudioError("film_not_found", f"{chosen.words} was not made from a film.")
        self.film_requested.emit(chosen.only())

    @on_chosen
    async def make_workflow(self, chosen: ChosenAssets) -> None:
        chosen.refuse_if_trashed()
        self.workflow_requested.emit(chosen.ids)

    @on_chosen
    async def offer_uses(self, chosen: ChosenAssets, anchor: QWidget) -> None:
        chosen.refuse_if_trashed()
        self.use_requested.emit(chosen.only(), anchor)

    @on_chosen
    async def transcribe(self, chosen: ChosenAssets) -> None:
        chosen.refuse_if_trashed()
        self.transcript_requested.emit(await self._run(self._studio.browsing.numbered(chosen.numbers)))

    @on_chosen
    async def ask(self, chosen: ChosenAssets) -> None:
        chosen.refuse_if_trashed()
        if not edits_for(chosen.only()):
            raise StudioError("invalid_input", "Questions are about pictures, video and recordings.")
        self.question_requested.emit(chosen.only())

    @on_chosen
    async def export(self, chosen: ChosenAssets) -> None:
        export = await ask_export(
            self.status_area,
            self._link,
            chosen.assets,
            asset_ids=chosen.ids,
            window_settings=self._window_settings,
        )
        if export is None:
            return
        saving = functools.partial(export.run, self._link, chosen.ids)
        outcome = await self.status_area.run("Exporting", saving, "Stopped. The files saved so far are kept.")
        if outcome:
            self.status_area.report(
                export.sentence(outcome.done), outcome.failures, open_folder_offer(export.folder)
            )

    @on_chosen
    async def copy(self, chosen: ChosenAssets) -> None:
        if len(chosen.ids) > SAMPLED:
            raise StudioError("too_large", f"At most {SAMPLED} files can be copied. Export them instead.")
        paths = {asset.id: await self._run(self._studio.assets.path(asset)) for asset in chosen.assets}
        QGuiApplication.clipboard().setMimeData(assets_mime(paths))
        self.status_area.say(f"Copied {chosen.words}. Paste in a file field or another program.")

    @on_chosen
    async def copy_embed(self, chosen: ChosenAssets) -> None:
        QGuiApplication.clipboard().setText(await self._run(self._studio.assets.embed(chosen.only())))
        self.status_area.say(f"Copied the embed code of {chosen.words}.")

    @on_chosen
    async def offer_formats(self, chosen: ChosenAssets, anchor: QWidget) -> None:
        chosen.refuse_if_trashed()
        offers = await self._offers(chosen)
        menu = new_menu(self.status_area)
        _fill_format_menu(menu, self, offers)
        pop_below(menu, anchor)

    @on_chosen
    async def convert(self, chosen: ChosenAssets, offer: Offer, is_one_of_several: bool) -> None:
        """`is_one_of_several` says that other plugins make this format too, so the plugin must be named."""
        converting = functools.partial(
            self._studio.conversions.convert_all,
            plugin=offer.key.plugin if is_one_of_several else "",
            operation=offer.key.operation if is_one_of_several else "",
        )
        outcome = await self.status_area.run(
            "Converting", lambda progress: self._run(converting(chosen.ids, offer.key.format, progress))
        )
        if outcome:
            done, failures = outcome
            made = done[0].filename if len(done) == 1 else counted(len(done), "derivative")
            self.status_area.report(f"Made {made}." if done else "", failures)

    @on_chosen
    async def offer_edits(self, chosen: ChosenAssets, anchor: QWidget) -> None:
        chosen.refuse_if_trashed()
        if not chosen.is_one:
            await self._reframe_all(chosen)
            return
        if not edits_for(chosen.only()):
            raise StudioError("invalid_input", "Only pictures, sound and video can be edited.")
        menu = new_menu(self.status_area)
        _fill_edit_menu(menu, self, chosen)
        pop_below(menu, anchor)

    @on_chosen
    async def edit(self, chosen: ChosenAssets, name: str) -> None:
        from mediastudio.ui.editing.edit_dialog import ask_edit

        asset = chosen.only()
        options = {} if name == "sound" else await ask_edit(self.status_area, self._link, asset, name)
        if options is None:
            return
        editing = functools.partial(self._studio.conversions.edit, asset, name, options)
        made = await self.status_area.run(
            "Editing", lambda progress: self._run(editing(functools.partial(progress, asset.filename)))
        )
        if made:
            self._announce(made, chosen)

    @on_chosen
    async def crop(self, chosen: ChosenAssets) -> None:
        """One asset opens in the cropper, and several are given one shape or size."""
        chosen.refuse_if_trashed()
        if chosen.is_one and can_be_framed(chosen.only()):
            self.edit("crop")
        else:
            await self._reframe_all(chosen)

    async def _reframe_all(self, chosen: ChosenAssets) -> None:
        from mediastudio.ui.editing.framing_dialog import ask_framing

        if len(chosen.ids) <= SAMPLED and not any(map(can_be_framed, chosen.assets)):
            raise StudioError("invalid_input", "Only pictures and video can be cropped or resized.")
        framing = await ask_framing(self.status_area, self._link, chosen.assets, len(chosen.ids))
        if framing is None:
            return
        reframing = functools.partial(self._studio.conversions.reframe_all, chosen.ids, framing)
        reframed = await self.status_area.run(
            "Cropping" if framing.shape else "Resizing",
            lambda progress: self._run(reframing(progress)),
            "Stopped. The files made so far are kept.",
        )
        if reframed is None:
            return
        has_moved_on = self.numbers() != chosen.numbers
        showing = ("Show", lambda: self.made.emit(reframed.done)) if has_moved_on and reframed.done else None
        self.status_area.report(reframed.sentence, reframed.failures, showing)
        if reframed.done and not has_moved_on:
            self.made.emit(reframed.done)

    @on_chosen
    async def join(self, chosen: ChosenAssets) -> None:
        from mediastudio.ui.library.join_dialog import ask_join_order

        chosen.refuse_if_trashed()
        assets = await self._run(self._studio.browsing.numbered(chosen.numbers[: MOST_JOINED + 1]))
        if problem := join_problem(assets):
            raise StudioError("invalid_input", problem)
        if not (ordered := await ask_join_order(self.status_area, assets)):
            return
        joining = functools.partial(self._studio.conversions.join, ordered)
        made = await self.status_area.run(
            "Joining", lambda progress: self._run(joining(functools.partial(progress, chosen.words)))
        )
        if made:
            self._announce(made, chosen)

    def _announce(self, made: Asset, chosen: ChosenAssets) -> None:
        """Selects what was made, unless the person has chosen something else meanwhile."""
        has_moved_on = self.numbers() != chosen.numbers
        showing = ("Show", lambda: self.made.emit([made])) if has_moved_on else None
        originals = "The original is" if chosen.is_one else "The originals are"
        self.status_area.say(f"Made {made.filename}. {originals} unchanged.", showing)
        if not has_moved_on:
            self.made.emit([made])

    @on_chosen
    async def delete(self, chosen: ChosenAssets) -> None:
        if not chosen.is_trashed:
            await self.removals.delete(chosen)
        elif self._shows_trash():
            # Outside the trash, this is a second press of Delete before the grid has caught up.
            await self.removals.delete_for_good(chosen.ids, chosen.words)

    @on_chosen
    async def put_back(self, chosen: ChosenAssets) -> None:
        await self.removals.put_back(chosen)

    def undo(self) -> None:
        self.removals.undo()

    @on_chosen
    async def offer_all(self, chosen: ChosenAssets, where: QWidget | QPoint) -> None:
        offers = [] if chosen.is_trashed else await self._offers(chosen)
        menu = new_menu(self.status_area)
        _fill_context_menu(menu, self, chosen, offers)
        if isinstance(where, QPoint):
            menu.popup(where)
        else:
            pop_below(menu, where)

    async def _offers(self, chosen: ChosenAssets) -> list[Offer]:
        return await self._run(self._studio.conversions.offers_for_any(chosen.assets))


def _fill_context_menu(
    menu: QMenu, actions: AssetActions, chosen: ChosenAssets, offers: Sequence[Offer]
) -> None:
    if chosen.is_trashed:
        menu.addAction("Put back", actions.put_back)
    else:
        _add_commands(menu, actions, chosen)
        _fill_format_menu(menu.addMenu("Convert to"), actions, offers)
        if chosen.is_one and edits_for(chosen.assets[0]):
            _fill_edit_menu(menu.addMenu("Edit"), actions, chosen)
    menu.addSeparator()
    menu.addAction("Delete for good…\tDel" if chosen.is_trashed else "Delete\tDel", actions.delete)


def _fill_format_menu(menu: QMenu, actions: AssetActions, offers: Sequence[Offer]) -> None:
    for offer in offers:
        has_rival = sum(other.key.format == offer.key.format for other in offers) > 1
        words = f"{offer.name} ({offer.key.plugin})" if has_rival else offer.name
        menu.addAction(menu_text(words), functools.partial(actions.convert, offer, has_rival))
    if not offers:
        menu.addAction("Nothing converts this type").setEnabled(False)


def _fill_edit_menu(menu: QMenu, actions: AssetActions, chosen: ChosenAssets) -> None:
    for name in edits_for(chosen.assets[0]):
        menu.addAction(EDIT_NAMES[name], functools.partial(actions.edit, name))


def _add_commands(menu: QMenu, actions: AssetActions, chosen: ChosenAssets) -> None:
    def add(text: str, handler: Callable[[], None], applies: bool = True) -> None:
        if applies:
            menu.addAction(with_keys(text), handler)

    has_recording = any(asset.info.duration for asset in chosen.assets)
    can_be_asked_about = chosen.is_one and bool(edits_for(chosen.assets[0]))
    add("View large\tEnter", actions.view, applies=chosen.is_one)
    add("Compare\tCtrl+M", actions.compare, applies=can_compare(chosen.assets))
    add("Crop or resize…", actions.crop, applies=not chosen.is_one and any(map(can_be_framed, chosen.assets)))
    add("Join…", actions.join, applies=not join_problem(chosen.assets))
    add("Remove the star\tCtrl+S" if chosen.is_starred else "Keep\tCtrl+S", actions.toggle_star)
    add("Tag…\tCtrl+T", lambda: actions.label("tag"))
    add("Add to a collection…\tCtrl+L", lambda: actions.label("collection"))
    add("Rename…\tF2", actions.rename, applies=chosen.is_one)
    add("Transcript\tCtrl+Shift+W", actions.transcribe, applies=has_recording)
    add("Ask about it…\tCtrl+Shift+A", actions.ask, applies=can_be_asked_about)
    add("Do this again for…", actions.repeat, applies=chosen.is_one and is_made_here(chosen.assets[0]))
    add("Make a film", actions.make_film, applies=can_be_filmed(chosen.assets))
    add("Open the film", actions.open_film, applies=chosen.is_one and is_rendered_film(chosen.assets[0]))
    add("Use as the rows of a workflow", actions.make_workflow)
    add("Export…\tCtrl+Shift+E", actions.export)
    add("Copy\tCtrl+C", actions.copy)
    add("Copy the embed code", actions.copy_embed, applies=chosen.is_one)
