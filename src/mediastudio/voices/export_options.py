"""The choices for a script's export, and the takes that go into it."""

from pathlib import Path
from typing import NamedTuple

from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.voices.plan import Plan
from mediastudio.voices.script import Line, Script

RECORDING_FORMATS = ("wav", "mp3", "flac", "opus", "m4a")
FORMATS = (*RECORDING_FORMATS, "m4b")
ACX = "acx"  # An MP3 for each chapter, in a folder.
PRESETS = (ACX,)
QUIETEST = -36
LOUDEST = -12
USUAL_LOUDNESS = -16
BOOK_LOUDNESS = -19


class ExportOptions(NamedTuple):
    loudness: float | None = None  # LUFS. With none it is what suits the format. A preset sets its own.
    tracks: bool = False  # One for each speaker, in place of the mix.
    subtitles: str = ""  # `srt`, `vtt` or none.
    to_library: bool = False
    replaces: bool = False  # Otherwise a name that is taken gets a number.
    preset: str = ""
    name_speakers: bool = True  # In subtitles.

    def loudness_for(self, target: Path) -> float:
        if self.loudness is not None:
            return self.loudness
        return BOOK_LOUDNESS if target.suffix.lower() == ".m4b" else USUAL_LOUDNESS

    def check(self, target: Path) -> None:
        if self.preset:
            self._check_preset(target)
            return
        if target.suffix[1:].lower() not in FORMATS:
            raise StudioError("unsupported_format", f"End the name {target.name} in .{', .'.join(FORMATS)}.")
        if not QUIETEST <= self.loudness_for(target) <= LOUDEST:
            raise StudioError("invalid_input", f"The loudness must be from {QUIETEST} to {LOUDEST} LUFS.")
        if self.subtitles not in ("", "srt", "vtt"):
            raise StudioError("unsupported_format", "Subtitles are srt or vtt.")
        if self.tracks and target.suffix.lower() == ".m4b":
            raise StudioError(
                "invalid_input", "An M4B is one mix. Save the speakers' tracks in another format."
            )

    def _check_preset(self, folder: Path) -> None:
        if self.preset not in PRESETS:
            raise StudioError("invalid_input", f"There is no preset {self.preset}. Use {', '.join(PRESETS)}.")
        if self.tracks or self.subtitles or self.to_library:
            raise StudioError(
                "invalid_input",
                f"The preset {self.preset} saves a folder of MP3s, with no tracks, subtitles or asset.",
            )
        if folder.is_file() or (folder.suffix[1:].lower() in FORMATS and not folder.is_dir()):
            raise StudioError(
                "invalid_input",
                f"The preset {self.preset} saves an MP3 for each chapter. Give a folder, not {folder.name}.",
            )


def takes_of(script: Script, plan: Plan) -> list[tuple[Line, Asset]]:
    """Each line, with its `pause` filled in, and its take.

    An unspoken line is refused, since the mix would pass for a whole one.
    """
    takes = []
    pauses = script.pauses()
    for place, (line, planned) in enumerate(zip(script.lines, plan.sayings, strict=True)):
        if take := plan.take(place, line.take):
            takes.append((line._replace(pause=pauses[place]), take.assets[0]))
        elif plan.unconfirmed(place):
            raise StudioError("unconfirmed_result", f"Line {place + 1}: {plan.trouble(place)}")
        elif planned.request or planned.problem:
            raise StudioError(
                "not_spoken", f"Line {place + 1} has not been spoken. {plan.trouble(place)}".strip()
            )
    if not takes:
        raise StudioError("nothing_to_say", "The script has no words to speak.")
    return takes


def respelled_lines(script: Script, plan: Plan) -> dict[Line, str]:
    """By a line without its pause, the text that its voice is given, where that is not what is written."""
    return {
        line._replace(pause=None): request.values["text"]
        for line, planned in zip(script.lines, plan.sayings, strict=True)
        if (request := planned.request) and request.values["text"] != request.written
    }
