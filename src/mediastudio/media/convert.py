"""Converting a file to the format that another file's extension names."""

import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from mediastudio.errors import StudioError
from mediastudio.media.audio import is_deep, sound_between, sound_delay, sound_shape
from mediastudio.media.changes import UNCHANGED, Changes
from mediastudio.media.containers import true_length
from mediastudio.media.formats import PICTURE_FORMATS, SOUND_FORMATS, check_format
from mediastudio.media.images import check_pixels, flatten, frame_count, load_frames, load_image, play_count
from mediastudio.media.progress import Report, unreported
from mediastudio.media.sound_writer import SOUND_CODECS, writing_sound
from mediastudio.media.speech import require_sound
from mediastudio.media.video import frame_at, frame_rate, frames_at_rate, write_video

GIF_FPS = 12.5
GIF_SIDE = 480
GIF_SECONDS = 60
_LONGEST_SIDES = {".webp": 16_383, ".jpg": 65_500, ".jpeg": 65_500, ".gif": 65_535}
_MP3_RATES = (16_000, 22_050, 24_000, 32_000, 44_100, 48_000)


def convert(
    source: Path, kind: str, target: Path, changes: Changes = UNCHANGED, report: Report = unreported
) -> None:
    """`report` is given the seconds written so far."""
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
        delay = sound_delay(source, changes.track)
        if kind == "audio":  # With no picture, the clock starts with the file's sound.
            delay = max(0, delay - sound_delay(source))
        _save_sound(source, target, changes, delay, report)
    elif extension == ".gif":
        _save_gif(source, target, changes, report)
    else:
        save_video(source, target, changes, report)


def save_video(
    source: Path,
    target: Path,
    changes: Changes,
    report: Report,
    retouch: Callable[[Image.Image, float], Image.Image] = lambda frame, seconds: frame,
) -> None:
    """`retouch` is given each frame with the middle of its time in the result, and must draw on a copy."""
    fps = frame_rate(source)
    if changes.track is not None:
        require_sound(source, track=changes.track)
    sound = source if sound_shape(source) else None
    sound_start = changes.start - sound_delay(source, changes.track)
    frames = (
        retouch(frame, (n + 0.5) / fps) for n, frame in enumerate(_frames(source, fps, changes, report))
    )
    write_video(target, frames, fps, sound, sound_start, changes.quality, changes.track)


def _reshaped(picture: Image.Image, changes: Changes) -> Image.Image:
    picture = picture.crop(changes.crop) if changes.crop else picture
    return picture.resize(changes.size, Image.Resampling.LANCZOS) if changes.size else picture


def _frames(source: Path, fps: float, changes: Changes, report: Report) -> Iterator[Image.Image]:
    for number, frame in enumerate(frames_at_rate(source, fps, changes.start, changes.end)):
        report(number / fps)
        yield _reshaped(frame, changes)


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


def _save_sound(source: Path, target: Path, changes: Changes, delay: float, report: Report) -> None:
    """`delay` keeps a video's sound on the video's clock, so that one trim cuts both alike."""
    rate, channels = require_sound(source, track=changes.track)
    container, codec, most_channels = SOUND_CODECS[target.suffix.lower()]
    channels = channels if channels <= most_channels else 2
    if codec == "OPUS" or (container == "MP3" and rate not in _MP3_RATES):
        rate = 48_000
    if container == "FLAC" and is_deep(source, changes.track):
        codec = "PCM_24"
    with writing_sound(target, rate, channels, codec) as file:
        start = changes.start - delay
        end = changes.end - delay
        for block in sound_between(source, rate, channels, start, end, track=changes.track):
            file.write(np.clip(block, -1, 1))
            report(file.frames / rate)
        if not file.frames:
            raise StudioError("no_sound", f"There is no sound in that part of {source.name}.")


def _save_gif(source: Path, target: Path, changes: Changes, report: Report) -> None:
    if min(changes.end, true_length(source) or 0) - changes.start > GIF_SECONDS + 1 / GIF_FPS:
        raise StudioError("too_large", f"A GIF can last at most {GIF_SECONDS} s. Use .mp4 or .webm.")
    frames: list[Image.Image] = []
    for frame in _frames(source, GIF_FPS, changes, report):
        if not changes.size:
            frame.thumbnail((GIF_SIDE, GIF_SIDE))
        frames.append(frame.quantize())
        check_pixels("With all its frames, the GIF", len(frames) * frame.width * frame.height)
    if not frames:
        raise StudioError("unreadable_file", "There are no frames in that part of the video.")
    frames[0].save(target, save_all=True, append_images=frames[1:], duration=1000 / GIF_FPS, loop=0)
