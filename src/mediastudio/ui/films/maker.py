"""Making a shot, a draft or the finished film, and handing it over."""

import asyncio
import functools
from collections.abc import Awaitable, Callable
from decimal import Decimal
from pathlib import Path
from typing import Literal

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QApplication

from mediastudio.backends.models import ModelUse
from mediastudio.errors import StudioError
from mediastudio.films.edits import has_picture
from mediastudio.films.film import Film, FilmScope
from mediastudio.films.report import FilmReport, VideoFormat
from mediastudio.jobs.job import Job
from mediastudio.library.names import unused_paths
from mediastudio.runs.run import Consent
from mediastudio.studio.batch import Progress
from mediastudio.ui.films.draft import FilmDraft, PlannedFilm
from mediastudio.ui.films.export_dialog import FilmExport, FilmExportDialog
from mediastudio.ui.films.narrator import FilmNarrator, download_sentence
from mediastudio.ui.films.run_follower import RunFollower
from mediastudio.ui.films.shot_text import without_ids
from mediastudio.ui.widgets.consent import with_consent
from mediastudio.ui.widgets.dialogs import accepted, choose_target, confirm
from mediastudio.ui.widgets.download_notice import may_download
from mediastudio.ui.widgets.notice import open_folder_offer
from mediastudio.ui.widgets.status_area import StatusArea

_DRAFT = FilmScope(is_draft=True)


class FilmMaker(QObject):
    busy_changed = Signal()
    asset_wanted = Signal(object)

    def __init__(
        self, draft: FilmDraft, narrator: FilmNarrator, status_area: StatusArea, window_settings: QSettings
    ) -> None:
        super().__init__(draft)
        self._draft = draft
        self._narrator = narrator
        self._status_area = status_area
        self._window_settings = window_settings
        self._link = draft.link
        self._studio = draft.link.studio
        self._busy_films: set[str] = set()
        self._is_starting_shot = False

    @property
    def is_busy(self) -> bool:
        """Whether the open film is being handed over."""
        return self._draft.film.id in self._busy_films

    def make_shot(
        self, fresh: Literal["picture", "animation", "speech"] | None, shown: Decimal | None
    ) -> None:
        """Makes what the chosen shot lacks, or another take of a part, at the price that was `shown`."""
        self._draft.typing_ends.emit()
        film = self._draft.film
        scope = FilmScope(shots=(self._draft.place + 1,), fresh=(fresh,) if fresh else ())

        async def make() -> None:
            try:
                if await self._may_download(scope):
                    await self._start(film, scope, None, shown, title="Make this shot?")
                    await asyncio.sleep(QApplication.doubleClickInterval() / 1000)
            finally:
                self._is_starting_shot = False

        if not self._is_starting_shot:  # A double click must not pay for two takes.
            self._is_starting_shot = True
            self._status_area.attempt(make)

    def make_draft(self) -> None:
        self._make_unpriced("Draft", _DRAFT, afterword="Nothing was spent.")

    def make_for_library(self) -> None:
        """Makes the finished film with no dialog."""
        self._make_unpriced("Film", FilmScope(), afterword="Space plays it here.")

    def _make_unpriced(self, title: str, scope: FilmScope, afterword: str) -> None:
        """No price was shown, so anything paid is asked about."""

        async def make(planned: PlannedFilm) -> None:
            if jobs := await self._run(title, planned.shown.plan.film, scope, "mp4", shown=Decimal(0)):
                made = jobs[-1].assets[0]
                showing = ("Show", lambda: self.asset_wanted.emit(made))
                self._status_area.say(f"{made.filename} is in the Library. {afterword}", showing)

        self._hand_over(make, scope)

    def export(self) -> None:
        self._hand_over(self._export, FilmScope())

    def save_for_editor(self, suffix: str, is_draft: bool) -> None:
        """As OpenTimelineIO or as subtitles. Unless it is a draft, what is missing is made first."""
        scope = FilmScope(is_draft=is_draft, only_timing=suffix != ".otio")

        async def save(planned: PlannedFilm) -> None:
            plan = planned.shown.plan
            film = plan.film
            kind = "OpenTimelineIO" if suffix == ".otio" else "Subtitles"
            if (path := await self._choose_path(kind, film, suffix)) is None:
                return
            if await self._run("Making", film, scope, None, shown=plan.price(scope).credits) is None:
                return
            exports = self._studio.film_exports
            saving = exports.save_otio if suffix == ".otio" else exports.save_subtitles
            if await self._status_area.run(
                "Saving", lambda _progress: self._link.run(saving(film, path, is_draft))
            ):
                beside = ", with its media and subtitles" if suffix == ".otio" else ""
                self._status_area.say(f"Saved {path.name}{beside}.", open_folder_offer(path.parent))

        self._hand_over(save, scope)

    def save_json(self) -> None:
        async def save() -> None:
            film = self._draft.film
            for number, shot in enumerate(film.shots, 1):
                if not has_picture(shot):  # Its file would be refused when it is opened.
                    raise StudioError("invalid_input", f"Shot {number} needs a picture first.")
            if path := await self._choose_path("A film's JSON", film, ".json"):
                # Its paths start at the film's own folder, and would lead nowhere from another.
                film = await self._link.run(self._studio.films.with_files_in_library(film))
                await self._link.run(self._studio.film_store.write_file(film, path))
                words = f"Saved {path.name}. It refers to files in this library."
                self._status_area.say(words, open_folder_offer(path.parent))

        self._status_area.attempt(save)

    def _hand_over(self, work: Callable[[PlannedFilm], Awaitable[None]], scope: FilmScope) -> None:
        self._draft.typing_ends.emit()
        film_id = self._draft.film.id

        async def run() -> None:
            try:
                planned = await self._draft.settled()
                planned.shown.plan.check(scope)
                if await self._may_download(scope):
                    await self._draft.save()  # So that what it makes can open it again.
                    await work(planned)
            except StudioError as error:
                self._status_area.refuse(without_ids(error.message))
            finally:
                self._busy_films.discard(film_id)
                self.busy_changed.emit()

        if not self.is_busy:
            self._busy_films.add(film_id)
            self.busy_changed.emit()
            self._status_area.dismiss()
            self._status_area.attempt(run)

    async def _export(self, planned: PlannedFilm) -> None:
        plan = planned.shown.plan
        caution = await self._link.run(self._studio.film_sources.caution_on(plan))
        dialog = FilmExportDialog(
            self._status_area, plan.film, planned.shown.price, self._window_settings, caution
        )
        if not await accepted(dialog):
            return
        export = dialog.export()
        film = export.film
        self._draft.change(resolution=film.resolution, loudness=film.loudness)
        if jobs := await self._run(
            "Export", film, FilmScope(), export.format, shown=planned.shown.price.credits
        ):
            saved = await self._status_area.run("Saving", functools.partial(self._save, export, jobs[-1]))
            if saved:
                sound = f", at {film.loudness:g} LUFS" if planned.shown.assembled.timeline.sounds else ""
                beside = " and its subtitles" if len(saved) > 1 else ""
                words = f"Saved {saved[0].name}{beside}{sound.replace('-', '−')}."
                self._status_area.say(words, open_folder_offer(export.folder))

    async def _save(self, export: FilmExport, render: Job, progress: Progress) -> list[Path]:
        saving = self._studio.exports.save_all(
            [render.assets[0].id], export.folder, progress=progress, stem=export.stem
        )
        saved, failures = await self._link.run(saving)
        for _name, error in failures:
            raise StudioError(error.code, f"{error.message} The film is in the Library.")
        if export.has_subtitle_file and any(shot.narration.strip() for shot in export.film.shots):
            path = await asyncio.to_thread(lambda: next(unused_paths(export.folder, f"{saved[0].stem}.srt")))
            saved.append(await self._link.run(self._studio.film_exports.save_subtitles(export.film, path)))
        return saved

    async def _choose_path(self, kind: str, film: Film, suffix: str) -> Path | None:
        name = film.name.replace("/", "-").replace("\\", "-")
        return await choose_target(self._status_area, "Save for an editor", kind, name + suffix)

    async def _may_download(self, scope: FilmScope) -> bool:
        numbered = enumerate(self._draft.film.shots, 1)
        shots = [shot for number, shot in numbered if scope.shots is None or number in scope.shots]
        uses = [ModelUse(shot.model, shot.input) for shot in shots if shot.model]
        if uses and not await may_download(self._status_area, self._link, uses):
            return False
        if voices := await self._narrator.unannounced_downloads():
            if not await confirm(self._status_area, "Download first?", download_sentence(voices), "Download"):
                return False
            self._narrator.allow(voices)
        return True

    async def _start(
        self, film: Film, scope: FilmScope, format: VideoFormat | None, shown: Decimal | None, title: str
    ) -> FilmReport | None:
        start = functools.partial(self._studio.films.start, film, scope, format)
        consent = Consent(shown_credits=shown)
        return await with_consent(
            self._status_area, self._link, start, title=title, yes="Make it", consent=consent
        )

    async def _run(
        self, title: str, film: Film, scope: FilmScope, format: VideoFormat | None, shown: Decimal
    ) -> list[Job] | None:
        """Starts a run and waits for its jobs. None if it was declined or stopped, or if it failed."""
        follower = RunFollower(self._link)
        try:
            if (report := await self._start(film, scope, format, shown, title="Make the film?")) is None:
                return None
            following = functools.partial(follower.follow, report.jobs)
            jobs = await self._status_area.run(title, following, "Stopped. What was made is kept.")
        finally:
            follower.deleteLater()
        if jobs is None and report.run_id:  # Quitting never comes this far, so paid work then goes on.
            await self._link.run(self._studio.runs.cancel(report.run_id))
        return jobs
