"""What is to be said, what has been said already, and what the rest would cost.

A take is a job whose key comes from what it says. So the same words in the same voice are found
again after an undo, a restart or a crash, and are never paid for twice unasked.
"""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from mediastudio.backends.models import Model, ModelUse
from mediastudio.backends.reading.changes import TextChange
from mediastudio.catalog.form import Values
from mediastudio.catalog.money import amount_text, credits_text, with_surcharge
from mediastudio.jobs.job import Job, State
from mediastudio.library.unconfirmed import confirmation_advice

KEY_PREFIX = "take:"


class SpeechRequest(NamedTuple):
    """One call to a speech model."""

    model: Model
    values: Values
    key: str
    estimate: Decimal | None
    size: int  # Of its text, in UTF-8 bytes, as the service counts it.
    has_surcharge: bool = False
    written: str = ""  # The text before it was respelled, which names the take and captions it.


class PlannedLine(NamedTuple):
    """A line, or a phrase in one voice."""

    request: SpeechRequest | None = None  # None if there is nothing to say, or a problem.
    problem: str = ""
    remark: str = ""
    reads_as: str = ""  # The words that the voice is given, with numbers and respellings written out.
    changes: tuple[TextChange, ...] = ()  # Where in the line's text that differs from what is written.


class SpeechPrice(NamedTuple):
    requests: Sequence[SpeechRequest]

    @property
    def estimates(self) -> list[Decimal | None]:
        return [request.estimate for request in self.requests]

    @property
    def is_free(self) -> bool:
        return all(estimate == 0 for estimate in self.estimates)

    @property
    def model_uses(self) -> list[ModelUse]:
        """Each local model with each of its voices, once and without the words."""
        voices = {
            (each.model.id, repr(voice := each.values.get("voice_id"))): voice
            for each in self.requests
            if each.model.is_local
        }
        return [ModelUse(model_id, {"voice_id": voice}) for (model_id, _), voice in voices.items()]

    @property
    def short(self) -> str:
        """The price in a few words, for a button."""
        if self.is_free or None in self.estimates:
            return "Free" if self.is_free else "Cost not known"
        extra = " + surcharge" if self._has_surcharge else ""
        return f"≈ {credits_text(self._total)}{extra}"

    @property
    def sentence(self) -> str:
        if self.is_free:
            return "It is free."
        size = sum(request.size for request in self.requests if request.estimate != 0)
        cost = f"It will cost about {amount_text(self._total)}, for {size:,} bytes of text."
        cost = "Its cost is known only afterwards." if None in self.estimates else cost
        return with_surcharge(cost, self._has_surcharge)

    @property
    def _has_surcharge(self) -> bool:
        return any(request.has_surcharge for request in self.requests)

    @property
    def _total(self) -> Decimal:
        return sum(filter(None, self.estimates), Decimal(0))


@dataclass
class Plan:
    """The lines of a script or an audition, with the jobs that have spoken them. A place is an index."""

    sayings: list[PlannedLine] = field(default_factory=list)
    jobs: dict[str, dict[str, Job]] = field(default_factory=dict)  # By key and then by id, the oldest first.

    @property
    def places(self) -> range:
        return range(len(self.sayings))

    def note(self, job: Job) -> bool:
        """Takes in a job's news, and says whether it is one of this plan's."""
        if (known := self.jobs.get(job.key or "")) is None:
            return False
        if job.id not in known or job.revision >= known[job.id].revision:
            known[job.id] = job
        return True

    def attempts(self, place: int) -> list[Job]:
        request = self.sayings[place].request if place < len(self.sayings) else None
        return [*self.jobs[request.key].values()] if request else []

    def takes(self, place: int) -> list[Job]:
        return [job for job in self.attempts(place) if is_take(job)]

    def take(self, place: int, chosen: str = "") -> Job | None:
        takes = self.takes(place)
        return next((job for job in takes if job.id == chosen), takes[-1] if takes else None)

    def unconfirmed(self, place: int) -> Job | None:
        """A recovered result that becomes a take once the person confirms it."""
        return next((job for job in self.attempts(place) if is_unconfirmed_take(job)), None)

    def under_way(self, place: int) -> Job | None:
        return next((job for job in self.attempts(place) if not job.is_finished), None)

    def coming(self) -> list[Job]:
        """The jobs that are under way, each once."""
        return [*{job.id: job for job in map(self.under_way, self.places) if job}.values()]

    def trouble(self, place: int) -> str:
        """Why it cannot be said, why the last try failed, or what a job waits for the person to settle."""
        if recovered := self.unconfirmed(place):
            return unconfirmed_words(recovered)
        last = self.attempts(place)[-1:]
        if last and (last[0].needs_person or (last[0].is_finished and last[0].state is not State.CANCELED)):
            return last[0].error_message or ""
        return self.sayings[place].problem if place < len(self.sayings) else ""

    def unspoken(self, places: Iterable[int] | None = None) -> SpeechPrice:
        """What is left to speak. Equal lines count once, and one that awaits confirmation does not count."""
        wanted = self.places if places is None else places
        missing = (
            self.sayings[at].request
            for at in wanted
            if not (self.takes(at) or self.under_way(at) or self.unconfirmed(at))
        )
        return SpeechPrice([*{request.key: request for request in missing if request}.values()])


def is_take(job: Job) -> bool:
    """Whether the job has sound that a script may use."""
    return job.state is State.SUCCEEDED and bool(job.assets) and not job.awaits_confirmation


def is_unconfirmed_take(job: Job) -> bool:
    return job.awaits_confirmation and bool(job.assets)


def unconfirmed_words(job: Job) -> str:
    return (
        f"Its sound was recovered after a lost reply, and may be a colleague's. {confirmation_advice(job.id)}"
    )


def key_of(model_id: str, values: Values) -> str:
    return (
        KEY_PREFIX + hashlib.sha256(json.dumps([model_id, values], sort_keys=True).encode()).hexdigest()[:32]
    )
