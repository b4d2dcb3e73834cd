"""Who speaks within ten seconds. The model tells up to three voices apart, in no particular order."""

import functools
import itertools
import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mediastudio.backends.local.hub import model_file
from mediastudio.backends.local.hub_names import SEGMENTATION_FILE, SEGMENTATION_MODEL
from mediastudio.backends.local.speakers.onnx_session import open_session
from mediastudio.backends.protocol import Report
from mediastudio.media.audio import Samples, in_blocks
from mediastudio.media.speech import RATE

_WINDOW = 10 * RATE
_FRAME = 270  # Samples from one of the model's frames to the next.
FRAMES = 589  # In a window.
_LEAD = 360  # Samples before the first frame's own: each is the middle of the 991 that the model hears.
VOICES = 3
_STEP = 197  # Frames between windows, so that three of them hear each moment.

_BATCH = 8
# The model's classes: nobody, each voice alone, and each pair.
_CLASSES = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [1, 0, 1], [0, 1, 1]], np.bool_)

Activity = NDArray[np.bool_]  # Frames by voices.
Mask = NDArray[np.bool_]  # True or false for each frame of a recording.


class SpeakerActivity(NamedTuple):
    first: int  # Its first frame, counted through the recording.
    activity: Activity
    powers: Samples  # The sound's mean square in each frame.

    @property
    def stop(self) -> int:
        return self.first + len(self.activity)

    def only(self, mask: Mask) -> "SpeakerActivity":
        """With nobody speaking outside the mask."""
        return self._replace(activity=self.activity & mask[self.first : self.stop, None])


def segment(blocks: Iterable[Samples], report: Report) -> Iterator[SpeakerActivity]:
    session = _session(
        model_file(SEGMENTATION_MODEL, SEGMENTATION_FILE, "the speaker segmentation model", report)
    )
    cuts = ((first, sound) for first, sound in _overlapping(blocks) if sound.any())
    while batch := list(itertools.islice(cuts, _BATCH)):
        padded = np.stack([np.pad(sound, (0, _WINDOW - len(sound))) for _, sound in batch])
        [scores] = session.run(None, {"input_values": padded[:, None]})
        for (first, sound), classes in zip(batch, scores.argmax(axis=-1), strict=True):
            powers = frame_powers([sound])[:FRAMES]
            yield SpeakerActivity(first, _CLASSES[classes[: len(powers)]], powers)


_session = functools.lru_cache(maxsize=1)(open_session)


def frame_powers(blocks: Iterable[Samples]) -> Samples:
    """The mean square in each whole frame. If the sound has a column for each channel, so has this."""
    powers = []
    for block in in_blocks(_after_lead(blocks), FRAMES * _FRAME):
        frames = block[: len(block) - len(block) % _FRAME].reshape(-1, _FRAME, *block.shape[1:])
        powers.append(np.square(frames).mean(axis=1))
    return np.concatenate(powers) if powers else np.zeros(0, np.float32)


def _after_lead(blocks: Iterable[Samples]) -> Iterator[Samples]:
    to_skip = _LEAD
    for block in blocks:
        yield block[to_skip:]
        to_skip = max(0, to_skip - len(block))


def sample_of(frame: int) -> int:
    return _LEAD + frame * _FRAME


def frames_in(seconds: float) -> int:
    return round(seconds * RATE / _FRAME)


def time_of(frame: int) -> float:
    return sample_of(frame) / RATE


def _overlapping(blocks: Iterable[Samples]) -> Iterator[tuple[int, Samples]]:
    """The last window ends with the recording, since padding would leave it less to go on."""
    held = np.zeros(0, np.float32)
    first = 0
    is_heard = False
    for block in blocks:
        held = np.concatenate([held, np.nan_to_num(block, posinf=0, neginf=0)])
        while len(held) >= _WINDOW + is_heard * _STEP * _FRAME:
            if is_heard:
                held = held[_STEP * _FRAME :]
                first = first + _STEP
            is_heard = True
            yield first, held[:_WINDOW]
    rest = max(0, math.ceil((len(held) - _WINDOW) / _FRAME))
    if rest or not is_heard:
        yield first + rest, held[rest * _FRAME :]
