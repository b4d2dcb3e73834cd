"""Turning a recording of any length into timed words, which are handed over as they are recognised."""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from mediastudio.backends.local.whisper import model_cache
from mediastudio.backends.local.whisper.network import DecodedText, EncodedSound, WhisperModel
from mediastudio.backends.local.whisper.sizes import LANGUAGES, SIZES
from mediastudio.backends.local.whisper.timing import on_recording
from mediastudio.backends.local.whisper.translation_times import spread_over_speech
from mediastudio.backends.local.whisper.voice_activity import FRAME_SECONDS, Frames, detect_speech
from mediastudio.backends.local.whisper.window_transcriber import WindowTranscriber, Wording
from mediastudio.backends.local.whisper.windows import is_certain, windows
from mediastudio.backends.local.whisper.word_edges import fitted_to_sound
from mediastudio.backends.protocol import Progress, Report
from mediastudio.errors import StudioError
from mediastudio.media.audio import Samples
from mediastudio.media.probe import probe
from mediastudio.media.speech import RATE, require_sound, speech_blocks
from mediastudio.transcripts.transcript import Word

_READING = 0.05  # Reading the file counts for this share of the progress, so that it moves through silence.

_loaded: dict[Path, WhisperModel] = {}  # One at most.

# What it takes to change the language in mid-recording.
_SURE_CHANCE = 0.9
_SURE_SECONDS = 5


class Recognition(NamedTuple):
    language: str  # The one most spoken. Empty if it was to be detected and nobody speaks.
    duration: float


class _WindowResult(NamedTuple):
    words: list[Word]
    language: str  # For a window with no words, that of the one before.
    spoken_seconds: float
    end: float  # Its time in the recording.


def recognise(
    path: Path,
    size: str,
    language: str,
    names: Sequence[str],
    on_words: Callable[[list[Word]], None],
    report: Report,
    track: int | None = None,
    verbatim: bool = False,
    translate: bool = False,
) -> Recognition:
    """An empty `language` is detected. `on_words` and `report` are called on the caller's thread."""
    if size not in SIZES:
        raise StudioError("invalid_input", f"Whisper has no size {size!r}. Choose from {', '.join(SIZES)}.")
    if language and language not in LANGUAGES:
        raise StudioError("invalid_input", f"Whisper has no language {language!r}. Give a code such as en.")
    require_sound(path, track=track)
    network = loaded_network(size, report)
    if language and not network.knows(language):
        message = f"Whisper {size} does not know {LANGUAGES[language]}. Choose large-v3-turbo or large-v3."
        raise StudioError("invalid_input", message)
    wording = Wording(names=names, verbatim=verbatim, translate=translate)
    return _RecordingTranscriber(network, language, wording, on_words, report).transcribe(path, track)


def loaded_network(size: str, report: Report) -> WhisperModel:
    if (folder := model_cache.fetched(size, report)) not in _loaded:
        _loaded.clear()  # The old one goes first, so that two models are never in memory together.
        report(Progress(f"Loading Whisper {size}"))
        try:
            _loaded[folder] = WhisperModel(folder)
        except RuntimeError:  # The converted copy is damaged.
            model_cache.discard(size)
            _loaded[folder] = WhisperModel(model_cache.fetched(size, report))
    return _loaded[folder]


class _RecordingTranscriber:
    """This thread reads the file and finds the speech, a few windows ahead of those that recognise it."""

    def __init__(
        self,
        network: WhisperModel,
        language: str,
        wording: Wording,
        on_words: Callable[[list[Word]], None],
        report: Report,
    ) -> None:
        self._network = network
        self._language = language
        self._wording = wording
        self._on_words = on_words
        self._report = report
        self._pending: deque[Future[_WindowResult]] = deque()
        self._milliseconds_by_language: Counter[str] = Counter()
        self._samples_read = 0
        self._expected_seconds = 0.0
        self._recognised_seconds = 0.0
        self._latest_start = 0.0

    def transcribe(self, path: Path, track: int | None) -> Recognition:
        self._expected_seconds = probe(path).duration or 0
        pool = ThreadPoolExecutor(self._network.lanes)
        previous = None
        try:
            for window in windows(detect_speech(self._blocks(path, track))):
                previous = pool.submit(self._transcribe_window, window, previous)
                self._pending.append(previous)
                self._deliver(leaving=2 * self._network.lanes)
            self._deliver(leaving=0)
        finally:
            pool.shutdown(cancel_futures=True)
        self._report(Progress("Transcribing", 1))
        language = max(
            self._milliseconds_by_language,
            key=self._milliseconds_by_language.__getitem__,
            default=self._language,
        )
        return Recognition(language, self._samples_read / RATE)

    def _blocks(self, path: Path, track: int | None) -> Iterator[Samples]:
        for block in speech_blocks(path, track):
            self._samples_read += len(block)
            self._deliver(leaving=len(self._pending))
            yield block

    def _transcribe_window(self, window: Frames, previous: Future[_WindowResult] | None) -> _WindowResult:
        sound = self._network.encode(window.samples.ravel())
        language = self._language
        decoded = None
        if not language:
            language, decoded = _detect_language(self._network, window, sound, lambda: _language_of(previous))
        transcriber = WindowTranscriber(self._network, language, self._wording)
        if decoded is None or self._wording.translates(language):  # Detection reads the language spoken.
            decoded = transcriber.decode(sound)
        words = transcriber.hear(window, sound, decoded)
        end = float(window.places[-1]) * FRAME_SECONDS
        return _WindowResult(
            words=self._timed(words, window, language),
            language=language if words else _language_of(previous),
            spoken_seconds=window.spoken_seconds,
            end=end,
        )

    def _timed(self, words: list[Word], window: Frames, language: str) -> list[Word]:
        if self._wording.translates(language):
            return on_recording(spread_over_speech(words, window), window, are_fitted=False)
        fitted = fitted_to_sound(words, window, language)
        return on_recording(fitted or words, window, are_fitted=bool(fitted))

    def _deliver(self, leaving: int) -> None:
        """Hands over what is ready, and waits for more until no more than `leaving` windows are under way."""
        while self._pending and (len(self._pending) > leaving or self._pending[0].done()):
            result = self._pending.popleft().result()
            self._recognised_seconds = result.end
            if result.words:
                self._milliseconds_by_language[result.language] += round(result.spoken_seconds * 1000)
                self._on_words([self._in_order(word) for word in result.words])
            self._report_progress()
        if self._samples_read:
            self._report_progress()

    def _in_order(self, word: Word) -> Word:
        read = self._samples_read / RATE
        self._latest_start = min(max(self._latest_start, round(word.start, 3)), read)
        return word._replace(
            start=self._latest_start, end=min(max(self._latest_start, round(word.end, 3)), read)
        )

    def _report_progress(self) -> None:
        done = _READING * self._samples_read / RATE + (1 - _READING) * self._recognised_seconds
        self._report(
            Progress(
                "Transcribing", min(1, done / self._expected_seconds) if self._expected_seconds else None
            )
        )


def _language_of(result: Future[_WindowResult] | None) -> str:
    return result.result().language if result else ""


def _detect_language(
    network: WhisperModel, window: Frames, sound: EncodedSound, so_far: Callable[[], str]
) -> tuple[str, DecodedText]:
    """The window's language and its text. `so_far` waits for the language of the speech before it."""
    (likeliest, chance), (second, _), *_ = network.languages(sound).items()
    is_sure = chance >= _SURE_CHANCE and window.spoken_seconds >= _SURE_SECONDS
    first = likeliest if is_sure else so_far() or likeliest
    decoded = network.decode(sound, network.tokenizer(first))
    if decoded.is_plausible or window.spoken_seconds < _SURE_SECONDS or not is_certain(window):
        return first, decoded
    if so_far() == likeliest:
        return first, decoded
    # An accent can pass for another language, as British English does for Welsh, but it then reads badly.
    other = next(language for language in (so_far(), likeliest, second) if language and language != first)
    again = network.decode(sound, network.tokenizer(other))
    return (other, again) if again.is_plausible else (first, decoded)
