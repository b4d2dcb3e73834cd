"""A timeline's sound from any moment on. The renderer encodes these samples, and the player plays them."""

import bisect
import itertools
import math
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mediastudio.media.audio import Samples
from mediastudio.media.loudness import SILENCE, amplitude, limited_blocks, loudness, powers
from mediastudio.media.progress import Report, unreported
from mediastudio.timeline.model import SoundClip, Timeline
from mediastudio.timeline.sound_readers import DenoisedReader, SoundReader, SoundSource
from mediastudio.timeline.sources import describe

# It leaves room for the peaks between samples, and for those that a lossy format adds.
LEVELLED_CEILING = amplitude(-1.5)
_NEAR_ENOUGH = 0.2  # LU.
_MOST_TRIES = 4
_BLOCKS_A_SECOND = 5
_OVERHANG_SECONDS = 0.05  # A clip that ends this soon after a block is finished with it.
_DUCK_ATTACK = 0.25  # The seconds before speech in which other sound goes down.
_DUCK_RELEASE = 0.6
_SHORTEST_RISE = 1.5  # Music that came up in a shorter pause would pump.


class Levelled(NamedTuple):
    timeline: Timeline  # Its `gain` and `ceiling` give the loudness, with no further measuring.
    loudness: float  # What that comes to, in LUFS.


def mixed_sound(timeline: Timeline, start: float = 0.0) -> Iterator[Samples]:
    """Blocks with a column for each channel, up to the timeline's end. `loudness` needs `levelled` first."""
    ceiling = timeline.ceiling
    blocks = limited_blocks(_Mix(timeline).blocks(start), timeline.sound_rate, ceiling * timeline.overdrive)
    if timeline.overdrive == 1:
        return blocks
    return (np.asarray(ceiling * np.tanh(block / ceiling), np.float32) for block in blocks)


def levelled(timeline: Timeline, report: Report = unreported) -> Levelled:
    """Finds the gain for its `loudness`. The limiter takes some away, so it may take a few tries."""
    target = timeline.loudness
    if target is not None:
        timeline = replace(timeline, loudness=None, ceiling=min(timeline.ceiling, LEVELLED_CEILING))
    measured = _loudness_of(timeline, report)
    for tries in range(_MOST_TRIES):
        if target is None or measured == SILENCE or abs(target - measured) < _NEAR_ENOUGH:
            break
        # What is still missing after the first try went to the limiter, which will take some of the rest too.
        step = (target - measured) * (1.2 if tries and target > measured else 1)
        timeline = replace(timeline, gain=timeline.gain * amplitude(step))
        measured = _loudness_of(timeline, lambda _done: report(1))
    return Levelled(timeline, measured)


def _loudness_of(timeline: Timeline, report: Report) -> float:
    return loudness(powers(block, timeline.sound_rate) for block in reported_sound(timeline, report))


def reported_sound(timeline: Timeline, report: Report) -> Iterator[Samples]:
    """`mixed_sound`, with the fraction done reported on the way."""
    total = max(1.0, expected_duration(timeline) * timeline.sound_rate)
    done = 0
    for block in mixed_sound(timeline):
        report(min(1, done / total))
        done += len(block)
        yield block


def expected_duration(timeline: Timeline) -> float:
    """A clip of endless duration lasts until its source runs out, which only decoding tells exactly."""
    if timeline.duration < math.inf:
        return timeline.duration
    return max(
        clip.at + min(clip.duration, describe(clip.source).duration - clip.start) for clip in timeline.sounds
    )


class _Playing(NamedTuple):
    clip: SoundClip
    reader: SoundReader | DenoisedReader
    first: int
    stop: float  # It is endless for a clip that lasts until its source runs out.


class _Mix:
    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._rate = timeline.sound_rate
        self._speech = _speech_spans(timeline.sounds)
        self._spare_readers: dict[tuple[Path, int | None, bool], SoundReader | DenoisedReader] = {}

    def blocks(self, start: float) -> Iterator[Samples]:
        timeline = self._timeline
        duration = timeline.frame_count / timeline.frame_rate if timeline.pictures else timeline.duration
        end = self._samples_in(float(duration))
        audible = (clip for clip in timeline.sounds if clip.end > start and clip.gain)
        waiting = deque(sorted(audible, key=lambda clip: clip.at))
        playing: list[_Playing] = []
        overhang = np.zeros((round(_OVERHANG_SECONDS * self._rate), timeline.channels), np.float32)
        heard_until = 0
        for first in itertools.count(round(start * self._rate), self._rate // _BLOCKS_A_SECOND):
            count = int(min(self._rate // _BLOCKS_A_SECOND, end - first))
            if count <= 0:
                return
            block = np.concatenate([overhang, np.zeros((count, timeline.channels), np.float32)])
            earlier = deque(playing)
            playing = []
            # A clip that ends hands its reader to the next. Without the overhang, a crossfade that lay
            # across the edge of a block would need two readers, and so open the file again.
            while earlier or (waiting and self._samples_in(waiting[0].at) < first + count):
                each = earlier.popleft() if earlier else self._begin(waiting.popleft())
                is_ending = each.stop <= first + len(block)
                reached = self._add(each, block if is_ending else block[:count], first)
                heard_until = max(heard_until, reached)
                if is_ending:
                    self._put_aside(each)
                else:
                    playing.append(each)
            if end == math.inf and heard_until < count and not waiting:
                yield block[:heard_until]
                return
            yield block[:count]
            overhang = block[count:]
            heard_until = max(0, heard_until - count)

    def _samples_in(self, seconds: float) -> float:
        return seconds if seconds == math.inf else round(seconds * self._rate)

    def _begin(self, clip: SoundClip) -> _Playing:
        reader = self._spare_readers.pop((clip.source, clip.track, clip.denoise), None)
        source = SoundSource(clip.source, clip.track, rate=self._rate, channels=self._timeline.channels)
        return _Playing(
            clip=clip,
            reader=reader or (DenoisedReader(source) if clip.denoise else SoundReader(source)),
            first=round(clip.at * self._rate),
            stop=self._samples_in(clip.end),
        )

    def _put_aside(self, ended: _Playing) -> None:
        """Only the last few are kept, since each holds a file open."""
        self._spare_readers[ended.clip.source, ended.clip.track, ended.clip.denoise] = ended.reader
        for key in list(self._spare_readers)[:-4]:
            del self._spare_readers[key]

    def _add(self, playing: _Playing, block: Samples, block_first: int) -> int:
        """Returns how far into the block it reached."""
        first = max(block_first, playing.first)
        count = int(min(block_first + len(block), playing.stop) - first)
        if count <= 0:
            return 0
        samples = self._read(playing, first - playing.first, count)
        offset = first - block_first
        block[offset : offset + len(samples)] += samples * self._gains(playing.clip, first, len(samples))
        return offset + len(samples)

    def _read(self, playing: _Playing, elapsed: int, count: int) -> Samples:
        clip = playing.clip
        start = round(clip.start * self._rate)
        if not clip.loops:
            return playing.reader.read(start + elapsed, count)
        period = max(self._rate // 10, round(describe(clip.source).duration * self._rate) - start)
        samples = np.zeros((count, self._timeline.channels), np.float32)
        done = 0
        while done < count:
            into_loop = (elapsed + done) % period
            wanted = min(count - done, period - into_loop)
            part = playing.reader.read(start + into_loop, wanted)
            samples[done : done + len(part)] = part
            done += wanted
        return samples

    def _gains(self, clip: SoundClip, first: int, count: int) -> Samples:
        """One gain for the whole part, or a column with one for each sample."""
        begins = first / self._rate
        ends = (first + count) / self._rate
        gain = clip.gain * self._timeline.gain * self._curve_gains(clip, begins, count)
        is_fading_in = begins < clip.at + clip.fade_in and clip.fade_in > 0
        is_fading_out = ends > clip.end - clip.fade_out and clip.fade_out > 0
        if not (is_fading_in or is_fading_out or clip.duck_decibels):
            return np.asarray(gain, np.float32)
        times = (first + 0.5 + np.arange(count)) / self._rate
        curve = np.ones(count)
        # Two such fades that overlap keep the power of unrelated sounds steady.
        if is_fading_in:
            curve *= np.sin(np.pi / 2 * ((times - clip.at) / clip.fade_in).clip(0, 1))
        if is_fading_out:
            curve *= np.sin(np.pi / 2 * ((clip.end - times) / clip.fade_out).clip(0, 1))
        if clip.duck_decibels:
            depth = np.zeros(count)
            nearest = bisect.bisect(self._speech, begins - _DUCK_RELEASE, key=lambda span: span[1])
            for speech_start, speech_end in self._speech[nearest : nearest + 2]:
                falling = (times - speech_start) / _DUCK_ATTACK + 1
                rising = (speech_end - times) / _DUCK_RELEASE + 1
                depth = np.maximum(depth, np.minimum(falling, rising).clip(0, 1))
            curve *= 10 ** (-clip.duck_decibels * depth / 20)
        return np.asarray(gain * curve[:, None], np.float32)

    def _curve_gains(self, clip: SoundClip, begins: float, count: int) -> float | Samples:
        """One factor where the curve is flat, as it mostly is, or else a column of them."""
        if not clip.gain_curve:
            return 1
        start = clip.start + begins - clip.at
        first = max(0, bisect.bisect_right(clip.gain_curve, (start, math.inf)) - 1)
        last = bisect.bisect_left(clip.gain_curve, (start + count / self._rate, -math.inf))
        times, decibels = zip(*clip.gain_curve[first : last + 1], strict=True)
        if min(decibels) == max(decibels):
            return amplitude(decibels[0])
        curve = np.interp(start + np.arange(count) / self._rate, times, decibels)
        return np.asarray(10 ** (curve[:, None] / 20), np.float32)


def _speech_spans(clips: Sequence[SoundClip]) -> list[tuple[float, float]]:
    spans: list[tuple[float, float]] = []
    for clip in sorted((clip for clip in clips if clip.is_speech), key=lambda clip: clip.at):
        if spans and clip.at - spans[-1][1] < _SHORTEST_RISE:
            spans[-1] = spans[-1][0], max(spans[-1][1], clip.end)
        else:
            spans.append((clip.at, clip.end))
    return spans
