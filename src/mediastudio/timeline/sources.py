"""What a timeline needs to know about its files, and the timelines that files make as they are. It blocks."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from mediastudio.errors import StudioError
from mediastudio.media.audio import sound_delay, sound_shape, track_in_language
from mediastudio.media.containers import headers_of, once_per_file
from mediastudio.media.probe import probe
from mediastudio.media.video import SOUND_OVERHANG, frame_rate
from mediastudio.timeline.model import (
    SOUND_RATE,
    Caption,
    CaptionStyle,
    PictureClip,
    Size,
    SoundClip,
    Timeline,
    even_size,
)

STILL_SECONDS = 4
_STILL_RATE = 30


class Source(NamedTuple):
    kind: str  # `image`, `video` or `audio`.
    size: Size  # Upright. A sound has none, and gives zeros.
    duration: float


@once_per_file
def describe(path: Path) -> Source:
    info = probe(path)
    if info.kind not in ("image", "video", "audio") or not (info.width or info.duration):
        raise StudioError("unreadable_file", f"{path.name} is not a picture, sound or video, or is damaged.")
    duration = info.duration or 0
    return Source(
        kind=info.kind,
        size=(info.width or 0, info.height or 0),
        duration=_without_overhang(path, duration) if info.kind == "video" else duration,
    )


def _without_overhang(path: Path, duration: float) -> float:
    """A sound encoder's padding is no part of a clip, and would add a frame wherever two are joined."""
    picture_end = headers_of(path).picture_end
    return picture_end if picture_end and abs(duration - picture_end) <= SOUND_OVERHANG else duration


def timeline_of(path: Path, track: int | None = None) -> Timeline:
    """A file as a timeline of one clip."""
    source = describe(path)
    shape = sound_shape(path, track) if source.kind != "image" else None
    sounds = (whole_sound(path, track=track),) if shape else ()
    if source.kind == "audio":
        return Timeline(sounds=sounds)
    return Timeline(
        pictures=(PictureClip(path, duration=source.duration or STILL_SECONDS, fit="stretch"),),
        sounds=sounds,
        size=even_size(*source.size),
        fps=frame_rate(path) if source.kind == "video" else _STILL_RATE,
    )


def whole_sound(path: Path, at: float = 0, track: int | None = None) -> SoundClip:
    source = describe(path)
    # With no picture to keep in step with, the clock starts at the file's first sample.
    start = sound_delay(path) if source.kind == "audio" else 0
    return SoundClip(path, at=at, duration=source.duration, start=start, track=track)


def captioned(path: Path, captions: Sequence[Caption], style: CaptionStyle, language: str = "") -> Timeline:
    """`language` is that of the captions, and picks the sound of a film that has several languages."""
    if describe(path).kind != "video":
        raise StudioError("invalid_input", f"{path.name} has no picture to put captions on.")
    whole = timeline_of(path, track_in_language(path, language))
    return replace(whole, captions=tuple(captions), caption_style=style)


def joined(paths: Sequence[Path]) -> Timeline:
    """Videos or sounds, one after another. The first sets the shape, and others get bars to keep theirs."""
    if describe(paths[0]).kind == "audio":
        return _joined_sounds(paths)
    first = timeline_of(paths[0])
    pictures = []
    sounds = []
    frames_so_far = 0
    for path in paths:
        frames = max(1, first.frames_in(describe(path).duration))
        duration = float(frames / first.frame_rate)
        pictures.append(PictureClip(path, duration=duration, fit="bars"))
        if sound_shape(path):
            sounds.append(SoundClip(path, at=float(frames_so_far / first.frame_rate), duration=duration))
        frames_so_far += frames
    return Timeline(pictures=tuple(pictures), sounds=tuple(sounds), size=first.size, fps=first.fps)


def _joined_sounds(paths: Sequence[Path]) -> Timeline:
    """The result has the highest rate and channel count among them, so that none loses anything."""
    shapes = [sound_shape(path) or (SOUND_RATE, 1) for path in paths]
    rate = max(rate for rate, _ in shapes)
    channel_counts = {channels for _, channels in shapes}
    sounds = []
    at = 0.0
    for path in paths:
        sounds.append(whole_sound(path, at=at))
        at = round(sounds[-1].end * rate) / rate
    channels = max(channel_counts) if len(channel_counts) == 1 else 2
    return Timeline(sounds=tuple(sounds), sound_rate=rate, channels=channels)
