"""Shorthand for building and rendering small films."""

import json
from dataclasses import replace
from pathlib import Path

from mediastudio.films.document import read_film
from mediastudio.films.film import FilmScope
from mediastudio.runs.run import FULL_CONSENT
from tests.support.standin_models import ANIMATE

DRAFT = FilmScope(is_draft=True)
MOON = {"model": ANIMATE, "input": {"prompt": "A full moon"}}


def document_of(*shots, **document):
    return {"resolution": "480p", "aspect_ratio": "1:1", "fps": 10, "shots": list(shots)} | document


def film_of(*shots, folder=None, **document):
    return replace(read_film(document_of(*shots, **document)), folder=folder)


def written(*shots, **document):
    """The name of a film's file in the working folder."""
    Path("film.json").write_text(json.dumps(document_of(*shots, **document)), encoding="utf-8")
    return "film.json"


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
