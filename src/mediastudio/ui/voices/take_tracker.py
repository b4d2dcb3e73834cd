"""Keeping a speech plan up to date as its jobs change, and measuring the sounds of its takes."""

from contextlib import suppress
from decimal import Decimal

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from mediastudio.errors import StudioError
from mediastudio.jobs.job import SPEAK_TASK, Job, State
from mediastudio.runs.run import Consent
from mediastudio.studio.events import ConnectionChanged, Event, JobChanged, LibraryChanged, VoicesChanged
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.widgets.consent import with_consent
from mediastudio.ui.widgets.price_button import PriceButton
from mediastudio.voices.plan import Plan, SpeechPrice
from mediastudio.voices.sounds import Sound


class TakeTracker(QObject):
    changed = Signal()
    outdated = Signal()  # The same words might now be planned otherwise.

    def __init__(self, link: StudioLink, parent: QObject) -> None:
        super().__init__(parent)
        self.plan = Plan()
        self._link = link
        self._sounds: dict[str, Sound | None] = {}
        self._wanted: dict[str, Job] = {}
        self._recent: dict[str, Job] = {}  # Job changes that a plan still being made may have missed.
        self._measuring_task = LatestTask(self)
        self._change_timer = QTimer(self, singleShot=True, interval=200)
        self._change_timer.timeout.connect(self.changed)
        link.announced.connect(self._on_event)

    def use(self, plan: Plan) -> None:
        for job in self._recent.values():
            plan.note(job)
        self.plan = plan
        self._recent = {}
        self.changed.emit()

    def sound(self, take: Job | None) -> Sound | None:
        """A take's sound, or None until it has been measured. `changed` is emitted when it has."""
        if take and take.id not in self._sounds:
            self._wanted[take.id] = take
            if not self._measuring_task.is_busy:
                self._measuring_task.start(self._measure())
        return self._sounds.get(take.id) if take else None

    def step_text(self, job: Job) -> str:
        if job.needs_person:
            return "See the queue"
        is_download = job.is_local and job.progress and job.progress.text.startswith("Downloading")
        return "Waiting" if job.state is State.QUEUED else "Downloading" if is_download else "Speaking"

    def show_progress(self, button: PriceButton) -> None:
        """Shows how many takes remain. It names no voice, so it can be shown in a blind audition."""
        steps = [self.step_text(job) for job in self.plan.coming()]
        words = "Downloading a voice" if "Downloading" in steps else "Speaking"
        button.show_cost(f"{len(steps):,} to go", enabled=False, words=words)

    async def speak(
        self, parent: QWidget, price: SpeechPrice, is_price_shown: bool, again: bool = False
    ) -> bool:
        """Queues the requests in `price`. Returns False if the gate asked, and the person said no."""
        consent = Consent(shown_credits=None if is_price_shown else Decimal(0))
        speech_jobs = self._link.studio.speech_jobs
        jobs = await with_consent(
            parent,
            self._link,
            lambda consent: speech_jobs.speak(price, again, consent=consent),
            title="Speak with a hosted voice?",
            yes="Speak",
            consent=consent,
        )
        for job in jobs or ():
            self.plan.note(job)
        return jobs is not None

    async def _measure(self) -> None:
        while self._wanted:
            take = next(iter(self._wanted.values()))
            sound = None
            with suppress(StudioError):  # Playing it will say what is wrong.
                sound = await self._link.run(self._link.studio.voices.sound_of(take.assets[0]))
            self._sounds[self._wanted.pop(take.id).id] = sound
            self._announce_change_soon()

    def _announce_change_soon(self) -> None:
        if not self._change_timer.isActive():
            self._change_timer.start()

    def _stage_of(self, job: Job) -> tuple[State, str]:
        return job.state, self.step_text(job)

    def _on_event(self, event: Event) -> None:
        if isinstance(event, JobChanged) and event.job.task == SPEAK_TASK:
            earlier = self._recent.get(event.job.id)
            self._recent[event.job.id] = event.job
            is_news = not earlier or self._stage_of(earlier) != self._stage_of(event.job)
            if self.plan.note(event.job) and is_news:
                self._announce_change_soon()
        elif isinstance(event, VoicesChanged | ConnectionChanged) or (
            isinstance(event, LibraryChanged) and event.affects_jobs
        ):
            self._recent = {}
            self.outdated.emit()
