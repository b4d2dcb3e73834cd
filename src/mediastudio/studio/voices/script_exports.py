"""The operation that saves a spoken script as a finished recording."""

import asyncio
from pathlib import Path
from typing import Any, NamedTuple

from mediastudio.jobs.job import TARGET
from mediastudio.library.asset import Asset
from mediastudio.media.progress import Report, unreported
from mediastudio.studio.free_work import FreeWork
from mediastudio.studio.tasks.mix_script import mix_target
from mediastudio.voices.export_options import ExportOptions, takes_of
from mediastudio.voices.plan import Plan
from mediastudio.voices.script import Script


class ExportedScript(NamedTuple):
    paths: list[Path]
    loudness: float  # Of the mix, as measured.
    caution: str | None
    assets: list[Asset]  # If it was also added to the library.


class ScriptExports:
    def __init__(self, work: FreeWork) -> None:
        self._work = work

    async def save(
        self, script: Script, plan: Plan, target: Path, finish: ExportOptions, report: Report = unreported
    ) -> ExportedScript:
        """Tracks and subtitles go beside `target`, and are named after it."""
        finish.check(target)
        lines = [
            {"speaker": line.speaker, "text": line.text, "take": take.id, "pause": script.pause_after(line)}
            for line, take in takes_of(script, plan)
        ]
        values: dict[str, Any] = {
            "title": script.title,
            "lines": lines,
            "loudness": finish.loudness,
            "tracks": finish.tracks,
            "subtitles": finish.subtitles,
            "to_library": finish.to_library,
        }
        values[TARGET] = await asyncio.to_thread(mix_target, target, values, finish.replaces)
        job = await self._work.do(await self._work.quote("mix-script", values), report)
        result = job.result or {}
        return ExportedScript(
            paths=[target.with_name(Path(saved).name) for saved in result["saved"]],
            loudness=result["loudness"],
            caution=result["caution"],
            assets=list(job.assets),
        )
