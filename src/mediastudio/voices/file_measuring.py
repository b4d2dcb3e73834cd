"""Reading an audiobook's MP3 or M4B back, for its report. It blocks."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mutagen.mp3 import MP3, BitrateMode
from mutagen.mp4 import MP4

from mediastudio.media.audio import Samples, decode_sound
from mediastudio.media.progress import Report, part_of, unreported
from mediastudio.media.sound_meter import sound_levels
from mediastudio.timeline.m4b import decode_m4b
from mediastudio.voices.export_report import FileReport, acx_problems, level_problems


def measure_file(path: Path, report: Report = unreported) -> FileReport:
    """An MP3 is held to all of ACX's limits, and an M4B to those for levels."""
    is_mp3 = path.suffix.lower() == ".mp3"
    info: Any = (MP3(path) if is_mp3 else MP4(path)).info
    rate = info.sample_rate
    heard = part_of(report, info.length * rate)

    def blocks() -> Iterator[Samples]:
        done = 0
        for block in decode_sound(path, rate, channels=1, block=5 * rate) if is_mp3 else decode_m4b(path):
            heard(done)
            done += len(block)
            yield block

    levels = sound_levels(blocks(), rate)
    file = FileReport(
        name=path.name,
        duration=round(levels.seconds, 3),
        bit_rate=round(info.bitrate, -3),
        has_constant_bit_rate=is_mp3 and info.bitrate_mode == BitrateMode.CBR,
        sample_rate=rate,
        rms=round(levels.rms, 2),
        peak=round(levels.peak, 2),
        noise_floor=round(levels.noise_floor, 2),
        quiet_before=round(levels.quiet_before, 3),
        quiet_after=round(levels.quiet_after, 3),
        loudness=round(levels.loudness, 2),
    )
    return file._replace(problems=tuple(acx_problems(file) if is_mp3 else level_problems(file)))
