import pytest

from tests.cli.conftest import run as run
from tests.support import samples
from tests.support.ffmpeg import colour_clip, tone_file


@pytest.fixture
def files(tmp_path):
    samples.saved(tmp_path / "red.png", samples.picture(colour="red"))
    samples.saved(tmp_path / "logo.png", samples.picture((40, 40), "lime"))
    colour_clip(tmp_path / "blue.mp4", "blue", seconds=3, pitch=700)
    tone_file(tmp_path / "music.wav", 1, pitch=200)
    tone_file(tmp_path / "voice.wav", 2, pitch=1500, level=0.05)
    return tmp_path
