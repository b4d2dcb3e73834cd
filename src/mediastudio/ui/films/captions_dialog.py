"""The style of a film's captions, or none."""

from PySide6.QtWidgets import QDialog, QWidget

from mediastudio.ui.captions.style_editor import CaptionStyleEditor
from mediastudio.ui.films.draft import FilmDraft
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.dialogs import accepted, fill_dialog
from mediastudio.ui.widgets.layout import row


class FilmCaptionsDialog(QDialog):
    def __init__(self, parent: QWidget, draft: FilmDraft) -> None:
        super().__init__(parent.window())
        self.has_captions = True
        self.editor = CaptionStyleEditor(draft.link, draft.film.captions)
        if (planned := draft.planned) and planned.shots:
            self.editor.show_timeline(lambda: planned.shown.assembled.timeline)
        else:
            self.editor.view.hide()
        use_button = button("Use this style", self.accept, "accent")
        use_button.setDefault(True)
        buttons = row(
            button("No captions", self._go_without),
            None,
            button("Cancel", self.reject),
            use_button,
        )
        fill_dialog(self, "Captions", self.editor, buttons)

    def _go_without(self) -> None:
        self.has_captions = False
        self.accept()


async def edit_captions(parent: QWidget, draft: FilmDraft) -> None:
    dialog = FilmCaptionsDialog(parent, draft)
    if await accepted(dialog):
        draft.change(captions=dialog.editor.caption_style if dialog.has_captions else None)
