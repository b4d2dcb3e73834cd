"""The bar under the sheet: how much there is to make, what that costs, and why it cannot start."""

import functools
from collections.abc import Callable

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from mediastudio.library.amounts import counted
from mediastudio.runs.run import RunPrice
from mediastudio.ui.keys import with_keys
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.download_notice import DownloadNotice
from mediastudio.ui.widgets.labels import ElidedLabel, WrappingLabel, tooltip
from mediastudio.ui.widgets.layout import column, row
from mediastudio.ui.widgets.notice import Offer, OfferButton
from mediastudio.ui.widgets.price_button import PriceButton
from mediastudio.ui.workflows.cell_faces import CellFaces, cost_text, total_text
from mediastudio.ui.workflows.draft import Pricing, SheetDraft
from mediastudio.ui.workflows.runner import Runner
from mediastudio.workflows.cell import CellState
from mediastudio.workflows.workflow import Scope

SLOW_MILLISECONDS = 250  # A pricing that takes less than this changes the bar only once.
LONGEST_REASON = 220


class RunBar(QWidget):
    cell_wanted = Signal(int, int)  # A row and a step.
    pick_wanted = Signal()

    def __init__(
        self, draft: SheetDraft, runner: Runner, faces: CellFaces, connect_account: Callable[[], None]
    ) -> None:
        super().__init__()
        self._draft = draft
        self._runner = runner
        self._faces = faces
        self._connect_account = connect_account
        self._row = 0
        self._shown: Pricing | None = None
        self.reason = WrappingLabel(role="warning")
        self.download_notice = DownloadNotice(draft.link)
        self.mend_button = OfferButton("link")
        self.skip_button = OfferButton("link")
        self.summary = ElidedLabel(role="small")
        self.kept = ElidedLabel(role="muted")
        self.pick_button = button("", self.pick_wanted.emit, "link")
        self.stop_button = button("Stop", runner.stop)
        self.try_button = button("Try this row", self._try_row)
        self.make_button = PriceButton("Make", 40)
        self.make_button.clicked.connect(self._make)
        reasons = row(self.reason, self.mend_button, self.skip_button, spacing=12)
        reasons.setStretch(0, 1)
        counts = row(self.summary, self.kept, spacing=4)
        buttons = row(counts, self.pick_button, None, self.stop_button, self.try_button, self.make_button)
        column(reasons, self.download_notice, buttons, on=self)
        self._slow_timer = QTimer(self, singleShot=True, interval=SLOW_MILLISECONDS)
        self._slow_timer.timeout.connect(self._show)
        draft.opened.connect(self._show)
        draft.edited.connect(self._slow_timer.start)
        draft.priced.connect(self._show)
        runner.changed.connect(self._show)

    def show_row(self, row: int) -> None:
        self._row = row
        if self._draft.is_priced:
            self._show()

    def _show(self) -> None:
        pricing = self._shown = self._draft.pricing if self._draft.is_priced else None
        if pricing is None:
            self.make_button.show_cost("Working out the price", enabled=False, words="Make")
            self.try_button.setEnabled(False)
        if pricing or self._draft.pricing is None:
            self._show_counts(pricing)
            self._show_reason(pricing)
            self._show_downloads(pricing)
        if pricing:
            self._show_buttons(pricing)

    def _show_counts(self, pricing: Pricing | None) -> None:
        counts = pricing.tally.counts if pricing else dict.fromkeys(CellState, 0)
        to_make = pricing.tally.price.to_make + pricing.tally.left_for_later if pricing else 0
        under_way = counts[CellState.UNDER_WAY]
        made = counts[CellState.MADE]
        parts = [
            f"{to_make:,} to make" if to_make else "",
            f"{under_way:,} under way" if under_way else "",
            f"{counts[CellState.FAILED]:,} failed" if counts[CellState.FAILED] else "",
        ]
        summary = ", ".join(filter(None, parts))
        kept = f"{made:,} made" if under_way or not summary else f"{made:,} kept from before"
        self.summary.setText(f"{summary}," if summary and made else summary)
        self.summary.setVisible(bool(summary))
        self.kept.setText(kept if made else "")
        self.pick_button.setText(f"Pick {counted(counts[CellState.TO_PICK], 'take')}")
        self.pick_button.setVisible(counts[CellState.TO_PICK] > 0)
        self.stop_button.setVisible(self._runner.unfinished > 0)
        self.stop_button.setEnabled(not self._runner.activity)

    def _show_reason(self, pricing: Pricing | None) -> None:
        reason = ""
        mend: Offer | None = None
        skip: Offer | None = None
        if pricing and pricing.tally.wrong_rows:
            reason, mend = self._first_wrong(pricing)
            price = pricing.tally.price
            skip = (f"Make the other rows · {total_text(price)}", self._make) if price.to_make else None
        elif pricing and pricing.tally.price.to_make and self._runner.needs_account:
            reason = "Hosted models need an account."
            mend = ("Connect CoreSpeed", self._connect_account)
        elif pricing and pricing.tally.left_for_later:
            reason = f"One run makes the next {pricing.tally.price.to_make:,}. Press Make again for the rest."
        elif (
            pricing
            and self._runner.unfinished
            and not pricing.tally.open_jobs
            and pricing.tally.price.to_make
        ):
            reason = (
                ""
                if self._runner.activity
                else "Work from before your edit is still under way. Stop cancels it."
            )
        self.reason.say(reason if len(reason) <= LONGEST_REASON else f"{reason[:LONGEST_REASON]}…")
        self.mend_button.set_offer(mend)
        self.skip_button.set_offer(skip)

    def _show_downloads(self, pricing: Pricing | None) -> None:
        if pricing and pricing.tally.price.to_make:
            ask = self._draft.link.studio.workflows.download_notice
            self.download_notice.show_answer_of(functools.partial(ask, pricing.priced, Scope()))
        else:
            self.download_notice.show_answer_of(None)

    def _first_wrong(self, pricing: Pricing) -> tuple[str, Offer]:
        rows = pricing.tally.wrong_rows
        cells = pricing.priced.cells[rows[0]]
        step, error = next(
            (place, cell.error) for place, cell in enumerate(cells) if cell.error and not cell.input
        )
        name = pricing.priced.sheet.workflow.steps[step].id
        show: Offer = ("Show", functools.partial(self.cell_wanted.emit, rows[0], step))
        if pricing.priced.steps[step].error:
            return f"Step {name}. {self._faces.problem_text(step, error)}", show
        others = f" {counted(len(rows) - 1, 'more row')} to mend." if len(rows) > 1 else ""
        return f"Row {rows[0] + 1}, step {name}. {self._faces.problem_text(step, error)}{others}", show

    def _show_buttons(self, pricing: Pricing) -> None:
        tally = pricing.tally
        price = tally.price
        may_start = not self._runner.activity and not self._runner.needs_account
        if self._runner.activity:
            self.make_button.show_cost("", enabled=False, words=self._runner.activity)
        elif tally.wrong_rows and any(step.error for step in pricing.priced.steps):
            self.make_button.show_cost("a step to mend", enabled=False, words="Make")
        elif tally.wrong_rows:
            self.make_button.show_cost(f"{counted(len(tally.wrong_rows), 'row')} to mend", False, "Make")
        elif price.to_make:
            self.make_button.show_cost(total_text(price), may_start, f"Make {price.to_make:,}")
        else:
            self.make_button.show_cost("", enabled=False, words=_why_nothing(pricing))
        self.make_button.setToolTip(tooltip(with_keys(f"{price.sentence} Ctrl+Enter")))
        row_price = self._row_price(pricing)
        can_try = row_price is not None and row_price.to_make > 0
        cost = cost_text(None if row_price.unpriced else row_price.credits) if row_price and can_try else ""
        self.try_button.setText(f"Try this row · {cost}" if can_try else "Try this row")
        self.try_button.setEnabled(can_try and may_start)
        why_not = "has something to mend" if row_price is None else "has nothing to make"
        self.try_button.setToolTip(
            f"Makes row {self._row + 1} alone" if can_try else f"Row {self._row + 1} {why_not}"
        )

    def _row_price(self, pricing: Pricing) -> RunPrice | None:
        """None if the chosen row has a wrong cell."""
        cells = pricing.priced.cells
        if self._row >= len(cells) or not all(cell.input for cell in cells[self._row]):
            return None
        return pricing.priced.price(Scope(rows=(self._row + 1,)))

    def _make(self) -> None:
        """If a row has only just gone wrong, the whole sheet is asked for, and its refusal names the row."""
        if self._shown:
            skipped = self._shown.tally.wrong_rows

            def scope_of(pricing: Pricing) -> Scope:
                return pricing.tally.scope if pricing.tally.wrong_rows == skipped else Scope()

            self._runner.make(scope_of, self._shown.tally.price.credits)

    def _try_row(self) -> None:
        if self._shown and (price := self._row_price(self._shown)):
            scope = Scope(rows=(self._row + 1,))
            self._runner.make(lambda _pricing: scope, price.credits)


def _why_nothing(pricing: Pricing) -> str:
    counts = pricing.tally.counts
    if not pricing.priced.steps:
        return "Add a step first"
    if counts[CellState.TO_PICK]:
        return "Waiting for your pick"
    if counts[CellState.UNDER_WAY]:
        return "Under way"
    return "All made" if counts[CellState.MADE] else "Fill in a row first"
