"""What the window says about a job."""

import time

from mediastudio.catalog.money import credits_text
from mediastudio.jobs.job import Charged, Job, State
from mediastudio.ui.widgets.words import clock, span

_PLURALS = {"image": "images", "video": "videos", "audio": "sounds"}
_STEPS = {State.QUEUED: "Waiting", State.SUBMITTING: "Sending", State.COLLECTING: "Saving"}


def title_words(job: Job) -> str:
    if len(job.assets) > 1:
        about = f"{len(job.assets)} {_PLURALS.get(job.assets[0].kind, 'files')}"
    else:
        duration = job.assets[0].info.duration if job.assets else None
        about = job.prompt[:200].strip() or (span(duration) if duration else "")
    return f"{job.model_name} · {about}" if about else job.model_name


def status_words(job: Job, usual_seconds: float | None = None) -> str:
    """A hosted job reports no progress, so it shows the time so far and not a made-up percentage."""
    if job.cancel_requested and job.state is not State.COLLECTING:
        return f"Canceling. {job.progress.text}" if job.progress and not job.is_local else "Canceling"
    if job.progress:
        return job.progress.text
    if job.state is not State.RUNNING or job.is_local:
        return _STEPS.get(job.state, "Starting")
    so_far = f"Running for {clock(max(0, time.time() - (job.started_at or 0)))}"
    return f"{so_far} · usually {span(usual_seconds)}" if usual_seconds else so_far


def charge_words(job: Job) -> str:
    if job.is_local:
        return "Free"
    if job.charged is not Charged.YES:
        return "Not charged" if job.charged is Charged.NO else "May be charged"
    return "Cost unknown" if job.estimate is None else f"≈ {credits_text(job.estimate)}"
