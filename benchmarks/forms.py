"""From a schema to its painted form, for every real schema. The baseline has a text box a field."""

import asyncio
import functools
import statistics

from PySide6.QtWidgets import QFormLayout, QLineEdit, QScrollArea, QWidget

from benchmarks.harness import FRAME, Result, catalog, in_window, painted_milliseconds
from mediastudio.catalog.form import Form
from mediastudio.folders import DataFolder


def show_ours(panel, model):
    panel.show_model(model, Form(model.input_schema), {})


def show_plain(area, model):
    layout = QFormLayout(form := QWidget())
    for name in model.input_schema.get("properties", {}):
        layout.addRow(name, QLineEdit())
    area.setWidget(form)


async def median(show):
    times = []
    for model in catalog():
        times.append(painted_milliseconds(functools.partial(show, model)))
        await asyncio.sleep(0)
    return statistics.median(times)


async def measure(workbench):
    panel = workbench.workspaces.create.panel
    known_voices = await median(functools.partial(show_ours, panel))
    area = QScrollArea(widgetResizable=True)
    area.resize(panel.size())
    area.show()
    await asyncio.sleep(0.3)
    plain = await median(functools.partial(show_plain, area))
    area.close()
    return [Result("form_build_median", known_voices, plain, "ms", 2 * FRAME)]


def run(scratch):
    return in_window(DataFolder(scratch), measure)
