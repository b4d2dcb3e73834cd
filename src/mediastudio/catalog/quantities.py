"""The most that an input can make: results, megapixels and seconds. None means that it sets no bound."""

import math
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any

from mediastudio.catalog.fields import UNSET, Field, Kind
from mediastudio.catalog.form import COUNT_NAMES, Form, Values
from mediastudio.catalog.schema import is_number

# Each of these multiplies the number of results.
MULTIPLIER_NAMES = (*COUNT_NAMES, "number_of_images", "max_images", "num_images_per_size", "num_layers")

_LONGEST_OFFERED = 60  # Seconds.
_NEAR = Decimal("0.06")  # 121 frames at 25 a second pass for 5 s, and 1,024 × 1,024 for a megapixel.
_AUTOMATIC_PLACEMENTS = 10  # As the schema of the field `placement_type` says.
_DURATION_UNITS_A_SECOND = {
    "duration": 1,
    "duration_seconds": 1,
    "seconds_total": 1,
    "total_seconds": 1,
    "music_duration": 1,
    "music_length_ms": 1000,
}
_FRAME_RATE_NAMES = ("fps", "frames_per_second", "frame_rate", "export_fps")
# With one of these on, the length or the frame rate is that of an input file, whatever the form says.
_FOLLOWS_A_FILE = re.compile(r"match_\w*(length|frames|fps|frames_per_second|duration)")
_SIZE_NAMES = ("image_size", "video_size")
_PRESET_SIZES = {
    "square": (512, 512),
    "square_hd": (1024, 1024),
    "portrait_4_3": (768, 1024),
    "portrait_16_9": (576, 1024),
    "landscape_4_3": (1024, 768),
    "landscape_16_9": (1024, 576),
}
_TEXT_NAME = re.compile(r"(prompt|texts?|script|lyrics|instructions?)$")
_CONTEXT_NAME = re.compile(r"(ref|reference|negative|previous|next)_")  # Text that is never spoken.


def result_count(form: Form, values: Values) -> int | None:
    given = {name: value for name, value in values.items() if value is not None}
    settings = _with_defaults(form.fields, given)
    factors = [settings[name] for name in MULTIPLIER_NAMES if name in settings]
    if settings.get("result_type") == "series":
        factors.append(settings.get("series_amount") or _largest_allowed(form.root.child("series_amount")))
    if settings.get("return_multiple_masks"):
        factors.append(settings.get("max_masks"))
    if settings.get("placement_type") == "automatic":
        factors.append(_AUTOMATIC_PLACEMENTS)
    if isinstance(sizes := settings.get("target_sizes"), list):
        factors.append(len(sizes))
    count = _product(map(_amount, factors))
    return None if count is None else math.ceil(count)


def clip_count(form: Form, values: Values) -> int:
    """The clips that one result is made of. Each is billed where the rate is for a clip."""
    settings = _with_defaults(form.fields, values)
    if isinstance(texts := settings.get("texts"), list):
        return max(1, len(texts))
    return math.ceil(_amount(settings.get("num_segments")) or 1)


def megapixels(form: Form, values: Values) -> Decimal | None:
    """The megapixels of one picture, or of all the frames of one video."""
    settings = _with_defaults(form.fields, values)
    enlargement = max(_amount(settings.get("upscale_factor")) or Decimal(1), Decimal(1))
    factors = [*map(_amount, _sides(form, settings)), enlargement, enlargement]
    names = {*settings, *(field.name for field in form.fields)}
    if names & {"video_size", "num_frames", *_DURATION_UNITS_A_SECOND}:
        factors.append(None if _follows_a_file(settings) else _frames(settings))
    pixels = _product(factors)
    return None if pixels is None else pixels / 1_000_000


def seconds(form: Form, values: Values) -> Decimal | None:
    """The length of one result. Where several fields give one, any may win, so the longest counts."""
    settings = _with_defaults(form.fields, values)
    if _follows_a_file(settings):
        return None
    lengths = [
        _duration(form.root.child(name), settings[name], units)
        for name, units in _DURATION_UNITS_A_SECOND.items()
        if name in settings
    ]
    if settings.get("num_frames") is not None:
        lengths.append(_seconds_of_frames(form, settings))
    if shots := settings.get("multi_prompt"):
        lengths.append(_seconds_of_shots(form.root.child("multi_prompt"), shots))
    if None in lengths:
        return None
    return max(filter(None, lengths), default=None)


def lengths_on_offer(form: Form, values: Values) -> tuple[str, list[tuple[float, Any]]]:
    """The field that sets a result's length, and each length with its value, the shortest first.

    There are none if the model has no such field, or if `values` sets it already.
    """
    for name in ("duration", "duration_seconds", "num_frames"):
        if (field := form.root.child(name)) is None:
            continue
        measured = ((seconds(form, values | {name: value}), value) for value in _length_values(field))
        lengths = {float(length): value for length, value in measured if length}
        return name, [] if name in values else sorted(lengths.items(), key=lambda pair: pair[0])
    return "", []


def fewest_results(form: Form) -> Values:
    """What to set for as few results as the model will make."""
    counts = (field for name in MULTIPLIER_NAMES if (field := form.root.child(name)))
    fewest = {field.name: min(field.choices, default=max(1, field.bounds[0] or 1)) for field in counts}
    usual = _with_defaults(form.fields, {})
    return {name: count for name, count in fewest.items() if usual.get(name, count) != count}


def length_setting(form: Form, wanted: int) -> Values:
    """What to set for the shortest result that lasts `wanted` seconds, or else for the longest."""
    settings: list[Values] = [{}]
    for name, units in (*_DURATION_UNITS_A_SECOND.items(), ("num_frames", 0)):
        if (field := form.root.child(name)) is None:
            continue
        is_free_number = units and field.kind in (Kind.INTEGER, Kind.NUMBER)
        values = [_within_bounds(field, wanted * units)] if is_free_number else _length_values(field)
        settings += [{name: value} for value in values]
    return _covering([(seconds(form, setting), setting) for setting in settings], wanted)


def size_setting(form: Form, wanted: int) -> Values:
    """What to set for the smallest picture that has `wanted` megapixels, or else for the largest."""
    if (size := form.root.child("image_size")) is None:
        return _sides_setting(form.root, wanted) or _resolution_setting(form, wanted)
    shapes = [size, *size.children]
    sizes = [sides for shape in shapes if (sides := _sides_setting(shape, wanted))]
    settings = [{size.name: each} for each in (*sizes, *(c for shape in shapes for c in shape.choices))]
    return _covering([(megapixels(form, setting), setting) for setting in settings], wanted)


def is_near(measure: Decimal, wanted: int) -> bool:
    return abs(measure - wanted) <= _NEAR * wanted


def _covering(measured: list[tuple[Decimal | None, Values]], wanted: int) -> Values:
    """The setting with the measure nearest to `wanted`. One that falls short is the last resort."""

    def misfit(pair: tuple[Decimal, Values]) -> tuple[bool, Decimal]:
        return pair[0] < wanted and not is_near(pair[0], wanted), abs(pair[0] - wanted)

    known = [(measure, setting) for measure, setting in measured if measure]
    return min(known, key=misfit)[1] if known else {}


def _sides_setting(holder: Field, wanted: int) -> Values:
    side = math.isqrt(wanted * 1_000_000)
    fields = [field for field in holder.children if field.name in ("width", "height")]
    if len(fields) < 2 or any(field.kind is not Kind.INTEGER for field in fields):
        return {}
    return {field.name: _within_bounds(field, side) for field in fields}


def _resolution_setting(form: Form, wanted: int) -> Values:
    """For sizes such as "2K", which is 4 megapixels."""
    field = form.root.child("resolution")
    written = (re.fullmatch(r"(\d(?:\.\d)?)[kK]", str(choice)) for choice in (field.choices if field else ()))
    return _covering([(Decimal(each[1]) ** 2, {"resolution": each[0]}) for each in written if each], wanted)


def _within_bounds(field: Field, number: int) -> Any:
    low, high = field.bounds
    step = field.schema.get("multipleOf") or 1
    number = number if high is None else min(number, high)
    return max(number // step * step, low or 0)


def _length_values(field: Field) -> list[Any]:
    if field.choices:
        return [choice for choice in field.choices if _amount(choice)]
    low, high = field.bounds
    if high is None or field.kind not in (Kind.INTEGER, Kind.NUMBER):
        return []
    lowest = max(1, math.ceil(low or 1))
    if field.name != "num_frames":
        return list(range(lowest, min(math.floor(high), _LONGEST_OFFERED) + 1))
    # Video models work in blocks of up to 16 frames, counted from their default.
    usual = field.default if type(field.default) is int else lowest
    return list(range(lowest + (usual - lowest) % 16, min(math.floor(high), 30 * _LONGEST_OFFERED) + 1, 16))


def text_length(form: Form, values: Values, in_bytes: bool) -> int | None:
    """The length of all that may be spoken or sung, also in several fields or in a list of lines."""
    settings = _with_defaults(form.fields, values)
    prompt = form.prompt.name if form.prompt else None
    texts = [
        text for name, value in settings.items() for text in _texts("text" if name == prompt else name, value)
    ]
    if not texts and not form.prompt:
        return None
    if in_bytes:
        return sum(len(text.encode(errors="replace")) for text in texts)
    # Many services count in UTF-16, where an emoji is two characters.
    return sum(len(text.encode("utf-16-le", errors="replace")) // 2 for text in texts)


def _texts(name: str, value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        for key, part in value.items():
            yield from _texts(key, part)
    elif isinstance(value, list):
        for item in value:
            yield from _texts(name, item)
    elif isinstance(value, str) and _TEXT_NAME.search(name) and not _CONTEXT_NAME.match(name):
        yield value


def _sides(form: Form, settings: Values) -> tuple[Any, Any]:
    name = next((name for name in _SIZE_NAMES if name in settings), None)
    if name is None:
        return settings.get("width"), settings.get("height")
    size = settings[name]
    if isinstance(size, dict):
        size = _with_defaults(_fields_within(form.root.child(name)), size)
        return size.get("width"), size.get("height")
    if written := re.fullmatch(r"(\d+)x(\d+)", str(size)):
        return written[1], written[2]
    return _PRESET_SIZES.get(str(size), (None, None))


def _duration(field: Field | None, value: Any, units_a_second: int) -> Decimal | None:
    """With "auto" the model chooses, so the longest that it offers counts."""
    length = _largest_allowed(field) if value == "auto" else _amount(value)
    return None if length is None else length / units_a_second


def _seconds_of_frames(form: Form, settings: Values) -> Decimal | None:
    # Raising the frame rate does not lower the bill: the supplier counts seconds at the model's own rate.
    defaults = _with_defaults(form.fields, {})
    rates = [_amount(source.get(name)) for source in (settings, defaults) for name in _FRAME_RATE_NAMES]
    rate = min(filter(None, rates), default=None)
    # Frames that are put in between make it longer, unless the frame rate rises with them.
    keeps_length = settings.get("adjust_fps_for_interpolation")
    frames = _amount(settings["num_frames"]) if keeps_length else _frames(settings)
    return frames / rate if frames and rate else None


def _seconds_of_shots(field: Field | None, shots: Any) -> Decimal | None:
    if not isinstance(shots, list) or not all(isinstance(shot, dict) for shot in shots):
        return None
    lengths = [_amount(_with_defaults(_fields_within(field), shot).get("duration")) for shot in shots]
    return None if None in lengths else sum(filter(None, lengths), Decimal(0))


def _frames(settings: Values) -> Decimal | None:
    between = _amount(settings.get("num_interpolated_frames")) or Decimal(0)
    return _product([_amount(settings.get("num_frames")), between + 1])


def _follows_a_file(settings: Values) -> bool:
    return any(value is True and _FOLLOWS_A_FILE.fullmatch(name) for name, value in settings.items())


def _with_defaults(fields: Iterable[Field], values: Values) -> Values:
    return {field.name: field.default for field in fields if field.default is not UNSET} | values


def _fields_within(field: Field | None) -> Iterator[Field]:
    """Its children at any depth, so that the unions and lists around an object do not matter."""
    for child in field.children if field else ():
        yield child
        yield from _fields_within(child)


def _largest_allowed(field: Field | None) -> Decimal | None:
    shapes = [field, *field.children] if field else []
    limits = [limit for shape in shapes for limit in (*shape.choices, shape.bounds[1])]
    return max(filter(None, map(_amount, limits)), default=None)


def _product(factors: Iterable[Decimal | None]) -> Decimal | None:
    product = Decimal(1)
    for factor in factors:
        if factor is None:
            return None
        product *= factor
    return product


def _amount(value: Any) -> Decimal | None:
    """A positive number, also where it is written as `"5"` or `"8s"`."""
    if isinstance(value, str) and (written := re.fullmatch(r"(\d{1,18}(?:\.\d+)?) ?s?", value)):
        return Decimal(written[1]) or None
    if isinstance(value, Decimal) or is_number(value):
        return Decimal(str(value)) if value > 0 else None
    return None
