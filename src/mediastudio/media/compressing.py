"""Speech made small enough to send."""

from pathlib import Path

import av
import numpy as np

from mediastudio.errors import StudioError
from mediastudio.media.progress import Report
from mediastudio.media.speech import RATE, speech_blocks

BITS_A_SECOND = 40_000  # An hour is 18 MB, and recognisers hear no difference.
_EFFORT = "3"  # Of 10. At this bit rate, more only takes longer.


def compress_speech(source: Path, start: float, end: float, target: Path, report: Report) -> None:
    """Writes that part as one channel of Opus in Ogg."""
    first, stop, at = round(start * RATE), round(end * RATE), 0
    with av.open(str(target), "w", "ogg") as container:
        track = container.add_stream("libopus", RATE, {"compression_level": _EFFORT}, layout="mono")
        assert isinstance(track, av.AudioStream)
        track.bit_rate = BITS_A_SECOND
        for block in speech_blocks(source):
            report(max(0, at - first) / max(stop - first, 1))
            if len(part := block[max(0, first - at) : stop - at]):
                frame = av.AudioFrame.from_ndarray(np.clip(part, -1, 1)[None], "flt", "mono")
                frame.rate, frame.pts = RATE, max(0, at - first)
                container.mux(track.encode(frame))
            if (at := at + len(block)) >= stop:
                break
        if at <= first:
            raise StudioError("no_sound", f"There is no sound in that part of {source.name}.")
        container.mux(track.encode(None))
