"""A film's subtitles and its OpenTimelineIO as an agent's assets, since an agent names no folder."""

import asyncio
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from mediastudio.agents.roster import Agent
from mediastudio.films.film import Film
from mediastudio.library.asset import Asset
from mediastudio.library.names import stem_from
from mediastudio.studio.films.exports import FilmExports
from mediastudio.studio.library.assets import Assets
from mediastudio.studio.workflows.operations import WorkflowCaller


class AgentFilmExports:
    def __init__(
        self,
        exports: FilmExports,
        assets: Assets,
        scratch: Path,
        caller_for: Callable[[Agent], WorkflowCaller],
    ) -> None:
        self._exports = exports
        self._assets = assets
        self._scratch = scratch
        self._caller_for = caller_for

    async def make(self, agent: Agent, film: Film, format: str, is_draft: bool) -> Asset:
        """`format` is `srt`, `vtt` or `otio`, which gives a ZIP file with its media. Its parts are made."""
        caller = self._caller_for(agent)
        with tempfile.TemporaryDirectory(dir=self._scratch) as scratch:
            file = Path(scratch, "made", f"{stem_from(film.name) or 'film'}.{format}")
            file.parent.mkdir()
            if format == "otio":
                await self._exports.save_otio_as(caller, film, file, is_draft)
                archive = str(Path(scratch, file.stem))
                file = Path(await asyncio.to_thread(shutil.make_archive, archive, "zip", file.parent))
            else:
                await self._exports.save_subtitles_as(caller, film, file, is_draft)
            return await self._assets.import_file(file, owner=agent.name, any_type=True)
