"""The task kind `acx-export`, which saves a script as a folder with an MP3 for each chapter."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from mediastudio.jobs.job import TARGET, Job
from mediastudio.jobs.target_file import has_changed, target_for
from mediastudio.jobs.task_kind import Json
from mediastudio.library.disk import writing_to
from mediastudio.library.library import Library
from mediastudio.library.part_folders import part_folder
from mediastudio.media.progress import Report, part_of
from mediastudio.studio.tasks.script_takes import ScriptExportTask, in_steps
from mediastudio.voices.acx_files import AcxFile, acx_files
from mediastudio.voices.export_report import ExportReport, FileReport
from mediastudio.voices.script import Line

if TYPE_CHECKING:
    from mediastudio.timeline.segments import SegmentCache

_MOST_NAMED = 3
_MASTERING_SHARE = 0.9  # Of a file's progress. The rest is measuring it.


class AcxExportTask(ScriptExportTask):
    """Besides a script it takes `files`, as `acx_files` gives them, and a folder as its `target`.

    With no `target` the files go into the library. Each line then has its `role`, and a heading its `text`,
    in place of `files`, which depend on takes that may be yet to come.

    Encoded chapters are kept, so after a kill or an edit only what is new is encoded.
    """

    name = "acx-export"
    title = "Audiobook"
    activity = "Encoding"

    def __init__(self, library: Library, segments: "SegmentCache", scratch: Path) -> None:
        super().__init__(library, scratch)
        self._segments = segments

    def run(self, job: Job, report: Report) -> Json:
        if TARGET in job.input:
            return self._save(job, [AcxFile(*file) for file in job.input["files"]], job.input[TARGET], report)
        rows = job.input["lines"]
        lines = [Line(row["speaker"], row["text"], role=row["role"]) for row in rows]
        lengths = [take.info.duration or 0 for take in self.takes_of(rows)]
        seconds = [length + row["pause"] for length, row in zip(lengths, rows, strict=True)]
        files = acx_files(job.input["title"], lines, seconds)
        with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
            result = self._save(job, files, acx_target(Path(folder), files, replaces=True), report)
            for number, path in enumerate(result["saved"]):
                self.add_to_library(job, number, Path(path), result["caution"])
        return result | {"saved": []}

    def _save(self, job: Job, files: Sequence[AcxFile], target: Json, report: Report) -> Json:
        from mediastudio.timeline.tags import write_tags
        from mediastudio.voices.file_measuring import measure_file

        inputs = self.script_inputs(job, is_audiobook=True)
        folder = Path(target["path"])
        progress = part_of(in_steps(report), len(job.input["lines"]))
        measured = []
        remarks = []
        # The files come into the folder together, so a cancel leaves no part of a book there.
        drafts_parent = folder if folder.is_dir() else folder.parent
        with writing_to(folder):
            drafts_parent.mkdir(parents=True, exist_ok=True)
            with part_folder(drafts_parent) as drafts, self._segments.in_use() as fetch:
                for number, file in enumerate(files, 1):
                    lines = job.input["lines"][file.first : file.stop]
                    draft = drafts / file.name
                    mastering = _within(progress, file, 0, _MASTERING_SHARE)
                    if longest_pause := self._copy_chapter(lines, draft, fetch, mastering):
                        remarks.append(
                            f"{file.name}: Its pauses were shortened to {longest_pause:g} s, "
                            "since too little of it was speech to reach the RMS."
                        )
                    write_tags(draft, inputs.tags._replace(title=file.title, track=(number, len(files))))
                    measured.append(measure_file(draft, _within(progress, file, _MASTERING_SHARE, 1)))
                if has_changed(target):
                    folder = _free_folder(folder, files)
                folder.mkdir(exist_ok=True)
                for file in files:
                    (drafts / file.name).replace(folder / file.name)
        return {
            "saved": [str(folder / file.name) for file in files],
            "loudness": _loudness_of(measured),
            "caution": self.caution_on(job.input["lines"], inputs.cover_caution),
            "report": ExportReport(measured, True, [*remarks, *_strays(folder, files)]).as_json(),
        }

    def _copy_chapter(
        self,
        lines: Sequence[Json],
        target: Path,
        fetch: Callable[[str, Callable[[Path], object]], Path],
        report: Report,
    ) -> float | None:
        """From the cache, where it is mastered if it is missing. Returns what `master_chapter` does."""
        from mediastudio.voices.acx_mastering import MASTERING_VERSION, master_chapter

        caution = self.caution_on(lines) or ""
        sounds = [
            (line["speaker"], take.sha256) for line, take in zip(lines, self.takes_of(lines), strict=True)
        ]
        pauses = [line["pause"] for line in lines[:-1]]
        key = hashlib.sha256(json.dumps([MASTERING_VERSION, sounds, pauses, caution]).encode()).hexdigest()[
            :32
        ]
        outcomes = []

        def master(path: Path) -> None:
            outcomes.append(master_chapter(self.mix_lines(lines, lambda: report(0)), path, caution, report))

        def note_outcome(path: Path) -> None:
            if not outcomes:  # The cache has dropped the note and kept the sound.
                master(target)
            path.write_text(json.dumps(outcomes[0]))

        sound = fetch(f"{key}.mp3", master)
        longest_pause: float | None = json.loads(fetch(f"{key}-pauses.json", note_outcome).read_text())
        shutil.copyfile(sound, target)
        return longest_pause


def acx_target(folder: Path, files: Sequence[AcxFile], replaces: bool) -> Json:
    """Unless it `replaces`, a folder that has a file of one of these names gets a number."""
    folder = folder if replaces else _free_folder(folder, files)
    return target_for(*(folder / file.name for file in files)) | {"path": str(folder.absolute())}


def _free_folder(wanted: Path, files: Sequence[AcxFile]) -> Path:
    folder = wanted
    number = 1
    while folder.is_file() or any((folder / file.name).exists() for file in files):
        number += 1
        folder = wanted.with_name(f"{wanted.name}-{number}")
    return folder


def _within(progress: Report, file: AcxFile, start: float, end: float) -> Report:
    """Reports a part of one file's work as a number of lines."""
    return lambda done: progress(file.first + (file.stop - file.first) * (start + (end - start) * done))


def _loudness_of(files: Sequence[FileReport]) -> float:
    return sum(file.loudness * file.duration for file in files) / sum(file.duration for file in files)


def _strays(folder: Path, files: Sequence[AcxFile]) -> list[str]:
    """A chapter that was renamed or removed leaves its old file, which could be sent with the rest."""
    written = {file.name for file in files}
    others = sorted(path.name for path in folder.glob("*.mp3") if path.name not in written)
    more = f" and {len(others) - _MOST_NAMED} more" if len(others) > _MOST_NAMED else ""
    named = ", ".join(others[:_MOST_NAMED])
    return [f"The folder has other MP3s, which are no part of this export: {named}{more}."] if others else []
