"""Keeping a speech plan up to date as its jobs change, and measuring the sounds of its takes."""

from collections.abc import Collection
from contextlib import suppress
from decimal import Decimal
from typing import NamedTuple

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


class TakeState(NamedTuple):
    """What a plan says of one line, kept so that a book's totals are quick to add up."""

    takes: list[Job]
    under_way: Job | None
    trouble: str
    is_unspoken: bool


_NEVER_TRIED = TakeState(takes=[], under_way=None, trouble="", is_unspoken=True)


class TakeTracker(QObject):
    changed = Signal()
    outdated = Signal()  # The same words might now be planned otherwise.

    def __init__(self, link: StudioLink, parent: QObject) -> None:
        super().__init__(parent)
        self.plan = Plan()
        self._link = link
        self._sounds: dict[str, Sound | None] = {}
        self._states: dict[str, TakeState] = {}  # By the key of the request.
        self.changed_keys: set[str] = set()  # Of requests with news. Whoever adds up the totals empties it.
        self._wanted: dict[str, Job] = {}
        self._recent: dict[str, Job] = {}  # Job changes that a plan still being made may have missed.
        self._measuring_task = LatestTask(self)
        self._change_timer = QTimer(self, singleShot=True, interval=200)
        self._change_timer.timeout.connect(self.changed)
        link.announced.connect(self._on_event)

    def use(self, plan: Plan) -> None:
        if plan.jobs is not self.plan.jobs:
            self._states = {}
        self.plan = plan
        for job in self._recent.values():
            self._note(job)
        self._recent = {}
        self.changed.emit()

    def state_of(self, place: int) -> TakeState:
        saying = self.plan.sayings[place]
        if not saying.request:
            return TakeState(takes=[], under_way=None, trouble=saying.problem, is_unspoken=False)
        if (state := self._states.get(saying.request.key)) is None:
            state = self._states[saying.request.key] = self._read_state(place, saying.request.key)
        return state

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

    def show_progress(self, button: PriceButton, coming: Collection[Job] | None = None) -> None:
        """Shows how many takes remain. It names no voice, so it can be shown in a blind audition."""
        steps = [self.step_text(job) for job in (self.plan.coming() if coming is None else coming)]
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
            self._note(job)
        return jobs is not None

    def _read_state(self, place: int, key: str) -> TakeState:
        plan = self.plan
        if not plan.jobs[key]:
            return _NEVER_TRIED
        return TakeState(
            takes=plan.takes(place),
            under_way=plan.under_way(place),
            trouble=plan.trouble(place),
            is_unspoken=bool(plan.unspoken([place]).requests),
        )

    def _note(self, job: Job) -> bool:
        if job.key and self._states.pop(job.key, None):
            self.changed_keys.add(job.key)
        return self.plan.note(job)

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
            if self._note(event.job) and is_news:
                self._announce_change_soon()
        elif isinstance(event, VoicesChanged | ConnectionChanged) or (
            isinstance(event, LibraryChanged) and event.affects_jobs
        ):
            self._recent = {}
            self.outdated.emit()
