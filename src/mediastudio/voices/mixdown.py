"""A script's takes as a levelled timeline. It blocks."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from mediastudio.media.audio import decode_sound
from mediastudio.media.loudness import SILENCE, Powers, amplitude, loudness, powers
from mediastudio.media.progress import Report, part_of
from mediastudio.timeline.mixer import levelled
from mediastudio.timeline.model import SOUND_RATE, SoundClip, Timeline
from mediastudio.timeline.renderer import Encoding, render
from mediastudio.timeline.sources import whole_sound


class MixLine(NamedTuple):
    speaker: str
    text: str
    path: Path
    pause: float  # After it.


class Mixdown:
    """Each speaker is levelled as a whole, so that a whisper stays a whisper."""

    def __init__(self, lines: Sequence[MixLine], target: float, report: Report) -> None:
        self.lines = lines
        self.clips = _levelled_clips(lines, target, part_of(report, 2 * len(lines)))
        mix = Timeline(sounds=tuple(self.clips), channels=1, loudness=target)
        self._timeline, self.loudness = levelled(mix, part_of(report, 2, 1))

    def write(self, target: Path, speaker: str | None, comment: str, report: Report) -> None:
        """With a `speaker`, the others are silent, so that the tracks line up and add up to the mix."""
        clips = (
            clip if speaker in (None, line.speaker) else replace(clip, gain=0)
            for line, clip in zip(self.lines, self.clips, strict=True)
        )
        render(replace(self._timeline, sounds=tuple(clips)), target, report, Encoding(comment=comment))


def _levelled_clips(lines: Sequence[MixLine], target: float, report: Report) -> list[SoundClip]:
    """A clip for each line, with the gain that brings its speaker to the target."""
    heard: dict[str, list[Powers]] = defaultdict(list)
    clips = []
    first_sample = 0
    for done, line in enumerate(lines):
        report(done)
        length = 0
        for block in decode_sound(line.path, SOUND_RATE, channels=1, block=10 * SOUND_RATE):
            heard[line.speaker].append(powers(block, SOUND_RATE))
            length += len(block)
        clips.append(
            replace(whole_sound(line.path, at=first_sample / SOUND_RATE), duration=length / SOUND_RATE)
        )
        first_sample += length + round(line.pause * SOUND_RATE)
    levels = {speaker: loudness(parts) for speaker, parts in heard.items()}
    gains = {speaker: amplitude(target - level) for speaker, level in levels.items() if level > SILENCE}
    return [replace(clip, gain=gains.get(line.speaker, 1)) for line, clip in zip(lines, clips, strict=True)]
