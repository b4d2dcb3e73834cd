"""What the person at a terminal is asked or told before work starts: its price, files and downloads."""

import sys
from collections.abc import Awaitable, Callable, Sequence
from typing import TYPE_CHECKING, TypeVar

import click

from mediastudio.backends.models import ModelUse
from mediastudio.cli.output import printable, tell
from mediastudio.errors import StudioError
from mediastudio.runs.run import ConfirmationRequired, Consent, RunPlan, StartedRuns

if TYPE_CHECKING:
    from mediastudio.studio.studio import Studio

T = TypeVar("T")


async def with_consent(start: Callable[[Consent], Awaitable[T]], yes: bool) -> T:
    """The gate decides whether to ask. This only shows its question, and calls again with the answer."""
    consent = Consent(to_anything=yes)
    while True:
        try:
            return await start(consent)
        except ConfirmationRequired as required:
            question = required.message
        if not sys.stdin.isatty():
            raise StudioError("confirmation_required", f"{question} Add --yes to go ahead.")
        if not click.confirm(printable(f"{question} Go ahead?"), err=True):
            raise StudioError("declined", "Nothing was sent.")
        consent = Consent(to_question=question)


def ask_about_files(remark: str, yes: bool) -> None:
    """With no terminal, whoever wrote the script has chosen the document, and is only told."""
    if yes or not sys.stdin.isatty():
        tell(remark)
    elif not click.confirm(printable(f"{remark} Go ahead?"), err=True):
        raise StudioError("declined", "Nothing was sent or stored.")


async def tell_downloads(studio: "Studio", uses: Sequence[ModelUse]) -> None:
    if notice := await studio.downloads.notice(uses):
        tell(notice)


async def start_runs(studio: "Studio", plans: Sequence[RunPlan], yes: bool) -> StartedRuns:
    """Starts the runs. It says what they cost, unless the person was just asked, and what is reused."""

    async def start(consent: Consent) -> StartedRuns:
        started = await studio.runs.start(plans, consent)
        if not started.price.is_free and not consent.to_question:
            tell(started.price.sentence)
        return started

    await tell_downloads(studio, [use for plan in plans for use in plan.local_uses])
    started = await with_consent(start, yes)
    for run in started.runs:
        if reused := next((take.job for take in run.takes if take.is_reused), None):
            tell(f"Using {reused.id}, which asked for the same, so it is paid for once. --fresh pays again.")
    return started
