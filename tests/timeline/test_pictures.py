"""What the renderer draws, read back with ffmpeg."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from mediastudio.errors import StudioError
from mediastudio.timeline.compositor import Compositor
from mediastudio.timeline.model import PictureClip, PictureOverlay, TextOverlay, Timeline
from mediastudio.timeline.renderer import render
from mediastudio.timeline.sources import joined
from tests.support import ordinary
from tests.support.ffmpeg import colour_clip, ffmpeg, pictures_of, streams_of

RED = (220, 40, 40)
BLUE = (40, 40, 220)
WIDE = (160, 90)
TALL = (90, 160)


@pytest.fixture
def still(tmp_path):
    def save(picture):
        picture = Image.new("RGB", (320, 180), picture) if isinstance(picture, tuple) else picture
        picture.save(path := tmp_path / f"{len(list(tmp_path.iterdir()))}.png")
        return path

    return save


@pytest.fixture
def frames(tmp_path):
    def rendered(*pictures, size=WIDE, **fields):
        render(Timeline(pictures=pictures, size=size, fps=10, **fields), target := tmp_path / "film.mp4")
        return pictures_of(target)

    return rendered


def near(colour, within=6):
    return pytest.approx(np.array(colour), abs=within)


def spot_at(x, y, size=(640, 360)):
    picture = Image.new("RGB", size, "black")
    picture.paste(
        "white",
        (round(x * size[0]) - 8, round(y * size[1]) - 8, round(x * size[0]) + 8, round(y * size[1]) + 8),
    )
    return picture


def centre_of_light(frame):
    light = np.clip(frame[..., 1] - 20, 0, None)
    rows, columns = np.indices(light.shape) + 0.5
    return (columns * light).sum() / light.sum(), (rows * light).sum() / light.sum()


@pytest.mark.fast
def test_a_film_plays_anywhere_and_keeps_its_colours(tmp_path, still):
    clips = (PictureClip(still(RED), duration=0.5), PictureClip(still(BLUE), duration=0.3))
    render(Timeline(pictures=clips, size=WIDE, fps=10), target := tmp_path / "фильм 50%d #1.mp4")

    video = streams_of(target)["video"]
    facts = [video[name] for name in ("codec_name", "pix_fmt", "color_space", "color_range", "r_frame_rate")]
    assert facts == ["h264", "yuv420p", "bt709", "tv", "10/1"]
    assert pictures_of(target)[:, 45, 80] == near([RED] * 5 + [BLUE] * 3, within=3)
    assert target.read_bytes().index(b"moov") < target.read_bytes().index(b"mdat")


def test_another_shape_is_filled_about_its_focus(frames, still):
    spot = still(spot_at(0.8, 0.5))
    [centred] = frames(PictureClip(spot, duration=0.1), size=TALL)
    [focused] = frames(PictureClip(spot, duration=0.1, focus=(0.8, 0.5)), size=TALL)
    assert centred.max() < 30
    assert centre_of_light(focused) == pytest.approx((45, 80), abs=1)


def test_another_shape_gets_bars_or_a_blurred_backdrop(frames, still):
    [barred] = frames(PictureClip(still(RED), duration=0.1, fit="bars"), size=TALL)
    [blurred] = frames(PictureClip(still(RED), duration=0.1, fit="blur"), size=TALL)
    assert barred[[5, 80, 155], 45] == near([(0, 0, 0), RED, (0, 0, 0)])
    assert blurred[[5, 80], 45] == near([np.array(RED) * 0.7, RED])
    assert np.count_nonzero(barred[:, 45, 0] > 128) == pytest.approx(90 * 9 / 16, abs=2)


def test_a_zoom_closes_in_on_its_focus(frames, still):
    clip = PictureClip(still(spot_at(0.3, 0.6)), duration=1, motion="zoom_in", zoom=2, focus=(0.3, 0.6))
    first, *_, last = frames(clip)
    assert centre_of_light(first) == pytest.approx((48, 54), abs=1)
    assert centre_of_light(last) == pytest.approx((80, 45), abs=1)


def test_a_slow_pan_moves_by_fractions_of_a_pixel(frames, still):
    places = [
        centre_of_light(frame)[0]
        for frame in frames(PictureClip(still(spot_at(0.5, 0.5)), duration=4, motion="pan_right", zoom=1.1))
    ]
    assert places[0] - places[-1] == pytest.approx(16, abs=1)
    assert np.diff(places).min() > -0.8 and np.diff(places).max() < 0.05


def test_transitions_change_no_clips_times(frames, still):
    first = PictureClip(still(RED), duration=1)
    second = PictureClip(still(BLUE), duration=1, transition_seconds=0.4)

    dissolved = frames(first, replace(second, transition="dissolve"))[:, 45, 80]
    faded = frames(first, replace(second, transition="fade"))[:, 45, 80]

    assert len(dissolved) == len(faded) == 20
    assert dissolved[9:15, 0] == near([220, 184, 148, 112, 76, 40])
    assert faded[7:13].max(axis=1) == near([220, 147, 73, 0, 110, 220])


def test_the_end_can_fade_to_black(frames, still):
    faded = frames(PictureClip(still(RED), duration=1), fade_out=0.4)
    assert faded[5:, 45, 80, 0] == near([220, 165, 110, 55, 0])


def test_a_short_video_holds_its_last_frame_or_loops(frames, tmp_path):
    parts = [colour_clip(tmp_path / f"{colour}.mp4", colour, 0.2, fps=10) for colour in ("red", "blue")]
    render(joined(parts), video := tmp_path / "both.mp4")

    held = frames(PictureClip(video, duration=0.8))[:, 45, 80, 0] > 128
    looped = frames(PictureClip(video, duration=0.8, loops=True))[:, 45, 80, 0] > 128

    assert list(held) == [1, 1, 0, 0, 0, 0, 0, 0]
    assert list(looped) == [1, 1, 0, 0, 1, 1, 0, 0]


def test_text_and_a_logo_show_in_their_places_at_their_times(frames, still):
    logo = Image.new("RGBA", (40, 40), (0, 255, 0, 255))
    logo.paste((0, 0, 0, 0), (0, 20, 40, 40))
    overlays = (
        TextOverlay("#[Hello] <b>", start=0.2, end=0.4, area=(0, 0, 1, 0.5), size=0.2),
        PictureOverlay(still(logo), start=0.3, area=(0.75, 0.6, 0.975, 1), opacity=0.5),
    )
    drawn = frames(PictureClip(still(BLUE), duration=0.5), overlays=overlays)

    assert list(drawn[:, :45, :, 0].max(axis=(1, 2)) > 180) == [0, 0, 1, 1, 0]
    assert drawn[2, 62, 138] == near(BLUE)
    assert drawn[4, [62, 82], 138] == near([(20, 148, 110), BLUE])


@pytest.mark.parametrize("name", ordinary.VIDEOS)
def test_any_video_can_follow_another(tmp_path, name):
    """They differ in rate, turn, pixel shape, depth, codec and clock."""
    (second := tmp_path / name).write_bytes(ordinary.VIDEOS[name]())
    first = colour_clip(tmp_path / "first.mp4", "black", size=(192, 128), fps=25, pitch=300)

    render(joined([first, second]), target := tmp_path / "joined.mp4")

    quarters = pictures_of(target)[:, 32::64, 48::96].reshape(-1, 4, 3)
    assert len(quarters) == pytest.approx(25 * (1 + ordinary.SECONDS), abs=1)
    assert quarters[25] == near(ordinary.COLOURS, within=10)
    assert np.argmax(quarters[:, 3, 0] > 128) == pytest.approx(25 * (1 + ordinary.CUE), abs=1)


@pytest.mark.parametrize(
    "tags",
    [
        ("scale=out_color_matrix=bt601", "-colorspace", "smpte170m"),
        ("scale=out_color_matrix=bt709:out_range=pc", "-colorspace", "bt709", "-color_range", "pc"),
        ("scale=out_color_matrix=bt2020,format=yuv444p10le", "-colorspace", "bt2020nc"),
    ],
)
def test_colours_are_read_by_the_sources_own_tags(tmp_path, frames, still, tags):
    ffmpeg("-loop", 1, "-t", 0.2, "-i", still(RED), "-vf", *tags, video := tmp_path / "tagged.mp4")
    assert frames(PictureClip(video, duration=0.1))[0, 45, 80] == near(RED, within=4)


def test_interlaced_video_shows_no_combs(tmp_path, frames):
    moving = "color=black:s=160x96:r=50:d=1,geq=lum='if(lt(X,N*8),235,16)':cb=128:cr=128,interlace=lowpass=0"
    ffmpeg("-f", "lavfi", "-i", moving, "-flags", "+ildct+ilme", "-q", 2, video := tmp_path / "tape.ts")

    def combs(frame):
        return np.count_nonzero(np.abs(np.diff(frame[8:-8, :, 1], axis=0)) > 100)

    assert combs(pictures_of(video)[5]) > 400
    assert combs(frames(PictureClip(video, duration=0.4), size=(160, 96))[2]) == 0


def test_a_source_that_is_no_picture_is_named(tmp_path):
    (text := tmp_path / "notes.txt").write_text("Not a picture")
    (sound := tmp_path / "voice.wav").write_bytes(ordinary.sound())
    for source in (text, sound):
        with pytest.raises(StudioError, match=source.name):
            render(Timeline(pictures=(PictureClip(source, duration=1),), size=WIDE), tmp_path / "a.mp4")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["notes.txt", "voice.wav"]


@pytest.mark.parametrize(("codec", "name"), [("libx264", "a.mp4"), ("libx265", "a.mkv")])
def test_frames_that_are_passed_over_or_opened_ahead_change_none_that_is_shown(tmp_path, codec, name):
    quiet = ["-x265-params", "log-level=none"] if codec == "libx265" else []
    ffmpeg(
        "-f", "lavfi", "-i", "testsrc2=s=160x90:r=30:d=8", "-c:v", codec, *quiet, source := tmp_path / name
    )
    with Compositor(Timeline(pictures=(PictureClip(source, 8),), size=WIDE)) as compositor:
        every = [compositor.frame(number).to_ndarray() for number in range(240)]
    firsts = [101, 139, 22, 63, 236, 2]
    clips = tuple(PictureClip(source, duration=4 / 30, start=first / 30) for first in firsts)
    with Compositor(Timeline(pictures=clips, size=WIDE)) as compositor:
        for number, wanted in enumerate(first + n for first in firsts for n in range(4)):
            assert np.array_equal(compositor.frame(number).to_ndarray(), every[wanted])
            compositor.open_clip_after(number)
