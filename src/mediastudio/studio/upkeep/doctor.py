"""Checks of the data folder, the local models and the service. They cost nothing and need no ownership."""

import asyncio
import os
import shutil
from contextlib import closing
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import select

from mediastudio.backends.hosted import survey
from mediastudio.backends.hosted.backend import HostedBackend
from mediastudio.backends.hosted.credentials import KEY_VARIABLE, find_credential
from mediastudio.backends.local.registry import ModelRegistry
from mediastudio.backends.local.speech.inputs import DEFAULT_VOICE
from mediastudio.backends.local.torch_extra import is_installed
from mediastudio.backends.local.whisper.sizes import SIZES, is_ready
from mediastudio.errors import DiskFull, StudioError
from mediastudio.folders import DataFolder
from mediastudio.installation import torch_advice
from mediastudio.library.amounts import counted, size_text
from mediastudio.library.plugins import Plugins
from mediastudio.library.released_content import released_hashes
from mediastudio.library.stores import Stores
from mediastudio.settings import Settings, load_settings
from mediastudio.store.database import REVISION, Database
from mediastudio.store.health import check_header
from mediastudio.store.space import has_room, keep_reserve
from mediastudio.store.tables import assets
from mediastudio.studio.upkeep.database_recovery import find_problem, moment_text, snapshots_of
from mediastudio.studio.upkeep.database_upkeep import is_new_library

LOW_SPACE = 1_000_000_000
_FREEING = "Delete other files, empty the library's trash, or run `mediastudio gc --max-age-days 7`."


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
        *await asyncio.to_thread(_folder_checks, folder),
        await asyncio.to_thread(_plugins),
        await asyncio.to_thread(_readers),
    ]


def _data_folder(folder: DataFolder) -> Check:
    nearest = next(path for path in (folder.root, *folder.root.parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        fix = "Mend its permissions, or set MEDIASTUDIO_HOME to another folder."
        return Check("data folder", "failed", f"Cannot write in {nearest}.", fix)
    if not has_room(nearest):
        return Check("data folder", "failed", f"The disk that holds {folder.root} is full.", _FREEING)
    free = shutil.disk_usage(nearest).free
    detail = f"{folder.root}, with {size_text(free)} free."
    if free < LOW_SPACE:
        return Check("data folder", "warning", detail, "Free some space: results need room to arrive.")
    return Check("data folder", "ok", detail)


def _folder_checks(folder: DataFolder) -> list[Check]:
    """A database that cannot be opened fails the data folder. The library is checked only if it can be."""
    place = _data_folder(folder)
    if is_new_library(folder) or not os.access(folder.root, os.W_OK):
        return [place]
    try:
        if damage := find_problem(folder):
            return [Check("data folder", "failed", damage.problem, _recovery_advice(folder))]
        # An older format is migrated by the next start, and until then lacks what this check reads.
        return [place, _library(folder)] if check_header(folder.database) == REVISION else [place]
    except DiskFull:
        return [Check("data folder", "failed", f"The disk that holds {folder.root} is full.", _FREEING)]
    except StudioError as error:
        fix = "Update Media Studio." if error.code == "newer_database" else "Mend that file's permissions."
        return [Check("data folder", "failed", error.message, fix)]
    finally:
        keep_reserve(folder)  # `find_problem` draws on it on a full disk.


def _recovery_advice(folder: DataFolder) -> str:
    if snapshots := snapshots_of(folder):
        outcome = f"brings in the snapshot of {moment_text(snapshots[0].stat().st_mtime)}"
    else:
        outcome = "saves what it can, since there is no snapshot"
    return f"`mediastudio verify --repair` {outcome}. With a backup, run `mediastudio restore BACKUP`."


def _library(folder: DataFolder) -> Check:
    """Compares names and sizes only. Hashing every file is `verify`'s work."""
    with closing(Database(folder.database)) as database:
        stores = Stores(database, folder.assets, Settings())
        with database.read() as db:
            rows = db.execute(select(assets.c.sha256, assets.c.size, assets.c.damage)).all()
            released = released_hashes(db)
        sizes = {each.sha256: each.size for store in stores.by_mode.values() for each in store.contents()}
    hurt = sum(1 for row in rows if row.damage or sizes.get(row.sha256) != row.size)
    unlisted = len(sizes.keys() - {row.sha256 for row in rows} - released)
    if hurt:
        detail = f"The bytes of {counted(hurt, 'asset')} are damaged or missing."
        fix = "`mediastudio verify` names them. Importing the originals or restoring a backup mends them."
        return Check("library", "failed", detail, fix)
    if unlisted:
        detail = f"The library does not list {counted(unlisted, 'stored file')}."
        return Check("library", "warning", detail, "`mediastudio verify --repair` brings such files back.")
    detail = f"{counted(len(rows), 'asset')}, with no known damage. `mediastudio verify` checks every byte."
    return Check("library", "ok", detail)


def _plugins() -> Check:
    plugins = Plugins()
    models = ModelRegistry()
    if failures := plugins.failures() + models.plugin_failures():
        return Check("plugins", "warning", " ".join(failures), "Update that package, or uninstall it.")
    names = [producer.plugin for producer in plugins.producers] + [model.id for model in models.plugins()]
    return Check("plugins", "ok", f"Loaded: {', '.join(dict.fromkeys(names))}.")


def _models() -> Check:
    try:
        import av
        import piper  # noqa: F401

        from mediastudio.backends.local.speech import piper_voices
        from mediastudio.media import images, typeset  # noqa: F401
    except (ImportError, OSError) as error:
        return Check("models", "failed", f"A library does not load: {error}.", "Install Media Studio again.")
    if "libx264" not in av.codecs_available:
        return Check("models", "failed", "This PyAV cannot write H.264.", "Install PyAV from its wheel.")
    if not piper_voices.is_downloaded(DEFAULT_VOICE):
        voice = piper_voices.display_name(DEFAULT_VOICE)
        detail = f"Pictures and video are ready. The voice {voice}, about 63 MB, downloads on first use."
        return Check("models", "warning", detail, "To have it offline, run `speak hello` once while online.")
    return Check("models", "ok", "Speech, pictures and video are ready, offline too.")


def _readers() -> Check:
    try:
        from mediastudio.backends.local.whisper.device import expected_processor
    except (ImportError, OSError) as error:
        return Check(
            "transcripts", "failed", f"A library does not load: {error}.", "Install Media Studio again."
        )
    processor = expected_processor()
    if sizes := ", ".join(filter(is_ready, SIZES)):
        whisper = f"Whisper is here as {sizes}, for the {processor.name}."
    else:
        whisper = "Whisper downloads on first use."
    whisper = f"{whisper} {processor.obstacle}".strip()
    if not is_installed():
        fix = f"It is for local answers and pictures. {torch_advice()} {processor.fix}".strip()
        return Check("transcripts", "warning", f"{whisper} The torch extra is not installed.", fix)
    detail = f"{whisper} The torch extra is installed."
    return Check("transcripts", "warning" if processor.obstacle else "ok", detail, processor.fix)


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
