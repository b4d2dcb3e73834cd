"""Pictures side by side, or two of them under a slider. All zoom together."""

import functools
import math
from collections.abc import Sequence

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QStackedWidget, QWidget

from mediastudio.ui.compare.asset_header import AssetHeader, ComparedAssets, side_by_side
from mediastudio.ui.compare.comparable import LETTERS
from mediastudio.ui.compare.wipe import WipeView
from mediastudio.ui.players.picture import PictureView
from mediastudio.ui.widgets.buttons import Chips
from mediastudio.ui.widgets.layout import column, row
from mediastudio.ui.widgets.tab_order import order_tabs


class PictureComparison(QStackedWidget):
    hint = "Scroll, or press plus and minus, to zoom all together. Drag to pan, and press 0 to fit."

    def __init__(self, compared: ComparedAssets, images: Sequence[QImage]) -> None:
        super().__init__()
        self.modes = Chips({False: "Side by side", True: "Slider"}, self._show_mode)
        self.views = [self._view(image, number) for number, image in enumerate(images)]
        self.captions = [AssetHeader(compared, number) for number in range(len(images))]
        self._grid_page = QWidget()
        self._wipe_page = QWidget()
        self.wipe = WipeView()
        self._grid_page.setLayout(
            side_by_side(self.captions, self.views, images[0].width() / images[0].height())
        )
        letters = dict(enumerate(LETTERS[: len(images)]))
        self.sides = [Chips(letters, functools.partial(self._choose, side)) for side in range(2)]
        self.side_captions = [AssetHeader(compared, side, chips) for side, chips in enumerate(self.sides)]
        captions = row(*self.side_captions, spacing=16)
        for side, chips in enumerate(self.sides):
            captions.setStretch(side, 1)
            chips.buttons[side].setChecked(True)
            chips.setFixedWidth(chips.sizeHint().width() + 16)
            chips.setVisible(len(images) > 2)
        below = row(*(caption.differing for caption in self.side_captions), spacing=16)
        for side in range(2):
            below.setStretch(side, 1)
        column(captions, self.wipe, below, on=self._wipe_page, spacing=6).setStretch(1, 1)
        self.wipe.moved.connect(functools.partial(self._lead, self.wipe))
        self.addWidget(self._grid_page)
        self.addWidget(self._wipe_page)
        self.setFocusProxy(self.views[0])

    def _view(self, image: QImage, number: int) -> PictureView:
        view = PictureView()
        view.setAccessibleName(f"{LETTERS[number]}: {view.accessibleName()}")
        view.largest_fit = math.inf  # This shows a picture and its enlargement at the same size.
        view.show_image(image)
        view.moved.connect(functools.partial(self._lead, view))
        return view

    def _lead(self, leader: PictureView) -> None:
        for view in self.views:
            if view is not leader:
                view.follow(leader)

    def _show_mode(self) -> None:
        self.setCurrentWidget(self._wipe_page if self.modes.value else self._grid_page)
        if self.modes.value:
            self._show_pair()
        order_tabs(self.window())
        (self.wipe if self.modes.value else self.views[0]).setFocus()

    def _choose(self, side: int) -> None:
        if self.sides[0].value == self.sides[1].value:  # Choosing the other side's picture swaps the two.
            self.sides[1 - side].buttons[self.side_captions[side].number].setChecked(True)
        self._show_pair()

    def _show_pair(self) -> None:
        left, right = (self.views[chips.value] for chips in self.sides)
        self.wipe.show_pair(left.image, right.image)
        self.wipe.follow(left)
        for caption, chips in zip(self.side_captions, self.sides, strict=True):
            caption.show_entry(chips.value)
