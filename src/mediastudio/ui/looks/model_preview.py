"""A local model's preview of an input that is being edited."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget

from mediastudio.catalog.form import Form, Values
from mediastudio.errors import InvalidInput, StudioError
from mediastudio.ui.looks.tiles import image_of
from mediastudio.ui.players.picture import PictureView
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.widgets.notice import EmptyState

_LEAST_SIDE = 640  # Pixels. A view that has not been laid out yet does not know its size.


class ModelPreviewView(QStackedWidget):
    drawn = Signal(list)  # The labels of the fields that the picture leaves out.

    def __init__(self, link: StudioLink) -> None:
        super().__init__()
        self._link = link
        self._drawing_task = LatestTask(self)
        self._wanted: tuple[str, Form, Values] | None = None
        self.picture = PictureView()
        self.picture.setAccessibleName("Preview. Plus and minus zoom, and 0 fits.")
        self.empty = EmptyState()
        self.addWidget(self.picture)
        self.addWidget(self.empty)

    @property
    def is_drawing(self) -> bool:
        return self._drawing_task.is_busy

    def show_input(self, model_id: str, form: Form, values: Values) -> None:
        """One drawing runs at a time and is followed by the latest input, so typing queues no work."""
        self._wanted = model_id, form, values
        if not self.is_drawing:
            self._drawing_task.start(self._draw())

    def _say(self, heading: str, text: str) -> None:
        self.empty.say("eye", heading, text)
        self.setCurrentWidget(self.empty)
        self.drawn.emit([])

    async def _draw(self) -> None:
        while self._wanted:
            model_id, form, values = self._wanted
            self._wanted = None
            side = round(max(self.width(), self.height(), _LEAST_SIDE) * self.devicePixelRatioF())
            try:
                preview = await self._link.run(
                    self._link.studio.look_previews.of_model(model_id, values, side)
                )
            except InvalidInput as error:
                self._say("Nothing to preview yet", _problem_text(error, form, values))
            except StudioError as error:
                self._say("No preview", error.message)
            else:
                self.picture.show_image(image_of(preview.picture))
                self.setCurrentWidget(self.picture)
                self.drawn.emit(preview.left_out)


def _problem_text(error: InvalidInput, form: Form, values: Values) -> str:
    problem = error.problems[0]
    field = form.root.child(str(problem.location[0])) if problem.location else None
    if field is None:
        return str(problem)
    return f"{field.label}: {problem.message}" if field.name in values else f"Fill in “{field.label}”."
