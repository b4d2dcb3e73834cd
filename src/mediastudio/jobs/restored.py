"""Jobs that come back from a backup. One that was waiting then may have run, and been paid for, since."""

import time
from typing import Any

from mediastudio.backends.models import is_local
from mediastudio.jobs.job import TARGET, UNFINISHED, Charged, State
from mediastudio.jobs.recovery import in_doubt

# Nothing is under way for a job in one of these, so a backup that knows more of it may take its place.
WAITING = (State.AWAITING_APPROVAL, State.UNKNOWN)

_NOT_WRITTEN = "This job came from a backup, so it writes no file outside the library unless it is retried."
_QUESTION = "This job was waiting when the backup was made, and may have run since. Going ahead pays for it."


def settled_row(row: dict[str, Any]) -> dict[str, Any]:
    """A restored job's row, changed so that nothing is paid for unasked. Following a sent job is free."""
    state = State(row["state"])
    if state in UNFINISHED and is_local(row["model_id"]):
        unsent = row | {"handle": None, "started_at": None, "charged": Charged.NO}
        if TARGET in row["input"]:  # The path may be another computer's, or hold something else by now.
            ended = {"error_code": "restored", "error_message": _NOT_WRITTEN, "finished_at": time.time()}
            return unsent | ended | {"state": State.CANCELED}
        return unsent | {"state": State.BLOCKED if row["needs"] else State.QUEUED}
    if row["error_code"] == "price_changed" and state is State.AWAITING_APPROVAL:
        return row | {"error_message": f"{row['error_message']} {_QUESTION}"}
    # A job that the budget stopped is asked about too, or it would go as soon as the budget rose.
    if state in (State.BLOCKED, State.QUEUED, State.AWAITING_APPROVAL):
        return row | {"state": State.AWAITING_APPROVAL, "error_code": "restored", "error_message": _QUESTION}
    if state in (State.SUBMITTING, State.UNKNOWN):
        doubt = in_doubt("This job was being sent when the backup was made.")
        # The service's list has moved on, so nothing in it is adopted unasked.
        return row | {
            "state": State.UNKNOWN,
            "searched": True,
            "error_code": doubt.code,
            "error_message": doubt.message,
        }
    return row
