"""A model that makes a shot or animates it: its choice, its own form and its takes."""

from dataclasses import replace
from typing import Literal

from PySide6.QtWidgets import QWidget

from mediastudio.backends.models import Model
from mediastudio.catalog.fields import Field
from mediastudio.catalog.form import Form, Values
from mediastudio.catalog.money import dollar_rate_text
from mediastudio.errors import InvalidInput, StudioError
from mediastudio.films import edits, model_fit
from mediastudio.films.film import Animation, Shot
from mediastudio.films.parts import Part
from mediastudio.ui.create.model_picker import pick_model
from mediastudio.ui.films.context import FilmContext
from mediastudio.ui.films.fields import FilmField
from mediastudio.ui.films.takes_row import TakesRow
from mediastudio.ui.form.view import FormView
from mediastudio.ui.studio_link import LatestTask
from mediastudio.ui.widgets.layout import column, discard
from mediastudio.ui.widgets.picker_button import PickerButton

_PROMPT_HEIGHT = 76


class _SchemaFormInFilm(Form):
    """The film sets a shot's length and shape, so those fields are folded away with the rarely used ones."""

    def __init__(self, model: Model, is_animation: bool) -> None:
        super().__init__(model.input_schema or {})
        self._given = model_fit.start_picture_field(self) if is_animation else None

    def sections(self) -> tuple[list[Field], list[Field]]:
        first, rest = super().sections()
        shown = [field for field in first if field is self.prompt or field.required or field.file_media]
        folded = [field for field in (*first, *rest) if not any(field is each for each in shown)]
        return (
            [field for field in shown if field is not self._given],
            [field for field in folded if field is not self._given],
        )


class ModelFields(QWidget):
    def __init__(self, context: FilmContext, role: Literal["picture", "animation"]) -> None:
        super().__init__()
        self._context = context
        self._role: Literal["picture", "animation"] = role
        self._model_id: str | None = None  # Whose form is shown, or is being fetched.
        self._loaded: tuple[str, Values] | None = None  # The shot and the input that the form holds.
        self._marked: object = None  # The fault that the form shows.
        self._loading_task = LatestTask(self)
        self.view: FormView | None = None
        name = "Model" if role == "picture" else "Animated by"
        self.model_button = PickerButton(name, self.choose_model)
        self.takes = TakesRow(context)
        self.model_field = FilmField(name, self.model_button)
        self._column = column(self.model_field, self.takes, on=self, spacing=12)

    def choose_model(self) -> None:
        self._context.status_area.attempt(self.ask_for_model)

    async def ask_for_model(self) -> None:
        context = self._context
        edit = context.edit_later()
        is_picture = self._role == "picture"
        model_id = await pick_model(
            self,
            context.link,
            title="A model for this shot" if is_picture else "A model to animate the picture",
            connect_account=context.connect_account,
            kind="image" if is_picture else "video",
            takes=() if is_picture else ("start-picture",),
        )
        if model_id:
            model = await context.link.run(context.link.studio.models.get(model_id))
            edit(lambda shot: self.with_model(shot, model))

    def with_model(self, shot: Shot, model: Model) -> Shot:
        form = Form(model.input_schema or {})
        if self._role == "picture":
            values = edits.carried_input(form, shot.input, prompt=shot.narration)
            animate = shot.animate if model.kind == "image" else None
            return edits.with_picture_of(shot, Shot(model=model.id, input=values, animate=animate))
        prompt = str(shot.input.get("prompt", shot.narration))
        values = edits.carried_input(form, shot.animate.input if shot.animate else {}, prompt)
        return replace(shot, animate=Animation(model.id, values), motion="none")

    def refresh(self) -> None:
        shot = self._context.shot
        model_id, values = self._held_by(shot)
        self.setVisible(model_id is not None)
        if model_id is None:
            return
        if model_id != self._model_id:
            self._model_id = model_id
            self._show_model(None)
            self._loading_task.start(self._load_model(model_id))
        if self.view and (
            self._loaded is None or self._loaded[0] != shot.id or self._loaded[1] is not values
        ):
            self._loaded = shot.id, values
            self.view.load(values)
        planned = self._context.draft.planned_shot(shot)
        part = planned.plan.parts.get(self._role) if planned else None
        self.takes.show_part(part)
        self._mark_problems(part)

    def _held_by(self, shot: Shot) -> tuple[str | None, Values]:
        if self._role == "picture":
            return shot.model, shot.input
        return (shot.animate.model, shot.animate.input) if shot.animate else (None, {})

    async def _load_model(self, model_id: str) -> None:
        link = self._context.link
        try:
            model = await link.run(link.studio.models.at_hand(model_id))
            self._show_model(model or await link.run(link.studio.models.get(model_id)))
        except StudioError:  # The shot's plan has the same fault, and its form states it.
            self.model_button.show_choice("A model that is out of reach")
        else:
            self.refresh()

    def _show_model(self, model: Model | None) -> None:
        self._loaded = self._marked = None
        if self.view:
            discard(self.view)
            self.view = None
        if model is None:
            self.model_button.show_choice("Loading")
            return
        self.model_button.show_choice(model.name, dollar_rate_text(model.price))
        form = _SchemaFormInFilm(model, is_animation=self._role == "animation")
        self.view = FormView(form, self._context.link)
        if layout := self.view.layout():
            layout.setContentsMargins(0, 0, 0, 0)
        if form.prompt and (box := self.view.rows[form.prompt.name].editor.focusProxy()):
            box.setFixedHeight(_PROMPT_HEIGHT)
        self.view.edited.connect(self._on_edited)
        self._column.insertWidget(1, self.view)

    def _on_edited(self) -> None:
        shot = self._context.shot
        if self.view is None or self._loaded is None or self._loaded[0] != shot.id:
            return
        values = self.view.values()
        self._loaded = shot.id, values
        if self._role == "picture":
            shot = replace(shot, input=values)
        elif shot.animate:
            shot = replace(shot, animate=replace(shot.animate, input=values))
        self._context.draft.edit_shot(shot, typed_in=self._role)
        self._loaded = (
            shot.id,
            self._held_by(self._context.shot)[1],
        )  # It keeps the old one if they are equal.

    def _mark_problems(self, part: Part | None) -> None:
        error = part.error if part and isinstance(part.error, InvalidInput) else None
        if self.view and error is not self._marked:
            self._marked = error
            self.view.show_problems(error.problems if error else ())
