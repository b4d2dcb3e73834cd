"""Operations that price and queue speech, for scripts and auditions alike."""

import asyncio
import dataclasses
from collections import deque
from collections.abc import Collection, Sequence

from mediastudio.backends.hosted import speech
from mediastudio.backends.hosted.failures import failure
from mediastudio.backends.models import Model, Voice, is_local
from mediastudio.errors import StudioError
from mediastudio.jobs.job import SPEAK_TASK, Job, new_id
from mediastudio.jobs.quote import Quote, ReusePolicy
from mediastudio.jobs.records import JobRecords
from mediastudio.jobs.spend import Spending
from mediastudio.library.amounts import size_text
from mediastudio.runs.run import FULL_CONSENT, Consent, RunPlan
from mediastudio.store.notes import Notes
from mediastudio.studio.batch import Progress, unwatched
from mediastudio.studio.catalog.models import Models
from mediastudio.studio.hosted.account import Account
from mediastudio.studio.jobs.quotes import Quotes
from mediastudio.studio.jobs.runs import Runs
from mediastudio.studio.voices.operations import Voices
from mediastudio.voices.plan import Plan, PlannedLine, SpeechPrice, SpeechRequest
from mediastudio.voices.planner import SpeechPlanner, directions_of
from mediastudio.voices.pronunciations import (
    LONGEST_PRONUNCIATION,
    MOST_PRONUNCIATIONS,
    Pronouncer,
    Pronunciation,
)
from mediastudio.voices.script import NARRATOR, Delivery, Line, Script
from mediastudio.voices.sounds import Sound

MODEL_SECONDS = 10
KEPT_PLANNERS = 3
FREE_AT_ONCE = 25  # Jobs queued in one step, so that a long script does not stall the engine.


class SpeechJobs:
    def __init__(
        self,
        voices: Voices,
        models: Models,
        account: Account,
        quotes: Quotes,
        runs: Runs,
        records: JobRecords,
        spending: Spending,
        notes: Notes,
    ) -> None:
        self._voices = voices
        self._models = models
        self._account = account
        self._quotes = quotes
        self._runs = runs
        self._records = records
        self._spending = spending
        self._notes = notes
        # A planner remembers its lines, so the latest are kept, each with what it was made from.
        self._planners: deque[tuple[object, SpeechPlanner]] = deque(maxlen=KEPT_PLANNERS)

    async def plan(self, lines: Sequence[tuple[str, str]], delivery: Delivery) -> Plan:
        """Each line is a voice's id and its words. Nothing is spoken."""
        return await self._plan([(voice_id, Line(NARRATOR, text)) for voice_id, text in lines], delivery)

    async def plan_script(self, script: Script) -> Plan:
        return await self._plan([(script.cast[line.speaker], line) for line in script.lines], script.delivery)

    async def plan_scene(self, script: Script) -> Plan:
        """A plan with a single line, which speaks the whole script in one hosted call."""
        voices = await self._found({script.cast[speaker] for speaker in script.speakers})
        planner = await self._planner(voices.values(), script.delivery)
        cast = {speaker: voices[script.cast[speaker]] for speaker in script.speakers}
        return await self._with_jobs([await asyncio.to_thread(planner.scene, script.lines, cast)])

    async def needs_confirmation(self, bill: SpeechPrice) -> bool:
        return self._spending.needs_confirmation(bill.estimates)

    async def speak(
        self,
        bill: SpeechPrice,
        again: bool = False,
        group_id: str | None = None,
        consent: Consent = FULL_CONSENT,
    ) -> list[Job]:
        """Queues what is not under way, nor spoken unless `again`. If any of it is paid, all or none."""
        is_local_only = all(request.model.is_local for request in bill.requests)
        if not is_local_only and not await self._account.load_key():
            raise failure("not_connected")  # Queued, it would be paid for on some later day, wanted or not.
        run_id = group_id or (new_id("grp") if len(bill.requests) > 1 else None)
        at_once = FREE_AT_ONCE if bill.is_free else len(bill.requests)
        new_jobs = []
        for start in range(0, len(bill.requests), at_once):
            quotes = [await self.quote(request, again) for request in bill.requests[start : start + at_once]]
            plan = dataclasses.replace(RunPlan.of(quotes, run_id), cost_sentence=bill.sentence)
            [run] = (await self._runs.start([plan], consent)).runs
            new_jobs += [take.job for take in run.takes if not take.is_reused]
        return new_jobs

    async def directions(self, voice_id: str, hosted_model: str) -> tuple[str, list[str]]:
        """The name of the model that would speak in this voice, and the directions that it knows."""
        [voice] = await self._voices.find([voice_id])
        model = await self._model((voice and voice.model_id) or hosted_model)
        if isinstance(model, StudioError):
            raise model
        return model.name, directions_of(model)

    async def hosted_models(self) -> dict[str, str]:
        """Names by id: the documented speech models, and any more that the catalog has."""
        listed = (await self._models.index()).search("fish-audio/tts/")
        return speech.MODELS | {model.id: model.name for model in listed if speech.uses_library(model.id)}

    async def pronunciations(self) -> list[Pronunciation]:
        return [(written, said) for written, said in self._notes.get("pronunciations", ())]

    async def set_pronunciations(self, pronunciations: Sequence[Pronunciation]) -> None:
        tidy = {" ".join(written.split()): " ".join(said.split()) for written, said in pronunciations}
        if len(tidy) > MOST_PRONUNCIATIONS or any(
            len(a) + len(b) > LONGEST_PRONUNCIATION for a, b in tidy.items()
        ):
            raise StudioError(
                "too_large",
                f"There can be {MOST_PRONUNCIATIONS:,} pronunciations, "
                f"of {LONGEST_PRONUNCIATION} characters.",
            )
        if unsaid := [written or said for written, said in tidy.items() if bool(written) != bool(said)]:
            raise StudioError(
                "invalid_input", f"“{unsaid[0]}” needs both its spelling and its sound, as in SQL = sequel."
            )
        self._notes.set("pronunciations", [pair for pair in tidy.items() if pair[0]])

    async def preview(
        self, words: str, voice_id: str, may_download: bool = False, progress: Progress = unwatched
    ) -> tuple[Voice, Sound]:
        """A few words, said for free and with no job. A local voice stands in for a hosted one."""
        [wanted] = await self._voices.find([voice_id])
        voice = wanted if wanted and wanted.model_id else await self._stand_in_for(wanted)
        if voice.to_download and not may_download:
            size = size_text(voice.to_download)
            raise StudioError("not_downloaded", f"Hear it downloads {voice.name} first, which is {size}.")
        return voice, await self._voices.sample(voice, may_download, progress, sentence=words)

    async def _stand_in_for(self, hosted: Voice | None) -> Voice:
        """One in its language, and if possible one that is downloaded."""
        language = next(iter(hosted.languages if hosted else ()), "en")[:2]
        local = (voice for voice in await self._voices.listing(online=False) if voice.model_id)
        return min(local, key=lambda voice: (language not in voice.languages, voice.to_download))

    async def _plan(self, lines: Sequence[tuple[str, Line]], delivery: Delivery) -> Plan:
        voices = await self._found({voice_id for voice_id, _ in lines})
        planner = await self._planner(voices.values(), delivery)
        sayings = await asyncio.to_thread(
            lambda: [planner.line(voices[voice_id], line) for voice_id, line in lines]
        )
        return await self._with_jobs(sayings)

    async def quote(self, request: SpeechRequest, again: bool) -> Quote:
        quote = await self._quotes.of(request.model, request.values)
        reuse = ReusePolicy.UNDER_WAY if again else ReusePolicy.ANY
        return dataclasses.replace(
            quote, prompt=request.written or quote.prompt, task=SPEAK_TASK, key=request.key, reuse=reuse
        )

    async def _found(self, voice_ids: Collection[str]) -> dict[str, Voice | None]:
        return dict(zip(voice_ids, await self._voices.find([*voice_ids]), strict=True))

    async def _planner(self, voices: Collection[Voice | None], delivery: Delivery) -> SpeechPlanner:
        model_ids = {voice.model_id or delivery.hosted_model for voice in voices if voice}
        models = {model_id: await self._model(model_id) for model_id in model_ids}
        pronunciations = await self.pronunciations()
        outcomes = {
            key: each.message if isinstance(each, StudioError) else each for key, each in models.items()
        }
        setting = (outcomes, delivery, pronunciations)
        for earlier_setting, planner in self._planners:
            if earlier_setting == setting:
                return planner
        planner = SpeechPlanner(models, delivery, await asyncio.to_thread(Pronouncer, pronunciations))
        self._planners.append((setting, planner))
        return planner

    async def _model(self, model_id: str) -> Model | StudioError:
        """The model, or why it is out of reach. With no account a cached one serves, to find paid takes."""
        if not is_local(model_id) and not await self._account.load_key():
            return await self._models.at_hand(model_id) or failure("not_connected")
        try:
            return await asyncio.wait_for(self._models.get(model_id), MODEL_SECONDS)
        except TimeoutError:
            return StudioError("offline", "CoreSpeed is slow to answer.", retryable=True)
        except StudioError as error:
            return error

    async def _with_jobs(self, sayings: list[PlannedLine]) -> Plan:
        plan = Plan(sayings, {saying.request.key: {} for saying in sayings if saying.request})
        for job in await asyncio.to_thread(self._records.with_keys, plan.jobs):
            plan.note(job)
        for place, saying in enumerate([] if self._account.has_key else sayings):
            if saying.request and not saying.request.model.is_local and plan.unspoken([place]).requests:
                sayings[place] = saying._replace(
                    request=None, problem=failure("not_connected").message, remark=""
                )
        return plan
