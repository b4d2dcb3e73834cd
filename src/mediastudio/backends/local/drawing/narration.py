"""The timeline of a video with a narration laid over it, or captions drawn into it."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np

from mediastudio.backends.local.drawing.captions import read_captions
from mediastudio.media.audio import levels, sound_shape
from mediastudio.media.speech import require_sound
from mediastudio.timeline.model import Caption, CaptionStyle, Timeline
from mediastudio.timeline.sources import captioned, describe, timeline_of, whole_sound

_LEVELS_A_SECOND = 100


def narrated_timeline(
    *, video: Path, narration: Path, caption_text: str, loops: bool, background: float
) -> Timeline:
    """`background` is how loud the video's own sound stays."""
    require_sound(narration)
    whole = timeline_of(video)
    speech = whole_sound(narration)
    # Rounded up, so that no speech is cut off. The allowance is for a length that is stated a little long.
    spoken_frames = math.ceil(speech.duration * whole.frame_rate - 0.01)
    picture = whole.pictures[0]
    if spoken_frames > whole.frame_count:
        picture = replace(picture, duration=float(spoken_frames / whole.frame_rate), loops=loops)
    own_sound = [replace(clip, gain=background) for clip in whole.sounds if background]
    return replace(
        whole,
        pictures=(picture,),
        sounds=(speech, *own_sound),
        captions=tuple(_captions_for(narration, caption_text)),
    )


def captioned_timeline(*, video: Path, caption_text: str) -> Timeline:
    return captioned(video, _captions_for(video, caption_text), CaptionStyle())


def _captions_for(recording: Path, text: str) -> list[Caption]:
    """In a silent video, captions with no times are spread over all of it."""
    if not text.strip():
        return []
    if sound_shape(recording):
        return read_captions(text, levels(recording, _LEVELS_A_SECOND), _LEVELS_A_SECOND)
    steps = max(1, round(describe(recording).duration * _LEVELS_A_SECOND))
    return read_captions(text, np.ones(steps, np.float32), _LEVELS_A_SECOND)
