"""A timeline counted in frames. Drawing and the keys of rendered segments both follow it, so they agree."""

import bisect
import functools
import itertools
import math
from typing import NamedTuple

from mediastudio.timeline.captions import CaptionCard, caption_cards
from mediastudio.timeline.model import Overlay, PictureClip, Timeline

Layer = Overlay | CaptionCard


class PlacedClip(NamedTuple):
    clip: PictureClip
    first: int
    length: int
    dissolve: int  # The frames at its start in which the clip before still shows.
    fade_in: int
    fade_out: int
    lateness: float  # The seconds by which its first frame comes after its own start, at most half a frame.

    @property
    def stop(self) -> int:
        return self.first + self.length


class PlacedLayer(NamedTuple):
    layer: Layer
    first: int
    stop: int


class Schedule:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self.frame_count = timeline.frame_count
        self.fade_out = min(self.frame_count, timeline.frames_in(timeline.fade_out))
        self.clips = _placed_clips(timeline)
        self._overlays = [self._placed(each, each.start, each.end) for each in timeline.overlays]

    def clip_number_at(self, frame: int) -> int:
        return max(0, bisect.bisect(self.clips, frame, key=lambda placed: placed.first) - 1)

    def layers_in(self, first: int, stop: int) -> list[PlacedLayer]:
        """Those that show in any of these frames, from the bottom up."""
        overlays = [each for each in self._overlays if each.first < stop and first < each.stop]
        begun = bisect.bisect(self._cards, first, key=lambda card: card.stop)
        not_begun = bisect.bisect_left(self._cards, stop, key=lambda card: card.first)
        return overlays + self._cards[begun:not_begun]

    @functools.cached_property
    def _cards(self) -> list[PlacedLayer]:
        cards = caption_cards(self.timeline.captions, self.timeline.caption_style, self.timeline.size)
        placed = (self._placed(each.card, each.start, each.end) for each in cards)
        return [each for each in placed if each.first < each.stop]

    def _placed(self, layer: Layer, start: float, end: float) -> PlacedLayer:
        stop = self.frame_count if end == math.inf else self.timeline.frames_in(end)
        return PlacedLayer(layer, first=self.timeline.frames_in(start), stop=stop)


def _placed_clips(timeline: Timeline) -> list[PlacedClip]:
    """Each cut is rounded from its own time, so the errors of many cuts do not add up."""
    starts = list(itertools.accumulate((clip.duration for clip in timeline.pictures[:-1]), initial=0.0))
    edges = [*map(timeline.frames_in, starts), timeline.frame_count]
    placed: list[PlacedClip] = []
    for clip, start, (first, stop) in zip(timeline.pictures, starts, itertools.pairwise(edges), strict=False):
        if stop <= first:
            continue
        length = stop - first
        frames = timeline.frames_in(clip.transition_seconds) if clip.transition != "cut" else 0
        dissolve = fade_in = 0
        if not placed:
            fade_in = min(frames, length)
        elif clip.transition == "dissolve":
            dissolve = min(frames, length)
        elif frames:  # A fade goes through black, and each of the two clips gives half of its time.
            fade_in = min(frames - frames // 2, length)
            placed[-1] = placed[-1]._replace(fade_out=min(frames // 2, placed[-1].length))
        lateness = round(first / timeline.frame_rate - start, 4) or 0
        placed.append(
            PlacedClip(clip, first, length, dissolve=dissolve, fade_in=fade_in, fade_out=0, lateness=lateness)
        )
    return placed
