"""The frames of one clip: its source, cropped, moved and fitted to the timeline's frame."""

import functools
import math
from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np
from PIL import Image

from mediastudio.errors import StudioError
from mediastudio.media.images import flatten, load_image
from mediastudio.media.video import ShownFrame, shown_frames
from mediastudio.timeline.conforming import Conformer
from mediastudio.timeline.framing import Rectangle, view_of, window_for
from mediastudio.timeline.model import CLOCK_SLACK, Size, even_size, sampled_time
from mediastudio.timeline.planes import BLACK, black_frame, frame_from, new_frame, paste, planes_of
from mediastudio.timeline.schedule import PlacedClip
from mediastudio.timeline.sources import describe

READ_ON_SECONDS = 4  # Decoding through a longer gap is usually slower than seeking.
_DETAIL_STEP = 1.25  # A moving picture is prepared again each time that the view has come this much closer.
_BLUR_SIDE = 96  # The backdrop is blurred at this size, and then enlarged.
_BLUR_LIGHT = 0.7  # It is darkened, so that the picture stands out from it.


class _Heading:
    """The time that a reader is heading for. Frames that held the reader itself would keep it open."""

    seconds = 0.0

    def __call__(self) -> float:
        return self.seconds


class VideoReader:
    """It decodes on from where it is, and seeks only to go back or far ahead."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._frames: Iterator[ShownFrame] = iter(())
        self._current: ShownFrame | None = None
        self._since = 0.0  # When the current frame came on show.
        self._has_ended = False
        self._heading = _Heading()

    def shown_at(self, seconds: float) -> ShownFrame:
        """After the end of the video, that is its last frame."""
        self._heading.seconds = seconds
        if (
            self._current is None
            or seconds < self._since
            or (seconds > self._current.until + READ_ON_SECONDS and not self._has_ended)
        ):
            self._seek(seconds)
        assert self._current is not None
        while self._current.until <= seconds and not self._has_ended:
            if (following := next(self._frames, None)) is None:
                self._has_ended = True
            else:
                self._since = self._current.until
                self._current = following
        return self._current

    def _seek(self, seconds: float) -> None:
        start = min(seconds, describe(self.path).duration)
        self._frames = shown_frames(self.path, start, threaded=True, wanted=self._heading)
        self._current = next(self._frames, None)
        self._since = seconds
        self._has_ended = False
        if self._current is None:
            raise StudioError("unreadable_file", f"{self.path.name} holds no frames.")


class ClipFrames:
    """The frames that it returns may be returned again, so a caller draws only on a copy."""

    def __init__(self, placed: PlacedClip, size: Size, fps: float, reader: VideoReader | None = None) -> None:
        """`reader` is one that an earlier clip has left open."""
        self._clip = clip = placed.clip
        self._count = placed.length
        self._lateness = placed.lateness
        self._size = size
        self._fps = fps
        self._source = describe(clip.source)
        if self._source.kind == "audio":
            raise StudioError("invalid_input", f"{clip.source.name} has no picture.")
        self.reader = reader or VideoReader(clip.source) if self._source.kind == "video" else None
        left, top, right, bottom = clip.crop or (0, 0, *self._source.size)
        self._corner = left, top
        self._cropped = right - left, bottom - top
        self._window = window_for(self._cropped, size, clip.fit)
        self._conformer: tuple[tuple[Rectangle, Size], Conformer] | None = None
        self._prepared: tuple[object, av.VideoFrame] | None = None
        self._last: tuple[object, av.VideoFrame] | None = None

    def frame(self, number: int) -> av.VideoFrame:
        """A number past the clip's end is for a dissolve into the next clip."""
        shown = self.reader.shown_at(self._source_time(number)) if self.reader else None
        time = 0 if self._clip.motion == "none" else min(1, number / max(1, self._count - 1))
        moment = (shown.until if shown else None, time)
        if self._last is None or self._last[0] != moment:
            self._last = moment, self._in_frame(self._windowed(shown, time))
        return self._last[1]

    def _source_time(self, number: int) -> float:
        clip = self._clip
        elapsed = sampled_time(max(0, number / self._fps + self._lateness), self._fps)
        available = max(min(clip.end, self._source.duration) - clip.start, 2 * CLOCK_SLACK)
        return clip.start + (elapsed % available if clip.loops else min(elapsed, available - CLOCK_SLACK))

    def _windowed(self, shown: ShownFrame | None, time: float) -> av.VideoFrame:
        clip = self._clip
        whole = Rectangle(0, 0, *self._cropped)
        if clip.motion == "none":
            view = whole if clip.fit == "stretch" else view_of(self._cropped, self._window, clip.focus)
            return self._part_at_size(shown, view, self._window)
        view = view_of(self._cropped, self._window, clip.focus, clip.motion, clip.zoom, time, clip.pan_reach)
        # The warp reads four pixels for each that it makes, so finer detail than it shows would shimmer.
        widest = view_of(self._cropped, self._window).width
        steps = max(1, math.ceil(math.log(widest / view.width, _DETAIL_STEP) - 1e-9))
        scale = self._window[0] / widest * _DETAIL_STEP**steps
        size = even_size(whole.width * scale, whole.height * scale)
        return _warped(self._part_at_size(shown, whole, size), self._cropped, view, self._window)

    def _part_at_size(self, shown: ShownFrame | None, part: Rectangle, size: Size) -> av.VideoFrame:
        wanted = (shown.until if shown else None, part, size)
        if self._prepared is None or self._prepared[0] != wanted:
            part = part._replace(left=part.left + self._corner[0], top=part.top + self._corner[1])
            frame = self._conformed(shown, part, size) if shown else self._resized_still(part, size)
            self._prepared = wanted, frame
        return self._prepared[1]

    def _conformed(self, shown: ShownFrame, part: Rectangle, size: Size) -> av.VideoFrame:
        if self._conformer is None or self._conformer[0] != (part, size):
            self._conformer = (part, size), Conformer(part, size)
        return self._conformer[1].conform(shown.frame, shown.upright)

    def _resized_still(self, part: Rectangle, size: Size) -> av.VideoFrame:
        across = self._still.width / self._source.size[0]
        down = self._still.height / self._source.size[1]
        box = (
            part.left * across,
            part.top * down,
            min((part.left + part.width) * across, self._still.width),
            min((part.top + part.height) * down, self._still.height),
        )
        return frame_from(self._still.resize(size, Image.Resampling.LANCZOS, box, reducing_gap=3))

    @functools.cached_property
    def _still(self) -> Image.Image:
        """A photograph is often far larger than any view of it, and a JPEG decodes faster when smaller."""
        closest = max(self._clip.zoom, 1) * _DETAIL_STEP if self._clip.motion != "none" else 1
        scale = max(self._window[0] / self._cropped[0], self._window[1] / self._cropped[1]) * closest
        longest_side = math.ceil(max(self._source.size) * scale) if scale < 0.5 else None
        return flatten(load_image(self._clip.source, longest_side))

    def _in_frame(self, picture: av.VideoFrame) -> av.VideoFrame:
        if self._window == self._size:
            return picture
        frame = _blurred(picture, self._size) if self._clip.fit == "blur" else black_frame(self._size)
        corner = (self._size[0] - picture.width) // 4 * 2, (self._size[1] - picture.height) // 4 * 2
        paste(picture, onto=frame, corner=corner)
        return frame


def _warped(picture: av.VideoFrame, whole: Size, view: Rectangle, size: Size) -> av.VideoFrame:
    """`view` is in the units of `whole`. Reading at fractions of a pixel keeps slow motion from stepping."""
    import cv2

    frame = new_frame(size)
    for source, target in zip(planes_of(picture), planes_of(frame), strict=True):
        across = source.shape[1] / whole[0]
        down = source.shape[0] / whole[1]
        x_step = view.width * across / target.shape[1]
        y_step = view.height * down / target.shape[0]
        # OpenCV counts from the middle of the first pixel, and a view from its corner.
        to_source = [
            (x_step, 0, view.left * across + (x_step - 1) / 2),
            (0, y_step, view.top * down + (y_step - 1) / 2),
        ]
        cv2.warpAffine(
            source,
            np.array(to_source),
            target.shape[::-1],
            dst=target,
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )
    return frame


def _blurred(picture: av.VideoFrame, size: Size) -> av.VideoFrame:
    """A frame filled with the picture, out of focus."""
    import cv2

    view = view_of((picture.width, picture.height), size)
    small_size = even_size(*(side * _BLUR_SIDE / max(size) for side in size))
    frame = new_frame(size)
    for source, target, black in zip(planes_of(picture), planes_of(frame), BLACK, strict=True):
        share = source.shape[1] / picture.width
        rows = slice(int(view.top * share), math.ceil((view.top + view.height) * share))
        columns = slice(int(view.left * share), math.ceil((view.left + view.width) * share))
        small = cv2.resize(source[rows, columns], small_size, interpolation=cv2.INTER_AREA)
        soft = cv2.GaussianBlur(small, (0, 0), sigmaX=_BLUR_SIDE / 30)
        dimmed = cv2.convertScaleAbs(soft, alpha=_BLUR_LIGHT, beta=black * (1 - _BLUR_LIGHT))
        cv2.resize(dimmed, target.shape[::-1], dst=target, interpolation=cv2.INTER_LINEAR)
    return frame
