"""What was measured in an audiobook's written files, and how that stands against ACX's limits."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from mediastudio.library.amounts import counted

BIT_RATE = 192_000
SAMPLE_RATE = 44_100
LEAST_RMS = -23  # Decibels below full scale, as are the next three.
MOST_RMS = -18
MOST_PEAK = -3
MOST_NOISE = -60
QUIET_BEFORE = (0.5, 1)  # The least and the most, in seconds.
QUIET_AFTER = (1, 5)
LONGEST_FILE = 120 * 60

SYNTHETIC_VOICES = "A shop may have its own rule on synthetic voices. Read it before you send the book."
COLUMNS = ("File", "Length", "Bit rate", "Sample rate", "RMS", "Peak", "Noise floor", "Quiet at the ends")
_SILENT = -120  # The meter gives no lower level.


class FileReport(NamedTuple):
    """Levels are in decibels below full scale, and times in seconds."""

    name: str
    duration: float
    bit_rate: int  # Bits a second.
    has_constant_bit_rate: bool
    sample_rate: int
    rms: float
    peak: float
    noise_floor: float
    quiet_before: float
    quiet_after: float
    loudness: float  # In LUFS.
    problems: tuple[str, ...] = ()  # What is outside the limits.

    @property
    def cells(self) -> list[str]:
        """A text for each of `COLUMNS`."""
        minutes, seconds = divmod(round(self.duration), 60)
        return [
            self.name,
            f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}",
            f"{self.bit_rate // 1000} kb/s",
            f"{self.sample_rate / 1000:g} kHz",
            _decibels(self.rms),
            _decibels(self.peak),
            "Silent" if self.noise_floor <= _SILENT else _decibels(self.noise_floor),
            f"{self.quiet_before:.1f} s, {self.quiet_after:.1f} s",
        ]


class ExportReport(NamedTuple):
    files: list[FileReport]
    is_for_acx: bool  # An M4B is not sent to ACX, so only its levels are held to the limits.
    remarks: list[str]  # What was changed to meet them, and what else the person should know.

    @property
    def is_within_limits(self) -> bool:
        return not any(file.problems for file in self.files)

    @property
    def verdict(self) -> str:
        limits = "ACX's limits" if self.is_for_acx else "ACX's limits for levels"
        outside = sum(bool(file.problems) for file in self.files)
        if len(self.files) == 1:
            return f"The file is {'outside' if outside else 'within'} {limits}."
        if outside:
            verb = "is" if outside == 1 else "are"
            return f"{outside} of {counted(len(self.files), 'file')} {verb} outside {limits}."
        every = "Both" if len(self.files) == 2 else f"All {len(self.files)}"
        return f"{every} files are within {limits}."

    @property
    def problems(self) -> list[str]:
        return [f"{file.name}: {problem}" for file in self.files for problem in file.problems]

    @property
    def notes(self) -> list[str]:
        return [*self.remarks, SYNTHETIC_VOICES]

    def words(self) -> str:
        """The whole report for a terminal: a table, and then what it comes to."""
        rows = [list(COLUMNS), *(file.cells for file in self.files)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        table = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        return "\n".join([*table, "", self.verdict, *self.problems, *self.notes])

    def as_json(self) -> dict[str, Any]:
        return {
            "files": [file._asdict() | {"problems": list(file.problems)} for file in self.files],
            "is_for_acx": self.is_for_acx,
            "is_within_limits": self.is_within_limits,
            "verdict": self.verdict,
            "notes": self.notes,
        }

    @classmethod
    def from_json(cls, body: dict[str, Any]) -> "ExportReport":
        return cls(
            files=[FileReport(**file | {"problems": tuple(file["problems"])}) for file in body["files"]],
            is_for_acx=body["is_for_acx"],
            remarks=[note for note in body["notes"] if note != SYNTHETIC_VOICES],
        )


def level_problems(file: FileReport) -> Iterator[str]:
    if not LEAST_RMS <= file.rms <= MOST_RMS:
        allowed = f"from {_decibels(LEAST_RMS)} to {_decibels(MOST_RMS)}"
        yield f"Its RMS is {_decibels(file.rms)}, and must be {allowed}."
    if file.peak >= MOST_PEAK:
        yield f"Its peak is {_decibels(file.peak)}, and must be under {_decibels(MOST_PEAK)}."
    if file.noise_floor >= MOST_NOISE:
        yield f"Its noise floor is {_decibels(file.noise_floor)}, and must be under {_decibels(MOST_NOISE)}."


def acx_problems(file: FileReport) -> Iterator[str]:
    yield from level_problems(file)
    if file.bit_rate < BIT_RATE or not file.has_constant_bit_rate:
        yield f"Its bit rate must be a constant {BIT_RATE // 1000} kb/s."
    if file.sample_rate != SAMPLE_RATE:
        yield f"Its sample rate must be {SAMPLE_RATE / 1000} kHz."
    ends = (("start", file.quiet_before, QUIET_BEFORE), ("end", file.quiet_after, QUIET_AFTER))
    for end, seconds, (least, most) in ends:
        if not least <= seconds <= most:
            yield f"It has {seconds:.2f} s of quiet at its {end}, and must have from {least} to {most} s."
    if file.duration > LONGEST_FILE:
        yield f"It is longer than {LONGEST_FILE // 60} minutes."


def _decibels(level: float) -> str:
    return f"{level:.1f} dB".replace("-", "−")
