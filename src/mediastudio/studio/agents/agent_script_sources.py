"""Turning an agent's lines, a manuscript in the library or a saved script into a script with its voices."""

import asyncio
import dataclasses
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from mediastudio.agents.roster import Agent
from mediastudio.errors import StudioError
from mediastudio.jobs.job import new_id
from mediastudio.studio.requests.scripts import PlannedScript, ScriptOptions, plan_script, script_of
from mediastudio.voices.importing import ScriptFile, read_script_file
from mediastudio.voices.script import Line, Script

if TYPE_CHECKING:
    from mediastudio.studio.studio import Studio


async def script_from_lines(lines: Sequence[Line]) -> Script:
    return await asyncio.to_thread(script_of, lines)


async def script_from_manuscript(studio: "Studio", agent: Agent, name: str) -> Script:
    asset = await studio.drive.find(agent, name)
    if asset.kind != "document":
        raise StudioError("unsupported_type", f"{asset.filename} is no text, Word or PDF file.")
    read = await asyncio.to_thread(_read_alone, await studio.assets.path(asset), studio.folder.scratch)
    return Script(
        id=new_id("script"),
        title=read.title or PurePath(asset.filename).stem,
        lines=tuple(read.lines),
        author=read.author,
    )


async def plan_for_agent(
    studio: "Studio", agent: Agent, script: Script, options: ScriptOptions
) -> PlannedScript:
    """The cover is looked for in the agent's part of the library, and never on the disk."""
    if cover := options.cover or script.cover:
        options = dataclasses.replace(options, cover=(await studio.drive.find(agent, cover)).id)
    return await plan_script(studio, script, options)


def _read_alone(path: Path, scratch: Path) -> ScriptFile:
    """Markdown may name a file beside it as its cover, so it is read where there is no other."""
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        return read_script_file(Path(shutil.copy(path, folder)))
