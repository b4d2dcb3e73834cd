"""The `doctor` command, which checks the installation."""

import asyncio
import dataclasses
import subprocess
from typing import TYPE_CHECKING

import click

from mediastudio.cli.options import json_option
from mediastudio.cli.output import ResultFailure, print_json, print_lines
from mediastudio.folders import DataFolder
from mediastudio.installation import qt_advice
from mediastudio.processes import child_command

if TYPE_CHECKING:
    from mediastudio.studio.upkeep.doctor import Check

_MARKS = {"ok": "ok  ", "warning": "note", "failed": "FAIL"}
_FIXES = {
    "display": f"Start from a desktop. {qt_advice()} Commands need no display.",
    "sound": "Connect a sound device and, on Linux, start PulseAudio or PipeWire. Only playback needs one.",
}


@click.command()
@json_option
def doctor(as_json: bool) -> None:
    """Check the display, sound, models, service and data folder, and say how to mend each."""
    from mediastudio.studio.upkeep.doctor import run_checks

    checks = [_check_with_qt(subject) for subject in _FIXES]
    checks += asyncio.run(run_checks(DataFolder.from_environment()))
    failed = [check.name for check in checks if check.status == "failed"]
    result = {"ok": not failed, "checks": [dataclasses.asdict(check) for check in checks]}
    if not as_json:
        print_lines(
            f"{_MARKS[check.status]}  {check.name}: {check.detail} {check.fix}".rstrip() for check in checks
        )
    if failed:
        raise ResultFailure("check_failed", f"Needs mending: {', '.join(failed)}.", result)
    if as_json:
        print_json(result)


def _check_with_qt(subject: str) -> "Check":
    """Asks in a process of its own, because Qt aborts when it cannot reach a display."""
    from mediastudio.studio.upkeep.doctor import Check

    command = child_command("diagnose", subject)
    try:
        answer = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", timeout=30)
    except subprocess.TimeoutExpired:
        return Check(name=subject, status="warning", detail="Qt did not answer.", fix=_FIXES[subject])
    detail = answer.stdout.strip() or answer.stderr.strip().partition("\n")[0]
    if answer.returncode:
        return Check(name=subject, status="warning", detail=detail, fix=_FIXES[subject])
    return Check(name=subject, status="ok", detail=detail)
