"""What the workspace shows while there is no workflow: the examples, and the other ways to start."""

import functools

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.clickable import ClickableFrame
from mediastudio.ui.widgets.labels import ElidedLabel, Label, WrappingLabel
from mediastudio.ui.widgets.layout import column, row, styled
from mediastudio.workflows.workflow import Sheet


class StartPage(QWidget):
    example_chosen = Signal(object)  # A sheet.
    new_wanted = Signal()
    file_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.cards: dict[str, ClickableFrame] = {}
        self._card_column = column(spacing=10)
        self.new_button = button("New workflow", self.new_wanted.emit)
        about = (
            "A workflow is a sheet. Each row is an item, each step makes something for it, "
            "and only what changes is made again."
        )
        content = QWidget()
        content.setFixedWidth(540)
        column(
            Label("Make the same thing for many items", "title"),
            WrappingLabel(about, "muted"),
            self._card_column,
            row(
                self.new_button,
                button("Open a file…", self.file_wanted.emit),
                None,
                Label("Or drop a spreadsheet here", "muted"),
            ),
            on=content,
            spacing=14,
        )
        column(None, row(None, content, None), None, on=self)

    def show_examples(self, examples: list[Sheet]) -> None:
        for example in examples:
            workflow = example.workflow
            card = self.cards[workflow.name] = styled(ClickableFrame(), "card")
            card.setAccessibleName(f"{workflow.name}. {workflow.description}")
            card.opened.connect(functools.partial(self.example_chosen.emit, example))
            steps = ElidedLabel(" → ".join(step.id for step in workflow.steps), "star")
            steps.setAlignment(Qt.AlignmentFlag.AlignRight)
            heading = row(Label(workflow.name, "heading"), None, steps)
            column(heading, WrappingLabel(workflow.description, "muted"), on=card, spacing=4, margins=14)
            self._card_column.addWidget(card)
