"""Writing a title, an author and a cover into a finished sound file. These functions block."""

import base64
import io
from pathlib import Path
from typing import Any, NamedTuple

from mutagen import MutagenError, id3
from mutagen.flac import Picture
from mutagen.mp4 import MP4, MP4Cover
from PIL import Image, ImageOps

from mediastudio.errors import StudioError
from mediastudio.media.images import flatten, load_image
from mediastudio.timeline.chapters import TAGGED_FORMATS

_COVER_SIDE = 1400  # Pixels. Players show no more, and each file of a book has its own copy.
_AUDIOBOOK_KIND = 2  # Apple's players file it under books, and remember where the listener stopped.
_AUDIOBOOK_GENRE = "Audiobook"


class SoundTags(NamedTuple):
    title: str = ""
    author: str = ""
    album: str = ""
    is_audiobook: bool = False
    track: tuple[int, int] | None = None  # Its number, and how many there are.
    cover: bytes = b""  # From `square_cover`.


def square_cover(picture: Path) -> bytes:
    """A JPEG. A picture of another shape is kept whole, between bars of its own mean colour."""
    image = flatten(load_image(picture, _COVER_SIDE))
    mean_colour = image.resize((1, 1), Image.Resampling.BOX).getpixel((0, 0))
    assert isinstance(mean_colour, tuple)
    side = max(image.size)
    encoded = io.BytesIO()
    ImageOps.pad(image, (side, side), color=mean_colour).save(encoded, "JPEG", quality=90)
    return encoded.getvalue()


def write_tags(target: Path, tags: SoundTags) -> None:
    """The sound, the chapters and any comment are kept."""
    extension = target.suffix.lower()
    try:
        opener: Any = TAGGED_FORMATS.get(extension, MP4)
        file = opener(target)
        if file.tags is None:
            file.add_tags()
        if isinstance(file.tags, id3.ID3):
            _add_id3_frames(file.tags, tags)
            file.save(v2_version=3)
        elif isinstance(file, MP4):
            _add_atoms(file, tags)
            file.save()
        else:
            _add_comments(file, tags, has_picture_blocks=extension == ".flac")
            file.save()
    except MutagenError as error:
        raise StudioError("file_error", f"Cannot write the tags of {target.name}: {error}") from error


def _texts(tags: SoundTags, names: tuple[str, str, str, str, str]) -> dict[str, str]:
    """`names` are a format's own for the title, artist, album artist, album and genre."""
    texts = (tags.title, tags.author, tags.author, tags.album, _AUDIOBOOK_GENRE if tags.is_audiobook else "")
    # A NUL would end a text.
    return {name: text.replace("\0", " ") for name, text in zip(names, texts, strict=True) if text}


def _add_id3_frames(frames: id3.ID3, tags: SoundTags) -> None:
    texts = _texts(tags, ("TIT2", "TPE1", "TPE2", "TALB", "TCON"))
    if tags.track:
        texts["TRCK"] = f"{tags.track[0]}/{tags.track[1]}"
    for name, text in texts.items():
        frames.add(id3.Frames[name](encoding=id3.Encoding.UTF16, text=[text]))
    for comment in frames.getall("TXXX:comment"):  # FFmpeg puts it in a frame that players do not show.
        frames.delall(comment.HashKey)
        frames.add(id3.COMM(encoding=id3.Encoding.UTF16, lang="eng", text=comment.text))
    if tags.cover:
        frames.add(
            id3.APIC(
                encoding=id3.Encoding.LATIN1,
                mime="image/jpeg",
                type=id3.PictureType.COVER_FRONT,
                data=tags.cover,
            )
        )


def _add_atoms(file: Any, tags: SoundTags) -> None:
    file.update(_texts(tags, ("©nam", "©ART", "aART", "©alb", "©gen")))
    if tags.is_audiobook:
        file["stik"] = [_AUDIOBOOK_KIND]
    if tags.track:
        file["trkn"] = [tags.track]
    if tags.cover:
        file["covr"] = [MP4Cover(tags.cover, MP4Cover.FORMAT_JPEG)]


def _add_comments(file: Any, tags: SoundTags, has_picture_blocks: bool) -> None:
    file.update(_texts(tags, ("TITLE", "ARTIST", "ALBUMARTIST", "ALBUM", "GENRE")))
    if tags.track:
        file["TRACKNUMBER"] = str(tags.track[0])
    if not tags.cover:
        return
    picture = Picture()
    picture.type = id3.PictureType.COVER_FRONT
    picture.mime = "image/jpeg"
    picture.data = tags.cover
    if has_picture_blocks:
        file.add_picture(picture)
    else:
        file["METADATA_BLOCK_PICTURE"] = base64.b64encode(picture.write()).decode()
