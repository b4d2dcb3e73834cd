"""The clips that a compositor holds open, and the next one, which a player has opened ahead of its cut."""

from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from mediastudio.timeline.clip_frames import READ_ON_SECONDS, ClipFrames, VideoReader
from mediastudio.timeline.model import Size
from mediastudio.timeline.schedule import PlacedClip, Schedule


class _ClipKey(NamedTuple):
    """Clips with equal keys have the same frames, wherever in a timeline they lie."""

    placed: PlacedClip
    size: Size
    fps: float

    def open(self, reader: VideoReader | None = None) -> ClipFrames:
        return ClipFrames(self.placed, size=self.size, fps=self.fps, reader=reader)

    def open_at_first_frame(self) -> ClipFrames:
        frames = self.open()
        frames.frame(0)
        return frames


class OpenClips:
    def __init__(self) -> None:
        self._open: list[tuple[_ClipKey, ClipFrames]] = []
        self._ahead: tuple[_ClipKey, Future[ClipFrames]] | None = None
        self._opener = ThreadPoolExecutor(1, "next-clip")  # Its thread starts only when it is first used.

    def keep_only(self, schedule: Schedule, numbers: list[int]) -> list[ClipFrames]:
        """A clip takes over the reader of one that has ended, so a cut within a recording needs no seek."""
        keys = [_key_of(schedule.clips[number], schedule) for number in numbers]
        kept = [self._take_open(key) for key in keys]
        spare_readers = {frames.reader.path: frames.reader for _, frames in self._open if frames.reader}
        wanted = [
            frames or self._take_ahead(key) or key.open(spare_readers.pop(key.placed.clip.source, None))
            for key, frames in zip(keys, kept, strict=True)
        ]
        self._open = list(zip(keys, wanted, strict=True))
        return wanted

    def open_ahead(self, schedule: Schedule, number: int) -> None:
        """Starts to open that clip on another thread, unless it will simply read on from the one before."""
        before = schedule.clips[number - 1]
        placed = schedule.clips[number]
        gap = placed.clip.start - (before.clip.start + before.clip.duration)
        reads_on = placed.clip.source == before.clip.source and 0 <= round(gap, 3) <= READ_ON_SECONDS
        key = _key_of(placed, schedule)
        if (reads_on and not placed.dissolve) or (self._ahead and self._ahead[0] == key):
            return
        self._forget_ahead()
        self._ahead = key, self._opener.submit(key.open_at_first_frame)

    def close(self) -> None:
        self._forget_ahead()
        self._open.clear()

    def _take_open(self, key: _ClipKey) -> ClipFrames | None:
        place = next((place for place, (held, _) in enumerate(self._open) if held == key), None)
        return None if place is None else self._open.pop(place)[1]

    def _take_ahead(self, key: _ClipKey) -> ClipFrames | None:
        if self._ahead is None or self._ahead[0] != key:
            return None
        opening = self._ahead[1]
        self._ahead = None
        return None if opening.cancel() else opening.result()

    def _forget_ahead(self) -> None:
        if self._ahead:
            self._ahead[1].cancel()
        self._ahead = None


def _key_of(placed: PlacedClip, schedule: Schedule) -> _ClipKey:
    timeline = schedule.timeline
    by_itself = placed._replace(first=0, dissolve=0, fade_in=0, fade_out=0)
    return _ClipKey(by_itself, size=timeline.size, fps=float(timeline.frame_rate))
