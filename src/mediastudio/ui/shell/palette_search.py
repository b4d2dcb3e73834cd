"""What the palette finds for a query: commands, models, voices and assets."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from mediastudio.backends.models import Voice
from mediastudio.catalog.money import rate_text
from mediastudio.library.asset import Asset
from mediastudio.library.query import Match, Query
from mediastudio.ui.library.asset_text import found_words
from mediastudio.ui.shell.commands import commands_in
from mediastudio.ui.studio_link import spawn
from mediastudio.ui.theme.icons import KIND_ICONS
from mediastudio.ui.widgets.formatting import measures
from mediastudio.voices.search import VoiceQuery

if TYPE_CHECKING:
    from mediastudio.ui.shell.workbench import Workbench

MOST_OF_A_KIND = 6


class PaletteMatch(NamedTuple):
    icon: str
    name: str
    detail: str
    open: Callable[[], object]


class PaletteSearch:
    def __init__(self, bench: "Workbench") -> None:
        self._bench = bench
        self._link = bench.link
        self._voices: list[Voice] | None = None

    def commands(self, text: str) -> list[PaletteMatch]:
        """Those of the workspace on show come first."""
        wanted = text.casefold().split()
        here = self._bench.window.workspace
        found = [
            command
            for command in commands_in(self._bench.menu)
            if all(f" {word}" in f" {command.group} {command.words}".casefold() for word in wanted)
        ]
        found.sort(key=lambda command: command.group.casefold() != here)
        return [
            PaletteMatch(
                "caret-right", c.words, " · ".join(filter(None, [c.group, c.keys])), c.action.trigger
            )
            for c in found
        ]

    async def everything(self, text: str) -> list[PaletteMatch]:
        """Names that begin with the query come first."""
        if not text.strip():
            return self.commands("")
        kinds = (
            self.commands(text),
            self._models(text),
            await self._voices_for(text),
            await self._assets(text),
        )
        found = [finding for kind in kinds for finding in kind[:MOST_OF_A_KIND]]
        return sorted(
            found, key=lambda finding: not finding.name.casefold().startswith(text.strip().casefold())
        )

    def _models(self, text: str) -> list[PaletteMatch]:
        def choose(model_id: str) -> None:
            self._bench.show_create()
            self._bench.create.choose(model_id)

        return [
            PaletteMatch(
                "sparkle", m.name, f"Model · {rate_text(m.price, True)}", functools.partial(choose, m.id)
            )
            for m in self._bench.create.browser.overview.index.search(text)[:MOST_OF_A_KIND]
        ]

    async def _voices_for(self, text: str) -> list[PaletteMatch]:
        def reveal(voice: Voice) -> None:
            spawn(self._bench.show_voices().browser.reveal(voice))

        if self._voices is None:
            self._voices = await self._link.run(self._link.studio.voices.listing(online=False))
        return [
            PaletteMatch(
                "microphone",
                v.name,
                f"Voice · {v.description[:40]}".rstrip(" ·"),
                functools.partial(reveal, v),
            )
            for v in filter(VoiceQuery(text).fits, self._voices)
        ]

    async def _assets(self, text: str) -> list[PaletteMatch]:
        browsing = self._link.studio.browsing
        assets = await self._link.run(browsing.find(Query(text), MOST_OF_A_KIND))
        matches = await self._link.run(browsing.matches(assets, text, False))
        return [self._asset(asset, matches.get(asset.id), text) for asset in assets]

    def _asset(self, asset: Asset, match: Match | None, text: str) -> PaletteMatch:
        readings = self._bench.readings
        opening = functools.partial(readings.show_asset, asset)
        if match and match.transcript_id:
            opening = functools.partial(readings.open_at, match.transcript_id, text)
        detail = found_words(match) if match and match.place != "name" else measures(asset)
        return PaletteMatch(KIND_ICONS.get(asset.kind, "file-text"), asset.filename, detail, opening)
