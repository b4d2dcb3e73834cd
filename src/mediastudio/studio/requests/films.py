"""What a command, a tool and the Python client do alike to render a film: find it, price it and save it."""

import dataclasses
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mediastudio.errors import StudioError
from mediastudio.films.film import Film, FilmScope
from mediastudio.films.report import FilmReport, VideoFormat
from mediastudio.jobs.job import DEPENDENCY_FAILED, Job, State
from mediastudio.library.amounts import first_few
from mediastudio.media.formats import SOUND_FORMATS, VIDEO_FORMATS
from mediastudio.studio.requests.files import check_writable, names_folder

if TYPE_CHECKING:
    from mediastudio.studio.studio import Studio

SUBTITLE_FORMATS = ("srt", "vtt")

_SUBTITLES = tuple(f".{each}" for each in SUBTITLE_FORMATS)
_OTIO = ".otio"
_EXTENSIONS = (*VIDEO_FORMATS, *_SUBTITLES, _OTIO, *SOUND_FORMATS)


@dataclass(frozen=True)
class FilmOutput:
    """What is wanted of a film. With no path, that is a video in the library."""

    path: Path | None = None
    is_folder: bool = False
    subtitles: str | None = None  # The format of subtitles that go beside `path`.
    is_draft: bool = False

    @classmethod
    def checked(cls, output: str | None, subtitles: str | None, is_draft: bool) -> "FilmOutput":
        """Refuses now what would otherwise fail after the work is done and paid for."""
        if not output:
            if subtitles:
                raise StudioError(
                    "invalid_input", "Subtitles go beside the video, so say where to save that."
                )
            return cls(is_draft=is_draft)
        path = Path(output).expanduser().absolute()
        wanted = cls(path, names_folder(output), subtitles, is_draft)
        check_writable(path if wanted.is_folder else path.parent)
        if not wanted.is_folder and wanted.extension not in _EXTENSIONS:
            cause = f"Cannot save a film as {path.name}. Use {', '.join(_EXTENSIONS)}, or a folder."
            raise StudioError("unsupported_format", cause)
        return wanted

    @property
    def extension(self) -> str:
        return self.path.suffix.lower() if self.path and not self.is_folder else ".mp4"

    @property
    def format(self) -> VideoFormat | None:
        """What to render, if anything. A GIF or a sound is converted from the MP4."""
        if self.extension in (*_SUBTITLES, _OTIO):
            return None
        return "webm" if self.extension == ".webm" else "mp4"

    @property
    def scope(self) -> FilmScope:
        return FilmScope(is_draft=self.is_draft, only_timing=self.extension in _SUBTITLES)


async def film_for(
    studio: "Studio",
    source: str | Path | Mapping[str, Any],
    *,
    folder: Path | None,
    aspect_ratio: str | None = None,
) -> Film:
    """`folder` is where the paths in `source` start. With none, as for an agent, a text is only a name."""
    from mediastudio.backends.local.drawing.appearance import ASPECT_RATIOS
    from mediastudio.films.document import read_film

    if aspect_ratio and aspect_ratio not in ASPECT_RATIOS:
        raise StudioError("invalid_input", f"The aspect ratio must be one of {', '.join(ASPECT_RATIOS)}.")
    if isinstance(source, Mapping):
        film = read_film(dict(source))
        film = dataclasses.replace(film, name=source.get("name") or _first_words(film), folder=folder)
    elif folder and (isinstance(source, Path) or _names_file(source)):
        film = await studio.film_store.read_file(folder / os.path.expanduser(source))  # noqa: PTH111
    else:
        film = await studio.film_store.get(str(source))
    return dataclasses.replace(film, aspect_ratio=aspect_ratio or film.aspect_ratio)


async def planned(studio: "Studio", film: Film, output: FilmOutput) -> FilmReport:
    """Checks and prices it at today's rates, and makes nothing."""
    if not output.is_draft:
        await studio.films.look_up_rates(film)
    report = await studio.films.preview(film, output.scope)
    if output.path and os.path.realpath(output.path) in map(os.path.realpath, report.reads):
        raise StudioError("invalid_input", f"{output.path.name} is in the film, so saving would replace it.")
    return report


def first_trouble(report: FilmReport, ended: Sequence[Job]) -> tuple[Job, str] | None:
    """The job to blame among the run's `ended` ones, and words for its place in the film."""
    unmade = [pair for pair in zip(ended, report.steps, strict=True) if pair[0].state is not State.SUCCEEDED]
    if not unmade:
        return None
    job, step = next((pair for pair in unmade if pair[0].error_code != DEPENDENCY_FAILED), unmade[0])
    shot, _, role = step.partition(": ")
    return job, f"{shot.capitalize()}, {role}: " if role else ""


async def finished(studio: "Studio", film: Film, output: FilmOutput, started: FilmReport) -> FilmReport:
    """The report of a run that has succeeded, with the shots at their final times."""
    if output.format:
        render = await studio.jobs.get(started.jobs[-1].id)
        return started.with_times([(shot["start"], shot["end"]) for shot in render.facts["shots"]])
    latest = await studio.films.preview(film, output.scope)
    timed = started.with_times([(shot.start, shot.end) for shot in latest.shots])
    return dataclasses.replace(timed, caution=latest.caution)


async def save_film(studio: "Studio", film: Film, output: FilmOutput, ended: Sequence[Job]) -> list[Path]:
    """`ended` are the jobs of its run, which have all succeeded."""
    if output.path is None:
        return []
    if output.extension == _OTIO:
        saved = await studio.film_exports.save_otio(film, output.path, output.is_draft)
    elif output.extension in _SUBTITLES:
        saved = [await studio.film_exports.save_subtitles(film, output.path, output.is_draft)]
    elif output.is_folder:
        saved = [await studio.exports.save_into(ended[-1].assets[0], output.path)]
    else:
        saved = [await studio.exports.save(ended[-1].assets[0], output.path)]
    if output.subtitles and (beside := saved[0].with_suffix(f".{output.subtitles}")) not in saved:
        saved = [*saved, await studio.film_exports.save_subtitles(film, beside, output.is_draft)]
    return saved


def outside_files_remark(paths: Sequence[str], fate: str) -> str:
    """`fate` says what would become of them, as in `would go to CoreSpeed`."""
    return f"From outside the film's folder, {first_few(paths)} {fate}."


def _names_file(text: str) -> bool:
    """A file that is missing is reported as one, and not as an unknown name."""
    return text.lower().endswith(".json") or os.path.isfile(os.path.expanduser(text))  # noqa: PTH111, PTH113


def _first_words(film: Film) -> str:
    """Films with no name must not all share one, since each would replace the last in the library."""
    from mediastudio.films.starting import opening_words

    texts = (text for shot in film.shots for text in (shot.title, shot.narration, shot.input.get("prompt")))
    first = next((text for text in texts if isinstance(text, str) and text.strip()), film.name)
    return opening_words(first) or film.name
