"""The usual next steps from a result: animate a picture, narrate or caption a video, transcribe a sound."""

import functools
from collections.abc import Callable
from typing import NamedTuple

from mediastudio.catalog.form import Form, Values
from mediastudio.jobs.job import Job, Origin
from mediastudio.library.asset import Asset
from mediastudio.ui.create.browser import ModelBrowser
from mediastudio.ui.create.stage import Stage
from mediastudio.ui.create.use_as_input import (
    Prefill,
    Prefilled,
    main_field,
    offer_animators,
    with_file,
    without_files,
)
from mediastudio.ui.widgets.notice import Offer

NARRATOR_MODEL = "local/speech/piper"
PAN_ZOOM_MODEL = "local/video/pan-zoom"
ADD_NARRATION_MODEL = "local/video/narrate"
SOUND_FIELD = "audio_url"  # Both video models take their sound under this name.
ANIMATE = "Animate ▾"
REPEAT = "Do this again for…"
_HOW_TO_NARRATE = "Write the narration and press Generate. Then press Add to the video, under the result."


class _Shot(NamedTuple):
    """A video and the job that made it."""

    job: Job
    video: Asset

    @property
    def is_pan_zoom(self) -> bool:
        """A pan and zoom has no speech of its own, and is free to make again."""
        return self.job.model_id == PAN_ZOOM_MODEL


class ResultActions:
    def __init__(
        self,
        stage: Stage,
        *,
        browser: ModelBrowser,
        choose_model: Callable[[str, Prefill | None], None],
        show_browser: Callable[[], None],
        add_captions: Callable[[Asset], None],
        open_transcript: Callable[[Asset], None],
        repeat: Callable[[Asset], None],
    ) -> None:
        self._stage = stage
        self._browser = browser
        self._choose_model = choose_model
        self._show_browser = show_browser
        self._add_captions = add_captions
        self._open_transcript = open_transcript
        self._repeat = repeat
        self._awaiting_narration: _Shot | None = None

    def steps_from(self, job: Job, asset: Asset) -> list[Offer]:
        repeat: Offer = (REPEAT, functools.partial(self._repeat, asset))
        has_recipe = job.origin is not Origin.COLLECTED
        return self._steps_by_kind(job, asset) + ([repeat] if has_recipe else [])

    def choose_listed(self, model_id: str) -> None:
        """Opens a model from the list, with the picture if the list is of the models to animate one."""
        picture = self._browser.filters.picture
        self._choose_model(model_id, functools.partial(_with_picture, picture) if picture else None)

    def _steps_by_kind(self, job: Job, asset: Asset) -> list[Offer]:
        if asset.kind == "image":
            return [(ANIMATE, functools.partial(self._offer_animators, asset))]
        if asset.kind == "video":
            return self._steps_from_video(_Shot(job, asset))
        if asset.kind == "audio":
            return self._steps_from_sound(job, asset)
        return []

    def _steps_from_video(self, shot: _Shot) -> list[Offer]:
        narrate: Offer = ("Add narration", functools.partial(self._narrate, shot))
        caption: Offer = ("Add captions", functools.partial(self._add_captions, shot.video))
        if shot.job.input.get(SOUND_FIELD):
            return [] if shot.job.input.get("captions") else [caption]
        return [narrate] if shot.is_pan_zoom else [narrate, caption]

    def _steps_from_sound(self, job: Job, sound: Asset) -> list[Offer]:
        steps: list[Offer] = []
        if shot := self._awaiting_narration:
            steps.append(("Add to the video", functools.partial(self._add_to_video, shot, job, sound)))
        return [*steps, ("Transcript", functools.partial(self._open_transcript, sound))]

    def _offer_animators(self, picture: Asset) -> None:
        def list_all() -> None:
            self._show_browser()
            self._browser.list_animators(picture)

        offer_animators(
            self._stage.steps.links[ANIMATE],
            self._browser.comparison,
            use=lambda model_id: self._choose_model(model_id, functools.partial(_with_picture, picture)),
            others=("List every model that animates", list_all),
        )

    def _narrate(self, shot: _Shot) -> None:
        self._awaiting_narration = shot
        self._stage.stop()  # While the video plays, the narration would not replace it on the stage.
        self._choose_model(NARRATOR_MODEL, lambda _form, values: Prefilled(values, _HOW_TO_NARRATE))

    def _add_to_video(self, shot: _Shot, speech: Job, sound: Asset) -> None:
        """A pan and zoom is made again, so that it keeps moving for as long as the narration lasts."""
        if shot.is_pan_zoom:
            model_id = PAN_ZOOM_MODEL
            remark = "Press Generate to make the video again, as long as its narration."
            values = {name: value for name, value in shot.job.input.items() if name != "duration"}
        else:
            model_id = ADD_NARRATION_MODEL
            remark = "Press Generate. Clear Captions if you want none."
            values = {"video_url": shot.video.id, "captions": speech.prompt}

        self._awaiting_narration = None
        self._stage.stop()
        self._choose_model(
            model_id, lambda _form, _values: Prefilled(values | {SOUND_FIELD: sound.id}, remark)
        )


def _with_picture(picture: Asset, form: Form, values: Values) -> Prefilled:
    """Files that went with another picture, such as its narration, are left behind."""
    if all(file.value != picture.id for file in form.files(values)):
        values = without_files(form, values)
    if name := main_field(form, picture):
        return Prefilled(with_file(form, values, name, picture.id))
    return Prefilled(values, "This model has no plain field for a picture. Drag it to where it belongs.")
