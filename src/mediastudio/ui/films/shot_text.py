"""A shot's state and price, and a film's, as text."""

import re
from decimal import Decimal
from pathlib import PurePath
from typing import NamedTuple

from mediastudio.catalog.money import dollars_text
from mediastudio.errors import StudioError
from mediastudio.films.edits import has_picture
from mediastudio.films.film import Shot
from mediastudio.films.parts import Part
from mediastudio.films.readiness import Readiness
from mediastudio.jobs.job import Job
from mediastudio.library.amounts import counted
from mediastudio.library.asset import is_asset_id
from mediastudio.runs.run import RunPrice
from mediastudio.timeline.model import Motion
from mediastudio.ui.films.draft import PlannedShot
from mediastudio.ui.widgets.formatting import clock
from mediastudio.workflows.cell import CellState
from mediastudio.workflows.source_files import SourceFile

MOTIONS: dict[Motion, str] = {
    "none": "Still",
    "zoom_in": "Zoom in",
    "zoom_out": "Zoom out",
    "pan_left": "Pan left",
    "pan_right": "Pan right",
    "pan_up": "Pan up",
    "pan_down": "Pan down",
}

_MISSING_ASSET = re.compile(r"The library has no asset ast_\w+\.")


class ShotStatus(NamedTuple):
    word: str  # Such as "Stand-in". It is empty for a shot with nothing to make.
    token: str  # The colour of that word.
    detail: str


def without_ids(message: str) -> str:
    return _MISSING_ASSET.sub("Its file is no longer in the library.", message)


def seconds_text(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds < 100 else clock(seconds)


def shot_words(shot: Shot) -> str:
    prompt = shot.input.get("prompt")
    words = shot.narration.strip() or shot.title or shot.text or (prompt if isinstance(prompt, str) else "")
    return " ".join(words[:300].split())


def file_name(name: str, files: dict[str, SourceFile]) -> str:
    """`files` are those that could be read."""
    if name in files and not files[name].link:
        return PurePath(files[name].name).name
    return "A file from the library" if is_asset_id(name) else PurePath(name).name


def credits_in_dollars(credits: Decimal | None) -> str:
    return "cost not known" if credits is None else dollars_text(credits) if credits else "free"


def total_text(price: RunPrice) -> str:
    if price.unpriced:
        return f"over {dollars_text(price.credits)}" if price.credits else "Cost not known"
    return f"about {dollars_text(price.credits)}" if price.credits else "Free"


def takes_of(part: Part) -> list[Job]:
    """Those that are made, the oldest first, so that each keeps its number."""
    return sorted(
        (job for job in part.takes if job.is_settled and job.assets), key=lambda job: job.created_at
    )


def fault_of(planned: PlannedShot) -> StudioError | None:
    return planned.problem or next((part.error for part in planned.plan.parts.values() if part.error), None)


def shot_status(planned: PlannedShot) -> ShotStatus:
    plan = planned.plan
    shot = plan.shot
    states = {role: part.state for role, part in plan.parts.items()}
    if not has_picture(shot):
        return ShotStatus("No picture", "warning", "drop one here")
    if fault := fault_of(planned):
        if shot.file and shot.file not in plan.files:
            is_missing = fault.code in ("file_not_found", "asset_not_found", "asset_missing")
            return ShotStatus("Missing" if is_missing else "Unreadable", "error", file_name(shot.file, {}))
        has_failed = not planned.problem and CellState.FAILED in states.values()
        return ShotStatus("Failed" if has_failed else "Cannot be made", "error", without_ids(fault.message))
    if under_way := [role for role, state in states.items() if state is CellState.UNDER_WAY]:
        jobs = (job for role in under_way for job in plan.parts[role].takes)
        if any(job.needs_person or job.awaits_confirmation for job in jobs):
            return ShotStatus("Waits for you", "warning", "see the queue")
        is_visual = "picture" in under_way or "animation" in under_way
        return ShotStatus("Being made" if is_visual else "Being spoken", "accent_text", "")
    if plan.stand_ins:
        real = "voice" if plan.stand_ins == ("voice",) else "shot"
        price = "priced afterwards" if plan.credits is None else credits_in_dollars(plan.credits)
        return ShotStatus("Stand-in", "warning", f"the real {real} is {price}")
    if plan.visible is None:
        return ShotStatus("", "muted", _source_text(planned))
    if (shown := plan.visible.shown) is None:
        return ShotStatus("Not made", "warning", "free")
    takes = [job.id for job in takes_of(plan.visible)]
    if len(takes) > 1 and shown.id in takes:
        return ShotStatus("Made", "good", f"take {takes.index(shown.id) + 1} of {len(takes)}")
    return ShotStatus("Made", "good", shown.model_name)


def readiness_text(readiness: Readiness) -> str:
    def are(count: int, one: str, several: str = "") -> str:
        return f"{count:,} {f'is {one}' if count == 1 else f'are {several or one}'}" if count else ""

    ready = f"{counted(readiness.ready, 'shot')} {'is' if readiness.ready == 1 else 'are'} ready"
    others = [
        are(readiness.stand_ins, "a stand-in", "stand-ins"),
        are(readiness.under_way, "being made"),
        are(readiness.unmade, "yet to be made"),
    ]
    *first, last = filter(None, [ready, *others])
    return f"{', '.join(first)}, and {last}." if first else f"{last}."


def _source_text(planned: PlannedShot) -> str:
    plan = planned.plan
    shot = plan.shot
    if not shot.file:
        return "Title card"
    name = file_name(shot.file, plan.files)
    if plan.clip:
        end = min(shot.end or plan.clip, plan.clip, shot.start + planned.picture.duration)
        return f"{name} · {clock(shot.start)} to {clock(round(end))}"
    return name if shot.motion == "none" else f"{name} · {MOTIONS[shot.motion].lower()}"
