"""Shorthand for building and rendering small films."""

from dataclasses import replace

from mediastudio.films.document import read_film
from mediastudio.films.film import FilmScope
from mediastudio.runs.run import FULL_CONSENT

DRAFT = FilmScope(is_draft=True)


def film_of(*shots, folder=None, **document):
    small = {"resolution": "480p", "aspect_ratio": "1:1", "fps": 10}
    return replace(read_film(small | {"shots": list(shots)} | document), folder=folder)


async def speak(studio, film):
    for job in await studio.films.speak(film):
        await studio.jobs.wait(job.id)


async def render_film(studio, film, scope=None):
    """The render's job, once it has ended."""
    started = await studio.films.start(film, scope, format="mp4", consent=FULL_CONSENT)
    return await studio.jobs.wait(started.jobs[-1].id)


async def file_of(studio, job):
    assert job.assets, job.error_message
    return await studio.assets.path(job.assets[0])


def times_of(job):
    return [(shot["start"], shot["end"]) for shot in job.facts["shots"]]
