"""Which file plays each part of a film: a result, a stand-in for one, or the film's own file."""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from mediastudio.catalog.form import Form
from mediastudio.films import model_fit
from mediastudio.films.parts import Part
from mediastudio.films.plan import FilmPlan, ShotPlan

T = TypeVar("T")


class ShotMedia(NamedTuple, Generic[T]):
    picture: T | None = None  # With none, the shot is a card: its title, or its prompt as a stand-in.
    speech: T | None = None
    stand_ins: tuple[str, ...] = ()
    seconds: float | None = (
        None  # How long to hold a stand-in for a clip, or a shot whose line is not spoken.
    )


class FilmMedia(NamedTuple, Generic[T]):
    shots: tuple[ShotMedia[T], ...]
    music: T | None = None
    logo: T | None = None
    palette: str = ""  # The colours that the film's palette stands for, if it may be a saved one.


def media_of(
    plan: FilmPlan, of_file: Callable[[str], T | None], of_part: Callable[[Part], T | None], is_draft: bool
) -> FilmMedia[T]:
    """`of_file` takes a name that the film gives. `of_part` gives None for a part that will not be there."""
    film = plan.film
    return FilmMedia(
        shots=tuple(_shot_media(shot, of_file, of_part, is_draft) for shot in plan.shots),
        music=of_file(film.music.file) if film.music else None,
        logo=of_file(film.logo.file) if film.logo else None,
        palette=plan.palette,
    )


def _shot_media(
    plan: ShotPlan, of_file: Callable[[str], T | None], of_part: Callable[[Part], T | None], is_draft: bool
) -> ShotMedia[T]:
    shot = plan.shot
    made = {role: of_part(part) for role, part in plan.parts.items()}
    picture = of_part(plan.visible) if plan.visible else of_file(shot.file) if shot.file else None
    speech = of_file(shot.recording) if shot.recording else made.get("speech")
    if not is_draft:
        return ShotMedia(picture, speech)
    stand_ins = []
    if picture is None and plan.visible:
        stand_ins.append("picture")
        still = shot.file or _start_picture(plan)
        picture = made.get("picture") or (of_file(still) if still else None)
    if speech is None and "stand-in" in made:
        stand_ins.append("voice")
        speech = made["stand-in"]
    is_guessed = speech is None and bool(stand_ins or "speech" in made or picture is None)
    return ShotMedia(picture, speech, tuple(stand_ins), seconds=plan.seconds if is_guessed else None)


def _start_picture(plan: ShotPlan) -> str | None:
    """The name of the picture that the shot's own model is given to set in motion."""
    part = plan.parts.get("picture")
    if part is None or part.model is None or part.model.kind != "video" or not part.files:
        return None
    field = model_fit.start_picture_field(Form(part.model.input_schema or {}))
    name = plan.shot.input.get(field.name) if field else None
    return name if isinstance(name, str) else None
