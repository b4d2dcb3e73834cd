"""The title, status and cost of a job, as text."""

import time
from collections.abc import Sequence
from decimal import Decimal

from mediastudio.catalog.money import estimate_text
from mediastudio.jobs.job import AWAITING_PICK, OVER_ALLOWANCE, Charged, Job, Origin, State
from mediastudio.library.amounts import counted
from mediastudio.library.asset import PERSON
from mediastudio.ui.widgets.formatting import clock, duration_text

_PLURALS = {"image": "images", "video": "videos", "audio": "sounds"}
_STEPS = {
    State.BLOCKED: "Waiting for an earlier step",
    State.QUEUED: "Waiting",
    State.SUBMITTING: "Sending",
    State.COLLECTING: "Saving",
}
_QUESTIONS = {
    "price_changed": "The price has risen",
    "daily_budget_exceeded": "Over today's budget",
    "restored": "Restored from a backup",
}


def title_text(jobs: Sequence[Job], input_name: str = "") -> str:
    """A job with no prompt goes by its result's name, and until it has one by that of its input."""
    job = jobs[0]
    if job.run_name or (job.step and len(jobs) > 1):
        steps = counted(len(jobs), "step") if len(jobs) > 1 else job.step
        return f"{job.run_name or 'A run'} · {steps}"
    if len(jobs) > 1:
        models = {each.model_name for each in jobs}
        maker = job.model_name if len(models) == 1 else f"{len(models)} models"
        whole = f" of {job.prompt}" if job.traits.is_part_of_whole else ""
        return f"{maker} · {len(jobs)} {job.traits.plural}{whole}"
    about = _subject(job) or input_name
    return f"{job.model_name} · {about}" if about else job.model_name


def subject_and_maker(jobs: Sequence[Job]) -> tuple[str, str]:
    """The title as two lines, so that a model's long name cannot push out what was made."""
    job = jobs[0]
    is_plain = not (job.run_name or job.step or job.traits.is_part_of_whole)
    if len(jobs) == 1 and len(job.assets) <= 1 and not job.run_name and _subject(job):
        return _subject(job), job.model_name
    if is_plain and job.gist and all(each.gist == job.gist for each in jobs):
        return job.gist, title_text(jobs)
    return title_text(jobs), ""


def _subject(job: Job) -> str:
    if len(job.assets) > 1:
        return f"{len(job.assets)} {_PLURALS.get(job.assets[0].kind, 'files')}"
    return job.gist or (job.assets[0].filename if job.assets else "")


def name_in_run(job: Job, number: int) -> str:
    """The number tells apart jobs that differ only in a seed."""
    return f"{number}. " + " · ".join(filter(None, [job.step or job.model_name, job.gist]))


def with_requester(job: Job, words: str) -> str:
    return words if job.requester == PERSON else f"{job.requester} · {words}"


def warning_text(job: Job) -> str:
    """The heading of a card that needs the person's attention."""
    if job.error_code == OVER_ALLOWANCE:
        return f"{job.requester} asks to spend"
    if job.state is State.AWAITING_APPROVAL:
        return _QUESTIONS.get(job.error_code or "", "Needs your approval")
    if job.state is State.UNKNOWN:
        return "Outcome unknown"
    return "Recovered after a lost reply" if job.origin is Origin.RECOVERED else ""


def status_text(job: Job, usual_seconds: float | None = None) -> str:
    """A hosted job reports no progress, so it shows the time so far and not a made-up percentage."""
    if job.needs_person:
        return job.error_message or ""
    if job.state is State.BLOCKED and job.error_code == AWAITING_PICK:
        return "Waiting for you to pick a take"
    if job.state is State.HELD and not job.progress:
        then = " If it is given, the job is then canceled." if job.cancel_requested else " Not charged yet."
        return f"Waiting for approval at CoreSpeed.{then}"
    if job.traits.is_single_call and job.state is State.SUBMITTING:
        return (
            "It cannot be stopped now, so its result is kept."
            if job.cancel_requested
            else "CoreSpeed is at work on it"
        )
    if job.cancel_requested and job.state is not State.COLLECTING:
        return f"Canceling. {job.progress.text}" if job.progress and not job.is_local else "Canceling"
    if job.progress:
        return job.progress.text
    if job.state is not State.RUNNING or job.is_local:
        return _STEPS.get(job.state, "Starting")
    so_far = f"Running for {clock(max(0, time.time() - (job.started_at or job.created_at)))}"
    return f"{so_far} · usually {duration_text(usual_seconds)}" if usual_seconds else so_far


def charge_text(jobs: Sequence[Job]) -> str:
    if all(job.is_local for job in jobs):
        return "Free"
    if jobs[0].origin is Origin.COLLECTED:
        return "Collected"
    if not (paid := [job.estimate for job in jobs if job.charged is Charged.YES]):
        return "May be charged" if any(job.charged is Charged.MAYBE for job in jobs) else "Not charged"
    return "Cost unknown" if None in paid else estimate_text(sum(filter(None, paid), Decimal(0)))
