"""Working out a whole film, and after an edit or a job's end only the shots that it touches."""

import dataclasses
from collections.abc import Callable, Mapping
from typing import Any

from mediastudio.backends.models import Voice
from mediastudio.errors import StudioError
from mediastudio.films.film import MOST_SHOTS, Film, FilmScope
from mediastudio.films.parts import PartFinder
from mediastudio.films.plan import FilmPlan, ShotPlan
from mediastudio.films.shot_planner import FindVoice, ShotPlanner
from mediastudio.jobs.job import Job
from mediastudio.workflows.source_files import SourceFile


class FilmPlanner:
    """It remembers its last answer, and must be told of what changes in the library. One call at a time."""

    def __init__(
        self,
        parts: PartFinder,
        find_voice: FindVoice,
        awaited: Mapping[str, Any] | None = None,
        resolve_palette: Callable[[str], str] = str,
    ) -> None:
        self.resolve_palette = resolve_palette
        self.files = parts.files
        self._parts = parts
        self._find_voice = find_voice
        self._shots = ShotPlanner(parts, self._voice, awaited or {})
        self._voices: dict[str, Voice | None] = {}
        self._settings = ""  # Those of the film on which the remembered shots depend.
        self._plans: dict[str, tuple[str, ShotPlan]] = {}  # By a shot's id, each with the shot as text.
        self._revisions: dict[str, int] = {}  # Of the unfinished jobs that have been heard of.
        self._changed: set[str] = set()  # The keys and the ids of jobs that have changed since the last plan.
        self._is_all_stale = False

    def note_job(self, job: Job) -> bool:
        """Returns whether any shot may have changed. A job's progress changes none."""
        if self._revisions.pop(job.id, None) == job.revision:
            self._revisions[job.id] = job.revision
            return False
        if not job.is_finished:
            self._revisions[job.id] = job.revision
        self._changed |= {job.id, str(job.key)}
        return job.traits.has_form

    def forget(self) -> None:
        """For a change that may touch any shot, such as a deleted result or a new rate."""
        self._is_all_stale = True

    async def plan(self, film: Film, scope: FilmScope | None = None) -> FilmPlan:
        """The fresh parts of `scope` count as not made. A fault is put in the plan, and is not raised."""
        if len(film.shots) > MOST_SHOTS:
            raise StudioError("too_large", f"A film can have at most {MOST_SHOTS:,} shots.")
        problems = []
        palette = film.palette
        try:
            palette = self.resolve_palette(palette)
        except StudioError as error:
            problems.append(StudioError(error.code, f"Title colours: {error.message}"))
        self._drop_stale(film)
        shots = []
        for number, shot in enumerate(film.shots, 1):
            if scope and scope.fresh and (scope.shots is None or number in scope.shots):
                shots.append(await self._shots.plan(film, shot, scope.fresh))
                continue
            written = repr(shot)
            if shot.id not in self._plans or self._plans[shot.id][0] != written:
                self._plans[shot.id] = written, await self._shots.plan(film, shot)
            shots.append(self._plans[shot.id][1])
        files: dict[str, SourceFile] = {}
        for what, name, kinds in (
            ("Music", film.music.file if film.music else None, ("audio", "video")),
            ("Logo", film.logo.file if film.logo else None, ("image",)),
            *(("Reference", name, ("image",)) for name in film.references),
        ):
            try:
                files |= await self._shots.file(name, film, kinds)
            except StudioError as error:
                problems.append(StudioError(error.code, f"{what}: {error.message}"))
        return FilmPlan(film=film, shots=shots, files=files, problems=problems, palette=palette)

    def _drop_stale(self, film: Film) -> None:
        unused = dataclasses.replace(film, shots=(), name="", music=None, logo=None, id="", captions=None)
        settings = repr((unused, film.captions is None))
        if self._is_all_stale:
            self._is_all_stale = False
            self._parts.forget()
            self._voices.clear()
            self._plans.clear()
        if settings != self._settings:
            self._settings = settings
            self._plans.clear()
        changed = self._changed
        self._changed = set()
        if changed:
            self._plans = {
                key: kept for key, kept in self._plans.items() if not _is_touched(kept[1], changed)
            }

    async def _voice(self, name: str) -> Voice | None:
        if name not in self._voices:
            self._voices[name] = await self._find_voice(name)
        return self._voices[name]


def _is_touched(plan: ShotPlan, changed: set[str]) -> bool:
    return any(
        not changed.isdisjoint((*part.keys, part.signature, *(job.id for job in part.takes)))
        for part in plan.parts.values()
    )
