"""Rendered parts of timelines, kept by what they show, so that an edit renders only what it touches."""

import contextlib
import dataclasses
import hashlib
import itertools
import os
import threading
import uuid
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from mediastudio.media.containers import version_of
from mediastudio.timeline.captions import CaptionCard
from mediastudio.timeline.model import Timeline
from mediastudio.timeline.schedule import PlacedClip, Schedule
from mediastudio.timeline.sources import describe

MOST_CACHED_BYTES = 4 * 1024**3
LONGEST_SEGMENT = 20  # Seconds.
# Raise it with any change to how a frame is drawn or a sound is mixed, or old segments would be used.
_DRAWING_VERSION = 2
_DRAFT = "draft-"


class Segment(NamedTuple):
    first: int
    stop: int


def segments_of(schedule: Schedule) -> Iterator[Segment]:
    """Every edge is counted from a clip's start, so a clip that has only moved is cut as it was before."""
    longest = max(1, schedule.timeline.frames_in(LONGEST_SEGMENT))
    for placed in schedule.clips:
        edges = {placed.first, *range(placed.first + placed.dissolve, placed.stop, longest), placed.stop}
        yield from itertools.starmap(Segment, itertools.pairwise(sorted(edges)))


def picture_key(schedule: Schedule, segment: Segment, encoder: object) -> str:
    """It holds all that decides the segment's pixels, and nothing about its place in the timeline."""
    timeline = schedule.timeline
    length = segment.stop - segment.first
    clip_number = schedule.clip_number_at(segment.first)
    placed = schedule.clips[clip_number]
    clips = [placed]
    if segment.first - placed.first < placed.dissolve:
        clips.append(schedule.clips[clip_number - 1])
    layers = schedule.layers_in(segment.first, segment.stop)
    frames_left = schedule.frame_count - segment.stop
    return _key(
        encoder,
        timeline.size,
        timeline.frame_rate,
        length,
        [_clip_in(each, segment) for each in clips],
        [
            (_content_of(each.layer), each.first - segment.first, min(length, each.stop - segment.first))
            for each in layers
        ],
        timeline.caption_style if any(isinstance(each.layer, CaptionCard) for each in layers) else None,
        (frames_left, schedule.fade_out) if frames_left < schedule.fade_out else None,
    )


def sound_key(timeline: Timeline, extension: str) -> str:
    return _key(
        extension,
        [(clip, version_of(clip.source)) for clip in timeline.sounds],
        timeline.frame_count / timeline.frame_rate,
        (timeline.sound_rate, timeline.channels, timeline.loudness, timeline.gain, timeline.ceiling),
        timeline.overdrive,
    )


def _clip_in(placed: PlacedClip, segment: Segment) -> object:
    # The duration is left out for the length in frames, which a float's last digits do not disturb.
    clip = dataclasses.replace(placed.clip, duration=0)
    lateness = placed.lateness if describe(clip.source).kind == "video" else 0  # A still has no clock.
    moved = placed._replace(clip=clip, first=placed.first - segment.first, lateness=lateness)
    return moved, version_of(clip.source)


def _content_of(layer: Any) -> object:
    if isinstance(layer, CaptionCard):
        return layer
    version = version_of(layer.source) if hasattr(layer, "source") else None
    return dataclasses.replace(layer, start=0, end=0), version


def _key(*parts: object) -> str:
    return hashlib.sha256(repr((_DRAWING_VERSION, parts)).encode(errors="replace")).hexdigest()[:32]


class SegmentCache:
    """A folder of segments. Past its limit, those unused for longest go, unless a render needs them.

    A file is named by its key and its checksum, so one that was cut short or changed is never used.
    """

    def __init__(self, folder: Path, most_bytes: int = MOST_CACHED_BYTES) -> None:
        self.folder = folder
        self._most_bytes = most_bytes
        self._users: Counter[str] = Counter()  # By key.
        self._lock = threading.Lock()

    @contextlib.contextmanager
    def in_use(self) -> Iterator[Callable[[str, Callable[[Path], object]], Path]]:
        """Gives a function from a name, and a way to write that file if it is missing, to its path.

        The name is a key and an extension.
        """
        self.folder.mkdir(parents=True, exist_ok=True)
        stored = {_key_in(path.name): path for path in self.folder.iterdir() if _DRAFT not in path.name}
        held: list[str] = []

        def fetch(name: str, write: Callable[[Path], object]) -> Path:
            key = _key_in(name)
            with self._lock:
                self._users[key] += 1
                held.append(key)
            if key not in stored or not _is_whole(stored[key]):
                stored[key] = self._written(key, Path(name).suffix, write)
            os.utime(stored[key])
            return stored[key]

        try:
            yield fetch
        finally:
            with self._lock:
                self._users -= Counter(held)
                self._prune()

    def _written(self, key: str, extension: str, write: Callable[[Path], object]) -> Path:
        draft = self.folder / f"{key}.{_DRAFT}{uuid.uuid4().hex}{extension}"
        try:
            write(draft)
            whole = self.folder / f"{key}.{_checksum(draft)}{extension}"
            # Another render may have made the same bytes meanwhile, and be reading them.
            return whole if _is_whole(whole) else draft.replace(whole)
        finally:
            draft.unlink(missing_ok=True)

    def _prune(self) -> None:
        unused = [
            (path.stat(), path) for path in self.folder.iterdir() if _key_in(path.name) not in self._users
        ]
        room = self._most_bytes
        for status, path in sorted(unused, key=lambda pair: pair[0].st_mtime_ns, reverse=True):
            if _DRAFT in path.name or (room := room - status.st_size) < 0:
                path.unlink()


def _key_in(name: str) -> str:
    return name.partition(".")[0]


def _is_whole(path: Path) -> bool:
    """A damaged file is removed."""
    if path.exists() and path.suffixes[:1] != [f".{_checksum(path)}"]:
        path.unlink()
    return path.exists()


def _checksum(path: Path) -> str:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return f"{checksum:08x}"
