"""How much of some lines is spoken, how long they are, and what the rest would cost."""

import dataclasses
from collections.abc import Iterable

from mediastudio.jobs.job import Job
from mediastudio.library.amounts import counted
from mediastudio.ui.voices.draft import ScriptDraft
from mediastudio.voices.plan import SpeechPrice, SpeechRequest
from mediastudio.voices.script import Line

LETTERS_A_SECOND = 15


@dataclasses.dataclass
class SpeechProgress:
    lines: int = 0  # Those that have something to say.
    spoken: int = 0
    seconds: float = 0  # With a guess for each line that has no take.
    unspoken: dict[str, SpeechRequest] = dataclasses.field(default_factory=dict)  # By key.
    coming: dict[str, Job] = dataclasses.field(default_factory=dict)  # By id.
    troubled: list[int] = dataclasses.field(default_factory=list)

    @property
    def price(self) -> SpeechPrice:
        return SpeechPrice(list(self.unspoken.values()))

    @property
    def is_done(self) -> bool:
        return self.spoken == self.lines > 0


def progress_of_pages(draft: ScriptDraft) -> list[SpeechProgress]:
    """One for each page. The draft must be planned."""
    pauses = draft.planned.pauses()
    return [_progress_of(draft, page.places, pauses) for page in draft.pages]


def total_of(parts: Iterable[SpeechProgress]) -> SpeechProgress:
    total = SpeechProgress()
    for part in parts:
        total.lines += part.lines
        total.spoken += part.spoken
        total.seconds += part.seconds
        total.unspoken |= part.unspoken
        total.coming |= part.coming
        total.troubled += part.troubled
    return total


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


def _progress_of(draft: ScriptDraft, places: range, pauses: list[float]) -> SpeechProgress:
    progress = SpeechProgress()
    lines = draft.planned.lines
    sayings = draft.takes.plan.sayings
    for place in places:
        request = sayings[place].request
        state = draft.takes.state_of(place)
        if not (request or state.trouble):
            continue
        progress.lines += 1
        progress.seconds += seconds_of(lines[place], take_of(lines[place], state.takes)) + pauses[place]
        if state.takes:
            progress.spoken += 1
        if state.under_way:
            progress.coming[state.under_way.id] = state.under_way
        if request and state.is_unspoken:
            progress.unspoken[request.key] = request
        if state.trouble:
            progress.troubled.append(place)
    return progress
