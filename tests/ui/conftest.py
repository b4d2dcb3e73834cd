import asyncio
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
import qasync

from mediastudio.catalog.form import Form
from mediastudio.ui.form.view import FormView
from mediastudio.ui.link import Link
from mediastudio.ui.theme.theme import apply_theme
from tests.support.driving import wait_until
from tests.support.window import Desk, finish


@pytest.fixture(scope="session", autouse=True)
def speaker():
    """A real sound server whose only device goes nowhere. None where PulseAudio is not installed."""
    if not shutil.which("pulseaudio"):
        yield None
        return
    with tempfile.TemporaryDirectory() as home:
        socket = Path(home, "socket")
        modules = [
            f"module-native-protocol-unix socket={socket} auth-anonymous=1",
            "module-null-sink norewinds=1",
        ]
        command = ["pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", *(f"-L{m}" for m in modules)]
        private = os.environ | {"HOME": home, "XDG_RUNTIME_DIR": home, "XDG_CONFIG_HOME": home}
        with subprocess.Popen(command, env=private, stderr=subprocess.DEVNULL) as server:
            wait_until(socket.exists)
            os.environ["PULSE_SERVER"] = f"unix:{socket}"
            yield "null.monitor"
            server.terminate()


@pytest.fixture(scope="session")
def qt_loop(qapp):
    """One for all tests: stopping a qasync loop quits the application, whose loops then never run again."""
    with qasync.QEventLoop(qapp, already_running=True) as made:
        asyncio._set_running_loop(None)
        yield made


@pytest.fixture
def loop(qt_loop):
    """Marks the loop as running, so that its tasks advance while qtbot waits."""
    asyncio._set_running_loop(qt_loop)
    yield qt_loop
    asyncio._set_running_loop(None)


@pytest.fixture
def link(qtbot, loop, folder):
    opened = Link(folder)
    finish(qtbot, opened.opened())
    yield opened
    finish(qtbot, opened.close())


@pytest.fixture
def form_of(qtbot, link):
    """Builds the real form for some properties."""
    apply_theme("dark")

    def build(properties, required=(), **root):
        view = FormView(
            Form({"type": "object", "properties": properties, "required": [*required], **root}), link
        )
        qtbot.addWidget(view)
        view.unfold(True)
        view.show()
        return view

    return build


@pytest.fixture
def open_window(qtbot, loop, folder):
    """Opens the whole window. Opening it again closes the one before, as a restart would."""
    desks = []

    def open_():
        while desks:
            desks.pop().close()
        desks.append(Desk(qtbot, folder))
        return desks[0]

    yield open_
    while desks:
        desks.pop().close()
