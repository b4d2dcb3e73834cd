"""Whether a file suits a field: its kind, and the limits that the schema states."""

from mediastudio.catalog.fields import Field
from mediastudio.media.info import MediaInfo

KIND_WORDS = {"image": "a picture", "video": "a video", "audio": "a sound"}


def accepts(media: str, kind: str) -> bool:
    """Whether a field for `media` takes a file of `kind`. A video's sound will do for a sound."""
    return media in ("", kind) or (media, kind) == ("audio", "video")


def file_problem(field: Field, info: MediaInfo, size: int) -> str | None:
    if not accepts(field.media, info.kind):
        return f"Needs {KIND_WORDS[field.media]}, and this is {KIND_WORDS.get(info.kind, 'not')}."
    limits = field.schema.get("x-limits", {})
    measures = {
        "file_size": (size, "size", "bytes"),
        "width": (info.width, "width", "px"),
        "height": (info.height, "height", "px"),
        "duration": (info.duration, "length", "s"),
        "aspect_ratio": (
            info.width / info.height if info.width and info.height else None,
            "width",
            "× its height",
        ),
    }
    for key, (measure, name, unit) in measures.items():
        low = limits.get(f"min_{key}")
        high = limits.get(f"max_{key}")
        if measure is not None and low is not None and measure < low:
            return f"Its {name} is {round(measure, 2):,} {unit}, and must be at least {low:,}."
        if measure is not None and high is not None and measure > high:
            return f"Its {name} is {round(measure, 2):,} {unit}, and must be at most {high:,}."
    return None
