"""A speech model's voice in Create, which is typed or found with the voice picker."""

from PySide6.QtWidgets import QWidget

from mediastudio.backends.models import Model
from mediastudio.catalog.fields import Field, Kind
from mediastudio.ui.form.field_row import Editor, FormContext
from mediastudio.ui.form.view import make_editor
from mediastudio.ui.studio_link import LatestTask
from mediastudio.ui.widgets.buttons import IconButton
from mediastudio.workflows.links import takes_library_voice


def make_editor_for(model: Model, field: Field, context: FormContext, parent: QWidget) -> Editor:
    """The usual editor, with a button for the picker if the field takes one voice."""
    editor = make_editor(field, context, parent)
    if field.kind is Kind.TEXT and takes_library_voice(field, model) and (layout := editor.layout()):
        finding = LatestTask(editor)  # The picker closes if the form is replaced.
        layout.addWidget(
            IconButton(
                "magnifying-glass",
                "Hear and find voices",
                lambda: finding.start(_find(editor, model)),
                side=28,
            )
        )
    return editor


async def _find(editor: Editor, model: Model) -> None:
    from mediastudio.ui.voices.voice_picker import pick_voice  # Create opens without the Voices code.

    present = value if isinstance(value := editor.value(), str) else ""
    if voice := await pick_voice(editor, editor.context.link, model, present=present):
        editor.set_value(voice.id)
        editor.edited.emit()
