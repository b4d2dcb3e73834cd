"""Speech and video made small enough to send."""

from dataclasses import replace
from pathlib import Path

import av
import numpy as np

from mediastudio.errors import StudioError
from mediastudio.media.progress import Report
from mediastudio.media.speech import RATE, speech_blocks
from mediastudio.timeline.renderer import Encoding, render
from mediastudio.timeline.sources import timeline_of

BITS_A_SECOND = 40_000  # An hour is 18 MB, and recognisers hear no difference.
_EFFORT = "3"  # Of 10. At this bit rate, more only takes longer.
_WATCHED_FPS = 2  # Models look at one frame a second.
_WATCHED_SIDE = 1280
_WATCHED_QUALITY = 70


def compress_speech(
    source: Path, start: float, end: float, target: Path, report: Report, track: int | None = None
) -> None:
    """Writes that part as one channel of Opus in Ogg."""
    first = round(start * RATE)
    stop = round(end * RATE)
    at = 0
    with av.open(str(target), "w", "ogg") as container:
        stream = container.add_stream("libopus", RATE, {"compression_level": _EFFORT}, layout="mono")
        assert isinstance(stream, av.AudioStream)
        stream.bit_rate = BITS_A_SECOND
        for block in speech_blocks(source, track):
            report(max(0, at - first) / max(stop - first, 1))
            if len(part := block[max(0, first - at) : stop - at]):
                frame = av.AudioFrame.from_ndarray(np.clip(part, -1, 1)[None], "flt", "mono")
                frame.rate = RATE
                frame.pts = max(0, at - first)
                container.mux(stream.encode(frame))
            if (at := at + len(block)) >= stop:
                break
        if at <= first:
            raise StudioError("no_sound", f"There is no sound in that part of {source.name}.")
        container.mux(stream.encode(None))


def compress_video(source: Path, end: float, target: Path, report: Report) -> None:
    """Writes it up to `end` as an MP4 for a model to watch: few frames, one sound track, the same clock."""
    whole = timeline_of(source).with_longest_side(_WATCHED_SIDE)
    picture = replace(whole.pictures[0], duration=min(end, whole.duration))
    encoding = Encoding(quality=_WATCHED_QUALITY)
    render(replace(whole, pictures=(picture,), fps=_WATCHED_FPS), target, report, encoding)
