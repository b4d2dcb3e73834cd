"""Any frame of a timeline. The renderer encodes these frames, and the player shows them."""

import functools
from typing import Self

import av

from mediastudio.timeline.model import Timeline
from mediastudio.timeline.open_clips import OpenClips
from mediastudio.timeline.overlays import Painter, painter_for
from mediastudio.timeline.planes import black_frame, blended, copy_of
from mediastudio.timeline.schedule import Layer, Schedule


class Compositor:
    """It is for one thread. Asking for frames in order is cheap, and any other order seeks."""

    def __init__(self, timeline: Timeline) -> None:
        self._open_clips = OpenClips()
        self.set_timeline(timeline)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Closes its files."""
        self._open_clips.close()

    def set_timeline(self, timeline: Timeline) -> None:
        """What is open stays open, so that showing an edit costs no seek."""
        self._timeline = timeline
        self.schedule = Schedule(timeline)
        self._painters: dict[Layer, Painter] = {}

    def open_clip_after(self, number: int) -> None:
        """Gets the clip after this frame's ready on another thread, so that its cut takes no time."""
        following = self.schedule.clip_number_at(number) + 1
        if following < len(self.schedule.clips):
            self._open_clips.open_ahead(self.schedule, following)

    def frame(self, number: int) -> av.VideoFrame:
        """It is YUV 4:2:0 in BT.709. The same frame may be returned again, so its pixels must not change."""
        number = max(0, min(number, self.schedule.frame_count - 1))
        frame = self._with_layers(self._picture(number), number)
        frames_left = self.schedule.frame_count - 1 - number
        if frames_left < self.schedule.fade_out:
            return blended(self._black, frame, frames_left / self.schedule.fade_out)
        return frame

    def _picture(self, number: int) -> av.VideoFrame:
        clip_number = self.schedule.clip_number_at(number)
        placed = self.schedule.clips[clip_number]
        age = number - placed.first
        is_dissolving = age < placed.dissolve
        showing = [clip_number - 1, clip_number] if is_dissolving else [clip_number]
        clips = self._open_clips.keep_only(self.schedule, showing)
        frame = clips[-1].frame(age)
        if is_dissolving:
            earlier = clips[0].frame(number - self.schedule.clips[clip_number - 1].first)
            frame = blended(earlier, frame, (age + 1) / (placed.dissolve + 1))
        light = 1.0
        if age < placed.fade_in:
            light *= age / placed.fade_in
        if placed.stop - number <= placed.fade_out:
            light *= (placed.stop - number) / (placed.fade_out + 1)
        return frame if light == 1 else blended(self._black, frame, light)

    def _with_layers(self, frame: av.VideoFrame, number: int) -> av.VideoFrame:
        showing = self.schedule.layers_in(number, number + 1)
        self._painters = {
            each.layer: self._painters.get(each.layer) or painter_for(each.layer, self._timeline)
            for each in showing
        }
        if showing:
            frame = copy_of(frame)
        for each in showing:
            self._painters[each.layer](frame, number - each.first)
        return frame

    @property
    def _black(self) -> av.VideoFrame:
        return _shared_black_frame(self._timeline.size)


_shared_black_frame = functools.lru_cache(1)(black_frame)
