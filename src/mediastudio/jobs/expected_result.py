"""What a request says about its result, by which a colleague's result can be told from ours.

To disown a result that is ours invites a second payment. So only what the request states is compared, and
with room for the way that models round sizes and lengths.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from mediastudio.backends.models import KINDS, Model
from mediastudio.catalog.fields import UNSET
from mediastudio.catalog.form import COUNT_NAMES, Form, Values
from mediastudio.media.info import MediaInfo

SIDE_SLACK_PIXELS = 64  # Models round each side to a multiple of up to this.
SIDE_SLACK_SHARE = 0.1
SHAPE_SLACK_SHARE = 0.15
LENGTH_SLACK_SECONDS = 1.5
LENGTH_SLACK_SHARE = 0.2
FASTEST_CHARACTERS_A_SECOND = 100
SLOWEST_CHARACTERS_A_SECOND = 1
SPEECH_SLACK_SECONDS = 30

_RATIO = re.compile(r"(\d+(?:\.\d+)?):(\d+(?:\.\d+)?)")
_NAMED_SHAPE = re.compile(r"(landscape|portrait)_(\d+)_(\d+)")
_NUMBER = re.compile(r"(\d+(?:\.\d+)?) ?s?")
_LENGTH_UNITS = {"duration": 1, "duration_seconds": 1, "seconds_total": 1, "music_length_ms": 0.001}


@dataclass(frozen=True)
class ExpectedResult:
    """None stands for whatever the request leaves open."""

    kind: str | None = None
    count: int | None = None
    size: tuple[float, float] | None = None  # Width and height, in pixels.
    shape: float | None = None  # Width divided by height.
    seconds: tuple[float, float] | None = None  # The shortest and the longest.

    @classmethod
    def of(cls, model: Model | None, values: Values) -> "ExpectedResult":
        """`model` is None if the catalog no longer has it."""
        form = Form(model.input_schema or {} if model else {})
        defaults = {field.name: field.default for field in form.fields if field.default is not UNSET}
        category = model.category if model else ""
        # A model that extends a video or a sound gives back the original too, whatever length was asked for.
        may_extend = category.startswith(("video-", "audio-"))
        return cls(
            kind=model.kind if model and model.kind in KINDS else None,
            count=_count(defaults | values),
            size=_size(values),
            shape=_shape(values),
            seconds=None if may_extend else _seconds(values, is_speech=category == "text-to-speech"),
        )

    def fits(self, files: Sequence[MediaInfo | None]) -> bool:
        """None stands for a file of which nothing is known, and an unknown measure rules nothing out."""
        # A model may add files of other kinds, such as a video's poster or a text of word times.
        main = [file for file in files if self._may_be_main(file)]
        if not main:
            return False
        known = [file for file in main if file and file.kind in KINDS]
        if self.count is not None and not len(known) <= self.count <= len(main):
            return False
        return not known or any(self._has_size(file) and self._has_length(file) for file in known)

    def _may_be_main(self, file: MediaInfo | None) -> bool:
        if self.kind is None or file is None or file.kind not in KINDS:
            return True
        return file.kind == self.kind or (self.kind == "video" and file.mime_type == "image/gif")

    def _has_size(self, file: MediaInfo) -> bool:
        if not file.width or not file.height:
            return True
        if self.size:
            sides = zip((file.width, file.height), self.size, strict=True)
            return all(
                abs(made - asked) <= max(SIDE_SLACK_PIXELS, asked * SIDE_SLACK_SHARE) for made, asked in sides
            )
        return self.shape is None or abs(file.width / file.height / self.shape - 1) <= SHAPE_SLACK_SHARE

    def _has_length(self, file: MediaInfo) -> bool:
        if self.seconds is None or not file.duration:
            return True
        shortest, longest = self.seconds
        return shortest <= file.duration <= longest


def _count(settings: Values) -> int | None:
    if (_number(settings.get("max_images")) or 1) > 1:  # The model then chooses how many to make.
        return None
    count = next((_number(settings[name]) for name in COUNT_NAMES if name in settings), None)
    return None if count is None else int(count)


def _size(values: Values) -> tuple[float, float] | None:
    holder = values.get("image_size", values)
    if not isinstance(holder, dict):
        return None
    width = _number(holder.get("width"))
    height = _number(holder.get("height"))
    return (width, height) if width and height else None


def _shape(values: Values) -> float | None:
    """A named size gives only a shape, since models differ in the pixels that they make for one name."""
    name = str(values.get("image_size"))
    if name in ("square", "square_hd"):
        return 1.0
    if named := _NAMED_SHAPE.fullmatch(name):
        long_to_short = _ratio(named[2], named[3])
        return long_to_short and (long_to_short if named[1] == "landscape" else 1 / long_to_short)
    ratio = _RATIO.fullmatch(str(values.get("aspect_ratio")))
    return _ratio(ratio[1], ratio[2]) if ratio else None


def _ratio(first: str, second: str) -> float | None:
    return float(first) / float(second) if float(first) and float(second) else None


def _seconds(values: Values, is_speech: bool) -> tuple[float, float] | None:
    for name, unit in _LENGTH_UNITS.items():
        if length := _number(values.get(name)):
            seconds = length * unit
            slack = max(LENGTH_SLACK_SECONDS, seconds * LENGTH_SLACK_SHARE)
            return seconds - slack, seconds + slack
    if is_speech and isinstance(text := values.get("text"), str):
        shortest = len(text) / FASTEST_CHARACTERS_A_SECOND - LENGTH_SLACK_SECONDS
        return shortest, len(text) / SLOWEST_CHARACTERS_A_SECOND + SPEECH_SLACK_SECONDS
    return None


def _number(value: Any) -> float | None:
    """A positive number, also where it is written as `"5"` or `"8s"`."""
    written = _NUMBER.fullmatch(str(value))
    return float(written[1]) or None if written else None
