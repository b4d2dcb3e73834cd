"""The form pane: the chosen model, its input, and the Generate button."""

import dataclasses
import functools
import time
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from mediastudio.backends.models import Model, ModelUse
from mediastudio.catalog.estimate import estimate
from mediastudio.catalog.form import Form, Values
from mediastudio.catalog.labels import words
from mediastudio.catalog.money import rate_text
from mediastudio.catalog.overview import ModelOverview
from mediastudio.catalog.validation import Unparsed
from mediastudio.errors import InvalidInput, StudioError
from mediastudio.jobs.job import DEFAULT_TASK, Job
from mediastudio.jobs.quote import Quote
from mediastudio.runs.run import Consent, RunPlan
from mediastudio.studio.events import CatalogChanged, ConnectionChanged, Event
from mediastudio.studio.jobs.quotes import Variations
from mediastudio.ui.create.input_views import InputViews
from mediastudio.ui.keys import with_keys
from mediastudio.ui.studio_link import LatestTask, StudioLink, spawn
from mediastudio.ui.widgets.buttons import IconButton, button
from mediastudio.ui.widgets.consent import with_consent
from mediastudio.ui.widgets.dialogs import accepted
from mediastudio.ui.widgets.download_notice import DownloadNotice
from mediastudio.ui.widgets.labels import ElidedLabel, WrappingLabel, menu_text, tooltip
from mediastudio.ui.widgets.layout import column, row
from mediastudio.ui.widgets.menus import new_menu, pop_below
from mediastudio.ui.widgets.notice import Notice
from mediastudio.ui.widgets.price_button import PriceButton, cost_text

DOUBLE_CLICK_SECONDS = 0.8
PROMPTS_IN_MENU = 15


class PromptHistory:
    def __init__(self) -> None:
        self.prompts: list[str] = []  # The latest first.
        self._trail: list[str] = []
        self._place = 0

    def add(self, prompt: str) -> None:
        if prompt:
            self.prompts = [prompt, *(other for other in self.prompts if other != prompt)]
            self._trail = []

    def step(self, typed: str, steps_back: int) -> str:
        if not self._trail or typed != self._trail[self._place]:
            # The typed prompt stays first in the trail, ahead of any that was typed before it.
            self._trail = list(dict.fromkeys([typed, *filter(None, self._trail[:1]), *self.prompts]))
            self._place = 0
        self._place = max(0, min(len(self._trail) - 1, self._place + steps_back))
        return self._trail[self._place]


class FormPanel(QWidget):
    edited = Signal()
    submitted = Signal(object)  # The job.
    job_opened = Signal(object)
    star_toggled = Signal()
    sheet_made = Signal(object)  # Variations from a table of several columns, as a workflow.

    def __init__(
        self, link: StudioLink, connect_account: Callable[[], None], overview: Callable[[], ModelOverview]
    ) -> None:
        super().__init__()
        self._link = link
        self._overview = overview
        self._sending_task = LatestTask(self)
        self._batch_task = LatestTask(self)
        self.model: Model | None = None
        self.form = Form({})
        self.history = PromptHistory()
        self._is_loading = False
        self._last_sent: tuple[float, object] = (0.0, None)
        self.title = ElidedLabel(role="title")
        self.subtitle = ElidedLabel(role="muted")
        self.history_button = IconButton(
            "clock-counter-clockwise", with_keys("Earlier prompts (Alt+Up)"), self._offer_prompts
        )
        self.json_button = IconButton("brackets-curly", with_keys("JSON (Ctrl+J)"), self._toggle_json)
        self.json_button.setCheckable(True)
        self.star_button = IconButton("star", "Star this model", self.star_toggled.emit)
        self.card_button = IconButton("info", "About this model, and your record with it", self._show_card)
        self.variations_button = button("Variations…", self.vary, "link")
        self.notice = Notice(is_passing=True)
        self.batch_notice = Notice(is_passing=True)
        self._reused: Job | None = None  # Its input is about to be shown.
        self.inputs = InputViews(link)
        self.inputs.edited.connect(self._on_edited)
        self.error = WrappingLabel(role="error")
        self.download_notice = DownloadNotice(link)
        self.hint = WrappingLabel(role="muted")
        self.generate_button = PriceButton("Generate", 40)
        self.generate_button.clicked.connect(lambda: self.generate())
        self.connect_button = button("Connect CoreSpeed", connect_account, "link")
        self._lay_out()
        link.announced.connect(self._on_event)

    def show_model(self, model: Model, form: Form, draft: Any) -> None:
        self.form = form
        self.inputs.set_form(model, form, draft)
        self.json_button.setChecked(self.inputs.shows_json)
        self.history_button.setVisible(form.prompt is not None)
        self.error.say("")
        self.update_model(model)
        self.batch_notice.say("")
        self._batch_task.cancel()
        if self._reused and self._reused.model_id == model.id and self._reused.group_id:
            self._batch_task.start(self._offer_batch(self._reused))
        self._reused = None

    def expect_reuse(self, job: Job) -> None:
        """The next form holds this job's input. If the job is one of a batch, the rest are offered too."""
        self._reused = job

    def update_model(self, model: Model) -> None:
        """Shows a change that leaves the form as it is, such as a new rate."""
        self.model = model
        self.title.setText(model.name)
        self.title.setToolTip(tooltip(model.description))
        self.subtitle.setText(" · ".join(filter(None, [rate_text(model.price), words(model.category)])))
        self.subtitle.setToolTip(tooltip(f"{self.subtitle.text()}\n{model.id}"))
        self.set_loading(False)

    def set_loading(self, is_loading: bool) -> None:
        """Turns Generate off while a model loads, or it would spend on the model that was just left."""
        self._is_loading = is_loading
        self._show_cost()

    def show_star(self, starred: bool) -> None:
        if starred:
            self.star_button.set_icon("star-fill", "Unstar this model")
        else:
            self.star_button.set_icon("star", "Star this model")

    def focus_form(self) -> None:
        self.inputs.focus_first()

    def generate(self, front: bool = False) -> None:
        if self.model and self.generate_button.isEnabled() and not self._sending_task.is_busy:
            self._sending_task.start(self._generate(self.model, functools.partial(self._submit, front=front)))

    def vary(self) -> None:
        self._vary(earlier=None)

    def step_history(self, steps_back: int) -> None:
        values = self.inputs.values()
        if self.form.prompt and isinstance(values, dict):
            self._set_prompt(self.history.step(self.form.prompt_of(values), steps_back))

    def _lay_out(self) -> None:
        heading = row(self.title, None, self.history_button, self.json_button, self.star_button, spacing=2)
        top = column(
            column(heading, row(self.subtitle, None, self.card_button), spacing=0),
            self.notice,
            self.batch_notice,
            spacing=12,
            margins=(16, 16, 12, 0),
        )
        below = row(self.hint, self.connect_button, self.variations_button)
        bottom = column(
            self.error, self.download_notice, self.generate_button, below, spacing=6, margins=(16, 0, 16, 12)
        )
        column(top, self.inputs, bottom, on=self, spacing=10).setStretch(1, 1)
        self.connect_button.hide()
        below.setStretch(0, 1)

    def _vary(self, earlier: Variations | None) -> None:
        if self.model and self.generate_button.isEnabled() and not self._sending_task.is_busy:
            submit = functools.partial(self._submit_variations, earlier=earlier)
            self._sending_task.start(self._generate(self.model, submit))

    async def _offer_batch(self, job: Job) -> None:
        from mediastudio.ui.create.reused_batch import rows_in, variations_in

        if job.step:
            whole = f"“{job.run_name}”" if job.run_name else "a longer run"
            self.batch_notice.say(f"This is one step of {whole}, which is not changed here.")
            return
        jobs = await self._link.run(self._link.studio.jobs.in_group(job))
        if len(jobs) < 2 or job.task != DEFAULT_TASK:
            return

        def bring_back() -> None:
            if rows := rows_in(jobs, job.model_id, self.form):
                self._batch_task.start(self._open_rows(job, rows))
            else:
                self._vary(variations_in(jobs, job.model_id))

        self.batch_notice.say(
            f"This is one of {len(jobs):,} variations.", ("Bring them all back…", bring_back)
        )

    async def _open_rows(self, job: Job, rows: list[Values]) -> None:
        from mediastudio.workflows.tables import table_of_objects

        shared = {name: value for name, value in job.input.items() if name not in rows[0]}
        sources = self._link.studio.sheet_sources
        self.sheet_made.emit(
            await self._link.run(sources.from_variations(job.model_id, shared, table_of_objects(rows)))
        )

    async def _generate(self, model: Model, submit: Callable[[Model, Values], Awaitable[None]]) -> None:
        values = self.inputs.values()
        sent_at, sent = self._last_sent
        if sent == (model.id, values) and time.monotonic() - sent_at < DOUBLE_CLICK_SECONDS:
            return
        self.error.say("")
        try:
            if isinstance(values, Unparsed):
                raise StudioError("invalid_input", values.reason)
            await submit(model, values)
        except InvalidInput as error:
            unplaced = (
                self.inputs.show_problems(error.problems) if self._shown_model(model.id) else error.problems
            )
            way = (
                [with_keys("Mend this in the JSON view (Ctrl+J).")]
                if unplaced and not self.inputs.shows_json
                else []
            )
            self.error.say("\n".join([*map(str, unplaced[:5]), *way]))
        except StudioError as error:
            self.error.say(error.message)
        finally:
            self._show_cost()

    async def _submit(self, model: Model, values: Values, front: bool) -> None:
        jobs = self._link.studio.jobs
        self.hint.say("Checking the input")
        quote = await self._link.run(
            jobs.quote(model.id, self.form.with_seed(values), paths_from=Path.home())
        )
        self.inputs.show_problems([])
        if not await self._start(model, values, [quote], front=front):
            return
        self.notice.say(" ".join(filter(None, [quote.remark, quote.caution])))

    async def _submit_variations(self, model: Model, values: Values, earlier: Variations | None) -> None:
        from mediastudio.ui.create.variations_dialog import VariationsDialog

        dialog = VariationsDialog(
            self,
            self._link,
            overview=self._overview(),
            model=model,
            form=self.form,
            values=values,
            earlier=earlier,
        )
        if not await accepted(dialog):
            return
        if dialog.sheet:
            self.sheet_made.emit(dialog.sheet)
        elif dialog.quote:
            # The dialog showed the total, so the person is asked again only if that has changed.
            agreed = Consent(to_question=dialog.quote.cost_sentence)
            await self._start(model, values, dialog.quote.quotes, consent=agreed)

    async def _start(
        self,
        model: Model,
        values: Values,
        quotes: Sequence[Quote],
        front: bool = False,
        consent: Consent | None = None,
    ) -> bool:
        start = functools.partial(self._link.studio.runs.start, [RunPlan.of(quotes)], front=front)
        started = await with_consent(
            self, self._link, start, title=f"Run {model.name}?", yes="Generate", consent=consent
        )
        if started:
            self._on_sent(model, values, started.jobs)
        return started is not None

    def _on_sent(self, model: Model, values: Values, jobs: list[Job]) -> None:
        self._last_sent = time.monotonic(), (model.id, values)
        self.notice.say("")
        self.batch_notice.say("")
        self.history.add(jobs[0].prompt)
        self.inputs.set_last_seed(jobs[-1].input.get("seed"))
        for job in jobs:
            self.submitted.emit(job)

    def _show_card(self) -> None:
        if self.model:
            from mediastudio.ui.create.model_card import show_model_card

            spawn(show_model_card(self.subtitle, self._link, self.model, self.job_opened.emit))

    def _show_cost(self) -> None:
        if self.model is None:
            return
        values = self.inputs.values()
        price = self.model.price
        credits = estimate(price, self.form, values) if isinstance(values, dict) else None
        needs_key = not self.model.is_local and not self._link.studio.account.has_key
        reasons = {
            "Loading the model": self._is_loading,
            "Hosted models need an account.": needs_key,
            "CoreSpeed has no rate for this model now, so it cannot run.": price is None,
        }
        reason = next((text for text, applies in reasons.items() if applies), "")
        self.generate_button.show_cost(cost_text(price, credits), enabled=not reason)
        is_open_ended = credits is None and isinstance(values, dict)
        self.hint.say(
            reason
            or ("The total is known only afterwards · " if is_open_ended else "") + with_keys("Ctrl+Enter")
        )
        self.connect_button.setVisible(needs_key)
        use = ModelUse(self.model.id, values if isinstance(values, dict) else {})
        self.download_notice.show_for([use] if self.model.is_local else [])
        self.variations_button.setVisible(not reason)

    def _toggle_json(self) -> None:
        self.inputs.show_json(self.json_button.isChecked())
        self.json_button.setChecked(self.inputs.shows_json)
        self.focus_form()
        values = self.inputs.values()
        self.error.say(values.reason if isinstance(values, Unparsed) else "")

    def _offer_prompts(self) -> None:
        menu = new_menu(self)
        for prompt in self.history.prompts[:PROMPTS_IN_MENU]:
            menu.addAction(menu_text(prompt), functools.partial(self._pick_prompt, prompt))
        if menu.isEmpty():
            menu.addAction("No earlier prompts yet").setEnabled(False)
        pop_below(menu, self.history_button)

    def _pick_prompt(self, prompt: str) -> None:
        self.step_history(0)  # Keeps what is typed within reach of Alt+Up.
        self._set_prompt(prompt)

    def _set_prompt(self, prompt: str) -> None:
        values = self.inputs.values()
        if self.form.prompt and isinstance(values, dict):
            others = {name: value for name, value in values.items() if name != self.form.prompt.name}
            self.inputs.load({self.form.prompt.name: prompt} | others if prompt else others)
            self._on_edited()

    def _on_edited(self) -> None:
        self.error.say("")
        self._show_cost()
        self.edited.emit()

    def _on_event(self, event: Event) -> None:
        if isinstance(event, ConnectionChanged):
            self._show_cost()
        elif isinstance(event, CatalogChanged) and self.model and not self.model.is_local:
            spawn(self._follow_rate(self.model.id))

    async def _follow_rate(self, model_id: str) -> None:
        known = await self._link.run(self._link.studio.models.at_hand(model_id))
        if known and (shown := self._shown_model(model_id)) and not self._is_loading:
            self.update_model(dataclasses.replace(shown, price=known.price))

    def _shown_model(self, model_id: str) -> Model | None:
        """The model that is shown, if it has that id. A new rate makes a new object, so ids are compared."""
        return self.model if self.model and self.model.id == model_id else None
