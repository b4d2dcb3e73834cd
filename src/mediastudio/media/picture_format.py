"""What the first frame of a video shows of its format."""

from pathlib import Path
from typing import NamedTuple

from av.video.reformatter import ColorRange

from mediastudio.media.containers import decoded, moving_picture, once_per_file, open_media
from mediastudio.media.hdr import is_high_range
from mediastudio.media.upright import Upright


class PictureFormat(NamedTuple):
    """Streams can be joined without decoding only if all of this is equal."""

    codec: str
    headers: bytes
    stored_size: tuple[int, int]
    upright_size: tuple[int, int]
    turn: tuple[str, ...]
    colours: tuple[str, int, int, int]
    is_ordinary: bool  # It is upright and progressive, with square pixels of 8 bits in ordinary range.


@once_per_file
def picture_format(path: Path) -> PictureFormat | None:
    """None if it has no frame that can be decoded."""
    with open_media(path) as container:
        video = moving_picture(container)
        if video is None or (frame := next(decoded(container, video), None)) is None:
            return None
        upright = Upright(video, frame)
        stored_size = (frame.width, frame.height)
        return PictureFormat(
            codec=video.codec_context.codec.canonical_name,
            headers=video.codec_context.extradata or b"",
            stored_size=stored_size,
            upright_size=upright.size,
            turn=upright.turn_filters,
            colours=(frame.format.name, frame.colorspace, frame.color_trc, frame.color_range),
            is_ordinary=frame.format.name == "yuv420p"
            and frame.color_range != ColorRange.JPEG
            and upright.size == stored_size
            and not (upright.turn_filters or frame.interlaced_frame or is_high_range(frame.color_trc)),
        )
