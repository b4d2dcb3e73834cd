"""Laying a narration over a video, and drawing captions into it."""

import itertools
import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from mediastudio.backends.local.drawing.canvas import counted
from mediastudio.backends.local.drawing.captions import read_captions
from mediastudio.backends.protocol import Progress, Report
from mediastudio.errors import StudioError
from mediastudio.media.audio import Samples, in_blocks, levels, sound_between, sound_delay, sound_shape
from mediastudio.media.burning import burn_captions, captioner
from mediastudio.media.containers import true_length
from mediastudio.media.sound_writer import writing_sound
from mediastudio.media.video import SOUND_RATE, frame_rate, frames_at_rate, write_video

_LEVELS_A_SECOND = 100
_NOTHING = np.zeros((0, 2), np.float32)


def write_narrated(
    target: Path,
    *,
    video: Path,
    narration: Path,
    caption_text: str,
    loops: bool,
    background: float,
    report: Report,
) -> None:
    """`background` is how loud the video's own sound stays. The mixed sound is left beside `target`."""
    sound = target.with_name("mixed.flac")
    spoken = _mix(video, narration, background, sound)
    fps = frame_rate(video)
    captioned = captioner(read_captions(caption_text, spoken, _LEVELS_A_SECOND))
    total = max(round((true_length(video) or 0) * fps), math.ceil(len(spoken) / _LEVELS_A_SECOND * fps))
    shown = itertools.islice(_lengthened(video, fps, loops), total)
    frames = (captioned(frame, (number + 0.5) / fps) for number, frame in enumerate(shown))
    write_video(target, counted(frames, total, report), fps, sound)


def write_captioned(target: Path, *, video: Path, caption_text: str, report: Report) -> None:
    captions = read_captions(caption_text, _own_levels(video), _LEVELS_A_SECOND)
    burn_captions(video, captions, target, lambda done: report(Progress("Drawing the captions", done)))


def _own_levels(video: Path) -> Samples:
    """In a silent video, captions with no times are spread over all of it."""
    if sound_shape(video):
        return levels(video, _LEVELS_A_SECOND)
    return np.ones(max(1, round((true_length(video) or 0) * _LEVELS_A_SECOND)), np.float32)


def _lengthened(video: Path, fps: int, loops: bool) -> Iterator[Image.Image]:
    """Its frames, and then without end the same again, or the last one."""
    last = None
    while last is None or loops:
        for last in frames_at_rate(video, fps):
            yield last
        if last is None:
            raise StudioError("unreadable_file", f"{video.name} holds no frames.")
    yield from itertools.repeat(last)


def _mix(video: Path, narration: Path, background: float, target: Path) -> Samples:
    """Writes the two sounds as one, and returns the narration's levels, taken on the way."""
    under = _seconds_of(video) if background and sound_shape(video) else ()
    peaks = []
    step = SOUND_RATE // _LEVELS_A_SECOND
    with writing_sound(target, SOUND_RATE, 2) as file:
        for voice, own in itertools.zip_longest(_seconds_of(narration), under, fillvalue=_NOTHING):
            mix = np.zeros((max(len(voice), len(own)), 2), np.float32)
            mix[: len(voice)] += voice
            mix[: len(own)] += own * background
            file.write(mix.clip(-1, 1))
            if len(voice):
                peaks.append(np.maximum.reduceat(np.abs(voice).max(axis=1), range(0, len(voice), step)))
    if not peaks:
        raise StudioError("no_sound", f"{narration.name} holds no sound.")
    return np.concatenate(peaks)


def _seconds_of(path: Path) -> Iterator[Samples]:
    return in_blocks(sound_between(path, SOUND_RATE, 2, -sound_delay(path)), SOUND_RATE)
