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

NARRATOR = "local/speech/piper"
SHOT_MODEL = "local/video/pan-zoom"
SHOT_SOUND = "audio_url"
NARRATE = "local/video/narrate"
ANIMATE = "Animate ▾"

_HOW_TO_NARRATE = "Write the narration and press Generate. Then press Add to the video, under the result."


class ResultActions:
    def __init__(self, create: "CreateWorkspace") -> None:
        self._create = create
        self._to_narrate: tuple[Job, Asset] | None = None  # The video that narration is being made for.

    def steps_from(self, job: Job, asset: Asset) -> list[Offer]:
        create = self._create
        shot = self._to_narrate
        if asset.kind == "image":
            return [(ANIMATE, functools.partial(self._offer_animators, asset))]
        if asset.kind == "video":
            narrating: Offer = ("Add narration", functools.partial(self._narrate, job, asset))
            captioning: Offer = ("Add captions", lambda: create.captions_requested.emit(asset))
            if job.input.get(SHOT_SOUND):
                return [] if job.input.get("captions") else [captioning]
            return [narrating] if job.model_id == SHOT_MODEL else [narrating, captioning]
        if asset.kind != "audio":
            return []
        joining: list[Offer] = [("Add to the video", lambda: self._join(*shot, job, asset))] if shot else []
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
        offer_animators(create.stage.steps.links[ANIMATE], create.browser.overview, use, others)

    def _narrate(self, shot: Job, video: Asset) -> None:
        def fill(_form: Form, values: Values) -> Values:
            self._create.remark_on_values(_HOW_TO_NARRATE)
            return values

        self._to_narrate = shot, video
        self._create.stage.stop()  # A result never takes the stage from one that is playing.
        self._create.choose(NARRATOR, fill)

    def _join(self, shot: Job, video: Asset, speech: Job, sound: Asset) -> None:
        """A pan and zoom is free to make again, so it keeps moving for as long as the narration lasts."""
        if shot.model_id == SHOT_MODEL:
            model_id = SHOT_MODEL
            remark = "Press Generate to make the video again, as long as its narration."
            values = {name: value for name, value in shot.input.items() if name != "duration"}
        else:
            model_id = NARRATE
            remark = "Press Generate. Clear Captions if you want none."
            values = {"video_url": video.id, "captions": speech.prompt}

        def fill(_form: Form, _values: Values) -> Values:
            self._create.remark_on_values(remark)
            return values | {SHOT_SOUND: sound.id}

        self._to_narrate = None
        self._create.stage.stop()
        self._create.choose(model_id, fill)
