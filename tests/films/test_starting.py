"""From a script and files to shots."""

import io
import itertools
from dataclasses import replace

import pytest
from PIL import ExifTags, Image

from mediastudio.backends.models import Voice
from mediastudio.errors import StudioError
from mediastudio.films import edits, starting
from mediastudio.films.film import Film, Shot
from mediastudio.films.readiness import language_warning
from mediastudio.runs.run import FULL_CONSENT
from mediastudio.voices.dialogue import lines_in
from mediastudio.voices.script import USUAL_VOICES, Line, Script
from tests.support import samples
from tests.support.standin_models import speech_models

BLANK = Film(starting.UNTITLED)


def lines_of(text, film=BLANK):
    return [shot.title or shot.narration for shot in starting.with_lines(film, lines_in(text)).shots]


async def imported(studio, name, content):
    return await studio.assets.import_bytes(content, name)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dr. Lee came. It was 3.5 km away! Why?", ["Dr. Lee came.", "It was 3.5 km away!", "Why?"]),
        ("One. Two.\n\nThree.", ["One. Two.", "Three."]),
        ("One.\r\nTwo.\r\n\r\n---\r\n", ["One.", "Two."]),
        (
            "Twice a day the sea\nclimbs the beach. Then it goes.",
            ["Twice a day the sea climbs the beach.", "Then it goes."],
        ),
        ("潮が満ちる。月が引く。", ["潮が満ちる。", "月が引く。"]),
        ("# Tides\nThe sea climbs. It goes.", ["Tides", "The sea climbs.", "It goes."]),
        ("It climbs. [pause]", ["It climbs. [pause]"]),
        (" \n…\n", []),
    ],
)
def test_a_script_gives_a_shot_for_each_paragraph_or_else_each_sentence(text, expected):
    assert lines_of(text) == expected


def test_a_heading_is_a_title_card_and_the_name_but_a_list_has_none():
    titled = starting.with_lines(BLANK, lines_in("Why tides happen\n\nThe sea climbs."), ["why TIDES happen"])
    assert (titled.name, titled.shots[0].title) == ("Why tides happen 2", "Why tides happen")
    listed = starting.with_lines(Film("Mine"), lines_in("Eggs\nMilk\nFlour"))
    assert (listed.name, [shot.narration for shot in listed.shots]) == ("Mine", ["Eggs", "Milk", "Flour"])


def test_the_speakers_of_a_pasted_dialogue_get_voices():
    film = starting.with_lines(BLANK, lines_in("Ann: Hello.\nBob: Hi.\nAnn: Bye."))
    assert [shot.voice for shot in film.shots] == ["", USUAL_VOICES[1], ""]


def test_too_long_a_script_is_refused():
    with pytest.raises(StudioError, match="at most 1,000 shots"):
        lines_of("A line.\n" * 1001)


@pytest.mark.parametrize("script", ["One. Two.", "One. Two. Three. Four.", "Tides\n\nOne.\n\nTwo.\n\nThree."])
async def test_the_order_of_script_pictures_and_music_does_not_matter(studio, script):
    photos = [
        await imported(studio, f"{each}.png", samples.picture(colour=each)) for each in ("red", "blue", "tan")
    ]
    music = await imported(studio, "tune.wav", samples.tone())
    steps = [
        lambda film: starting.with_lines(film, lines_in(script)),
        lambda film: starting.with_files(film, photos),
        lambda film: starting.with_files(film, [music]),
    ]
    first, *others = [c(b(a(BLANK))) for a, b, c in itertools.permutations(steps)]

    assert others == [first] * 5
    shown = [shot for shot in first.shots if shot.file]
    assert [shot.file for shot in shown] == [photo.id for photo in photos]
    assert len({shot.motion for shot in shown} - {"none"}) == 3
    assert [shot.transition for shot in (first.shots[0], *shown[1:])] == ["cut", "dissolve", "dissolve"]
    assert first.music.file == music.id


async def test_a_replaced_file_keeps_its_shots_manner_and_a_clip_gets_no_motion(studio):
    photo = await imported(studio, "a.png", samples.picture())
    clip = await imported(studio, "b.mp4", samples.clip(1))
    old = Shot(file="gone.png", narration="Words.", motion="pan_up", focus=(0, 0), start=3)

    assert starting.with_file(old, photo, [Shot()]) == Shot(
        file=photo.id, narration="Words.", motion="pan_up"
    )
    assert starting.with_file(old, clip, []).motion == "none"


async def test_one_bad_file_does_not_stop_the_others(studio, tmp_path):
    samples.saved(tmp_path / "a.png", samples.picture())
    (tmp_path / "words.txt").write_text("\ufeffFirst.\r\nSecond.\r\n", encoding="utf-8")
    paths = [tmp_path / name for name in ("gone.jpg", "a.png", "words.txt")]

    material = await studio.film_sources.gather(paths)

    assert [asset.filename for asset in material.assets] == ["a.png"]
    assert [line.text for line in material.lines] == ["First.", "Second."]
    assert [failure.name for failure in material.failures] == ["gone.jpg"]


async def test_a_scripts_paid_takes_are_its_films_narration_until_a_line_changes(connected, service):
    service.tools.models |= {row["id"]: row for row in speech_models()}
    await connected.voices.take_as_hosted("hosted-id")
    lines = (Line("Ann", "Hello there."), Line("Bob", "Hi."), Line("Bob", "[pause]"), Line("Bob", "Bye."))
    script = Script("script_1", "Talk", lines, cast={"Ann": "hosted-id", "Bob": USUAL_VOICES[0]})
    plan = await connected.speech_jobs.plan_script(script)
    [job] = await connected.speech_jobs.speak(plan.unspoken([0]), consent=FULL_CONSENT)
    take = (await connected.jobs.wait(job.id)).assets[0]

    film = await connected.film_sources.from_script(script)

    assert (film.name, film.voice, film.captions.look) == ("Talk", USUAL_VOICES[0], "highlight")
    assert [(shot.voice, shot.recording) for shot in film.shots] == [
        ("hosted-id", take.id),
        ("", None),
        ("", None),
    ]
    opened = await connected.films.open(lambda: None)
    assert (await opened.show(film)).price.credits == 0
    changed = edits.with_narration(film.shots[0], "Good morning.")
    assert (await opened.show(replace(film, shots=(changed,)))).price.credits > 0


async def test_files_dropped_on_a_shot_fill_from_there_on(studio):
    photo = await imported(studio, "a.png", samples.picture())
    film = starting.with_files(Film(shots=(Shot(), Shot(), Shot())), [photo], first=1)
    assert [shot.file for shot in film.shots] == [None, photo.id, None]


def test_a_long_first_line_names_the_film_by_its_first_clause():
    assert (
        starting.opening_words("[warm] Launch day starts early, with a strong cup of coffee.")
        == "Launch day starts early"
    )


def test_a_long_title_lasts_long_enough_to_be_read():
    titles = ("Tides", "The longest day of the year, and what came after it")
    films = [starting.with_lines(BLANK, lines_in(f"{title}\n\nThe sea climbs.")) for title in titles]
    assert [film.shots[0].duration for film in films] == [2, 3.4]


async def test_a_photo_from_an_upright_phone_is_kept_in_view_above_its_middle(studio):
    photos = []
    for orientation in (1, 6):  # As it is stored, and turned by a quarter.
        exif = Image.Exif()
        exif[ExifTags.Base.Orientation] = orientation
        Image.new("RGB", (40, 30)).save(content := io.BytesIO(), "JPEG", exif=exif)
        photos.append(await imported(studio, f"{orientation}.jpg", content.getvalue()))

    assert [shot.focus for shot in starting.with_files(BLANK, photos).shots] == [(0.5, 0.5), (0.5, 0.3)]


SPANISH = "Aún recuerdo la mañana en que llegamos a la plataforma."


@pytest.mark.parametrize(
    ("shot", "language", "warning"),
    [
        (Shot(narration=SPANISH), "en_US", "Ann speaks only English."),
        (Shot(narration=SPANISH), "es_ES", ""),
        (Shot(narration=SPANISH, voice="another"), "en_US", ""),
        (Shot(narration="La la land."), "en_US", ""),
        (Shot(narration="We drove from Los Angeles to Las Vegas in a day."), "en_US", ""),
        (Shot(narration="Dvakrát denně moře stoupá a zase klesá zpět dolů."), "cs_CZ", ""),
    ],
)
def test_an_english_voice_is_warned_of_for_a_script_in_another_language(shot, language, warning):
    voice = Voice("voice", "Ann", languages=(language,))
    assert language_warning(Film("Mine", shots=(shot,)), voice) == warning
