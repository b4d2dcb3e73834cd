"""Writing a timeline as OpenTimelineIO, with copies of its files in a folder beside it. It blocks.

The format has clips, gaps and dissolves. All else, such as a motion or a gain, is in the `mediastudio`
entry of an item's metadata. Every edge is rounded to a frame from its own time, as the renderer does.
"""

import filecmp
import itertools
import json
import math
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

from mediastudio.media.audio import sound_delay
from mediastudio.media.images import flatten, load_image
from mediastudio.media.progress import Report, unreported
from mediastudio.media.video import frame_at
from mediastudio.timeline.chapters import chapter_spans
from mediastudio.timeline.model import (
    CLOCK_SLACK,
    Overlay,
    PictureClip,
    SoundClip,
    TextOverlay,
    Timeline,
)
from mediastudio.timeline.schedule import PlacedClip, Schedule
from mediastudio.timeline.sources import describe

Json = dict[str, Any]

_STILLS_THAT_EDITORS_READ = (".jpg", ".jpeg", ".png")
_SOUND_TRACKS = ("Narration", "Clip sound", "Music")
_LONGEST_STEM = 60
_SHORTEST_LOOP = 0.1  # Seconds.
_SHORT_CROSSFADE = 0.02  # Seconds, which is less than a frame at the usual rates.


class _Part(NamedTuple):
    """One pass through a source. Its places are in frames."""

    first: int
    stop: int
    source_first: int


def export_otio(
    timeline: Timeline,
    target: Path,
    name: str,
    file_names: Mapping[Path, str] | None = None,
    report: Report = unreported,
) -> tuple[str, list[Path]]:
    """Copies the media into a folder beside `target`. Returns the text for `target`, and the copies.

    The text names them by relative paths, so the two can be moved together. `file_names` has a name,
    without its extension, for each source whose own would tell the reader nothing.
    """
    media = _MediaFolder(target.with_name(f"{_plain_stem(target.stem)}-media"), file_names or {}, report)
    document = _Document(timeline, media).json(name)
    return json.dumps(document, indent=2, ensure_ascii=False, allow_nan=False) + "\n", media.files


class _MediaFolder:
    """No file in it is ever replaced, since a project in another editor may use an earlier export's."""

    def __init__(self, folder: Path, names: Mapping[Path, str], report: Report) -> None:
        self.files: list[Path] = []
        self._folder = folder
        self._names = names
        self._report = report
        self._copies: dict[Path, Path] = {}

    def copy_of(self, source: Path) -> Path:
        if source not in self._copies:
            suffix = source.suffix.lower()
            if describe(source).kind == "image" and suffix not in _STILLS_THAT_EDITORS_READ:
                copy = self._add(self._stem(source), ".png", lambda new: load_image(source).save(new))
            else:
                copy = self._add(self._stem(source), suffix, lambda new: shutil.copyfile(source, new))
            self._copies[source] = copy
        return self._copies[source]

    def still_of(self, video: Path, seconds: float) -> Path:
        picture = flatten(frame_at(video, seconds))
        return self._add(f"{self._stem(video)}-held", ".png", picture.save)

    def url_of(self, copy: Path) -> str:
        return f"{self._folder.name}/{copy.name}"

    def _stem(self, source: Path) -> str:
        return _plain_stem(self._names.get(source, source.stem))

    def _add(self, stem: str, suffix: str, write: Callable[[Path], object]) -> Path:
        self._report(0)  # This is where a canceled export stops.
        self._folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self._folder, prefix=".part-") as scratch:
            write(new := Path(scratch, f"new{suffix}"))
            for number in itertools.count(1):
                copy = self._folder / (f"{stem}{suffix}" if number == 1 else f"{stem}-{number}{suffix}")
                if not copy.exists():
                    new.replace(copy)
                    break
                if filecmp.cmp(new, copy, shallow=False):
                    break
        if copy not in self.files:
            self.files.append(copy)
        return copy


def _plain_stem(stem: str) -> str:
    """It needs no escapes in a URL, which some editors undo and others do not."""
    return re.sub(r"\W+", "-", stem[:_LONGEST_STEM]).strip("-") or "file"


class _Document:
    def __init__(self, timeline: Timeline, media: _MediaFolder) -> None:
        self._timeline = timeline
        self._media = media
        self._rate = float(timeline.frame_rate)
        self._frames_in = timeline.frames_in

    def json(self, name: str) -> Json:
        timeline = self._timeline
        pictures = [self._track("Pictures", "Video", [*self._picture_items()])] if timeline.pictures else []
        texts = (each for each in timeline.overlays if isinstance(each, TextOverlay))
        markers = [self._marker(each.text, each.start, each.end, colour="YELLOW") for each in texts]
        markers += [
            self._marker(each.title, each.start / 1000, each.end / 1000, colour="PURPLE")
            for each in chapter_spans(timeline.chapters, timeline.duration)
        ]
        stack = _item("Stack.1", name, None, markers=markers)
        settings = {
            "size": timeline.size,
            "fps": self._rate,
            "fade_out": timeline.fade_out,
            "gain": timeline.gain,
            "loudness": timeline.loudness,
            "caption_style": asdict(timeline.caption_style),
            "overlays": [self._overlay(each) for each in timeline.overlays],
        }
        return {
            "OTIO_SCHEMA": "Timeline.1",
            "name": name,
            "metadata": {"mediastudio": settings},
            "global_start_time": self._time(0),
            "tracks": stack | {"children": [*pictures, *self._sound_tracks()]},
        }

    def _picture_items(self) -> Iterator[Json]:
        clips = Schedule(self._timeline).clips
        for before, placed in zip([None, *clips], clips, strict=False):
            parts = [*self._picture_parts(placed)]
            if before and (placed.dissolve or placed.fade_in):
                yield self._transition(before, placed, room=parts[0][1].stop - placed.first)
            for file, part in parts:
                yield self._clip(file, part, _settings_of(placed.clip))

    def _picture_parts(self, placed: PlacedClip) -> Iterator[tuple[Path, _Part]]:
        """A video that is too short comes again if it loops, and is otherwise followed by its last frame."""
        clip = placed.clip
        source = describe(clip.source)
        copy = self._media.copy_of(clip.source)
        if source.kind != "video":
            yield copy, _Part(placed.first, placed.stop, source_first=0)
            return
        end = min(clip.end, source.duration)
        source_first = self._frames_in(clip.start)
        # An edge that is rounded the other way must not add a still of one frame.
        is_long_enough = self._frames_in(end - clip.start) + 1 >= placed.length
        if is_long_enough and source_first + placed.length <= self._frames_of(copy):
            yield copy, _Part(placed.first, placed.stop, source_first)
            return
        available = max(1, self._frames_in(end) - source_first)
        for first in range(placed.first, placed.stop, available) if clip.loops else [placed.first]:
            yield copy, _Part(first, min(first + available, placed.stop), source_first)
        if not clip.loops and available < placed.length:
            still = self._media.still_of(clip.source, end - CLOCK_SLACK)
            yield still, _Part(placed.first + available, placed.stop, source_first=0)

    def _transition(self, before: PlacedClip, placed: PlacedClip, room: int) -> Json:
        """A dissolve begins at the cut, and a fade lies across it."""
        return {
            "OTIO_SCHEMA": "Transition.1",
            "name": "Dissolve" if placed.dissolve else "Dip to black",
            "metadata": {"mediastudio": {"transition": placed.clip.transition}},
            "transition_type": "SMPTE_Dissolve" if placed.dissolve else "Custom_Transition",
            "in_offset": self._time(before.fade_out),
            "out_offset": self._time(min(placed.dissolve or placed.fade_in, room)),
        }

    def _sound_tracks(self) -> Iterator[Json]:
        """Clips of one kind that overlap need a further track."""
        shown = {clip.source for clip in self._timeline.pictures}
        lanes: dict[str, list[list[tuple[SoundClip, _Part]]]] = {name: [] for name in _SOUND_TRACKS}
        for clip in _without_short_crossfades(self._timeline.sounds):
            kind = "Clip sound" if clip.source in shown else "Narration" if clip.is_speech else "Music"
            kind = "Music" if clip.loops else kind
            for part in self._sound_parts(clip):
                lane = next((each for each in lanes[kind] if each[-1][1].stop <= part.first), None)
                if lane is None:
                    lanes[kind].append(lane := [])
                lane.append((clip, part))
        for kind, lanes_of_kind in lanes.items():
            for number, lane in enumerate(lanes_of_kind, 1):
                name = kind if number == 1 else f"{kind} {number}"
                yield self._track(name, "Audio", [*self._sound_items(lane)])

    def _sound_parts(self, clip: SoundClip) -> Iterator[_Part]:
        source = describe(clip.source)
        # An editor counts a sound file from its first sample, and a video by its picture.
        start = max(0, clip.start - (sound_delay(clip.source) if source.kind == "audio" else 0))
        available = source.duration - start
        end = min(clip.end, self._timeline.duration)
        period = max(available, _SHORTEST_LOOP)
        for turn in range(math.ceil((end - clip.at) / period) if clip.loops else 1):
            at = clip.at + turn * period
            first = self._frames_in(at)
            source_first = self._frames_in(start)
            left_in_source = self._frames_of(clip.source) - source_first
            stop = min(self._frames_in(min(at + available, end)), first + left_in_source)
            if first < stop:
                yield _Part(first, stop, source_first)

    def _sound_items(self, lane: list[tuple[SoundClip, _Part]]) -> Iterator[Json]:
        reached = 0
        for clip, part in lane:
            if part.first > reached:
                yield _item("Gap.1", "", self._range(0, part.first - reached))
            yield self._clip(self._media.copy_of(clip.source), part, _settings_of(clip))
            reached = part.stop

    def _clip(self, file: Path, part: _Part, settings: Json) -> Json:
        is_still = describe(file).kind == "image"
        # A still lasts as long as the whole, which leaves room for any dissolve.
        frames = self._timeline.frame_count if is_still else self._frames_of(file)
        reference = {
            "OTIO_SCHEMA": "ExternalReference.1",
            "name": file.name,
            "metadata": {},
            "available_range": self._range(0, frames),
            "target_url": self._media.url_of(file),
        }
        # Every release of the library reads the first version of a clip, and older ones no other.
        clip = _item("Clip.1", file.name, self._range(part.source_first, part.stop - part.first))
        return clip | {"metadata": {"mediastudio": settings}, "media_reference": reference}

    def _frames_of(self, file: Path) -> int:
        """A part of a frame at its end counts as one."""
        return math.ceil(round(describe(file).duration * self._rate, 4))

    def _marker(self, name: str, start: float, end: float, colour: str) -> Json:
        first = self._frames_in(start)
        stop = self._frames_in(min(end, self._timeline.duration))
        return {
            "OTIO_SCHEMA": "Marker.2",
            "name": name,
            "metadata": {},
            "color": colour,
            "marked_range": self._range(first, stop - first),
        }

    def _overlay(self, overlay: Overlay) -> Json:
        times = {"start": overlay.start, "end": min(overlay.end, self._timeline.duration)}
        settings = _settings_of(overlay) | times
        if isinstance(overlay, TextOverlay):
            return settings
        return settings | {"file": self._media.url_of(self._media.copy_of(overlay.source))}

    def _track(self, name: str, kind: str, items: list[Json]) -> Json:
        return _item("Track.1", name, None) | {"kind": kind, "children": items}

    def _range(self, first: int, length: int) -> Json:
        return {"OTIO_SCHEMA": "TimeRange.1", "start_time": self._time(first), "duration": self._time(length)}

    def _time(self, frames: int) -> Json:
        return {"OTIO_SCHEMA": "RationalTime.1", "rate": self._rate, "value": float(frames)}


def _without_short_crossfades(sounds: Sequence[SoundClip]) -> list[SoundClip]:
    """In order. Two parts of a source that barely overlap meet halfway, on one track and with the picture."""
    clips = sorted(sounds, key=lambda clip: clip.at)
    latest: dict[Path, int] = {}
    for place, clip in enumerate(clips):
        before = latest.get(clip.source)
        if before is not None and 0 < (overlap := clips[before].end - clip.at) < _SHORT_CROSSFADE:
            half = overlap / 2
            clips[before] = replace(clips[before], duration=clips[before].duration - half)
            clips[place] = replace(
                clip, at=clip.at + half, start=clip.start + half, duration=clip.duration - half
            )
        latest[clip.source] = place
    return clips


def _item(schema: str, name: str, source_range: Json | None, markers: list[Json] | None = None) -> Json:
    return {
        "OTIO_SCHEMA": schema,
        "name": name,
        "metadata": {},
        "source_range": source_range,
        "effects": [],
        "markers": markers or [],
    }


def _settings_of(part: PictureClip | SoundClip | Overlay) -> Json:
    """All but its file and its times, which the format has places for, and a limit that is not set."""
    placed = ("source", "at", "duration", "start", "end")
    return {name: value for name, value in asdict(part).items() if name not in placed and value != math.inf}
