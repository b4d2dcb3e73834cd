"""Importing many files. They go in by the batch, since a commit waits for the disk however small it is."""

import logging
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from mediastudio.errors import StudioError, explain
from mediastudio.library.asset import Asset
from mediastudio.library.import_sources import folder_of
from mediastudio.library.intake import Arrival, Intake
from mediastudio.media.progress import Report, in_thread, part_of
from mediastudio.studio.batch import Failure, Outcome, Progress

log = logging.getLogger(__name__)

# A batch ends at the first of these, so that files appear steadily and no job waits long for the database.
BATCH_FILES = 250
BATCH_BYTES = 16 << 20
BATCH_SECONDS = 0.5


async def import_files(
    intake: Intake,
    paths: Sequence[Path],
    progress: Progress,
    on_change: Callable[[], None],
    folders: Collection[Path] = (),
) -> Outcome[Asset]:
    """One that fails is recorded, and the rest go on. If it is canceled, those already read stay.

    `folders` has those in which the files were found, whose names search is to know.
    """
    importer = _BatchImport(intake, paths, progress, folders)
    while not importer.is_finished:
        try:
            await in_thread(importer.take_batch, importer.report)
        finally:
            on_change()
    return importer.outcome()


class _BatchImport:
    def __init__(
        self, intake: Intake, paths: Sequence[Path], progress: Progress, folders: Collection[Path]
    ) -> None:
        self._folders = folders
        self._intake = intake
        self._paths = paths
        self._progress = progress
        self._started = 0  # How many files have had their turn.
        self._done: dict[int, Asset] = {}  # By the file's place among the paths, like the failures.
        self._failures: dict[int, Failure] = {}

    @property
    def is_finished(self) -> bool:
        return self._started == len(self._paths)

    def outcome(self) -> Outcome[Asset]:
        return Outcome(
            done=[self._done[place] for place in sorted(self._done)],
            failures=[self._failures[place] for place in sorted(self._failures)],
        )

    def report(self, fraction: float) -> None:
        name = self._paths[self._started - 1]
        words = f"{self._started:,} of {len(self._paths):,}: {name}" if len(self._paths) > 1 else str(name)
        self._progress(words, fraction)

    def take_batch(self, report: Report) -> None:
        """Imports the next batch of files. It blocks."""
        arrivals: dict[int, Arrival] = {}
        with self._intake.workspace() as folder:
            try:
                self._prepare_into(arrivals, Path(folder), report)
            finally:
                is_stored = self._add(arrivals)
        report_latest = self._report_for_latest(report)
        for place in arrivals:
            with self._recording_failure(place):
                if is_stored:
                    self._done[place] = self._intake.extract_text(self._done[place], report_latest)
                else:
                    # Some may fit on a disk that has no room for all, and the rest each need their error.
                    self._done[place] = self._intake.import_file(
                        self._paths[place], report=report_latest, folder=self._folder_of(place)
                    )

    def _prepare_into(self, arrivals: dict[int, Arrival], folder: Path, report: Report) -> None:
        deadline = time.monotonic() + BATCH_SECONDS
        size = 0
        while not self.is_finished:
            place = self._started
            self._started += 1
            report_file = self._report_for_latest(report)
            report_file(0)
            copy = folder / str(place)
            with self._recording_failure(place):
                arrival = self._intake.prepare(self._paths[place], copy, report=report_file)
                arrivals[place] = arrival._replace(folder=self._folder_of(place))
                size += arrivals[place].size
            if place not in arrivals:
                copy.unlink(missing_ok=True)  # Half a copy may be what has filled the disk.
            if len(arrivals) >= BATCH_FILES or size >= BATCH_BYTES or time.monotonic() >= deadline:
                return

    def _add(self, arrivals: dict[int, Arrival]) -> bool:
        """Adds all the arrivals to the library or none, and returns whether they went in."""
        try:
            added = self._intake.add_all(list(arrivals.values())) if arrivals else []
        except Exception as error:
            log.info("A batch of %s files was not stored: %s", len(arrivals), error)
            return False
        self._done.update(zip(arrivals, added, strict=True))
        return True

    def _folder_of(self, place: int) -> str | None:
        return folder_of(self._paths[place], self._folders)

    def _report_for_latest(self, report: Report) -> Report:
        """Takes a fraction of the file that was started last."""
        return part_of(report, len(self._paths), self._started - 1)

    @contextmanager
    def _recording_failure(self, place: int) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            name = str(self._paths[place])
            log.info("%s failed: %s", name, error, exc_info=not isinstance(error, StudioError | OSError))
            self._failures[place] = Failure(name, explain(error))
