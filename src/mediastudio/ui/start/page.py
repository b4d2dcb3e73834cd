"""The start page: what can be made, and work to carry on with."""

import functools
import math
from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from mediastudio.studio.start.example import ExampleKind
from mediastudio.studio.start.work import Work
from mediastudio.ui.start.cards import ARROWS, OFFERS, OfferCard, StartCard
from mediastudio.ui.start.carry_on import COLUMNS, GAP, CarryOn, card_grid
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.widgets.labels import Label, WrappingLabel
from mediastudio.ui.widgets.layout import column, scrolling
from mediastudio.ui.widgets.status_area import StatusArea

_WIDEST = 1200
_LEAST_MARGIN = 24
_USUAL_MARGIN = 56
_CARD_PADDING = 22
_LOWEST_PICTURE = 56
_PICTURE_SHAPE = 9 / 16
_HEIGHT_BESIDE_PICTURES = 400  # The headings, the cards' words and one row of recent work.
_HEIGHT_FOR_TWO_ROWS = 820
_STEPS = dict(zip(ARROWS, (-1, 1, -COLUMNS, COLUMNS), strict=True))


class StartScreen(QWidget):
    offer_chosen = Signal(object)  # An `ExampleKind`.
    dropped = Signal(object)  # The sources of a drop.

    def __init__(self, link: StudioLink, form_draft: Callable[[], Work | None]) -> None:
        super().__init__()
        self.offers = {kind: OfferCard(kind) for kind in OFFERS}
        self.carry_on = CarryOn(link, form_draft)
        self.status_area = StatusArea(margins=(_LEAST_MARGIN, 0, _LEAST_MARGIN, 0))
        grid = card_grid()
        for place, (kind, card) in enumerate(self.offers.items()):
            grid.addWidget(card, *divmod(place, COLUMNS))
            card.opened.connect(functools.partial(self.offer_chosen.emit, kind))
            card.arrow_pressed.connect(self._move_focus)
        self.carry_on.arrow_pressed.connect(self._move_focus)
        promise = "Each opens an example that runs on this computer, for free. Or drop any file here."
        content = QWidget()
        self._content = column(
            Label("What do you want to make?", "headline"),
            grid,
            WrappingLabel(promise, "muted"),
            self.carry_on,
            None,
            on=content,
            spacing=GAP,
        )
        self._area = scrolling(content)
        column(self._area, self.status_area, on=self, spacing=0).setStretch(0, 1)
        self.status_area.setFocusProxy(self.offers[ExampleKind.FILM])

    def focus(self) -> None:
        self.offers[ExampleKind.FILM].setFocus()

    def open_focused(self) -> None:
        """Opens the card that has the focus, or else the first."""
        self._cards()[self._focused_place()].opened.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The pictures give way, so that a small window shows the whole page."""
        is_roomy = self.height() >= _HEIGHT_FOR_TWO_ROWS
        side = min(_USUAL_MARGIN, max(_LEAST_MARGIN, self.width() // 24))
        side = max(side, (self.width() - _WIDEST) // 2)
        self._content.setContentsMargins(side, 40 if is_roomy else 20, side, 12)
        card_width = (self.width() - 2 * side - (COLUMNS - 1) * GAP) / COLUMNS
        room = (self.height() - _HEIGHT_BESIDE_PICTURES - (96 if is_roomy else 0)) / 2
        for card in self.offers.values():
            card.picture.setFixedHeight(
                round(max(_LOWEST_PICTURE, min(room, (card_width - _CARD_PADDING) * _PICTURE_SHAPE)))
            )
        self.carry_on.show_rows(2 if is_roomy else 1)

    def showEvent(self, event: QShowEvent) -> None:
        self.carry_on.set_watched(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self.carry_on.set_watched(False)

    def _move_focus(self, arrow: Qt.Key) -> None:
        """Down from a column that the last row lacks goes to that row's last card."""
        cards = self._cards()
        wanted = self._focused_place() + _STEPS[arrow]
        if 0 <= wanted < math.ceil(len(cards) / COLUMNS) * COLUMNS:
            card = cards[min(wanted, len(cards) - 1)]
            card.setFocus()
            self._area.ensureWidgetVisible(card)

    def _focused_place(self) -> int:
        focused = self.window().focusWidget()
        return next((place for place, card in enumerate(self._cards()) if card is focused), 0)

    def _cards(self) -> list[StartCard]:
        return [*self.offers.values(), *(card for card in self.carry_on.cards if card.isVisible())]
