"""Operations that listen to a script's takes, mark the lines that were misread, and retry the free ones."""

import asyncio
import dataclasses
import functools
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mediastudio.backends.models import Voice
from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job, State, new_id
from mediastudio.jobs.quote import Quote
from mediastudio.library.asset import PERSON, Asset
from mediastudio.media.progress import Report
from mediastudio.runs.run import RunPlan
from mediastudio.studio.batch import Progress, unwatched
from mediastudio.studio.free_work import FreeWork
from mediastudio.studio.jobs.operations import Jobs
from mediastudio.studio.transcripts.languages import language_code
from mediastudio.studio.transcripts.transcription import Transcription
from mediastudio.studio.voices.operations import Voices
from mediastudio.studio.voices.speech_jobs import SpeechJobs
from mediastudio.voices.check_marks import CHECK_TASK, LineCheck, ScriptCheck, wrong_letters
from mediastudio.voices.check_records import CheckRecords
from mediastudio.voices.plan import Plan, SpeechPrice
from mediastudio.voices.script import Script

MOST_TAKES = 3  # A line that has been tried this often is not retried, however often it is checked.
# A job hears about this much, which is the most that a kill can lose. A take heard alone counts as a window.
_SECONDS_A_JOB = 300
_WINDOW_SECONDS = 30
_FIRST_HEARING = 0.7  # Its share of the progress.


class _LineTake(NamedTuple):
    place: int
    job: Job

    @property
    def asset(self) -> Asset:
        return self.job.assets[0]


class ScriptChecks:
    def __init__(
        self,
        records: CheckRecords,
        work: FreeWork,
        speech_jobs: SpeechJobs,
        voices: Voices,
        jobs: Jobs,
        transcription: Transcription,
    ) -> None:
        self._records = records
        self._work = work
        self._speech_jobs = speech_jobs
        self._voices = voices
        self._jobs = jobs
        self._transcription = transcription

    @property
    def _size(self) -> str:
        """The size of Whisper, which the person may change while the window is open."""
        return self._transcription.usual_size

    async def check(
        self,
        script: Script,
        places: Sequence[int] | None = None,
        retry: bool = True,
        progress: Progress = unwatched,
        requester: str = PERSON,
    ) -> ScriptCheck:
        """Listens to each take at `places` that is new, or to all. It never spends anything.

        With `retry`, a marked line of a local voice is spoken again, unless a take has been chosen for it.
        A caller that gives up cancels the listening.
        """
        plan = await self._speech_jobs.plan_script(script)
        wanted = [place for place in (plan.places if places is None else places) if place in plan.places]
        used = _used_takes(script, plan, wanted)
        await self._hear(script, plan, used, _report_as("Listening to the takes", progress), requester)
        found = await self.results(script, plan, wanted)
        doubtful = [at for at, check in found.items() if check.is_marked and _may_choose(script, plan, at)]
        if not retry or not doubtful:
            return ScriptCheck(script, found, retried=())
        retried = await self._retry(script, plan, doubtful, progress, requester)
        script = await asyncio.to_thread(self._with_best_takes, script, plan, doubtful)
        return ScriptCheck(script, await self.results(script, plan, wanted), retried)

    async def next_hearings(self, script: Script, plan: Plan) -> list[Quote]:
        """For a caller that cannot wait for `check`: the jobs to queue next, until there are none."""
        takes = _used_takes(script, plan, plan.places)
        if first := await self._hearings(script, takes, alone=False):
            return first
        return await self._hearings(script, await self._marked(script, plan, takes), alone=True)

    async def results(
        self, script: Script, plan: Plan, places: Sequence[int] | None = None
    ) -> dict[int, LineCheck]:
        """By place, what has been heard so far in the takes that the lines use. It listens to nothing."""
        used = _used_takes(script, plan, plan.places if places is None else places)
        return dict(await asyncio.to_thread(self._compared, script, plan, used))

    async def accept(self, line: LineCheck, is_accepted: bool = True) -> None:
        """Remembers that this take is fine as it is. A new take of the line is checked afresh."""
        await asyncio.to_thread(self._records.set_accepted, line.content, is_accepted)

    async def _retry(
        self, script: Script, plan: Plan, places: Sequence[int], progress: Progress, requester: str
    ) -> tuple[int, ...]:
        """Speaks each line until one of its takes is right, and notes the new jobs in `plan`."""
        retried: set[int] = set()
        for round_number in range(MOST_TAKES):
            takes = _all_takes(plan, places)
            await self._hear(
                script, plan, takes, _report_as("Listening to the new takes", progress), requester
            )
            checks = await asyncio.to_thread(self._compared, script, plan, takes)
            settled = {place for place, check in checks if not check.is_marked}
            places = [place for place in places if place not in settled and _may_retry(plan, place)]
            if not places or round_number == MOST_TAKES - 1:
                break
            retried.update(places)
            await self._speak_again(plan, places, _report_as("Speaking marked lines again", progress))
        return tuple(sorted(retried))

    async def _speak_again(self, plan: Plan, places: Sequence[int], report: Report) -> None:
        requests = {request.key: request for at in places if (request := plan.sayings[at].request)}
        report(0)
        jobs = await self._speech_jobs.speak(SpeechPrice(list(requests.values())), again=True)
        try:
            for done, job in enumerate(jobs, 1):
                plan.note(await self._jobs.wait(job.id))
                report(done / len(jobs))
        except asyncio.CancelledError:
            await asyncio.shield(self._work.abandon(jobs))
            raise

    def _with_best_takes(self, script: Script, plan: Plan, places: Sequence[int]) -> Script:
        """Of equally good takes the newest stays, which the line uses without a choice."""
        best: dict[int, LineCheck] = {}
        for place, check in self._compared(script, plan, _all_takes(plan, places)):
            if place not in best or _badness(check) <= _badness(best[place]):
                best[place] = check
        lines = list(script.lines)
        for place, check in best.items():
            if check.take != plan.takes(place)[-1].id:
                lines[place] = lines[place]._replace(take=check.take)
        return dataclasses.replace(script, lines=tuple(lines))

    async def _hear(
        self, script: Script, plan: Plan, takes: Sequence[_LineTake], report: Report, requester: str
    ) -> None:
        """Takes are heard several at a time. One that seems wrong is then heard again by itself."""

        async def listen(to: Sequence[_LineTake], alone: bool, report: Report) -> None:
            if quotes := await self._hearings(script, to, alone):
                run_id = new_id("grp") if len(quotes) > 1 else None
                await self._work.do_plan(RunPlan.of(quotes, run_id), report, requester)

        await listen(takes, alone=False, report=lambda done: report(_FIRST_HEARING * done))
        await listen(
            await self._marked(script, plan, takes),
            alone=True,
            report=lambda done: report(_FIRST_HEARING + (1 - _FIRST_HEARING) * done),
        )

    async def _hearings(self, script: Script, takes: Sequence[_LineTake], alone: bool) -> list[Quote]:
        """The jobs that would hear those of the takes that are yet to be heard."""
        voices = await self._voices.find(list(script.cast.values()))
        languages = dict(zip(script.cast, map(_language_of, voices), strict=True))
        unheard = await asyncio.to_thread(self._unheard, takes, alone)
        # Takes share a window only with others of their language.
        in_order = sorted(unheard, key=lambda take: languages[script.lines[take.place].speaker])
        quotes = []
        for batch in _batches(in_order, alone):
            rows = [
                {"asset": take.asset.id, "language": languages[script.lines[take.place].speaker]}
                for take in batch
            ]
            values = {
                "takes": rows,
                "size": self._size,
                "alone": alone,
                "title": script.title,
            }
            quotes.append(await self._work.quote(CHECK_TASK, values))
        return quotes

    async def _marked(self, script: Script, plan: Plan, takes: Sequence[_LineTake]) -> list[_LineTake]:
        checks = await asyncio.to_thread(self._compared, script, plan, takes)
        marked = {check.take for _, check in checks if check.is_marked}
        return [take for take in takes if take.job.id in marked]

    def _unheard(self, takes: Sequence[_LineTake], alone: bool) -> list[_LineTake]:
        """Each sound once. What another size of Whisper has heard is heard again."""
        by_content = {take.asset.sha256: take for take in takes}
        known = self._records.hearings(by_content, alone=alone)
        heard = {content for content, hearing in known.items() if hearing.size == self._size}
        return [take for content, take in by_content.items() if content not in heard]

    def _compared(
        self, script: Script, plan: Plan, takes: Sequence[_LineTake]
    ) -> list[tuple[int, LineCheck]]:
        """The place and the check of each take that has been heard."""
        contents = {take.asset.sha256 for take in takes}
        first = self._records.hearings(contents, alone=False)
        second = self._records.hearings(contents, alone=True)
        if not first:
            return []
        # This loads NumPy and the rules of reading, which a script that was never checked has no need of.
        from mediastudio.voices.check_comparison import compare

        accepted = self._records.accepted(contents)
        found = []
        for take in takes:
            content = take.asset.sha256
            if content not in first:
                continue
            hearings = tuple(
                hearing
                for hearing in (second.get(content), first[content])
                if hearing and hearing.size == first[content].size
            )
            changes = plan.sayings[take.place].changes
            heard, differences = compare(script.lines[take.place].text, changes, hearings)
            check = LineCheck(
                take=take.job.id,
                content=content,
                heard=heard,
                differences=differences,
                is_accepted=content in accepted,
            )
            found.append((take.place, check))
        return found


def _used_takes(script: Script, plan: Plan, places: Iterable[int]) -> list[_LineTake]:
    return [_LineTake(at, job) for at in places if (job := plan.take(at, script.lines[at].take))]


def _all_takes(plan: Plan, places: Iterable[int]) -> list[_LineTake]:
    return [_LineTake(place, job) for place in places for job in plan.takes(place)]


def _may_choose(script: Script, plan: Plan, place: int) -> bool:
    """Whether the line is free to speak, and nobody has chosen its take."""
    request = plan.sayings[place].request
    is_chosen = any(job.id == script.lines[place].take for job in plan.takes(place))
    return request is not None and request.model.is_local and not is_chosen


def _may_retry(plan: Plan, place: int) -> bool:
    """A model that has twice made the very same sound would only make it again."""
    contents = [job.assets[0].sha256 for job in plan.takes(place)]
    tries = [job for job in plan.attempts(place) if job.state is not State.CANCELED]
    return len(tries) < MOST_TAKES and len(set(contents)) == len(contents)


def _badness(check: LineCheck) -> int:
    return wrong_letters(check.differences) if check.is_marked else 0


def _batches(takes: Sequence[_LineTake], alone: bool) -> Iterator[list[_LineTake]]:
    batch = []
    seconds = 0.0
    for take in takes:
        batch.append(take)
        seconds += max(take.asset.info.duration or 0, _WINDOW_SECONDS if alone else 1)
        if seconds >= _SECONDS_A_JOB:
            yield batch
            batch = []
            seconds = 0
    if batch:
        yield batch


def _language_of(voice: Voice | None) -> str:
    """Empty if it is to be detected, as for a hosted voice, which reads any language that it is given."""
    if voice is None or not voice.model_id or len(voice.languages) != 1:
        return ""
    try:
        return language_code(voice.languages[0])
    except StudioError:  # Whisper lacks this language, and will take the nearest that it knows.
        return ""


def _report_as(words: str, progress: Progress) -> Report:
    return functools.partial(progress, words)
