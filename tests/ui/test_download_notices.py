"""The window says what a button would download. Each test has a cache of its own, and no network."""

import pytest
from PySide6.QtWidgets import QWidget

from mediastudio.backends.local.speech import piper_voices
from mediastudio.backends.models import Voice
from mediastudio.backends.protocol import Progress
from mediastudio.backends.text_models import USUAL_WHISPER
from mediastudio.jobs.job import Job, State
from mediastudio.studio.events import JobChanged
from mediastudio.ui.voices.voice_list import badge_colours, voice_summary
from mediastudio.ui.widgets.download_notice import may_download
from mediastudio.voices.audition import Audition
from mediastudio.voices.licences import UNCLEAR, UNREAD
from tests.support.hub import cache_repo, use_cache
from tests.support.window import finish

PIPER = "local/speech/piper"


@pytest.fixture(autouse=True)
def cache(monkeypatch, tmp_path):
    return use_cache(monkeypatch, tmp_path / "hub")


def test_the_form_follows_the_chosen_voice_and_drops_the_notice_after_the_download(open_window, cache):
    desk = open_window()
    notice = desk.panel.download_notice
    desk.choose("local/image/diffusion")
    desk.wait(lambda: notice.text() == "The first use downloads the picture model (about 5 GB).")
    desk.choose(PIPER)
    desk.wait(lambda: "the voice LJSpeech (about 63 MB)" in notice.text())
    desk.panel.inputs.load({"text": "Hello", "voice_id": "en_GB-cori-high"})
    desk.panel.inputs.edited.emit()
    desk.wait(lambda: "the voice Cori (about 114 MB)" in notice.text())

    async def download():
        cache_repo(cache, piper_voices.REPO, {"en/en_GB/cori/high/en_GB-cori-high.onnx": b"weights"})
        for state, progress in ((State.RUNNING, Progress("Downloading a voice")), (State.CANCELED, None)):
            job = Job("job_1", PIPER, "Piper", {}, "", "person", 0, state=state, progress=progress)
            desk.studio.events.send(JobChanged(job))

    desk.run(download())
    desk.wait(notice.isHidden)


def test_one_click_work_asks_only_if_it_would_download(qtbot, link, cache, download_questions):
    parent = QWidget()
    qtbot.addWidget(parent)
    assert finish(qtbot, may_download(parent, link, [USUAL_WHISPER]))
    cache_repo(cache, "openai/whisper-base", {"model.safetensors": b"weights"})
    assert finish(qtbot, may_download(parent, link, [USUAL_WHISPER]))
    assert download_questions == ["The first use downloads Whisper base (about 290 MB)."]


def test_a_voice_in_the_list_opens_with_the_size_that_its_button_would_download():
    voice = Voice("en_US-john-medium", "John", "English (US)", model_id=PIPER, to_download=63_536_826)
    assert voice_summary(voice) == "64 MB · English (US)"


def test_a_licence_that_is_only_unread_is_no_warning():
    assert (badge_colours(UNREAD)[0], badge_colours(UNCLEAR)[0]) == ("muted", "warning")


def test_the_notice_of_a_blind_audition_does_not_follow_its_rows(open_window):
    desk = open_window()
    voice_ids = ("en_US-ljspeech-medium", "en_US-john-medium")
    desk.run(desk.studio.scripts.save_audition(Audition(voice_ids=voice_ids, is_hidden=True)))
    notice = desk.wait(desk.bench.workspaces.show_voices().audition.download_notice.text)
    assert notice.index("John") < notice.index("LJSpeech")
