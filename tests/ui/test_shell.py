import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from mediastudio.backends.local.whisper.sizes import model_folder
from mediastudio.settings import load_settings
from mediastudio.ui.shell import notifications
from mediastudio.ui.shell.menu_commands import commands_in
from tests.support import samples
from tests.support.driving import TITLE
from tests.support.hub import cache_repo, use_cache
from tests.support.transcripts import INTERVIEW, spoken
from tests.support.window import unnamed


def find(desk, text):
    """Presses the keys in the widget that has the focus, as a person would."""
    desk.window.activateWindow()
    desk.qtbot.keySequence(
        desk.wait(lambda: desk.window.isActiveWindow() and desk.window.focusWidget()), "Ctrl+K"
    )
    search = desk.wait(QApplication.activeModalWidget).search
    desk.qtbot.keyClicks(search, text)
    desk.qtbot.keyClick(search, Qt.Key.Key_Return)
    desk.wait(lambda: not QApplication.activeModalWidget())


@pytest.mark.slow
def test_one_box_finds_models_voices_assets_and_commands(open_window):
    desk = open_window()
    asset = desk.run(desk.studio.assets.import_bytes(samples.babble(12), "episode.wav"))
    desk.run(desk.studio.transcripts.add(asset, spoken(*INTERVIEW), "Test"))
    typed = desk.row("text").editor.box.text()
    find(desk, "title card")
    desk.wait(lambda: desk.panel.model.id == TITLE)
    assert desk.run(desk.studio.drafts.get("local/speech/piper"))["text"] == typed
    find(desk, "ljspeech")
    desk.wait(
        lambda: (
            (v := desk.bench.workspaces.voices)
            and v.browser.list.current
            and "ljspeech" in v.browser.list.current.id
        )
    )
    find(desk, "episode")
    desk.wait(
        lambda: desk.bench.workspaces.library and desk.bench.workspaces.library.numbers() == [asset.number]
    )
    find(desk, "weather report")
    desk.wait(
        lambda: (
            desk.bench.workspaces.transcripts
            and desk.bench.workspaces.transcripts.viewer.playback.player.position > 6
        )
    )
    find(desk, "light theme")
    desk.wait(lambda: desk.window.theme == "light")


@pytest.mark.slow
def test_every_shortcut_is_used_once_and_listed_and_every_stop_has_a_name(open_window):
    desk = open_window()
    desk.choose(TITLE)
    desk.result()
    asset = desk.run(desk.studio.assets.import_bytes(samples.babble(12), "episode.wav"))
    desk.run(desk.studio.transcripts.add(asset, spoken(*INTERVIEW), "Test"))
    commands = list(commands_in(desk.bench.menu))
    keys = [key.toString() for command in commands for key in command.action.shortcuts()]
    assert len(keys) == len(set(keys)) > 35
    found = []
    for number in "123457":
        desk.press(f"Ctrl+{number}")
        desk.qtbot.wait(300)
        found += unnamed(desk.window)
    desk.press("Ctrl+/")
    dialog = desk.wait(QApplication.activeModalWidget)
    listed = [keys for group in dialog.groups.values() for _, keys in group]
    assert {"Ctrl+K", "Ctrl+Enter", "F8", "Del"} <= set(listed)
    assert found + unnamed(dialog) == []
    dialog.accept()


def test_settings_choose_models_and_remove_only_our_downloads(open_window, folder, tmp_path, monkeypatch):
    hub = use_cache(monkeypatch, tmp_path / "hub")
    monkeypatch.delenv("MEDIASTUDIO_WHISPER_SIZE")
    whisper = cache_repo(hub, "openai/whisper-tiny", {"model.safetensors": bytes(3000)})
    cache_repo(hub, "my/painter", {"README.md": b"---\nlicense: openrail\n---\n"})
    foreign = cache_repo(hub, "another/programs-model", {"weights": bytes(9000)})
    cache_repo(hub, "rhasspy/piper-voices", {"en/en_US/john/medium/en_US-john-medium.onnx": bytes(500)})
    model_folder("tiny").mkdir(parents=True)
    (model_folder("tiny") / "model.bin").write_bytes(bytes(1000))
    desk = open_window()
    desk.press("Ctrl+,")
    dialog = desk.wait(QApplication.activeModalWidget)
    desk.click(dialog.pages.buttons[dialog.models])
    desk.qtbot.wait(100)
    desk.qtbot.keyClicks(edit := dialog.models.edits["diffusion_model"], "my/painter")
    desk.qtbot.keyClick(edit, Qt.Key.Key_Return)
    desk.wait(lambda: dialog.models.remark.text().startswith("Saved"))
    assert load_settings(folder.config).diffusion_model == "my/painter"
    desk.click(dialog.pages.buttons[page := dialog.downloads])
    assert [
        (row.download.name, row.download.size, row.about.text()) for row in desk.wait(lambda: page.rows)
    ] == [
        ("Whisper tiny", 4000, "Transcripts · Apache 2.0"),
        (
            "Piper John (en-US)",
            500,
            "Speech · For its licence, see huggingface.co/rhasspy/piper-voices",
        ),
        ("my/painter", 26, "Pictures · openrail"),
    ]
    assert unnamed(dialog) == []
    for left in (2, 1):
        desk.click(page.rows[0].remove_button)
        desk.wait(lambda: QApplication.activeModalWidget() is not dialog)
        desk.answer("Remove")
        desk.wait(lambda left=left: len(page.rows) == left)
    assert foreign.exists() and (hub / "models--my--painter").exists()
    assert not whisper.exists() and not model_folder("tiny").exists()
    dialog.accept()


@pytest.mark.slow
@pytest.mark.parametrize("is_long", [True, False])
def test_only_the_end_of_long_work_is_announced(open_window, monkeypatch, is_long):
    monkeypatch.setattr(notifications, "LONG_SECONDS", 0 if is_long else 600)
    desk = open_window()
    desk.choose(TITLE)
    job = desk.result()
    assert desk.status.finished_work.isVisible() == is_long
    if is_long:
        desk.press("Ctrl+5")
        assert desk.status.finished_work.text().startswith("Done: Title card")
        desk.click(desk.status.finished_work)
        assert desk.window.workspace == "create" and desk.stage.job.id == job.id
