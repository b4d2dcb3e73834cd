"""Finding a model's folder, and downloading it."""

import json
from pathlib import Path

import httpx2
from huggingface_hub import list_repo_files
from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled

from mediastudio.backends.local.hub import cached_file, is_repo_name, model_file, on_disk
from mediastudio.backends.local.hub_names import (
    DEFAULT_VISION_MODEL,
    FALLBACK_VISION_MODEL,
    VISION_MODEL_BYTES,
)
from mediastudio.backends.models import NeededDownload
from mediastudio.backends.protocol import Report
from mediastudio.errors import StudioError

_CONFIG = "config.json"
_WEIGHTS = ".safetensors"
# Neither code nor pickled weights are downloaded, since they could run anything.
_WANTED = (".json", ".txt", ".jinja", ".model", _WEIGHTS)


def find_model(setting: str, report: Report) -> tuple[str, Path]:
    """The name and folder of the model that a hub name or a folder stands for, or else of the default."""
    if setting and (folder := on_disk(setting)) and folder.is_dir():
        return setting, folder
    if setting:
        return setting, _downloaded(setting, report)
    try:
        return DEFAULT_VISION_MODEL, _downloaded(DEFAULT_VISION_MODEL, report)
    except StudioError:
        return FALLBACK_VISION_MODEL, _downloaded(FALLBACK_VISION_MODEL, report)


def needed_downloads(setting: str) -> list[NeededDownload]:
    """What `find_model` would fetch first. It never uses the network."""
    repo = setting or DEFAULT_VISION_MODEL
    config = cached_file(repo, _CONFIG)
    if on_disk(repo) or (config and _is_whole(config.parent)):
        return []
    return [NeededDownload(f"the answering model {setting}".strip(), VISION_MODEL_BYTES.get(repo))]


def _downloaded(repo: str, report: Report) -> Path:
    if not is_repo_name(repo):
        message = f"{repo} is neither a folder nor a hub name, such as {DEFAULT_VISION_MODEL}."
        raise StudioError("model_unavailable", message)
    if (config := cached_file(repo, _CONFIG)) and _is_whole(config.parent):
        return config.parent
    folder = model_file(repo, _CONFIG, repo, report).parent
    for name in _files_of(repo):
        model_file(repo, name, repo, report)
    return folder


def _files_of(repo: str) -> list[str]:
    """The weights come last, so that having them means having everything."""
    try:
        names = [name for name in list_repo_files(repo) if name.endswith(_WANTED) and "/" not in name]
    except (HfHubHTTPError, OfflineModeIsEnabled, httpx2.HTTPError) as error:
        message = f"This computer has only part of {repo}, and cannot get the rest. Go online and try again."
        raise StudioError("model_unavailable", message) from error
    return sorted(names, key=lambda name: name.endswith(_WEIGHTS))


def _is_whole(folder: Path) -> bool:
    index = folder / f"model{_WEIGHTS}.index.json"
    weights = (
        json.loads(index.read_bytes())["weight_map"].values() if index.exists() else [f"model{_WEIGHTS}"]
    )
    return all((folder / name).exists() for name in {"tokenizer_config.json", *weights})
