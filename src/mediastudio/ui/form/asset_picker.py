"""Choosing an asset from the library for a file field."""

import functools
from collections.abc import Sequence

from PySide6.QtWidgets import QDialog, QWidget

from mediastudio.catalog.fields import Field
from mediastudio.catalog.file_limits import accepts
from mediastudio.library.asset import Asset
from mediastudio.library.search_terms import LONGEST_QUERY
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.clickable import ThumbnailRow
from mediastudio.ui.widgets.dialogs import accepted
from mediastudio.ui.widgets.formatting import measures_text
from mediastudio.ui.widgets.inputs import line_edit
from mediastudio.ui.widgets.labels import WrappingLabel
from mediastudio.ui.widgets.layout import column, discard, row, scrolling

MOST_SHOWN = 40


class AssetPicker(QDialog):
    def __init__(self, parent: QWidget, link: StudioLink, field: Field, kinds: Sequence[str] = ()) -> None:
        """`kinds` are listed in place of those that the field takes."""
        super().__init__(parent.window())
        self.chosen: Asset | None = None
        self.items: list[ThumbnailRow] = []
        self._link = link
        self._listing_task = LatestTask(self)
        self._kinds = kinds or kinds_for(field.media)
        self.setWindowTitle(f"Choose from the library: {field.label}")
        self.resize(440, 480)
        self.search = line_edit("Search", "Search names, prompts and tags")
        self.search.setMaxLength(LONGEST_QUERY)
        self.search.textChanged.connect(lambda: self._listing_task.start(self._list()))
        self.search.returnPressed.connect(lambda: self.items[0].opened.emit() if self.items else None)
        self._note = WrappingLabel(role="muted")
        self._list_column = column(spacing=2)
        content = QWidget()
        column(self._list_column, self._note, None, on=content)
        column(self.search, scrolling(content), row(None, button("Cancel", self.reject)), on=self, margins=16)
        self._listing_task.start(self._list())

    async def _list(self) -> None:
        name = self.search.text().strip()
        assets = await self._link.run(self._link.studio.assets.newest(self._kinds, name, MOST_SHOWN + 1))
        while self.items:
            discard(self.items.pop())
        for asset in assets[:MOST_SHOWN]:
            item = ThumbnailRow(self._link)
            self.items.append(item)
            item.set_text(asset.filename, measures_text(asset))
            item.thumbnail.show_asset(asset)
            item.opened.connect(functools.partial(self._choose, asset))
            self._list_column.addWidget(item)
        nothing = (
            "Nothing matches." if name else "Nothing of this kind yet. Make one, or drop a file on the field."
        )
        more = "These are the newest. Search to find older ones." if len(assets) > MOST_SHOWN else ""
        self._note.say(more if assets else nothing)

    def _choose(self, asset: Asset) -> None:
        self.chosen = asset
        self.accept()


def kinds_for(media: str) -> list[str]:
    """The kinds of file that a field for `media` takes. None for a field that takes any."""
    return [kind for kind in ("image", "audio", "video") if media and accepts(media, kind)]


async def pick_asset(
    parent: QWidget, link: StudioLink, field: Field, kinds: Sequence[str] = ()
) -> Asset | None:
    picker = AssetPicker(parent, link, field, kinds)
    return picker.chosen if await accepted(picker) else None
