"""Which speaker encoder the setting names."""

import time
from contextlib import suppress
from pathlib import Path

from mediastudio.backends.local.hub import LONGEST_NAME, cached_file, is_repo_name, model_file, on_disk
from mediastudio.backends.local.speakers.encoder import Encoder, load_encoder
from mediastudio.backends.local.speakers.names import DEFAULT_ENCODER
from mediastudio.backends.protocol import Report
from mediastudio.errors import StudioError

_LABEL = "the speaker encoder"
_RETRY_AFTER = 600  # Seconds. A network that drops packets makes each try wait for its time-out.
_failed_at: dict[str, float] = {}


def chosen_encoder(setting: str, report: Report) -> Encoder | None:
    """None if the setting is empty and the default cannot be had."""
    if not (setting := setting.strip()):
        return _default(report)
    try:
        return load_encoder(_file_of(setting, report))
    except StudioError as error:
        message = f"MEDIASTUDIO_SPEAKER_ENCODER names {setting}, which cannot be used. {error.message}"
        raise StudioError(error.code, message) from error


def _default(report: Report) -> Encoder | None:
    if time.monotonic() < _failed_at.get(DEFAULT_ENCODER, -_RETRY_AFTER) + _RETRY_AFTER:
        return None
    try:
        return load_encoder(_hub_file(DEFAULT_ENCODER, report))
    except StudioError:
        _failed_at[DEFAULT_ENCODER] = time.monotonic()
        return None


def _file_of(setting: str, report: Report) -> Path:
    if (path := on_disk(setting)) and path.is_file():
        return path
    if path or not _is_hub_name(setting):
        advice = "Give the path of an ONNX file, or a hub name as owner/model or owner/model/file.onnx."
        raise StudioError("model_unavailable", f"There is no such file. {advice}")
    return _hub_file(setting, report)


def _is_hub_name(setting: str) -> bool:
    parts = setting.split("/")
    if len(setting) > LONGEST_NAME or not is_repo_name("/".join(parts[:2])):
        return False
    return len(parts) > 1 and ".." not in parts and setting.endswith(".onnx") == (len(parts) > 2)


def _hub_file(name: str, report: Report) -> Path:
    owner, model, *inside = name.split("/")
    repo = f"{owner}/{model}"
    # WeSpeaker names each file after its repository.
    wespeakers = f"{model.removeprefix('wespeaker-').replace('-', '_')}.onnx"
    *likely, last = ["/".join(inside)] if inside else ["onnx/model.onnx", wespeakers, "model.onnx"]
    if found := next(filter(None, (cached_file(repo, file) for file in [*likely, last])), None):
        return found
    for file in likely:
        with suppress(StudioError):
            return model_file(repo, file, _LABEL, report)
    return model_file(repo, last, _LABEL, report)
