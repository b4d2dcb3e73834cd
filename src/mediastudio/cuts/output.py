"""What is wanted of an edit: its format, its captions and, for a clip, its part and its shape."""

import math
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any, Literal

from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.media.formats import SOUND_FORMATS
from mediastudio.timeline.palettes import USUAL_PALETTE
from mediastudio.transcripts import exporting
from mediastudio.transcripts.cues import USUAL_LAYOUT, Layout
from mediastudio.transcripts.edit_clock import Span

ClipFit = Literal["fill", "blur", "bars"]

OTIO = "otio"
VIDEOS = ("mp4", "webm")
SOUNDS = tuple(extension.removeprefix(".") for extension in SOUND_FORMATS)
SUBTITLES = ("srt", "vtt")
TEXTS = tuple(exporting.FORMATS)
SHAPES = ("16:9", "9:16", "1:1", "4:5")
USUAL_LOUDNESS = -16.0  # LUFS, which podcast services ask for.
LOUDNESS_RANGE = (-36.0, -6.0)


@dataclass(frozen=True)
class EditOutput:
    format: str = ""  # An extension, without its dot. With none, it is the kind of file that was recorded.
    # Captions are burned in unless this is None. It has what is to differ from the saved style.
    captions: dict[str, Any] | None = None
    subtitles: str = ""  # The format of retimed subtitles that go beside the file.
    layout: Layout = USUAL_LAYOUT
    language: str = ""  # Captions, subtitles and text are those of this translation.
    loudness: float | None = None  # In LUFS. With none, the sound is as loud as it was recorded.
    within: Span | None = None  # For a clip: that part of the recording, on the recording's clock.
    shape: str = ""  # One of `SHAPES`, which makes a sound an audiogram. With none, it is the recording's.
    fit: ClipFit = "fill"  # How a video meets a frame of another shape.
    focus: tuple[float, float] = (0.5, 0.5)  # The point that filling keeps in view, as shares from top left.
    palette: str = USUAL_PALETTE  # An audiogram's: a built-in or a saved palette's name, or colour codes.
    title: str = ""  # An audiogram shows it throughout.

    @property
    def is_rendered(self) -> bool:
        return self.format in (*VIDEOS, *SOUNDS)

    def stem_for(self, recording: Asset) -> str:
        return f"{PurePath(recording.filename).stem}-{'clip' if self.within else 'edit'}"


def formats_for(recording: Asset) -> tuple[str, ...]:
    """Those that need no shape."""
    return (*(VIDEOS if recording.kind == "video" else ()), *SOUNDS, *TEXTS, OTIO)


def check_output(output: EditOutput, recording: Asset) -> None:
    """Refuses what cannot be made, and a choice that its format would silently ignore."""
    _check_format(output, recording)
    _check_frame(output)
    ending = f".{output.format}"
    if output.captions is not None and output.format not in VIDEOS:
        raise _wrong(f"Captions are burned into a video, and {ending} is none. Use .mp4 or .webm.")
    if output.shape and output.format not in VIDEOS:
        raise _wrong(f"Only a video has a shape, and {ending} is none. Use .mp4 or .webm.")
    if output.subtitles not in ("", *SUBTITLES):
        raise _wrong(f"Subtitles beside it can be {' or '.join(SUBTITLES)}.")
    if output.loudness is not None:
        quietest, loudest = LOUDNESS_RANGE
        if not output.is_rendered:
            raise _wrong(f"Only sound and video have a loudness, and {ending} is neither.")
        if not quietest <= output.loudness <= loudest:
            raise _wrong(f"The loudness must be from {quietest:g} to {loudest:g} LUFS.")
    if output.within:
        start, end = output.within
        if not (math.isfinite(end) and 0 <= start < end):
            raise _wrong("A clip must start at 0 s or later, and end after it starts.")
        if start >= (length := recording.info.duration or 0):
            raise _wrong(f"The clip starts at {start:g} s, and {recording.filename} lasts {length:.1f} s.")


def _check_format(output: EditOutput, recording: Asset) -> None:
    if output.format in formats_for(recording) or (output.format in VIDEOS and output.shape):
        return
    if output.format in VIDEOS:
        cause = f"{recording.filename} has no picture to save as .{output.format}."
        advice = f"Save it as a sound, or give it a shape to make an audiogram: {', '.join(SHAPES)}."
    else:
        cause = f"The edit of {recording.filename} cannot be saved as .{output.format[:20]}."
        advice = f"Use {', '.join(f'.{each}' for each in formats_for(recording))}."
    raise StudioError("unsupported_format", f"{cause} {advice}")


def _check_frame(output: EditOutput) -> None:
    if output.shape not in ("", *SHAPES):
        raise _wrong(f"The shape must be one of {', '.join(SHAPES)}.")
    if not all(0 <= share <= 1 for share in output.focus):
        raise _wrong("The point to keep in view is two numbers from 0 to 1: across, and then down.")


def _wrong(message: str) -> StudioError:
    return StudioError("invalid_input", message)
