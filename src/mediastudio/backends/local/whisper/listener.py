"""One window into words, with a second hearing wherever the first went wrong."""

from collections.abc import Sequence

import numpy as np

from mediastudio.backends.local.whisper.gaps import gaps
from mediastudio.backends.local.whisper.names import hint_for, with_names
from mediastudio.backends.local.whisper.network import Decoded, Encoded, WhisperModel
from mediastudio.backends.local.whisper.spelling import Spelled, spell
from mediastudio.backends.local.whisper.timing import timed
from mediastudio.backends.local.whisper.voice import FRAME_SECONDS, Frames, surest
from mediastudio.backends.local.whisper.windows import best_cut, has_speech, is_certain
from mediastudio.transcripts.transcript import Word

_SHORTEST_SPLIT = 3  # Seconds of speech.
_WILD_GUESS = -1.5  # A lone word's score can be nearly that low.
_RETRIES = 3  # In depth.


class Listener:
    """Its times are seconds into the frames that it is given."""

    def __init__(self, network: WhisperModel, language: str, names: Sequence[str]) -> None:
        self._network = network
        self._tokenizer = network.tokenizer(language)
        self._names = names

    def hear(self, frames: Frames, sound: Encoded, decoded: Decoded, retries: int = _RETRIES) -> list[Word]:
        can_split = retries > 0 and frames.spoken_seconds > _SHORTEST_SPLIT
        if decoded.may_loop and can_split:
            return self._in_halves(frames, retries)  # People repeat themselves too, and this keeps that.
        if _is_invented(decoded, frames):
            return []
        if decoded.is_cut_off:
            decoded = self._network.decode(sound, self._tokenizer, no_repeats_of=3)
        words = self._words(sound, decoded)
        for gap in gaps(words, frames) if retries else ():
            if gap.stop - gap.start < 0.8 * frames.size:
                words = _mended(words, gap, self._part(frames, gap, retries))
            elif can_split:
                words = _mended(words, slice(0, frames.size), self._in_halves(frames, retries))
        return words

    def _in_halves(self, frames: Frames, retries: int) -> list[Word]:
        cut = best_cut(frames, frames.size // 4, frames.size * 3 // 4)
        return self._part(frames, slice(0, cut), retries) + self._part(frames, slice(cut, None), retries)

    def _part(self, frames: Frames, rows: slice, retries: int) -> list[Word]:
        part = frames.part(rows)
        shift = rows.start * FRAME_SECONDS
        if not has_speech(part):
            return []
        sound = self._network.encode(part.samples.ravel())
        words = self.hear(part, sound, self._network.decode(sound, self._tokenizer), retries - 1)
        return [word._replace(start=word.start + shift, end=word.end + shift) for word in words]

    def _words(self, sound: Encoded, decoded: Decoded) -> list[Word]:
        spelled = spell(self._tokenizer, decoded.tokens)
        if not any(word.letters for word in spelled):
            return []
        spelled = self._with_names(sound, spelled)
        tokens = [token for word in spelled for token in word.tokens]
        return timed(spelled, *self._network.align(sound, self._tokenizer, tokens))

    def _with_names(self, sound: Encoded, plain: list[Spelled]) -> list[Spelled]:
        if not (hint := hint_for(self._names, plain, self._tokenizer)):
            return plain
        hinted = self._network.decode(sound, self._tokenizer, hint)
        return with_names(self._names, plain, spell(self._tokenizer, hinted.tokens))


def _is_invented(decoded: Decoded, frames: Frames) -> bool:
    """Judged by the sound and never by the text. What the detector is sure of always stands."""
    if is_certain(frames):
        return False
    # The less sure the detector, the surer Whisper must be.
    most_doubt = float(np.interp(surest(frames.steady), (0.6, 0.9), (0.25, 0.55)))
    return decoded.no_speech > most_doubt or decoded.score < _WILD_GUESS or decoded.may_loop


def _mended(words: list[Word], gap: slice, again: list[Word]) -> list[Word]:
    """The second hearing stands if it found more. A word belongs where it ends, as its start is less sure."""
    before = [word for word in words if word.end - 0.15 < gap.start * FRAME_SECONDS and gap.start]
    after = [word for word in words[len(before) :] if word.end - 0.15 >= gap.stop * FRAME_SECONDS]
    mended = before + again + after
    return mended if _weight(mended) > _weight(words) else words


def _weight(words: list[Word]) -> float:
    return sum(word.confidence for word in words)
