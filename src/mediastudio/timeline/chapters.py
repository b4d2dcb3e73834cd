"""Writing a timeline's chapters into a sound or video file. These functions block."""

import itertools
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from av.container import OutputContainer
from mutagen import MutagenError, id3
from mutagen.flac import FLAC
from mutagen.mp3 import MP3
from mutagen.oggopus import OggOpus
from mutagen.oggvorbis import OggVorbis
from mutagen.wave import WAVE

from mediastudio.errors import StudioError
from mediastudio.timeline.model import Chapter

# FFmpeg writes no chapters into FLAC or WAV, and cannot list more than 255 in an MP3.
_WITH_ID3: dict[str, Any] = {".mp3": MP3, ".wav": WAVE}
_WITH_COMMENTS: dict[str, Any] = {".flac": FLAC, ".opus": OggOpus, ".ogg": OggVorbis}
TAGGED_FORMATS: dict[str, Any] = _WITH_ID3 | _WITH_COMMENTS
_MOST_IN_A_TABLE = 255  # ID3 counts a table's entries in one byte.


class ChapterSpan(NamedTuple):
    start: int  # Milliseconds, as every format counts them.
    end: int
    title: str


def chapter_spans(chapters: Sequence[Chapter], duration: float) -> list[ChapterSpan]:
    """In order, without those that would last no time. A NUL would end a title, and so becomes a space."""
    end = round(duration * 1000)
    titles = {max(0, round(each.start * 1000)): each.title.replace("\0", " ") for each in chapters}
    edges = [*sorted(start for start in titles if start < end), end]
    return [ChapterSpan(start, stop, titles[start]) for start, stop in itertools.pairwise(edges)]


def set_chapters(container: OutputContainer, spans: Sequence[ChapterSpan]) -> None:
    """For MP4 and WebM, before the first packet is written."""
    if spans and spans[0].start and container.format.name != "webm":
        # MP4 stores only each chapter's length, so without this all of them would come too early.
        spans = [ChapterSpan(0, spans[0].start, ""), *spans]
    container.set_chapters(
        [
            {
                "id": number,
                "start": span.start,
                "end": span.end,
                "time_base": Fraction(1, 1000),
                "metadata": {"title": span.title},
            }
            for number, span in enumerate(spans, 1)
        ]
    )


def tag_chapters(target: Path, spans: Sequence[ChapterSpan]) -> None:
    """For a finished MP3, WAV, FLAC, Opus or Ogg file. Its sound is not touched."""
    if not spans:
        return
    extension = target.suffix.lower()
    try:
        file: Any = TAGGED_FORMATS[extension](target)
        if file.tags is None:
            file.add_tags()
        if extension in _WITH_ID3:
            _add_id3_frames(file.tags, spans)
            file.save(v2_version=3)  # More players read chapters from this version than from 2.4.
        else:
            _add_comments(file.tags, spans)
            file.save()
    except MutagenError as error:
        raise StudioError("file_error", f"Cannot write the chapters of {target.name}: {error}") from error


def _add_id3_frames(tags: id3.ID3, spans: Sequence[ChapterSpan]) -> None:
    """Mutagen sorts frames by size and then by name, and FFmpeg lists chapters in the order of the file.

    So each is padded to the same size.
    """
    names = [f"chapter{number:05}" for number in range(len(spans))]
    sizes = [len(span.title.encode("utf-16")) for span in spans]
    largest = max(sizes)
    for name, span, size in zip(names, spans, sizes, strict=True):
        frames = [
            id3.TIT2(encoding=id3.Encoding.UTF16, text=[span.title]),
            id3.PRIV(owner="padding", data=bytes(largest - size)),
        ]
        tags.add(id3.CHAP(element_id=name, start_time=span.start, end_time=span.end, sub_frames=frames))
    if len(names) > _MOST_IN_A_TABLE:
        firsts = range(0, len(names), _MOST_IN_A_TABLE)
        tables = {f"part{first}": names[first : first + _MOST_IN_A_TABLE] for first in firsts}
        for name, children in tables.items():
            tags.add(id3.CTOC(element_id=name, flags=id3.CTOCFlags.ORDERED, child_element_ids=children))
        names = [*tables]
    flags = id3.CTOCFlags.TOP_LEVEL | id3.CTOCFlags.ORDERED
    tags.add(id3.CTOC(element_id="contents", flags=flags, child_element_ids=names))


def _add_comments(tags: Any, spans: Sequence[ChapterSpan]) -> None:
    for number, span in enumerate(spans):
        seconds, milliseconds = divmod(span.start, 1000)
        clock = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{milliseconds:03}"
        tags[f"CHAPTER{number:03}"] = clock
        tags[f"CHAPTER{number:03}NAME"] = span.title
