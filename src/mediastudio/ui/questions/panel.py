"""The questions about one file or link, with their answers."""

import functools
from urllib.parse import parse_qsl, urlencode, urlsplit

from PySide6.QtCore import QEvent, QSettings, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from mediastudio.jobs.job import Job, ResultView, State
from mediastudio.library.asset import Asset
from mediastudio.studio.events import Event, JobChanged, WordsChanged
from mediastudio.studio.tasks.text_task import subject_of
from mediastudio.studio.transcripts.questions import is_youtube
from mediastudio.transcripts.answer import Answer
from mediastudio.ui.questions.cards import AnswerCard, WaitingCard
from mediastudio.ui.questions.form import QuestionForm
from mediastudio.ui.queue.actions import QueueActions
from mediastudio.ui.queue.entries import QueueEntry
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.widgets.buttons import OnClick
from mediastudio.ui.widgets.labels import Label, WrappingLabel
from mediastudio.ui.widgets.layout import column, discard, scrolling
from mediastudio.ui.widgets.status_area import StatusArea

MOST_SHOWN = 50


class AskPanel(QWidget):
    sought = Signal(float)

    def __init__(
        self, link: StudioLink, window_settings: QSettings, connect_account: OnClick, *above: QWidget
    ) -> None:
        """The widgets in `above` scroll away with the answers, which leaves the answers more room."""
        super().__init__()
        self._link = link
        self._loading_task = LatestTask(self)
        self._subject: Asset | str | None = None
        self.cards: list[AnswerCard] = []
        self.waiting: dict[str, WaitingCard] = {}
        # Failed questions about any subject, kept until they are retried or dismissed.
        self._failed: dict[str, Job] = {}
        self._shows_latest = True
        self.form = QuestionForm(link, window_settings, connect_account)
        self.status_area = StatusArea(margins=0)
        self._actions = QueueActions(self, link)
        self._heading = Label(role="heading")
        self._advice = WrappingLabel(role="muted")
        self._answers = column(spacing=8)
        self._jobs = column(spacing=8)
        asked = column(self._heading, self._advice, self._answers, self._jobs, None)
        content = QWidget()
        column(*above, asked, on=content, spacing=16).setStretchFactor(asked, 1)
        self._area = area = scrolling(content)
        column(area, self.status_area, self.form, on=self).setStretchFactor(area, 1)
        self.status_area.setFocusProxy(self.form.question)
        area.verticalScrollBar().rangeChanged.connect(self._scroll_to_latest)
        area.verticalScrollBar().actionTriggered.connect(self._stop_following_latest)
        self.form.asked.connect(self._on_asked)
        link.announced.connect(self._on_event)

    @property
    def _key(self) -> str | None:
        return self._subject.id if isinstance(self._subject, Asset) else self._subject

    def show_subject(self, subject: Asset | str | None) -> None:
        before = self._key
        self._subject = subject
        if subject is None or before == self._key:
            return
        self._heading.setText("Ask about this file" if isinstance(subject, Asset) else "Ask about this link")
        self._shows_latest = True
        self._show_answers([])
        while self.waiting:
            discard(self.waiting.popitem()[1])
        self.status_area.dismiss()
        self.form.show_subject(subject)
        self._loading_task.start(self._load())

    def note(self, job: Job) -> None:
        """Takes in a job's new state. A job that succeeded keeps its card until its answer is loaded."""
        self._failed.pop(job.id, None)
        if job.state is State.FAILED:
            self._failed[job.id] = job
        if job.state is not State.SUCCEEDED:
            self._show_job(job)

    def changeEvent(self, event: QEvent) -> None:
        # The colour of a link is written into the HTML, so a new theme needs new text.
        if event.type() == QEvent.Type.StyleChange and self.cards:
            for card in self.cards:
                card.show_answer()

    async def _load(self) -> None:
        run = self._link.run
        studio = self._link.studio
        for job in [*await run(studio.jobs.listing(finished=0)), *self._failed.values()]:
            self._show_job(job)
        answers = (await run(studio.questions.about(self._key or "")))[-MOST_SHOWN:]
        self._show_answers(answers)
        for answered in self.waiting.keys() & {answer.id for answer in answers}:
            discard(self.waiting.pop(answered))
        self._advice.say("" if answers or self.waiting else self._advice_text())

    def _advice_text(self) -> str:
        finder = "the library's search" if isinstance(self._subject, Asset) else "the search on the left"
        return f"Answers are kept here, and {finder} finds them."

    def _on_event(self, event: Event) -> None:
        job = (
            event.job
            if isinstance(event, JobChanged) and event.job.traits.view is ResultView.ANSWER
            else None
        )
        if job:
            self.note(job)
        if self._subject and ((job and job.is_finished) or isinstance(event, WordsChanged)):
            self._loading_task.start(self._load())

    def _on_asked(self) -> None:
        self._shows_latest = True
        self._loading_task.start(self._load())

    def _stop_following_latest(self) -> None:
        self._shows_latest = False

    def _scroll_to_latest(self) -> None:
        """Scrolls to the top of the latest card, which in a long answer is far from the end."""
        if self._shows_latest and (cards := [*self.cards, *self.waiting.values()]):
            self._area.verticalScrollBar().setValue(cards[-1].y())

    def _show_answers(self, answers: list[Answer]) -> None:
        """Cards that stay are left alone, with any text that is selected in them."""
        old = {card.answer.id: card for card in self.cards}
        self.cards = [
            old.pop(answer.id) if answer.id in old else self._new_card(answer) for answer in answers
        ]
        for card in old.values():
            discard(card)
        for place, card in enumerate(self.cards):
            if self._answers.indexOf(card) < 0:
                self._answers.insertWidget(place, card)

    def _new_card(self, answer: Answer) -> AnswerCard:
        asset = self._subject if isinstance(self._subject, Asset) else None
        duration = asset.info.duration if asset else None
        card = AnswerCard(answer, duration, has_times=bool(duration) or not asset)
        card.sought.connect(self._seek)
        card.going_on.connect(lambda: self.form.go_on(answer))
        card.deleted.connect(lambda: self.status_area.attempt(lambda: self._delete(answer)))
        return card

    def _show_job(self, job: Job) -> None:
        if job.traits.view is not ResultView.ANSWER or subject_of(job) != self._key:
            return
        shown = self.waiting.get(job.id)
        if shown and shown.job.revision >= job.revision:
            if shown.job.revision == job.revision:
                shown.show_job(job)
            return
        if shown:
            discard(self.waiting.pop(job.id))
        if job.state is not State.CANCELED:
            entry = QueueEntry(job.id, (job,))
            offers = self._actions.offers(entry) or [
                ("Cancel", functools.partial(self._actions.cancel, entry))
            ]
            if job.is_finished:
                offers.append(("Dismiss", functools.partial(self._dismiss, job.id)))
            self.waiting[job.id] = WaitingCard(job, offers)
            self._jobs.addWidget(self.waiting[job.id])
            self._advice.say("")

    def _dismiss(self, job_id: str) -> None:
        self._failed.pop(job_id, None)
        discard(self.waiting.pop(job_id))
        self._loading_task.start(self._load())

    def _seek(self, seconds: float) -> None:
        if isinstance(self._subject, str):
            QDesktopServices.openUrl(QUrl(link_at(self._subject, seconds)))
        else:
            self.sought.emit(seconds)

    async def _delete(self, answer: Answer) -> None:
        run = self._link.run
        questions = self._link.studio.questions

        async def undo() -> None:
            await run(questions.put_back(answer))
            self.status_area.dismiss()

        self._stop_following_latest()
        await run(questions.delete(answer))
        self.status_area.say("Deleted the answer.", ("Undo", lambda: self.status_area.attempt(undo)))


def link_at(link: str, seconds: float) -> str:
    parts = urlsplit(link)
    if not is_youtube(link):
        return parts._replace(fragment=f"t={seconds:.0f}").geturl()
    return parts._replace(query=urlencode(dict(parse_qsl(parts.query)) | {"t": f"{seconds:.0f}"})).geturl()
