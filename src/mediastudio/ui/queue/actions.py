"""What the person can do to an entry of the queue, with a question first where money is at stake."""

import functools
from collections.abc import Callable
from contextlib import suppress

from PySide6.QtWidgets import QWidget

from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job, Origin, State
from mediastudio.ui.keys import with_keys
from mediastudio.ui.queue.entries import QueueEntry
from mediastudio.ui.queue.job_text import name_in_run
from mediastudio.ui.queue.recovered import confirmation_offers, not_mine_offer
from mediastudio.ui.studio_link import StudioLink, spawn
from mediastudio.ui.widgets.consent import with_consent
from mediastudio.ui.widgets.dialogs import accepted, confirm
from mediastudio.ui.widgets.notice import Offer

TO_THE_FRONT = -1_000_000  # A shift of more places than any queue has.

MOST_LISTED_JOBS = 50  # In the menu of a run. The later ones are listed as these end.
_NOT_OURS = "This may be a colleague's job. Canceling it at CoreSpeed stops it for them too."


class QueueActions:
    def __init__(
        self,
        parent: QWidget,
        link: StudioLink,
        *,
        edit: Callable[[Job], None] = lambda _job: None,
        waiting: Callable[[], list[QueueEntry]] = list,
    ) -> None:
        """`edit` opens a job's input in the form, and `waiting` lists the entries that can be reordered."""
        self._parent = parent
        self._link = link
        self._jobs = link.studio.jobs
        self._edit = edit
        self._waiting = waiting

    def offers(self, entry: QueueEntry) -> list[Offer]:
        """The buttons to show on the entry itself."""
        job = entry.lead
        retry = functools.partial(self.retry, entry)
        cancel = functools.partial(self.cancel, entry)
        if job.state is State.UNKNOWN:
            finding: list[Offer] = (
                [] if job.traits.is_single_call else [("Find it", lambda: spawn(self._find(job)))]
            )
            return [*finding, ("Send again", retry), ("Dismiss", cancel)]
        if job.state is State.AWAITING_APPROVAL:
            return [
                ("Try again" if job.error_code == "daily_budget_exceeded" else "Allow", retry),
                ("Decline", cancel),
            ]
        if job.is_unconfirmed and job.state is State.SUCCEEDED:
            return confirmation_offers(self._link, job.id)
        if job.is_unconfirmed:  # There is no result yet by which to know it.
            return [not_mine_offer(self._link, job.id)]
        if not job.is_finished or job.state is State.SUCCEEDED:
            return []
        if not job.retry_resends:
            return [("Ask again", retry)]  # Asking after the job is free, and a new job would not be.
        can_edit = job.state is State.FAILED and job.traits.has_form and not job.needs
        return [("Edit and retry", lambda: self._edit(job))] if can_edit else [("Retry", retry)]

    async def input_name(self, job: Job) -> str:
        """The name of the first file that the job is given, or nothing."""
        assets = await self._link.run(self._jobs.input_assets(job))
        return assets[0].filename if assets else ""

    def menu_offers(self, entry: QueueEntry) -> list[Offer]:
        moves = (
            {"Move to the front": TO_THE_FRONT, "Move up\tCtrl+Up": -1, "Move down\tCtrl+Down": 1}
            if entry.queued_ids
            else {}
        )
        offers: list[Offer] = [
            (with_keys(words), functools.partial(self.shift, entry, by)) for words, by in moves.items()
        ]
        if entry.lead.origin is not Origin.COLLECTED and entry.lead.traits.has_form and not entry.lead.needs:
            offers.append(("Reuse settings", lambda: self._edit(entry.lead)))
        if entry.lead.origin is Origin.RECOVERED:
            offers.append(not_mine_offer(self._link, entry.lead.id))
        if not entry.lead.is_finished:
            return [
                *offers,
                ("Cancel all" if len(entry.unfinished) > 1 else "Cancel", lambda: self.cancel(entry)),
            ]
        if all(job.state is State.SUCCEEDED for job in entry.jobs):
            return offers
        return [*offers, ("Retry", lambda: self.retry(entry))]

    def single_cancel_offers(self, entry: QueueEntry) -> list[Offer]:
        """One offer for each unfinished job of a run. Canceling a step also ends the steps that need it."""
        if len(entry.unfinished) < 2:
            return []
        offers: list[Offer] = [
            (name_in_run(job, number), functools.partial(self.cancel, QueueEntry(job.id, (job,))))
            for number, job in enumerate(entry.jobs, 1)
            if not job.is_finished
        ]
        return offers[:MOST_LISTED_JOBS]

    def cancel(self, entry: QueueEntry) -> None:
        spawn(self._cancel(entry))

    def retry(self, entry: QueueEntry) -> None:
        spawn(self._retry(entry))

    def shift(self, entry: QueueEntry, places: int) -> None:
        order = self._waiting()
        others = [other for other in order if other.key != entry.key]
        if len(others) < len(order):
            place = max(0, [other.key for other in order].index(entry.key) + places)
            self.put_before(entry, others[place] if place < len(others) else None)

    def put_before(self, entry: QueueEntry, other: QueueEntry | None) -> None:
        spawn(
            self._link.run(self._jobs.reorder_all(entry.queued_ids, other.queued_ids[0] if other else None))
        )

    async def _cancel(self, entry: QueueEntry) -> None:
        if entry.lead.origin is Origin.SUBMITTED:
            await self._link.run(self._jobs.cancel_all([job.id for job in entry.unfinished]))
        elif await confirm(self._parent, "Stop this job at CoreSpeed?", _NOT_OURS, "Stop it"):
            await self._link.run(self._jobs.cancel(entry.lead.id, even_if_not_ours=True))

    async def _retry(self, entry: QueueEntry) -> None:
        job_ids = [job.id for job in entry.jobs if job.can_be_retried]
        retry = functools.partial(self._jobs.retry_all, job_ids, from_card=True)
        with suppress(StudioError):  # A second click, or a recovery, may have it under way already.
            await with_consent(self._parent, self._link, retry, title="Send this again?", yes="Send again")

    async def _find(self, job: Job) -> None:
        from mediastudio.ui.queue.find_job_dialog import FindJobDialog

        await accepted(FindJobDialog(self._parent, self._link, job))
