"""Joining files that a person names."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from mediastudio.jobs.job import Job
from mediastudio.library.joining import join_problem
from mediastudio.media.formats import RENDERED_FORMATS, check_format
from mediastudio.runs.step import Step
from mediastudio.studio.requests.files import asset_named, check_writable, names_folder

if TYPE_CHECKING:
    from mediastudio.studio.studio import Studio


async def start_join(studio: "Studio", names: Sequence[str], output: str | None) -> Job:
    """The job renders in the format of `output` if it can, so that saving it converts nothing again."""
    extension = ""
    if output:
        target = Path(output).expanduser().absolute()
        check_writable(target if names_folder(output) else target.parent)
        extension = "" if names_folder(output) else target.suffix.lower()
    assets = [await asset_named(studio, name) for name in names]
    kind = assets[0].kind if assets else ""
    if extension and not join_problem(assets):
        check_format(kind, extension)
    values = {
        "assets": [asset.id for asset in assets],
        "format": extension if extension in RENDERED_FORMATS.get(kind, ()) else "",
    }
    plan = await studio.runs.plan([Step("join", values, task="join")])
    return (await studio.runs.start([plan])).jobs[0]
