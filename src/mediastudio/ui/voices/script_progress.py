"""How much of some lines is spoken, how long they are, and what the rest would cost."""

import dataclasses
import functools
import time
from collections.abc import Iterable

from PySide6.QtCore import QObject, QTimer, Signal

from mediastudio.backends.models import ModelUse
from mediastudio.jobs.job import Job
from mediastudio.library.amounts import counted
from mediastudio.ui.voices.draft import ScriptDraft
from mediastudio.voices.plan import PlannedLine, SpeechPrice, SpeechRequest
from mediastudio.voices.script import Line, Script
from mediastudio.voices.script_editing import Lines

LETTERS_A_SECOND = 15
SLICE_SECONDS = 0.008  # After adding up for this long, the window gets a turn.


@dataclasses.dataclass
class SpeechProgress:
    lines: int = 0  # Those that have something to say.
    spoken: int = 0
    seconds: float = 0  # With a guess for each line that has no take.
    unspoken: dict[str, SpeechRequest] = dataclasses.field(default_factory=dict)  # By key.
    coming: dict[str, Job] = dataclasses.field(default_factory=dict)  # By id.
    troubled: list[int] = dataclasses.field(default_factory=list)  # Counted from the page's first line.
    keys: set[str] = dataclasses.field(default_factory=set)

    @functools.cached_property
    def price(self) -> SpeechPrice:
        return SpeechPrice(list(self.unspoken.values()))

    @functools.cached_property
    def model_uses(self) -> list[ModelUse]:
        return self.price.model_uses

    @functools.cached_property
    def cost(self) -> str:
        return self.price.short

    @property
    def is_done(self) -> bool:
        return self.spoken == self.lines > 0


class ScriptProgress(QObject):
    """The progress of each page of the open script. Only a page that has changed is added up again."""

    changed = Signal()

    def __init__(self, draft: ScriptDraft) -> None:
        super().__init__(draft)
        self._draft = draft
        self.pages: list[SpeechProgress] = []
        self.total = SpeechProgress()
        self._script: Script | None = None  # The one that `pages` is for.
        self._jobs = draft.takes.plan.jobs
        self._known: dict[Lines, tuple[list[PlannedLine], SpeechProgress]] = {}
        self._resume_timer = QTimer(self, singleShot=True, interval=1)
        self._resume_timer.timeout.connect(self._update)
        draft.takes.changed.connect(self._update)
        draft.opened.connect(self._forget)

    @property
    def is_current(self) -> bool:
        return self._script is self._draft.script

    def _forget(self) -> None:
        self.pages = []
        self.total = SpeechProgress()
        self._script = None

    def _update(self) -> None:
        draft = self._draft
        script = draft.script
        plan = draft.takes.plan
        if draft.planned is not script or not plan.sayings:
            return  # The script is being typed in, and its next plan brings us here again.
        self._drop_outdated()
        deadline = time.perf_counter() + SLICE_SECONDS
        known = {}
        pages = []
        for page in draft.pages:
            # The line after a page sets the page's last pause.
            lines = script.lines[page.places.start : page.places.stop + 1]
            sayings = plan.sayings[page.places.start : page.places.stop]
            if (earlier := self._known.get(lines)) is None or earlier[0] != sayings:
                earlier = self._known[lines] = (sayings, _progress_of(draft, page.places))
                if len(draft.pages) > 1 and time.perf_counter() > deadline:
                    self._resume_timer.start()
                    return
            known[lines] = earlier
            pages.append(earlier[1])
        self._known = known
        self._script = script
        self.pages = pages
        self.total = _total_of(pages)
        self.changed.emit()

    def _drop_outdated(self) -> None:
        takes = self._draft.takes
        if takes.plan.jobs is not self._jobs:
            self._jobs = takes.plan.jobs
            self._known = {}
        for lines, (_sayings, progress) in list(self._known.items()):
            if not progress.keys.isdisjoint(takes.changed_keys):
                del self._known[lines]
        takes.changed_keys.clear()


def pauses_on(script: Script, page: range) -> list[float]:
    return dataclasses.replace(script, lines=script.lines[page.start : page.stop + 1]).pauses()[: len(page)]


def take_of(line: Line, takes: list[Job]) -> Job | None:
    if len(takes) < 2:
        return takes[0] if takes else None
    return next((job for job in takes if job.id == line.take), takes[-1])


def seconds_of(line: Line, take: Job | None) -> float:
    return (take.assets[0].info.duration or 0) if take else len(line.text) / LETTERS_A_SECOND


def length_text(seconds: float) -> str:
    minutes = round(seconds / 60)
    if minutes < 1:
        return "under a minute"
    return f"about {counted(minutes, 'minute')}" if minutes < 100 else f"about {seconds / 3600:.1f} hours"


def _total_of(parts: Iterable[SpeechProgress]) -> SpeechProgress:
    total = SpeechProgress()
    for part in parts:
        total.lines += part.lines
        total.spoken += part.spoken
        total.seconds += part.seconds
        total.unspoken |= part.unspoken
        total.coming |= part.coming
    return total


def _progress_of(draft: ScriptDraft, places: range) -> SpeechProgress:
    progress = SpeechProgress()
    lines = draft.planned.lines
    sayings = draft.takes.plan.sayings
    for place, pause in zip(places, pauses_on(draft.planned, places), strict=True):
        request = sayings[place].request
        state = draft.takes.state_of(place)
        if not (request or state.trouble):
            continue
        progress.lines += 1
        progress.seconds += seconds_of(lines[place], take_of(lines[place], state.takes)) + pause
        if state.takes:
            progress.spoken += 1
        if state.under_way:
            progress.coming[state.under_way.id] = state.under_way
        if request:
            progress.keys.add(request.key)
        if request and state.is_unspoken:
            progress.unspoken[request.key] = request
        if state.trouble:
            progress.troubled.append(place - places.start)
    return progress
