"""Printing. Results go to stdout, and everything else to stderr."""

import json
import re
import shutil
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import click

from mediastudio.errors import StudioError
from mediastudio.jobs.job import State
from mediastudio.studio.events import Event, JobChanged, QueueChanged

WAITING_FOR_PAID_REPLY = (
    "Waiting for a paid transcript or answer, of which CoreSpeed keeps no copy. Ctrl+C gives it up."
)
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


class ResultFailure(StudioError):
    """A failure that still has a result to print, such as the job that failed."""

    def __init__(self, code: str, message: str, result: dict[str, Any]) -> None:
        super().__init__(code, message)
        self.result = result


def printable(text: str) -> str:
    """Blanks control characters, so that a model's text or a file's name cannot drive the terminal."""
    return _CONTROL.sub(" ", text)


def tell(message: str) -> None:
    """Prints a message for the person on stderr."""
    click.echo(printable(message), err=True)


def print_json(result: dict[str, Any]) -> None:
    click.echo(json.dumps(result, indent=2))


def print_result(result: dict[str, Any], line: object, as_json: bool) -> None:
    if as_json:
        print_json(result)
    else:
        print_lines([line])


def print_lines(lines: Iterable[object]) -> None:
    for line in lines:
        click.echo(printable(str(line)))


def print_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = [cell.ljust(width) for cell, width in zip(row, widths, strict=True)]
        click.echo(printable("  ".join(cells).rstrip()))


class ProgressLine:
    """One line that rewrites itself on a terminal. Elsewhere, a line for each tenth of a long step."""

    def __init__(self) -> None:
        self._shown = ""
        self._next_due = time.monotonic() + 2
        self._last_step: tuple[str, int] | None = None  # The first word, and the tenth reached.

    def on_event(self, event: Event) -> None:
        if isinstance(event, QueueChanged) and event.status.hold and event.status.hold.retryable:
            self._show(event.status.hold.message, None)
        elif isinstance(event, JobChanged) and (progress := event.job.progress):
            self._show(progress.text, progress.fraction)
        elif isinstance(event, JobChanged) and event.job.state is State.HELD:
            self.clear()
            tell(f"CoreSpeed holds {event.job.id} until someone in the organization approves it.")
        elif isinstance(event, JobChanged) and not event.job.is_finished and not event.job.is_local:
            self._show(f"{event.job.id} is {event.job.state}", None)

    def show_work(self, text: str, fraction: float) -> None:
        """Shows nothing for the first two seconds, since most of the library's work is over by then."""
        if (now := time.monotonic()) > self._next_due:
            self._next_due = now + (0.1 if sys.stderr.isatty() else 5)
            self._last_step = None
            self._show(f"{fraction:.0%} {text}", fraction)

    def clear(self) -> None:
        if self._shown:
            click.echo(f"\r{' ' * len(self._shown)}\r", err=True, nl=False)
        self._shown = ""

    def _show(self, text: str, fraction: float | None) -> None:
        if sys.stderr.isatty():
            self.clear()
            self._shown = printable(text)[: shutil.get_terminal_size().columns - 1]
            click.echo(self._shown, err=True, nl=False)
        elif fraction and fraction < 1:
            step = (text.partition(" ")[0], int(fraction * 10))
            if step != self._last_step:
                self._last_step = step
                has_figure = any(character.isdigit() for character in text)
                tell(text if has_figure else f"{text} · {fraction:.0%}")


@contextmanager
def showing_progress() -> Iterator[Callable[[str, float], None]]:
    line = ProgressLine()
    try:
        yield line.show_work
    finally:
        line.clear()
