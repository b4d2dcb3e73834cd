"""A keystroke in the model search over 2,000 models, painted: by best match, and by price under a limit.

The baseline is Qt's own filter and list, unsorted and then sorted.
"""

import asyncio
import functools
import statistics
from decimal import Decimal

from PySide6.QtCore import QSortFilterProxyModel, QStringListModel, Qt
from PySide6.QtWidgets import QListView

from benchmarks.harness import FRAME, Result, in_window, painted_milliseconds, stocked_folder
from mediastudio.catalog.comparison import ModelCriteria

QUERIES = ("flux schnell", "image to video", "e", "kling", "text speech", "zzz")


def keystrokes():
    """Each query typed out, then deleted."""
    for query in QUERIES * 3:
        yield from (query[:end] for end in (*range(1, len(query) + 1), *range(len(query) - 1, -1, -1)))


async def timed(set_text):
    times = []
    for text in keystrokes():
        times.append(painted_milliseconds(functools.partial(set_text, text)))
        await asyncio.sleep(0.005)
    return statistics.median(times), statistics.quantiles(times, n=100)[94]


async def measure(workbench):
    browser = workbench.workspaces.create.browser
    while not browser.comparison.is_complete:
        await asyncio.sleep(0.1)
    by_match = await timed(browser.search.setText)
    browser.filters.set_criteria(ModelCriteria(order="cheapest", max_credits=Decimal(1000)))
    by_price = await timed(browser.search.setText)
    names = QStringListModel([f"{m.name} {m.id} {m.description}" for m in browser.overview.index.models])
    proxy = QSortFilterProxyModel(sourceModel=names, filterCaseSensitivity=Qt.CaseSensitivity.CaseInsensitive)
    view = QListView(uniformItemSizes=True)
    view.setModel(proxy)
    view.resize(browser.list.size())
    view.show()
    await asyncio.sleep(0.3)
    plain = await timed(proxy.setFilterFixedString)
    proxy.sort(0)
    plain_sorted = await timed(proxy.setFilterFixedString)
    view.close()
    labels = ("search_keystroke_median", "search_keystroke_p95")
    labels += ("search_by_price_median", "search_by_price_p95")
    figures = zip(labels, by_match + by_price, plain + plain_sorted, strict=True)
    return [Result(*each, "ms", FRAME) for each in figures]


def run(scratch):
    return in_window(stocked_folder(scratch), measure)
