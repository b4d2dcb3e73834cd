from dataclasses import replace

import av
import numpy as np
import pytest
from av.video.reformatter import ColorTrc
from PIL import ImageSequence

from mediastudio.errors import StudioError
from mediastudio.media.info import EXTENSIONS
from mediastudio.media.probe import probe
from mediastudio.media.thumbnail import thumbnail
from mediastudio.media.video import frame_at
from mediastudio.timeline.renderer import render
from mediastudio.timeline.sources import timeline_of, whole_sound
from tests.media.measures import colours, flash_of, frames_of, opened, tone_of
from tests.support import ordinary, samples
from tests.support.ordinary import COLOURS, CUE, LOUDNESS, SECONDS, SIZE, VIDEOS, WHITE

pytestmark = pytest.mark.fast


def shows(picture, last=COLOURS[3]):
    return picture.size == SIZE and np.abs(colours(picture) - [*COLOURS[:3], last]).max() <= 10


def one_frame(picture, matrix="ITU601", **tags):
    def fill(container):
        stream = container.add_stream("libx264", rate=10, options={"crf": "5", "preset": "ultrafast"})
        stream.width, stream.height = picture.size
        for name, value in tags.items():
            setattr(stream.codec_context, name, value)
        frame = av.VideoFrame.from_image(picture).reformat(format="yuv420p", dst_colorspace=matrix)
        return stream.encode(frame) + stream.encode(None)

    return ordinary.written("mp4", fill)


@pytest.mark.parametrize("name", VIDEOS)
def test_a_video_is_measured_and_shown_as_it_is_played(put, converted, name):
    info = probe(path := put(VIDEOS[name]()))
    assert info.kind == "video" and name.endswith(EXTENSIONS[info.mime_type])
    assert (info.width, info.height, info.duration) == (*SIZE, pytest.approx(SECONDS, abs=0.03))
    assert shows(opened(thumbnail(path, info)), WHITE)
    assert shows(opened(converted(path, ".png")))
    assert shows(opened(converted(path, ".jpg", start=CUE - 0.03)))
    assert shows(opened(converted(path, ".webp", start=CUE + 0.03)), WHITE)
    assert shows(opened(converted(path, ".png", start=info.duration)), WHITE)


@pytest.mark.parametrize(("extension", "start", "end"), [(".mp4", 0, SECONDS), (".webm", 0.7, 1.4)])
@pytest.mark.parametrize("name", VIDEOS)
def test_sound_and_picture_stay_in_step(put, converted, name, extension, start, end):
    result = converted(put(VIDEOS[name]()), extension, start=start, end=end)
    frames = frames_of(result)
    assert shows(frames[0][1]) and shows(frames[-1][1], WHITE)
    assert (flash_of(frames), probe(result).duration) == pytest.approx((CUE - start, end - start), abs=0.03)
    if name != "no-sound.mp4":
        assert tone_of(result) == pytest.approx((CUE - start, end - start, LOUDNESS), abs=0.04)


@pytest.mark.parametrize("name", ["late-sound.mkv", "sound-drops-out.mkv", "streamed.webm"])
def test_the_sound_of_a_video_is_trimmed_by_the_video_s_clock(put, converted, name):
    result = converted(put(VIDEOS[name]()), ".wav", start=0.25, end=1.5)
    assert tone_of(result) == pytest.approx((CUE - 0.25, 1.25, LOUDNESS), abs=0.02)


@pytest.mark.parametrize("name", ["turned-90.mp4", "variable-rate.mp4", "still-at-the-end.mp4"])
def test_a_gif_lasts_as_long_as_its_video(put, converted, name):
    gif = opened(converted(put(VIDEOS[name]()), ".gif"))
    assert shows(gif)
    frames = [(colours(frame)[3, 0] > 128, frame.info["duration"]) for frame in ImageSequence.Iterator(gif)]
    assert sum(time for _, time in frames) == SECONDS * 1000
    assert sum(time for is_white, time in frames if not is_white) == pytest.approx(CUE * 1000, abs=40)


def test_a_crop_is_taken_from_the_upright_video_and_made_even(put, converted):
    result = converted(put(VIDEOS["turned-270.mov"]()), ".mp4", crop=[0, 34, 45, 64], width=91)
    picture = frames_of(result)[0][1]
    assert picture.size == (90, 60)
    assert colours(picture) == pytest.approx(np.array([COLOURS[2]] * 4), abs=8)


def test_a_mono_voice_is_as_loud_in_a_video(tmp_path, put):
    still = timeline_of(put(samples.picture(), "still.png"))
    render(replace(still, sounds=(whole_sound(put(ordinary.sound())),)), target := tmp_path / "a.mp4")
    assert tone_of(target)[2] == pytest.approx(LOUDNESS, abs=0.03)


@pytest.mark.parametrize("extension", [".mp4", ".webm"])
def test_a_lower_quality_makes_a_smaller_video(put, converted, extension):
    source = put(one_frame(opened(samples.noise(SIZE))))
    small, large = (converted(source, extension, quality=quality).stat().st_size for quality in (1, 100))
    assert small < large / 2


def test_untagged_high_definition_has_the_colours_that_players_give_it(put):
    source = put(one_frame(ordinary.quarters().resize((1280, 720)), "ITU709"))
    assert shows(frame_at(source, 0).resize(SIZE))


def test_a_colour_tag_that_cannot_be_applied_counts_as_none(put):
    assert shows(frame_at(put(one_frame(ordinary.quarters(), colorspace=8)), 0))


@pytest.mark.parametrize(("curve", "white"), [(ColorTrc.ARIB_STD_B67, 0.75), (ColorTrc.SMPTE2084, 0.58)])
def test_high_dynamic_range_is_not_washed_out(put, curve, white):
    """The levels of paper and of a grey card, at 38% on both curves, are those of ITU-R BT.2408."""
    picture = ordinary.quarters((round(white * 255),) * 3)
    picture.paste((97, 97, 97), (0, 0, 48, 32))
    grey, green, _, paper = colours(frame_at(put(one_frame(picture, color_trc=curve)), 0))
    assert grey == pytest.approx([100] * 3, abs=5) and min(paper) > 220
    assert green[1] - green[0] > COLOURS[1][1] - COLOURS[1][0]


def test_too_long_a_gif_is_refused_unless_it_is_trimmed(put, converted):
    source = put(ordinary.film(sound_codec=None, times=(0, 30_000, 61_000)))
    with pytest.raises(StudioError, match="at most 60 s"):
        converted(source, ".gif")
    assert shows(opened(converted(source, ".gif", start=60)), WHITE)
