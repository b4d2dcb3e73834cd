"""A timeline as plain data. Times are seconds, and places in the frame are shares of it from the top left.

Nothing here opens a file or imports a decoder, so the window and the command line can use it at start-up.
"""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Literal, NamedTuple

Size = tuple[int, int]
Box = tuple[int, int, int, int]  # Left, top, right and bottom, in pixels of the upright picture.
Area = tuple[float, float, float, float]  # Left, top, right and bottom, as shares of the frame.

Fit = Literal["fill", "blur", "bars", "stretch"]
Motion = Literal["none", "zoom_in", "zoom_out", "pan_left", "pan_right", "pan_up", "pan_down"]
Transition = Literal["cut", "dissolve", "fade"]
Typeface = Literal["sans", "serif", "mono"]
CaptionLook = Literal["plain", "boxed", "highlight"]
CaptionPosition = Literal["top", "middle", "bottom"]

SOUND_RATE = 48_000
CLOCK_SLACK = 0.002  # Some files state their times in whole milliseconds.
_NTSC_DIVISOR = 1001


@dataclass(frozen=True)
class PictureClip:
    """A still, or a part of a video. It begins where the clip before it ends."""

    source: Path
    duration: float
    start: float = 0  # Where in the source it begins.
    end: float = math.inf  # Nothing of the source after this is shown, however long the clip lasts.
    crop: Box | None = None
    fit: Fit = "fill"  # How a picture of another shape meets the frame.
    focus: tuple[float, float] = (0.5, 0.5)  # The point that filling and motion keep in view.
    motion: Motion = "none"
    zoom: float = 1.2  # How close the motion comes.
    pan_reach: float = math.inf  # The most that a pan travels, about the focus, as a share of the view.
    transition: Transition = "cut"  # How it comes in. A transition moves no clip's times.
    transition_seconds: float = 0.5
    loops: bool = False  # A source that is too short starts again, and otherwise holds its last frame.


class GainPoint(NamedTuple):
    time: float  # In the source.
    decibels: float


# The gain slides from each point to the next. It is steady before the first and after the last.
GainCurve = tuple[GainPoint, ...]


@dataclass(frozen=True, slots=True)
class SoundClip:
    """A part of a file's sound. Clips may overlap, and a source that is too short is followed by silence."""

    source: Path
    at: float  # Where in the timeline it begins.
    duration: float
    start: float = 0  # Where in the source it begins. In a video, that is on the picture's clock.
    gain: float = 1  # A factor, so 0.5 is 6 dB quieter.
    fade_in: float = 0
    fade_out: float = 0
    loops: bool = False
    track: int | None = None  # One sound track, from 1. None hears the file as a player would.
    is_speech: bool = False
    duck_decibels: float = 0  # How far it drops while any clip that `is_speech` plays.
    denoise: bool = False  # Steady noise, such as hiss and hum, is turned down.
    gain_curve: GainCurve = ()  # It adds to `gain`.

    @property
    def end(self) -> float:
        return self.at + self.duration


@dataclass(frozen=True)
class TextOverlay:
    text: str
    start: float = 0
    end: float = math.inf
    area: Area = (0.08, 0.12, 0.92, 0.36)
    size: float = 0.07  # The height of its type, as a share of the frame's shorter side.
    font: Typeface = "sans"
    colour: str = "#ffffff"


@dataclass(frozen=True)
class PictureOverlay:
    """A picture such as a logo. It keeps its shape and its transparency, in the middle of its area."""

    source: Path
    start: float = 0
    end: float = math.inf
    area: Area = (0.82, 0.04, 0.96, 0.18)
    opacity: float = 1


@dataclass(frozen=True)
class WaveformOverlay:
    """Bars for a recording's levels, which glide past the middle of the area as it plays from `start`."""

    source: Path
    start: float = 0
    end: float = math.inf
    area: Area = (0.08, 0.35, 0.92, 0.65)
    colour: str = "#ffffff"
    spans: tuple[tuple[float, float], ...] = ()  # The parts of the source that play in turn. With none, all.


Overlay = TextOverlay | PictureOverlay | WaveformOverlay


@dataclass(frozen=True)
class CaptionWord:
    start: float
    end: float
    text: str  # As it stands in its caption's text.


@dataclass(frozen=True)
class Caption:
    """Captions that overlap are shown together."""

    start: float
    end: float
    text: str
    words: tuple[CaptionWord, ...] = ()


@dataclass(frozen=True)
class CaptionStyle:
    look: CaptionLook = "boxed"
    font: Typeface = "sans"
    # A factor on the size that suits the frame. A stored one is read as a float, and a key tells 1 from 1.0.
    size: float = 1.0
    colour: str = "#ffffff"
    position: CaptionPosition = "bottom"
    area: Area | None = None  # A fixed place, which overrides `position`.
    highlight_colour: str = "#6b5cf0"  # Behind the spoken word.


class Chapter(NamedTuple):
    """It lasts until the next begins."""

    start: float
    title: str


@dataclass(frozen=True)
class Timeline:
    pictures: tuple[PictureClip, ...] = ()
    sounds: tuple[SoundClip, ...] = ()
    overlays: tuple[Overlay, ...] = ()  # The last is on top, and captions are above them all.
    captions: tuple[Caption, ...] = ()
    caption_style: CaptionStyle = CaptionStyle()
    size: Size = (1920, 1080)  # Both sides are even.
    fps: float = 30
    fade_out: float = 0  # The seconds over which the picture goes to black at the end.
    sound_rate: int = SOUND_RATE
    channels: int = 2
    loudness: float | None = None  # In LUFS. The renderer finds the `gain` that gives it.
    gain: float = 1  # A factor on the whole mix.
    ceiling: float = 1  # The mix is turned down around any peak above this level.
    overdrive: float = 1  # Peaks of up to this many times the ceiling are rounded off, which distorts them.
    chapters: tuple[Chapter, ...] = ()

    @property
    def frame_rate(self) -> Fraction:
        """29.97 stands for 30000/1001, as it does on a camera."""
        whole = round(self.fps * _NTSC_DIVISOR / 1000)
        ntsc = Fraction(whole * 1000, _NTSC_DIVISOR)
        is_ntsc = abs(ntsc - self.fps) < 0.0005 * self.fps
        return ntsc if is_ntsc else Fraction(self.fps).limit_denominator(_NTSC_DIVISOR)

    @property
    def duration(self) -> float:
        """The pictures set the length, and the sound is cut or padded to it. With none, the sounds do."""
        if self.pictures:
            return math.fsum(clip.duration for clip in self.pictures)
        return max((clip.end for clip in self.sounds), default=0)

    @property
    def frame_count(self) -> int:
        return max(1, self.frames_in(self.duration)) if self.pictures else 0

    def frames_in(self, seconds: float) -> int:
        """The nearest whole number. The first rounding keeps a float's last digit from deciding a tie."""
        return math.floor(round(seconds * self.frame_rate, 4) + 0.5)

    def with_longest_side(self, pixels: float) -> "Timeline":
        """The same timeline for a smaller frame, such as a preview. It is never made larger."""
        scale = min(1, pixels / max(self.size))
        return replace(self, size=even_size(self.size[0] * scale, self.size[1] * scale))


def sampled_time(seconds: float, fps: float) -> float:
    """The moment of a source that a frame at this time shows. It is a little later, to pick the nearest."""
    return seconds + min(0.5 / fps, 1 / 60) - CLOCK_SLACK


def even_size(width: float, height: float) -> Size:
    """Colour is stored for blocks of two pixels by two, so a frame's sides must be even."""
    return max(2, round(width) // 2 * 2), max(2, round(height) // 2 * 2)
