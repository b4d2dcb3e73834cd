"""Where a question is typed, with the part of a video to look at and the price."""

import asyncio
import functools
from decimal import Decimal

from PySide6.QtCore import QSettings, Signal
from PySide6.QtWidgets import QWidget

from mediastudio.catalog.money import read_credits
from mediastudio.errors import StudioError
from mediastudio.jobs.quote import Quote
from mediastudio.library.asset import Asset
from mediastudio.runs.run import Consent, RunPlan
from mediastudio.studio.events import ConnectionChanged, Event
from mediastudio.studio.transcripts.questions import LONGEST_QUESTION, VideoRange
from mediastudio.transcripts.answer import Answer
from mediastudio.transcripts.times import clock, read_time
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.widgets.buttons import Chips, OnClick, button
from mediastudio.ui.widgets.consent import with_consent
from mediastudio.ui.widgets.download_notice import DownloadNotice
from mediastudio.ui.widgets.inputs import line_edit
from mediastudio.ui.widgets.layout import column, row
from mediastudio.ui.widgets.notice import Notice, Offer
from mediastudio.ui.widgets.price_button import PriceButton, cost_text

TYPING_PAUSE = 0.2
_OBSTACLES = {"not_connected": "Needs an account", "extra_required": "Needs the torch extra"}


class QuestionForm(QWidget):
    asked = Signal(object)  # The job.

    def __init__(self, link: StudioLink, window_settings: QSettings, connect_account: OnClick) -> None:
        super().__init__()
        self._link = link
        self._window_settings = window_settings
        self._connect_account = connect_account
        self._pricing_task = LatestTask(self)
        self._asking_task = LatestTask(self)
        self._subject: Asset | str | None = None
        self._obstacle: StudioError | None = None
        self._shown_credits: Decimal | None = None
        self.question = line_edit("Question", "Ask a question")
        self.notice = Notice()
        self.download_notice = DownloadNotice(link)
        self.question.setMaxLength(LONGEST_QUESTION + 1)
        self.question.setText(str(window_settings.value("question", "")))
        self.backend = Chips({"local": "Local", "hosted": "Hosted"}, self._on_backend)
        self.part_button = button("Only a part…", self._toggle_part, "link")
        self.start = line_edit("From", "From 0:00")
        self.end = line_edit("To", "To the end")
        self.credits = line_edit("Or for as long as these credits last", "Or credits")
        self.ask_button = PriceButton("Ask", 32)
        self._part = QWidget()
        row(self.start, self.end, self.credits, on=self._part, spacing=6)
        column(
            self.notice,
            self._part,
            row(self.backend, self.part_button),
            self.question,
            self.download_notice,
            self.ask_button,
            on=self,
        )
        self._part.hide()
        self._connect_signals()

    def show_subject(self, subject: Asset | str) -> None:
        self._subject = subject
        is_link = isinstance(subject, str)
        self.backend.buttons["local"].setEnabled(not is_link)
        self.backend.buttons[
            "hosted" if is_link else str(self._window_settings.value("asked", "local"))
        ].setChecked(True)
        self.part_button.setVisible(isinstance(subject, str) or subject.kind == "video")
        self._show_part(is_shown=False)

    def go_on(self, answer: Answer) -> None:
        """Fills in the next part of the video, of the same length. Its price is shown before it is asked."""
        start = answer.next_start or 0
        self._show_part(is_shown=True)
        self.question.selectAll()
        self.question.insert(answer.question)  # Unlike `setText`, this can be undone.
        self.start.setText(_time_text(start))
        self.end.setText(_time_text(2 * start - answer.start))
        self.question.setFocus()

    def _connect_signals(self) -> None:
        for edit in (self.start, self.end, self.credits):
            edit.textChanged.connect(lambda: self._price_again(TYPING_PAUSE))
        for edit in (self.question, self.start, self.end, self.credits):
            edit.returnPressed.connect(self.ask_button.click)
        self.question.textChanged.connect(lambda text: self._window_settings.setValue("question", text))
        self.question.textChanged.connect(lambda: self._say(self._obstacle))
        self.ask_button.clicked.connect(self._on_ask)
        self._link.announced.connect(self._on_event)

    def _on_event(self, event: Event) -> None:
        if isinstance(event, ConnectionChanged) and self._subject and not self._pricing_task.is_busy:
            self._price_again()

    def _on_backend(self) -> None:
        if isinstance(self._subject, Asset):
            self._window_settings.setValue("asked", self.backend.value)
        self._price_again()

    def _toggle_part(self) -> None:
        self._show_part(self._part.isHidden())
        if self._part.isVisible():
            self.start.setFocus()
        else:
            self.question.setFocus()

    def _show_part(self, is_shown: bool) -> None:
        for edit in (self.start, self.end, self.credits):
            edit.clear()
        self._part.setVisible(is_shown)
        self.part_button.setText("All of it" if is_shown else "Only a part…")
        self._price_again()

    def _price_again(self, pause: float = 0) -> None:
        self.credits.setVisible(self.backend.value == "hosted")
        self.ask_button.show_cost("", enabled=False)
        self._pricing_task.start(self._price(pause))

    async def _quote(self, question: str, fresh: bool = False) -> Quote:
        assert self._subject
        start, end = (
            read_time(edit.text()) if edit.text().strip() else None for edit in (self.start, self.end)
        )
        has_budget = self.backend.value == "hosted" and self.credits.text().strip()
        window = VideoRange(
            start=start, end=end, credits=read_credits(self.credits.text()) if has_budget else None
        )
        return await self._link.run(
            self._link.studio.questions.quote(
                self._subject, question, self.backend.value, window, fresh=fresh
            )
        )

    async def _price(self, pause: float) -> None:
        await asyncio.sleep(pause)
        try:
            quote = await self._quote("?")  # The price does not depend on the question's words.
        except StudioError as error:
            self.ask_button.show_cost(_OBSTACLES.get(error.code, ""), enabled=False)
            self._obstacle = error
            self.download_notice.show_for([])
        else:
            self.ask_button.show_cost(cost_text(quote.model.price, quote.estimate), enabled=True)
            self._shown_credits = quote.estimate
            self._obstacle = None
            self.download_notice.show_for([quote.model_use])
        self._say(self._obstacle)

    def _say(self, error: StudioError | None) -> None:
        """Shows the error. Advice on installing waits for a typed question, to spare those who only read."""
        if error is None or (error.code == "extra_required" and not self.question.text()):
            self.notice.say("")
        else:
            self.notice.say(error.message, self._offer_for(error))

    def _offer_for(self, error: StudioError) -> Offer | None:
        if error.code == "extra_required":
            return "Use the hosted service", self.backend.buttons["hosted"].click
        return ("Connect CoreSpeed", self._connect_account) if error.code == "not_connected" else None

    def _on_ask(self) -> None:
        if not self.question.text().strip():
            self.question.setFocus()
        elif not self._asking_task.is_busy:
            self._asking_task.start(self._ask(self.question.text()))

    async def _ask(self, question: str, fresh: bool = False) -> None:
        try:
            plan = RunPlan.of([await self._quote(question, fresh)])
            started = await with_consent(
                self,
                self._link,
                functools.partial(self._link.studio.runs.start, [plan]),
                title="Ask CoreSpeed?",
                yes="Ask",
                consent=Consent(shown_credits=self._shown_credits),
            )
        except StudioError as error:
            self._say(error)
            return
        if started is None:
            return
        # The person may have begun typing the next question.
        self.question.setText(self.question.text().removeprefix(question))
        if started.price.reused:
            ask_again = (
                "Pay for a new answer",
                lambda: self._asking_task.start(self._ask(question, fresh=True)),
            )
            self.notice.say("You have asked this before, so it was not sent again.", ask_again)
        elif fresh:
            self.notice.say("")
        self.asked.emit(started.jobs[0])


def _time_text(seconds: float) -> str:
    return clock(seconds) + f"{seconds % 1:.2f}"[1:].rstrip("0").rstrip(".")
