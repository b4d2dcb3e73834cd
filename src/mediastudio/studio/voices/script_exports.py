"""The operations that save a spoken script as a finished recording or an audiobook."""

import asyncio
import dataclasses
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from mediastudio.errors import StudioError
from mediastudio.jobs.job import TARGET
from mediastudio.jobs.quote import Quote
from mediastudio.jobs.task_kind import Json
from mediastudio.library.asset import Asset
from mediastudio.library.library import Library
from mediastudio.library.names import stem_from
from mediastudio.media.info import SVG
from mediastudio.media.progress import Report, unreported
from mediastudio.studio.free_work import FreeWork
from mediastudio.studio.tasks.acx_export import acx_target
from mediastudio.studio.tasks.mix_script import mix_target
from mediastudio.voices.acx_files import acx_files
from mediastudio.voices.chapters import chapters_of
from mediastudio.voices.export_options import ACX, ExportOptions, respelled_lines, takes_of
from mediastudio.voices.export_report import ExportReport
from mediastudio.voices.plan import Plan
from mediastudio.voices.script import Line, Script


class ExportedScript(NamedTuple):
    paths: list[Path]
    loudness: float  # Of the mix, as measured.
    caution: str | None
    assets: list[Asset]  # If it was also added to the library.
    report: ExportReport | None = None  # For an M4B and for the preset `acx`.


class ScriptExports:
    def __init__(self, work: FreeWork, library: Library) -> None:
        self._work = work
        self._library = library

    async def save(
        self, script: Script, plan: Plan, target: Path, finish: ExportOptions, report: Report = unreported
    ) -> ExportedScript:
        """Tracks and subtitles go beside `target`, and are named after it. With a preset it is a folder."""
        task, values = await asyncio.to_thread(self._request, script, plan, target, finish)
        job = await self._work.do(await self._work.quote(task, values), report)
        result = job.result or {}
        saved = [Path(path) for path in result["saved"]]
        # They are given as `target` was, which may be relative.
        if finish.preset:
            paths = [target / path.name if path.parent == target.absolute() else path for path in saved]
        else:
            paths = [target.with_name(path.name) for path in saved]
        return ExportedScript(
            paths=paths,
            loudness=result["loudness"],
            caution=result["caution"],
            assets=list(job.assets),
            report=ExportReport.from_json(result["report"]) if result.get("report") else None,
        )

    async def quote_for_library(
        self, script: Script, plan: Plan, takes: Mapping[int, str | Json], format: str, finish: ExportOptions
    ) -> Quote:
        """A job whose results are the mix or the tracks, and then any subtitles. It writes no other file.

        `takes` has, by a line's place, its asset's id or the `result_of` the step that will speak it.
        The `format` `acx` gives an MP3 for each chapter.
        """
        pauses = script.pauses()
        lines = [(script.lines[place]._replace(pause=pauses[place]), take) for place, take in takes.items()]
        if format == ACX:
            quote = await self._work.quote("acx-export", self._chapter_values(script, lines, finish))
        else:
            name = Path(f"{stem_from(script.title) or 'script'}.{format}")
            finish = finish._replace(to_library=True)
            finish.check(name)
            values = await asyncio.to_thread(self._mix_values, script, plan, lines, name, finish)
            quote = await self._work.quote("mix-script", values | {"filename": name.name})
        stored = {location: take for location, take in quote.assets.items() if isinstance(take, str)}
        return dataclasses.replace(quote, assets=stored)

    def _request(self, script: Script, plan: Plan, target: Path, finish: ExportOptions) -> tuple[str, Json]:
        finish.check(target)
        takes = takes_of(script, plan)
        ids = [(line, take.id) for line, take in takes]
        if finish.preset == ACX:
            seconds = [(take.info.duration or 0) + (line.pause or 0) for line, take in takes]
            files = acx_files(script.title, [line for line, _ in takes], seconds)
            values = self._script_values(script, ids, has_texts=False) | {
                "files": [list(file) for file in files]
            }
            return "acx-export", values | {TARGET: acx_target(target, files, finish.replaces)}
        values = self._mix_values(script, plan, ids, target, finish)
        return "mix-script", values | {TARGET: mix_target(target, values, finish.replaces)}

    def _chapter_values(
        self, script: Script, takes: Sequence[tuple[Line, str | Json]], finish: ExportOptions
    ) -> Json:
        if finish.tracks or finish.subtitles or finish.loudness is not None:
            raise StudioError("invalid_input", "ACX sets the loudness, and takes no tracks or subtitles.")
        values = self._script_values(script, takes, has_texts=False)
        for (line, _take), row in zip(takes, values["lines"], strict=True):
            row |= {"role": line.role, "text": line.text if line.role == "heading" else ""}
        return values

    def _mix_values(
        self,
        script: Script,
        plan: Plan,
        takes: Sequence[tuple[Line, str | Json]],
        target: Path,
        finish: ExportOptions,
    ) -> Json:
        chapters = chapters_of([line for line, _ in takes])
        has_chapters = any(chapter.title for chapter in chapters) or target.suffix.lower() == ".m4b"
        headings = [[chapter.places.start, chapter.title or script.title] for chapter in chapters]
        # An asset's transcript is made from the texts, as subtitles are. Otherwise they only take memory.
        has_texts = bool(finish.subtitles) or finish.to_library
        values = self._script_values(script, takes, has_texts)
        respelled = respelled_lines(script, plan) if has_texts else {}
        for (line, _take), row in zip(takes, values["lines"], strict=True):
            if said := respelled.get(line._replace(pause=None)):  # Its captions are timed against that.
                row["respelled"] = said
        return values | {
            "chapters": headings if has_chapters else [],
            "loudness": finish.loudness_for(target),
            "tracks": finish.tracks,
            "subtitles": finish.subtitles,
            "name_speakers": finish.name_speakers,
            "to_library": finish.to_library,
        }

    def _script_values(
        self, script: Script, takes: Sequence[tuple[Line, str | Json]], has_texts: bool
    ) -> Json:
        if script.cover:
            covers = self._library.records.with_ids([script.cover])
            if not covers:
                raise StudioError("asset_not_found", "The cover is no longer in the library. Choose another.")
            if covers[0].info.kind != "image":
                raise StudioError("unsupported_type", f"The cover, {covers[0].filename}, is not a picture.")
            if covers[0].info.mime_type == SVG:
                raise StudioError(
                    "unsupported_type", f"Save the cover, {covers[0].filename}, as a PNG first."
                )
        return {
            "title": script.title,
            "author": script.author,
            "cover": script.cover,
            "lines": [
                {"speaker": line.speaker, "take": take, "pause": line.pause}
                | ({"text": line.text} if has_texts else {})
                for line, take in takes
            ],
        }
