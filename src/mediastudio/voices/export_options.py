"""The choices for a script's export, and the takes that go into it."""

from pathlib import Path
from typing import NamedTuple

from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.voices.plan import Plan
from mediastudio.voices.script import Line, Script

FORMATS = ("wav", "mp3", "flac", "opus", "m4a")
QUIETEST = -36
LOUDEST = -12


class ExportOptions(NamedTuple):
    loudness: float = -16  # LUFS.
    tracks: bool = False  # One for each speaker, in place of the mix.
    subtitles: str = ""  # `srt`, `vtt` or none.
    to_library: bool = False
    replaces: bool = False  # Otherwise a name that is taken gets a number.

    def check(self, target: Path) -> None:
        if target.suffix[1:].lower() not in FORMATS:
            raise StudioError("unsupported_format", f"End the name {target.name} in .{', .'.join(FORMATS)}.")
        if not QUIETEST <= self.loudness <= LOUDEST:
            raise StudioError("invalid_input", f"The loudness must be from {QUIETEST} to {LOUDEST} LUFS.")
        if self.subtitles not in ("", "srt", "vtt"):
            raise StudioError("unsupported_format", "Subtitles are srt or vtt.")


def takes_of(script: Script, plan: Plan) -> list[tuple[Line, Asset]]:
    """Each line with its take. An unspoken line is refused, since the mix would pass for a whole one."""
    takes = []
    for place, (line, planned) in enumerate(zip(script.lines, plan.sayings, strict=True)):
        if take := plan.take(place, line.take):
            takes.append((line, take.assets[0]))
        elif plan.unconfirmed(place):
            raise StudioError("unconfirmed_result", f"Line {place + 1}: {plan.trouble(place)}")
        elif planned.request or planned.problem:
            raise StudioError(
                "not_spoken", f"Line {place + 1} has not been spoken. {plan.trouble(place)}".strip()
            )
    if not takes:
        raise StudioError("nothing_to_say", "The script has no words to speak.")
    return takes
