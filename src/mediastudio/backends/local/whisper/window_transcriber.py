"""Turning one window of speech into words. A part that Whisper skipped or looped on is decoded again."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mediastudio.backends.local.whisper.favoured_names import hint_for, with_names
from mediastudio.backends.local.whisper.fillers import HESITATIONS, with_hesitations
from mediastudio.backends.local.whisper.network import MOST_TOKENS, DecodedText, EncodedSound, WhisperModel
from mediastudio.backends.local.whisper.spelling import SpelledWord, spell
from mediastudio.backends.local.whisper.timing import timed
from mediastudio.backends.local.whisper.voice_activity import FRAME_SECONDS, VOICED, Frames, peak_chance
from mediastudio.backends.local.whisper.windows import best_cut, has_speech, is_certain
from mediastudio.transcripts.transcript import Word

_SHORTEST_SPLIT = 3  # Seconds of speech.
_WILD_GUESS = -1.5  # Text with a lower score is taken as invented. A real lone word can score nearly as low.
_RETRIES = 3  # How often a part of a part may be decoded again.

_CLEAR = 0.7  # The chance of speech that makes a clear voice. Murmurs and laughter mostly stay below it.
_GAP = 0.9  # Seconds of clear voice.
_GAP_AT_THE_END = 0.5  # Whisper likes to leave the end to a next window, which here never hears it.
# Seconds that a slowly spoken word may take.
_WORD = 0.4
_LETTER = 0.08
_TRANSLATION_SLACK = 2.5  # Seconds more, since a translation's words come in another order.


class Wording(NamedTuple):
    """How what is said is to be written."""

    names: Sequence[str] = ()  # Whose spelling to favour.
    verbatim: bool = False  # Keeps fillers and repeated words.
    translate: bool = False  # Into English.

    def translates(self, language: str) -> bool:
        return self.translate and language != "en"

    def keeps_fillers(self, language: str) -> bool:
        return self.verbatim and language in HESITATIONS and not self.translates(language)


class WindowTranscriber:
    """Its times are seconds into the frames that it is given."""

    def __init__(self, network: WhisperModel, language: str, wording: Wording) -> None:
        self._network = network
        self._language = language
        self._names = wording.names
        self._is_translating = wording.translates(language)
        self._tokenizer = network.tokenizer(language, translate=self._is_translating)
        self._hesitant_hint = (
            self._tokenizer.encode(HESITATIONS[language].prompt) if wording.keeps_fillers(language) else []
        )

    def decode(self, sound: EncodedSound) -> DecodedText:
        return self._network.decode(sound, self._tokenizer)

    def hear(
        self, frames: Frames, sound: EncodedSound, decoded: DecodedText, retries: int = _RETRIES
    ) -> list[Word]:
        can_split = retries > 0 and frames.spoken_seconds > _SHORTEST_SPLIT
        if decoded.may_loop and can_split:
            # Halving breaks a loop and, unlike a ban on repeats, keeps what a person really repeats.
            return self._in_halves(frames, retries)
        if _is_invented(decoded, frames):
            return []
        if decoded.is_cut_off:
            decoded = self._network.decode(sound, self._tokenizer, no_repeats_of=3)
        words = self._words(sound, decoded)
        slack = _TRANSLATION_SLACK if self._is_translating else 0
        for gap in _gaps(words, frames, slack) if retries else ():
            if gap.stop - gap.start < 0.8 * frames.size:
                words = _with_gap_filled(words, gap, self._part(frames, gap, retries))
            elif can_split:
                words = _with_gap_filled(words, slice(0, frames.size), self._in_halves(frames, retries))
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
        words = self.hear(part, sound, self.decode(sound), retries - 1)
        return [word._replace(start=word.start + shift, end=word.end + shift) for word in words]

    def _words(self, sound: EncodedSound, decoded: DecodedText) -> list[Word]:
        spelled = spell(self._tokenizer, decoded.tokens)
        if not any(word.letters for word in spelled):
            return []
        spelled = self._with_names(sound, self._with_hesitations(sound, spelled))
        tokens = [token for word in spelled for token in word.tokens]
        return timed(spelled, *self._network.align(sound, self._tokenizer, tokens, self._hesitant_hint))

    def _with_hesitations(self, sound: EncodedSound, plain: list[SpelledWord]) -> list[SpelledWord]:
        if not self._hesitant_hint:
            return plain
        prompted = self._network.decode(sound, self._tokenizer, self._hesitant_hint)
        if prompted.may_loop:
            prompted = self._network.decode(sound, self._tokenizer, self._hesitant_hint, no_repeats_of=3)
        words = with_hesitations(plain, spell(self._tokenizer, prompted.tokens), self._language)
        token_count = len(self._hesitant_hint) + sum(len(word.tokens) for word in words)
        return words if token_count <= MOST_TOKENS else plain

    def _with_names(self, sound: EncodedSound, plain: list[SpelledWord]) -> list[SpelledWord]:
        if not (hint := hint_for(self._names, plain, self._tokenizer)):
            return plain
        hinted = self._network.decode(sound, self._tokenizer, hint)
        return with_names(self._names, plain, spell(self._tokenizer, hinted.tokens))


def _is_invented(decoded: DecodedText, frames: Frames) -> bool:
    """Whether Whisper made up words for mere noise. Speech that the detector is sure of always stands."""
    if is_certain(frames):
        return False
    # The less sure the detector, the surer Whisper must be.
    most_doubt = float(np.interp(peak_chance(frames.steady), (0.6, 0.9), (0.25, 0.55)))
    return decoded.no_speech > most_doubt or decoded.score < _WILD_GUESS or decoded.may_loop


def _with_gap_filled(words: list[Word], gap: slice, again: list[Word]) -> list[Word]:
    """The second hearing stands if it found more. A word belongs where it ends, as its start is less sure."""
    before = [word for word in words if word.end - 0.15 < gap.start * FRAME_SECONDS and gap.start]
    after = [word for word in words[len(before) :] if word.end - 0.15 >= gap.stop * FRAME_SECONDS]
    mended = before + again + after
    return mended if _weight(mended) > _weight(words) else words


def _weight(words: list[Word]) -> float:
    return sum(word.confidence for word in words)


def _gaps(words: list[Word], window: Frames, slack: float) -> list[slice]:
    """Where the detector hears a voice and no word accounts for it.

    Each gap begins and ends in a pause, so that no word is halved or heard twice.
    """
    pauses = _pauses(words, window)
    found = list[slice]()
    for start, end in _unexplained(words, window, slack):
        first = max(pause for pause in pauses if pause <= start)
        stop = min(pause for pause in pauses if pause >= end)
        if found and first <= found[-1].stop:
            first = found.pop().start
        found.append(slice(first, stop))
    return found


def _unexplained(words: list[Word], window: Frames, slack: float) -> list[tuple[int, int]]:
    """Alignment has to put skipped speech somewhere, so it shows as a long word or a space between two."""
    edges = [0, *(_frame(time, window) for word in words for time in (word.start, word.end)), window.size]
    allowed = [seconds for word in words for seconds in (_GAP, _GAP + _WORD + _LETTER * len(word.text))]
    return [
        (start, end)
        for (start, end), most in zip(itertools.pairwise(edges), [*allowed, _GAP_AT_THE_END], strict=True)
        if np.count_nonzero(window.steady[start:end] >= _CLEAR) * FRAME_SECONDS > most + slack
    ]


def _pauses(words: list[Word], window: Frames) -> list[int]:
    """The middle of each silence that is not at the heart of a word, and the window's two ends."""
    is_silent = np.pad(window.voice < VOICED, 1)
    middles = np.flatnonzero(np.diff(is_silent)).reshape(-1, 2).sum(axis=1) // 2
    hearts = [(_frame(word.end - 0.25, window), _frame(word.end - 0.08, window)) for word in words]
    return [0, *(int(at) for at in middles if not any(a < at < b for a, b in hearts)), window.size]


def _frame(seconds: float, window: Frames) -> int:
    return min(round(seconds / FRAME_SECONDS), window.size)
