"""Designing a voice at CoreSpeed, from a description."""

import asyncio
import functools

from mediastudio.backends.models import Voice
from mediastudio.catalog.money import estimate_text
from mediastudio.errors import StudioError
from mediastudio.jobs.quote import Quote
from mediastudio.studio.events import ConnectionChanged, Event
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.voices.design_page import DesignPage
from mediastudio.ui.voices.speaker import Speaker
from mediastudio.ui.widgets.buttons import OnClick, button
from mediastudio.ui.widgets.consent import with_consent
from mediastudio.ui.widgets.dialogs import field
from mediastudio.ui.widgets.inputs import TextBox, line_edit
from mediastudio.ui.widgets.layout import column, row
from mediastudio.ui.widgets.price_button import PriceButton

TYPING_PAUSE = 0.3
# Near the 150 characters allowed, since a longer sample makes a better clone.
USUAL_WORDS = (
    "The tide had turned before anyone thought to look for the boat. It was tied here an hour ago, "
    "so somebody has taken it, and they knew the channel."
)


class DescribePage(DesignPage):
    def __init__(self, link: StudioLink, speaker: Speaker, connect_account: OnClick) -> None:
        super().__init__(link, speaker)
        self._quoting_task = LatestTask(self)
        self._quote: Quote | None = None
        self.description = TextBox("Description")
        self.words = line_edit("What the samples say")
        self.description.setPlaceholderText(
            "A woman in her sixties, low and unhurried, with a trace of Scots"
        )
        self.description.setFixedHeight(64)
        self.words.setText(USUAL_WORDS)
        self.words.setCursorPosition(0)
        self.design_button = PriceButton("Design")
        self.connect_button = button("Connect CoreSpeed", connect_account, "link")
        fields = (field("Describe the voice", self.description), field("What the samples say", self.words))
        buttons = row(self.design_button, self.connect_button, None)
        column(*fields, buttons, self.samples, self.remark, None, self._saving_row, on=self, spacing=10)
        for signal in (self.description.textChanged, self.words.textChanged):
            signal.connect(lambda: self._price())
        self.design_button.clicked.connect(lambda: self._attempt(self._design))
        self._attempt(self._show_last_design)
        self._price()

    async def _show_last_design(self) -> None:
        """Shows the samples of the last design.

        They were paid for, so closing the dialog must not hide them.
        """
        if job := await self._link.run(self._link.studio.voice_design.last()):
            if not self.description.text():
                self.description.setPlainText(job.prompt)
            await self._follow(job, play=False)

    def _price(self) -> None:
        self._quote = None
        has_key = self._link.studio.account.has_key
        self.connect_button.setVisible(not has_key)
        self.design_button.show_cost("" if has_key else "needs an account", enabled=False)
        if has_key and not self.description.text().strip():
            self._quoting_task.cancel()
            self.design_button.show_cost("describe it first", enabled=False)
        elif has_key:
            self._quoting_task.start(self._get_quote())

    async def _get_quote(self) -> None:
        await asyncio.sleep(TYPING_PAUSE)
        try:
            quote = await self._link.run(
                self._link.studio.voice_design.quote(self.description.text(), self.words.text())
            )
        except StudioError as error:
            self._say(error.message, "error")
            return
        if self.remark.property("role") == "error":
            self._say("")
        self._quote = quote
        self.design_button.show_cost(
            "Cost not known" if quote.estimate is None else estimate_text(quote.estimate), enabled=True
        )

    async def _design(self) -> None:
        if self._quote is None:
            return
        submit = functools.partial(self._link.studio.voice_design.submit, self._quote)
        if job := await with_consent(self, self._link, submit, title="Design a voice?", yes="Design"):
            await self._follow(job, play=True)

    async def _make_voice(self) -> Voice:
        if not self.job or not self.samples.rows:
            raise StudioError("invalid_input", "Design some samples first, and choose one.")
        sample = self.job.assets[self.samples.current]
        return await self._link.run(
            self._link.studio.own_voices.add_designed(self.name.text(), self.job, sample)
        )

    def _on_event(self, event: Event) -> None:
        super()._on_event(event)
        if isinstance(event, ConnectionChanged) and not self._quote and not self._quoting_task.is_busy:
            self._price()
