"""Films: a narrated, captioned video from a list of shots."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from mediastudio.client.arguments import FilePath, absolute, check_choice
from mediastudio.client.assets import Asset, as_json, public_asset
from mediastudio.client.connection import Confirm, Feature
from mediastudio.client.jobs import JobError, public_job
from mediastudio.client.spending import Estimate
from mediastudio.errors import StudioError
from mediastudio.films.document import film_json
from mediastudio.films.film import Film
from mediastudio.films.report import FilmReport, ShotReport, speak_before_paying
from mediastudio.jobs.job import Job
from mediastudio.studio.requests.films import (
    SUBTITLE_FORMATS,
    FilmOutput,
    film_for,
    finished,
    first_trouble,
    outside_files_remark,
    planned,
    save_film,
)

# Its document, its file, or the name of a saved film.
FilmSource = Mapping[str, Any] | FilePath


@dataclass(frozen=True)
class FilmEstimate(Estimate):
    duration: float  # It is a guess until every shot `is_timed`.
    shots: tuple[ShotReport, ...]
    reads: tuple[str, ...]  # The paths and the links from which it takes files.


@dataclass(frozen=True)
class RenderedFilm:
    asset: Asset | None  # The video. There is none if only subtitles or an `.otio` file were asked for.
    saved: tuple[Path, ...]
    duration: float
    shots: tuple[ShotReport, ...]
    estimate: Estimate  # Of what had to be made.


class Films(Feature):
    def render(
        self,
        film: FilmSource,
        output: FilePath | None = None,
        *,
        draft: bool = False,
        subtitles: Literal["srt", "vtt"] | None = None,
        aspect_ratio: str | None = None,
        confirm: Confirm = False,
    ) -> RenderedFilm:
        """Makes the lines and shots that are missing, and then the film. A `draft` spends nothing.

        `output` is an `.mp4`, `.webm`, `.srt`, `.vtt` or `.otio` file, and `subtitles` go beside it. If a
        shot fails, `JobError` names it, and another call makes only what is missing.
        """
        call = self._connection.run
        films = self._studio.films
        check_choice(SUBTITLE_FORMATS, subtitles=subtitles)
        wanted = FilmOutput.checked(None if output is None else os.fspath(output), subtitles, draft)
        found = self._film(film, aspect_ratio)
        plan = call(planned(self._studio, found, wanted))
        if plan.sent_from_outside:
            remark = outside_files_remark(plan.sent_from_outside, "would go to CoreSpeed")
            self._connection.ask_about_files(remark, confirm)
        self._connection.announce(call(self._studio.downloads.film_notice(found)))
        call(speak_before_paying(plan, lambda: films.speak(found), self._ended))
        started = self._connection.run_paid(
            lambda consent: films.start(found, wanted.scope, wanted.format, consent), confirm
        )
        ended = call(self._ended(list(started.jobs)))
        self._check_success(started, ended)
        report = call(finished(self._studio, found, wanted, started))
        return RenderedFilm(
            asset=public_asset(ended[-1].assets[0], self._connection) if wanted.format else None,
            saved=tuple(call(save_film(self._studio, found, wanted, ended))),
            duration=report.duration,
            shots=report.shots,
            estimate=_estimate_of(report),
        )

    def estimate(self, film: FilmSource, *, aspect_ratio: str | None = None) -> FilmEstimate:
        """Checks every shot and prices what `render` would make. It queues nothing."""
        plan = self._connection.run(planned(self._studio, self._film(film, aspect_ratio), FilmOutput()))
        return FilmEstimate(
            **vars(_estimate_of(plan)), duration=plan.duration, shots=plan.shots, reads=plan.reads
        )

    def save(self, film: FilmSource) -> str:
        """Keeps it in the library with the files that it names, in place of any of its name. Returns that."""
        call = self._connection.run
        found = self._film(film)
        files = call(self._studio.films.files_named(found))
        for remark in files.remarks:
            self._connection.warn(remark)
        if files.outside and not isinstance(film, Mapping):
            self._connection.warn(outside_files_remark(files.outside, "came into the library"))
        found = call(self._studio.films.with_files_in_library(found))
        return call(self._studio.film_store.put_by_name(found)).name

    def names(self) -> list[str]:
        """Those of the saved films, the latest changed first."""
        return [each.name for each in self._connection.run(self._studio.film_store.listing())]

    def get(self, name: str) -> dict[str, Any]:
        """The document of a saved film."""
        return film_json(self._connection.run(self._studio.film_store.get(name)))

    def delete(self, name: str) -> None:
        """Its files and its renders stay in the library."""
        film = self._connection.run(self._studio.film_store.get(name))
        self._connection.run(self._studio.film_store.delete(film.id))

    def _film(self, film: FilmSource, aspect_ratio: str | None = None) -> Film:
        source = absolute(film) if isinstance(film, os.PathLike) else as_json(film)
        request = film_for(self._studio, source, folder=Path.cwd(), aspect_ratio=aspect_ratio)
        return self._connection.run(request)

    async def _ended(self, jobs: list[Job]) -> list[Job]:
        return [await self._studio.jobs.wait(job.id) for job in jobs]

    def _check_success(self, started: FilmReport, ended: list[Job]) -> None:
        if trouble := first_trouble(started, ended):
            job, place = trouble
            cause = self._connection.run(self._studio.jobs.obstacle(job)) or job.error
            raise JobError(
                cause=StudioError(cause.code, place + cause.message, retryable=cause.retryable),
                job=public_job(job, self._connection),
                jobs=[public_job(each, self._connection) for each in ended],
            )


def _estimate_of(report: FilmReport) -> Estimate:
    price = report.price
    return Estimate(
        credits=None if price.unpriced else price.credits, jobs=price.to_make, sentence=price.sentence
    )
