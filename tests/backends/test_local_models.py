import io
import itertools
import os

import av
import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageFilter

from mediastudio.backends.local.drawing.captions import read_captions
from mediastudio.backends.local.speech.sentences import LONGEST_PIECE, split_script, split_sentences
from mediastudio.media.audio import decode_sound
from mediastudio.studio.events import JobChanged
from mediastudio.timeline.model import Caption, CaptionStyle
from tests.support import samples
from tests.support.driving import AUDIOGRAM, NARRATE, PAN_ZOOM, PIPER, TITLE, command, make


async def result(studio, model, **values):
    job = await make(studio, model, **values)
    assert job.error_message is None
    return await studio.assets.path(job.assets[0])


async def imported(studio, content):
    return (await studio.assets.import_bytes(content, "input")).id


def frames(path):
    with av.open(f"file:{path}") as container:
        return [frame.to_ndarray(format="rgb24").astype(float) for frame in container.decode(video=0)]


def pitch(sound, rate):
    """The median fundamental of the loud parts, by autocorrelation."""
    windows = [w for w in np.array_split(sound, len(sound) // 1024) if np.abs(w).max() > 0.3]
    lags = [
        np.correlate(w, w, "full")[len(w) - 1 :][rate // 350 : rate // 70].argmax() + rate // 350
        for w in windows
    ]
    return rate / np.median(lags)


@pytest.mark.slow
async def test_piper_speaks_a_dialogue_in_two_voices(studio):
    line = "The tide had turned before anyone looked for the boat."
    voices = ["en_US-ljspeech-medium", "John"]
    path = await result(studio, PIPER, text=f"<|speaker:0|>{line}<|speaker:1|>{line}", voice_id=voices)
    sound, rate = soundfile.read(path)
    assert soundfile.info(path).subtype == "PCM_16" and 4 < len(sound) / rate < 10
    assert 0.5 < np.abs(sound).max() < 0.9
    third = len(sound) // 3
    assert pitch(sound[:third], rate) > pitch(sound[-third:], rate) * 1.3


@pytest.mark.slow
async def test_piper_follows_speed(studio):
    text = "One, two, three, four, five, six, seven, eight."
    slow, fast = [
        soundfile.info(await result(studio, PIPER, text=text, speed=s)).duration for s in (0.6, 1.6)
    ]
    assert slow > fast * 1.5


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"text": "Hi", "voice_id": "en_US-jon-medium"}, "Did you mean en_US-john-medium"),
        ({"text": "Hi", "voice_id": "../../secret"}, "Piper has no voice"),
        ({"text": "<|speaker:1|>Hi"}, "needs 2 voices"),
        ({"text": " \n"}, "no words"),
    ],
)
async def test_piper_says_what_is_wrong(studio, values, message):
    assert message in (await make(studio, PIPER, **values)).error_message


@pytest.mark.slow
async def test_a_voice_downloads_on_first_use_with_progress(studio, monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    steps = []
    studio.events.subscribe(lambda event: isinstance(event, JobChanged) and steps.append(event.job.progress))
    await result(studio, PIPER, text="Hi")
    sizes = [step.text for step in steps if step and step.fraction is not None and "Downloading" in step.text]
    assert sizes and all(text.endswith("of 64 MB") and "LJSpeech" in text for text in sizes)


def test_offline_the_message_names_the_voice(tmp_path, dead_origin):
    offline = os.environ | {"HF_HUB_CACHE": str(tmp_path / "hub"), "HF_ENDPOINT": dead_origin}
    failure = command("speak", "Hi", env=offline)
    assert failure.returncode == 1
    assert "does not have the voice LJSpeech," in failure.stderr and "Go online" in failure.stderr


async def test_a_title_reads_even_over_a_white_picture(studio):
    white = await imported(studio, samples.picture(colour="white"))
    path = await result(
        studio, TITLE, text="Привет 世界", image_url=white, aspect_ratio="9:16", resolution="720p"
    )
    with Image.open(path) as card:
        grey = np.asarray(card.convert("L"))
    assert grey.shape == (1280, 720)
    assert np.median(grey) <= 118 and 0.005 < (grey > 250).mean() < 0.3


@pytest.mark.slow
async def test_pan_zoom_writes_an_mp4_that_plays_anywhere(studio):
    picture = await imported(studio, samples.picture((333, 211), "#c03020"))
    sound = samples.tone(1.5)
    path = await result(
        studio, PAN_ZOOM, image_url=picture, audio_url=await imported(studio, sound), resolution="480p"
    )
    with av.open(f"file:{path}") as container:
        video = container.streams.video[0]
        audio = container.streams.audio[0]
        assert (video.codec_context.name, video.pix_fmt, audio.codec_context.name) == (
            "h264",
            "yuv420p",
            "aac",
        )
        assert (video.width, video.height, video.frames, video.average_rate) == (758, 480, 45, 30)
        assert np.abs(np.hstack([frame.to_ndarray() for frame in container.decode(audio)])).max() > 0.3
    assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")
    assert frames(path)[20].mean(axis=(0, 1)) == pytest.approx([0xC0, 0x30, 0x20], abs=4)


async def test_any_video_takes_a_longer_narration_and_captions(studio):
    video = await imported(studio, samples.clip(1))
    voice = await imported(studio, samples.tone(2, pitch=1000))
    cue = "00:00:01,500 --> 00:00:02,000\nHello"
    path = await result(studio, NARRATE, video_url=video, audio_url=voice, captions=cue)
    held = frames(path)
    sound = np.concatenate([*decode_sound(path, 8000, 1)]).ravel()
    assert len(held) == 20 and np.abs(held[13] - held[9]).max() < 12 < np.abs(held[17] - held[9]).max()
    early, late = (np.abs(np.fft.rfft(sound[start : start + 4000])) for start in (2000, 10_000))
    assert early[220] / early[500] == pytest.approx(0.25, abs=0.03) and late[220] / late[500] < 0.01
    looped = frames(await result(studio, NARRATE, video_url=video, audio_url=voice, when_shorter="loop"))
    assert np.abs(looped[12] - looped[2]).mean() < 2 < np.abs(looped[12] - looped[9]).mean()
    mute = await imported(studio, samples.clip(1, with_sound=False))
    assert len(frames(await result(studio, NARRATE, video_url=mute, captions="Hello"))) == 10
    assert (await make(studio, NARRATE, video_url=mute)).error_code == "invalid_input"


@pytest.mark.slow
async def test_slow_motion_moves_a_little_in_every_frame(studio):
    still = Image.new("L", (854, 480))
    still.paste(255, (407, 0, 447, 480))
    still.filter(ImageFilter.GaussianBlur(4)).save(file := io.BytesIO(), "PNG")
    values = {"motion": "pan_right", "zoom": 1.02, "duration": 2, "resolution": "480p"}
    path = await result(studio, PAN_ZOOM, image_url=await imported(studio, file.getvalue()), **values)
    columns = [frame.mean(axis=(0, 2)) for frame in frames(path)]
    steps = np.diff([np.average(np.arange(len(column)), weights=column) for column in columns])
    # Whole-pixel cropping would give steps of 0 and 1.
    assert steps.max() < -0.03 and steps.min() > -0.6


async def test_an_audiogram_follows_its_sound_and_captions(studio):
    tone = soundfile.read(io.BytesIO(samples.tone(1)))[0]
    soundfile.write(file := io.BytesIO(), np.concatenate([np.zeros(32_000), tone]), 16_000, format="WAV")
    values = {
        "captions": "1\n00:00:02,000 --> 00:00:03,000\nNow",
        "palette": "graphite",
        "resolution": "480p",
    }
    pictures = frames(
        await result(studio, AUDIOGRAM, audio_url=await imported(studio, file.getvalue()), **values)
    )
    quiet, loud = ((pictures[number].min(axis=2) > 200) for number in (15, 80))
    assert len(pictures) == 90
    assert loud[:260].sum() > quiet[:260].sum() * 5
    assert loud[290:].any() and not quiet[290:].any()


@pytest.mark.parametrize(
    "text",
    [
        "1\n00:00:01,000 --> 00:00:02,500\nTom & <i>Jerry</i>\n",
        "\ufeff1\r\n00:00:01,000 --> 00:00:02,500\r\nTom & Jerry\r\n\r\n\r\n",
        "WEBVTT\n\nNOTE made by hand\n\n00:01.000 --> 00:02.500 align:start\n<v Ann>Tom &amp; Jerry\n",
    ],
)
def test_subtitles_are_read_as_people_have_them(text, tmp_path):
    assert read_captions(text, tmp_path / "unheard.wav", CaptionStyle()) == [Caption(1, 2.5, "Tom & Jerry")]


def test_sentences_end_where_a_reader_would_pause():
    text = 'Dr. Who met J. Doe, e.g. at 3.5 m. "Why?" Because!\n\nTitle\n\n好。行！'
    assert split_sentences(text) == [
        "Dr. Who met J. Doe, e.g. at 3.5 m.",
        '"Why?"',
        "Because!",
        "Title",
        "好。",
        "行！",
    ]


@given(
    st.lists(st.sampled_from(["word", "字" * 150, "x" * 90, " ", ", ", ". ", "。", "\n\n", "A"]), max_size=60)
)
def test_splitting_loses_no_letter(parts):
    pieces = [piece.text for piece in split_script("".join(parts))]
    assert all(0 < len(piece) <= LONGEST_PIECE for piece in pieces)
    assert "".join(itertools.chain.from_iterable(piece.split() for piece in pieces)) == "".join(
        "".join(parts).split()
    )
