"""The ways on from a result to a finished video: animate it, give it narration, caption it."""

import functools
from typing import TYPE_CHECKING

from mediastudio.catalog.form import Form, Values
from mediastudio.jobs.job import Job
from mediastudio.library.asset import Asset
from mediastudio.ui.create.use_as_input import ANIMATING, main_field, offer_animators, with_file
from mediastudio.ui.widgets.notice import Offer

if TYPE_CHECKING:
    from mediastudio.ui.create.workspace import CreateWorkspace

NARRATOR, SHOT_MODEL, SHOT_SOUND = "local/speech/piper", "local/video/pan-zoom", "audio_url"
ANIMATE = "Animate ▾"

_HOW_TO_NARRATE = "Write the narration and press Generate. Then press Add to the video, under the result."


class Onward:
    def __init__(self, create: "CreateWorkspace") -> None:
        self._create = create
        self._silent_shot: Job | None = None  # The video that narration is being made for.

    def steps_from(self, job: Job, asset: Asset) -> list[Offer]:
        create, shot = self._create, self._silent_shot
        if asset.kind == "image":
            return [(ANIMATE, functools.partial(self._offer_animators, asset))]
        if job.model_id == SHOT_MODEL and not job.input.get(SHOT_SOUND):
            return [("Add narration", functools.partial(self._narrate, job))]
        if asset.kind == "video":
            return [("Add captions", lambda: create.captions_requested.emit(asset))]
        if asset.kind != "audio":
            return []
        joining: list[Offer] = [("Add to the video", lambda: self._join(shot, asset))] if shot else []
        return [*joining, ("Transcript", lambda: create.transcript_requested.emit(asset))]

    def _offer_animators(self, picture: Asset) -> None:
        create = self._create

        def fill(form: Form, values: Values) -> Values:
            if name := main_field(form, picture):
                return with_file(form, values, name, picture.id)
            create.remark_on_values(
                "This model has no plain field for a picture. Drag it to where it belongs."
            )
            return values

        use = functools.partial(create.choose, fill=fill)
        others = ("List every model that animates", lambda: create.show_category(ANIMATING))
        offer_animators(create.stage.steps.links[ANIMATE], create.browser.shelf, use, others)

    def _narrate(self, shot: Job) -> None:
        def fill(_form: Form, values: Values) -> Values:
            self._create.remark_on_values(_HOW_TO_NARRATE)
            return values

        self._silent_shot = shot
        self._create.stage.stop()  # A result never takes the stage from one that is playing.
        self._create.choose(NARRATOR, fill)

    def _join(self, shot: Job, sound: Asset) -> None:
        def fill(_form: Form, _values: Values) -> Values:
            self._create.remark_on_values("Press Generate to make the video again, as long as its narration.")
            return {name: v for name, v in shot.input.items() if name != "duration"} | {SHOT_SOUND: sound.id}

        self._silent_shot = None
        self._create.stage.stop()
        self._create.choose(shot.model_id, fill)
