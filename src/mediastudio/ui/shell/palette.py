"""Ctrl+K: one box that finds any model, voice, film, workflow, asset or command."""

import functools
from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QDialog,
    QListWidget,
    QMenu,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from mediastudio.backends.models import Voice
from mediastudio.catalog.money import dollar_rate_text
from mediastudio.library.amounts import counted
from mediastudio.library.asset import Asset
from mediastudio.library.query import Match, Query
from mediastudio.library.search_terms import LONGEST_QUERY
from mediastudio.studio.films.store import ListedFilm
from mediastudio.ui.library.asset_text import match_text
from mediastudio.ui.shell.menu_commands import commands_in
from mediastudio.ui.shell.workspaces import Workspaces
from mediastudio.ui.studio_link import LatestTask, StudioLink, spawn
from mediastudio.ui.theme.icons import KIND_ICONS, draw_icon
from mediastudio.ui.widgets.dialogs import accepted
from mediastudio.ui.widgets.formatting import measures_text
from mediastudio.ui.widgets.inputs import line_edit
from mediastudio.ui.widgets.labels import WrappingLabel
from mediastudio.ui.widgets.layout import column, styled
from mediastudio.ui.widgets.painting import RIGHT, draw_text, fill_rounded, set_font_size
from mediastudio.voices.search import VoiceQuery, matching
from mediastudio.workflows.workflow import ListedSheet

Index = QModelIndex | QPersistentModelIndex
_MOVES = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
MOST_OF_A_KIND = 6


class PaletteMatch(NamedTuple):
    icon: str
    name: str
    detail: str
    open: Callable[[], object]


class PaletteSearch:
    """Finds the commands, models, films, workflows, voices and assets that match a query."""

    def __init__(self, link: StudioLink, menu: QMenu, workspaces: Workspaces) -> None:
        self._link = link
        self._menu = menu
        self._workspaces = workspaces
        self._voices: list[Voice] | None = None
        self._films: list[ListedFilm] | None = None
        self._workflows: list[ListedSheet] | None = None

    def commands(self, text: str) -> list[PaletteMatch]:
        """The commands of the current workspace come first."""
        wanted = text.casefold().split()
        found = [
            command
            for command in commands_in(self._menu)
            if all(f" {word}" in f" {command.group} {command.text}".casefold() for word in wanted)
        ]
        found.sort(key=lambda command: command.group.casefold() != self._workspaces.current)
        return [
            PaletteMatch(
                icon="caret-right",
                name=command.text,
                detail=" · ".join(filter(None, [command.group, command.keys])),
                open=command.action.trigger,
            )
            for command in found
        ]

    async def everything(self, text: str) -> list[PaletteMatch]:
        """Names that begin with the query come first."""
        if not text.strip():
            return self.commands("")
        kinds = (
            self.commands(text),
            self._models(text),
            await self._films_for(text),
            await self._workflows_for(text),
            await self._voices_for(text),
            await self._assets(text),
        )
        found = [match for kind in kinds for match in kind[:MOST_OF_A_KIND]]
        return sorted(found, key=lambda match: not match.name.casefold().startswith(text.strip().casefold()))

    def _models(self, text: str) -> list[PaletteMatch]:
        create = self._workspaces.create

        def choose(model_id: str) -> None:
            self._workspaces.show_form()
            create.choose(model_id)

        return [
            PaletteMatch(
                icon="sparkle",
                name=model.name,
                detail=f"Model · {dollar_rate_text(model.price)}",
                open=functools.partial(choose, model.id),
            )
            for model in create.browser.overview.index.search(text)[:MOST_OF_A_KIND]
        ]

    async def _films_for(self, text: str) -> list[PaletteMatch]:
        if self._films is None:
            self._films = await self._link.run(self._link.studio.film_store.listing())
        return [
            PaletteMatch(
                icon="film-strip",
                name=each.name,
                detail=f"Film · {counted(each.shots, 'shot')}",
                open=functools.partial(self._workspaces.open_film, each.id),
            )
            for each in self._films
            if all(word in each.name.casefold() for word in text.casefold().split())
        ]

    async def _workflows_for(self, text: str) -> list[PaletteMatch]:
        if self._workflows is None:
            self._workflows = await self._link.run(self._link.studio.sheets.listing())
        return [
            PaletteMatch(
                icon="table",
                name=each.name,
                detail=f"Workflow · {counted(each.steps, 'step')}",
                open=functools.partial(self._workspaces.open_workflow, each.id),
            )
            for each in self._workflows
            if all(word in each.name.casefold() for word in text.casefold().split())
        ]

    async def _voices_for(self, text: str) -> list[PaletteMatch]:
        def reveal(voice: Voice) -> None:
            spawn(self._workspaces.show_voices().show_list().browser.reveal(voice))

        if self._voices is None:
            self._voices = await self._link.run(self._link.studio.voices.listing(online=False))
        return [
            PaletteMatch(
                icon="microphone",
                name=voice.name,
                detail=f"Voice · {voice.description[:40]}".rstrip(" ·"),
                open=functools.partial(reveal, voice),
            )
            for voice in matching(self._voices, VoiceQuery(text))
        ]

    async def _assets(self, text: str) -> list[PaletteMatch]:
        browsing = self._link.studio.browsing
        assets = await self._link.run(browsing.find(Query(text), MOST_OF_A_KIND))
        matches = await self._link.run(browsing.matches(assets, text, excerpts=False))
        return [self._asset(asset, matches.get(asset.id), text) for asset in assets]

    def _asset(self, asset: Asset, match: Match | None, text: str) -> PaletteMatch:
        open_asset = functools.partial(self._workspaces.show_asset, asset)
        if match and match.transcript_id:
            open_asset = functools.partial(self._workspaces.open_transcript, match.transcript_id, text)
        return PaletteMatch(
            icon=KIND_ICONS.get(asset.kind, "file-text"),
            name=asset.filename,
            detail=match_text(match) if match and match.place != "name" else measures_text(asset),
            open=open_asset,
        )


class _MatchPainter(QStyledItemDelegate):
    def __init__(self, palette: "Palette") -> None:
        super().__init__(palette)
        self._palette = palette

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 34)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        match = self._palette.found[index.row()]
        box = option.rect
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            fill_rounded(painter, box, "selected", radius=6)
        draw_icon(painter, QRect(box.x(), box.y(), 34, box.height()), match.icon, "muted")
        taken = draw_text(painter, box.adjusted(36, 0, -box.width() // 4, 0), match.name, "text")
        set_font_size(painter, 12)
        draw_text(painter, box.adjusted(52 + taken, 0, -10, 0), match.detail, "muted", align=RIGHT)
        painter.restore()


class Palette(QDialog):
    def __init__(self, parent: QWidget, finder: PaletteSearch) -> None:
        super().__init__(parent)
        self.setWindowTitle("Find anything")
        self._finder = finder
        self._searching_task = LatestTask(self)
        self.found: list[PaletteMatch] = []
        self._opens_when_found = False
        self.search = line_edit(
            "Find anything", "A model, a voice, a film, a workflow, an asset or a command"
        )
        self.note = WrappingLabel(role="muted")
        self.search.setMaxLength(LONGEST_QUERY)
        self.list = styled(QListWidget(), "bare")
        self.list.setAccessibleName("Matches")
        self.list.setItemDelegate(_MatchPainter(self))
        self.list.setUniformItemSizes(True)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        column(self.search, self.note, self.list, on=self, spacing=10, margins=12)
        self.resize(620, 420)
        self.search.textChanged.connect(lambda text: self._searching_task.start(self._find(text)))
        self.search.returnPressed.connect(self._open)
        self.list.clicked.connect(lambda: self.accept())
        self._show(self._finder.commands(""))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _MOVES:
            self.list.keyPressEvent(event)
            event.accept()
        else:
            super().keyPressEvent(event)

    def _open(self) -> None:
        """Opens the current match. If Enter came before the matches, it opens the first once they are in."""
        self._opens_when_found = self._searching_task.is_busy
        if self.found and not self._opens_when_found:
            self.accept()

    async def _find(self, text: str) -> None:
        self._show(await self._finder.everything(text))
        if self._opens_when_found and self.found:
            self.accept()
        self._opens_when_found = False

    def _show(self, found: list[PaletteMatch]) -> None:
        self.list.clear()
        self.found = found
        self.list.addItems([f"{match.name}. {match.detail}" for match in found])
        self.list.setCurrentRow(0)
        self.note.say("" if found else "Nothing matches. Create and Voices also search CoreSpeed itself.")


async def find_anything(parent: QWidget, finder: PaletteSearch) -> None:
    palette = Palette(parent, finder)
    if await accepted(palette):
        palette.found[palette.list.currentRow()].open()
