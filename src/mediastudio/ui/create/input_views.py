"""One input, seen as a form or as JSON."""

import functools
from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QSignalBlocker, QTimer, Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from mediastudio.backends.models import Model
from mediastudio.catalog.form import Form, Values, without_withheld
from mediastudio.catalog.parsing import parse_json
from mediastudio.catalog.validation import Unparsed, unparsed
from mediastudio.errors import Problem
from mediastudio.ui.create.voice_field import make_editor_for
from mediastudio.ui.form.simple_editors import SeedEditor, json_text
from mediastudio.ui.form.view import FormView
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.widgets.inputs import TextBox
from mediastudio.ui.widgets.layout import column, scrolling


class InputViews(QStackedWidget):
    edited = Signal()
    changed = Signal()  # By an edit, or by another model or input being shown.

    def __init__(self, link: StudioLink) -> None:
        super().__init__()
        self._link = link
        self.model: Model | None = None
        self.edited.connect(self.changed)
        self._last_seed: int | None = None
        self.view = FormView(Form({}), link)
        self.json_box = TextBox("The input as JSON", "code")
        self.json_box.textChanged.connect(self.edited)
        self._scroll = scrolling(self.view)
        self._json_page = QWidget()
        column(self.json_box, on=self._json_page, margins=(16, 0, 16, 0))
        self.addWidget(self._scroll)
        self.addWidget(self._json_page)

    @property
    def shows_json(self) -> bool:
        return self.currentWidget() is self._json_page

    def set_form(self, model: Model, form: Form, draft: Any) -> None:
        self.model = model
        make_editor = functools.partial(make_editor_for, model)
        self.view = FormView(form, self._link, lambda: self._last_seed, make_editor=make_editor)
        self.view.edited.connect(self.edited)
        self._scroll.takeWidget().deleteLater()
        self.load(draft)
        self._scroll.setWidget(self.view)

    def load(self, draft: Any) -> None:
        """Takes values, or the text of JSON that did not parse."""
        self.view.load(draft if isinstance(draft, dict) else {})
        if isinstance(draft, str) or self.view.form.is_shapeless or self.shows_json:
            self._show_json(draft if isinstance(draft, str) else json_text(draft or {}))
        self.changed.emit()

    def values(self) -> Values | Unparsed:
        if not self.shows_json:
            return self.view.values()
        text = self.json_box.text()
        values = parse_json(text if text.strip() else "{}")
        if isinstance(values, dict | Unparsed):
            return values
        return unparsed(text, "The input must be one JSON object, in braces.")

    def show_json(self, shown: bool) -> None:
        """JSON that does not parse stays in view, since the form could not hold it."""
        values = self.values()
        if isinstance(values, Unparsed) or shown == self.shows_json:
            return
        if shown:
            self._show_json(json_text(values))
        elif not self.view.form.is_shapeless:
            self.view.load(without_withheld(values))
            self.setCurrentWidget(self._scroll)

    def show_problems(self, problems: Sequence[Problem]) -> list[Problem]:
        """Marks each problem at its field and focuses the first. Returns those with no visible field."""
        if self.shows_json:
            return list(problems)
        marked, others = self.view.show_problems(problems)
        if marked:
            marked[0].setFocus()
            # The scrolling waits until the layout has made room for the messages.
            QTimer.singleShot(30, marked[0], lambda: self._scroll.ensureWidgetVisible(marked[0].label, 0, 90))
        return others

    def set_last_seed(self, seed: Any) -> None:
        if isinstance(seed, int):
            self._last_seed = seed
            for editor in self.view.findChildren(SeedEditor):
                editor.refresh()

    def focus_first(self) -> None:
        (self.json_box if self.shows_json else next(iter(self.view.rows.values()), self)).setFocus()

    def select_prompt(self) -> None:
        prompt = self.view.form.prompt
        if prompt and (row := self.view.rows.get(prompt.name)):
            for box in row.findChildren(TextBox):
                box.selectAll()

    def _show_json(self, text: str) -> None:
        with QSignalBlocker(self):
            self.json_box.setPlainText(text)
        self.setCurrentWidget(self._json_page)
