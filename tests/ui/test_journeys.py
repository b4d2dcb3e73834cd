"""From an empty data folder to a playing result, by clicking."""

import subprocess

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from mediastudio.ui.compare.asset_header import AssetHeader
from tests.support.driving import PAN_ZOOM, PIPER, TITLE
from tests.support.standin_models import ANIMATE, PICTURES, SPEECH


@pytest.mark.slow
def test_speech_and_a_title_card_become_a_playing_video(open_window):
    desk = open_window()
    assert desk.panel.model.id == PIPER
    desk.press("Ctrl+Return")  # The example text is there, so one key press makes something.
    view = desk.playing()
    speech = desk.stage.asset
    spoken = desk.stage.job
    assert speech.info.mime_type == "audio/wav" and speech.info.duration > 3
    assert view.waveform.isVisible()
    desk.click(view.transport.play_button)

    desk.choose(TITLE)
    desk.type("text", "Episode one")
    desk.row("resolution").enter("480p")
    card = desk.result().assets[0]
    desk.wait(lambda: desk.stage.preview.picture.image.height() == 480)

    desk.click(desk.stage.use_button)
    desk.pick_from_menu("Pan and zoom: Picture\tFree")
    desk.wait(lambda: desk.panel.model.id == PAN_ZOOM)
    desk.row("duration").enter(0.2)
    desk.row("resolution").enter("480p")
    silent = desk.result()
    desk.click(desk.stage.steps.links["Add narration"])
    desk.wait(lambda: desk.panel.model.id == PIPER)
    desk.bench.workspaces.create.open_jobs([spoken])
    desk.click(desk.stage.steps.links["Add to the video"])
    desk.wait(lambda: desk.panel.model.id == PAN_ZOOM)
    assert "duration" in silent.input and desk.row("audio_url").value() == speech.id
    desk.click(desk.row("audio_url").editor.clear_button)
    desk.click(desk.row("audio_url").editor.library_button)
    picker = desk.wait(QApplication.activeModalWidget)
    desk.click(desk.wait(lambda: picker.items)[-1])
    desk.wait(lambda: desk.row("audio_url").value() == speech.id)

    job = desk.result()
    assert job.input == {"image_url": card.id, "audio_url": speech.id, "resolution": "480p"}
    assert job.assets[0].info.duration == pytest.approx(speech.info.duration, abs=0.1)
    view = desk.playing()
    assert view.player.timeline.sounds and not view.video.frame.image.isNull()


def test_hosted_pictures_become_a_playing_video(service, open_window):
    desk = open_window()
    desk.choose(PICTURES)
    desk.type("prompt", "Layered hills")
    desk.row("num_images").editor.slider.setValue(3)
    assert desk.panel.generate_button.cost == "≈ 16 credits · $0.016"
    pictures = desk.result()
    assert [asset.filename for asset in pictures.assets] == [f"layered-hills-{n}.png" for n in (1, 2, 3, 4)]

    desk.click(desk.stage.steps.links["Compare"])
    comparison = desk.wait(QApplication.activeModalWidget)
    third = next(
        c for c in desk.wait(lambda: comparison.findChildren(AssetHeader)) if c.number == 2
    ).keep_button
    desk.click(third)
    desk.wait(lambda: "Kept" in third.text())
    comparison.reject()
    desk.wait(lambda: desk.stage.asset.id == pictures.assets[2].id)
    desk.click(desk.stage.steps.links["Animate ▾"])
    desk.pick_from_menu("Acme Animate\t~$0.35 for a 5 s clip")
    desk.wait(lambda: desk.panel.model.id == ANIMATE)
    desk.wait(lambda: desk.row("image_url").value() == pictures.assets[2].id)
    desk.result()
    assert not desk.playing().video.frame.image.isNull()

    first, second = service.tools.ledger
    assert first.input == {"prompt": "Layered hills", "num_images": 4, "seed": pictures.input["seed"]}
    assert second.input == {"prompt": "Layered hills", "image_url": f"tmp/media/{first.id}/2"}
    assert service.calls("upload") == []
    desk.wait(lambda: desk.status.spend.text() == "Today ≈ 366 credits ($0.37)")

    desk.click(desk.stage.steps.links["Add captions"])
    desk.wait(QApplication.activeModalWidget).reject()
    assert desk.window.workspace == "transcripts"
    assert desk.bench.workspaces.transcripts._offered_format == "mp4"
    assert not desk.window.window_settings.contains("transcript_format")


@pytest.mark.slow
def test_sound_reaches_the_speaker(service, open_window, speaker):
    if speaker is None:
        pytest.skip("PulseAudio is not installed")
    desk = open_window()
    desk.choose(SPEECH)
    desk.type("text", "Hello")
    record = [
        "parec",
        "--device=null.monitor",
        "--format=s16le",
        "--channels=1",
        "--rate=4000",
        "--latency-msec=50",
    ]
    with subprocess.Popen(record, stdout=subprocess.PIPE) as recorder:
        desk.result()
        player = desk.playing().player
        desk.wait(lambda: player.position > 2 or not player.is_playing)
        recorder.terminate()
        heard = np.frombuffer(recorder.stdout.read(), np.int16)
    spectrum = np.abs(np.fft.rfft(heard))
    assert np.abs(heard).max() > 5000
    assert spectrum.argmax() * 4000 / len(heard) == pytest.approx(440, abs=5)
