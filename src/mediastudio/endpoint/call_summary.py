"""What a call was about, in a line for the person's list of an agent's recent calls."""

from collections.abc import Mapping
from typing import Any

from mediastudio.library.amounts import counted

_LONGEST_PART = 80
_MAIN_ARGUMENTS = (
    "film",
    "workflow",
    "script",
    "title",
    "manuscript",
    "transcript",
    "media",
    "model",
    "job_id",
    "run_id",
    "asset_id",
    "file_id",
    "path",
    "from",
    "to",
    "filename",
    "format",
    "edit",
    "kind",
    "name",
    "query",
    "question",
)
_COUNTED_ARGUMENTS = {"asset_ids": "file", "rows": "row", "lines": "line", "changes": "change"}
# These come first, since they say that the call did less than its tool's name suggests.
_TRIAL_ARGUMENTS = {"dry_run": "price only", "draft": "draft", "check": "check"}


def call_summary(arguments: Mapping[str, Any]) -> str:
    """Such as "price only · Market clips · 3 rows". The arguments have not been checked."""
    trials = [words for name, words in _TRIAL_ARGUMENTS.items() if arguments.get(name) is True]
    subjects = [_subject(arguments.get(name)) for name in _MAIN_ARGUMENTS]
    counts = [
        counted(len(arguments[name]), noun)
        for name, noun in _COUNTED_ARGUMENTS.items()
        if isinstance(arguments.get(name), list) and arguments[name]
    ]
    return " · ".join(filter(None, [*trials, *subjects, *counts]))


def _subject(value: Any) -> str:
    """A film's or a workflow's document goes by its name."""
    if isinstance(value, dict):
        value = value.get("name")
    return str(value)[:_LONGEST_PART] if value else ""
