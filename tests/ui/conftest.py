import asyncio
import shutil

import pytest
import qasync

from mediastudio.catalog.form import Form
from mediastudio.ui.form.view import FormView
from mediastudio.ui.sound.output import sound_output
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.theme.theme import apply_theme
from tests.support.sound import SoundServer
from tests.support.window import Desk, finish


@pytest.fixture(scope="session", autouse=True)
def speaker():
    """None where PulseAudio is not installed."""
    if not shutil.which("pulseaudio"):
        yield None
        return
    with SoundServer() as server:
        yield server


@pytest.fixture(autouse=True)
def download_questions(monkeypatch):
    """Agrees to every download and lists the questions, so that tests pass whatever the cache holds."""
    asked = []

    async def agree(_parent, _title, text, _yes):
        asked.append(text)
        return True

    monkeypatch.setattr("mediastudio.ui.widgets.download_notice.confirm", agree)
    return asked


@pytest.fixture
def own_speaker(speaker, monkeypatch):
    """A sound server that the test may kill or stop."""
    if speaker is None:
        pytest.skip("PulseAudio is not installed")
    monkeypatch.setenv("PULSE_SERVER", "")  # This puts the usual one back afterwards.
    with SoundServer() as server:
        sound_output.close()
        yield server
    sound_output.close()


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
    opened = StudioLink(folder)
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
