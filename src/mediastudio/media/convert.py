"""Converting a file to the format that another file's extension names."""

from pathlib import Path

import numpy as np
import soundfile
from PIL import Image

from mediastudio.errors import StudioError
from mediastudio.media.audio import decode_sound, sound_shape
from mediastudio.media.containers import moving_picture, open_media
from mediastudio.media.formats import PICTURE_FORMATS, SOUND_FORMATS, check_format
from mediastudio.media.images import flatten, load_image
from mediastudio.media.video import frame_at, frames_at_rate, write_video

GIF_FPS, GIF_SIDE, GIF_SECONDS = 12.5, 480, 60
_MP3_RATES = (16_000, 22_050, 24_000, 32_000, 44_100, 48_000)
_SOUND_CODECS = {
    ".wav": ("WAV", "PCM_16"),
    ".flac": ("FLAC", "PCM_16"),
    ".mp3": ("MP3", "MPEG_LAYER_III"),
    ".opus": ("OGG", "OPUS"),
    ".ogg": ("OGG", "VORBIS"),
}


def convert(source: Path, kind: str, target: Path) -> None:
    extension = target.suffix.lower()
    check_format(kind, extension)
    if extension in PICTURE_FORMATS:
        _save_picture(load_image(source) if kind == "image" else frame_at(source, 0), target)
    elif extension in SOUND_FORMATS:
        _save_sound(source, target)
    elif extension == ".gif":
        _save_gif(source, target)
    else:
        fps = _frame_rate(source)
        write_video(target, frames_at_rate(source, fps), fps, source if sound_shape(source) else None)


def _save_picture(picture: Image.Image, target: Path) -> None:
    if target.suffix.lower() in (".jpg", ".jpeg"):
        flatten(picture, "white").save(target, quality=92, subsampling=0)
    else:
        picture.save(target, quality=92)


def _save_sound(source: Path, target: Path) -> None:
    if (shape := sound_shape(source)) is None:
        raise StudioError("no_sound", f"{source.name} has no sound track.")
    container, codec = _SOUND_CODECS[target.suffix.lower()]
    rate, channels = shape[0], min(shape[1], 2)
    if codec == "OPUS" or (container == "MP3" and rate not in _MP3_RATES):
        rate = 48_000
    with soundfile.SoundFile(target, "w", rate, channels, codec, format=container) as file:
        for block in decode_sound(source, rate, channels):
            file.write(np.clip(block, -1, 1))


def _save_gif(source: Path, target: Path) -> None:
    frames: list[Image.Image] = []
    for frame in frames_at_rate(source, GIF_FPS):
        if len(frames) >= GIF_FPS * GIF_SECONDS:  # Pillow holds every frame until it has written them all.
            raise StudioError("too_large", f"A GIF can last at most {GIF_SECONDS} s. Use .mp4 or .webm.")
        frame.thumbnail((GIF_SIDE, GIF_SIDE))
        frames.append(frame.quantize())
    frames[0].save(target, save_all=True, append_images=frames[1:], duration=1000 / GIF_FPS, loop=0)


def _frame_rate(source: Path) -> int:
    with open_media(source) as container:
        video = moving_picture(container)
        return min(60, max(1, round(video.average_rate or 30))) if video else 30
