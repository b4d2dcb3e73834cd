"""Speaker encoders: ONNX models that turn speech into a vector, alike for the same voice."""

import functools
from pathlib import Path

import numpy as np

from mediastudio.backends.local.speakers.fbank import fbank
from mediastudio.backends.local.speakers.sessions import open_session
from mediastudio.errors import StudioError
from mediastudio.media.audio import Samples
from mediastudio.media.speech import RATE

# The cosine similarity that divides one voice from two, unless a model's metadata gives its own. WeSpeaker's
# own diarization merges at this. It suits encoders for which strangers come out near 0, as they do for most.
SAME_SPEAKER = 0.3

_SHORTEST = RATE // 2  # Less leaves a network that pools over time with too few frames.
_USUAL_BANDS = 80


class Encoder:
    """Its input's shape tells a waveform, (batch, [1,] samples), from fbank, (batch, frames, bands)."""

    def __init__(self, path: Path) -> None:
        self._session = open_session(path)
        metadata = self._session.get_modelmeta().custom_metadata_map
        self.same_speaker = float(metadata.get("same_speaker_similarity", SAME_SPEAKER))
        if not -1 < self.same_speaker < 1:
            raise ValueError("its same_speaker_similarity is not between -1 and 1")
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


def load_encoder(path: Path) -> Encoder:
    return _loaded(path, path.stat().st_mtime_ns)


@functools.lru_cache(maxsize=1)
def _loaded(path: Path, _changed_at: int) -> Encoder:
    try:
        return Encoder(path)
    except Exception as error:  # ONNX Runtime's errors have no base class of their own.
        reason = " ".join(str(error).split())[:200].rstrip(".")
        raise StudioError("model_unusable", f"It is not a speaker encoder in ONNX: {reason}.") from error
