import tracemalloc

import numpy as np
import pytest
import soundfile

from mediastudio.media.audio import waveform
from mediastudio.media.info import EXTENSIONS
from mediastudio.media.integrity import check_whole
from mediastudio.media.probe import probe
from tests.media.measures import tone_of
from tests.support import ordinary
from tests.support.ordinary import CUE, LOUDNESS, SECONDS, SOUNDS


@pytest.mark.parametrize("name", SOUNDS)
def test_a_sound_keeps_its_length_and_loudness_in_every_format(put, converted, name):
    info = probe(path := put(SOUNDS[name]()))
    assert info.kind == "audio" and name.endswith(EXTENSIONS[info.mime_type])
    assert (info.width, info.duration) == (None, pytest.approx(SECONDS, abs=0.04))
    peaks = waveform(path, 9)
    assert peaks == pytest.approx([0] * 4 + [LOUDNESS] * 5, abs=0.08)
    for extension in (".wav", ".mp3", ".flac", ".opus"):
        result = converted(path, extension, start=0.75, end=1.25)
        assert extension in EXTENSIONS[probe(result).mime_type]
        assert tone_of(result) == pytest.approx((CUE - 0.75, 0.5, LOUDNESS), abs=0.04)


@pytest.mark.parametrize("name", ["plain.wav", "24-bit.wav", "24-bit.flac", "6-channels.wav"])
def test_flac_keeps_every_sample_and_wav_the_first_16_bits(put, converted, name):
    source = put(SOUNDS[name]())
    files = (source, converted(source, ".flac"), wav := converted(source, ".wav"))
    (before, rate), (in_flac, flac_rate), (in_wav, wav_rate) = map(soundfile.read, files)
    assert rate == flac_rate == wav_rate and np.array_equal(before, in_flac)
    assert soundfile.info(wav).subtype == "PCM_16" and np.abs(before - in_wav).max() < 2**-15


def test_joined_mp3s_of_different_shapes_are_heard_to_the_end(put, converted):
    path = put(SOUNDS["cover-art.mp3"]() + ordinary.song("mp3", "libmp3lame", 22_050, "mono"))
    check_whole(path, probe(path))
    assert tone_of(converted(path, ".wav"))[1] == pytest.approx(2 * SECONDS, abs=0.2)


def test_float_samples_past_full_scale_or_not_numbers_are_tamed(tmp_path, converted):
    soundfile.write(path := tmp_path / "a.wav", np.array([3, -3, np.nan, np.inf, 0.5] * 99), 8000, "FLOAT")
    turned_down = np.array([3, -3, 0, 1, 0.5]) / 3  # Clipping would change the wave's shape.
    assert soundfile.read(converted(path, ".flac"))[0][:5] == pytest.approx(turned_down, abs=1e-4)
    assert np.isfinite(waveform(path, 10)).all()


def test_a_long_sound_is_never_held_whole(tmp_path, converted):
    soundfile.write(path := tmp_path / "a.wav", np.zeros(24_000 * 120, np.int16), 24_000)
    tracemalloc.start()
    try:
        assert len(waveform(path, 100)) == 100
        assert probe(converted(path, ".wav")).duration == 120
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 3
    finally:
        tracemalloc.stop()
