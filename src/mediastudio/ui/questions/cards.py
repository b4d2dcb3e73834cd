"""A question with its answer, or with what it waits for."""

import html
import re
from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame

from mediastudio.jobs.job import Job
from mediastudio.transcripts.answer import CUT_OFF, Answer, mentions
from mediastudio.transcripts.times import clock
from mediastudio.ui.queue.job_text import charge_text, status_text
from mediastudio.ui.theme.theme import colour
from mediastudio.ui.widgets.buttons import IconButton, button
from mediastudio.ui.widgets.formatting import shortened
from mediastudio.ui.widgets.labels import ElidedLabel, WrappingLabel
from mediastudio.ui.widgets.layout import column, row, styled
from mediastudio.ui.widgets.notice import Offer

LONGEST_QUESTION = 400  # A longer question is shown cut.
_LONG_WORD = re.compile(r"[!-~]{20}(?=[!-~]{4})")
_MARGINS = (12, 10, 8, 8)


class AnswerCard(QFrame):
    sought = Signal(float)
    going_on = Signal()
    deleted = Signal()

    def __init__(self, answer: Answer, duration: float | None, has_times: bool) -> None:
        super().__init__()
        self.answer = answer
        self.text = WrappingLabel()
        self.text.setTextFormat(Qt.TextFormat.RichText)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextBrowserInteraction)
        self._duration = duration
        self._has_times = has_times
        self.text.linkActivated.connect(lambda seconds: self.sought.emit(float(seconds)))
        self.warning = WrappingLabel(CUT_OFF if answer.truncated else "", "warning")
        self.go_on_button = button(f"Go on from {clock(answer.next_start or 0)}", self.going_on.emit, "link")
        copy = IconButton(
            "copy", "Copy the answer", lambda: QGuiApplication.clipboard().setText(answer.text), side=20
        )
        self.delete_button = IconButton("trash", "Delete the answer", self.deleted.emit, side=20)
        foot = row(ElidedLabel(_origin(answer), "tiny"), None, copy, self.delete_button, spacing=2)
        column(
            _question(answer.question),
            self.text,
            self.warning,
            self.go_on_button,
            foot,
            on=styled(self, "card"),
            spacing=6,
            margins=_MARGINS,
        )
        self.go_on_button.setVisible(answer.next_start is not None)
        self.show_answer()

    def show_answer(self) -> None:
        self.text.say(
            linked(self.answer.text or "The model gave no answer.", self._duration, self._has_times)
        )


class WaitingCard(QFrame):
    def __init__(self, job: Job, offers: Sequence[Offer]) -> None:
        super().__init__()
        self.job = job
        self.status = WrappingLabel(role="small")
        buttons = row(*(button(words, work, "link") for words, work in offers), None, spacing=12)
        role = "warning-card" if job.needs_person or job.is_finished else "card"
        column(
            _question(job.prompt), self.status, buttons, on=styled(self, role), spacing=6, margins=_MARGINS
        )
        self.show_job(job)

    def show_job(self, job: Job) -> None:
        self.status.say(outcome_text(job))


def outcome_text(job: Job) -> str:
    """Describes a job that is under way or has failed."""
    return shortened(f"{job.error_message} {charge_text([job])}." if job.is_finished else status_text(job))


def linked(text: str, duration: float | None, has_times: bool) -> str:
    """Turns the text into HTML in which each time is a link, and nothing else is."""
    parts = []
    done = 0
    style = f"color: {colour('accent_text').name()}; text-decoration: none"
    for begin, end, seconds in mentions(text, duration) if has_times else ():
        parts += [_escaped(text[done:begin]), f'<a href="{seconds}" style="{style}">{text[begin:end]}</a>']
        done = end
    return f'<div style="white-space: pre-wrap">{"".join(parts)}{_escaped(text[done:])}</div>'


def _escaped(text: str) -> str:
    """A label breaks no word, so a long one, such as an address, is given places to break at."""
    return html.escape(_LONG_WORD.sub("\\g<0>\u200b", text))


def _question(text: str) -> WrappingLabel:
    return WrappingLabel(shortened(text[:LONGEST_QUESTION]) + "…" * (len(text) > LONGEST_QUESTION), "muted")


def _origin(answer: Answer) -> str:
    name = answer.model_name.rpartition("/")[2]
    if not answer.start and answer.next_start is None:
        return name
    end = answer.next_start or (answer.analyzed_seconds and answer.start + answer.analyzed_seconds)
    return f"{clock(answer.start)} to {clock(end) if end else 'the end'} · {name}"
