"""One cell's takes, large: to see or hear each, to pick one, or to make another."""

import functools

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QWidget

from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job, State
from mediastudio.library.asset import Asset, is_asset_id
from mediastudio.ui.asset_preview import open_in_preview
from mediastudio.ui.players.preview import Preview
from mediastudio.ui.studio_link import LatestTask
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.clickable import ClickableFrame
from mediastudio.ui.widgets.drag_files import DragFiles
from mediastudio.ui.widgets.inputs import TextBox
from mediastudio.ui.widgets.labels import ElidedLabel, Label, WrappingLabel
from mediastudio.ui.widgets.layout import column, discard, restyle, row, scrolling, styled
from mediastudio.ui.widgets.thumbnail import Thumbnail
from mediastudio.ui.workflows.cell_faces import cost_text
from mediastudio.ui.workflows.draft import SheetDraft
from mediastudio.ui.workflows.runner import Runner
from mediastudio.workflows.cell import CellState

_SIZE = QSize(900, 680)


def next_to_pick(draft: SheetDraft, skipped: set[tuple[int, int]]) -> tuple[int, int] | None:
    """The row and the step of the first cell that waits for a pick."""
    rows = (
        draft.pricing.priced.cells if draft.pricing and draft.pricing.tally.counts[CellState.TO_PICK] else ()
    )
    waiting = (
        (row, step)
        for row, cells in enumerate(rows)
        for step, cell in enumerate(cells)
        if cell.state is CellState.TO_PICK
    )
    return next((place for place in waiting if place not in skipped), None)


class TakesDialog(QDialog):
    """After a pick that was waited for, it goes on to the next cell that waits for one."""

    asset_wanted = Signal(object)

    def __init__(self, parent: QWidget, draft: SheetDraft, runner: Runner, row_place: int, step: int) -> None:
        super().__init__(parent.window())
        self.place = (row_place, step)
        self.takes: list[Job] = []
        self.shown: Job | None = None
        self.tiles: list[ClickableFrame] = []
        self._draft = draft
        self._runner = runner
        self._link = draft.link
        self._picked: set[tuple[int, int]] = set()
        self._marks: object = None
        self._drag_files = DragFiles(self, self._link)
        self._opening_task = LatestTask(self)
        self._choosing_task = LatestTask(self)
        self.title = Label(role="title")
        self.subject = ElidedLabel(role="muted")
        self.preview = Preview(
            self._link, lambda: self._drag_files.mime([self._asset]) if self._asset else None
        )
        self.text = TextBox("The result")
        self.text.setReadOnly(True)
        self.hint = WrappingLabel(role="muted")
        self.again_button = button("", lambda: runner.make_cell(*self.place))
        self.library_button = button("Show in the Library", self._show_in_library, "link")
        self.use_button = button("Use this take", lambda: self._choosing_task.start(self._choose()), "accent")
        self.use_button.setDefault(True)
        self._lay_out()
        self.resize(_SIZE.boundedTo(parent.window().size() - QSize(48, 48)))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setFocus()
        self.finished.connect(self.preview.stop)
        draft.priced.connect(self._refresh)
        self._refresh()

    @property
    def _asset(self) -> Asset | None:
        return next(iter(self.shown.assets), None) if self.shown else None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        moves = {Qt.Key.Key_Left: -1, Qt.Key.Key_PageUp: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_PageDown: 1}
        if (move := moves.get(Qt.Key(event.key()))) and self.shown in self.takes:
            self._show_take(self.takes[(self.takes.index(self.shown) + move) % len(self.takes)])
        elif event.key() == Qt.Key.Key_Space:
            self.preview.toggle()
        else:
            super().keyPressEvent(event)

    def _lay_out(self) -> None:
        self._tile_line = row(spacing=4)
        content = QWidget()
        row(None, self._tile_line, None, on=content)
        self._strip = scrolling(content)
        self._strip.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self._strip.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._strip.setFixedHeight(112)
        footer = row(self.hint, None, self.again_button, button("Close", self.reject), self.use_button)
        footer.setStretch(0, 100)
        heading = row(self.title, self.subject, None, self.library_button, spacing=12)
        layout = column(
            heading, self.preview, self.text, self._strip, footer, on=self, spacing=12, margins=16
        )
        layout.setStretch(1, 1)
        layout.setStretch(2, 1)

    def _refresh(self) -> None:
        row_place, step = self.place
        if (cell := self._draft.cell(row_place, step)) is None:
            return
        sheet = self._draft.sheet
        self.setWindowTitle(f"{sheet.workflow.steps[step].id}, row {row_place + 1}")
        self.title.setText(self.windowTitle())
        typed = (text for text in sheet.table.rows[row_place].cells if not is_asset_id(text))
        self.subject.setText(" · ".join(filter(None, typed)))
        made = (job for job in cell.takes if job.state is State.SUCCEEDED)
        takes = sorted(made, key=lambda job: job.created_at)
        chosen_id = cell.chosen.id if cell.chosen else None
        new = [job for job in takes if job.id not in [each.id for each in self.takes]]
        first = next((job for job in new if job.id == chosen_id), next(iter(new), None))
        self.takes = takes
        if self._marks != (marks := ([job.id for job in takes], chosen_id)):
            self._marks = marks
            self._show_tiles(chosen_id)
        still_shown = next((job for job in takes if self.shown and job.id == self.shown.id), None)
        if first and not (still_shown and self.preview.is_playing):
            self._show_take(first)
        else:
            self.shown = still_shown
            self._show_buttons()

    def _show_tiles(self, chosen_id: str | None) -> None:
        while self.tiles:
            discard(self.tiles.pop())
        for number, job in enumerate(self.takes, 1):
            words = f"Take {number}" + (" · in use" if job.id == chosen_id else "")
            tile = styled(ClickableFrame(), "tile")
            tile.setAccessibleName(words)
            tile.opened.connect(functools.partial(self._show_take, job))
            thumbnail = Thumbnail(self._link, width=120, height=68)
            thumbnail.show_icon("file-text")
            if job.assets:
                thumbnail.show_asset(job.assets[0])
            caption = Label(words, "good" if job.id == chosen_id else "muted")
            caption.setAlignment(Qt.AlignmentFlag.AlignCenter)
            column(thumbnail, caption, on=tile, spacing=2, margins=3)
            self._tile_line.addWidget(tile, alignment=Qt.AlignmentFlag.AlignTop)
            self.tiles.append(tile)
        self._strip.setVisible(len(self.takes) > 1)

    def _show_take(self, job: Job) -> None:
        self.shown = next((each for each in self.takes if each.id == job.id), job)
        self.preview.setVisible(self._asset is not None)
        self.text.setVisible(self._asset is None)
        self._opening_task.start(self._open(job))
        self._show_buttons()

    async def _open(self, job: Job) -> None:
        if job.assets:
            await open_in_preview(self.preview, self._link, job.assets[0], play=True)
        else:
            self.text.setPlainText(await self._link.run(self._link.studio.workflows.text_of(job)))

    def _show_buttons(self) -> None:
        cell = self._draft.cell(*self.place)
        if cell is None:
            return
        for tile, job in zip(self.tiles, self.takes, strict=True):
            restyle(tile, "chosen", job is self.shown)
        is_in_use = self.shown is None or (cell.chosen is not None and cell.chosen.id == self.shown.id)
        is_under_way = cell.state is CellState.UNDER_WAY
        self.use_button.setVisible(len(self.takes) > 1 or cell.state is CellState.TO_PICK)
        self.use_button.setEnabled(not is_in_use)
        self.use_button.setText("In use" if is_in_use else "Use this take")
        self.library_button.setVisible(self._asset is not None)
        self.again_button.setText(f"Make again · {cost_text(self._runner.cell_scope(*self.place)[1])}")
        self.again_button.setEnabled(not is_under_way)
        if is_under_way:
            self.hint.say("Another take is under way.", "muted")
        elif cell.state is CellState.TO_PICK:
            self.hint.say(
                "The later steps of this row wait for your pick. Left and Right change the take.", "muted"
            )
        else:
            self.hint.say("Later steps build on the take in use." if len(self.takes) > 1 else "", "muted")

    async def _choose(self) -> None:
        cell = self._draft.cell(*self.place)
        if self.shown is None or cell is None:
            return
        try:
            await self._link.run(self._link.studio.runs.choose_take(self.shown.id))
        except StudioError as error:
            self.hint.say(error.message, "error")
            return
        self._picked.add(self.place)
        following = next_to_pick(self._draft, self._picked) if cell.state is CellState.TO_PICK else None
        if following is None:
            self.accept()
        else:
            self.place = following
            self.preview.stop()
            self._refresh()

    def _show_in_library(self) -> None:
        asset = self._asset
        self.reject()
        self.asset_wanted.emit(asset)
