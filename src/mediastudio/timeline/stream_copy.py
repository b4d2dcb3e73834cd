"""Telling whether a stream need not change, so that its packets can be copied."""

import math
from pathlib import Path
from typing import NamedTuple

from av.video.reformatter import ColorRange

from mediastudio.media.audio import heard_tracks
from mediastudio.media.containers import (
    decoded,
    demuxer_of,
    headers_of,
    moving_picture,
    once_per_file,
    open_media,
)
from mediastudio.media.hdr import is_high_range
from mediastudio.media.upright import Upright
from mediastudio.media.video import SOUND_OVERHANG, frame_rate
from mediastudio.timeline.model import PictureClip, SoundClip, Timeline
from mediastudio.timeline.muxing import Piece
from mediastudio.timeline.planes import PIXEL_FORMAT
from mediastudio.timeline.schedule import Schedule
from mediastudio.timeline.sources import describe

# Only these state every packet's time, and keep a codec's headers apart from its packets.
_DEMUXERS = ("mov", "matroska")
# The first of each plays everywhere.
_PICTURE_CODECS = {".mp4": ("h264", "hevc", "av1"), ".webm": ("vp9", "vp8", "av1")}
_SOUND_CODECS = {".mp4": "aac", ".m4a": "aac", ".webm": "opus"}


class _PictureFormat(NamedTuple):
    """Streams can be joined only if all of this is equal."""

    codec: str
    headers: bytes
    stored_size: tuple[int, int]
    turn: tuple[str, ...]
    colours: tuple[str, int, int, int]
    is_ordinary: bool  # It is upright and progressive, with square pixels of 8 bits in ordinary range.


def copied_pictures(schedule: Schedule, extension: str, must_play_anywhere: bool) -> list[Piece] | None:
    """None if the picture has to be drawn and encoded."""
    timeline = schedule.timeline
    if schedule.fade_out or schedule.layers_in(0, schedule.frame_count):
        return None
    for placed in schedule.clips:
        has_transition = placed.dissolve or placed.fade_in or placed.fade_out
        if has_transition or not _is_whole_and_unchanged(placed.clip, timeline):
            return None
    formats = {_picture_format(placed.clip.source) for placed in schedule.clips}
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
        if len(tracks) > 1 or headers.demuxer not in _DEMUXERS:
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
    is_plain = clip.gain == 1 and not (clip.start or clip.fade_in or clip.fade_out or clip.duck_decibels)
    is_whole = clip.duration > length - SOUND_OVERHANG
    return is_plain and is_whole and (end == math.inf or abs(end - clip.at - length) < SOUND_OVERHANG)


@once_per_file
def _picture_format(path: Path) -> _PictureFormat | None:
    with open_media(path) as container:
        video = moving_picture(container)
        if demuxer_of(container) not in _DEMUXERS or video is None:
            return None
        if (frame := next(decoded(container, video), None)) is None:
            return None
        upright = Upright(video, frame)
        stored_size = (frame.width, frame.height)
        return _PictureFormat(
            codec=video.codec_context.codec.canonical_name,
            headers=video.codec_context.extradata or b"",
            stored_size=stored_size,
            turn=upright.turn_filters,
            colours=(frame.format.name, frame.colorspace, frame.color_trc, frame.color_range),
            is_ordinary=frame.format.name == PIXEL_FORMAT
            and frame.color_range != ColorRange.JPEG
            and upright.size == stored_size
            and not (upright.turn_filters or frame.interlaced_frame or is_high_range(frame.color_trc)),
        )
