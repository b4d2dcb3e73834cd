"""Checks of the data folder, the local models and the service. They cost nothing and need no ownership."""

import asyncio
import os
import shutil
from dataclasses import dataclass
from typing import Literal

from mediastudio.backends.hosted import survey
from mediastudio.backends.hosted.backend import HostedBackend
from mediastudio.backends.hosted.credentials import KEY_VARIABLE, find_credential
from mediastudio.backends.local.extra import is_installed
from mediastudio.backends.local.specs import DEFAULT_VOICE
from mediastudio.backends.local.whisper.sizes import SIZES, is_ready
from mediastudio.errors import StudioError
from mediastudio.folders import DataFolder
from mediastudio.installation import torch_advice
from mediastudio.library.plugins import Plugins
from mediastudio.settings import load_settings
from mediastudio.store.database import Database

LOW_SPACE = 1_000_000_000


@dataclass(frozen=True)
class Check:
    name: str
    status: Literal["ok", "warning", "failed"]
    detail: str
    fix: str = ""


async def run_checks(folder: DataFolder) -> list[Check]:
    return [
        await asyncio.to_thread(_models),
        await _service(folder),
        await asyncio.to_thread(_data_folder, folder),
        await asyncio.to_thread(_plugins),
        await asyncio.to_thread(_readers),
    ]


def _data_folder(folder: DataFolder) -> Check:
    nearest = next(path for path in (folder.root, *folder.root.parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        fix = "Mend its permissions, or set MEDIASTUDIO_HOME to another folder."
        return Check("data folder", "failed", f"Cannot write in {nearest}.", fix)
    try:
        if folder.database.exists():
            Database.inspect(folder.database)
    except StudioError as error:
        return Check(
            "data folder", "failed", error.message, "Update Media Studio, or restore a copy of that file."
        )
    free = shutil.disk_usage(nearest).free
    detail = f"{folder.root}, with {free / 1e9:.1f} GB free."
    if free < LOW_SPACE:
        return Check("data folder", "warning", detail, "Free some space: results need room to arrive.")
    return Check("data folder", "ok", detail)


def _plugins() -> Check:
    plugins = Plugins()
    if failures := plugins.failures():
        return Check("plugins", "warning", " ".join(failures), "Update that package, or uninstall it.")
    return Check("plugins", "ok", f"Loaded: {', '.join(dict.fromkeys(p.plugin for p in plugins.producers))}.")


def _models() -> Check:
    try:
        import av

        from mediastudio.backends.local import piper, piper_voices, title_card  # noqa: F401
    except (ImportError, OSError) as error:
        return Check("models", "failed", f"A library does not load: {error}.", "Install Media Studio again.")
    if "libx264" not in av.codecs_available:
        return Check("models", "failed", "This PyAV cannot write H.264.", "Install PyAV from its wheel.")
    if not piper_voices.is_downloaded(DEFAULT_VOICE):
        detail = f"Pictures and video are ready. The voice {DEFAULT_VOICE} downloads on first use."
        return Check("models", "warning", detail, "To have it offline, run `speak hello` once while online.")
    return Check("models", "ok", "Speech, pictures and video are ready, offline too.")


def _readers() -> Check:
    try:
        import ctranslate2
    except (ImportError, OSError) as error:
        return Check(
            "transcripts", "failed", f"A library does not load: {error}.", "Install Media Studio again."
        )
    sizes, device = (
        ", ".join(filter(is_ready, SIZES)),
        "GPU" if ctranslate2.get_cuda_device_count() else "CPU",
    )
    whisper = f"Whisper is here as {sizes}, for the {device}." if sizes else "Whisper downloads on first use."
    if not is_installed():
        fix = f"It is for local answers and pictures. {torch_advice()}"
        return Check("transcripts", "warning", f"{whisper} The torch extra is not installed.", fix)
    return Check("transcripts", "ok", f"{whisper} The torch extra is installed.")


async def _service(folder: DataFolder) -> Check:
    try:
        url = load_settings(folder.config).service_url
    except StudioError as error:
        return Check("settings", "failed", error.message, "Correct or remove that setting.")
    if not (credential := await asyncio.to_thread(find_credential, url)):
        fix = f"For hosted models, connect in the window or set {KEY_VARIABLE}."
        return Check("service", "warning", "No API key, so only local models are on offer.", fix)
    try:
        differences = await survey.differences(HostedBackend(url, credential=credential))
    except StudioError as error:
        fix = "Check the network, the key and MEDIASTUDIO_SERVICE_URL. Local models work meanwhile."
        return Check("service", "failed", f"{error.message} ({error.code})", fix)
    if differences:
        fix = "If Media or Drive is missing, switch it on at CoreSpeed. Otherwise please report this list."
        return Check("service", "warning", f"{url} differs from what we assume. {' '.join(differences)}", fix)
    return Check("service", "ok", f"{url} accepts the credential, and its tools are as we assume.")
