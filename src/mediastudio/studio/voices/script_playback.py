"""The operation that hands a script's sound to a player as it is made, starting with the first sentence."""

import asyncio
import itertools
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

import soundfile

from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job, new_id
from mediastudio.jobs.records import JobRecords
from mediastudio.media.loudness import SILENCE, amplitude, decibels, loudness, powers
from mediastudio.studio.events import Event, Events, JobChanged
from mediastudio.studio.jobs.operations import Jobs
from mediastudio.studio.voices.operations import Voices
from mediastudio.studio.voices.speech_jobs import SpeechJobs
from mediastudio.voices.plan import SpeechPrice, is_take, is_unconfirmed_take, unconfirmed_words
from mediastudio.voices.sound_cue import SoundCue
from mediastudio.voices.sounds import PLAYED_LOUDNESS

HEAD_START = 3  # The seconds that the first line has to itself, unless it is heard sooner.
MOST_AHEAD = 15  # Seconds. Further ahead than this, a line is handed over as a file, which takes no memory.

OnCue = Callable[[SoundCue], bool]  # It is called on the engine's thread, and says whether to go on.


class PlaybackLine(NamedTuple):
    place: int
    speaker: str
    key: str
    take: str  # The chosen one, if any.
    pause: float


class ScriptPlayback:
    def __init__(
        self, speech_jobs: SpeechJobs, voices: Voices, jobs: Jobs, records: JobRecords, events: Events
    ) -> None:
        self._speech_jobs = speech_jobs
        self._voices = voices
        self._jobs = jobs
        self._records = records
        self._events = events

    async def play(
        self, steps: Sequence[PlaybackLine], bill: SpeechPrice, on_cue: OnCue, again: bool = False
    ) -> None:
        """Speaks what `bill` has, and cues each step that has a take. Ending the cues stops no speaking."""
        group_id = new_id("grp") if len(bill.requests) > 1 else None
        feed = _Feed(on_cue)
        first = 1 if bill.is_free else len(bill.requests)
        await self._speech_jobs.speak(SpeechPrice(bill.requests[:first]), again, group_id)
        rest = asyncio.create_task(
            self._speak_rest(SpeechPrice(bill.requests[first:]), again, group_id, feed.began)
        )
        try:
            for step in itertools.takewhile(lambda _: feed.is_wanted, steps):
                if not (job := self._job_for(step)):
                    feed.began.set()
                    await asyncio.shield(rest)
                    job = self._job_for(step)
                if job:
                    await self._play_step(step, job, feed)
        finally:
            feed.began.set()
            await asyncio.shield(rest)

    async def _speak_rest(
        self, bill: SpeechPrice, again: bool, group_id: str | None, began: asyncio.Event
    ) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(began.wait(), HEAD_START)
        await self._speech_jobs.speak(bill, again, group_id)

    def _job_for(self, step: PlaybackLine) -> Job | None:
        attempts = self._records.with_keys([step.key])
        jobs = [job for job in attempts if is_take(job) or not job.is_finished]
        # An unconfirmed take comes last. Trying to play it tells the person to confirm it.
        jobs = jobs or [job for job in attempts if is_unconfirmed_take(job)]
        return next((job for job in jobs if job.id == step.take), jobs[-1] if jobs else None)

    async def _play_step(self, step: PlaybackLine, job: Job, feed: "_Feed") -> None:
        def on_event(event: Event) -> None:
            progress = (
                event.job.progress if isinstance(event, JobChanged) and event.job.id == job.id else None
            )
            if progress and progress.audible:
                feed.take_sentences(step, *progress.audible)

        feed.cued = 0
        with self._events.listening(on_event):
            job = await self._jobs.wait(job.id)
        if is_unconfirmed_take(job):
            raise StudioError("unconfirmed_result", f"Line {step.place + 1}: {unconfirmed_words(job)}")
        if not is_take(job):
            reason = await self._jobs.obstacle(job) or StudioError(
                str(job.error_code), str(job.error_message)
            )
            raise StudioError(reason.code, f"Line {step.place + 1}: {reason.message}")
        sound = await self._voices.sound_of(job.assets[0])
        gain = feed.gain_for(step.speaker, sound.loudness, sound.seconds, sound.peak)
        feed.send(
            SoundCue(sound.path, gain, step.place, feed.cued, step.pause),
            sound.seconds - feed.cued + step.pause,
        )


class _Feed:
    def __init__(self, on_cue: OnCue) -> None:
        self.began = asyncio.Event()
        self.is_wanted = True
        self.cued = 0.0  # Seconds of the present line.
        self._on_cue = on_cue
        self._runs_out_at = 0.0
        self._heard: dict[str, tuple[float, float]] = {}  # Each speaker's energy and seconds so far.

    def take_sentences(self, step: PlaybackLine, path: str, frames: int) -> None:
        if not self.is_wanted or self._runs_out_at - time.monotonic() > MOST_AHEAD:
            return
        with soundfile.SoundFile(path) as file:
            rate = file.samplerate
            start = file.seek(min(round(self.cued * file.samplerate), frames))
            samples = file.read(frames - start, "float32")
        if seconds := len(samples) / rate:
            level = loudness([powers(samples, rate)])
            peak = decibels(float(abs(samples).max()))
            gain = self.gain_for(step.speaker, level, seconds, peak)
            self.send(SoundCue((samples, rate), gain, step.place, self.cued), seconds)
            self.cued = frames / rate

    def gain_for(self, speaker: str, level: float, seconds: float, peak: float) -> float:
        """The gain for a speaker, from all that they have said so far, so that a whisper is not turned up."""
        energy, total = self._heard.get(speaker, (0, 0))
        if level > SILENCE:
            energy, total = self._heard[speaker] = energy + amplitude(2 * level) * seconds, total + seconds
        return amplitude(min(PLAYED_LOUDNESS - decibels(energy / total) / 2, -peak)) if total else 1

    def send(self, cue: SoundCue, seconds: float) -> None:
        self.is_wanted = self._on_cue(cue)
        self._runs_out_at = max(self._runs_out_at, time.monotonic()) + seconds
        self.began.set()
