import json
import shutil

import pytest
from PySide6.QtCore import QMimeData, Qt, QUrl
from PySide6.QtWidgets import QScrollArea

from mediastudio.films.film import Film, Shot
from mediastudio.studio.events import JobChanged
from mediastudio.studio.start.example import ExampleKind
from mediastudio.studio.start.examples import MATERIAL
from tests.support.driving import TITLE
from tests.support.window import Desk, drop, unnamed


@pytest.fixture
def open_start(qtbot, loop, folder):
    """Opening it again closes the window before, as a restart would."""
    desks = []

    def open_():
        while desks:
            desks.pop().close()
        desks.append(desk := Desk(qtbot, folder, on_start_page=True))
        desk.workspaces = desk.bench.workspaces
        desk.page = desk.workspaces.start
        desk.bar = desk.workspaces.example_bar
        return desk

    yield open_
    desks.pop().close()


def type_keys(desk, *keys):
    for key in keys:
        desk.qtbot.keyClick(desk.window.focusWidget(), key)


def open_example(desk, kind):
    desk.click(desk.page.offers[kind])
    desk.wait(desk.bar.isVisible)


def drop_file(desk, path):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(path)])
    drop(desk.window, mime)


def cards(desk):
    return [card.accessibleName() for card in desk.page.carry_on.cards if card.isVisible()]


def test_the_keyboard_alone_opens_an_example_and_one_key_makes_it(open_start):
    desk = open_start()
    assert desk.window.focusWidget() is desk.page.offers[ExampleKind.FILM]
    assert not desk.panel.isVisible() and not desk.queue.isVisible()
    assert unnamed(desk.window) == []

    type_keys(desk, Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Right)
    assert desk.window.focusWidget() is desk.page.offers[ExampleKind.RECORDING]
    type_keys(desk, Qt.Key.Key_Up, Qt.Key.Key_Right, Qt.Key.Key_Return)
    desk.wait(desk.bar.isVisible)
    desk.press("Ctrl+Return")

    job = desk.wait(lambda: desk.stage.job and desk.stage.job.assets and desk.stage.job)
    assert (job.model_id, job.input["text"]) == (TITLE, "North of the light")
    assert not desk.bar.isVisible()


def test_a_model_leaves_the_page_and_its_draft_is_a_card_after_a_restart(open_start):
    desk = open_start()
    desk.choose(TITLE)
    assert desk.panel.isVisible() and not desk.page.isVisible()
    desk.type("text", "<b>Half an idea")
    desk.click(desk.window.rail.workspaces["create"])
    assert desk.page.isVisible()

    desk = open_start()
    assert desk.wait(lambda: cards(desk)) == ["<b>Half an idea. Draft · Title card"]
    desk.click(desk.page.carry_on.cards[0])
    desk.wait(desk.panel.isVisible)
    assert desk.panel.inputs.values()["text"] == "<b>Half an idea"


def test_create_comes_back_as_it_was_left_and_the_hidden_form_is_never_sent(open_start):
    desk = open_start()
    faces = []
    for keys in ("Ctrl+5", "Ctrl+1", "Ctrl+Shift+Return", "Ctrl+5", "Ctrl+1", "Ctrl+0", "Ctrl+1"):
        desk.press(keys)
        faces.append(desk.workspaces.current)

    assert faces == ["activity", "start", "create", "activity", "create", "start", "create"]
    assert desk.run(desk.studio.jobs.listing()) == []


@pytest.mark.slow
def test_recent_work_follows_the_studio_fits_a_small_window_and_opens(open_start):
    desk = open_start()
    desk.window.showNormal()
    desk.window.resize(1280, 720)
    desk.window.show_pane("models", shown=True)
    for name in ("One", "Two", "Three", "Four"):
        film = desk.run(desk.studio.film_store.put(Film(name, shots=(Shot(title=name),))))

    desk.wait(lambda: cards(desk) == [f"{name}. Film · 1 shot, ready" for name in ("Four", "Three", "Two")])
    assert desk.page.findChild(QScrollArea).verticalScrollBar().maximum() == 0
    type_keys(desk, Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Return)
    desk.wait(lambda: desk.workspaces.films and desk.workspaces.films.draft.film.id == film.id)
    assert desk.workspaces.current == "films"


@pytest.mark.slow
def test_a_download_is_announced_and_the_bar_keeps_to_its_example(open_start, monkeypatch):
    monkeypatch.setattr("mediastudio.backends.local.speech.piper_voices.is_downloaded", lambda _voice: False)
    desk = open_start()
    open_example(desk, ExampleKind.FILM)
    films = desk.workspaces.films
    desk.wait(lambda: films.narrator.downloads)

    assert "downloads the voice LJSpeech (about 6" in desk.bar.words.text()
    assert desk.run(desk.studio.jobs.listing()) == []
    desk.press("Ctrl+5")
    assert not desk.bar.isVisible()
    desk.press("Ctrl+6")
    assert desk.bar.isVisible()
    films.attempt(films.films.new)
    desk.wait(lambda: not desk.bar.isVisible())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "results", "result_kind"),
    [
        ("film", 1, "video"),
        ("workflow", 12, "image"),
        ("book", 15, "audio"),
        ("recording", 1, "video"),
        ("audition", 2, "audio"),
    ],
)
def test_one_key_makes_each_example(open_start, kind, results, result_kind):
    desk = open_start()
    open_example(desk, ExampleKind(kind))

    made = set()

    def note(event):
        if isinstance(event, JobChanged):
            made.update(asset.id for asset in event.job.assets if asset.kind == result_kind)

    desk.link.announced.connect(note)
    desk.press("Ctrl+Return")

    desk.wait(lambda: len(made) >= results)
    assert not any(job.estimate or job.error_message for job in desk.run(desk.studio.jobs.listing()))


@pytest.mark.slow
def test_a_dropped_file_starts_new_work_of_its_kind(open_start, tmp_path):
    desk = open_start()
    shown = desk.workspaces
    files = {
        "rows.csv": (
            "name;price\nKettle;20\n",
            lambda: (
                (sheet := shown.workflows.draft.sheet).table.columns == ("name", "price")
                and sheet.workflow.name == "rows"
            ),
        ),
        "Diary.md": ("It rained.", lambda: shown.voices.script.draft.script.title == "Diary"),
        "Short.json": (
            json.dumps({"shots": [{"title": "One"}]}),
            lambda: shown.films.draft.film.name == "Short",
        ),
    }
    for name, (text, is_open) in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
        drop_file(desk, tmp_path / name)
        desk.wait(lambda: shown.current != "start")
        desk.wait(is_open)
        desk.press("Ctrl+0")

    drop_file(desk, shutil.copy(MATERIAL / "moon.jpg", tmp_path))

    desk.wait(lambda: [bool(shot.file) for shot in shown.films.draft.film.shots] == [True])
    assert shown.films.draft.film.name != "Short"


def test_a_file_that_cannot_be_read_is_explained_on_the_page(open_start, tmp_path):
    desk = open_start()
    (tmp_path / "rows.xlsx").write_text("Not a workbook")

    drop_file(desk, tmp_path / "rows.xlsx")

    assert "rows.xlsx" in desk.wait(desk.page.status_area.message.text)
    assert desk.workspaces.current == "start"
