"""`local/video/narrate`: a video with narration laid over it, and captions drawn into it."""

import itertools
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from mediastudio.backends.local.canvas import counted
from mediastudio.backends.local.captions import read_captions
from mediastudio.backends.protocol import Report
from mediastudio.errors import StudioError
from mediastudio.media.audio import Samples, in_blocks, levels, sound_between, sound_delay, sound_shape
from mediastudio.media.burning import captioner
from mediastudio.media.containers import true_length
from mediastudio.media.sound_writer import writing_sound
from mediastudio.media.video import SOUND_RATE, frame_rate, frames_at_rate, write_video

_BLOCK = 4096


def run(values: dict[str, Any], folder: Path, report: Report) -> list[Path]:
    video, narration = Path(values["video_url"]), Path(values["audio_url"]) if values["audio_url"] else None
    if not narration and not (values["captions"] or "").strip():
        raise StudioError("invalid_input", "Give a narration, captions or both.")
    fps, length, spoken = frame_rate(video), true_length(video) or 0, _speech_levels(narration or video)
    total = max(round(length * fps), math.ceil(len(spoken) / 100 * fps) if narration else 1)
    captioned = captioner(read_captions(values["captions"] or "", spoken, 100))
    shown = itertools.islice(_lengthened(video, fps, values["when_shorter"] == "loop"), total)
    frames = (captioned(frame, (number + 0.5) / fps) for number, frame in enumerate(shown))
    sound = _mixed(video, narration, values["background"] if narration else 1, folder / "mixed.flac")
    write_video(target := folder / "narrated.mp4", counted(frames, total, report), fps, sound)
    return [target]


def _speech_levels(path: Path) -> Samples:
    """In a silent video, captions with no times are spread over all of it."""
    if sound_shape(path):
        return levels(path, 100)
    return np.ones(max(1, round((true_length(path) or 0) * 100)), np.float32)


def _lengthened(video: Path, fps: int, loops: bool) -> Iterator[Image.Image]:
    """Its frames, and then without end the same again, or the last one."""
    last = None
    while last is None or loops:
        for last in frames_at_rate(video, fps):
            yield last
        if last is None:
            raise StudioError("unreadable_file", f"{video.name} holds no frames.")
    yield from itertools.repeat(last)


def _mixed(video: Path, narration: Path | None, background: float, target: Path) -> Path | None:
    gains = [(video, background)] if background and sound_shape(video) else []
    gains += [(narration, 1)] if narration else []
    if not gains:
        return None
    tracks = [_stereo(path) for path, _ in gains]
    with writing_sound(target, SOUND_RATE, 2) as file:
        for blocks in itertools.zip_longest(*tracks, fillvalue=np.zeros((0, 2), np.float32)):
            mix = np.zeros((max(map(len, blocks)), 2), np.float32)
            for block, (_, gain) in zip(blocks, gains, strict=True):
                mix[: len(block)] += block * gain
            file.write(mix.clip(-1, 1))
    return target


def _stereo(path: Path) -> Iterator[Samples]:
    return in_blocks(sound_between(path, SOUND_RATE, 2, -sound_delay(path)), _BLOCK)
