"""The area under a view that shows long work, with its progress and a cancel button, and how it ended."""

import asyncio
import functools
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from typing import Any, TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QDialog, QFrame, QProgressBar, QWidget

from mediastudio.errors import StudioError, explain
from mediastudio.library.amounts import counted
from mediastudio.media.progress import Report
from mediastudio.studio.batch import Failure, Progress
from mediastudio.ui.studio_link import spawn
from mediastudio.ui.widgets.buttons import IconButton, button
from mediastudio.ui.widgets.dialogs import accepted
from mediastudio.ui.widgets.formatting import shortened
from mediastudio.ui.widgets.inputs import TextBox
from mediastudio.ui.widgets.labels import ElidedLabel, WrappingLabel
from mediastudio.ui.widgets.layout import Margins, column, discard, restyle, row, styled
from mediastudio.ui.widgets.notice import Expiry, Offer, OfferButton

T = TypeVar("T")

LONGEST_MESSAGE = 260


def is_cancellation(error: StudioError) -> bool:
    """Whether work ended because its job was canceled."""
    return error.code == "generation_canceled"


class ProgressRow(QFrame):
    def __init__(self, title: str) -> None:
        super().__init__()
        self.words = ElidedLabel(title, "small")
        self.bar = QProgressBar(textVisible=False, maximum=1000)
        self.cancel_button = IconButton("x", f"Cancel: {title}", side=20)
        self._title = title
        self._news = ("", 0.0)
        top = row(self.words, None, self.cancel_button)
        column(top, self.bar, on=styled(self, "card"), spacing=6, margins=(12, 8, 8, 10))
        self.hide()
        # Work reports from its own thread, and far more often than is worth drawing.
        timer = QTimer(self, interval=120)
        timer.timeout.connect(self._show)
        timer.start()

    def progress(self, text: str, fraction: float) -> None:
        self._news = text, fraction

    def _show(self) -> None:
        text, fraction = self._news
        self.words.setText(f"{self._title} {text}")
        self.bar.setValue(round(fraction * 1000))
        self.show()


class StatusArea(QWidget):
    """Shows progress rows and one message.

    Its focus proxy gets the focus when one of its buttons goes away.
    """

    def __init__(self, margins: Margins = (16, 4, 16, 8)) -> None:
        super().__init__()
        self.rows: list[ProgressRow] = []
        self._is_refusal = False
        self.message = WrappingLabel(role="small")
        self.offer_button = OfferButton("link")
        self._notice = QFrame()
        self.dismiss_button = IconButton("x", "Dismiss", self.dismiss, side=20)
        row(
            self.message,
            self.offer_button,
            self.dismiss_button,
            on=self._notice,
            spacing=10,
            margins=(12, 8, 8, 8),
        ).setStretch(0, 1)
        self._column = column(self._notice, on=self, spacing=6, margins=margins)
        self._notice.hide()
        self.expiry = Expiry(self._notice, self.dismiss)

    def attempt(self, work: Callable[[], Awaitable[object]]) -> None:
        """Starts brief work, and says why if it cannot be done."""

        async def run() -> None:
            try:
                await work()
            except (StudioError, OSError) as error:
                self.refuse(explain(error).message)

        spawn(run())

    async def run(
        self, title: str, work: Callable[[Progress], Coroutine[Any, Any, T]], stopped: str = "Stopped."
    ) -> T | None:
        """Runs long work with a progress row.

        If it fails or is canceled, that is shown and None is returned.
        """
        shown = ProgressRow(title)
        self.rows.append(shown)
        self._column.addWidget(shown)
        running = asyncio.ensure_future(work(shown.progress))
        shown.cancel_button.clicked.connect(lambda: running.cancel())
        try:
            await asyncio.wait([running])
        finally:
            running.cancel()
            self.rows.remove(shown)
            self._take_focus_from(shown)
            discard(shown)
        QApplication.alert(self.window())  # This does nothing while the window is in front.
        if running.cancelled():
            self.say(stopped)
        elif isinstance(error := running.exception(), StudioError | OSError):
            problem = explain(error)
            if is_cancellation(problem):
                self.say(stopped)
            else:
                self.say(problem.message, is_warning=True)
        else:
            return running.result()
        return None

    async def run_single(
        self, title: str, work: Callable[[Report], Coroutine[Any, Any, T]], stopped: str = "Stopped."
    ) -> T | None:
        """Like `run`, for work on one thing, which reports a fraction and no file name."""
        return await self.run(title, lambda progress: work(functools.partial(progress, "")), stopped)

    def say(self, text: str, offer: Offer | None = None, is_warning: bool = False) -> None:
        brief = shortened(text)
        if len(brief) > LONGEST_MESSAGE:
            brief = f"{brief[:LONGEST_MESSAGE]}…"
        if brief != text and offer is None:
            offer = ("Details", functools.partial(self._show_details, text))
        if offer is None:
            self._take_focus_from(self.offer_button)
        self._is_refusal = False
        self.message.say(brief)
        self.offer_button.set_offer(offer)
        restyle(self._notice, "role", "warning-card" if is_warning else "notice")
        self._notice.show()
        if is_warning:  # A failure stays until the person has dismissed it.
            self.expiry.stop()
        else:
            self.expiry.start(has_offer=offer is not None)

    def refuse(self, reason: str) -> None:
        self.say(reason, is_warning=True)
        self._is_refusal = True
        self.expiry.start(has_offer=False)

    def drop_refusal(self) -> None:
        """Hides a refusal, once the selection that it was about has changed."""
        if self._is_refusal:
            self.dismiss()

    def report(self, success: str, failures: Sequence[Failure], offer: Offer | None = None) -> None:
        """Shows how work on several files ended. Those that were canceled in the queue have not failed."""
        if canceled := sum(is_cancellation(failure.error) for failure in failures):
            success = f"{success} Canceled {counted(canceled, 'file')}.".strip()
            failures = [failure for failure in failures if not is_cancellation(failure.error)]
        if len(failures) == 1:
            self.say(f"{success} {failures[0].error.message}".strip(), is_warning=True)
        elif failures:
            details = "\n\n".join(f"{name}\n{error.message}" for name, error in failures)
            listing = ("Details", functools.partial(self._show_details, details))
            self.say(f"{success} {counted(len(failures), 'file')} failed.".strip(), listing, is_warning=True)
        else:
            self.say(success, offer)

    def dismiss(self) -> None:
        self._take_focus_from(self._notice)
        self._notice.hide()

    def _take_focus_from(self, part: QWidget) -> None:
        focused = self.window().focusWidget()
        if focused and part.isAncestorOf(focused):
            self.setFocus()

    def _show_details(self, text: str) -> None:
        dialog = QDialog(self.window())
        box = TextBox("Details")
        dialog.setWindowTitle("Details")
        dialog.resize(620, 420)
        box.setReadOnly(True)
        box.setPlainText(text)
        column(box, row(None, button("Close", dialog.accept)), on=dialog, spacing=12, margins=16)
        spawn(accepted(dialog))
