"""The task kind `film`, which renders a film once its parts are made."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mediastudio.backends.models import is_local
from mediastudio.catalog.form import replaced
from mediastudio.errors import Location, StudioError
from mediastudio.films.document import FILM_FIELDS, film_from, read_film
from mediastudio.films.film import FilmScope
from mediastudio.films.plan import FilmPlan
from mediastudio.films.planner import FilmPlanner
from mediastudio.films.steps import FILM_TASK, part_steps, render_input
from mediastudio.jobs.job import Job
from mediastudio.jobs.quote import Quote
from mediastudio.jobs.task_kind import Json, StepForm, TaskRequest, task_model, work_key
from mediastudio.library.asset import is_asset_id
from mediastudio.library.library import Library
from mediastudio.runs.planner import CompoundTask
from mediastudio.runs.step import Step, pending_places, result_of, value_at
from mediastudio.studio.tasks.render import RenderPlan, RenderTask
from mediastudio.workflows.source_files import SourceFile
from mediastudio.workflows.templates import texts_in

if TYPE_CHECKING:
    from mediastudio.timeline.segments import SegmentCache

MEDIA = "media"  # In a job's input: the asset that plays each part. A film's own document has no such key.

# It takes the requester, and the texts that stand for results which are yet to come.
NewPlanner = Callable[[str, Mapping[str, Any]], FilmPlanner]


class FilmTask(RenderTask, CompoundTask):
    """A step gives it a film's document, and is split into the film's parts and a render.

    A render takes `film`, `media`, `format` and `is_draft`, and either `film_id` or `is_step`.
    """

    name = FILM_TASK
    title = "Film"

    def __init__(
        self, library: Library, scratch: Path, segments: "SegmentCache", cards: Path, new_planner: NewPlanner
    ) -> None:
        super().__init__(library, scratch, segments)
        self._cards = cards
        self._new_planner = new_planner

    async def step_form(self, model_id: str) -> StepForm:
        return StepForm(model=task_model(self.name, "Film", FILM_FIELDS, required=["shots"]), gives="video")

    async def quote(self, request: TaskRequest) -> Quote:
        return await self.quote_range(request, ())

    async def quote_range(self, request: TaskRequest, pending: Sequence[Location]) -> Quote:
        values = request.values
        if MEDIA not in values:
            values = self._with_colours(values, request.requester)
            plan, _awaited = await self._plan(values, pending, request.requester)
            price = plan.price()
            return dataclasses.replace(
                self.free_quote(values, subject=plan.film.name),
                estimate=None if price.unpriced else price.credits,
                lowest_estimate=price.lowest_credits,
                key=None if pending else self._key_of_step(values),
            )
        if not values["is_draft"] and any(shot["stand_ins"] for shot in values[MEDIA]["shots"]):
            raise StudioError("invalid_input", "Only a draft may have stand-ins.")
        assets = {place: text for place, text in texts_in(values[MEDIA], (MEDIA,)) if is_asset_id(text)}
        name = values["film"].get("name")
        quote = self.free_quote(values, subject=name if isinstance(name, str) else "", assets=assets)
        is_keyed_as_step = values.get("is_step") and not pending
        return (
            dataclasses.replace(quote, key=self._key_of_step(values["film"])) if is_keyed_as_step else quote
        )

    async def split(self, step: Step, requester: str) -> list[Step]:
        if MEDIA in step.input:
            return [step]
        document = self._with_colours(step.input, requester)
        plan, awaited = await self._plan(document, pending_places(document), requester)
        steps = part_steps(plan, FilmScope(), _asset_id, prefix=f"{step.name}: ")
        media = render_input(plan, steps, _asset_id, is_draft=False, awaited=awaited)
        render = {"film": document, MEDIA: media, "format": "mp4", "is_draft": False, "is_step": True}
        return [*steps.values(), dataclasses.replace(step, input=render)]

    def key_values(self, quote: Quote, values: Json) -> Json:
        return {name: value for name, value in values.items() if name != "film_id"}

    def plan_render(self, job: Job, files: dict[Location, Path]) -> RenderPlan:
        from mediastudio.films.assembly import assemble
        from mediastudio.films.cards import Cards
        from mediastudio.films.media import FilmMedia, ShotMedia

        film = film_from(job.input["film"])
        shots = tuple(
            ShotMedia(
                picture=files.get((MEDIA, "shots", place, "picture")),
                speech=files.get((MEDIA, "shots", place, "speech")),
                stand_ins=tuple(shot["stand_ins"]),
                seconds=shot["seconds"],
            )
            for place, shot in enumerate(job.input[MEDIA]["shots"])
        )
        media = FilmMedia(shots, music=files.get((MEDIA, "music")), logo=files.get((MEDIA, "logo")))
        assembled = assemble(film, media, Cards(self._cards))
        for place, error in assembled.problems.items():
            raise StudioError(error.code, f"Shot {place + 1}: {error.message}")
        timeline = assembled.timeline
        name = film.name.replace("/", "-").replace("\\", "-") + "-draft" * job.input["is_draft"]
        spans = [{"start": round(span.start, 3), "end": round(span.end, 3)} for span in assembled.spans]
        return RenderPlan(
            timeline=dataclasses.replace(timeline, loudness=film.loudness) if timeline.sounds else timeline,
            filename=f"{name}.{job.input['format']}",
            facts={"shots": spans},
        )

    async def _plan(
        self, document: Json, pending: Sequence[Location], requester: str
    ) -> tuple[FilmPlan, Json]:
        """A text of its own stands for each result that is yet to come."""
        texts = {place: f"\ue000{number}\ue001" for number, place in enumerate(pending)}
        awaited = {
            text: given
            if isinstance(given := value_at(document, place), dict)
            else result_of("an earlier step")
            for place, text in texts.items()
        }
        plan = await self._new_planner(requester, awaited).plan(read_film(replaced(document, texts)))
        plan.check(FilmScope())
        return plan, awaited

    def _with_colours(self, document: Json, requester: str) -> Json:
        """A step is keyed by its document, which must therefore hold a saved palette's colours."""
        colours = {}
        for place, text in texts_in(document):
            match place:
                case ("palette",):
                    is_palette = True
                case ("shots", int(shot), "input", "palette"):
                    is_palette = is_local(str(document["shots"][shot].get("model")))
                case _:
                    is_palette = False
            if is_palette:
                with suppress(StudioError):  # The plan says what is wrong, and where.
                    colours[place] = self._new_planner(requester, {}).resolve_palette(text)
        return replaced(document, colours) if colours else document

    def _key_of_step(self, document: Json) -> str:
        """A workflow's cell is keyed before the film's parts are made, so only the document counts."""
        ids = {place: text for place, text in texts_in(document) if is_asset_id(text)}
        contents = {asset.id: asset.sha256 for asset in self.library.records.with_ids([*ids.values()])}
        return work_key(
            self.name, "", replaced(document, {at: contents.get(each) for at, each in ids.items()})
        )


def _asset_id(file: SourceFile) -> str:
    if file.asset is None:
        raise StudioError(
            "file_not_found", f"{file.name} must come from a column, an input or an earlier step."
        )
    return file.asset.id
