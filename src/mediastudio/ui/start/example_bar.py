"""The line above a workspace that says how to make the open example, and what that downloads."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtWidgets import QFrame

from mediastudio.ui.keys import with_keys
from mediastudio.ui.widgets.buttons import IconButton, button
from mediastudio.ui.widgets.labels import WrappingLabel
from mediastudio.ui.widgets.layout import row, styled


class ShownExample(NamedTuple):
    words: str
    make: Callable[[], object]
    is_in_view: Callable[[], bool]  # The person may have turned to another workspace, or another film.


class ExampleBar(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self._example: ShownExample | None = None
        self.words = WrappingLabel(role="small")
        self.make_button = button(with_keys("Make it · Ctrl+Enter"), self.make, "link")
        dismiss_button = IconButton("x", "Dismiss the example's advice", self.dismiss, side=20)
        styled(self, "banner")
        line = row(self.words, self.make_button, dismiss_button, on=self, spacing=16, margins=(16, 6, 12, 6))
        line.setStretch(0, 1)
        self.hide()

    def offer(self, example: ShownExample) -> None:
        self._example = example
        self.words.say(example.words)
        self.refresh()

    def refresh(self) -> None:
        self.setVisible(self._example is not None and self._example.is_in_view())

    def dismiss(self) -> None:
        self._example = None
        self.hide()

    def make(self) -> bool:
        """Returns whether there was an example in view to make."""
        example = self._example
        if example is None or not example.is_in_view():
            return False
        self.dismiss()
        example.make()
        return True
