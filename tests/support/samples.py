"""Small real media files."""

import functools
import io
import tempfile
from pathlib import Path

import av
import numpy as np
import soundfile
from PIL import Image


def picture(size=(320, 240), colour="teal", format="PNG", **options):
    Image.new("RGB", size, colour).save(file := io.BytesIO(), format, **options)
    return file.getvalue()


def noise(size=(320, 240), seed=0):
    """A PNG that does not compress, and in which any motion shows."""
    pixels = np.random.default_rng(seed).integers(0, 256, (size[1], size[0], 3), np.uint8)
    Image.fromarray(pixels).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def tone(seconds=1.0, rate=16_000, format="WAV", pitch=440):
    wave = 0.5 * np.sin(2 * np.pi * pitch * np.arange(round(seconds * rate)) / rate)
    soundfile.write(file := io.BytesIO(), wave, rate, format=format)
    return file.getvalue()


def syllables(seconds, level=0.5, rate=16_000):
    """Like speech to a level meter: four bursts a second, and a pause in every third second."""
    time = np.arange(round(seconds * rate)) / rate
    buzz = (np.sin(2 * np.pi * 180 * time) + 0.5 * np.sin(2 * np.pi * 900 * time)) / 1.5
    return level * buzz * np.sin(4 * np.pi * time) ** 2 * (time % 3 < 2.5)


@functools.cache
def babble(seconds, level=0.5, rate=16_000, format="WAV"):
    soundfile.write(file := io.BytesIO(), syllables(seconds, level, rate), rate, format=format)
    return file.getvalue()


def write_video(target, pictures, fps, sound=None):
    """An H.264 MP4 made without the code under test. `sound` is a path."""
    pictures = list(pictures)
    with av.open(str(target), "w") as container:
        video = container.add_stream("libx264", rate=fps, options={"preset": "veryfast", "crf": "18"})
        video.width, video.height = pictures[0].size
        video.codec_context.colorspace = 1  # BT.709.
        audio = container.add_stream("aac", rate=48_000, layout="stereo") if sound else None
        for number, picture in enumerate(pictures):
            frame = av.VideoFrame.from_image(picture).reformat(
                format="yuv420p", dst_colorspace="ITU709", dst_color_range="MPEG"
            )
            frame.pts = number
            container.mux(video.encode(frame))
        container.mux(video.encode(None))
        if sound:
            wave, rate = soundfile.read(sound, dtype="float32")
            frame = av.AudioFrame.from_ndarray(np.stack([wave, wave]), format="fltp", layout="stereo")
            frame.rate = rate
            frame.pts = 0
            container.mux(audio.encode(frame) + audio.encode(None))


@functools.cache
def clip(seconds=2, with_sound=True):
    with tempfile.TemporaryDirectory() as folder:
        sound = Path(folder, "tone.wav")
        target = Path(folder, "clip.mp4")
        sound.write_bytes(tone(seconds))
        frames = (Image.new("RGB", (160, 120), (200, n * 4 % 256, 40)) for n in range(seconds * 10))
        write_video(target, frames, 10, sound if with_sound else None)
        return target.read_bytes()


def saved(path, content):
    path.write_bytes(content)
    return path
