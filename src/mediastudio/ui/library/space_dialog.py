"""The room that the library takes, and the ways to free some. Each says first what will go."""

import functools
from collections.abc import Awaitable, Callable, Sequence

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QDialog, QFrame, QPushButton, QWidget

from mediastudio.errors import StudioError, explain
from mediastudio.library.amounts import counted, size_text
from mediastudio.library.asset import Asset
from mediastudio.library.usage import Removable, RemovalPlan
from mediastudio.studio.upkeep.storage import CACHE_CONSEQUENCE, CACHE_NAMES, KIND_NAMES, SpaceUsed
from mediastudio.ui.library.removals import RemovalDialog
from mediastudio.ui.settings.downloads_page import DownloadsPage
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.dialogs import accepted, confirm
from mediastudio.ui.widgets.labels import ElidedLabel, Label, WrappingLabel, menu_text, tooltip
from mediastudio.ui.widgets.layout import column, discard, row, styled
from mediastudio.ui.widgets.painting import RIGHT, draw_text, fill_rounded

MOST_NAMED = 5
_LINE = 22
_TOKENS = {"image": "bar", "video": "sky", "audio": "good", "document": "warning", "unknown": "rose"}

Share = tuple[str, int, str]  # A name, a size and a colour's token.


class SpaceChart(QWidget):
    """A line for each share: its name, a bar and its size."""

    def __init__(self) -> None:
        super().__init__()
        self.shares: Sequence[Share] = ()
        self.setAccessibleName("Space by kind")
        self.setFixedHeight(_LINE * (len(KIND_NAMES) + 2))

    def show_shares(self, shares: Sequence[Share]) -> None:
        self.shares = shares
        self.setAccessibleDescription(", ".join(f"{name} {size_text(size)}" for name, size, _ in shares))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        largest = max([1, *(size for _, size, _ in self.shares)])
        with QPainter(self) as painter:
            for place, (name, size, token) in enumerate(self.shares):
                line = QRect(0, place * _LINE, self.width(), _LINE)
                draw_text(painter, line, name, "text")
                draw_text(painter, line, size_text(size), "muted", RIGHT)
                length = max(3, round((self.width() - 164) * size / largest))
                fill_rounded(painter, QRect(88, line.top() + 7, length, 8), token, radius=2)


class FreeingRow(QFrame):
    def __init__(self, title: str, action: QPushButton) -> None:
        super().__init__()
        self.action = action
        self.about = ElidedLabel(role="muted")
        self.amount = Label(role="small")
        action.setAccessibleName(f"{action.text().removesuffix('…')}: {title}")
        action.setFixedWidth(92)
        action.setEnabled(False)
        words = column(ElidedLabel(title), self.about, spacing=2)
        row(words, None, self.amount, action, on=styled(self, "card"), spacing=12, margins=(12, 8, 8, 8))

    def show_amount(self, size: int, about: str, can_free: bool) -> None:
        self.amount.setText(size_text(size) if size else "")
        self.about.setText(about)
        if self.action.hasFocus() and not can_free:
            self.focusNextChild()
        self.action.setEnabled(can_free)


class SpaceDialog(QDialog):
    """Once it is accepted, `chosen` is the large asset that the person wants to see, or None for them all."""

    def __init__(self, parent: QWidget, link: StudioLink) -> None:
        super().__init__(parent.window())
        self._link = link
        self._storage = link.studio.storage
        self._working_task = LatestTask(self)
        self._measuring_task = LatestTask(self)
        self.used: SpaceUsed | None = None
        self.chosen: Asset | None = None
        self.setWindowTitle("Space used")
        self.summary = Label("Measuring…", "muted")
        self.chart = SpaceChart()
        self.remark = WrappingLabel(role="small")
        self.trash = self._row("Trash", "Empty…", functools.partial(self._remove, "trash"))
        self.temporary = self._row(
            "Agents' temporary files", "Remove…", functools.partial(self._remove, "temporary")
        )
        self.cache = self._row("Cache", "Clear…", self._clear_cache)
        self.models = self._row("Downloaded models", "Choose…", self._choose_models)
        self.largest = QWidget()
        self._largest_column = column(self.largest, None)
        close_button = button("Close", self.reject)
        rows = (self.trash, self.temporary, self.cache, self.models)
        every_asset = button("List all by size", self.accept, "link")
        left = column(
            Label("By kind", "heading"),
            self.chart,
            row(Label("Largest", "heading"), None, every_asset),
            self._largest_column,
        )
        right = column(Label("What can go", "heading"), *rows, self.remark, None, spacing=6)
        both = row(left, right, spacing=28)
        both.setStretch(0, 4)
        both.setStretch(1, 5)
        top = column(Label("Space used", "title"), self.summary, spacing=4)
        column(top, both, row(None, close_button), on=self, spacing=16, margins=20)
        self.resize(820, 460)
        close_button.setFocus()
        self._measuring_task.start(self._measure())

    def _row(self, title: str, verb: str, work: Callable[[], Awaitable[None]]) -> FreeingRow:
        async def attempt() -> None:
            try:
                await work()
            except (StudioError, OSError) as error:
                self.remark.say(explain(error).message, "error")
            self._measuring_task.start(self._measure())

        def start() -> None:
            if not self._working_task.is_busy:
                self._working_task.start(attempt())

        return FreeingRow(title, button(verb, start))

    async def _measure(self) -> None:
        try:
            self._show(await self._link.run(self._storage.used()))
            models = await self._link.run(self._link.studio.preferences.downloads())
        except (StudioError, OSError) as error:
            self.remark.say(explain(error).message, "error")
            return
        about = f"{counted(len(models), 'model')}, outside the data folder" if models else "None yet"
        self.models.show_amount(sum(model.size for model in models), about, can_free=bool(models))

    def _show(self, used: SpaceUsed) -> None:
        self.used = used
        cache = sum(used.caches.values())
        self.summary.setText(
            f"The data folder takes {size_text(used.total)}. Its disk has {size_text(used.free)} free."
        )
        kinds = [(KIND_NAMES[kind], amount.size, _TOKENS[kind]) for kind, amount in used.kinds.items()]
        self.chart.show_shares([*kinds, ("Cache", cache, "faint"), ("Records", used.records, "faint")])
        for shown, plan in ((self.trash, used.trash), (self.temporary, used.temporary)):
            shown.show_amount(
                plan.whole_size, _contents_text(plan), can_free=bool(plan.ids(with_valued=True))
            )
        self.cache.show_amount(cache, "Made again when it is needed", can_free=bool(cache))
        self.cache.setToolTip(tooltip("\n".join(_cache_lines(used))))
        discard(self.largest)
        self.largest = QWidget()
        column(*map(self._large_asset, used.largest[:MOST_NAMED]), on=self.largest, spacing=2)
        self._largest_column.insertWidget(0, self.largest)

    def _large_asset(self, asset: Asset) -> QWidget:
        def choose() -> None:
            self.chosen = asset
            self.accept()

        name = self.fontMetrics().elidedText(asset.filename, Qt.TextElideMode.ElideMiddle, 240)
        link = button(menu_text(name), choose, "link")
        link.setAccessibleName(f"Show {asset.filename}")
        line = QWidget()
        row(link, None, Label(size_text(asset.size), "muted"), on=line)
        return line

    async def _remove(self, group: Removable) -> None:
        plan = await self._link.run(self._storage.plan(group))
        title = "Empty the trash?" if group == "trash" else "Remove agents' temporary files?"
        dialog = RemovalDialog(self, title, plan, with_valued=False)
        if await accepted(dialog):
            removal = self._storage.remove(plan, dialog.with_valued.isChecked())
            self.remark.say("Removing…", "small")
            self.remark.say(f"Freed {size_text((await self._link.run(removal)).freed_bytes)}.")

    async def _clear_cache(self) -> None:
        assert self.used
        listed = "\n".join(_cache_lines(self.used))
        if await confirm(self, "Clear the cache?", f"{listed}\n\n{CACHE_CONSEQUENCE}", "Clear"):
            self.remark.say("Clearing…", "small")
            offered = sum(self.used.caches.values())
            freed = await self._link.run(self._storage.clear_caches())
            rest = " The rest is in use, and stays for now." if freed < offered else ""
            self.remark.say(f"Freed {size_text(freed)}.{rest}")

    async def _choose_models(self) -> None:
        dialog = QDialog(self)
        dialog.setWindowTitle("Downloaded models")
        dialog.resize(620, 420)
        closing = row(None, button("Close", dialog.accept))
        heading = Label(dialog.windowTitle(), "title")
        column(heading, DownloadsPage(self._link), closing, on=dialog, spacing=12, margins=20)
        await accepted(dialog)


def _cache_lines(used: SpaceUsed) -> list[str]:
    return [f"{CACHE_NAMES[name]}: {size_text(size)}" for name, size in used.caches.items() if size]


def _contents_text(plan: RemovalPlan) -> str:
    count = len(plan.ids(with_valued=True)) + plan.held
    parts = (
        counted(count, "asset") if count else "Nothing",
        f"{plan.paid:,} paid for" if plan.paid else "",
        f"{plan.used + plan.held:,} in use" if plan.used or plan.held else "",
    )
    return " · ".join(filter(None, parts))
