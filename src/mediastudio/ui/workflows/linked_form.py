"""The usual schema form, in which any field can also take a column, a value or an earlier step's result."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from mediastudio.backends.models import Model
from mediastudio.catalog.fields import UNSET, Field, Kind
from mediastudio.catalog.form import Form
from mediastudio.ui.form.field_row import Editor, FieldRow, FormContext
from mediastudio.ui.form.simple_editors import SeedEditor, as_text
from mediastudio.ui.form.view import FormView, make_editor
from mediastudio.ui.studio_link import LatestTask
from mediastudio.ui.widgets.buttons import IconButton
from mediastudio.ui.widgets.labels import WrappingLabel, menu_text
from mediastudio.ui.widgets.layout import row
from mediastudio.ui.widgets.menus import let_scroll, new_menu, pop_below
from mediastudio.ui.widgets.picker_button import PickerButton
from mediastudio.ui.workflows.lookups import Lookups
from mediastudio.ui.workflows.template_box import TemplateBox
from mediastudio.ui.workflows.value_menus import voice_menu
from mediastudio.workflows.links import Link, takes_library_voice
from mediastudio.workflows.templates import placeholders_in

_SOURCE_WORDS = {"column": "column", "value": "for every row", "step": "earlier step"}


@dataclass(frozen=True)
class LinkSources:
    """What the fields of one step's form need from the sheet."""

    model: Model
    lookups: Lookups
    links_for: Callable[[Field], list[Link]]
    preview: Callable[[str], str]  # What a template gives for the chosen row, as a sentence.
    # Each makes a new column or value from a field's fixed text, and returns its name.
    add_column: Callable[[Field, str], str]
    add_value: Callable[[Field, str], str]

    def names_for(self, field: Field) -> list[str]:
        return [link.name for link in self.links_for(field)]


class TemplateEditor(Editor):
    def __init__(self, field: Field, context: FormContext, parent: QWidget, sources: LinkSources) -> None:
        super().__init__(field, context, parent)
        takes_lines = field.is_prose or field is context.prompt
        self.box = TemplateBox(field.label, functools.partial(sources.names_for, field), takes_lines)
        self.box.typed.connect(self._emit_edited)
        self.setFocusProxy(self.box)
        row(self.box, on=self)

    def value(self) -> Any:
        return self.box.text() or UNSET

    def set_value(self, value: Any) -> None:
        self.box.show_text(as_text(value))


class VoiceEditor(Editor):
    def __init__(
        self, field: Field, context: FormContext, parent: QWidget, model: Model, lookups: Lookups
    ) -> None:
        super().__init__(field, context, parent)
        self._model = model
        self._lookups = lookups
        self._voice: Any = UNSET
        self._offering_task = LatestTask(self)
        self.button = PickerButton(field.label, lambda: self._offering_task.start(self._offer()))
        self.setFocusProxy(self.button)
        row(self.button, on=self)
        lookups.loaded.connect(self._show)

    def value(self) -> Any:
        return self._voice

    def set_value(self, value: Any) -> None:
        self._voice = value
        self._show()

    def _show(self) -> None:
        voices = self._voice if isinstance(self._voice, list) else [self._voice]
        names = ", ".join(self._lookups.voice_name(as_text(voice)) for voice in voices)
        self.button.show_choice(names, "" if names else "Choose")

    async def _offer(self) -> None:
        def choose(voice_id: str) -> None:
            self.set_value(voice_id)
            self.edited.emit()

        menu = await voice_menu(self, self.context.link, self._model, as_text(self._voice), choose)
        pop_below(menu, self.button)


class LinkedRow(FieldRow):
    """A text holds its placeholders itself. Any other editor gives way to a template while it is linked."""

    def __init__(
        self,
        field: Field,
        context: FormContext,
        parent: QWidget,
        label: str | None = None,
        *,
        sources: LinkSources,
    ) -> None:
        super().__init__(field, context, parent, label)
        self._sources = sources
        self._link_box: TemplateBox | None = None  # It is made when the field is first linked.
        self._is_linked = False
        self.preview = WrappingLabel(role="muted")
        self._column.addWidget(self.preview)
        self.link_button = IconButton(
            "brackets-curly",
            f"Fill {field.label} from a column, a value or a step",
            self.offer_links,
            side=20,
        )
        if self.header.count():
            self.header.insertWidget(self.header.indexOf(self._more), self.link_button)
        else:
            self.add_control(self.link_button)
        # The parts of an object or a list are linked one by one.
        self.link_button.setVisible(field.kind not in (Kind.OBJECT, Kind.TUPLE, Kind.LIST))
        if not isinstance(self.editor, TemplateEditor) and field.kind not in (
            Kind.JSON,
            Kind.OBJECT,
            Kind.TUPLE,
            Kind.LIST,
        ):
            for typed_in in (self.editor.focusProxy() or self.editor, *self.editor.findChildren(QLineEdit)):
                typed_in.installEventFilter(self)

    @property
    def box(self) -> TemplateBox | None:
        """The box that holds its template now."""
        if isinstance(self.editor, TemplateEditor):
            return self.editor.box
        return self._link_box if self._is_linked else None

    def value(self) -> Any:
        return (self._link_box.text() or UNSET) if self._link_box and self._is_linked else super().value()

    def set_value(self, value: Any) -> None:
        is_link = (
            isinstance(value, str)
            and bool(placeholders_in(value))
            and not isinstance(self.editor, TemplateEditor)
        )
        super().set_value(UNSET if is_link else value)
        self._show_link(value if is_link else None)
        if is_link:
            self._mark(is_set=True)

    def show_preview(self) -> None:
        text = self.box.text() if self.box else ""
        self.preview.say(self._sources.preview(text) if placeholders_in(text) else "")

    def offer_links(self) -> QMenu:
        menu = new_menu(self)
        let_scroll(menu)
        for link in self._sources.links_for(self.field):
            words = f"{menu_text(link.name, 40)}\t{_SOURCE_WORDS[link.source]}"
            menu.addAction(words, functools.partial(self.link_to, link.name))
        menu.addSeparator()
        if not placeholders_in(self.value()):
            menu.addAction("A new column", functools.partial(self._link_to_new, self._sources.add_column))
            menu.addAction(
                "A new value for every row", functools.partial(self._link_to_new, self._sources.add_value)
            )
        if self._is_linked:
            menu.addAction("A fixed value", self._unlink)
        pop_below(menu, self.link_button)
        return menu

    def link_to(self, name: str) -> None:
        if isinstance(self.editor, TemplateEditor):
            self.editor.box.insert_name(name)
        else:
            self.enter(f"{{{name}}}")
            self.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_brace = (
            event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent) and event.text() == "{"
        )
        if is_brace:
            self.offer_links()
        return is_brace

    def _link_to_new(self, add: Callable[[Field, str], str]) -> None:
        """The new column or value starts with what the field had, so that nothing goes out of date."""
        self.enter(f"{{{add(self.field, as_text(self.value()))}}}")

    def _unlink(self) -> None:
        self.enter(UNSET)
        self.setFocus()

    def _show_link(self, template: str | None) -> None:
        self._is_linked = template is not None
        if template is not None and self._link_box is None:
            self._link_box = TemplateBox(
                self.field.label, functools.partial(self._sources.names_for, self.field)
            )
            self._link_box.typed.connect(self._on_link_typed)
            if self._body.count():
                self._body.insertWidget(0, self._link_box, 1)
            else:  # A switch stands in the header.
                self._column.insertWidget(1, self._link_box)
        if self._link_box:
            self._link_box.show_text(template or "")
            self._link_box.setVisible(self._is_linked)
            self.editor.setVisible(not self._is_linked)
            self.setFocusProxy(self._link_box if self._is_linked else self.editor)

    def _on_link_typed(self) -> None:
        if self.value() is UNSET:
            self._unlink()
        else:
            self.edited.emit()


def linked_form(form: Form, sources: LinkSources) -> FormView:
    def editor_for(field: Field, context: FormContext, parent: QWidget) -> Editor:
        if takes_library_voice(field, sources.model):
            return VoiceEditor(field, context, parent, sources.model, sources.lookups)
        has_suggestions = len(field.examples) > 1 and not field.is_prose and field is not context.prompt
        if field.kind is Kind.TEXT and not has_suggestions:
            return TemplateEditor(field, context, parent, sources)
        editor = make_editor(field, context, parent)
        if isinstance(editor, SeedEditor):
            editor.use_last.hide()  # Each row has a last seed of its own.
        return editor

    make_row = functools.partial(LinkedRow, sources=sources)
    return FormView(form, sources.lookups.link, make_editor=editor_for, make_row=make_row)
