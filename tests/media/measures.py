"""Reading results back without the code under test."""

import io

import av
import numpy as np
from PIL import Image


def opened(content):
    return Image.open(io.BytesIO(content if isinstance(content, bytes) else content.read_bytes()))


def colours(picture, mode="RGB"):
    """At the middle of each quarter."""
    picture = picture.convert(mode)
    places = ((picture.width * x // 4, picture.height * y // 4) for y in (1, 3) for x in (1, 3))
    return np.array([picture.getpixel(place) for place in places])


def frames_of(path):
    with av.open(io.BytesIO(path.read_bytes())) as container:
        return [(frame.time, frame.to_image()) for frame in container.decode(video=0)]


def flash_of(frames):
    return next(time for time, picture in frames if colours(picture)[3, 0] > 128)


def tone_of(path):
    """When the tone starts, when the sound ends, and how loud the tone is."""
    with av.open(io.BytesIO(path.read_bytes())) as container:
        resampler = av.AudioResampler("flt")
        rate = container.streams.audio[0].rate
        frames = [part for frame in container.decode(audio=0) for part in resampler.resample(frame)]
    wave = np.abs(np.concatenate([frame.to_ndarray().reshape(frame.samples, -1)[:, 0] for frame in frames]))
    start = np.argmax(wave > wave.max() / 2)
    return start / rate, len(wave) / rate, wave[start + rate // 10 : start + rate // 5].max()
