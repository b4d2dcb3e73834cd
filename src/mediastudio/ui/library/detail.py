"""The detail pane: one asset with its history, or several with what can be done to them all."""

import functools
import json
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLayout, QPushButton, QWidget

from mediastudio.library.amounts import counted, size_text
from mediastudio.library.asset import Asset
from mediastudio.library.framing import can_be_framed
from mediastudio.library.joining import join_problem
from mediastudio.library.labels import LabelKind
from mediastudio.library.lineage import Lineage
from mediastudio.library.query import Match
from mediastudio.library.recipes import Recipe
from mediastudio.media.formats import FORMAT_NAMES
from mediastudio.ui.asset_preview import open_in_preview
from mediastudio.ui.compare.comparable import can_compare
from mediastudio.ui.library.actions import AssetActions, can_be_filmed, is_made_here, is_rendered_film
from mediastudio.ui.library.asset_text import (
    created_text,
    lineage_cost_text,
    match_text,
    origin_text,
    owner_text,
    run_text,
)
from mediastudio.ui.library.asset_tile import AssetTile, in_rows
from mediastudio.ui.library.chosen_assets import edits_for
from mediastudio.ui.library.lineage_view import LineageGraph
from mediastudio.ui.library.recipe_view import FactsTable, edit_facts, recipe_facts
from mediastudio.ui.players.preview import Preview
from mediastudio.ui.queue.recovered import UNCONFIRMED, confirmation_offers
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.voice_names import voice_names_in
from mediastudio.ui.widgets.buttons import IconButton, button
from mediastudio.ui.widgets.dragging import DragSource
from mediastudio.ui.widgets.formatting import clock, measures_text, shortened
from mediastudio.ui.widgets.labels import ElidedLabel, Label, WrappingLabel, menu_text, tooltip
from mediastudio.ui.widgets.layout import LayoutItem, column, discard, row, scrolling
from mediastudio.ui.widgets.notice import EmptyState, Notice, Offer

MOST_TILES = 12


class AssetDetails(NamedTuple):
    """All that the pane shows, so that it is built again only when something has changed."""

    total: int
    assets: list[Asset]  # At most `MOST_TILES` of the selected assets.
    labels: list[tuple[LabelKind, str]]
    can_go_back: bool
    recipe: Recipe | None = None
    derivatives: Sequence[Asset] = ()
    format_names: dict[str, str] | None = None
    lineage: Lineage | None = None
    match: Match | None = None
    voice_names: dict[str, str] | None = None  # For the voices in the recipe.

    @property
    def title(self) -> str:
        if len(self.assets) == 1:
            return self.assets[0].filename
        is_run = self.total == len(self.assets) and len({asset.run for asset in self.assets}) == 1
        return run_text(self.assets[-1], self.total) if is_run else counted(self.total, "asset")


class DetailSections:
    def __init__(
        self,
        link: StudioLink,
        actions: AssetActions,
        open_: Callable[[Asset], object],
        open_moment: Callable[[Match], object],
    ) -> None:
        self._link = link
        self._actions = actions
        self._open = open_
        self._open_moment = open_moment

    def of(self, details: AssetDetails) -> list[LayoutItem]:
        if not details.assets:
            return []
        return self._for_one(details) if len(details.assets) == 1 else self._for_several(details)

    def _for_one(self, details: AssetDetails) -> list[LayoutItem]:
        [asset] = details.assets
        actions = self._actions
        sizes = " · ".join(dict.fromkeys([measures_text(asset), size_text(asset.size)]))
        edit = [_menu_button("Edit", actions.offer_edits)] if edits_for(asset) else []
        use = _menu_button("Use", actions.offer_uses)
        buttons = [self._keep(details), use, *edit, button("Export", actions.export)]
        items: list[LayoutItem] = [
            ElidedLabel(sizes, "muted"),
            row(*(self._in_trash() if asset.trashed_at else buttons), None, spacing=6),
        ]
        if asset.caution:
            items.append(WrappingLabel(asset.caution, "warning"))
        if asset.unconfirmed and asset.job_id:
            answers = [button(words, work) for words, work in confirmation_offers(self._link, asset.job_id)]
            items += [WrappingLabel(UNCONFIRMED, "warning"), row(*answers, None, spacing=6)]
        reading = [button("Transcript", actions.transcribe)] if asset.info.duration else []
        film = [button("Open the film", actions.open_film)] if is_rendered_film(asset) else []
        if edits_for(asset) and not asset.trashed_at:
            items.insert(2, row(*film, *reading, button("Ask about it", actions.ask), None, spacing=6))
        return [
            *items,
            *(_notice(*remark) for remark in self._remarks(asset, details.match)),
            *([] if asset.trashed_at else self._labels(details)),
            *self._recipe(asset, details.recipe, details.voice_names or {}),
            *([] if asset.trashed_at else self._derivatives(details)),
            *self._lineage(details),
        ]

    def _remarks(self, asset: Asset, match: Match | None) -> Iterator[tuple[str, Offer | None]]:
        if match and match.excerpt:
            opening = (f"Open at {clock(match.seconds or 0)}", functools.partial(self._open_moment, match))
            offers: dict[str, Offer] = {"speech": opening, "answer": ("Open the answers", self._actions.ask)}
            yield f"{match_text(match)}: {shortened(match.excerpt)}", offers.get(match.place)
        if asset.note:
            yield asset.note, None
        if asset.temporary:
            yield "This is temporary until you keep, tag or use it.", None

    def _for_several(self, details: AssetDetails) -> list[LayoutItem]:
        assets = details.assets
        actions = self._actions
        tiles = [
            AssetTile(
                self._link, asset, caption="★ " * asset.starred + asset.filename, on_open=self._open, width=84
            )
            for asset in assets
        ]
        unseen = details.total - len(assets)
        more = WrappingLabel(f"And {unseen:,} more" if unseen else "", "muted")
        if assets[0].trashed_at:
            return [in_rows(tiles, 3), more, row(*self._in_trash(), None, spacing=6)]
        compare = button("Compare", actions.compare, "accent")
        compare.setEnabled(can_compare(assets))
        obstacle = "" if can_compare(assets) else "Compare takes two to four pictures, or clips."
        first = row(compare, self._keep(details), button("Export", actions.export), None, spacing=6)
        convert = _menu_button("Convert to", actions.offer_formats)
        join = [] if join_problem(assets) else [button("Join…", actions.join)]
        film = [button("Make a film", actions.make_film, "link")] if can_be_filmed(assets) else []
        crop = [button("Crop or resize…", actions.crop)] if any(map(can_be_framed, assets)) else []
        second = row(convert, button("Delete", actions.delete), None, spacing=6)
        return [
            in_rows(tiles, 3),
            more,
            first,
            *([row(*crop, *join, None, spacing=6)] if crop or join else []),
            second,
            row(
                *film,
                button("Use as the rows of a workflow", actions.make_workflow, "link"),
                None,
                spacing=12,
            ),
            WrappingLabel(obstacle, "muted"),
            *self._labels(details),
        ]

    def _keep(self, details: AssetDetails) -> QPushButton:
        is_kept = all(asset.starred for asset in details.assets)
        return button("★ Kept" if is_kept else "☆ Keep", self._actions.toggle_star)

    def _in_trash(self) -> list[QPushButton]:
        return [
            button("Put back", self._actions.put_back, "accent"),
            button("Delete for good", self._actions.delete),
        ]

    def _labels(self, details: AssetDetails) -> list[LayoutItem]:
        items: list[LayoutItem] = []
        kinds: dict[LabelKind, str] = {"tag": "Tags", "collection": "Collections"}
        for kind, heading in kinds.items():
            add = button("Add…", functools.partial(self._actions.label, kind), "link")
            add.setAccessibleName(f"Add to {heading.lower()}")
            items.append(_heading(heading, add))
            if names := [name for each, name in details.labels if each == kind]:
                items.append(_chips(names, functools.partial(self._actions.unlabel, kind)))
        return items

    def _recipe(self, asset: Asset, recipe: Recipe | None, voice_names: dict[str, str]) -> list[LayoutItem]:
        facts = {origin_text(asset): f"{created_text(asset)} · {owner_text(asset.owner)}"}
        facts |= {"From folder": asset.folder} if asset.folder else {}
        facts |= edit_facts(asset.edit["options"]) if asset.edit else {}
        if recipe is None:
            return [_heading("Origin"), FactsTable(facts)]
        text = json.dumps(recipe, indent=2, ensure_ascii=False)
        copy = button("Copy", lambda: QGuiApplication.clipboard().setText(text), "link")
        copy.setAccessibleName("Copy the recipe as JSON")
        # What a task made has no form to fill.
        reuse = [] if "task" in recipe else [button("Reuse settings", self._actions.reuse, "link")]
        return [
            _heading("Recipe", copy, *reuse),
            FactsTable(recipe_facts(recipe, voice_names) | facts),
        ]

    def _derivatives(self, details: AssetDetails) -> list[LayoutItem]:
        if not details.format_names and not details.derivatives:
            return []
        names = FORMAT_NAMES | (details.format_names or {})
        derivatives = [(made, made.derivation.format) for made in details.derivatives if made.derivation]
        tiles = [
            AssetTile(
                self._link, made, caption=names.get(format, made.filename), on_open=self._open, width=84
            )
            for made, format in derivatives
        ]
        convert = _menu_button("Convert to", self._actions.offer_formats, "link")
        return [_heading("Derivatives", convert), in_rows(tiles, 3)]

    def _lineage(self, details: AssetDetails) -> list[LayoutItem]:
        lineage = details.lineage
        if lineage is None or not (lineage.edges or details.assets[0].job_id):
            return []
        graph = [LineageGraph(self._link, lineage, self._open)] if lineage.edges else []
        can_repeat = is_made_here(details.assets[0]) and not details.assets[0].trashed_at
        repeat = [button("Do this again for…", self._actions.repeat, "link")] if can_repeat else []
        return [_heading("Lineage", *repeat), *graph, WrappingLabel(lineage_cost_text(lineage), "muted")]


def _notice(remark: str, offer: Offer | None) -> QWidget:
    """Wraps a notice in a parent. Without one, it would flash up as a window and take the focus."""
    notice = Notice()
    holder = QWidget()
    column(notice, on=holder)
    notice.say(remark, offer)
    return holder


def _heading(text: str, *links: QWidget) -> QLayout:
    return row(Label(text, "heading"), None, *links, spacing=12, margins=(0, 6, 0, 0))


def _menu_button(text: str, offer: Callable[[QWidget], object], role: str = "") -> QPushButton:
    made = button(f"{text} ▾", lambda: offer(made), role)
    return made


def _chips(names: Sequence[str], remove: Callable[[str], object]) -> QLayout:
    """Lays the labels out in as many rows as the pane's least width needs."""
    lines: list[list[QWidget]] = [[]]
    for name in names[:60]:
        chip = button(f"{menu_text(name, 24)}  ×", functools.partial(remove, name), "chip")
        chip.setAccessibleName(f"Remove {name}")
        chip.setToolTip(tooltip(chip.accessibleName()))
        if lines[-1] and sum(each.sizeHint().width() + 8 for each in (*lines[-1], chip)) > 270:
            lines.append([])
        lines[-1].append(chip)
    return column(*(row(*line, None, spacing=4) for line in lines), spacing=4)


class DetailPane(QWidget):
    opened = Signal(object)  # An asset to show in place of the selection, or None to go back to that.
    moment_opened = Signal(object)  # Carries a search match in speech.

    def __init__(self, link: StudioLink, actions: AssetActions, mime: Callable[[], QMimeData | None]) -> None:
        super().__init__()
        self._link = link
        self._sections = DetailSections(link, actions, self.opened.emit, self.moment_opened.emit)
        self._loading_task = LatestTask(self)
        self._previewing_task = LatestTask(self)
        self.details: AssetDetails | None = None
        self._previewed: tuple[str, str, str | None] | None = None
        self.back_button = IconButton("arrow-left", "Back to the selection", lambda: self.opened.emit(None))
        self.title = ElidedLabel(role="heading")
        self.empty = EmptyState()
        self.preview = Preview(link, mime)
        self.view_button = IconButton("arrows-out-simple", "View large (Enter)", actions.view)
        self.more_button = IconButton("dots-three", "More", lambda: actions.offer_all(self.more_button))
        self.preview.setFixedHeight(232)
        self.body = QWidget()
        content = QWidget()
        self._column = column(self.preview, self.body, None, on=content, spacing=12, margins=(16, 0, 16, 16))
        self._area = scrolling(content)
        self._page = QWidget()
        heading = (self.back_button, self.title, None, self.view_button, self.more_button)
        column(row(*heading, spacing=4, margins=(16, 16, 12, 0)), self._area, on=self._page, spacing=12)
        column(self._page, self.empty, on=self)
        advice = "Choose an asset to see its recipe and lineage, or several to tag, compare or export."
        self.empty.say("hand-pointing", "Nothing selected", advice)
        self._page.hide()
        DragSource(self.title, mime)

    def show_numbers(self, numbers: Sequence[int], text: str, can_go_back: bool) -> None:
        self._loading_task.start(self._load(numbers, text, can_go_back))

    async def _load(self, numbers: Sequence[int], text: str, can_go_back: bool) -> None:
        run = self._link.run
        studio = self._link.studio
        assets = await run(studio.browsing.numbered(numbers[:MOST_TILES]))
        labels = await run(studio.curation.labels_of(await run(studio.browsing.ids_of(numbers))))
        details = AssetDetails(total=len(numbers), assets=assets, labels=labels, can_go_back=can_go_back)
        if len(assets) == 1:
            [asset] = assets
            self._show_preview(asset)
            recipe = await run(studio.recipes.of_asset(asset))
            details = details._replace(
                recipe=recipe,
                voice_names=await voice_names_in(self._link, [recipe]),
                derivatives=await run(studio.conversions.derivatives(asset)),
                format_names={o.key.format: o.name for o in await run(studio.conversions.offers(asset))},
                lineage=await run(studio.browsing.lineage(asset)),
                match=(await run(studio.browsing.matches(assets, text))).get(asset.id),
            )
        else:
            self._previewing_task.cancel()
            self.preview.stop()
            self._previewed = None
        if details != self.details:
            self._show(details)

    def _show_preview(self, asset: Asset) -> None:
        if self._previewed != (asset.id, asset.sha256, asset.damage):
            self._previewed = (asset.id, asset.sha256, asset.damage)
            self._previewing_task.start(open_in_preview(self.preview, self._link, asset, play=False))

    def _show(self, details: AssetDetails) -> None:
        is_one = len(details.assets) == 1
        is_same = bool(self.details and [a.id for a in details.assets] == [a.id for a in self.details.assets])
        if not is_same:
            self._area.verticalScrollBar().setValue(0)
        stop = next((n for n, widget in enumerate(self._tab_stops()) if widget.hasFocus()), None)
        if stop is not None or (self.back_button.hasFocus() and not details.can_go_back):
            self.more_button.setFocus()  # Otherwise Qt would pass the focus on to another pane.
        self.details = details
        self.title.setText(details.title)
        self.title.setToolTip(tooltip(details.title) if is_one else "")
        self._page.setVisible(bool(details.assets))
        self.empty.setVisible(not details.assets)
        self.back_button.setVisible(details.can_go_back)
        for widget in (self.preview, self.view_button):
            widget.setVisible(is_one)
        self._build_body(details)
        if stop is not None and is_same and (stops := self._tab_stops()):
            stops[min(stop, len(stops) - 1)].setFocus()

    def _build_body(self, details: AssetDetails) -> None:
        discard(self.body)
        self.body = QWidget()
        column(*self._sections.of(details), on=self.body, spacing=10)
        self._column.insertWidget(1, self.body)
        self.body.show()

    def _tab_stops(self) -> list[QWidget]:
        shown = (widget for widget in self.body.findChildren(QWidget) if widget.isVisible())
        return [widget for widget in shown if widget.focusPolicy() & Qt.FocusPolicy.TabFocus]
