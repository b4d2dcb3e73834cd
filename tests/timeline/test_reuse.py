"""What the renderer does not encode: streams that it copies, and segments that it has made before."""

import random
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from PIL import Image

from mediastudio.backends.local.drawing.narration import narrated_timeline
from mediastudio.timeline import encoders
from mediastudio.timeline.encoders import VideoEncoder
from mediastudio.timeline.model import Caption, PictureClip, TextOverlay, Timeline
from mediastudio.timeline.renderer import Encoding, render
from mediastudio.timeline.segments import SegmentCache
from mediastudio.timeline.sources import joined, timeline_of
from tests.support import ordinary, samples
from tests.support.ffmpeg import (
    clapper,
    claps_in,
    colour_clip,
    duration_of,
    level_of,
    packet_hashes,
    pictures_of,
    samples_of,
    streams_of,
    tone_file,
)


@pytest.mark.parametrize("extension", [".mp4", ".mkv"])
def test_narration_leaves_the_pictures_packets_unchanged(tmp_path, extension):
    video = colour_clip(tmp_path / f"clip{extension}", "red", seconds=2, pitch=300)
    voice = tone_file(tmp_path / "voice.wav", 1, pitch=1000, level=0.4)
    timeline = narrated_timeline(video=video, narration=voice, caption_text="", loops=False, background=0.2)

    render(timeline, target := tmp_path / "narrated.mp4")

    assert packet_hashes(target) == packet_hashes(video)
    mix = samples_of(target)
    assert [level_of(mix, 0.1, 0.9, pitch=pitch) for pitch in (1000, 300)] == pytest.approx(
        [0.4, 0.1], abs=0.01
    )
    assert duration_of(target) == pytest.approx(2, abs=0.05)


def test_captions_leave_the_sounds_packets_unchanged(tmp_path):
    video = colour_clip(tmp_path / "clip.mp4", "red", pitch=300)
    render(replace(timeline_of(video), captions=(Caption(0, 1, "Hi"),)), target := tmp_path / "captioned.mp4")
    assert packet_hashes(target, "a") == packet_hashes(video, "a")
    assert np.array_equal(samples_of(target), samples_of(video))


@pytest.mark.slow
@pytest.mark.parametrize("extension", [".mp4", ".webm"])
def test_clips_of_one_format_are_joined_unchanged_and_stay_in_step(tmp_path, extension):
    clips = [clapper(tmp_path / f"{seconds}{extension}", seconds) for seconds in (0.7, 1.5, 1.9)] * 20

    render(joined(clips), target := tmp_path / f"joined{extension}")

    assert packet_hashes(target) == [packet for clip in clips[:3] for packet in packet_hashes(clip)] * 20
    flashes, tones = claps_in(target)
    assert len(flashes) == len(tones) == 100
    assert np.abs(flashes - tones).max() < 1 / 30
    assert flashes[-1] == pytest.approx(20 * 4.1 - 0.9, abs=0.001)


def test_a_phones_turned_video_is_copied_with_its_turn(tmp_path):
    video = samples.saved(tmp_path / "phone.mov", ordinary.VIDEOS["10-bit-hevc.mov"]())
    render(joined([video, video]), target := tmp_path / "joined.mp4")
    assert packet_hashes(target) == packet_hashes(video) * 2
    assert np.array_equal(pictures_of(target, ordinary.SIZE)[20:], pictures_of(video, ordinary.SIZE))


def test_clips_whose_headers_differ_are_encoded(tmp_path):
    first = colour_clip(tmp_path / "a.mp4", "red", options=["-profile:v", "baseline"])
    second = colour_clip(tmp_path / "b.mp4", "blue")
    rendered = render(joined([first, second]), target := tmp_path / "joined.mp4")
    assert rendered.encoded_frames == 60
    assert list(pictures_of(target)[:, 0, 0, 0] > 128) == [True] * 30 + [False] * 30


@pytest.fixture
def slides(tmp_path):
    clips = []
    for number in range(5):
        (path := tmp_path / f"{number}.png").write_bytes(samples.noise((32, 18), seed=number))
        clips.append(PictureClip(path, duration=1, motion="zoom_in"))
    return Timeline(pictures=tuple(clips), size=(96, 54), fps=10)


def look_alike(first, second):
    """On some processors, x264 does not give the same bytes twice."""
    return np.abs(pictures_of(first) - pictures_of(second)).mean(axis=(1, 2, 3)).max() < 3


def with_clip(timeline, number, **changes):
    clips = list(timeline.pictures)
    clips[number] = replace(clips[number], **changes)
    return replace(timeline, pictures=tuple(clips))


def test_an_edit_encodes_only_what_it_touches(tmp_path, slides):
    cache = SegmentCache(tmp_path / "cache")

    def encoded_frames(timeline):
        return render(timeline, tmp_path / "film.mp4", cache=cache).encoded_frames

    assert encoded_frames(slides) == 50
    assert encoded_frames(slides) == 0
    assert encoded_frames(with_clip(slides, 1, duration=1.5)) == 15  # The later clips have only moved.
    assert encoded_frames(replace(slides, pictures=slides.pictures[::-1])) == 0
    assert encoded_frames(replace(slides, captions=(Caption(2.2, 2.8, "Hi"),))) == 10
    Image.new("RGB", (32, 18), "red").save(slides.pictures[4].source)
    assert encoded_frames(slides) == 10


@pytest.mark.slow
def test_a_kept_segment_is_never_used_for_other_pixels(tmp_path, slides):
    """After each of a row of random edits, the film is compared with one rendered from nothing."""
    chance = random.Random(14)
    cache = SegmentCache(tmp_path / "cache")
    edits = [
        lambda film, n: with_clip(film, n, duration=chance.choice([0.34, 0.5, 1.26])),
        lambda film, n: with_clip(film, n, transition=chance.choice(["cut", "dissolve", "fade"])),
        lambda film, n: with_clip(film, n, source=chance.choice(slides.pictures).source),
        lambda film, n: replace(film, captions=(Caption(n * 0.7, n * 0.7 + 1.1, "Words"),)),
        lambda film, n: replace(film, overlays=(TextOverlay("Title", start=n * 0.3, end=2, size=0.3),)),
        lambda film, n: replace(film, fade_out=n * 0.4),
    ]
    film = slides
    for step in range(18):
        film = edits[step % len(edits)](film, chance.randrange(5))
        render(film, edited := tmp_path / "edited.mp4", cache=cache)
        render(film, fresh := tmp_path / "fresh.mp4", cache=SegmentCache(tmp_path / f"empty-{step}"))
        assert look_alike(edited, fresh), step
    assert len(pictures_of(edited)) == film.frame_count


def test_a_stopped_render_keeps_its_whole_segments_and_no_other_file(tmp_path, slides):
    cache = SegmentCache(tmp_path / "cache")

    def stop_half_way(done):
        if done > 0.55:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        render(slides, tmp_path / "film.mp4", stop_half_way, cache=cache)

    assert len(list(cache.folder.iterdir())) == 2
    assert render(slides, tmp_path / "film.mp4", cache=cache).encoded_frames == 30


def test_a_damaged_segment_is_rendered_again(tmp_path, slides):
    cache = SegmentCache(tmp_path / "cache")
    render(slides, first := tmp_path / "first.mp4", cache=cache)
    cut_short, overwritten, *_ = cache.folder.iterdir()
    cut_short.write_bytes(cut_short.read_bytes()[:900])
    content = overwritten.read_bytes()
    overwritten.write_bytes(content[:1000] + bytes(50) + content[1050:])

    assert render(slides, second := tmp_path / "second.mp4", cache=cache).encoded_frames == 20
    assert look_alike(second, first)


def test_the_cache_keeps_to_its_limit_after_a_film_that_is_larger(tmp_path, slides):
    cache = SegmentCache(tmp_path / "cache", most_bytes=30_000)
    render(slides, target := tmp_path / "film.mp4", cache=cache)
    assert len(pictures_of(target)) == 50
    assert 0 < sum(path.stat().st_size for path in cache.folder.iterdir()) <= 30_000 < target.stat().st_size


def test_a_hardware_encoder_is_used_only_if_it_opens_and_works(tmp_path, slides, monkeypatch):
    """No test machine has such a chip, so software stands in for one that works and one that fails."""
    absent = VideoEncoder("h264_nvenc", (("preset", "no such preset"),), is_hardware=True)
    working = VideoEncoder("libx264", (("profile", "baseline"),), is_hardware=True)
    failing = VideoEncoder("libx264", (("profile", "no such profile"),), is_hardware=True)

    def profile_with(*candidates, may_use_hardware=True):
        monkeypatch.setattr(encoders, "hardware_encoders", lambda *_: candidates)
        render(slides, target := tmp_path / "film.mp4", encoding=Encoding(may_use_hardware=may_use_hardware))
        return streams_of(target)["video"]["profile"]

    assert not encoders.really_opens(absent, slides.size, Fraction(10))
    assert profile_with(absent, working) == "Constrained Baseline"
    assert profile_with(working, may_use_hardware=False) == "High"
    monkeypatch.setattr(encoders, "really_opens", lambda *_: True)
    assert profile_with(failing) == "High"
