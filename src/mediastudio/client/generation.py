"""Running a model."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from mediastudio.catalog.form import Form
from mediastudio.client.arguments import as_list, check_at_least
from mediastudio.client.assets import as_json
from mediastudio.client.connection import Confirm, Feature
from mediastudio.client.jobs import Job, public_job, start_run, wait_for_success
from mediastudio.client.spending import Estimate, estimate_of
from mediastudio.runs.run import RunPlan
from mediastudio.studio.jobs.quotes import Variations
from mediastudio.studio.requests.speech import speech_model_id, speech_values, with_speaker_marks


class GenerateMethods(Feature):
    def generate(
        self, model: str, input: Mapping[str, Any], *, confirm: Confirm = False, wait: bool = True
    ) -> Job:
        """Runs a model. A file field takes an `Asset`, its id, a path or an https link.

        Raises `JobError` unless the job succeeds. With `wait=False` it returns as soon as the job is queued.
        """
        [job] = self._start(self._plan(model, input, Variations()), confirm, wait)
        return job

    def variations(
        self,
        model: str,
        input: Mapping[str, Any],
        *,
        seeds: int = 0,
        prompts: Sequence[str] = (),
        other_models: Sequence[str] = (),
        confirm: Confirm = False,
        wait: bool = True,
    ) -> list[Job]:
        """Each model runs each prompt with that many random seeds. They are confirmed once, for the total."""
        vary = Variations(seeds=seeds, prompts=as_list(prompts), other_models=as_list(other_models))
        return self._start(self._plan(model, input, vary), confirm, wait)

    def estimate(
        self,
        model: str,
        input: Mapping[str, Any],
        *,
        seeds: int = 0,
        prompts: Sequence[str] = (),
        other_models: Sequence[str] = (),
    ) -> Estimate:
        """Checks and prices what `generate` or `variations` would run, and queues nothing."""
        vary = Variations(seeds=seeds, prompts=as_list(prompts), other_models=as_list(other_models))
        return estimate_of(self._connection, self._plan(model, input, vary))

    def speak(
        self,
        text: str,
        voice: str | Sequence[str] = (),
        *,
        model: str | None = None,
        confirm: Confirm = False,
        wait: bool = True,
    ) -> Job:
        """Speech in one call. With a voice for each speaker, `Name: line` is dialogue."""
        voices = as_list(voice)
        model_id = self._connection.run(speech_model_id(self._studio, voices, model))
        schema = self._connection.run(self._studio.models.get(model_id)).input_schema
        values = speech_values(Form(schema or {}), with_speaker_marks(text, len(voices)), voices)
        return self.generate(model_id, values, confirm=confirm, wait=wait)

    def _plan(self, model: str, input: Mapping[str, Any], vary: Variations) -> RunPlan:
        check_at_least(0, seeds=vary.seeds)
        run = self._connection.run
        for model_id in (model, *vary.other_models):
            run(self._studio.models.get(model_id, fresh=True))  # So that the price is today's.
        group = run(self._studio.jobs.quote_group(model, as_json(input), vary, paths_from=Path.cwd()))
        for remark in dict.fromkeys(quote.remark for quote in group.quotes if quote.remark):
            self._connection.warn(remark)
        return RunPlan.of(group.quotes)

    def _start(self, plan: RunPlan, confirm: Confirm, wait: bool) -> list[Job]:
        jobs = start_run(self._connection, plan, confirm)
        if wait:
            jobs = wait_for_success(self._connection, [job.id for job in jobs])
        return [public_job(job, self._connection) for job in jobs]
