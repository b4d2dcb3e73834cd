"""The takes of one part of a shot, to choose from."""

import functools

from PySide6.QtWidgets import QWidget

from mediastudio.films.parts import Part
from mediastudio.library.asset import Asset
from mediastudio.ui.films.context import FilmContext
from mediastudio.ui.films.shot_text import takes_of
from mediastudio.ui.library.asset_tile import AssetTile, in_rows
from mediastudio.ui.widgets.layout import column, discard, restyle


class TakesRow(QWidget):
    """It is hidden until there are two."""

    def __init__(self, context: FilmContext) -> None:
        super().__init__()
        self.tiles: dict[str, AssetTile] = {}  # By their jobs' ids.
        self._context = context
        self._holder = QWidget()
        self._column = column(self._holder, on=self)
        self.hide()

    def show_part(self, part: Part | None) -> None:
        takes = takes_of(part) if part else []
        takes = takes if len(takes) > 1 else []
        if [job.id for job in takes] != list(self.tiles):
            self.tiles = {
                job.id: AssetTile(
                    self._context.link,
                    job.assets[0],
                    caption=f"Take {number}",
                    on_open=functools.partial(self._choose, job.id),
                    width=74,
                )
                for number, job in enumerate(takes, 1)
            }
            discard(self._holder)
            self._holder = QWidget()
            column(in_rows(list(self.tiles.values()), 3), on=self._holder)
            self._column.addWidget(self._holder)
        for job_id, tile in self.tiles.items():
            restyle(tile, "chosen", bool(part and part.shown and part.shown.id == job_id))
        self.setVisible(bool(takes))

    def _choose(self, job_id: str, _asset: Asset) -> None:
        async def choose() -> None:
            link = self._context.link
            await link.run(link.studio.runs.choose_take(job_id))
            await self._context.draft.look_again()

        self._context.status_area.attempt(choose)
