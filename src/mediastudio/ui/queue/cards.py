"""How one entry looks in the queue."""

import functools
import time

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QContextMenuEvent, QEnterEvent, QKeyEvent
from PySide6.QtWidgets import QFrame, QProgressBar, QPushButton, QWidget

from mediastudio.jobs.job import OVER_ALLOWANCE, Origin, State
from mediastudio.ui.queue.actions import TO_THE_FRONT, QueueActions
from mediastudio.ui.queue.entries import QueueEntry
from mediastudio.ui.queue.job_text import (
    charge_text,
    status_text,
    subject_and_maker,
    title_text,
    warning_text,
    with_requester,
)
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.widgets.buttons import IconButton, button
from mediastudio.ui.widgets.clickable import ThumbnailRow
from mediastudio.ui.widgets.drag_files import DragFiles
from mediastudio.ui.widgets.dragging import DragSource
from mediastudio.ui.widgets.formatting import ago, duration_text
from mediastudio.ui.widgets.labels import ElidedLabel, WrappingLabel, menu_text, tooltip
from mediastudio.ui.widgets.layout import column, restyle, row
from mediastudio.ui.widgets.menus import let_scroll, new_menu
from mediastudio.ui.widgets.notice import Offer

ENTRY_MIME = "application/x-mediastudio-run"


class ActiveCard(QFrame):
    """An entry that is waiting, under way, or in need of a decision."""

    def __init__(self, entry: QueueEntry, actions: QueueActions) -> None:
        super().__init__()
        self.entry = entry
        self._actions = actions
        self._shown: tuple[QueueEntry, bool] | None = None
        self._fraction: float | None = None
        # When the present step was first seen, and how far it had got by then.
        self._step_seen_at = time.monotonic()
        self._fraction_when_seen = 0.0
        self.warning = WrappingLabel(role="warning")
        self.title = ElidedLabel()
        self.status = WrappingLabel(role="muted")
        self.bar = QProgressBar(textVisible=False, maximum=1000)
        self.front_button = IconButton(
            "arrow-line-up", "Move to the front", lambda: actions.shift(self.entry, TO_THE_FRONT), side=20
        )
        self.cancel_button = IconButton("x", "Cancel", lambda: actions.cancel(self.entry), side=20)
        # The buttons are made when first needed, since most cards never have any.
        self.offer_buttons: list[QPushButton] = []
        top = row(self.title, None, self.front_button, self.cancel_button, spacing=2)
        self._offers = row(None, spacing=6)
        column(
            self.warning, top, self.bar, self.status, self._offers, on=self, spacing=6, margins=(12, 9, 8, 10)
        )
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        DragSource(self, self._mime)
        self._input_name = ""
        self._naming_task = LatestTask(self)
        if len(entry.jobs) == 1 and not entry.lead.gist:
            self._naming_task.start(self._name_by_input())

    def show_entry(self, entry: QueueEntry, is_next: bool, usual_seconds: float | None) -> None:
        self.entry = entry
        job = entry.lead
        is_waiting = job.state is State.QUEUED and not job.progress
        # The text of a waiting card does not change with the clock.
        if is_waiting and self._shown == (entry, is_next):
            return
        self._shown = entry, is_next
        restyle(self, "role", "warning-card" if job.needs_person else "card")
        self.warning.say(warning_text(job))
        self.title.setText(title_text(entry.jobs, self._input_name))
        self.front_button.setVisible(job.state is State.QUEUED and not is_next)
        self.cancel_button.setVisible(not job.needs_person and not job.cancel_requested)
        self._show_offers(self._actions.offers(entry))
        status = "Next" if is_waiting and is_next else status_text(job, usual_seconds)
        fraction = job.progress.fraction if job.progress else None
        if len(entry.jobs) > 1 and not job.needs_person:
            status = f"{_count_text(entry)} · {status}"
            self._show_bar(entry.fraction_ended)
        else:
            status += self._show_bar(fraction)
        status = status if job.error_code == OVER_ALLOWANCE else with_requester(job, status)
        self.setToolTip(tooltip(f"{job.model_name}\n{job.prompt}".strip()))
        self.status.say(
            status
            + (" That is for each." if len(entry.jobs) > 1 and job.error_code == "price_changed" else "")
        )
        self.setAccessibleName(f"{self.title.text()}. {self.status.text()}")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_vertical = event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down)
        if is_vertical and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._actions.shift(self.entry, -1 if event.key() == Qt.Key.Key_Up else 1)
        else:
            event.ignore()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        _show_menu(self, self._actions, self.entry, event)

    async def _name_by_input(self) -> None:
        self._input_name = await self._actions.input_name(self.entry.lead)
        self.title.setText(title_text(self.entry.jobs, self._input_name))
        self.setAccessibleName(f"{self.title.text()}. {self.status.text()}")

    def _show_offers(self, offers: list[Offer]) -> None:
        for number in range(len(self.offer_buttons), len(offers)):
            made = button("", functools.partial(self._take_offer, number))
            self.offer_buttons.append(made)
            self._offers.insertWidget(number, made)
        # The first offer is the safe one. Of three, the others are links, to fit a narrow queue.
        first_role = "accent" if self.entry.lead.needs_person else ""
        later_role = "link" if len(offers) > 2 else ""
        texts = [text for text, _handler in offers]
        for number, shown in enumerate(self.offer_buttons):
            shown.setText(texts[number] if number < len(texts) else "")
            shown.setVisible(number < len(texts))
            restyle(shown, "role", later_role if number else first_role)

    def _take_offer(self, number: int) -> None:
        _text, handler = self._actions.offers(self.entry)[number]
        handler()

    def _show_bar(self, fraction: float | None) -> str:
        """Moves the bar, and returns text for the time left once there is a pace to judge by."""
        if fraction is None or self._fraction is None or fraction < self._fraction:
            self._step_seen_at = time.monotonic()
            self._fraction_when_seen = fraction or 0
        self._fraction = fraction
        self.bar.setVisible(fraction is not None)
        self.bar.setValue(round((fraction or 0) * 1000))
        elapsed = time.monotonic() - self._step_seen_at
        done = (fraction or 0) - self._fraction_when_seen
        if fraction is None or elapsed < 1.5 or done <= 0:
            return ""
        return f" · about {duration_text(max(1, round(elapsed / done * (1 - fraction))))} left"

    def _mime(self) -> QMimeData | None:
        if not self.entry.queued_ids:
            return None
        mime = QMimeData()
        mime.setData(ENTRY_MIME, self.entry.key.encode())
        return mime


class FinishedRow(ThumbnailRow):
    def __init__(self, entry: QueueEntry, actions: QueueActions, link: StudioLink) -> None:
        super().__init__(link)
        self.entry = entry
        self._actions = actions
        self._link = link
        job = entry.lead
        self._drag_files = DragFiles(self, link)
        made = job.assets[0].filename if job.assets else ""
        self.setToolTip(
            tooltip("\n".join(filter(None, [job.model_name, job.error_message or job.prompt or made])))
        )
        if job.assets:
            self.thumbnail.show_asset(job.assets[0])
            DragSource(self, lambda: self._drag_files.mime(job.assets[:1]))
        elif job.traits.icon and job.state is State.SUCCEEDED:
            self.thumbnail.show_icon(job.traits.icon)
        elif job.state in (State.CANCELED, State.SUCCEEDED):
            self.thumbnail.show_icon("prohibit" if job.state is State.CANCELED else "trash")
        else:
            self.thumbnail.show_icon("warning", "error", "error_fill")
        self.offers = [button(words, work, "link") for words, work in actions.offers(entry)]
        self.offer = self.offers[0] if self.offers else None
        for place, offer in enumerate(self.offers, 1):
            self.detail_line.insertWidget(place, offer)
        self.refresh()

    def refresh(self) -> None:
        job = self.entry.lead
        title, maker = subject_and_maker(self.entry.jobs)
        charge = charge_text(self.entry.jobs)
        if job.state is State.SUCCEEDED:
            if job.origin is Origin.RECOVERED:
                detail = "Recovered"
            elif self.entry.canceled_count:
                detail = f"{_count_text(self.entry)} · {charge.lower()}"
            else:
                detail = f"{ago(time.time() - self.entry.finished_at)} · {charge.lower()}"
        elif job.state is State.CANCELED:
            ending = "Dismissed" if job.error_code == "dismissed" else "Canceled"
            detail = ending if job.is_local else f"{ending}, {charge.lower()}"
        else:
            count = f"{len(self.entry.jobs)} × " if len(self.entry.jobs) > 1 else ""
            title = f"{count}{job.error_message}"
            maker = ""
            detail = "Failed" if job.is_local else charge
        detail = with_requester(job, detail)
        self.set_text(title, f"{detail} ·" if self.offer else detail, subtitle=maker)

    def enterEvent(self, event: QEnterEvent) -> None:
        self._drag_files.expect(self.entry.lead.assets[:1])

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        _show_menu(self, self._actions, self.entry, event)


def _count_text(entry: QueueEntry) -> str:
    """How far a run has got. A canceled job is not counted as done."""
    done = len(entry.jobs) - len(entry.unfinished) - entry.canceled_count
    canceled = f", {entry.canceled_count} canceled" if entry.canceled_count else ""
    return f"{done} of {len(entry.jobs)} done{canceled}"


def _show_menu(widget: QWidget, actions: QueueActions, entry: QueueEntry, event: QContextMenuEvent) -> None:
    offers = actions.menu_offers(entry)
    if not offers:
        return
    menu = new_menu(widget.window())  # The entry's widget may be gone before the choice is made.
    for text, handler in offers:
        menu.addAction(text, handler)
    if single_cancels := actions.single_cancel_offers(entry):
        submenu = menu.addMenu("Cancel one")
        let_scroll(submenu)
        for text, handler in single_cancels:
            submenu.addAction(menu_text(text), handler)
    menu.popup(event.globalPos())
