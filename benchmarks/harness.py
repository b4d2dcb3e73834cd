"""What the benchmarks share: a private screen, a data folder with 2,000 models, and a window on it."""

import asyncio
import functools
import itertools
import os
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import qasync
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from mediastudio.backends.hosted.replies import read_model
from mediastudio.catalog.cache import ModelCache
from mediastudio.folders import DataFolder
from mediastudio.settings import Settings
from mediastudio.store.database import Database
from mediastudio.ui.shell.lifetime import tune_interpreter
from mediastudio.ui.shell.window import MainWindow
from mediastudio.ui.shell.workbench import Workbench
from mediastudio.ui.studio_link import StudioLink
from tests.support.standin_models import own_models, real_models

FRAME = 16.0


@dataclass
class Result:
    name: str
    value: float
    baseline: float
    unit: str
    target: float

    @property
    def met(self):
        return self.value <= self.target


@contextmanager
def isolated():
    """A virtual screen, and none of the developer's own settings or keys."""
    for name in [name for name in os.environ if name.startswith(("MEDIASTUDIO_", "CORESPEED_"))]:
        del os.environ[name]
    screen = ["Xvfb", "-displayfd", "1", "-screen", "0", "1440x900x24", "-nolisten", "tcp"]
    with (
        # A large database's snapshot is written after its studio has closed.
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        subprocess.Popen(screen, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server,
    ):
        os.environ["DISPLAY"] = f":{server.stdout.readline().strip()}"
        os.environ["QT_QPA_PLATFORM"] = "xcb"
        os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
        try:
            yield Path(scratch)
        finally:
            end_application()  # Before its screen goes.
            server.terminate()


def end_application():
    if app := QApplication.instance():
        _loop().close()
        app.shutdown()


def catalog():
    return [read_model(row) for row in real_models() or own_models()]


def stocked_folder(root, count=2000):
    folder = DataFolder(root)
    root.mkdir(parents=True)
    copies = zip(range(count), itertools.cycle(catalog()))
    models = [
        replace(m, id=f"{m.id}/{n}", description=f"{m.name}, a {m.category} model. " * 4) for n, m in copies
    ]
    with closing(Database.open(folder.database)) as database:
        ModelCache(database, Settings().service_url).merge(models)
    return folder


def in_window(folder, measure):
    """Opens the real window on `folder` and returns what the coroutine `measure(workbench)` does."""

    async def live():
        window = MainWindow(folder)
        window.show()
        link = StudioLink(folder)
        await link.opened()
        workbench = Workbench(window, link)
        await workbench.start()
        workbench.workspaces.show_form()
        tune_interpreter()
        await asyncio.sleep(1)
        try:
            return await measure(workbench)
        finally:
            window.close()
            await link.close()

    return _loop().run_until_complete(live())


def painted_milliseconds(work):
    """The time for `work`, and for the layout and painting that it causes."""
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    began = time.perf_counter()
    work()
    for _ in range(3):
        for kind in (QEvent.Type.PolishRequest, QEvent.Type.LayoutRequest):
            QApplication.sendPostedEvents(None, kind)
    QApplication.sendPostedEvents(None, QEvent.Type.UpdateRequest)
    return (time.perf_counter() - began) * 1000


@functools.cache
def _loop():
    app = QApplication([])
    app.setQuitOnLastWindowClosed(False)
    return qasync.QEventLoop(app)
