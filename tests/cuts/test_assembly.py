"""The timeline of an edit, rendered and read back with ffmpeg."""

import random

import numpy as np
import opentimelineio
import pytest

from mediastudio.cuts.assembly import assemble
from mediastudio.errors import StudioError
from mediastudio.timeline import clip_frames, sound_readers
from mediastudio.timeline.mixer import mixed_sound
from mediastudio.timeline.model import Chapter
from mediastudio.timeline.otio import export_otio
from mediastudio.timeline.renderer import render
from mediastudio.transcripts.cutting import with_edit
from mediastudio.transcripts.edit import Bumper, Cut
from mediastudio.transcripts.transcript import Transcript, Word
from tests.support.ffmpeg import (
    clapper,
    claps_in,
    colour_clip,
    ffmpeg,
    level_of,
    packet_hashes,
    pictures_of,
    samples_of,
    streams_of,
    tone_file,
)

VOICE = 441  # The pitch of the recording. No tone here ends on a whole wave, so a bare join would click.
MUSIC = 203
LOSSLESS = ["-c:a", "pcm_s16le"]


def edited(*spans, **changes):
    cuts = tuple(Cut(start, end, "pause", start, end) for start, end in spans)
    return with_edit(Transcript((Word("so", 0, 0.1),), ("Ann",)), cuts=cuts, **changes)


def between_claps(seconds):
    """Two cuts in each second, on no frame and no sample."""
    chance = random.Random(17)
    return [
        (second + first + chance.uniform(0, 0.1), second + first + chance.uniform(0.13, 0.25))
        for second in range(seconds)
        for first in (0.3, 0.65)
    ]


def sharpest_bend(samples):
    """A tone of `VOICE` at half of full level has 0.0017, and a click many times that."""
    return np.abs(np.diff(samples, 2)).max()


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    return {
        "talk": tone_file(folder / "talk.wav", 4.1, VOICE),
        "filmed talk": colour_clip(folder / "talk.mov", "red", 4.1, pitch=VOICE, options=LOSSLESS),
        "music": tone_file(folder / "music.wav", 2.1, MUSIC),
        "titles": colour_clip(folder / "titles.mov", "blue", 2.1, (64, 64), 10, MUSIC, LOSSLESS),
        "silent titles": colour_clip(folder / "silent.mp4", "blue", 2.1),
    }


def test_cuts_take_out_their_samples_and_leave_no_click(tmp_path, files):
    timeline, clock = assemble(files["talk"], edited((0, 0.1003), (1.0007, 1.5), (2.199, 2.3), (4, 5)), {})
    render(timeline, target := tmp_path / "cut.wav")
    heard = samples_of(target)
    recorded = samples_of(files["talk"])

    assert len(heard) == round(clock.duration * 48_000) == round(3.2994 * 48_000)
    for (start, end), at in zip(clock.kept, clock.starts, strict=True):
        length = round((end - start - 0.04) * 48_000)
        kept = heard[round((at + 0.02) * 48_000) :][:length]
        # Each clip's place and start are rounded to a sample, which moves this tone by up to 0.03.
        assert np.allclose(kept, recorded[round((start + 0.02) * 48_000) :][:length], atol=0.03)
    assert sharpest_bend(np.pad(heard, 2)) < 0.004


@pytest.mark.parametrize("recording", ["talk", "filmed talk"])
@pytest.mark.parametrize(("bumper", "lead"), [("music", 1.6), ("titles", 2.1)])
def test_an_intro_and_an_outro(tmp_path, files, recording, bumper, lead):
    transcript = edited((2, 3), intro=Bumper(bumper, overlap=0.5), outro=Bumper(bumper, overlap=0.5))
    timeline, clock = assemble(files[recording], transcript, files)
    render(timeline, target := tmp_path / "edit.wav")
    heard = samples_of(target)

    assert clock.lead == pytest.approx(lead)
    assert len(heard) / 48_000 == pytest.approx(clock.duration) == 2 * lead + 3.1
    moments = [0.5, lead + 1.2, clock.duration - 0.7]
    assert [round(level_of(heard, at, at + 0.5, pitch=MUSIC), 2) for at in moments] == [0.5, 0, 0.5]
    assert [round(level_of(heard, at, at + 0.5, pitch=VOICE), 2) for at in moments] == [0, 0.5, 0]
    assert sharpest_bend(heard) < 0.004
    if timeline.pictures:
        render(timeline, target := tmp_path / "edit.mp4")
        is_red = pictures_of(target)[:, 32, 48, 0] > 200
        titles = round(lead * 30) if bumper == "titles" else 0
        assert (
            is_red.tolist()
            == [False] * titles + [True] * (timeline.frame_count - 2 * titles) + [False] * titles
        )


@pytest.mark.parametrize(
    ("speech", "music", "played"), [(0.1, 0.8, 0.14), (0.5, 0.1, 0.1), (0.001, 0.8, 0.08), (0, 0.8, 0.8)]
)
def test_an_intro_that_is_far_louder_than_the_speech_is_turned_down(tmp_path, speech, music, played):
    talk = tone_file(tmp_path / "talk.wav", 2, level=speech)
    theme = tone_file(tmp_path / "theme.wav", 2, level=music)
    timeline, _ = assemble(talk, edited(intro=Bumper("theme", overlap=0)), {"theme": theme})
    heard = np.concatenate([*mixed_sound(timeline)])[:, 0]
    assert level_of(heard, 0.5, 1.5) == pytest.approx(played, abs=0.01)


def test_a_silent_video_adds_nothing_to_a_sound_and_silence_to_a_video(files):
    transcript = edited(intro=Bumper("silent titles"), outro=Bumper("silent titles"))
    timeline, clock = assemble(files["talk"], transcript, files)
    assert timeline.duration == clock.duration == pytest.approx(4.1)

    heard = np.concatenate([*mixed_sound(assemble(files["filmed talk"], transcript, files).timeline)])[:, 0]
    assert [round(level_of(heard, at, at + 2), 1) for at in (0, 3, 6.25)] == [0, 0.5, 0]


@pytest.mark.parametrize("intro", [None, Bumper("music", overlap=0)])
def test_a_video_with_no_sound_is_cut(tmp_path, files, intro):
    timeline, _ = assemble(files["silent titles"], edited((0.5, 1.5), denoise=True, intro=intro), files)
    render(timeline, target := tmp_path / "cut.mp4")
    assert len(pictures_of(target)) == (96 if intro else 33)
    assert ("audio" in streams_of(target)) == bool(intro)


def test_music_keeps_its_rate_and_channels_beside_a_telephone_call(tmp_path):
    call = tone_file(tmp_path / "call.wav", 1, rate=8000)
    music = tone_file(tmp_path / "music.wav", 1, rate=44_100, options=["-ac", 2])
    alone = assemble(call, edited(), {}).timeline
    introduced = assemble(call, edited(intro=Bumper("music")), {"music": music}).timeline
    assert [(each.sound_rate, each.channels) for each in (alone, introduced)] == [(8000, 1), (44_100, 2)]


@pytest.mark.parametrize(("recording", "extension"), [("talk", ".mp3"), ("filmed talk", ".mp4")])
def test_with_everything_cut_there_is_nothing_to_hear_or_save(tmp_path, files, recording, extension):
    transcript = edited((0, 2), (2.01, 4.1), intro=Bumper("music"), chapters=(Chapter(0, "One"),))
    timeline, clock = assemble(files[recording], transcript, files)
    assert timeline.duration == clock.duration == 0
    assert not [*mixed_sound(timeline)]
    with pytest.raises(StudioError, match="to save as"):
        render(timeline, tmp_path / f"nothing{extension}")


def test_a_clip_has_its_cuts_and_no_intro_or_chapters(files):
    transcript = edited((1.5, 2), intro=Bumper("music"), chapters=(Chapter(0, "One"),))
    timeline, clock = assemble(files["talk"], transcript, files, within=(1, 9))
    assert clock.kept == ((1, 1.5), (2, 4.1))
    assert {clip.source for clip in timeline.sounds} == {files["talk"]}
    assert not timeline.chapters


@pytest.mark.parametrize(
    ("changes", "is_sound_copied"),
    [
        ({"chapters": (Chapter(0, "One"),)}, True),
        ({"speaker_gains": (0.0,)}, True),
        ({"speaker_gains": (3.0,)}, False),
        ({"denoise": True}, False),
    ],
)
def test_with_no_cuts_what_is_unchanged_is_copied(tmp_path, changes, is_sound_copied):
    video = colour_clip(tmp_path / "talk.mp4", "red", 2, pitch=VOICE)
    render(assemble(video, edited(**changes), {}).timeline, target := tmp_path / "edit.mp4")
    assert packet_hashes(target) == packet_hashes(video)
    assert (packet_hashes(target, "a") == packet_hashes(video, "a")) == is_sound_copied

    ffmpeg("-i", video, "-vn", "-c", "copy", sound := tmp_path / "talk.m4a")
    render(assemble(sound, edited(**changes), {}).timeline, target := tmp_path / "edit.m4a")
    assert (packet_hashes(target, "a") == packet_hashes(sound, "a")) == is_sound_copied


@pytest.mark.slow
def test_a_video_with_many_cuts_stays_in_step_and_is_opened_once(tmp_path, monkeypatch):
    opened = []

    def count_calls(module, name):
        opener = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *args, **more: opened.append(name) or opener(*args, **more))

    count_calls(sound_readers, "sound_between")
    count_calls(clip_frames, "shown_frames")
    timeline, clock = assemble(clapper(tmp_path / "claps.mp4", 100), edited(*between_claps(100)), {})
    render(timeline, target := tmp_path / "cut.mp4")

    flashes, tones = claps_in(target)
    assert tones == pytest.approx([clock.edit_time(second) for second in range(100)], abs=0.003)
    assert np.abs(flashes - tones).max() <= 1 / 30
    assert sorted(opened) == ["shown_frames", "sound_between"]


def test_in_otio_the_sound_is_on_one_track_and_is_cut_with_the_picture(tmp_path):
    transcript = edited(*between_claps(10), speaker_gains=(3.0,))
    timeline, _ = assemble(clapper(tmp_path / "claps.mp4", 10), transcript, {})
    text, _ = export_otio(timeline, tmp_path / "cut.otio", "Cut")
    pictures, sounds = opentimelineio.adapters.read_from_string(text).tracks
    assert len(pictures) == 21
    assert [clip.source_range for clip in sounds] == [clip.source_range for clip in pictures]
