"""The timeline of a video with a narration laid over it, or captions drawn into it."""

import math
from dataclasses import replace
from pathlib import Path

from mediastudio.backends.local.drawing.captions import read_captions
from mediastudio.media.speech import require_sound
from mediastudio.timeline.caption_style import USUAL_STYLE
from mediastudio.timeline.model import CaptionStyle, Timeline
from mediastudio.timeline.sources import captioned, timeline_of, whole_sound


def narrated_timeline(
    *,
    video: Path,
    narration: Path,
    caption_text: str,
    loops: bool,
    background: float,
    style: CaptionStyle = USUAL_STYLE,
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
        captions=tuple(read_captions(caption_text, narration, style)),
        caption_style=style,
    )


def captioned_timeline(*, video: Path, caption_text: str, style: CaptionStyle) -> Timeline:
    return captioned(video, read_captions(caption_text, video, style), style)
