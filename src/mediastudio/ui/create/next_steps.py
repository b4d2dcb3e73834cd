"""The links under the stage, to what people most often do next with a result."""

import functools
from collections.abc import Sequence

from PySide6.QtWidgets import QPushButton, QWidget

from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.layout import discard, row
from mediastudio.ui.widgets.notice import Offer


class NextSteps(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.links: dict[str, QPushButton] = {}
        self._offers: dict[str, Offer] = {}
        self._line = row(spacing=20)
        row(None, self._line, None, on=self)
        self.hide()

    def offer(self, offers: Sequence[Offer]) -> None:
        """A link that is still on offer stays, and so keeps the keyboard."""
        self._offers = {offer[0]: offer for offer in offers}
        for words in self.links.keys() - self._offers.keys():
            discard(self.links.pop(words))
        for place, words in enumerate(self._offers):
            if words not in self.links:
                self.links[words] = button(words, functools.partial(self._take, words), "link")
                self._line.insertWidget(place, self.links[words])
        self.setVisible(bool(offers))

    def _take(self, words: str) -> None:
        self._offers[words][1]()
