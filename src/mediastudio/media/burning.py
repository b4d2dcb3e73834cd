"""Drawing captions into the frames of a video."""

import bisect
import functools
import itertools
import unicodedata
from collections.abc import Callable, Sequence
from pathlib import Path

from PIL import Image, ImageDraw

from mediastudio.errors import StudioError
from mediastudio.media.audio import track_in_language
from mediastudio.media.changes import Changes
from mediastudio.media.containers import moving_picture, open_media, true_length
from mediastudio.media.convert import save_video
from mediastudio.media.progress import Report, part_of
from mediastudio.media.typeset import Paragraph, typeset

_BACKING = (0, 0, 0, 185)  # Dark enough for white letters to be read over a white picture.
_SMALLEST_TYPE = 11  # Pixels.


def burn_captions(
    source: Path,
    captions: Sequence[tuple[float, float, str]],
    target: Path,
    report: Report,
    language: str = "",
) -> None:
    """Each caption is its start, its end and its lines. Those that overlap are shown together.

    `language` is that of the captions, and picks the sound of a film that has several languages.
    """
    with open_media(source) as container:
        if moving_picture(container) is None:
            raise StudioError("invalid_input", f"{source.name} has no picture to put captions on.")
    changes = Changes(track=track_in_language(source, language))
    save_video(source, target, changes, part_of(report, true_length(source) or 0), captioner(captions))
    report(1)


def captioner(captions: Sequence[tuple[float, float, str]]) -> Callable[[Image.Image, float], Image.Image]:
    """Gives a frame what is said at its time."""
    ordered = sorted((caption for caption in captions if caption[2].strip()), key=lambda caption: caption[0])
    _check_fonts([text for _, _, text in ordered])
    starts = [start for start, _, _ in ordered]
    latest_ends = list(itertools.accumulate((end for _, end, _ in ordered), max))
    plate_of = functools.lru_cache(maxsize=1)(_plate)

    def captioned(frame: Image.Image, seconds: float) -> Image.Image:
        near = ordered[bisect.bisect(latest_ends, seconds) : bisect.bisect(starts, seconds)]
        text = "\n".join(text for _, end, text in near if seconds < end)
        return _with_plate(frame, plate) if text and (plate := plate_of(text, frame.size)) else frame

    return captioned


def _check_fonts(texts: Sequence[str]) -> None:
    """Sets a letter of each script, so that a missing font stops the work before an hour of encoding."""
    letters = (letter for letter in sorted(set("".join(texts))) if unicodedata.category(letter)[0] in "LS")
    samples = {unicodedata.name(letter, "").partition(" ")[0]: letter for letter in letters}
    typeset([Paragraph(" ".join(samples.values()))], (400, 400), _SMALLEST_TYPE)


def _plate(text: str, frame: tuple[int, int]) -> Image.Image | None:
    """The words on a dark backing, of a size at which a line of 42 letters fits across any frame."""
    width, height = frame
    size = max(_SMALLEST_TYPE, min(height * 0.05, width * 0.043))
    room = max(1, round(width * 0.92)), max(1, round(min(height * 0.5, size * 8)))
    words = typeset([Paragraph(text, weight=500)], room, size, anchor="bottom")
    if (ink := words.getbbox()) is None:
        return None
    # The bottom of the room is kept, so that the last line is at one height with or without descenders.
    words = words.crop((*ink[:3], words.height))
    pad = round(size * 0.35)
    plate = Image.new("RGBA", (words.width + 2 * pad, words.height + pad + pad // 4))
    ImageDraw.Draw(plate).rounded_rectangle((0, 0, plate.width - 1, plate.height - 1), pad // 2, _BACKING)
    plate.alpha_composite(words, (pad, pad))
    return plate


def _with_plate(frame: Image.Image, plate: Image.Image) -> Image.Image:
    # Phones put their own controls over the foot of an upright video.
    margin = round(frame.height * (0.12 if frame.height > frame.width else 0.06))
    frame = frame.copy()
    frame.paste(plate, ((frame.width - plate.width) // 2, frame.height - margin - plate.height), plate)
    return frame
