"""Files with several sound tracks. Each track is a tone of its own pitch, so a mix shows what is in it."""

from fractions import Fraction
from typing import NamedTuple

import av
import numpy as np

from tests.support import ordinary

SECONDS = 2


class Tone(NamedTuple):
    hertz: int
    start: float = 0
    loudness: float = 0.3
    language: str = ""
    title: str = ""
    is_default: bool = False
    rate: int = 48_000
    layout: str = "mono"


TWO_PEOPLE = (Tone(400, title="Host"), Tone(1000, start=1, title="Guest", rate=16_000, layout="stereo"))
DUBBED = (Tone(400, language="eng"), Tone(1000, language="fre", is_default=True), Tone(1600, language="deu"))


def with_tracks(tones, has_picture=True):
    def fill(container):
        picture = _add_picture(container) if has_picture else None
        streams = [_add_sound(container, tone) for tone in tones]
        packets = _picture_packets(picture) if picture else []
        for stream, tone in zip(streams, tones, strict=True):
            packets += _sound_packets(stream, tone)
        return packets

    return ordinary.written("matroska", fill)


def _add_picture(container):
    stream = container.add_stream("libx264", rate=5)
    stream.width, stream.height = ordinary.SIZE
    return stream


def _picture_packets(stream):
    packets = []
    for number in range(5 * SECONDS):
        frame = av.VideoFrame.from_image(ordinary.quarters())
        frame.pts = number
        packets += stream.encode(frame)
    return packets + stream.encode(None)


def _add_sound(container, tone):
    stream = container.add_stream("flac", rate=tone.rate, layout=tone.layout)
    tags = {"language": tone.language, "title": tone.title}
    stream.metadata.update({name: value for name, value in tags.items() if value})
    if tone.is_default:
        stream.disposition = av.stream.Disposition.default
    return stream


def _sound_packets(stream, tone):
    times = np.arange(round((SECONDS - tone.start) * tone.rate)) / tone.rate
    wave = (tone.loudness * np.sin(2 * np.pi * tone.hertz * times)).astype(np.float32)
    frame = av.AudioFrame.from_ndarray(wave.repeat(stream.channels)[None], "flt", tone.layout)
    frame.rate = tone.rate
    frame.time_base = Fraction(1, tone.rate)
    frame.pts = round(tone.start * tone.rate)
    return stream.encode(frame) + stream.encode(None)


def pitches_in(samples, rate, start, end):
    """The tones, to the nearest 100 Hz, that one channel holds between those times."""
    part = samples[round(start * rate) : round(end * rate)]
    strengths = np.abs(np.fft.rfft(part * np.hanning(len(part)))) * 4 / len(part)
    return {int(round(hertz, -2)) for hertz in np.fft.rfftfreq(len(part), 1 / rate)[strengths > 0.1]}


def pitches_in_file(file, start, end):
    """Of a file that must have exactly one sound track, read without any of the project's code."""
    with av.open(file) as container:
        [stream] = container.streams.audio
        resampler = av.AudioResampler("fltp")
        frames = [part for frame in container.decode(stream) for part in resampler.resample(frame)]
        samples = np.concatenate([frame.to_ndarray()[0] for frame in frames])
        return pitches_in(samples, stream.rate, start, end)
