"""What is checked before a picture model of the person's choice is queued."""

import os
from pathlib import Path

from mediastudio.backends.local.extra import is_installed
from mediastudio.backends.local.specs import DEFAULT_DIFFUSION
from mediastudio.catalog.form import Values
from mediastudio.errors import InvalidInput, Problem, StudioError
from mediastudio.installation import torch_advice


def checked_diffusion(values: Values, paths_from: Path | None, is_agents: bool) -> Values:
    """With a folder's name made absolute, since the worker starts elsewhere. Blocks."""
    if not is_installed():
        ways = f"{torch_advice()} Or choose a hosted model."
        raise StudioError("extra_required", f"Drawing on this computer needs the torch extra. {ways}")
    if not (name := values.get("model", "").strip()) or name == DEFAULT_DIFFUSION:
        return values
    if is_agents:
        _require_installed(name)
    folder = paths_from and os.path.join(paths_from, os.path.expanduser(name))  # noqa: PTH111, PTH118 (Path raises on odd names)
    return values | {"model": folder} if folder and os.path.isdir(folder) else values  # noqa: PTH112


def _require_installed(name: str) -> None:
    from mediastudio.backends.local.downloads import is_downloaded

    if not is_downloaded(name):
        advice = (
            "Leave it out for the person's own choice, or give the hub name of one that they have downloaded."
        )
        raise InvalidInput([Problem(("model",), f"An agent cannot fetch a model or name a folder. {advice}")])
