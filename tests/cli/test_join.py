import pytest

import mediastudio
from tests.support import samples
from tests.support.driving import command, command_json
from tests.support.ffmpeg import (
    colour_clip,
    duration_of,
    level_of,
    packet_hashes,
    pictures_of,
    samples_of,
    streams_of,
    tone_file,
)


@pytest.mark.slow
def test_videos_of_one_format_are_joined_without_encoding(tmp_path):
    red = colour_clip(tmp_path / "red.mp4", "red", seconds=1, pitch=300)
    blue = colour_clip(tmp_path / "blue.mp4", "blue", seconds=0.5, pitch=700)

    result = command_json("join", red, blue, red, "-o", target := tmp_path / "out" / "all.mp4")

    assert (result["duration"], result["estimated_credits"], result["saved"]) == (2.5, 0, [str(target)])
    assert [(shot["start"], shot["end"]) for shot in result["shots"]] == [(0, 1), (1, 1.5), (1.5, 2.5)]
    assert result["assets"][0]["filename"] == "red-joined.mp4"
    assert packet_hashes(target) == packet_hashes(red) + packet_hashes(blue) + packet_hashes(red)


@pytest.mark.slow
def test_the_first_video_sets_the_shape_and_a_silent_one_keeps_its_time(tmp_path):
    tall = colour_clip(tmp_path / "tall.mov", "red", size=(64, 96), fps=25)
    wide = colour_clip(tmp_path / "wide.webm", "blue", size=(128, 72), fps=30, pitch=700)

    command_json("join", tall, wide, "-o", target := tmp_path / "both.MP4")

    frames = pictures_of(target)
    assert frames.shape == (50, 96, 64, 3)
    assert list(frames[30, [4, 48], 32, 2] > 128) == [False, True]
    sound = samples_of(target)
    assert (level_of(sound, 0, 0.95), level_of(sound, 1.1, 1.9)) == pytest.approx((0, 0.5), abs=0.03)


def test_sounds_are_joined_in_the_format_of_the_output(tmp_path):
    low = tone_file(tmp_path / "low.mp3", 1, pitch=300, rate=22_050)
    high = tone_file(tmp_path / "high.wav", 1, pitch=900, options=["-ac", "2"])

    with mediastudio.connect() as studio:
        joined = studio.library.join(low, high, output=(target := tmp_path / "both.m4a"))

    assert (joined.mime_type, streams_of(target)["audio"]["codec_name"]) == ("audio/mp4", "aac")
    assert duration_of(target) == pytest.approx(2, abs=0.03)
    sound = samples_of(target)
    assert level_of(sound, 0.1, 0.9, pitch=300) > 0.3 and level_of(sound, 1.1, 1.9, pitch=900) > 0.3


@pytest.mark.slow
def test_what_cannot_be_joined_is_named_and_nothing_is_saved(tmp_path):
    video = samples.saved(tmp_path / "clip.mp4", samples.clip())
    sound = samples.saved(tmp_path / "voice.wav", samples.tone())
    picture = samples.saved(tmp_path / "card.png", samples.picture())
    for files, words in [
        ([sound, video], "clip.mp4 is a video and voice.wav is a sound"),
        ([video, picture], "card.png is no video or sound"),
        ([video], "from 2 to"),
        ([sound, sound], "Cannot save audio as .mp4"),
    ]:
        result = command("join", *files, "-o", tmp_path / "out.mp4")
        assert result.returncode == 1 and words in result.stderr
    assert not (tmp_path / "out.mp4").exists()
