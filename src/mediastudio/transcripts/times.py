"""Times in a recording, as people read and type them."""

import re

from mediastudio.errors import StudioError

_TIME = re.compile(r"(\d{1,4}:){0,2}(\d{1,6}(\.\d*)?|\.\d+)")


def clock(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"


def read_time(text: str) -> float:
    """Seconds from `75.5`, `75 s`, `1:15,5` or `0:01:15.500`."""
    if not _TIME.fullmatch(figures := text.strip().removesuffix("s").rstrip().replace(",", ".")):
        raise StudioError("invalid_input", f"Write a time as 90, 1:30 or 1:02:03, not “{text[:40]}”.")
    return sum(float(part) * 60.0**place for place, part in enumerate(reversed(figures.split(":"))))
