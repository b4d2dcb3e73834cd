"""Converting a file to the format that another file's extension names."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any

from PIL import Image

from mediastudio.errors import StudioError
from mediastudio.media.audio import sound_delay
from mediastudio.media.changes import UNCHANGED, Changes
from mediastudio.media.formats import PICTURE_FORMATS, SOUND_FORMATS, check_format
from mediastudio.media.images import check_pixels, flatten, frame_count, load_frames, load_image, play_count
from mediastudio.media.progress import Report, unreported
from mediastudio.media.speech import require_sound
from mediastudio.media.video import frame_at
from mediastudio.timeline.compositor import Compositor
from mediastudio.timeline.model import SoundClip, Timeline, even_size
from mediastudio.timeline.planes import picture_of
from mediastudio.timeline.renderer import Encoding, render
from mediastudio.timeline.sources import describe, timeline_of

GIF_FPS = 12.5
GIF_SIDE = 480
GIF_SECONDS = 60
_LONGEST_SIDES = {".webp": 16_383, ".jpg": 65_500, ".jpeg": 65_500, ".gif": 65_535}


def convert(
    source: Path,
    kind: str,
    target: Path,
    changes: Changes = UNCHANGED,
    report: Report = unreported,
    may_use_hardware: bool = False,
) -> None:
    """`report` is given the fraction done."""
    extension = target.suffix.lower()
    if changes.size:
        check_pixels(f"At that size, {source.name}", changes.size[0] * changes.size[1])
    is_animation = kind == "image" and extension in (".gif", ".webp", ".png") and frame_count(source) > 1
    if is_animation:
        _save_animation(source, target, changes, report)
        return
    check_format(kind, extension)
    if extension in PICTURE_FORMATS:
        picture = load_image(source) if kind == "image" else frame_at(source, changes.start)
        _save_picture(_reshaped(picture, changes), target, changes.quality)
    elif extension in SOUND_FORMATS:
        render(_changed_sound(source, kind, changes), target, report)
    elif extension == ".gif":
        _save_gif(_changed_video(source, changes), target, changes, report)
    else:
        # People convert a video so that it plays where it did not, so an unusual picture is never copied.
        encoding = Encoding(changes.quality, must_play_anywhere=True, may_use_hardware=may_use_hardware)
        render(_changed_video(source, changes), target, report, encoding)


def _changed_video(source: Path, changes: Changes) -> Timeline:
    if changes.track is not None:
        require_sound(source, track=changes.track)
    whole = timeline_of(source, changes.track)
    duration = min(changes.end, whole.duration) - changes.start
    if duration <= 0:
        raise StudioError("unreadable_file", "There are no frames in that part of the video.")
    left, top, right, bottom = changes.crop or (0, 0, *describe(source).size)
    picture = replace(
        whole.pictures[0], start=changes.start, end=changes.end, duration=duration, crop=changes.crop
    )
    return replace(
        whole,
        pictures=(picture,),
        sounds=tuple(replace(clip, start=changes.start, duration=duration) for clip in whole.sounds),
        size=even_size(*changes.size or (right - left, bottom - top)),
    )


def _changed_sound(source: Path, kind: str, changes: Changes) -> Timeline:
    """A video's sound stays on the video's clock, so that one trim cuts both alike."""
    rate, channels = require_sound(source, track=changes.track)
    clock_start = sound_delay(source) if kind == "audio" else 0
    # A header's length is seldom exact to the sample, so sound that is kept to its end is read to its end.
    is_kept_to_end = changes.end >= describe(source).duration
    clip = SoundClip(
        source,
        at=0,
        start=clock_start + changes.start,
        duration=math.inf if is_kept_to_end else changes.end - changes.start,
        track=changes.track,
    )
    return Timeline(sounds=(clip,), sound_rate=rate, channels=channels)


def _reshaped(picture: Image.Image, changes: Changes) -> Image.Image:
    picture = picture.crop(changes.crop) if changes.crop else picture
    return picture.resize(changes.size, Image.Resampling.LANCZOS) if changes.size else picture


def _save_picture(picture: Image.Image, target: Path, quality: int) -> None:
    _check_sides(picture, target)
    if target.suffix.lower() in (".jpg", ".jpeg"):
        flatten(picture, "white").save(target, quality=quality, subsampling=0)
    else:
        picture.save(target, quality=quality)


def _check_sides(picture: Image.Image, target: Path) -> None:
    if max(picture.size) > (longest := _LONGEST_SIDES.get(target.suffix.lower(), math.inf)):
        message = f"A {target.suffix} file cannot have a side over {longest:,} pixels. Use .png or resize it."
        raise StudioError("unsupported_format", message)


def _save_animation(source: Path, target: Path, changes: Changes, report: Report) -> None:
    frames: list[Image.Image] = []
    times: list[int] = []
    count = frame_count(source)
    for frame, milliseconds in load_frames(source):
        report(0)
        frames.append(_reshaped(frame, changes).convert("RGBA"))
        times.append(milliseconds)
        # Pillow holds every frame until it has written them all.
        check_pixels(f"With all its frames, {source.name}", count * frames[0].width * frames[0].height)
    _check_sides(frames[0], target)
    plays = min(play_count(source), 0xFFFF)
    options: dict[str, Any] = {"loop": plays, "quality": changes.quality}
    if target.suffix.lower() == ".gif":
        options = {"disposal": 2} | ({} if plays == 1 else {"loop": max(0, plays - 1)})
    frames[0].save(target, append_images=frames[1:], duration=times, **options)


def _save_gif(video: Timeline, target: Path, changes: Changes, report: Report) -> None:
    if video.duration > GIF_SECONDS + 1 / GIF_FPS:
        raise StudioError("too_large", f"A GIF can last at most {GIF_SECONDS} s. Use .mp4 or .webm.")
    timeline = replace(video if changes.size else video.with_longest_side(GIF_SIDE), fps=GIF_FPS)
    size = changes.size or timeline.size  # A GIF's sides, unlike a timeline's, may be odd.
    check_pixels("With all its frames, the GIF", timeline.frame_count * size[0] * size[1])
    frames = []
    with Compositor(timeline) as compositor:
        for number in range(timeline.frame_count):
            report(number / timeline.frame_count)
            frames.append(picture_of(compositor.frame(number)).resize(size).quantize())
    frames[0].save(target, save_all=True, append_images=frames[1:], duration=1000 / GIF_FPS, loop=0)
