"""The controls above the list of models: the kind, the job to price, the order and the filters."""

import dataclasses
import functools
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from mediastudio.backends.models import KINDS
from mediastudio.catalog.comparison import ModelCriteria, ModelOrder
from mediastudio.catalog.job_prices import Product, SampleJob
from mediastudio.catalog.labels import words
from mediastudio.catalog.model_inputs import INPUT_WORDS, Input
from mediastudio.catalog.money import dollars_text, read_dollars
from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.ui.studio_link import LatestTask
from mediastudio.ui.widgets.buttons import Chips, IconButton, OnClick, button
from mediastudio.ui.widgets.dialogs import ask_text
from mediastudio.ui.widgets.labels import Label, menu_text
from mediastudio.ui.widgets.layout import column, discard, row
from mediastudio.ui.widgets.menus import add_choice, let_scroll, new_menu, pop_below

_AMOUNTS: dict[Product, tuple[int, ...]] = {
    "picture": (1, 2, 4),
    "clip": (5, 8, 10, 15),
    "speech": (1000, 10_000),
    "sound": (10, 30, 180),
}
_PRODUCTS: dict[str, tuple[Product, ...]] = {
    "": tuple(_AMOUNTS),
    "image": ("picture",),
    "video": ("clip",),
    "audio": ("speech", "sound"),
}
_ORDERS: dict[ModelOrder, str] = {
    "match": "Best match",
    "cheapest": "Cheapest first",
    "dearest": "Dearest first",
    "recent": "Recently used",
}
_LIMITS = (0, 10, 50, 100, 250, 500, 1000)  # Credits.


class ModelFilters(QWidget):
    changed = Signal()
    criteria_chosen = Signal()  # By the person, so they are worth remembering.

    def __init__(self, categories: Callable[[str], list[str]]) -> None:
        """`categories` gives those of a kind."""
        super().__init__()
        self._categories = categories
        self.criteria = ModelCriteria()
        self.category = ""
        self.picture: Asset | None = None  # The picture to animate, while the list is for that.
        self._asking_task = LatestTask(self)
        self.kinds = Chips({kind: kind.title() or "All" for kind in ("", *KINDS)}, self._on_kind)
        self.filter_button = IconButton("funnel-simple", "Filter the models", self.offer_filters, side=32)
        self.job_button = button("", self.offer_jobs, "chip")
        self.order_button = button("", self.offer_orders, "link")
        self.chips: list[QPushButton] = []  # One for each filter that is on.
        self._price_label = Label("Price of", "muted")
        prices = row(self._price_label, self.job_button, None, self.order_button, spacing=4)
        self._column = column(self.kinds, prices, on=self, spacing=8)
        self._show()

    @property
    def is_filtering(self) -> bool:
        """Whether anything but the kind narrows the list."""
        return bool(self.chips)

    def set_criteria(self, criteria: ModelCriteria) -> None:
        self.criteria = criteria
        self._show()

    def set_kind(self, kind: str) -> None:
        self.kinds.buttons[kind].setChecked(True)
        self._show()

    def set_category(self, category: str, picture: Asset | None = None) -> None:
        self.category = category
        self.picture = picture
        self._show()
        self.changed.emit()

    def clear(self) -> None:
        self.category = ""
        self.picture = None
        self.kinds.buttons[""].setChecked(True)
        self._choose(max_credits=None, takes=())

    def offer_jobs(self) -> None:
        menu = new_menu(self)
        for product in _PRODUCTS[self.kinds.value]:
            for job in (SampleJob(product, amount) for amount in _AMOUNTS[product]):
                choose = functools.partial(self._choose, jobs=self.criteria.jobs.with_job(job))
                add_choice(menu, _capitalized(job.words), job == self.criteria.jobs.of(product), choose)
            menu.addSeparator()
        pop_below(menu, self.job_button)

    def offer_orders(self) -> None:
        menu = new_menu(self)
        for order, name in _ORDERS.items():
            add_choice(menu, name, order == self.criteria.order, functools.partial(self._choose, order=order))
        pop_below(menu, self.order_button)

    def offer_filters(self) -> None:
        menu = new_menu(self)
        for wanted, name in INPUT_WORDS.items():
            toggle = functools.partial(self._toggle_input, wanted)
            add_choice(menu, f"Takes {name}", wanted in self.criteria.takes, toggle)
        menu.addSeparator()
        self._add_limits(menu.addMenu("Price limit"))
        categories = menu.addMenu("Category")
        let_scroll(categories)
        for category in ("", *self._categories(self.kinds.value)):
            choose = functools.partial(self.set_category, category)
            add_choice(categories, words(category) or "Every category", category == self.category, choose)
        pop_below(menu, self.filter_button)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_price_row()

    def minimumSizeHint(self) -> QSize:
        """The price row gives way, so its words never widen the pane."""
        return QSize(self.kinds.minimumSizeHint().width(), super().minimumSizeHint().height())

    def _add_limits(self, menu: QMenu) -> None:
        for limit in (None, *map(Decimal, _LIMITS)):
            choose = functools.partial(self._choose, max_credits=limit)
            add_choice(menu, _limit_words(limit), limit == self.criteria.max_credits, choose)
        menu.addAction("Another sum…", lambda: self._asking_task.start(self._ask_for_limit()))

    async def _ask_for_limit(self) -> None:
        text = await ask_text(
            self,
            title="The most that the job may cost",
            label="Dollars",
            yes="Limit",
            placeholder="$0.50",
            problem_in=_problem_in_limit,
        )
        if text:
            self._choose(max_credits=read_dollars(text))

    def _toggle_input(self, wanted: Input) -> None:
        chosen = set(self.criteria.takes) ^ {wanted}
        self._choose(takes=tuple(each for each in INPUT_WORDS if each in chosen))

    def _choose(self, **changes: Any) -> None:
        self.set_criteria(dataclasses.replace(self.criteria, **changes))
        self.criteria_chosen.emit()
        self.changed.emit()

    def _on_kind(self) -> None:
        if self.category not in self._categories(self.kinds.value):
            self.set_category("")
        else:
            self.set_category(self.category, self.picture)

    def _show(self) -> None:
        jobs = [self.criteria.jobs.of(product) for product in _PRODUCTS[self.kinds.value]]
        every_job = ", ".join(job.words for job in jobs)
        self.job_button.setText(f"{jobs[0].short_words if self.kinds.value else 'one job'} ▾")
        self.job_button.setAccessibleName(f"Price of {every_job}")
        self.job_button.setToolTip(f"Each model shows the price of {every_job}.")
        self.order_button.setAccessibleName(f"Order: {_ORDERS[self.criteria.order]}")
        self._fit_price_row()
        if any(chip.hasFocus() for chip in self.chips):
            self.filter_button.setFocus()
        for chip in self.chips:
            discard(chip)
        self.chips = []
        before = self.order_button
        for name, remove in self._filters_on():
            chip = button(f"{menu_text(name, 30)}  ×", remove, "chip")
            chip.setAccessibleName(f"Remove the filter: {name}")
            self._column.addWidget(chip)
            QWidget.setTabOrder(before, chip)
            self.chips.append(before := chip)

    def _fit_price_row(self) -> None:
        """In a narrow pane the order keeps its first word, and then "Price of" goes."""
        order = _ORDERS[self.criteria.order]

        def overflows() -> bool:
            parts = (self._price_label, self.job_button, self.order_button)
            return sum(part.sizeHint().width() + 4 for part in parts) > self.width()

        self.order_button.setText(f"{order} ▾")
        if overflows():
            self.order_button.setText(f"{order.split()[0].removesuffix('ly')} ▾")
        self._price_label.setVisible(not overflows())

    def _filters_on(self) -> list[tuple[str, OnClick]]:
        """Each filter's name, and what takes it off."""
        filters: list[tuple[str, OnClick]] = []
        if self.category:
            name = f"To animate {self.picture.filename}" if self.picture else words(self.category)
            filters.append((name, functools.partial(self.set_category, "")))
        for wanted in self.criteria.takes:
            filters.append((f"Takes {INPUT_WORDS[wanted]}", functools.partial(self._toggle_input, wanted)))
        if (limit := self.criteria.max_credits) is not None:
            filters.append((_limit_words(limit), functools.partial(self._choose, max_credits=None)))
        return filters


def _limit_words(limit: Decimal | None) -> str:
    if limit is None:
        return "Any price"
    return f"Up to {dollars_text(limit)}" if limit else "Free"


def _problem_in_limit(text: str) -> str:
    try:
        read_dollars(text.strip() or "0")
    except StudioError as error:
        return error.message
    return ""


def _capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]
