"""What every field's editor does."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QWidget

from mediastudio.catalog.fields import Field
from mediastudio.ui.studio_link import StudioLink

if TYPE_CHECKING:
    from mediastudio.ui.form.row import FieldRow


@dataclass(frozen=True)
class Context:
    link: StudioLink
    make_editor: "Callable[[Field, Context, QWidget], Editor]"
    root: Field
    values: Callable[[], dict[str, Any]]  # The whole form's, as they now stand.
    prompt: Field | None = None
    seed: Field | None = None
    last_seed: Callable[[], int | None] = lambda: None


class Editor(QFrame):
    edited = Signal()  # By the person, never by `set_value`.

    def __init__(self, field: Field, context: Context, parent: QWidget) -> None:
        super().__init__(parent)
        self.field = field
        self.context = context
        self._build()

    def _build(self) -> None:
        """Makes the widgets."""

    def value(self) -> Any:
        """What is shown, or UNSET if that is nothing."""

    def set_value(self, value: Any) -> None:
        """Shows `value` as nearly as it can. UNSET empties the editor."""

    def rows(self) -> "dict[str | int, FieldRow]":
        """The rows inside, under the keys that their values have."""
        return {}

    def _emit_edited(self) -> None:
        self.edited.emit()
