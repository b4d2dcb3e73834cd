"""A speech model's voice in Create, which is chosen with the picker from Voices."""

import functools
from contextlib import suppress
from typing import Any

from PySide6.QtWidgets import QWidget

from mediastudio.backends.models import Model, Voice
from mediastudio.catalog.fields import UNSET, Field, Kind
from mediastudio.errors import StudioError
from mediastudio.studio.events import Event, VoicesChanged
from mediastudio.ui.form.field_row import Editor, FormContext
from mediastudio.ui.form.view import make_editor
from mediastudio.ui.studio_link import LatestTask
from mediastudio.ui.widgets.buttons import IconButton, button
from mediastudio.ui.widgets.layout import column, discard, row
from mediastudio.ui.widgets.picker_button import PickerButton
from mediastudio.workflows.links import takes_library_voice

# A field that takes another model's voices, by its own model and its name.
_BORROWED_VOICES = {("local/voice-blend", "voice_ids"): "local/speech/kokoro"}
_MOST_VOICES = 100


class _VoiceLine(QWidget):
    def __init__(self, editor: "VoicesEditor", place: int) -> None:
        super().__init__(editor)
        name = f"{editor.field.label} {place + 1}" if place else editor.field.label
        self.button = PickerButton(name, functools.partial(editor.choose, place))
        self.remove_button = IconButton(
            "minus-circle", f"Remove {name}", functools.partial(editor.remove, place)
        )
        row(self.button, self.remove_button, on=self, spacing=4)


class VoicesEditor(Editor):
    """One voice, or a list of them if the field takes that, as for a dialogue."""

    def __init__(
        self, field: Field, context: FormContext, parent: QWidget, model: Model, home_id: str
    ) -> None:
        """`home_id` is the model whose voices are offered."""
        super().__init__(field, context, parent)
        self._model = model
        self._home_id = home_id
        self._voices: list[str] = []
        self._found: dict[str, Voice | None] = {}
        self._choosing_task = LatestTask(self)  # The picker closes if the form is replaced.
        self._naming_task = LatestTask(self)
        shapes = field.children if field.kind is Kind.UNION else (field,)
        lists = [shape for shape in shapes if shape.kind is Kind.LIST]
        self._most = lists[0].schema.get("maxItems", _MOST_VOICES) if lists else 1
        self.lines = [_VoiceLine(self, 0)]
        self._column = column(self.lines[0], spacing=6)
        words = "+ Add a voice" if field.kind is Kind.LIST else "+ Add a speaker"
        self.add_button = button(words, lambda: self.choose(len(self._voices)), "link")
        self.add_button.setToolTip(lists[0].description if lists else "")
        self.setFocusProxy(self.lines[0].button)
        column(self._column, self.add_button, on=self, spacing=6)
        context.link.announced.connect(self._on_event)

    def value(self) -> Any:
        if not self._voices:
            return UNSET
        return (
            list(self._voices) if len(self._voices) > 1 or self.field.kind is Kind.LIST else self._voices[0]
        )

    def set_value(self, value: Any) -> None:
        given = value if isinstance(value, list) else [value]
        self._voices = [each for each in given if isinstance(each, str) and each][: self._most]
        self._show()
        self._naming_task.start(self._find_names())

    def choose(self, place: int) -> None:
        self._choosing_task.start(self._choose(place))

    def remove(self, place: int) -> None:
        self.setFocus()
        self.set_value(self._voices[:place] + self._voices[place + 1 :])
        self.edited.emit()

    async def _choose(self, place: int) -> None:
        from mediastudio.ui.voices.voice_picker import pick_voice  # Create opens without the Voices code.

        link = self.context.link
        model = self._model
        if self._home_id != model.id:
            model = await link.run(link.studio.models.get(self._home_id))
        present = self._voices[place] if place < len(self._voices) else ""
        if voice := await pick_voice(self, link, model, present=present):
            self._found[voice.id] = voice
            self.set_value([*self._voices[:place], voice.id, *self._voices[place + 1 :]])
            self.edited.emit()

    def _on_event(self, event: Event) -> None:
        if isinstance(event, VoicesChanged):
            self._naming_task.start(self._find_names())

    async def _find_names(self) -> None:
        names = list(self._voices)

        async def find() -> list[Voice | None]:
            """The operations are first looked up here, on the studio's thread, since that imports them."""
            return await self.context.link.studio.voices.find(names)

        if names:
            self._found = dict.fromkeys(names) | self._found
            with suppress(StudioError):  # Generate says what is wrong with a mix.
                self._found |= zip(names, await self.context.link.run(find()), strict=True)
            self._show()

    def _show(self) -> None:
        while len(self.lines) > max(1, len(self._voices)):
            discard(self.lines.pop())
        while len(self.lines) < len(self._voices):
            self.lines.append(_VoiceLine(self, len(self.lines)))
            self._column.addWidget(self.lines[-1])
        for line, name in zip(self.lines, self._voices or [""], strict=True):
            line.button.show_choice(*self._words_for(name))
            line.remove_button.setVisible(len(self._voices) > 1)
        self.add_button.setVisible(0 < len(self._voices) < self._most)

    def _words_for(self, name: str) -> tuple[str, str]:
        if not name:
            return "", "Hear and choose a voice"
        if name not in self._found:
            return "", ""  # Its id would flash by before its name.
        if (voice := self._found[name]) is None:
            return name, ""
        return voice.name, name if "+" in name else voice.description.partition(" · ")[0]


def make_editor_for(model: Model, field: Field, context: FormContext, parent: QWidget) -> Editor:
    """The usual editor, unless the field takes a voice that the picker lists."""
    home_id = _BORROWED_VOICES.get((model.id, field.name))
    if (home_id or takes_library_voice(field, model)) and field.kind in (Kind.TEXT, Kind.LIST, Kind.UNION):
        return VoicesEditor(field, context, parent, model, home_id or model.id)
    return make_editor(field, context, parent)
