"""Drives the Library in a real window, and prints what it measured."""

import asyncio
import functools
import itertools
import json
import re
import statistics
import sys
import time
from pathlib import Path

from PySide6.QtCore import QSize, QStringListModel, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QListView

from benchmarks.harness import FRAME, end_application, in_window, painted_milliseconds
from mediastudio.folders import DataFolder
from mediastudio.library.query import SORTS
from mediastudio.studio.library.assets import Assets
from tests.support import samples

ROUNDS = 15
QUERIES = ("golden harbour", "the storm", "灯塔", "shot 512", "zzzz")
# Ten seconds at 3,600 pixels a second.
SCROLL_FRAMES = 600
SCROLL_STEP = 60


async def until(condition):
    while not condition():
        await asyncio.sleep(0.001)


def is_filled(grid, with_pictures=False):
    tiles = [grid.tile_at(place) for place in grid.places_in_view()]
    return all(tile and (tile.picture or not with_pictures) for tile in tiles)


async def settle(library):
    await until(lambda: library.browser.is_whole and is_filled(library.grid, True))
    await asyncio.sleep(0.5)


async def first_page(library, work):
    """From `work` until the grid has painted the rows of its new listing."""
    shown = asyncio.get_running_loop().create_future()
    library.browser.shown.connect(lambda: shown.set_result(None), Qt.ConnectionType.SingleShotConnection)
    began = time.perf_counter()
    work()
    await shown
    library.grid.viewport().repaint()
    return (time.perf_counter() - began) * 1000


async def opening(bench, library):
    bench.workspaces.show_create()
    await asyncio.sleep(0.1)
    library.browser.is_whole = False  # As it is before it has ever been shown.
    taken = await first_page(library, bench.workspaces.show_library)
    await settle(library)
    return taken


async def jumping(library, key):
    """Until the last page has its thumbnails, none of which was in memory."""
    grid = library.grid
    grid.loader.forget_pictures()
    grid.loader.assets.clear()
    await grid.loader.renew([], "")
    began = time.perf_counter()
    QTest.keyClick(grid, key)
    await until(lambda: is_filled(grid, True))
    grid.viewport().repaint()
    taken = (time.perf_counter() - began) * 1000
    await asyncio.sleep(0.2)
    return taken


async def searching(library):
    times = []
    for query in QUERIES * 2:
        for end in range(1, len(query) + 1):
            typed = query[:end]
            times.append(await first_page(library, lambda: library.browser.search.setText(typed)))  # noqa: B023
            await asyncio.sleep(0.1)
        await settle(library)
    library.browser.search.clear()
    await settle(library)
    return statistics.median(times), statistics.quantiles(times, n=100)[94]


async def sorting(library):
    """The slowest of the orders, each by its median time to a first page."""
    options = library.browser.view_options
    library.grid.selection.clear()
    times = {sort: [] for sort in SORTS}
    for sort in (*SORTS[1:], "newest") * 3:
        times[sort].append(await first_page(library, functools.partial(options.set_order, sort)))
        await settle(library)
    return max(map(statistics.median, times.values()))


async def as_list(library):
    """The same scrolling and the same jump, in the list view and sorted by name."""
    options = library.browser.view_options
    options.show_list(True)
    await first_page(library, lambda: options.set_order("name"))
    await settle(library)
    found = {"list_unseen_loads": await unseen_loads(library)}
    found["list_scroll_p95"], found["list_scroll_stall"] = await scrolling(library.grid)
    found["list_search_median"], _ = await searching(library)
    options.show_list(False)
    await first_page(library, lambda: options.set_order("newest"))
    await settle(library)
    return found


async def scrolling(view):
    """A frame's time runs from when it was due, so whatever else holds the thread counts against it."""
    bar = view.verticalScrollBar()
    times = []
    due = time.perf_counter()
    for frame in range(SCROLL_FRAMES):
        await asyncio.sleep(max(0, due - time.perf_counter()))
        value = abs((frame * SCROLL_STEP + bar.maximum()) % (2 * bar.maximum()) - bar.maximum())
        painted_milliseconds(lambda: bar.setValue(value))  # noqa: B023
        times.append(((now := time.perf_counter()) - due) * 1000)
        due = max(now, due + FRAME / 1000)
    return statistics.quantiles(times, n=100)[94], max(times)


async def plain_scrolling(size, count):
    view = QListView(viewMode=QListView.ViewMode.IconMode, uniformItemSizes=True, gridSize=QSize(160, 160))
    view.setModel(names := QStringListModel([f"shot-{n}.jpg" for n in range(count)]))
    view.resize(size)
    view.show()
    await asyncio.sleep(1)
    figures = await scrolling(view)
    view.close()
    names.deleteLater()
    return figures


async def unseen_loads(library):
    """Thumbnails asked for, after a jump to the middle, beyond those in view there."""
    asked = set()
    thumbnail = Assets.thumbnail
    grid = library.grid
    Assets.thumbnail = lambda self, asset: asked.add(asset.number) or thumbnail(self, asset)
    grid.verticalScrollBar().setValue(grid.verticalScrollBar().maximum() // 2)
    await settle(library)
    Assets.thumbnail = thumbnail
    return len(asked - set(grid.numbers_at(grid.places_in_view())))


async def view_shift(link, library):
    grid = library.grid
    before = grid.rect_of(place := grid.places_in_view().start).topLeft()
    number = int(grid.listing.leads[place])
    await link.run(link.studio.assets.import_bytes(samples.picture(), f"{time.time()}.png"))
    await until(library.browser.new_button.isVisible)
    return (grid.rect_of(int(grid.listing.places_of([number])[0])).topLeft() - before).manhattanLength()


def megabytes(field):
    return int(re.search(rf"{field}:\s+(\d+)", Path("/proc/self/status").read_text())[1]) * 1024 / 1e6


async def browse(bench):
    found = {"memory_before": megabytes("VmRSS")}
    await settle(library := bench.workspaces.show_library())
    found["open"] = statistics.median([await opening(bench, library) for _ in range(ROUNDS)])
    keys = itertools.islice(itertools.cycle((Qt.Key.Key_End, Qt.Key.Key_Home)), 2 * ROUNDS)
    found["jump_to_end"] = statistics.median([await jumping(library, key) for key in keys][::2])
    found["search_median"], found["search_p95"] = await searching(library)
    found["scroll_p95"], found["scroll_stall"] = await scrolling(library.grid)
    found["unseen_loads"] = await unseen_loads(library)
    found["view_shift"] = await view_shift(bench.link, library)
    found["sort"] = await sorting(library)
    found |= await as_list(library)
    found["memory"] = megabytes("VmHWM")
    plain = await plain_scrolling(library.grid.size(), len(library.grid.listing))
    return found | dict(zip(("plain_scroll_p95", "plain_scroll_stall"), plain, strict=True))


async def import_video(bench):
    library = bench.workspaces.show_library()
    await asyncio.sleep(1)
    before = megabytes("VmRSS")
    await bench.link.run(bench.link.studio.assets.import_file(Path(sys.argv[3])))
    await until(lambda: len(library.grid.listing))
    await settle(library)
    return {"growth": megabytes("VmHWM") - before}


if __name__ == "__main__":
    measure = {"browse": browse, "import": import_video}[sys.argv[2]]
    print(json.dumps(in_window(DataFolder(Path(sys.argv[1])), measure)))
    end_application()
