"""The questions about one file or link, with their answers."""

import functools
from urllib.parse import parse_qsl, urlencode, urlsplit

from PySide6.QtCore import QEvent, QSettings, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from mediastudio.backends.readings import is_question
from mediastudio.jobs.job import Job, State
from mediastudio.jobs.readings import subject_of
from mediastudio.library.asset import Asset
from mediastudio.studio.events import Event, JobChanged, WordsChanged
from mediastudio.studio.questions import is_youtube
from mediastudio.transcripts.answer import Answer
from mediastudio.ui.link import Link, Slot
from mediastudio.ui.questions.cards import AnswerCard, WaitingCard
from mediastudio.ui.questions.form import QuestionForm
from mediastudio.ui.queue.actions import RunActions
from mediastudio.ui.queue.runs import Run
from mediastudio.ui.widgets.buttons import OnClick
from mediastudio.ui.widgets.labels import Label, Paragraph
from mediastudio.ui.widgets.layout import column, discard, scrolling
from mediastudio.ui.widgets.tasks import Tasks

MOST_SHOWN = 50


class AskPanel(QWidget):
    sought = Signal(float)

    def __init__(self, link: Link, remembered: QSettings, connect_account: OnClick) -> None:
        super().__init__()
        self._link, self._loading = link, Slot(self)
        self._subject: Asset | str | None = None
        self.cards: list[AnswerCard] = []
        self.waiting: dict[str, WaitingCard] = {}
        self.form, self.tasks = QuestionForm(link, remembered, connect_account), Tasks(margins=0)
        self._actions = RunActions(self, link, lambda _job: None, list)
        self._heading, self._advice = Label(role="heading"), Paragraph(role="muted")
        self._answers, self._jobs = column(spacing=8), column(spacing=8)
        column(self._advice, self._answers, self._jobs, None, on=(content := QWidget()))
        area = scrolling(content)
        column(self._heading, area, self.tasks, self.form, on=self).setStretchFactor(area, 1)
        area.verticalScrollBar().rangeChanged.connect(
            lambda _low, high: area.verticalScrollBar().setValue(high)
        )
        self.form.asked.connect(lambda: self._loading.start(self._load()))
        link.announced.connect(self._on_event)
        self.hide()

    @property
    def _key(self) -> str | None:
        return self._subject.id if isinstance(self._subject, Asset) else self._subject

    def show_subject(self, subject: Asset | str | None) -> None:
        before, self._subject = self._key, subject
        self.setVisible(subject is not None)
        if subject is None or before == self._key:
            return
        self._heading.setText("Ask about this file" if isinstance(subject, Asset) else "Ask about this link")
        self._show_answers([])
        while self.waiting:
            discard(self.waiting.popitem()[1])
        self.tasks.dismiss()
        self.form.show_subject(subject)
        self._loading.start(self._load())

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self.cards:  # A link's colour is in its text.
            self._show_answers([card.answer for card in self.cards])

    async def _load(self) -> None:
        run, studio = self._link.run, self._link.studio
        for job in await run(studio.jobs.listing(finished=0)):
            self._show_job(job)
        answers = (await run(studio.questions.about(self._key or "")))[-MOST_SHOWN:]
        if answers != [card.answer for card in self.cards]:
            self._show_answers(answers)
        for answered in self.waiting.keys() & {answer.id for answer in answers}:
            discard(self.waiting.pop(answered))
        self._advice.say(
            "" if answers or self.waiting else "Answers are kept here, and the library's search finds them."
        )

    def _on_event(self, event: Event) -> None:
        job = event.job if isinstance(event, JobChanged) and is_question(event.job.model_id) else None
        if job and job.state is not State.SUCCEEDED:
            self._show_job(job)
        elif self._subject and (job or isinstance(event, WordsChanged)):
            self._loading.start(self._load())

    def _show_answers(self, answers: list[Answer]) -> None:
        while self.cards:
            discard(self.cards.pop())
        asset = self._subject if isinstance(self._subject, Asset) else None
        duration = asset.info.duration if asset else None
        for answer in answers:
            self.cards.append(card := AnswerCard(answer, duration, has_times=bool(duration) or not asset))
            card.sought.connect(self._seek)
            card.going_on.connect(functools.partial(self.form.go_on, answer))
            card.deleted.connect(
                functools.partial(self.tasks.attempt, functools.partial(self._delete, answer))
            )
            self._answers.addWidget(card)

    def _show_job(self, job: Job) -> None:
        if not is_question(job.model_id) or subject_of(job) != self._key:
            return
        if (shown := self.waiting.get(job.id)) and shown.job.revision >= job.revision:
            if shown.job.revision == job.revision:
                shown.show_job(job)
            return
        if shown:
            discard(self.waiting.pop(job.id))
        if job.state is not State.CANCELED:
            run = Run(job.id, (job,))
            offers = self._actions.offers(run) or [("Cancel", functools.partial(self._actions.cancel, run))]
            self.waiting[job.id] = WaitingCard(job, offers)
            self._jobs.addWidget(self.waiting[job.id])
            self._advice.say("")

    def _seek(self, seconds: float) -> None:
        if isinstance(self._subject, str):
            QDesktopServices.openUrl(QUrl(link_at(self._subject, seconds)))
        else:
            self.sought.emit(seconds)

    async def _delete(self, answer: Answer) -> None:
        run, questions = self._link.run, self._link.studio.questions

        async def undo() -> None:
            await run(questions.put_back(answer))
            self.tasks.dismiss()

        await run(questions.delete(answer))
        self.tasks.say("Deleted the answer.", ("Undo", lambda: self.tasks.attempt(undo)))


def link_at(link: str, seconds: float) -> str:
    parts = urlsplit(link)
    if not is_youtube(link):
        return parts._replace(fragment=f"t={seconds:.0f}").geturl()
    return parts._replace(query=urlencode(dict(parse_qsl(parts.query)) | {"t": f"{seconds:.0f}"})).geturl()
