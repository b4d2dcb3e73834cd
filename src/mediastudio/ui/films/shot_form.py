"""The chosen shot's form."""

import functools
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from typing import Literal

from PySide6.QtWidgets import QWidget

from mediastudio.errors import InvalidInput
from mediastudio.films import edits, starting
from mediastudio.films.film import Shot
from mediastudio.library.asset import Asset
from mediastudio.ui.films.context import FilmContext
from mediastudio.ui.films.draft import PlannedShot
from mediastudio.ui.films.fields import (
    ChoiceField,
    FilmField,
    LineField,
    PaletteField,
    PercentField,
    ProseField,
    SecondsField,
    SwitchField,
    TypefaceField,
)
from mediastudio.ui.films.file_choice import PICTURE_OR_CLIP
from mediastudio.ui.films.focus_picker import FocusPicker
from mediastudio.ui.films.lookups import shape_of
from mediastudio.ui.films.model_fields import ModelFields
from mediastudio.ui.films.narration_fields import NarrationFields
from mediastudio.ui.films.shot_text import (
    MOTIONS,
    credits_in_dollars,
    fault_of,
    file_name,
    seconds_text,
    without_ids,
)
from mediastudio.ui.widgets.buttons import Chips, button
from mediastudio.ui.widgets.formatting import shortened
from mediastudio.ui.widgets.labels import WrappingLabel
from mediastudio.ui.widgets.layout import column, row
from mediastudio.workflows.cell import CellState

PictureSource = Literal["file", "title", "model"]

_SOURCES: dict[PictureSource, str] = {"file": "File", "title": "Title", "model": "Generate"}
_FITS = {"fill": "Fill", "blur": "Blurred edges", "bars": "Black bars"}
_TRANSITIONS = {"cut": "Cut", "dissolve": "Dissolve", "fade": "Fade"}
_LONGEST_TRANSITION = 10


def _source_of(shot: Shot) -> PictureSource:
    return "title" if shot.title is not None else "model" if shot.model else "file"


class ShotForm(QWidget):
    def __init__(self, context: FilmContext) -> None:
        super().__init__()
        self._context = context
        self._draft = context.draft
        # What each shot showed before its source was switched, so that switching back loses nothing.
        self._set_aside: dict[tuple[str, PictureSource], Shot] = {}
        field = context.shot_field
        self.sources = Chips(_SOURCES, lambda: self.switch_to(self.sources.value))
        self.fault = WrappingLabel(role="error")
        self.file_button = context.files.button("Picture or clip", PICTURE_OR_CLIP, self._file_user)
        self.title = ProseField(
            "Title", "", lambda: context.shot.title or "", field("title", is_typed=True)[1]
        )
        self.subtitle = LineField("Subtitle", "", *field("subtitle", is_typed=True))
        self.colours = PaletteField(
            context.link, "Colours of all title cards", *context.film_field("palette")
        )
        self.typeface = TypefaceField(context.link, "The film's typeface", *context.film_field("font"))
        self.picture_model = ModelFields(context, "picture")
        self.animate = SwitchField("Animate it with a video model", self._switch_animation)
        self.animation_model = ModelFields(context, "animation")
        self.make_button = button("", self._make)
        self.narration = NarrationFields(context)
        self.length = SecondsField("Length", lambda: context.shot.duration, self._set_length)
        self.note = WrappingLabel(role="muted")
        self.start = SecondsField("From", lambda: context.shot.start or None, self._set_start)
        self.end = SecondsField("To", lambda: context.shot.end, self._set_end)
        self.focus_picker = FocusPicker()
        self.focus_picker.moved.connect(field("focus", is_typed=True)[1])
        self._focus_field = FilmField("Focal point", self.focus_picker)
        self.motion = ChoiceField("Motion", MOTIONS, *field("motion"))
        self.fit = ChoiceField("Fit", _FITS, *field("fit"))
        self.transition = ChoiceField("Comes in with", _TRANSITIONS, *field("transition"))
        self.transition_length = SecondsField(
            "Over", lambda: context.shot.transition_seconds, self._set_transition
        )
        self.text = LineField("Text over it", "", *field("text", is_typed=True))
        self.volume = PercentField("The clip's own sound", *field("volume", is_typed=True), highest=2)
        self.has_speech = SwitchField("It is speech: lower the music", field("has_speech")[1])
        self._lay_out()

    @property
    def is_next_free(self) -> bool:
        """Whether pressing the button that makes the shot costs nothing."""
        planned = self._draft.planned_shot(self._draft.shot)
        return planned is not None and self._next_to_make(planned)[1] == 0

    def refresh(self) -> None:
        shot = self._context.shot
        planned = self._draft.planned_shot(shot)
        source = _source_of(shot)
        is_clip = bool(planned and planned.plan.clip)
        has_media = bool(shot.file or shot.model)
        self.sources.buttons[source].setChecked(True)
        shown: dict[QWidget, bool] = {
            self.file_button: source == "file",
            self.title: source == "title",
            self.subtitle: source == "title",
            self.colours: source == "title",
            self.typeface: source == "title",
            self.animate: has_media and (bool(shot.animate) or not is_clip),
            self.start: is_clip,
            self.end: is_clip,
            self.volume: is_clip,
            self.has_speech: is_clip and not (shot.narration or shot.recording),
            self._focus_field: bool(planned and not planned.is_card),
            self.fit: has_media,
            self.transition_length: shot.transition != "cut",
        }
        for widget, is_shown in shown.items():
            widget.setVisible(is_shown)
        self.animate.switch.setChecked(shot.animate is not None)
        self.has_speech.switch.setChecked(shot.has_speech)
        for field in self._fields:
            field.refresh()
        self.picture_model.refresh()
        self.animation_model.refresh()
        self.narration.refresh()
        self._show_plan(shot, planned)

    def switch_to(self, source: PictureSource) -> None:
        shot = self._context.shot
        if source == _source_of(shot):
            return
        self._set_aside[shot.id, _source_of(shot)] = shot
        if earlier := self._set_aside.get((shot.id, source)):
            self._draft.edit_shot(edits.with_picture_of(shot, earlier))
        elif source == "model":
            self._context.status_area.attempt(self._start_generating)
        else:
            title = (starting.opening_words(shot.narration) or "Title") if source == "title" else None
            self._draft.edit_shot(edits.with_picture_of(shot, Shot(title=title)))

    def _lay_out(self) -> None:
        self._fields = [
            self.title,
            self.subtitle,
            self.colours,
            self.typeface,
            self.length,
            self.start,
            self.end,
            self.motion,
            self.fit,
            self.transition,
            self.transition_length,
            self.text,
            self.volume,
        ]
        self.transition_length.setFixedWidth(84)
        self.start.edit.setPlaceholderText("Its start")
        self.end.edit.setPlaceholderText("Its end")
        column(
            self.sources,
            self.fault,
            self.file_button,
            self.title,
            self.subtitle,
            self.picture_model,
            self.animate,
            self.animation_model,
            self.note,
            self.make_button,
            self.narration,
            self.colours,
            self.typeface,
            self.length,
            row(self.start, self.end),
            self._focus_field,
            row(self.motion, self.fit),
            row(self.transition, self.transition_length),
            self.text,
            self.volume,
            self.has_speech,
            None,
            on=self,
            spacing=12,
            margins=(16, 0, 16, 12),
        )

    def _show_plan(self, shot: Shot, planned: PlannedShot | None) -> None:
        if shot.file:
            name = file_name(shot.file, planned.plan.files if planned else {})
            is_lost = planned and planned.plan.shot.file == shot.file and shot.file not in planned.plan.files
            self.file_button.show_choice(name, "replace it" if is_lost else "")
        else:
            self.file_button.show_choice("", "Choose or drop a picture or a clip")
        fault = fault_of(planned) if planned and edits.has_picture(shot) else None
        is_in_model_form = isinstance(fault, InvalidInput) and bool(shot.model or shot.animate)
        self.fault.say(shortened(without_ids(fault.message)) if fault and not is_in_model_form else "")
        self.note.say(planned.plan.note if planned else "")
        self._show_price(planned)
        if planned is None:
            return
        plan = planned.plan
        basis = "As its narration" if plan.spoken is not None else "As its clip" if plan.clip else "As usual"
        about = "" if plan.is_timed else "about "
        self.length.edit.setPlaceholderText(f"{basis}, {about}{seconds_text(planned.picture.duration)}")
        if not self._focus_field.isHidden():
            frame = shape_of(self._draft.film) if shot.fit == "fill" else None
            self.focus_picker.show_picture(self._context.lookups.picture(planned.picture), shot.focus, frame)

    def _show_price(self, planned: PlannedShot | None) -> None:
        parts = planned.plan.parts if planned else {}
        real = [part for role, part in parts.items() if role != "stand-in"]
        visible = planned.plan.visible if planned else None
        is_wanted = any(part.is_missing for part in real)
        # A free line is spoken by itself, and a button that came and went with each word would only distract.
        needs_button = visible or any((not part.is_free and part.is_missing) or part.error for part in real)
        self.make_button.setVisible(bool(needs_button))
        if planned is None or not needs_button:
            return
        words = ""
        if planned.problem or any(part.state in (CellState.INVALID, CellState.STOPPED) for part in real):
            words = "Mend the fault to make this shot"
        elif not is_wanted and any(not job.is_settled for part in real for job in part.takes):
            words = "Being made"
        self.make_button.setEnabled(not words)
        fresh, credits = self._next_to_make(planned)
        verb = "Another take" if fresh else "Make this shot"
        self.make_button.setText(words or f"{verb} · {credits_in_dollars(credits)}")

    def _next_to_make(
        self, planned: PlannedShot
    ) -> tuple[Literal["picture", "animation"] | None, Decimal | None]:
        """The part that gets another take, or None if something is missing, and the price."""
        plan = planned.plan
        if plan.visible is None or any(part.is_missing for part in plan.parts.values()):
            return None, plan.credits
        return "animation" if "animation" in plan.parts else "picture", plan.visible.estimate

    def _make(self) -> None:
        if planned := self._draft.planned_shot(self._draft.shot):
            fresh, credits = self._next_to_make(planned)
            self._context.maker.make_shot(fresh, shown=credits)

    def _file_user(self) -> Callable[[Asset], None]:
        edit = self._context.edit_later()
        earlier = self._draft.film.shots[: self._draft.place]
        return lambda asset: edit(functools.partial(starting.with_file, asset=asset, earlier=earlier))

    async def _start_generating(self) -> None:
        """It starts with the model of the nearest earlier shot that has one."""
        link = self._context.link
        earlier = reversed(self._draft.film.shots[: self._draft.place])
        edit = self._context.edit_later()
        try:
            model_id = next((shot.model for shot in earlier if shot.model), None)
            if model_id and (model := await link.run(link.studio.models.at_hand(model_id))):
                edit(lambda shot: self.picture_model.with_model(shot, model))
            else:
                await self.picture_model.ask_for_model()
        finally:
            self.refresh()

    def _switch_animation(self, is_on: bool) -> None:
        async def start() -> None:
            try:
                await self.animation_model.ask_for_model()
            finally:
                self.refresh()

        if is_on:
            self._context.status_area.attempt(start)
        else:
            self._draft.edit_shot(replace(self._context.shot, animate=None))

    def _set_length(self, seconds: float | None) -> None:
        if seconds is None:
            self._draft.edit_shot(replace(self._context.shot, duration=None))
        elif plan := self._draft.current_plan():
            self._draft.edit_shot(edits.with_length(plan, seconds))
            if plan.spoken and seconds < plan.spoken:
                words = f"Narration is never cut, and this takes {seconds_text(plan.spoken)}."
                self._context.status_area.refuse(words)

    def _set_start(self, seconds: float | None) -> None:
        if plan := self._draft.current_plan():
            self._draft.edit_shot(edits.with_start(plan, seconds or 0))

    def _set_end(self, seconds: float | None) -> None:
        if plan := self._draft.current_plan():
            self._draft.edit_shot(edits.with_end(plan, seconds))

    def _set_transition(self, seconds: float | None) -> None:
        length = Shot.transition_seconds if seconds is None else min(seconds, _LONGEST_TRANSITION)
        self._draft.edit_shot(replace(self._context.shot, transition_seconds=length))
