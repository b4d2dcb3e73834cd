"""Operations that hand a film to other programs, as subtitles or as a timeline to edit."""

import asyncio
import functools
from dataclasses import replace
from pathlib import Path

from mediastudio.errors import StudioError
from mediastudio.films.film import Film, FilmScope
from mediastudio.library.disk import write_whole, writing_to
from mediastudio.media.progress import in_thread, unreported
from mediastudio.studio.films.operations import Films
from mediastudio.studio.workflows.operations import WorkflowCaller
from mediastudio.timeline.model import Timeline
from mediastudio.timeline.otio import export_otio
from mediastudio.transcripts.cues import Cue
from mediastudio.transcripts.subtitle_writer import subtitle_file

SUBTITLE_EXTENSIONS = (".srt", ".vtt")


class FilmExports:
    """These make nothing, and raise `not_made` for a part that is missing. `Films.start` makes the parts."""

    def __init__(self, films: Films, cards: Path) -> None:
        self._films = films
        self._cards = cards

    async def save_subtitles(self, film: Film, path: Path, is_draft: bool = False) -> Path:
        """The typed words with their times. It needs the parts in `FilmScope(only_timing=True)`."""
        return await self.save_subtitles_as(WorkflowCaller(), film, path, is_draft)

    async def save_otio(self, film: Film, path: Path, is_draft: bool = False) -> list[Path]:
        """Returns `path`, then the subtitles beside it if there is narration, and then the media's copies."""
        return await self.save_otio_as(WorkflowCaller(), film, path, is_draft)

    async def save_subtitles_as(self, caller: WorkflowCaller, film: Film, path: Path, is_draft: bool) -> Path:
        if path.suffix.lower() not in SUBTITLE_EXTENSIONS:
            raise StudioError(
                "unsupported_format", f"Cannot save subtitles as {path.name}. Use .srt or .vtt."
            )
        assembled = await self._films.assembled(film, FilmScope(is_draft=is_draft, only_timing=True), caller)
        return await asyncio.to_thread(_write_subtitles, assembled.timeline, path)

    async def save_otio_as(
        self, caller: WorkflowCaller, film: Film, path: Path, is_draft: bool
    ) -> list[Path]:
        assembled = await self._films.assembled(film, FilmScope(is_draft=is_draft), caller)
        timeline = replace(assembled.timeline, loudness=film.loudness)
        names = _card_names(film, timeline, self._cards)
        with writing_to(path):
            writing = functools.partial(export_otio, timeline, path, film.name, names)
            text, media = await in_thread(writing, unreported)
        saved = [await asyncio.to_thread(_write_text, text, path)]
        if timeline.captions:
            saved.append(await asyncio.to_thread(_write_subtitles, timeline, path.with_suffix(".srt")))
        return saved + media


def _card_names(film: Film, timeline: Timeline, cards: Path) -> dict[Path, str]:
    """A card's own file is named by a hash."""
    return {
        clip.source: shot.title if shot.title is not None else f"stand-in {number}"
        for number, (shot, clip) in enumerate(zip(film.shots, timeline.pictures, strict=True), 1)
        if clip.source.parent == cards
    }


def _write_subtitles(timeline: Timeline, path: Path) -> Path:
    cues = (Cue(each.start, each.end, tuple(each.text.split("\n")), speaker=0) for each in timeline.captions)
    return _write_text(subtitle_file(cues, path.suffix.lower().removeprefix(".")), path)


def _write_text(text: str, path: Path) -> Path:
    return write_whole(path, lambda new: new.write_text(text, encoding="utf-8"))
