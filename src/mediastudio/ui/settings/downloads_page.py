"""The downloaded models, with their size and licence, and removing them."""

import functools

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QWidget

from mediastudio.errors import StudioError, explain
from mediastudio.library.amounts import counted, size_text
from mediastudio.studio.catalog.preferences import Download
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.widgets.buttons import OnClick, button
from mediastudio.ui.widgets.dialogs import confirm
from mediastudio.ui.widgets.labels import ElidedLabel, Label, WrappingLabel, tooltip
from mediastudio.ui.widgets.layout import column, discard, row, scrolling, styled

_NONE = "No model has been downloaded yet. Each comes when it is first needed."
_SHARED = "It downloads again when it is next needed. Other programs that use the same cache lose it too."


class DownloadRow(QFrame):
    def __init__(self, download: Download, remove: OnClick) -> None:
        super().__init__()
        self.download = download
        self.remove_button = button("Remove", remove)
        self.remove_button.setAccessibleName(f"Remove {download.name}")
        licence = download.licence or f"For its licence, see huggingface.co/{download.repo}"
        self.about = ElidedLabel(f"{download.use} · {licence}", "muted")
        self.setToolTip(tooltip(f"{download.name}\n{licence}"))
        words = column(ElidedLabel(download.name), self.about, spacing=2)
        row(
            words,
            None,
            Label(size_text(download.size), "small"),
            self.remove_button,
            on=styled(self, "card"),
            spacing=12,
            margins=(12, 8, 8, 8),
        )


class DownloadsPage(QWidget):
    def __init__(self, link: StudioLink) -> None:
        super().__init__()
        self._link = link
        self._working_task = LatestTask(self)
        self.rows: list[DownloadRow] = []
        self.remark = WrappingLabel("Looking at what is on this computer.", "muted")
        content = QWidget()
        self._column = column(None, on=content, spacing=6)
        column(self.remark, scrolling(content), on=self, spacing=10)

    def showEvent(self, event: QShowEvent) -> None:
        if not self._working_task.is_busy:
            self._working_task.start(self._load())

    async def _load(self) -> None:
        found = await self._link.run(self._link.studio.preferences.downloads())
        while self.rows:
            discard(self.rows.pop())
        for place, download in enumerate(found):
            self.rows.append(DownloadRow(download, functools.partial(self._on_remove, download)))
            self._column.insertWidget(place, self.rows[-1])
        total = f"{counted(len(found), 'model')}, {size_text(sum(each.size for each in found))} in all."
        self.remark.say(total if found else _NONE, "muted")

    def _on_remove(self, download: Download) -> None:
        if not self._working_task.is_busy:
            self._working_task.start(self._remove(download))

    async def _remove(self, download: Download) -> None:
        if await confirm(
            self, f"Remove {download.name}?", f"That frees {size_text(download.size)}. {_SHARED}", "Remove"
        ):
            try:
                await self._link.run(self._link.studio.preferences.remove(download))
            except (StudioError, OSError) as error:
                self.remark.say(explain(error).message, "error")
            else:
                await self._load()
