"""Changes to a film. Each returns a new film or shot, so undoing one is keeping the old."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from mediastudio.catalog.form import Form, Values
from mediastudio.errors import StudioError
from mediastudio.films.film import LONGEST_SHOT, MOST_SHOTS, Film, Shot, new_shot_id
from mediastudio.films.plan import ShotPlan

SHORTEST_SHOT = 0.1  # Seconds.

_PICTURE_FIELDS = ("title", "subtitle", "file", "model", "input", "animate", "start", "end", "focus")


def with_shots(film: Film, shots: Sequence[Shot]) -> Film:
    if len(shots) > MOST_SHOTS:
        raise StudioError("too_large", f"A film can have at most {MOST_SHOTS:,} shots.")
    return replace(film, shots=tuple(shots))


def with_shot(film: Film, shot: Shot) -> Film:
    """Replaces the shot that has its id. If that changes nothing, the film itself is returned."""
    for place, old in enumerate(film.shots):
        # Their texts are compared, because `==` takes 1 for True, and a model does not.
        if old.id == shot.id and repr(old) != repr(shot):
            return with_shots(film, [*film.shots[:place], shot, *film.shots[place + 1 :]])
    return film


def inserted(film: Film, place: int, shot: Shot) -> Film:
    return with_shots(film, [*film.shots[:place], shot, *film.shots[place:]])


def removed(film: Film, place: int) -> Film:
    return with_shots(film, [*film.shots[:place], *film.shots[place + 1 :]])


def copy_of(shot: Shot) -> Shot:
    return replace(shot, id=new_shot_id())


def moved(film: Film, place: int, new_place: int) -> Film:
    new_place = max(0, min(new_place, len(film.shots) - 1))
    return film if new_place == place else inserted(removed(film, place), new_place, film.shots[place])


def has_picture(shot: Shot) -> bool:
    return shot.title is not None or bool(shot.file or shot.model)


def with_picture_of(shot: Shot, other: Shot) -> Shot:
    """It shows what the other shows, and keeps its own narration, length and manner."""
    return replace(shot, **{name: getattr(other, name) for name in _PICTURE_FIELDS})


def carried_input(form: Form, values: Values, prompt: str) -> Values:
    """What another model can use of an input. Its prompt is `prompt` if the input has none."""
    known = {name: value for name, value in values.items() if form.root.child(name)}
    refused = {problem.location[0] for problem in form.check(known) if problem.location}
    carried: dict[str, Any] = {name: value for name, value in known.items() if name not in refused}
    words = values.get("prompt") or values.get("text") or prompt
    return {form.prompt.name: words} | carried if form.prompt and words else carried


def has_take(shot: Shot) -> bool:
    """Whether its recording is its line as its voice once spoke it, and not the person's own."""
    return bool(shot.recording and shot.voice)


def with_narration(shot: Shot, text: str) -> Shot:
    """A take says the old words, so it goes. The person's own recording stays, and these caption it."""
    is_outdated = has_take(shot) and text.split() != shot.narration.split()
    return replace(shot, narration=text, recording=None if is_outdated else shot.recording)


def with_voice(shot: Shot, voice: str) -> Shot:
    """An empty `voice` is the film's. Any recording gives way to it, except a take in that very voice."""
    return shot if voice and voice == shot.voice else replace(shot, voice=voice, recording=None)


def with_recording(shot: Shot, recording: str) -> Shot:
    return replace(shot, recording=recording, voice="")


def with_film_voice(film: Film, voice: str) -> Film:
    """Shots that name the old voice follow too, since that is how they hold a take."""
    if voice == film.voice:
        return film
    shots = [with_voice(shot, "") if shot.voice and shot.voice == film.voice else shot for shot in film.shots]
    return replace(with_shots(film, shots), voice=voice)


def with_length(plan: ShotPlan, seconds: float) -> Shot:
    """Narration is never cut. A clip with none is trimmed, or past its end holds its last frame."""
    shot = plan.shot
    least = math.ceil(round((plan.spoken or SHORTEST_SHOT) * 100, 6)) / 100
    seconds = min(max(round(seconds, 2), least), LONGEST_SHOT)
    if plan.spoken is None and plan.clip and shot.file and not shot.animate:
        end = round(shot.start + seconds, 2)
        if end <= plan.clip:
            return replace(shot, end=end, duration=None)
        return replace(shot, end=None, duration=seconds)
    return replace(shot, duration=seconds)


def with_start(plan: ShotPlan, start: float) -> Shot:
    """Moves where a clip begins. Its end stays, unless its narration sets its length."""
    shot = plan.shot
    if not plan.clip:
        return shot
    last = min(shot.end or plan.clip, plan.clip)
    fixed_length = shot.duration if plan.spoken is None else None
    if fixed_length:
        last = min(last, shot.start + fixed_length)
    start = round(max(0, min(start, last - SHORTEST_SHOT)), 2)
    duration = round(fixed_length + shot.start - start, 2) if fixed_length else shot.duration
    return replace(shot, start=start, duration=duration)


def with_end(plan: ShotPlan, end: float | None) -> Shot:
    """None, like any time past the clip's end, plays it to its end."""
    if end is None or (plan.clip and end >= plan.clip):
        return replace(plan.shot, end=None)
    return replace(plan.shot, end=round(max(end, plan.shot.start + SHORTEST_SHOT), 2))
