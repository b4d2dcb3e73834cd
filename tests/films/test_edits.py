"""Changes to a film."""

from dataclasses import replace

import pytest

from mediastudio.catalog.form import Form
from mediastudio.films import edits
from mediastudio.films.film import Film, Shot
from mediastudio.films.plan import ShotPlan

CLIP = Shot(file="waves.mp4", start=1)


def planned(shot, spoken=None, clip=None):
    return ShotPlan(shot, seconds=0, parts={}, files={}, spoken=spoken, clip=clip)


def test_shots_keep_their_ids_as_they_move_and_a_copy_gets_its_own():
    film = Film(shots=tuple(Shot(title=letter, id=letter) for letter in "abc"))

    assert [shot.id for shot in edits.moved(film, 0, 9).shots] == ["b", "c", "a"]
    assert [shot.id for shot in edits.moved(film, 2, 1).shots] == ["a", "c", "b"]
    assert edits.moved(film, 0, -1) is film
    copied = edits.inserted(film, 2, edits.copy_of(film.shots[1]))
    assert [shot.title for shot in copied.shots] == list("abbc")
    assert len({shot.id for shot in copied.shots}) == 4


def test_an_edit_that_changes_nothing_returns_the_same_film():
    shot = Shot(model="m", input={"loop": 1})
    film = Film(shots=(shot,))
    assert edits.with_shot(film, replace(shot)) is film
    assert edits.with_shot(film, replace(shot, input={"loop": True})).shots[0].input["loop"] is True


def test_new_words_drop_a_take_and_keep_the_persons_own_recording():
    take = Shot(narration="Hello there.", voice="ann", recording="take.wav")
    assert edits.with_narration(take, "Hello  there. ").recording == "take.wav"
    assert edits.with_narration(take, "Hello.").recording is None
    assert edits.with_narration(edits.with_recording(take, "mine.wav"), "Hello.").recording == "mine.wav"


def test_the_films_new_voice_replaces_only_the_takes_in_its_old_one():
    shots = (
        Shot(voice="ann", recording="a.wav"),
        Shot(voice="bob", recording="b.wav"),
        Shot(recording="c.wav"),
    )
    film = edits.with_film_voice(Film(voice="ann", shots=shots), "cy")
    assert (film.voice, film.shots) == ("cy", (Shot(), *shots[1:]))


@pytest.mark.parametrize(
    ("plan", "seconds", "expected"),
    [
        (planned(Shot(file="a.png"), spoken=2.341), 1, (2.35, None)),
        (planned(Shot(file="a.png")), -3, (0.1, None)),
        (planned(CLIP, clip=10), 3, (None, 4)),
        (planned(CLIP, clip=10), 12, (12, None)),
        (planned(CLIP, spoken=2, clip=10), 3, (3, None)),
    ],
)
def test_a_length_never_cuts_narration_and_trims_a_silent_clip(plan, seconds, expected):
    shot = edits.with_length(plan, seconds)
    assert (shot.duration, shot.end) == expected


def test_a_clips_edges_cannot_cross():
    part = planned(replace(CLIP, end=4), clip=10)
    assert [edits.with_start(part, start).start for start in (-1, 2, 7)] == [0, 2, 3.9]
    assert [edits.with_end(part, end).end for end in (0, 6, 11)] == [1.1, 6, None]
    assert edits.with_start(planned(replace(CLIP, duration=12), clip=10), 3).duration == 10


def test_another_model_gets_only_the_input_that_it_can_use():
    fields = {
        "text": {"type": "string"},
        "steps": {"type": "integer", "maximum": 8},
        "seed": {"type": "integer"},
    }
    form = Form({"type": "object", "properties": fields, "required": ["text"]})
    given = {"prompt": "A moon", "steps": 30, "seed": 4, "style": "ink"}
    assert edits.carried_input(form, given, "The line.") == {"text": "A moon", "seed": 4}
    assert edits.carried_input(form, {}, "The line.") == {"text": "The line."}
