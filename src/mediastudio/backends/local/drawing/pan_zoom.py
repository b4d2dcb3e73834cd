"""The timeline of a moving shot from a still picture."""

import math
from pathlib import Path

from mediastudio.backends.local.drawing.canvas import frame_size
from mediastudio.media.speech import require_sound
from mediastudio.timeline.model import Motion, PictureClip, Timeline
from mediastudio.timeline.sources import describe, whole_sound

DEFAULT_SECONDS = 5


def shot_timeline(
    *,
    still: Path,
    sound: Path | None,
    motion: Motion,
    zoom: float,
    duration: float | None,
    aspect_ratio: str,
    resolution: str,
    fps: int,
) -> Timeline:
    width, height = describe(still).size
    if sound:
        require_sound(sound)
    seconds = duration or (describe(sound).duration if sound else DEFAULT_SECONDS)
    frames = max(2, math.ceil(round(seconds * fps, 6)))  # Rounded up, so that no sound is cut off.
    return Timeline(
        pictures=(PictureClip(still, duration=frames / fps, motion=motion, zoom=zoom),),
        sounds=(whole_sound(sound),) if sound else (),
        size=frame_size(width / height if aspect_ratio == "auto" else aspect_ratio, resolution),
        fps=fps,
    )
