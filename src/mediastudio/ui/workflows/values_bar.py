"""The values that hold for every row, such as a voice, as a line of chips."""

import functools

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QPushButton, QWidget

from mediastudio.ui.studio_link import spawn
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.dialogs import accepted, field, fill_dialog
from mediastudio.ui.widgets.inputs import TextBox, line_edit
from mediastudio.ui.widgets.labels import Label, WrappingLabel, menu_text
from mediastudio.ui.widgets.layout import discard, row, scrolling
from mediastudio.ui.widgets.menus import new_menu, pop_below
from mediastudio.ui.workflows.draft import SheetDraft
from mediastudio.ui.workflows.lookups import Lookups
from mediastudio.ui.workflows.value_menus import is_chosen_from_menu, value_menu
from mediastudio.workflows import edits
from mediastudio.workflows.templates import compared
from mediastudio.workflows.workflow import Sheet, cell_text


class ValueDialog(QDialog):
    """With an empty `name` it adds a value. `text` is None for a value that is not typed."""

    def __init__(self, parent: QWidget, sheet: Sheet, name: str, text: str | None) -> None:
        super().__init__(parent.window())
        self.is_removed = False
        self._sheet = sheet
        self._old_name = name
        self.name = line_edit("Name", "Such as look")
        self.name.setMaxLength(80)
        self.name.setText(name)
        self.text = TextBox("Value")
        self.text.setFixedHeight(84)
        self.text.setPlainText(text or "")
        self.problem = WrappingLabel(role="error")
        self.yes_button = button("Change" if name else "Add", self.accept, "accent")
        self.yes_button.setDefault(True)
        self.yes_button.setEnabled(bool(name))
        self.name.textChanged.connect(self._check)
        removal = [button("Remove", self._remove)] if name else []
        fill_dialog(
            self,
            "A value for every row",
            field("Name", self.name),
            *([] if text is None else [field("Value", self.text)]),
            self.problem,
            row(*removal, None, button("Cancel", self.reject), self.yes_button),
        )
        self.text.selectAll()
        (self.text if name and text is not None else self.name).setFocus()

    def _check(self, name: str) -> None:
        self.problem.say(edits.name_problem(self._sheet, name, self._old_name))
        self.yes_button.setEnabled(not self.problem.text())

    def _remove(self) -> None:
        self.is_removed = True
        self.accept()


class ValuesBar(QWidget):
    def __init__(self, draft: SheetDraft, lookups: Lookups) -> None:
        super().__init__()
        self.chips: dict[str, QPushButton] = {}
        self._draft = draft
        self._lookups = lookups
        self.add_button = button("Add a value", self.add, "link")
        self._chip_line = row(spacing=6)
        content = QWidget()
        row(Label("For every row:", "muted"), self._chip_line, self.add_button, None, on=content)
        area = scrolling(content)
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        row(area, on=self)
        self.setFixedHeight(38)
        for changed in (draft.edited, draft.priced, lookups.loaded):
            changed.connect(self._show)

    def add(self) -> None:
        spawn(self._ask("", text=""))

    def offer_all(self) -> None:
        """The keyboard's way to the chips."""
        menu = new_menu(self)
        for name in self.chips:
            menu.addAction(self.chips[name].text().removesuffix(" ▾"), functools.partial(self._change, name))
        menu.addAction("Add a value…", self.add)
        pop_below(menu, self)

    def _show(self) -> None:
        values = self._draft.sheet.workflow.inputs
        if list(values) != list(self.chips):
            for chip in self.chips.values():
                discard(chip)
            self.chips = {name: button("", functools.partial(self._change, name), "value") for name in values}
            for chip in self.chips.values():
                self._chip_line.addWidget(chip)
        for name, chip in self.chips.items():
            use = self._draft.uses.get(compared(name))
            shown = self._lookups.shown_text(name, cell_text(values[name])) or "nothing"
            words = f"{menu_text(name, 24)} = {menu_text(shown, 32)}"
            chip.setText(f"{words} ▾" if use and is_chosen_from_menu(use) else words)

    def _change(self, name: str) -> None:
        spawn(self._offer_change(name))

    async def _offer_change(self, name: str) -> None:
        use = self._draft.uses.get(compared(name))
        present = cell_text(self._draft.sheet.workflow.inputs[name])
        if use is None or not is_chosen_from_menu(use):
            await self._ask(name, present)
            return

        def choose(text: str) -> None:
            self._draft.edit(edits.with_value(self._draft.sheet, name, text))

        menu = await value_menu(self, self._draft.link, use, present, choose)
        menu.addSeparator()
        menu.addAction("Rename or remove…", lambda: spawn(self._ask(name, text=None)))
        pop_below(menu, self.chips.get(name, self))

    async def _ask(self, name: str, text: str | None) -> None:
        dialog = ValueDialog(self, self._draft.sheet, name, text)
        if not await accepted(dialog):
            return
        sheet = self._draft.sheet
        if dialog.is_removed:
            self._draft.edit(edits.without_value(sheet, name))
            return
        new_name = " ".join(dialog.name.text().split())
        if name and new_name != name:
            sheet = edits.with_column_or_value_renamed(sheet, name, new_name)
        if text is not None and (not name or dialog.text.text() != text):
            sheet = edits.with_value(sheet, new_name, dialog.text.text())
        self._draft.edit(sheet)
