"""Operations on the films that the library keeps."""

import asyncio
import dataclasses
import json
from pathlib import Path
from typing import NamedTuple

from mediastudio.errors import StudioError
from mediastudio.films.document import film_from, film_json, read_film_file
from mediastudio.films.film import Film
from mediastudio.films.steps import FILM_TASK
from mediastudio.jobs.job import new_id
from mediastudio.jobs.records import JobRecords
from mediastudio.library.asset import PERSON, Asset, is_asset_id
from mediastudio.library.disk import write_whole
from mediastudio.library.library import Library
from mediastudio.store.database import Database
from mediastudio.store.documents import Body, Documents
from mediastudio.studio.events import Events, FilmsChanged
from mediastudio.workflows.templates import compared, texts_in, unused_name


class ListedFilm(NamedTuple):
    id: str
    name: str
    shots: int
    author: str  # The agent that wrote it, until the person changes it.


def film_of(film_id: str, stored: Body) -> Film:
    folder = stored["folder"] and Path(stored["folder"])
    return dataclasses.replace(film_from(stored["film"]), id=film_id, folder=folder)


class FilmStore:
    def __init__(self, library: Library, database: Database, jobs: JobRecords, events: Events) -> None:
        self._library = library
        self._films = Documents(database, "film")
        self._jobs = jobs
        self._events = events

    async def listing(self) -> list[ListedFilm]:
        """The latest changed first."""
        return [
            ListedFilm(
                film_id, stored["film"]["name"], shots=len(stored["film"]["shots"]), author=stored["author"]
            )
            for film_id, stored in (await asyncio.to_thread(self._films.all)).items()
        ]

    async def get(self, name: str) -> Film:
        """By its id, or by its name in any letter case."""
        film_id = name if self._films.get(name) else await self._id_of(name)
        if film_id is None or (stored := self._films.get(film_id)) is None:
            known = ", ".join(each.name for each in (await self.listing())[:12])
            advice = f"There are: {known}." if known else "None has been saved."
            raise StudioError("film_not_found", f"There is no film {name[:200]}. {advice}")
        return film_of(film_id, stored)

    async def put(self, film: Film, author: str = PERSON) -> Film:
        """Stores a film under its id. One with none is new, and a name that is taken gets a number."""
        if not film.id:
            name = unused_name(film.name, [each.name for each in await self.listing()])
            film = dataclasses.replace(film, id=new_id("flm"), name=name)
        document = film_json(film)
        stored = {"film": document, "folder": film.folder and str(film.folder), "author": author}
        await asyncio.to_thread(self._films.put, film.id, stored)
        if author == PERSON:
            await asyncio.to_thread(self._keep_files_of, document)
        self._events.send(FilmsChanged(film.id))
        return film

    async def put_by_name(self, film: Film, author: str = PERSON) -> Film:
        """Replaces the film that has this name. An agent replaces only one that is still as it wrote it."""
        listed = await self.listing()
        name = unused_name(film.name, [each.name for each in listed if author not in (PERSON, each.author)])
        film_id = next((each.id for each in listed if compared(each.name) == compared(name)), "")
        return await self.put(dataclasses.replace(film, id=film_id, name=name), author)

    async def delete(self, film_id: str) -> None:
        """What it made stays in the library."""
        self._films.delete(film_id)
        self._events.send(FilmsChanged(film_id))

    async def of_asset(self, asset: Asset) -> Film | None:
        """The stored film that an asset is a render of, or if that is gone, the film as it was rendered."""
        job = self._jobs.with_ids([asset.job_id]).get(asset.job_id) if asset.job_id else None
        if job is None or job.task != FILM_TASK:
            return None
        film_id = job.input.get("film_id")
        return (
            await self.get(film_id) if film_id and self._films.get(film_id) else film_from(job.input["film"])
        )

    async def read_file(self, path: Path) -> Film:
        return await asyncio.to_thread(read_film_file, path)

    async def write_file(self, film: Film, path: Path) -> Path:
        text = json.dumps(film_json(film), indent=2, ensure_ascii=False) + "\n"
        return await asyncio.to_thread(write_whole, path, lambda new: new.write_text(text, encoding="utf-8"))

    def _keep_files_of(self, document: object) -> None:
        """Or `gc` would take an agent's files out of a film that the person has made their own."""
        assets = self._library.records.with_ids({text for _, text in texts_in(document) if is_asset_id(text)})
        if temporary := [asset.id for asset in assets if asset.temporary]:
            self._library.labels.keep(temporary)

    async def _id_of(self, name: str) -> str | None:
        return next((each.id for each in await self.listing() if compared(each.name) == compared(name)), None)
