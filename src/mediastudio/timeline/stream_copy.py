"""Telling whether a stream need not change, so that its packets can be copied."""

import math

from mediastudio.media.audio import heard_tracks
from mediastudio.media.containers import (
    headers_of,
)
from mediastudio.media.picture_format import picture_format
from mediastudio.media.video import SOUND_OVERHANG, frame_rate
from mediastudio.timeline.model import PictureClip, SoundClip, Timeline
from mediastudio.timeline.muxing import Piece
from mediastudio.timeline.schedule import Schedule
from mediastudio.timeline.sources import describe

# The first of each plays everywhere.
_PICTURE_CODECS = {".mp4": ("h264", "hevc", "av1"), ".webm": ("vp9", "vp8", "av1")}
_SOUND_CODECS = {".mp4": "aac", ".m4a": "aac", ".webm": "opus"}


def copied_pictures(schedule: Schedule, extension: str, must_play_anywhere: bool) -> list[Piece] | None:
    """None if the picture has to be drawn and encoded."""
    timeline = schedule.timeline
    if schedule.fade_out or schedule.layers_in(0, schedule.frame_count):
        return None
    for placed in schedule.clips:
        has_transition = placed.dissolve or placed.fade_in or placed.fade_out
        if has_transition or not _is_whole_and_unchanged(placed.clip, timeline):
            return None
    formats = {picture_format(placed.clip.source) for placed in schedule.clips}
    if len(formats) != 1 or (format := formats.pop()) is None:
        return None
    codecs = _PICTURE_CODECS[extension]
    if format.codec not in codecs or (format.turn and extension == ".webm"):
        return None
    if must_play_anywhere and not (format.codec == codecs[0] and format.is_ordinary):
        return None
    return [
        Piece(placed.clip.source, at=float(placed.first / timeline.frame_rate)) for placed in schedule.clips
    ]


def copied_sounds(timeline: Timeline, extension: str) -> list[Piece] | None:
    """None if the sound has to be mixed and encoded."""
    clips = timeline.sounds
    if timeline.loudness is not None or timeline.gain != 1 or timeline.ceiling != 1:
        return None
    # A copy can be joined only between packets, 21 ms apart. Only a cut in the picture hides that.
    if len(clips) > 1 and (extension != ".mp4" or not timeline.pictures):
        return None
    ends = [*(clip.at for clip in clips[1:]), timeline.duration]
    if clips[0].at != 0 or not all(map(_fills_its_time_unchanged, clips, ends)):
        return None
    pieces = []
    formats = set()
    for clip in clips:
        tracks = heard_tracks(clip.source, clip.track)
        headers = headers_of(clip.source)
        if len(tracks) > 1 or not headers.is_indexed:
            return None
        formats.add(headers.sound_formats[tracks[0]])
        pieces.append(Piece(clip.source, at=clip.at, sound_track=tracks[0]))
    format = formats.pop()
    fits = format.codec == _SOUND_CODECS.get(extension) and format.channels <= 2
    return pieces if fits and not formats else None


def _is_whole_and_unchanged(clip: PictureClip, timeline: Timeline) -> bool:
    source = describe(clip.source)
    return (
        source.kind == "video"
        and headers_of(clip.source).is_indexed
        and source.size == timeline.size
        and clip.start == 0
        and clip.end >= source.duration
        and abs(clip.duration - source.duration) <= 0.51 / timeline.fps
        and clip.crop in (None, (0, 0, *source.size))
        and clip.motion == "none"
        and math.isclose(frame_rate(clip.source), timeline.frame_rate, rel_tol=1e-4)
    )


def _fills_its_time_unchanged(clip: SoundClip, end: float) -> bool:
    length = describe(clip.source).duration
    effects = (clip.fade_in, clip.fade_out, clip.duck_decibels, clip.denoise, clip.gain_curve)
    is_plain = clip.gain == 1 and not clip.start and not any(effects)
    is_whole = clip.duration > length - SOUND_OVERHANG
    return is_plain and is_whole and (end == math.inf or abs(end - clip.at - length) < SOUND_OVERHANG)
