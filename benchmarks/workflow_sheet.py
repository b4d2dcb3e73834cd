"""A large sheet in the real window: how soon an edit shows, and how smoothly it scrolls."""

import asyncio
import functools
import statistics
import time

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTableView

from benchmarks.harness import FRAME, Result, in_window, painted_milliseconds
from benchmarks.library_probe import scrolling, until
from mediastudio.workflows import edits
from mediastudio.workflows.workflow import Scope
from tests.support.workflows import run_sheet

EDITS = 15
MADE_ROWS = 20
SCROLLED_ROWS = 600
MADE_STEPS = ("card", "voice", "clip")  # A picture, a sound and a video, with no model to download.


async def with_results(studio, sheet):
    """Makes a few rows and repeats them, so that the rows which are scrolled past all show results."""
    await run_sheet(studio, sheet, Scope(rows=tuple(range(1, MADE_ROWS + 1)), steps=MADE_STEPS))
    repeated = [sheet.table.rows[row % MADE_ROWS].cells for row in range(SCROLLED_ROWS)]
    return await studio.sheets.put(edits.with_block(sheet, 0, 0, repeated))


async def editing(workspace, row):
    """From Enter in a cell until the row's steps and the total are painted anew."""
    view = workspace.view
    view.go_to(row, 0)
    view.edit(view.currentIndex())
    editor = view.indexWidget(view.currentIndex())
    editor.setText(f"Edited {row}")
    await asyncio.sleep(1)
    began = time.perf_counter()
    QTest.keyClick(editor, Qt.Key.Key_Return)
    await until(
        lambda: workspace.draft.is_priced and workspace.faces.of_step(row, 0).headline == "Out of date"
    )
    painted_milliseconds(lambda: None)  # This paints whatever is due.
    return (time.perf_counter() - began) * 1000


async def plain_scrolling(size, count):
    view = QTableView()
    view.setModel(names := QStringListModel([f"Product {n}" for n in range(count)]))
    view.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
    view.resize(size)
    view.show()
    await asyncio.sleep(1)
    figures = await scrolling(view)
    view.close()
    names.deleteLater()
    return figures


async def measure(sheet, bench):
    await bench.link.run(with_results(bench.link.studio, sheet))
    began = time.perf_counter()
    workspace = bench.workspaces.show_workflows()
    await until(lambda: workspace.draft.is_priced)
    opening = (time.perf_counter() - began) * 1000
    await asyncio.sleep(3)
    frame, _stall = await scrolling(workspace.view)
    edited = statistics.median([await editing(workspace, row) for row in range(MADE_ROWS, MADE_ROWS + EDITS)])
    plain_frame, _stall = await plain_scrolling(workspace.view.size(), len(sheet.table.rows))
    await bench.stop()
    return [
        Result("an edit shows in the sheet", edited, opening, "ms", 100),
        Result("scrolling the sheet, p95", frame, plain_frame, "ms", FRAME),
    ]


def run(folder, sheet):
    return in_window(folder, functools.partial(measure, sheet))
