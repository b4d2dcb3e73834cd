"""Joins the browser, the form and the stage, and keeps each model's draft."""

import asyncio
import functools
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QWidget

from mediastudio.backends.models import Model
from mediastudio.catalog.carry import carry
from mediastudio.catalog.form import Form, Values
from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job
from mediastudio.library.asset import PERSON, Asset
from mediastudio.library.recipes import Recipe
from mediastudio.studio.events import Event, JobChanged
from mediastudio.studio.start.work import Work
from mediastudio.ui.create.browser import ModelBrowser
from mediastudio.ui.create.form_panel import FormPanel
from mediastudio.ui.create.result_actions import ANIMATE, ResultActions
from mediastudio.ui.create.stage import Stage
from mediastudio.ui.create.use_as_input import Prefill, Prefilled, offer_uses, with_file
from mediastudio.ui.studio_link import LatestTask, StudioLink, spawn
from mediastudio.ui.widgets.dragging import Source

FIRST_MODEL = "local/speech/piper"
DRAFT_PAUSE = 0.4
FRAME = 0.016


class CreateWorkspace(QObject):
    wanted = Signal()  # Another workspace is filling the form, so Create should be shown.
    browser_wanted = Signal()
    model_shown = Signal()
    captions_requested = Signal(object)  # A video.
    transcript_requested = Signal(object)
    repeat_requested = Signal(object)  # A result, to be made again for other rows.

    def __init__(
        self, link: StudioLink, window_settings: QSettings, connect_account: Callable[[], None]
    ) -> None:
        super().__init__()
        self._link = link
        self._studio = link.studio
        self.browser = ModelBrowser(link, connect_account)
        self.panel = FormPanel(link, connect_account, lambda: self.browser.overview)
        self.stage: Stage = Stage(
            link, window_settings, steps_from=lambda job, asset: self._result_actions.steps_from(job, asset)
        )
        self._result_actions = ResultActions(
            self.stage,
            browser=self.browser,
            choose_model=self.choose,
            show_browser=self.browser_wanted.emit,
            add_captions=self.captions_requested.emit,
            open_transcript=self.transcript_requested.emit,
            repeat=self.repeat_requested.emit,
        )
        self._switching_task = LatestTask(self)
        self._saving_task = LatestTask(self)
        self._offering_task = LatestTask(self)
        self.started = asyncio.Event()  # The first form is filled, so another may take its place.
        self._awaited: set[str] = set()  # Jobs made here, whose results go on the stage.
        self.browser.chosen.connect(self._result_actions.choose_listed)
        self.panel.edited.connect(lambda: self._saving_task.start(self._save_draft(DRAFT_PAUSE)))
        self.panel.submitted.connect(self.await_job)
        self.panel.job_opened.connect(lambda job: self.open_jobs([job]))
        self.panel.star_toggled.connect(lambda: spawn(self._toggle_star()))
        self.stage.preview_form(self.panel.inputs)
        self.stage.reuse_requested.connect(self.reuse)
        self.stage.use_requested.connect(lambda asset: self.offer_uses(asset, self.stage.use_button))
        link.announced.connect(self._on_event)

    @property
    def model_id(self) -> str:
        return self.panel.model.id if self.panel.model else ""

    async def start(self) -> None:
        await asyncio.sleep(FRAME)  # The start page paints first, because the rest would hold it up.
        last = await self._link.run(self._studio.drafts.last_model())
        # Only a model with a cached schema is opened, so that the first form never waits for the service.
        model = await self._link.run(self._studio.models.at_hand(last or FIRST_MODEL))
        await self._show(model or await self._link.run(self._studio.models.get(FIRST_MODEL)))
        self.started.set()
        await self.browser.reload()
        self._show_star()
        self.panel.history.prompts = await self._link.run(self._studio.jobs.prompts())

    async def stop(self) -> None:
        self.stage.stop()
        await self._save_draft()

    def typed_draft(self) -> Work | None:
        """What the form holds, for the start page, if the person has put anything in it."""
        model = self.panel.model
        values = self.panel.inputs.values()
        if model is None or not values or values == _example(model, self.panel.form):
            return None
        prompt = self.panel.form.prompt_of(values) if isinstance(values, dict) else ""
        result = self.stage.asset if self.stage.job and self.stage.job.model_id == model.id else None
        return Work(
            "draft", model.id, name=prompt or model.name, state=f"Draft · {model.name}", picture=result
        )

    def show_latest(self, jobs: list[Job]) -> None:
        """Shows the latest result from before the restart, and follows the jobs that are unfinished."""
        jobs = [job for job in jobs if _is_for_stage(job)]
        self._awaited |= {job.id for job in jobs if not job.is_finished}
        self.panel.inputs.set_last_seed(
            next((job.input["seed"] for job in jobs if "seed" in job.input), None)
        )
        if self.stage.job is None and (latest := next((job for job in jobs if job.assets), None)):
            self.stage.show_jobs(
                [j for j in jobs if j is latest or (j.group_id and j.group_id == latest.group_id)]
            )

    def choose(self, model_id: str, prefill: Prefill | None = None) -> None:
        self._switching_task.start(self._switch(model_id, prefill))

    def open_jobs(self, jobs: list[Job]) -> None:
        self.stage.show_jobs(jobs, play=True)

    def show_steps(self, jobs: list[Job]) -> None:
        """Shows what the last of a workflow's steps made. `jobs` start with that step's."""
        if made := next((job for job in jobs if job.assets), None):
            self.open_jobs([made])

    def await_job(self, job: Job) -> None:
        """Puts the job's result on the stage when it comes."""
        self._awaited.add(job.id)
        spawn(self._catch_up(job.id))

    def reuse(self, job: Job) -> None:
        self.panel.expect_reuse(job)
        self.choose(job.model_id, lambda _form, _values: Prefilled(job.input))

    def reuse_recipe(self, recipe: Recipe) -> None:
        self.wanted.emit()
        self._switching_task.start(self._restore(recipe))

    def handle_drop(self, sources: list[Source]) -> None:
        self._offering_task.start(self._read_dropped(sources[0]))

    def offer_animators(self) -> None:
        """Does nothing unless a picture is on the stage."""
        if link := self.stage.steps.links.get(ANIMATE):
            link.click()

    def offer_uses(self, asset: Asset, anchor: QWidget) -> None:
        self._offering_task.start(self._offer_uses(asset, anchor))

    async def _read_dropped(self, source: Source) -> None:
        try:
            recipe = (
                await self._link.run(self._studio.recipes.of_file(source))
                if isinstance(source, Path)
                else None
            )
        except StudioError as error:
            self.panel.notice.say(error.message)
            return
        if recipe:
            self.reuse_recipe(recipe)
        else:
            name = source.name if isinstance(source, Path) else "That"
            self.panel.notice.say(
                f"{name} carries no recipe. To use it as an input, drop it on a file field."
            )

    async def _restore(self, recipe: Recipe) -> None:
        reuse = await self._link.run(self._studio.recipes.reuse(recipe))

        def prefill(form: Form, _values: Values) -> Prefilled:
            values, lacking = reuse.for_form(form)
            remark = f"Left out, as the library does not have it: {', '.join(lacking)}." if lacking else ""
            return Prefilled(values, remark)

        await self._switch(reuse.model_id, prefill)

    async def _switch(self, model_id: str, prefill: Prefill | None) -> None:
        self.browser.mark_chosen(model_id)
        self.panel.set_loading(True)
        models = self._studio.models
        try:
            cached = await self._link.run(models.at_hand(model_id))
            model = cached or await self._link.run(models.get(model_id))
        except StudioError as error:
            self.panel.set_loading(False)
            self.browser.mark_chosen(self.model_id)
            again = functools.partial(self.choose, model_id, prefill)
            self.panel.notice.say(f"Cannot open that model. {error.message}", ("Try again", again))
            return
        await self._show(model, prefill)
        self.panel.focus_form()
        if self._shows_example(model):
            self.panel.inputs.select_prompt()  # What the person types then replaces the example.
        await self._save_draft()
        if cached and not model.is_local and self._studio.account.has_key:
            await self._bring_up_to_date(model)

    async def _show(self, model: Model, prefill: Prefill | None = None) -> None:
        await self._save_draft()
        draft = await self._link.run(self._studio.drafts.get(model.id))
        form = Form(model.input_schema or {})
        values, summary = self._starting_values(model, form, draft)
        if prefill:
            values, summary = prefill(form, values if isinstance(values, dict) else {})
        self.panel.show_model(model, form, values)
        self.browser.mark_chosen(model.id)
        self.model_shown.emit()
        self._show_star()
        if form.is_shapeless:
            summary += " This model's schema names no fields, so write its input as JSON."
        if _overwrites_draft(draft, values, _example(model, form)):
            restore = functools.partial(self.choose, model.id, lambda _form, _values: Prefilled(draft))
            self.panel.notice.say(
                summary.strip() or "This replaced your draft.", ("Restore my earlier draft", restore)
            )
        else:
            self.panel.notice.say(summary.strip())

    def _shows_example(self, model: Model) -> bool:
        form = self.panel.form
        example = form.prompt_of(_example(model, form))
        values = self.panel.inputs.values()
        return bool(example) and isinstance(values, dict) and form.prompt_of(values) == example

    def _starting_values(self, model: Model, form: Form, draft: Any) -> tuple[Any, str]:
        """The model's own draft, overlaid with what fits from the form being left."""
        own = _example(model, form) if draft is None else draft
        leaving = self.panel.model
        typed = self.panel.inputs.values()
        if (
            leaving is None
            or leaving.id == model.id
            or not isinstance(typed, dict)
            or not isinstance(own, dict)
        ):
            return own, ""
        example = _example(leaving, self.panel.form)
        carried = carry(
            {name: v for name, v in typed.items() if example.get(name) != v}, self.panel.form, form
        )
        return own | carried.values, carried.summary()

    async def _bring_up_to_date(self, cached: Model) -> None:
        with suppress(StudioError):  # Offline, the cached form and rate are the best there is.
            model = await self._link.run(self._studio.models.get(cached.id, fresh=True))
            if model.input_schema == cached.input_schema:
                self.panel.update_model(model)
            else:
                self.panel.show_model(model, Form(model.input_schema or {}), self.panel.inputs.values())

    async def _save_draft(self, pause: float = 0) -> None:
        if pause:
            await asyncio.sleep(pause)
        if model := self.panel.model:
            await self._link.run(self._studio.drafts.save(model.id, self.panel.inputs.values()))

    def _show_star(self) -> None:
        self.panel.show_star(
            self.panel.model is not None and self.panel.model.id in self.browser.overview.starred
        )

    async def _toggle_star(self) -> None:
        if model := self.panel.model:
            starred = model.id not in self.browser.overview.starred
            await self._link.run(self._studio.models.set_starred(model.id, starred))
            self.panel.show_star(starred)

    async def _offer_uses(self, asset: Asset, anchor: QWidget) -> None:
        open_id = self.panel.model.id if self.panel.model else ""
        uses = await self._link.run(self._studio.models.uses_of(asset.kind, open_id))

        def use(model_id: str, name: str) -> None:
            self.wanted.emit()
            self.choose(model_id, lambda form, values: Prefilled(with_file(form, values, name, asset.id)))

        offer_uses(anchor, uses, use)

    async def _catch_up(self, job_id: str) -> None:
        """Reads the job once, because a quick job can finish before its id is known here."""
        self._on_event(JobChanged(await self._link.run(self._studio.jobs.get(job_id))))

    def _on_event(self, event: Event) -> None:
        if not isinstance(event, JobChanged):
            return
        job = event.job
        # A job that was retried or adopted is followed like a new one.
        if not job.is_finished and job.revision and _is_for_stage(job):
            self._awaited.add(job.id)
        if job.id in self._awaited:
            self.stage.follow(job)
            if job.is_finished:
                self._awaited.discard(job.id)


def _is_for_stage(job: Job) -> bool:
    """Neither an agent's job nor one of a workflow's many steps replaces what is on the stage."""
    return job.requester == PERSON and job.traits.takes_stage and not (job.step and job.run_name)


def _example(model: Model, form: Form) -> Values:
    """A local model starts with example text, so that one key press makes something."""
    has_example = model.is_local and form.prompt and form.prompt.examples
    return {form.prompt.name: form.prompt.examples[0]} if has_example and form.prompt else {}


def _overwrites_draft(draft: Any, values: Any, example: Values) -> bool:
    """Whether showing `values` overwrites something that the person had typed."""
    if not isinstance(draft, dict) or not isinstance(values, dict):
        return draft is not None and draft != values
    return any(value not in (values.get(name), example.get(name)) for name, value in draft.items())
