"""Turning a film into the steps of a run: its parts that are not yet made, and then its render."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from mediastudio.catalog.form import Values, replaced
from mediastudio.films.film import Film, FilmScope, Shot
from mediastudio.films.media import media_of
from mediastudio.films.parts import Part
from mediastudio.films.plan import FilmPlan, ShotPlan
from mediastudio.runs.step import Step, references_in, result_of, value_at
from mediastudio.workflows.source_files import SourceFile
from mediastudio.workflows.templates import texts_in

FILM_TASK = "film"

# It gives the id of a file's asset, once the film's files are in the library.
AssetIdOf = Callable[[SourceFile], str]


def part_steps(plan: FilmPlan, scope: FilmScope, asset_id: AssetIdOf, prefix: str = "") -> dict[str, Step]:
    """A step for each part's `identity`. The gate matches one that is under way to its job."""
    steps: dict[str, Step] = {}
    for place, role, part in plan.parts_in(scope):
        if part.is_made or part.identity in steps:
            continue
        values = replaced(part.values, {location: asset_id(file) for location, file in part.files.items()})
        named = {
            at: result_of(steps[other].name) for at, other in references_in(values).items() if other in steps
        }
        steps[part.identity] = Step(
            name=f"{prefix}shot {place + 1}: {role}",
            input=replaced(values, named),
            model=part.model_id,
            task=part.task,
            fresh=role in scope.fresh,
            blocked_key=part.signature,
        )
    return steps


def render_input(
    plan: FilmPlan, steps: Mapping[str, Step], asset_id: AssetIdOf, is_draft: bool, awaited: Mapping[str, Any]
) -> Values:
    """Which asset, or which step's result, plays each part."""
    files = files_by_name(plan)

    def of_file(name: str) -> Any:
        return awaited.get(name) or (asset_id(files[name]) if name in files else None)

    def of_part(part: Part) -> Any:
        if part.identity in steps:
            return result_of(steps[part.identity].name)
        return part.asset.id if part.asset else None

    media = media_of(plan, of_file, of_part, is_draft)
    return {
        "shots": [shot._asdict() | {"stand_ins": list(shot.stand_ins)} for shot in media.shots],
        "music": media.music,
        "logo": media.logo,
    }


def files_by_name(plan: FilmPlan) -> dict[str, SourceFile]:
    """By the names that the film gives them, those in a model's input too."""
    files = dict(plan.files)
    for shot in plan.shots:
        files |= shot.files
        for part in shot.parts.values():
            files |= {value_at(part.values, place): file for place, file in part.files.items()}
    return files


def with_asset_ids(plan: FilmPlan, asset_id: AssetIdOf) -> Film:
    """The film with an asset's id for each of its files that was found, and its palette's colours."""
    ids = {name: asset_id(file) for name, file in files_by_name(plan).items()}
    film = plan.film
    return replace(
        film,
        palette=plan.palette or film.palette,
        shots=tuple(_shot_with_ids(shot, ids) for shot in plan.shots),
        music=film.music and replace(film.music, file=ids.get(film.music.file, film.music.file)),
        logo=film.logo and replace(film.logo, file=ids.get(film.logo.file, film.logo.file)),
        references=tuple(ids.get(name, name) for name in film.references),
    )


def _shot_with_ids(plan: ShotPlan, ids: Mapping[str, str]) -> Shot:
    def in_input(values: Values, part: Part | None) -> Values:
        places = part.files if part else {}
        return replaced(
            values, {at: ids[text] for at, text in texts_in(values) if at in places and text in ids}
        )

    shot = plan.shot
    animation = shot.animate and in_input(shot.animate.input, plan.parts.get("animation"))
    return replace(
        shot,
        file=shot.file and ids.get(shot.file, shot.file),
        recording=shot.recording and ids.get(shot.recording, shot.recording),
        input=in_input(shot.input, plan.parts.get("picture")),
        animate=shot.animate and replace(shot.animate, input=animation or {}),
    )
