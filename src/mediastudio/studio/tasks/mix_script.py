"""The task kind `mix-script`, which joins a script's takes into a levelled recording."""

import functools
import itertools
import tempfile
from pathlib import Path

from mediastudio.jobs.job import TARGET, Job
from mediastudio.jobs.target_file import has_changed, target_for
from mediastudio.jobs.task_kind import Json
from mediastudio.library.disk import write_whole
from mediastudio.library.names import clean_name
from mediastudio.media.progress import Report, part_of
from mediastudio.studio.tasks.script_takes import ScriptExportTask, in_steps
from mediastudio.voices.export_report import ExportReport


class MixScriptTask(ScriptExportTask):
    """Besides a script it takes `loudness`, `tracks`, `subtitles`, `name_speakers` and `to_library`.

    `chapters` has the first line and the title of each. With a `filename` in place of a `target`, the files
    go into the library alone.
    """

    name = "mix-script"
    title = "Script mix"
    activity = "Levelling"

    def run(self, job: Job, report: Report) -> Json:
        if TARGET not in job.input:
            with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
                return self._mix(job, Path(folder, job.input["filename"]), in_steps(report)) | {"saved": []}
        target = Path(job.input[TARGET]["path"])
        if has_changed(job.input[TARGET]):
            target = _free_target(target, job.input)
        return self._mix(job, target, in_steps(report))

    def _mix(self, job: Job, target: Path, report: Report) -> Json:
        from mediastudio.voices.file_measuring import measure_file

        if target.suffix.lower() != ".m4b":
            return self._write_files(job, target, report)
        result = self._write_files(job, target, part_of(report, 1.1))
        measured = measure_file(target, part_of(report, 11, 10))
        return result | {
            "loudness": measured.loudness,
            "report": ExportReport([measured], is_for_acx=False, remarks=[]).as_json(),
        }

    def _write_files(self, job: Job, target: Path, report: Report) -> Json:
        from mediastudio.timeline.tags import write_tags
        from mediastudio.voices.mixdown import Mixdown
        from mediastudio.voices.subtitles import subtitle_text, subtitles_of

        headings = job.input.get("chapters", [])
        inputs = self.script_inputs(job, is_audiobook=bool(headings))
        lines = self.mix_lines(job.input["lines"], lambda: report(0))
        mixdown = Mixdown(lines, job.input["loudness"], part_of(report, 5), extension=target.suffix)

        def write(path: Path, speaker: str | None, caution: str | None, report: Report) -> None:
            mixdown.write(path, speaker, caution or "", report, headings)
            write_tags(path, inputs.tags)

        sound_files = _sound_files(target, job.input)
        for number, (speaker, path) in enumerate(sound_files.items()):
            heard = [line for line in job.input["lines"] if speaker in (None, line["speaker"])]
            caution = self.caution_on(heard, inputs.cover_caution)
            writing = part_of(lambda done: report(0.2 + 0.8 * done), len(sound_files), number)
            write_whole(path, functools.partial(write, speaker=speaker, caution=caution, report=writing))
            if job.input["to_library"]:
                self.add_to_library(job, number, path, caution)
        caution = self.caution_on(job.input["lines"], inputs.cover_caution)
        for path in _subtitle_files(target, job.input):
            text = subtitle_text(
                [*subtitles_of(mixdown)], job.input["subtitles"], job.input.get("name_speakers", True)
            )
            write_whole(path, functools.partial(Path.write_text, data=text, encoding="utf-8"))
            if TARGET not in job.input and text:
                self.add_to_library(job, len(sound_files), self._named_after_mix(job, path), caution)
        return {
            "saved": [str(path) for path in _all_files(target, job.input)],
            "loudness": mixdown.loudness,
            "caution": caution,
        }

    def _named_after_mix(self, job: Job, subtitles: Path) -> Path:
        """Players pair the two files by name, and the library may have had to give the mix another."""
        added = self.library.records.of_jobs([job.id])[job.id]
        if job.input["tracks"] or not added:
            return subtitles
        return subtitles.rename(subtitles.with_stem(Path(added[0].filename).stem))


def mix_target(path: Path, values: Json, replaces: bool) -> Json:
    """Unless it `replaces`, a name that is taken gets a number."""
    path = path if replaces else _free_target(path, values)
    target = target_for(*_all_files(path, values))
    return target | {"path": str(path.absolute())}


def _free_target(target: Path, values: Json) -> Path:
    """One number for all the files, so that they still belong together."""
    numbered = (target.with_stem(f"{target.stem}-{number}") for number in itertools.count(2))
    candidates = itertools.chain([target], numbered)
    return next(each for each in candidates if not any(path.exists() for path in _all_files(each, values)))


def _all_files(target: Path, values: Json) -> list[Path]:
    return [*_sound_files(target, values).values(), *_subtitle_files(target, values)]


def _sound_files(target: Path, values: Json) -> dict[str | None, Path]:
    """Each speaker's track, or the mix under None. The numbers keep apart names that clean up alike."""
    if not values["tracks"]:
        return {None: target}
    speakers = dict.fromkeys(line["speaker"] for line in values["lines"])
    files: dict[str | None, Path] = {}
    for number, speaker in enumerate(speakers, 1):
        ending = clean_name(f"{number}-{speaker[:40].replace('/', '-')}{target.suffix}", "")
        files[speaker] = target.with_name(f"{target.stem}-{ending}")
    return files


def _subtitle_files(target: Path, values: Json) -> list[Path]:
    return [target.with_suffix(f".{values['subtitles']}")] if values["subtitles"] else []
