"""Finding and running a speaker encoder: an ONNX model that gives like vectors for the same voice."""

import functools
import time
from contextlib import suppress
from pathlib import Path

import numpy as np

from mediastudio.backends.local.hub import LONGEST_NAME, cached_file, is_repo_name, model_file, on_disk
from mediastudio.backends.local.hub_names import DEFAULT_ENCODER
from mediastudio.backends.local.speakers.fbank import fbank
from mediastudio.backends.local.speakers.onnx_session import open_session
from mediastudio.backends.protocol import Report
from mediastudio.errors import StudioError
from mediastudio.media.audio import Samples
from mediastudio.media.speech import RATE

_SHORTEST = RATE // 2  # Less leaves a network that pools over time with too few frames.
_USUAL_BANDS = 80

_LABEL = "the speaker encoder"
_RETRY_AFTER = 600  # Seconds. A network that drops packets makes each try wait for its time-out.
_failed_at: dict[str, float] = {}


class SpeakerEncoder:
    """It takes a waveform, shaped (batch, [1,] samples), or filter banks, shaped (batch, frames, bands)."""

    def __init__(self, path: Path) -> None:
        self._session = open_session(path)
        metadata = self._session.get_modelmeta().custom_metadata_map
        if int(metadata.get("sample_rate", RATE)) != RATE:
            raise ValueError("it does not take sound at 16 kHz")
        inputs = self._session.get_inputs()
        if len(inputs) != 1 or len(inputs[0].shape) not in (2, 3):
            raise ValueError("it must have one input, of a waveform or of fbank features")
        self._input = inputs[0].name
        self._shape = inputs[0].shape
        self._try_out()

    def embed(self, speech: Samples) -> Samples:
        """A vector of length 1, or of zeros if the model makes nothing of it."""
        speech = np.resize(np.nan_to_num(speech, posinf=0, neginf=0), max(len(speech), _SHORTEST))
        # Some models give a classifier's scores first.
        output = self._session.run(None, {self._input: self._features(speech)[None]})[-1]
        vector = np.nan_to_num(np.asarray(output, np.float32).ravel(), posinf=0, neginf=0)
        return vector / np.float32(np.linalg.norm(vector) or 1)

    def _features(self, speech: Samples) -> Samples:
        if len(self._shape) == 2:
            return speech
        _, middle, last = self._shape
        if middle == 1:
            return speech[None]
        if isinstance(middle, int) and not isinstance(last, int):
            return fbank(speech, middle).T
        return fbank(speech, last if isinstance(last, int) else _USUAL_BANDS)

    def _try_out(self) -> None:
        noise = np.random.default_rng(0).normal(0, 0.05, RATE).astype(np.float32)
        short = self.embed(noise[:_SHORTEST])
        long = self.embed(noise)
        if len(short) != len(long) or len(long) < 2 or not long.any():
            raise ValueError("it does not give one vector for speech of any length")


def load_encoder(path: Path) -> SpeakerEncoder:
    return _loaded(path, path.stat().st_mtime_ns)


@functools.lru_cache(maxsize=1)
def _loaded(path: Path, _changed_at: int) -> SpeakerEncoder:
    try:
        return SpeakerEncoder(path)
    except Exception as error:  # ONNX Runtime's errors have no base class of their own.
        reason = " ".join(str(error).split())[:200].rstrip(".")
        raise StudioError("model_unusable", f"It is not a speaker encoder in ONNX: {reason}.") from error


def chosen_encoder(setting: str, report: Report) -> SpeakerEncoder | None:
    """None if the setting is empty and the default cannot be had."""
    if not (setting := setting.strip()):
        return _default(report)
    try:
        return load_encoder(_file_of(setting, report))
    except StudioError as error:
        message = f"The speaker encoder in the settings, {setting}, cannot be used. {error.message}"
        raise StudioError(error.code, message) from error


def _default(report: Report) -> SpeakerEncoder | None:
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
