"""The task kind `mix-script`, which joins a script's takes into a levelled recording."""

import functools
import itertools
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from mediastudio.errors import Location
from mediastudio.jobs.job import TARGET, Job
from mediastudio.jobs.quote import Quote
from mediastudio.jobs.target_file import has_changed, target_for, target_in
from mediastudio.jobs.task_kind import Json, TaskRequest
from mediastudio.jobs.thread_task import ThreadTask
from mediastudio.library.asset import Asset, joined_cautions
from mediastudio.library.asset_writer import StagedFile
from mediastudio.library.disk import write_whole
from mediastudio.library.library import Library
from mediastudio.library.names import clean_name
from mediastudio.media.progress import Report, part_of


class MixScriptTask(ThreadTask):
    """It takes `title`, `lines`, `loudness`, `tracks`, `subtitles`, `to_library` and a `target`.

    Each line has `speaker`, `text`, `pause` and `take`, which is an asset's id.
    """

    name = "mix-script"
    title = "Script mix"
    activity = "Levelling"
    icon = "export"

    def __init__(self, library: Library, scratch: Path) -> None:
        super().__init__(library)
        self._scratch = scratch

    async def quote(self, request: TaskRequest) -> Quote:
        values: Json = request.values | {TARGET: target_in(request)}
        takes: dict[Location, str] = {
            ("lines", place, "take"): line["take"] for place, line in enumerate(values["lines"])
        }
        return self.free_quote(values, subject=values["title"], assets=takes)

    def run(self, job: Job, report: Report) -> Json:
        from mediastudio.voices.mixdown import Mixdown, MixLine
        from mediastudio.voices.subtitles import subtitle_text, subtitles_of

        lines = job.input["lines"]
        inputs = self.library.records.inputs_of(job.id)
        takes = [inputs["lines", place, "take"] for place in range(len(lines))]
        parts = [
            MixLine(
                speaker=line["speaker"],
                text=line["text"],
                path=self.library.files.path(take),
                pause=line["pause"],
            )
            for line, take in zip(lines, takes, strict=True)
        ]
        mixdown = Mixdown(parts, job.input["loudness"], part_of(report, 2))

        target = Path(job.input[TARGET]["path"])
        if has_changed(job.input[TARGET]):
            target = _free_target(target, job.input)
        sound_files = _sound_files(target, job.input)
        for number, (speaker, path) in enumerate(sound_files.items()):
            heard = [take for part, take in zip(parts, takes, strict=True) if speaker in (None, part.speaker)]
            caution = joined_cautions(take.caution for take in heard)
            writing = part_of(part_of(report, 2, 1), len(sound_files), number)
            write_whole(
                path, functools.partial(mixdown.write, speaker=speaker, comment=caution or "", report=writing)
            )
            if job.input["to_library"]:
                self._add_to_library(job, number, path, caution)
        for path in _subtitle_files(target, job.input):
            text = subtitle_text([*subtitles_of(mixdown)], job.input["subtitles"])
            write_whole(path, functools.partial(Path.write_text, data=text, encoding="utf-8"))
        return {
            "saved": [str(path) for path in _all_files(target, job.input)],
            "loudness": mixdown.loudness,
            "caution": joined_cautions(take.caution for take in takes),
        }

    def _add_to_library(self, job: Job, number: int, path: Path, caution: str | None) -> None:
        """As the job's result it has every take as a source, and so their cost."""
        from mediastudio.media.probe import probe

        earlier: Sequence[Asset] = self.library.records.of_jobs([job.id])[job.id]
        if any(asset.job_output == number for asset in earlier):
            return
        with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
            copy = Path(shutil.copy(path, folder))
            asset = self.library.writer.add(
                StagedFile.of(copy, path.name, probe(copy)), job_id=job.id, job_output=number
            )
        if asset.caution != caution:  # One speaker's track holds none of the other voices.
            self.library.records.change(asset.id, caution=caution)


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
